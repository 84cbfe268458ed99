//! Eligibility, the choice of nodes, and the prediction of their capacity.

use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::{Folder, assert_like, eval, fails, gives};

const WORKED: &str = "let u = usage(#{ cpu: concat([vector(0..11) * 0 + 3, [1.9, 3, 3, 3, 0, 0], vector(0..13) * 0 + 3]) }, #{ step: 1 });
    let need = #{ cpu: #{ at_least: 2 } };";

#[test]
fn the_worked_example_has_its_periods() {
    let periods = |tolerate: u32| {
        format!(
            r#"{WORKED} let t = eligibility(u, need, #{{ history: 10, tolerate: {tolerate} }}); let all = t.intervals(); all[all.state == "up"]"#
        )
    };
    let period = |start: u32, end: u32| json!({"start": start, "end": end, "censored": end == 30});
    gives!(&periods(0), [period(9, 11), period(12, 15), period(26, 30)]);
    gives!(&periods(1), [period(9, 15), period(26, 30)]);
    gives!(&periods(2), [period(9, 30)]);
    gives!(
        &format!("{WORKED} eligibility(u, need, #{{ history: 10, tolerate: 2 }}).per_host().goodness"),
        [18.0 / 21.0]
    );
    let recipes = r#"import "std/selection" as selection; let t = eligibility(u, need, #{ history: 10 });
        [selection::gaps(t), selection::per_host(t), selection::residual_period(t.uptimes().values, 2), selection::persistence(t, 2)]"#;
    gives!(&format!("{WORKED}{recipes}"), [[1, 11], [{"median": 3, "mean_gap": 6}], 1.5, 1]);
}

/// The rule as it is stated, with every window summed afresh.
fn periods_by_definition(xs: &[f64], history: usize, tolerated: usize) -> Vec<usize> {
    let enters = |at: usize| {
        let window: Vec<f64> = xs[at + 1 - history..=at].iter().copied().filter(|x| !x.is_nan()).collect();
        let mean = window.iter().sum::<f64>() / window.len() as f64;
        let sd = (window.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / window.len() as f64).sqrt();
        window.len() >= 2 && 2 * window.len() >= history && mean - 2.0 * sd > 2.0 && xs[at] >= 2.0
    };
    let (mut periods, mut from) = (Vec::new(), history - 1);
    while let Some(start) = (from..xs.len()).find(|&at| enters(at)) {
        let lapse = xs[start..].windows(tolerated + 1).position(|run| !run.iter().any(|&x| x >= 2.0));
        periods.push(lapse.unwrap_or(xs.len() - start));
        from = start + periods[periods.len() - 1] + tolerated + 1;
    }
    periods
}

#[test]
fn eligibility_agrees_with_its_definition_on_random_series() {
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    for (history, tolerated) in [(2, 0), (3, 1), (7, 0), (7, 3), (20, 2)] {
        let mut level = 3.0;
        let sample = |_| {
            level = if rng.random_bool(0.03) { rng.random_range(1.5..4.0) } else { level };
            match rng.random_range(0..200) {
                0..12 => f64::NAN,
                // A sum that once held this would have lost the other samples' digits.
                12 => 1e17,
                _ => level + rng.random_range(-0.5..0.5),
            }
        };
        let xs: Vec<f64> = (0..3000).map(sample).collect();
        let expected = periods_by_definition(&xs, history, tolerated);
        assert!(expected.len() > 10);
        let text: String = xs.iter().map(|x| format!("{x}\n")).collect();
        let code = format!(
            r#"let u = read_usage("xs", #{{ step: 1, resources: #{{ free: 0 }} }});
            let negated = usage(#{{ used: -u.series("free") }}, #{{ step: 1 }});
            let rule = #{{ history: {history}, tolerate: {tolerated} }};
            [eligibility(u, #{{ free: #{{ at_least: 2 }} }}, rule), eligibility(negated, #{{ used: #{{ at_most: -2 }} }}, rule)].map(|t| t.uptimes().values)"#
        );
        assert_like(&Folder::new().write("xs", text).eval(&code), &json!([expected, expected]));
    }
}

#[test]
fn a_lost_probe_means_what_it_is_told_to() {
    let run = |lost: &str| {
        let t = format!(
            r#"eligibility(usage(#{{ cpu: [3, 3, 3, (), 3, 3, 1] }}, #{{ step: 1 }}), #{{ cpu: #{{ at_least: 2 }} }}, #{{ history: 2, lost: "{lost}" }})"#
        );
        format!(r#"let t = {t}; [t.uptimes(), t.summary(#{{ by: "cause" }}).cause]"#)
    };
    gives!(&run("fail"), [{"values": [2, 1], "censored": [false, false]}, ["cpu", "lost probe"]]);
    gives!(&run("carry"), [{"values": [5]}, ["cpu"]]);
    gives!(&run("unknown"), [{"values": [2, 2], "censored": [true, false]}, ["cpu"]]);
}

#[test]
fn a_resource_is_blamed_only_when_it_fails_alone() {
    let u = "usage(#{ cpu: [3, 3, 1, 1, 3, 3, 3, 3], network: [0, 0, 0, 9, 0, 0, 9, 9] }, #{ step: 1 })";
    let code = format!("blame({u}, #{{ cpu: #{{ at_least: 2 }}, network: #{{ at_most: 1 }} }}, #{{ history: 2 }})");
    gives!(&code, [{"resource": "cpu", "probes": 1, "share": 1.0 / 3.0}, {"resource": "network", "probes": 2}]);
}

#[test]
fn a_period_is_profiled_after_the_wait_or_after_a_long_one() {
    let t = r#"trace(#{ start: [0, 10, 100, 200], end: [4, 90, 103, 220] }, #{ layout: "sessions", to: 300 })"#;
    let code = format!("let t = {t}.profiled(#{{ wait: 5, previous: 30 }}); [t.uptimes().values, t.failure_times()]");
    gives!(&code, [[75, 3, 15], [90, 103, 220]]);
}

#[test]
fn nodes_are_ranked_and_each_has_its_reason() {
    let code = r#"
        let series = #{
            old: [9, 9, 9, 9, 9, 9, 9, 9], roomy: [20, 20, 20, 20, 20, 20, 20, 20], fresh: [0, 0, 0, 0, 5, 5, 5, 5],
            low: [9, 9, 9, 9, 9, 9, 9, 1], shaky: [0, 9, 2, 9, 2, 9, 2, 9], gone: [9, 9, 9, 9], mute: [9, 9, 9, 9, 9, 9, 9, ()],
        };
        let u = join_usage(map(series.keys(), |host| usage(#{ cpu: series[host] }, #{ step: 60, host: host })));
        let ask = |options| select_nodes(u, #{ cpu: #{ at_least: 2 } }, #{ history: 180 } + options);
    "#;
    gives!(&format!("{code} ask.call(#{{}})"), [
        {"host": "roomy", "profiled": true, "eligible_for": 360}, {"host": "old"}, {"host": "fresh", "profiled": false, "eligible_for": 120},
    ]);
    let all = eval(&format!("{code} ask.call(#{{ all: true }})"));
    for (host, reason) in [
        ("low", "cpu is 1, below 2"),
        ("shaky", "unsteady"),
        ("gone", "no probe in the last 4 min"),
        ("mute", "was lost"),
    ] {
        let row = all.as_array().unwrap().iter().find(|row| row["host"] == host).unwrap();
        assert!(row["reason"].as_str().unwrap().contains(reason) && row["eligible"] == false, "{row}");
    }
    Folder::new().warns(&format!("{code} ask.call(#{{ count: 5 }})"), "3 are eligible");
}

#[test]
fn the_replay_counts_moves_and_pays_for_patience() {
    // One host with a lapse of one probe and one of four. The replay covers probes 4 to 28.
    let code = r#"import "std/selection" as selection;
        let i = vector(0..30);
        let u = usage(#{ cpu: if_else((i == 10) | ((i >= 20) & (i < 24)), 0, 9) }, #{ step: 1 });
        selection::migrations(u, #{ cpu: #{ at_least: 2 } }, #{ history: 2, tolerate: 1, previous: 100 })"#;
    gives!(code, [
        {"selection": "basic", "migrations": 2, "waiting": 7.0 / 25.0, "served": 18.0 / 25.0},
        {"selection": "profiled", "migrations": 2, "waiting": 11.0 / 25.0},
        {"selection": "tolerant", "migrations": 1, "waiting": 4.0 / 25.0, "served": 19.0 / 25.0},
        {"migrations": 1, "waiting": 6.0 / 25.0},
    ]);
    let memoryless = "generate_trace(#{ hosts: 300, up: exponential(50), down: exponential(50), span: 20000 }).replay_placement().migrations";
    gives!(memoryless, within 0.02, 400);
}

#[test]
fn the_predictor_takes_the_stated_ranks() {
    let worked = r#"predict_capacity(usage(#{ cpu: [100, 80, 100, 90, 90, 45, 60] }, #{ step: 60 }), "cpu", #{ history: 360, confidence: 0.7 })"#;
    gives!(worked, {"published": {"rank": 2}, "next": [{"time": 420, "current": 60, "published": 48}], "predictions": []});
    let u = "let u = usage(#{ cpu: exp(cumsum(normal(0, 0.01).sample(60000))) }, #{ step: 60 });";
    for (confidence, published, calibrated) in [(0.7, 10, 9), (0.8, 7, 6), (0.9, 4, 3), (0.95, 2, 1)] {
        let code = format!(
            r#"{u} let p = predict_capacity(u, "cpu", #{{ confidence: {confidence} }}); [p.published, p.calibrated]"#
        );
        let score = |rank: i32| json!({"rank": rank, "miss_rate": f64::from(rank) / 31.0});
        gives!(&code, within 0.06, [score(published), score(calibrated)]);
    }
}

#[test]
fn several_confidences_give_what_each_gives_alone() {
    let code = r#"
        let host = |name, n| usage(#{ cpu: if_else(uniform(0, 1).sample(n) < 0.01, (), lognormal(0, 1).sample(n)) },
            #{ step: 60, host: name });
        let u = join_usage([host.call("a", 400), host.call("b", 250), host.call("c", 5)]);
        let at = |confidence, predictor| predict_capacity(u, "cpu", #{ confidence: confidence, predictor: predictor });
        map([(), |past| past.current * (1 - past.confidence)], |own| [at.call([0.6, 0.9], own), [at.call(0.6, own), at.call(0.9, own)]])"#;
    for pair in eval(code).as_array().unwrap() {
        assert_eq!(pair[0], pair[1]);
        assert_ne!(pair[0][0]["calibrated"]["miss_rate"], pair[0][1]["calibrated"]["miss_rate"]);
    }
    let u = "usage(#{ cpu: [3, 3, 3] }, #{ step: 60 })";
    fails(
        &format!(r#"predict_capacity({u}, "cpu", #{{ history: 120, confidence: [0.5, 95] }})"#),
        &["between 0 and 1"],
    );
}

#[test]
fn zero_capacity_never_divides_and_a_steady_host_never_misses() {
    let predict = |values: &str, more: &str| {
        format!(
            r#"predict_capacity(usage(#{{ x: {values} }}, #{{ step: 60 }}), "x", #{{ history: 120, confidence: 0.5, {more} }})"#
        )
    };
    let around_zero = format!("{}.predictions.calibrated", predict("[4, 4, 4, 0, 4, 4, 4, 4]", ""));
    gives!(&around_zero, [4, 0, 0, 0, 4]);
    gives!(&predict("[0, 0, 0, 0]", ""), {"calibrated": {"miss_rate": null, "zeros": 1}, "next": [{"calibrated": 0}]});
    gives!(&predict("[0.1, 0.1, 0.1, 0.1, 0.1]", "bound: 1"), {"published": {"miss_rate": 0}, "next": [{"published": 0.9}]});
}

#[test]
fn bad_requests_name_their_cause() {
    let u = "usage(#{ cpu: [3, 3, 3], disk: [(), (), ()] }, #{ step: 15 })";
    let ask = |need: &str, history: u32| format!("eligibility({u}, #{{ {need} }}, #{{ history: {history} }})");
    fails(&ask("cpu: #{ at_least: 2 }", 25), &["shorter than two samples", "30 s"]);
    fails(&ask("cpu: #{ at_least: 2 }", 300), &["20 samples", "more than 3"]);
    fails(&ask("cpus: #{ at_least: 2 }", 30), &["did you mean `cpu`"]);
    fails(&ask("disk: #{ at_least: 2 }", 30), &["`disk` is all gaps"]);
    fails(&ask("cpu: 2", 30), &["at_least"]);
    fails(&format!(r#"predict_capacity({u}, "cpu")"#), &["takes 31 min", "45 s"]);
}

#[test]
fn the_study_runs_on_half_an_hour_of_samples_and_on_less() {
    let folder = Folder::with_examples();
    let study = |more: &[&str]| {
        folder.run(&[&["run", "planetlab", "--out", "run", "--set", "input=examples/usage.csv"], more].concat())
    };
    let chosen = study(&["--set", "need=#{ cpu: #{ at_least: 3 }, memory: #{ at_least: 4e9 } }"]).ok();
    assert_eq!(chosen.stderr, "");
    let results: serde_json::Value = serde_json::from_str(&folder.read("run/results.json")).unwrap();
    assert_like(&results["records"]["selected"], &json!([{"host": "alder", "profiled": true}, {"host": "cedar"}]));
    assert!(study(&["--set", r#"read=#{ to: "2025-03-01 09:06" }"#]).ok().stdout.contains("no replay"));
    assert!(study(&["--set", "levels=#{ cpu: 99 }"]).ok().stdout.contains("none of the 4 nodes"));
    study(&["--set", r#"read=#{ to: "2025-03-01 09:02" }"#]).failed_with(1, &["watch for longer"]);
    folder.run(&["run", "planetlab", "--set", "hosts=6", "--set", "span=hours(6)"]).ok();
}
