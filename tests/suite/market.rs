//! The market: its auctions by hand, and what must hold whatever its settings.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Folder, eval, fails, gives};

/// Three users with 95,000, 80,000 and 50,000, who each have one job of four steps, and one provider.
pub fn worked(more: &str) -> String {
    format!(
        "simulate_market(#{{ providers: 1, users: 3, groups: [1.9, 1.6, 1], jobs: 1, length: 4, steps: 5 }} + #{{ {more} }})"
    )
}

#[test]
fn the_worked_example_refunds_a_failed_job_and_pays_for_a_finished_one() {
    let failed = format!(
        "let m = {}; [m.steps[0], m.groups[0], m.groups[9], m.resubmissions, m.revenue]",
        worked("up: 3, down: 100")
    );
    gives!(&failed, [{"price": 633.33, "escrow": 2533.32}, {"balance": 92466.68, "cpu_share": 1}, {"balance": 95000, "queued": 1}, [{"times": 1, "jobs": 1}], 0]);
    gives!(&worked("up: 4, down: 100"), {"completed": 1, "failures": 0, "departures": 1, "revenue": 2533.32, "participation": 0.8});
    gives!(&worked(r#"up: 3, down: 100, departure: "graceful""#), {"completed": 1, "failures": 0, "participation": 0.8, "revenue": 2533.32});
}

#[test]
fn each_rule_sets_its_price() {
    let first_price = |more: &str| format!("{}.steps[0].price", worked(more));
    gives!(&first_price(r#"price: "second""#), 800);
    gives!(&first_price(r#"price: "second", reserve: 900"#), 900);
    gives!(&first_price(r#"bid: "truthful""#), 950);
    // 950 − (950³ − 600³) / (3 × 950²) is 713.11…
    gives!(&first_price("reserve: 600"), 713.11);
    gives!(&first_price("reserve: 950.01"), null);
    gives!(&first_price("users: 1, groups: [1]"), 0);
    gives!(&first_price(r#"valuation: "per_job""#), 15833.33);
    gives!(&first_price("bid: |s| 0.29"), 0.29);
    gives!(&first_price("bid: |s| s.value * 1e30"), 23750);
    gives!(&first_price("valuation: |s| s.user * s.duration, bid: |s| s.value / s.bidders"), 2.66);
}

#[test]
fn a_job_takes_its_length_over_the_speed_rounded_up() {
    for (speed, length, steps) in [(3.0, 4, 2), (0.7, 21, 30), (100.0, 1, 1)] {
        let run = worked(&format!("users: 1, groups: [1], steps: 40, speeds: {speed}, length: {length}"));
        gives!(&format!("argmax({run}.steps.completed)"), steps);
    }
}

#[test]
fn ties_and_choices_are_uniform_unless_providers_are_weighed() {
    let tied = "let m = simulate_market(#{ providers: 1, users: 4, groups: [1, 1, 1, 1], jobs: 1e4, length: 1, steps: 8000, bid: |s| 0 });
        map(0..4, |group| sum(m.groups.running[m.groups.group == group]))";
    gives!(tied, within 0.08, [2000, 2000, 2000, 2000]);
    let weighed = "simulate_market(#{ providers: 2, users: 1, groups: [1], jobs: 1e4, length: 1, steps: 4000, appeal: |s| 1 + 2 * s.provider, bid: |s| s.provider }).price";
    gives!(weighed, within 0.04, 0.75);
    gives!(&worked("appeal: |s| s.age > 9"), {"completed": 0, "price": null});
}

#[test]
fn a_closure_gives_what_its_preset_does() {
    let run = |rules: &str| {
        eval(&format!(
            "simulate_market(#{{ providers: 20, users: 200, steps: 300, up: exponential(40), down: 9, seed: 4, {rules} }})"
        ))
    };
    assert_eq!(run(""), run("valuation: |s| s.balance / s.period, bid: |s| s.value * (s.bidders - 1) / s.bidders"));
    let (usual, other) = (run(""), run(r#"valuation: "by_group", price: "second""#));
    assert!(
        usual["departures"] == other["departures"]
            && usual["jobs"] == other["jobs"]
            && usual["revenue"] != other["revenue"]
    );
}

/// Under a preset, bidders who cannot win are passed over. A closure is asked about every one.
#[test]
fn passing_over_the_hopeless_changes_no_result() {
    for (preset, steps) in [("per_period", "s.period"), ("per_queued_work", "s.queued_work"), ("per_job", "s.duration")]
    {
        for rules in [
            "",
            r#"price: "second""#,
            "reserve: 400",
            r#"bid: "truthful", budget: 9"#,
            "period: 3",
            "speeds: uniform(0.05, 3)",
        ] {
            let run = |valuation: &str| {
                let market = "providers: 12, users: 300, steps: 150, up: exponential(30), down: 5, seed: 1";
                eval(&format!("simulate_market(#{{ {market}, valuation: {valuation}, {rules} }})"))
            };
            assert!(run(&format!("{preset:?}")) == run(&format!("|s| s.balance / {steps}")), "{preset}, {rules}");
        }
    }
}

#[test]
fn a_trace_drives_the_providers() {
    // An outage of a second still takes a step, and the second host is unknown at first.
    let t = r#"trace(#{ host: ["a", "a", "b"], start: [0, 31, 58], end: [30, 100, 82] }, #{ layout: "sessions" })"#;
    let run = |more: &str| format!("simulate_market(#{{ trace: {t}, users: 4, steps: 10, {more} }})");
    gives!(&format!("let m = {}; [m.steps.participating, m.departures]", run("")), [[1, 1, 1, 0, 1, 1, 2, 2, 1, 1], 2]);
    fails(&run("providers: 3"), &["2 hosts for 3 providers"]);
    fails(&run("step: 60"), &["10 min", "the trace lasts"]);
}

#[test]
fn a_bad_answer_stops_the_run_at_its_line_and_step() {
    for (rule, answer, words) in [
        ("bid", "if s.step == 4 { -s.value } else { s.value }", ["is -800", "user 1", "step 4"]),
        ("bid", "s.value / 0", ["∞", "user 0", "step 0"]),
        ("valuation", "(s.balance - s.balance) / 0", ["not a number", "valuation", "step 0"]),
        ("valuation", "[1, 2]", ["2 values", "3 bidders", "step 0"]),
        ("appeal", "s.ages", ["step 0; did you mean `age`?", "field", "market"]),
    ] {
        let script = format!("let x = 1;\nlet rule = |s| {answer};\n\n{}", worked(&format!("{rule}: rule")));
        let ran = Folder::new().write("m.rhai", script).run(&["run", "m.rhai"]).failed_with(1, &words);
        assert!(ran.stderr.contains("--> m.rhai:2:"), "{}", ran.stderr);
    }
    fails(&worked("budget: 1e15"), &["the bank could issue"]);
    fails(&worked("jobs: 1e9"), &["too many"]);
}

pub fn column(table: &Value, name: &str) -> Vec<i64> {
    let hundredths = |row: &Value| (100.0 * row[name].as_f64().unwrap()).round() as i64;
    table.as_array().unwrap().iter().map(hundredths).collect()
}

#[test]
fn money_and_jobs_are_conserved_at_every_step_under_any_settings() {
    let choices: [&[&str]; 11] = [
        &[
            "",
            "up: exponential(9), down: exponential(4),",
            "up: pareto(0.5, 3), down: 0,",
            "trace: t,",
            "trace: t, step: 0.7,",
        ],
        &["", r#"departure: "graceful","#],
        &["", r#"price: "second","#],
        &["", "reserve: 0.015,", "reserve: 3,"],
        &["", "speeds: 2.5,", "speeds: uniform(0.3, 3),"],
        &["", "groups: [1],", "groups: [0, 0.333, 7],"],
        &["budget: 1000,", "budget: 0.07,", "budget: 0, replenishment: 33.335,", "budget: 50, replenishment: 0,"],
        &["jobs: 40,", "jobs: uniform(0, 6), length: exponential(9),", "jobs: empirical([0, 200]), length: 1,"],
        &[
            "",
            r#"valuation: "by_group","#,
            r#"valuation: "per_job","#,
            r#"valuation: "per_queued_work","#,
            "valuation: |s| 1e3 * s.random() ** 9,",
        ],
        &["", r#"bid: "truthful","#, "bid: |s| 1e300,", "bid: |s| s.value * 2 * s.random(),"],
        &["", "appeal: |s| s.age % 3,", "appeal: |s| s.speed * s.random(),"],
    ];
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let settings: Vec<String> = (0..150)
        .map(|seed| {
            let options: String = choices.iter().map(|options| *options.choose(&mut rng).unwrap()).collect();
            let [providers, users, period] = [1..9, 4..40, 1..30].map(|range| rng.random_range(range));
            format!(
                "#{{ {options} providers: {providers}, users: {users}, period: {period}, steps: 60, seed: {seed} }}"
            )
        })
        .collect();
    let t = "let t = generate_trace(#{ hosts: 8, up: exponential(12), down: exponential(3), span: 60 });";
    let runs = eval(&format!("{t} map([{}], |options| simulate_market(options))", settings.join(",")));
    let (mut failures, mut revenue) = (0, 0);
    for (run, settings) in runs.as_array().unwrap().iter().zip(&settings) {
        let of = |name| column(&run["steps"], name);
        let so_far = |name, step: usize| of(name)[..=step].iter().sum::<i64>();
        for step in 0..60 {
            let at = |name| of(name)[step];
            assert_eq!(
                at("balances") + at("escrow") + so_far("revenue", step),
                at("issued"),
                "step {step} of {settings}"
            );
            assert_eq!(
                at("queued") + at("running") + so_far("completed", step),
                100 * run["jobs"].as_i64().unwrap(),
                "step {step} of {settings}"
            );
            assert!(at("least_balance") >= 0 && at("running") <= at("participating"), "step {step} of {settings}");
            assert!(at("running") > 0 || at("escrow") == 0, "step {step} of {settings}");
        }
        assert_eq!(column(&run["resubmissions"], "jobs").iter().sum::<i64>(), so_far("failures", 59), "{settings}");
        assert!(!settings.contains("graceful") || run["failures"] == json!(0));
        (failures, revenue) =
            (failures + usize::from(so_far("failures", 59) > 0), revenue + usize::from(so_far("revenue", 59) > 0));
    }
    assert!(failures > 25 && revenue > 75, "{failures} runs had failures and {revenue} revenue");
}

#[test]
fn the_study_takes_a_valuation_and_a_trace() {
    let folder = Folder::with_examples();
    let small = ["run", "market", "--out", "run", "--set", "sizes=[8]", "--set", "runs=2", "--set", "steps=50"];
    let early_shares = |valuation: &str| {
        folder.run(&[&small[..], &["--set", &format!("valuation={valuation}")]].concat()).ok();
        serde_json::from_str::<Value>(&folder.read("run/results.json")).unwrap()["records"]["shares"][0]["early"]
            .clone()
    };
    assert!(early_shares("|s| 100 / s.factor")[0].as_f64().unwrap() > 0.8);
    assert!(early_shares("by_group")[3].as_f64().unwrap() > 0.8);
    let on_trace = ["--set", "input=examples/outages.csv", "--set", r#"read=#{ layout: "outages" }"#];
    assert!(folder.run(&[&small[..], &on_trace].concat()).ok().stdout.contains("trace churn"));
}
