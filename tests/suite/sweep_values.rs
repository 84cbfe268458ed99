//! What `--vary` makes of its values.

use crate::support::{Folder, Ran};

/// The last of so many shards has no run to do, so only the plan is written.
fn planned(typed: &str, default: &str) -> (Folder, Ran) {
    let folder = Folder::new();
    folder.write("s.rhai", format!("param(\"x\", {default}, \"\");"));
    let ran = folder.run(&["sweep", "s.rhai", &format!("--vary=x={typed}"), "--shard=999/1000", "--out=out"]);
    (folder, ran)
}

fn values(typed: &str, default: &str) -> Vec<String> {
    let (folder, ran) = planned(typed, default);
    ran.ok();
    let plan: serde_json::Value = serde_json::from_str(&folder.read("out/sweep.json")).unwrap();
    serde_json::from_value(plan["axes"][0]["values"].clone()).unwrap()
}

#[test]
fn commas_inside_a_value_do_not_split_it() {
    assert_eq!(values("[1, 2], [3], #{ a: 1, b: \"],\" }", "()"), ["[1, 2]", "[3]", "#{ a: 1, b: \"],\" }"]);
    assert_eq!(values("|a, b| a || b,|| 1,weibull(0.5, 2)", "()"), ["|a, b| a || b", "|| 1", "weibull(0.5, 2)"]);
    assert_eq!(
        values(r#"../a.csv, "b,\"c",o'clock,"",1..3,007"#, "\"\""),
        ["../a.csv", "b,\"c", "o'clock", "", "1..3", "007"]
    );
    assert_eq!(values("(1..3),../a.csv,-1,1e-3", "()"), ["(1..3)", "../a.csv", "-1", "1e-3"]);
}

#[test]
fn ranges_give_round_numbers() {
    assert_eq!(values("1..=3,10", "1"), ["1", "2", "3", "10"]);
    assert_eq!(values("1..3", "1"), ["1", "2"]);
    assert_eq!(values(".5,5.,minutes(1.5)", "1"), ["0.5", "5", "90"]);
    assert_eq!(values("-0.3..=0.3:0.1", "1"), ["-0.3", "-0.2", "-0.1", "0", "0.1", "0.2", "0.3"]);
    assert_eq!(values("10..=1:-4", "1"), ["10", "6", "2"]);
    assert_eq!(values("hours(1)..=hours(2):minutes(30)", "1"), ["3600", "5400", "7200"]);
    assert_eq!(
        values("logspace(1, 1000, 4),linspace(0, 0.3, 4)", "1"),
        ["1", "10", "100", "1000", "0", "0.1", "0.2", "0.3"]
    );
}

#[test]
fn what_could_be_misread_is_refused() {
    for (typed, words) in [
        ("1-5", "FROM..=TO"),
        ("1:5:2", "FROM..=TO"),
        ("1,000,2,000", "not 1,000"),
        ("0.5..=2", "needs a step"),
        ("hours(1)..=hours(3)", "needs a step"),
        ("5..=1", "do not lead"),
        ("1..=5:0", "do not lead"),
        ("1..1", "is empty"),
        ("1..=x", "not a range"),
        ("1,,2", "empty"),
        ("1,2,1.0", "twice"),
        ("3600,hours(1)", "twice"),
        ("[1,2", "not closed"),
        ("0..=1e12", "too many"),
    ] {
        planned(typed, "1").1.failed_with(2, &[words]);
    }
}
