//! What a run that nobody watches needs: JSON, checks, metrics, and a short `diff`.

use serde_json::{Value, json};

use crate::support::{Folder, assert_like, fails};

const STUDY: &str = r#"
    let up = param("up", 0.995, "The availability");
    note("Some words.");
    record("up", up);
    record("two words", #{ count: 3 });
    check("up <b>enough</b>", up > 0.99);
    metric("up_ratio", up, "Line one\nand a \\ two.", #{ rack: "a \"b\"\nc\\" });
    metric("missing", (), "Left out.");
    metric("up_ratio", 1, "", #{ rack: 7 });
"#;

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("study.rhai", STUDY);
    folder
}

#[test]
fn a_failed_check_has_its_own_status_and_keeps_the_report() {
    let folder = project();
    folder.run(&["run", "study.rhai", "--out", "fine"]).ok();
    assert!(!folder.read("fine/report.html").contains("Check failed"));
    let ran = folder.run(&["run", "study.rhai", "--set", "up=0.9", "--out", "bad", "--json"]);
    let results: Value = serde_json::from_str(&ran.failed_with(3, &["check failed: up"]).stdout).unwrap();
    let expected = json!({ "records": { "up": 0.9 }, "checks": [{ "check": "up <b>enough</b>", "passed": false }] });
    assert_like(&results, &expected);
    assert!(folder.read(results["report"].as_str().unwrap()).contains("Check failed:</b> up &lt;b&gt;"));
    folder.run(&["eval", r#"check("it holds", false)"#]).failed_with(3, &["it holds"]);
    folder.run(&["eval", r#"check("it holds", false); throw "broken""#]).failed_with(1, &["broken"]);
    fails(r#"check("it holds", 1)"#, &["true or false"]);
}

#[test]
fn a_condition_is_judged_on_the_records_and_repeated_by_verify() {
    let folder = project();
    let run = |condition, out| folder.run(&["run", "study.rhai", "--fail-if", condition, "--out", out]);
    run(r#"up < 0.99 || records["two words"].count != 3"#, "fine").ok();
    run("up < 0.999", "bad").failed_with(3, &["--fail-if up < 0.999"]);
    folder.run(&["verify", "bad"]).ok();
    run("upp < 1", "misspelt").failed_with(1, &["`upp`"]);
    assert!(folder.path("misspelt/report.html").exists());
    run("up", "no-condition").failed_with(2, &["true or false"]);
}

#[test]
fn metrics_are_escaped_and_grouped_and_a_fault_leaves_the_old_file() {
    let folder = project();
    folder.run(&["run", "study.rhai", "--prometheus", "site.prom"]).ok();
    let text = folder.read("site.prom");
    let expected = r#"# HELP availab_up_ratio Line one\nand a \\ two.
# TYPE availab_up_ratio gauge
availab_up_ratio{rack="7",report="site"} 1
availab_up_ratio{rack="a \"b\"\nc\\",report="site"} 0.995
"#;
    assert!(text.ends_with(expected) && !text.contains("missing"), "{text}");
    assert!(text.contains("availab_check_failed{check=\"up <b>enough</b>\",report=\"site\"} 0\n"), "{text}");

    folder.run(&["run", "study.rhai", "--prometheus", "site.prom", "--set", "up=nothing"]).failed_with(1, &[]);
    assert_eq!(folder.read("site.prom"), text);
    folder.run(&["run", "study.rhai", "--prometheus", "study.rhai"]).failed_with(2, &[".prom"]);
    fails(r#"metric("up time", 1, "")"#, &["letters, digits and underscores"]);
}

#[test]
fn a_long_diff_leads_with_what_matters() {
    let folder = Folder::new();
    let study = r#"
        let x = param("x", 0, "");
        record("rows", table(#{ value: vector(1..=200) * (1 + x) }));
        record("summary", result([["steady", 100 + x], ["mttf", 10 + 5 * x], ["is_worse", x > 0]]));
        record("uptime", 0.999 - 0.009 * x, #{ unit: "share" });
        finding(`There were ${3 + x} failures.`);
        finding(if x > 0 { "It is getting worse." } else { "There is no trend." });
        check("it is steady", x == 0);
    "#;
    folder.write("study.rhai", study).run(&["run", "study.rhai", "--out", "one"]).ok();
    folder.run(&["run", "study.rhai", "--out", "two", "--set", "x=1"]).failed_with(3, &[]);

    let said = folder.run(&["diff", "one", "two"]).ok().stdout;
    let places = ["it is steady", "summary.is_worse", "summary.mttf", "uptime", "rows[0]", "+ It is getting worse."];
    assert!(places.map(|part| said.find(part).expect(&said)).is_sorted(), "{said}");
    assert!(!said.contains("summary.steady") && !said.contains("4 failures") && said.lines().count() < 40, "{said}");
    assert!(said.contains("199 other recorded values"), "{said}");

    let all: Value = serde_json::from_str(&folder.run(&["diff", "one", "two", "--json"]).ok().stdout).unwrap();
    assert_eq!(all["records"].as_array().unwrap().len(), 204);
    assert_like(&all["main"][1], &json!({ "name": "summary.mttf", "first": 10, "second": 15 }));
    assert_like(&all, &json!({ "same_results": false, "checks": [{ "first": "passed", "second": "failed" }] }));
}
