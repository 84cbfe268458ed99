//! The REPL with piped input.

use crate::support::Folder;

fn replies(input: &str) -> String {
    Folder::new().run_with_input(&[], input).stdout
}

#[test]
fn it_keeps_what_worked_and_forgets_what_failed() {
    let folder = Folder::new();
    folder.write("m.rhai", "fn half(x) { x / 2 }");
    let input = "let x = 1;\nfn twice(x) {\n  2 * x\n}\nimport \"m\" as m;\nlet add = |y| y + 10;\nx = 5; oops()\nadd.call(m::half(twice(x)))\n";
    assert_eq!(folder.run_with_input(&[], input).failed_with(1, &["no function `oops`"]).stdout, "11\n");
}

#[test]
fn a_failed_entry_leaves_even_captured_variables_and_draws_as_they_were() {
    assert_eq!(replies("let n = 1; let get = || n;\nn = 5; oops()\n[n, get.call()]"), "[1, 1]\n");
    let hidden = "fn counter() { let n = 0; || { n += 1; n } }\nlet all = [#{ next: counter() }];\n";
    assert_eq!(replies(&format!("{hidden}call(all[0].next); oops()\ncall(all[0].next)")), "1\n");
    assert_eq!(replies("let f = 0; f = || f;\noops()\n1"), "1\n");
    let draw = "uniform(0, 1).sample(3)\n";
    assert_eq!(replies(&format!("uniform(0, 1).sample(3); oops()\n{draw}")), replies(draw));
    let ran = Folder::new().run_with_input(&[], "fn f() { 1 } oops()\nf()\n:vars");
    assert!(ran.failed_with(1, &["no function `f`"]).stdout.contains("no variables"));
}

#[test]
fn ans_is_the_last_value() {
    assert_eq!(replies("20 + 1\nlet x = 3;\noops()\nans * 2\nlet f = || ans;\n7\nf.call()"), "21\n42\n7\n42\n");
}

#[test]
fn a_number_is_printed_with_its_unit_only_if_it_has_one() {
    let input = "let s = trace([#{ host: 1, start: 0, end: 5400 }], #{ layout: \"outages\", to: 21600 }).summary();\n\
                 s.down\ns.availability\ns.down / 60\nto_hours(s.down)\nmean(hours([1, 3]))\nvariance(hours([1, 3]))";
    assert_eq!(replies(input), "5400  (1.5 h)\n0.75  (75%)\n90\n1.5\n7200  (2 h)\n25920000\n");
    // A unit belongs to a value, not to every number that equals it, and does not outlast a change in place.
    let input =
        "let wait = hours(2);\nwait\nhours(1); 3600.0\nlet both = [wait, 7200.0]; both[1]\nboth[0]\nwait /= 60; wait";
    assert_eq!(replies(input), "7200  (2 h)\n3600\n7200\n7200  (2 h)\n120\n");
    assert_eq!(Folder::new().run(&["eval", "hours(1)"]).ok().stdout, "3600\n");
}

#[test]
fn commands_list_load_and_reset() {
    let folder = Folder::new();
    folder
        .write("lib/s.rhai", "import \"m\" as m; let law = exponential(m::two()); fn f(x) { x }")
        .write("lib/m.rhai", "fn two() { 2 }");
    let ran = folder.run_with_input(&[], ":load lib/s.rhai\n:vars\n:reset\nlaw\n:lod x\n:save\n:quit\n1");
    let ran = ran.failed_with(1, &["no variable `law`", "did you mean `:load`", "name the file"]);
    assert_eq!(ran.stdout, "law  exponential(mean: 2)\nf    fn f(x)\nm::  a module\nEverything is forgotten.\n");
    let draws = replies("uniform(0, 1).sample(2)\n:reset\nuniform(0, 1).sample(2)");
    assert_eq!(draws.lines().next(), draws.lines().last());
}

#[test]
fn help_answers_however_it_is_asked() {
    let expected = Folder::new().run(&["doc", "fit"]).ok().stdout;
    assert!(expected.starts_with("fit(xs, family, options?)"));
    for asked in [":help fit", "help(fit)", "help(\"fit\")", "?fit", ":h fit()"] {
        assert_eq!(replies(asked), expected, "{asked}");
    }
    assert_eq!(replies("/// Twice x.\nfn twice(x) { 2 * x }\nhelp(twice)"), "twice(x)\n  Twice x.\n");
    assert!(replies("import \"std/seti\" as s;\n:help s::workload").starts_with("s::workload(per_hour, mean, sd)"));
    let overview = Folder::new().run_with_input(&[], "help").ok().stdout;
    Folder::new().run_with_input(&[], overview.split_once("Try:").unwrap().1).ok();
}

#[test]
fn a_study_can_end_in_the_repl_which_then_prints_everything() {
    let folder = Folder::new();
    folder.write("s.rhai", "let answer = 42;");
    let ran = folder.run_with_input(&["run", "s.rhai", "-i", "--quiet"], "finding(\"More.\"); answer + 1\n").ok();
    assert!(ran.stdout.ends_with("\n• More.\n43\n"), "{}", ran.stdout);
}

/// Runs the command that `:save` suggests, and returns what both printed.
#[track_caller]
fn saved_alike(folder: &Folder, arguments: &[&str], input: &str, file: &str) -> String {
    let typed = folder.run_with_input(arguments, &format!("{input}\n:save {file}")).stdout;
    let (printed, command) = typed.split_once(&format!("Wrote {file}. To get the same numbers: availab ")).unwrap();
    let command = shlex::split(command).unwrap();
    let again = folder.run(&command.iter().map(String::as_str).collect::<Vec<_>>()).ok().stdout;
    let results = |text: &str| {
        text.lines().filter(|line| !line.is_empty() && !line.starts_with("Report:")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(results(&again), results(printed), "{}", folder.read(file));
    results(printed)
}

#[test]
fn a_saved_script_gives_the_same_numbers() {
    let cases = [
        ("let x = 2 // no semicolon\nx + 1 // remark\nans * 2\nlet m = #{ a: ans }\n[m.a]", "3 6 [6]"),
        ("let n = 0; for i in 1..4 { n += i } n\nif n > 1 { 5 } else { 6 }\n`a;${n}}`;", "6 5 a;6}"),
        ("f(2); fn f(x) { x * 3 }\nfn g() { 1 } g()\nprint(7)\n{ let y = 4; y }", "6 1 7 4"),
        ("fn f() { 1 }\nfn g() { f() + 10 }\ng()\nfn f() { 2 }\ng()\nfn f() { 3 }\n[f(), g()]", "11 12 [3, 13]"),
        (
            "fn f(x) { 1 }\nfn f(x, y) { 5 }\nlet f_2 = 9;\nfn f(x) { 2 }\n[f(0), f(0, 0), f_2, #{ f: 4 }.f]",
            "[2, 5, 9, 4]",
        ),
        ("fn f(x) { x + 1 }\n[1].map(f)\nfn f(x) { x + 2 }\n[1].map(f) + [1].map(Fn(\"f\"))", "[2] [3, 3]"),
        ("mean([1, 3])\nfn mean(xs) { 0 }\nmean([1, 3])", "2 0"),
        ("let n = 1; let get = || n;\nn = 5; oops()\nlet n = 8;\nget.call() + n", "9"),
    ];
    for (input, expected) in cases {
        assert_eq!(saved_alike(&Folder::new(), &[], input, "s.rhai"), expected);
    }
    let folder = Folder::new();
    folder.run_with_input(&[], "let gone = 1;\n:reset\n2\n:save s").ok();
    assert!(folder.read("s.rhai").ends_with("\n\nshow(2);\n"));
    folder.write("one.rhai", "fn v() { 1 }").write("two.rhai", "fn v() { 2 }");
    let input = "import \"one\" as m;\nfn u() { m::v() }\n[m::v(), u()]\nimport \"two\" as m;\n[m::v(), u()]";
    assert_eq!(saved_alike(&folder, &[], input, "m.rhai"), "[1, 1] [2, 2]");
    folder.fails("import \"one\" as m; import \"two\" as m; m::v()", &["`m` already names"]);
    saved_alike(
        &Folder::new(),
        &[],
        "fn f() { 1 }\nlet c = || f();\nc.call()\nfn f() { 2 }\nc.call()\n[0].map(|x| c.call())",
        "s.rhai",
    );
}

#[test]
fn a_saved_script_keeps_its_seed_settings_and_imports() {
    let folder = Folder::new();
    folder.write("lib/m.rhai", "fn draw(n) { uniform(0, 1).sample(n) }").write("elsewhere/.keep", "");
    folder.write("lib/s.rhai", "import \"m\" as m; let n = param(\"n\", 1, \"Draws\"); let first = m::draw(n);");
    let input = "first\nm::draw(2); oops()\nimport \"lib/m\" as again;\nagain::draw(n)\n:load lib/s.rhai\nfirst";
    for file in ["here.rhai", "elsewhere/there.rhai"] {
        let printed =
            saved_alike(&folder, &["run", "lib/s.rhai", "-i", "--seed", "7", "--set", "n=1 + 2"], input, file);
        assert_eq!(printed.matches(',').count(), 6);
    }
}

#[test]
fn save_writes_over_no_file_but_its_own_and_warns_where_numbers_may_differ() {
    let folder = Folder::new();
    folder.write("mine.rhai", "if true { return }");
    folder
        .run_with_input(&[], "1\n:save mine.rhai\n:save s.rhai\n2\n:save s.rhai")
        .failed_with(1, &["mine.rhai exists"]);
    assert_eq!(folder.read("mine.rhai"), "if true { return }");
    assert!(folder.read("s.rhai").ends_with("show(1);\nshow(2);\n"));
    assert!(
        folder
            .run_with_input(&[], ":load mine.rhai\n1\n:save t.rhai")
            .ok()
            .stderr
            .contains("mine.rhai holds a `return`")
    );
    let doubts = [
        ("fn f(s) { 0 }\nlet system = #{ policy: f };\nfn f(s) { 1 }", "`f` changed after"),
        ("fn f() { 0 }\nfn g() { f() }\nlet held = Fn(\"g\");\nfn f() { 1 }", "`g` changed after"),
        ("exit(3)\n2", "an `exit`"),
    ];
    for (input, words) in doubts {
        let folder = Folder::new();
        assert!(folder.run_with_input(&[], &format!("{input}\n:save s.rhai")).ok().stderr.contains(words), "{input}");
        assert!(folder.read("s.rhai").contains(words));
    }
    assert_eq!(folder.run_with_input(&[], "fn f() { 0 }\nf()\nfn f() { 1 }\n:save u.rhai").ok().stderr, "");
}
