//! Where availab's Rhai differs from stock Rhai. These also guard against a change of Rhai's version.

use serde_json::json;

use crate::support::{Folder, assert_like, eval, fails, gives};

#[test]
fn division_is_true_division() {
    gives!("[1 / 2, div(7, 2), div(-7, 2), div(7.5, 2), 1 / 0]", [0.5, 3, -4, 3, null]);
    fails("let a = 7; a /= 2", &["truncate"]);
    fails("[1, 2, 3][3 / 2]", &["div(a, b)"]);
}

#[test]
fn floats_compare_exactly() {
    gives!(
        "let nan = 0 / 0; [1e-20 > 0, infinity() > 1.0, nan != nan, 1 == 1.0, 0.1 + 0.2 == 0.3]",
        [true, true, true, true, false]
    );
    fails("() < 1.0", &["cannot be put in order"]);
    fails("[1, 2] > 1", &["vector(array)"]);
}

#[test]
fn powers_cannot_be_misread() {
    gives!("let x = 3; [(-x) ** 2, -(x ** 2), 5 - x ** 2, 2 ** -1, 10 ** 20, 4 ** 0.5]", [9, -9, -4, 0.5, 1e20, 2]);
    for code in ["let x = 3; -x ** 2", "-2 ** 2", "-sqrt(4) ** 2", "let a = [1]; 1 + -a[0] ** 2", "`${-2.5 ** 2}`"] {
        fails(code, &["ambiguous"]);
    }
    for code in ["2 ^ 3", "2.5 ^ 2", "vector([1]) ^ 2"] {
        fails(code, &["**"]);
    }
}

#[test]
fn any_number_serves_as_a_number() {
    gives!(
        "[sqrt(9), exp(0), ln(1), round(1.23456, 2), round(1250, -2), linspace(0, 1, 3e0)]",
        [3, 1, 0, 1.23, 1300, [0, 0.5, 1]]
    );
    gives!("let n = 0; for i in 0..6 / 2 { n += i } for i in range(0, 10, 4) { n += i } n", 15);
    gives!("[range(0, 0.3, 0.1).len(), logspace(1, 100, 3)]", [3, [1, 10, 100]]);
    fails("linspace(0, 1, 2.5)", &["`n`", "whole", "2.5"]);
    fails("sqrt(-1.0)", &["not defined at -1"]);
    Folder::new().warns("ln([-1, 1])", "not defined at -1");
}

#[test]
fn sorting_takes_floats_and_reports_errors() {
    gives!(
        "let a = [0.3, 0.1, 0.2]; a.sort(|x, y| y - x); let b = [3, 1.5, 2]; b.sort(); [a, b]",
        [[0.3, 0.2, 0.1], [1.5, 2, 3]]
    );
    fails(r#"let a = [2, 1]; a.sort(|x, y| throw "no order")"#, &["no order"]);
    fails("let a = [2, 1]; a.sort(|x, y| x < y)", &["comparator"]);
}

#[test]
fn vectors_index_and_combine() {
    gives!(
        "let v = vector([1, 2, 3, 4]); [v[-1], v[1..3], v[[3, 0]], v[(v > 1) & !(v == 3)], sum(v >= 2), -v / v]",
        [4, [2, 3], [4, 1], [2, 4], 3, [-1, -1, -1, -1]]
    );
    gives!(
        "let v = [4, 1, 7, 2]; [mean(v), variance(v), median(v), quantile(v, 0.75), argmin(v), diff(v), cumsum(v)]",
        [3.5, 7, 3, 4.75, 1, [-3, 6, -5], [4, 5, 12, 14]]
    );
    fails("vector([1, 2]) + vector([1, 2, 3])", &["2 and 3"]);
    fails("vector([1, 2])[2]", &["index 2", "2 items"]);
    fails("let v = vector([1, 2]); v[0] = 3", &["cannot be changed"]);
    fails("if vector([1, 2]) > 1 { 1 }", &["any(mask)"]);
    fails("mean([1, 0 / 0])", &["missing"]);
    fails("mean([])", &["empty"]);
}

#[test]
fn summaries_of_censored_durations_warn() {
    let code = "durations([2, 4, 9], [false, false, true]).mean()";
    assert_eq!(eval(code), json!(5.0));
    Folder::new().warns(code, "1 of the 3 durations");
    fails("durations([1, -2])", &["negative"]);
    fails("durations([1, 2], [true])", &["2 values", "1 flag"]);
}

#[test]
fn floats_print_without_binary_noise() {
    gives!("`${0.1 + 0.2} ${[3600.0, 1e-20]}`", "0.3 [3600, 1e-20]");
}

#[test]
fn mistakes_get_a_way_out() {
    fails("weibul(1, 2)", &["did you mean `weibull`"]);
    fails("weibull(1)", &["weibull(shape, scale)"]);
    fails("exponential(1).sample(3, #{ sede: 1 })", &["did you mean `seed`"]);
    fails("exponential(1).mean", &[".mean()"]);
    fails("weibull(1, 2).params.shap", &["did you mean `shape`"]);
    fails("let m = #{ alpha: 1 }; m.alhpa", &["alhpa"]);
    fails("let total = 1; totl", &["did you mean `total`"]);
    fails("let k = 2; fn f(x) { x * k } f(1)", &["sees only its parameters"]);
    fails("let a = [1]; a.map(|x| x + a.len())", &["f(x, ...)"]);
}

#[test]
fn absurd_sizes_and_depths_are_refused() {
    for code in [
        "exponential(1).sample(1e13)",
        "linspace(0, 1, 1e300)",
        "vector(0..9999999999)",
        "[].pad(9999999999, 0)",
        "replicate(1e12, |s| s)",
    ] {
        fails(code, &["too many"]);
    }
    fails("fn f(n) { f(n + 1) } par_map([1, 2], |n| f(n))", &["too deep"]);
    fails("let a = []; for i in 0..100 { a = [a] } a", &["nested too deeply"]);
    gives!("fn depth(n) { if n == 0 { 0 } else { 1 + depth(n - 1) } } par_map([200], |n| depth(n))", [200]);
}

#[test]
fn threads_change_neither_results_nor_output() {
    let code = "let d = gamma(0.3, 5);
        let inner = |i| { print(i); [d.sample(40000).sum(), replicate(3, |seed| d.sample(1)[0] + d.sample(1, #{ seed: seed })[0])] };
        [par_map(0..12, inner), d.sample(2)]";
    let [one, two, seven] =
        ["1", "2", "7"].map(|threads| Folder::new().run(&["eval", "--json", "--threads", threads, code]).ok());
    assert_eq!(one.stderr, (0..12).map(|i| format!("{i}\n")).collect::<String>());
    assert_eq!((&one.stdout, &one.stderr), (&two.stdout, &two.stderr));
    assert_eq!((&one.stdout, &one.stderr), (&seven.stdout, &seven.stderr));
}

#[test]
fn a_given_seed_alone_decides_the_draws() {
    let draws = |seed: &str, code: &str| Folder::new().run(&["eval", "--json", "--seed", seed, code]).ok().stdout;
    let (seeded, unseeded) = ("exponential(1).sample(3, #{ seed: 1 })", "exponential(1).sample(3)");
    assert_eq!(draws("1", seeded), draws("2", &format!("{unseeded}; {seeded}")));
    assert_ne!(draws("1", unseeded), draws("2", unseeded));
    assert_ne!(draws("1", unseeded), draws("1", seeded));
    gives!(
        "let d = exponential(1); let firsts = sorted(par_map(0..50, |i| d.sample(1)[0])); all(diff(firsts) > 0)",
        true
    );
}

#[test]
fn parallel_tasks_share_captured_values_but_cannot_change_them() {
    gives!(
        "let box = #{ d: gamma(0.3, 5) }; let draw = |n| box.d.sample(n).len(); par_map([3e6, 3e6, 3e6], |n| draw.call(n))",
        [3e6, 3e6, 3e6]
    );
    fails("let n = 0; par_map([1, 2], |x| n += x)", &["cannot change"]);
    fails("let a = []; par_map([1, 2], |x| a.push(x))", &["cannot change"]);
    fails("par_map(0..200, |i| if i > 6 { throw `task ${i}.` })", &["task 7."]);
}

#[test]
fn imports_are_relative_to_the_importer() {
    let folder = Folder::new();
    folder
        .write("lib/a.rhai", r#"import "b" as b; fn answer() { b::half() * 2 }"#)
        .write("lib/b.rhai", "fn half() { 21 }");
    assert_eq!(folder.eval(r#"import "lib/a" as a; a::answer()"#), json!(42));
    folder.fails(r#"import "lib/c" as c;"#, &["c.rhai"]);
    folder.fails(r#"import "std/fiting" as f;"#, &["did you mean `fitting`"]);
}

#[test]
fn a_cycle_of_imports_is_refused() {
    let folder = Folder::new();
    folder.write("a.rhai", r#"import "b" as b;"#).write("b.rhai", r#"import "./a.rhai" as a;"#);
    folder.run(&["run", "a.rhai"]).failed_with(1, &["cycle: a.rhai → b.rhai → a.rhai"]);
}

#[test]
fn closures_cross_modules_in_both_directions() {
    let folder = Folder::new();
    folder.write("unit.rhai", "fn one() { 1 }").write(
        "m.rhai",
        r#"import "unit" as unit;
        fn helper() { 2 }
        fn apply(f) { f.call() }
        fn adder(k) { |x| x + k * helper() * unit::one() }"#,
    );
    let code = r#"import "m" as m; let add = m::adder(10); [add.call(1), par_map([1, 2], add), [3].map(add)]"#;
    assert_like(&folder.eval(code), &json!([21, [21, 22], [23]]));
    assert_eq!(folder.eval(r#"import "m" as m; fn helper() { 100 } m::apply(|| helper())"#), json!(100));
}

#[test]
fn an_error_shows_each_line_on_its_way() {
    let folder = Folder::new();
    folder.write("m.rhai", "fn apply(f) {\n    f.call(-2)\n}");
    folder.write("main.rhai", "import \"m\" as m;\nlet law = |shape|\n    weibull(shape, 1);\nm::apply(law);");
    let stderr =
        folder.run(&["run", "main.rhai"]).failed_with(1, &["shape must be positive and finite, not -2"]).stderr;
    let places =
        ["main.rhai:3:5", "    weibull(shape, 1);", "m.rhai:2", "m::apply(law);"].map(|place| stderr.find(place));
    assert!(places.is_sorted() && places[0].is_some(), "{stderr}");
}

#[test]
fn modules_with_functions_of_one_name_each_call_their_own() {
    let folder = Folder::new();
    folder.write("a.rhai", "private fn h(x) { 1 }\r\n/* é */ fn g() { for i in 0..4 { h(0); } h(0) } fn apply(f) { [g(), f.call(), `${h(0)}`] }");
    folder.write(
        "b.rhai",
        "import \"a\" as a; fn h(x) { 2 } fn f() { [h(0), a::g(), h(0), #{ h: 5 }.h] } fn make() { || h(0) }",
    );
    let code = r#"import "a" as a; import "b" as b; fn h(x) { 3 }
        for i in 0..4 { h(0); } [a::g(), b::f(), h(0), a::apply(|| h(0)), a::apply(b::make()), b::h(0)]"#;
    assert_eq!(folder.eval(code), serde_json::json!([1, [2, 1, 2, 5], 3, [1, 3, "1"], [1, 2, "1"], 2]));
}
