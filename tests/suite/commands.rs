use crate::support::Folder;

#[test]
fn with_json_standard_output_holds_the_value_alone() {
    let ran = Folder::new()
        .run(&["eval", "--json", r#"print("aside"); #{ law: weibull(0.5, 2), x: [0.1 + 0.2, 1 / 0] }"#])
        .ok();
    assert_eq!(
        ran.stdout,
        "{\"law\":{\"family\":\"weibull\",\"params\":{\"shape\":0.5,\"scale\":2.0}},\"x\":[0.30000000000000004,null]}\n"
    );
    assert_eq!(ran.stderr, "aside\n");
}

#[test]
fn wrong_usage_has_its_own_status() {
    let folder = Folder::new();
    folder.run(&["analyse"]).failed_with(2, &["analyze"]);
    folder.run(&["run", "analyze", "--set", "x"]).failed_with(2, &["NAME=VALUE"]);
    folder.run(&["eval", "1", "--threads", "0"]).failed_with(2, &["--threads"]);
    folder.run(&["run", "analyse"]).failed_with(1, &["did you mean `analyze`"]);
    assert_eq!(folder.run(&["eval", "-1 + 3"]).ok().stdout, "2\n");
}

#[test]
fn the_repl_keeps_what_worked_and_forgets_what_failed() {
    let folder = Folder::new();
    folder.write("m.rhai", "fn half(x) { x / 2 }");
    let input = "let x = 1;\nfn twice(x) {\n  2 * x\n}\nimport \"m\" as m;\nlet add = |y| y + 10;\nx = 5; oops()\nadd.call(m::half(twice(x)))\n";
    assert_eq!(folder.run_with_input(&[], input).failed_with(1, &["no function `oops`"]).stdout, "11\n");
}

#[test]
fn a_study_can_end_in_the_repl() {
    let folder = Folder::new();
    folder.write("s.rhai", "let answer = 42;");
    assert!(folder.run_with_input(&["run", "s.rhai", "-i"], "answer + 1\n").ok().stdout.ends_with("\n43\n"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_scripts_and_native_loops_and_leaves_no_folder() {
    use std::io::BufRead;
    use std::process::{Command, Stdio};

    let endless = [
        "loop { try { loop {} } catch {} }",
        "par_map(0..4, |i| { loop {} })",
        "simulate_broker(#{ clusters: [#{ nodes: 9 }], arrivals: 1, tasks: 1e10, runtime: exponential(1), jobs: 10 })",
        "simulate_job(#{ work: 1e15, nodes: 2, up: exponential(1), down: exponential(1) })",
        "loop { try { gamma(0.3, 1).sample(2e7) } catch {} }",
    ];
    for work in endless {
        let folder = Folder::new();
        folder.write("s.rhai", format!(r#"print("ready"); {work}"#));
        let mut command = Command::new(crate::support::BINARY);
        let mut child = command
            .args(["run", "s.rhai"])
            .current_dir(folder.path("."))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        std::io::BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
        crate::support::Ran::from(child.wait_with_output().unwrap()).failed_with(130, &["interrupted"]);
        assert_eq!(folder.list("."), ["s.rhai"]);
    }
}
