//! Correlated failures: measuring them, modelling them, and replaying them.

use serde_json::json;

use crate::support::{Folder, assert_like, eval, fails, gives};

const WORKED: &str = r#"
    let starts = [0, 0, 0, 1200, 3600, 3600, 4800, 10800, 10800, 10800];
    let ends = [600, 600, 900, 4200, 4200, 4200, 6000, 12000, 12600, 13200];
    let t = trace(#{ host: 0..10, start: starts, end: ends }, #{ layout: "outages" });
"#;
const MODULES: &str =
    r#"import "std/failures" as failures; import "std/multisite" as multisite; import "std/comparing" as comparing;"#;

fn with_modules(code: &str) -> String {
    format!("{MODULES}{WORKED}{code}")
}

/// A log with one host for each failure.
fn log_of(starts: impl IntoIterator<Item = f64>) -> String {
    let rows = starts.into_iter().enumerate().map(|(host, start)| format!("h{host},{start},{}\n", start + 7.0));
    rows.fold("host,start,end\n".into(), |log, row| log + row.as_str())
}

#[test]
fn the_worked_example_has_its_shares_and_sets() {
    gives!(&with_modules("[simultaneity(t), failures::sets(t)]"), [
        {"failure_share": 0.8, "recovery_share": 0.5, "joint_share": 5.0 / 9.0, "groups": 3, "largest_group": 3},
        {"basic_value": 1200, "zero_runs": [2, 1, 2], "positive_runs": [2, 2], "multiples": [1, 2, 1, 5]},
    ]);
}

#[test]
fn a_tolerance_chains_neighbours_whatever_their_binary_digits() {
    gives!("simultaneity([20, 0, 5, 10], #{ within: 5 })", {"failure_share": 0.75, "largest_group": 3, "recovery_share": null});
    gives!("simultaneity([0.3, 0.4, 1700000000.3, 1700000000.4], #{ within: 0.1 }).groups", 2);
    gives!("simultaneity([1, 2])", {"failure_share": 0, "groups": 0, "joint_share": null});
    fails("simultaneity([])", &["no failures"]);
}

#[test]
fn a_tolerance_changes_neither_the_rate_nor_the_groups_of_a_model() {
    gives!(&with_modules("failures::gaps([0.1, 0.4, 0.7, 1.0, 5.1], 0.3)"), [0, 0, 0, 5]);
    // Of Poisson gaps, 1 − exp(−1/2) are within half their mean.
    for step in ["()", "1"] {
        let code = format!(
            "let model = failures::fit_model(cumsum(exponential(600).sample(50000)), #{{ within: 300, basic_value: {step}, family: \"gamma\" }});
             let gaps = failures::gaps(generate_failures(model, #{{ failures: 50000 }}), 300);
             [mean(gaps == 0), mean(gaps)]"
        );
        gives!(&with_modules(&code), within 0.08, [1.0 - (-0.5_f64).exp(), 600]);
    }
}

#[test]
fn a_twin_counts_recoveries_that_coincide_by_chance_once() {
    let code = r#"
        let model = failure_model(#{ basic_value: 3600, zero_runs: 1, positive_runs: 1, multiples: 1 });
        let source = assign_failures(generate_failures(model, #{ failures: 20000 }), #{ hosts: 9, down: empirical([60, 120]), joint_share: 0.2 });
        simultaneity(failures::twin(source, model)).joint_share"#;
    gives!(&with_modules(code), within 0.04, 0.6);
}

#[test]
fn outages_cut_by_the_window_do_not_recover_together() {
    let code = r#"simultaneity(trace(#{ host: 0..4, start: [1, 1, 5, 5], end: [2, 3, 20, 30] }, #{ layout: "outages", to: 10 }))"#;
    gives!(code, {"failure_share": 1, "recovery_share": 0, "joint_share": 0});
}

#[test]
fn the_basic_value_survives_strays_and_noise_and_is_not_invented() {
    let lattice = "let gaps = 300 * round(uniform(2, 9).sample(200));";
    gives!(&format!("{lattice} basic_value(concat([gaps, [0, 0, 77, 1001]]))"), {"value": 300, "coverage": 200.0 / 202.0});
    gives!(&format!("{lattice} basic_value(gaps + uniform(-0.4, 0.4).sample(200)).value"), 300);
    gives!("basic_value(round(exponential(5000).sample(500)))", {"value": null, "coverage": null});
    gives!("basic_value([0, 0]).value", null);
    Folder::new().warns("basic_value([600, 1200])", "2 positive gaps");
    fails("basic_value([600, -1200])", &["negative", "sort"]);
}

#[test]
fn a_count_law_rounds_to_the_nearest() {
    let means = r#"map(1..=4, |i| { let m = multisite::model(`MSI${i}`); m.multiples.mean() * m.basic_value })"#;
    gives!(&with_modules(means), within 1e-4, [10500, 14036, 18621, 130907]);
    gives!(&with_modules(r#"multisite::model("msi1").zero_runs.quantile([0.1, 0.2, 0.625])"#), [1, 2, 19]);
    // The rounded exponential is geometric beyond zero, with ratio q and a first step of √q.
    for scale in [4.0_f64, 50_000.0] {
        let q = (-1.0 / scale).exp();
        let (mean, square) = (q.sqrt() / (1.0 - q), q.sqrt() * (1.0 + q) / (1.0 - q).powi(2));
        let code = format!(
            "let d = count_law(0, 0, exponential({scale})); [d.mean(), d.variance(), d.pdf(3), d.sf(4.9), d.pdf(3.5)]"
        );
        gives!(&code, within 1e-8, [3.0 + mean, square - mean * mean, 1.0 - q.sqrt(), q.powf(1.5), 0]);
    }
    gives!("let d = count_law(0.3, 0.2, gen_pareto(0.4, 2)); ks_test(d.sample(50000), d).statistic < 0.007", true);
    fails("count_law(17, 8, exponential(1))", &["shares", "17"]);
}

#[test]
fn the_interval_likelihood_recovers_a_tail_with_many_zeros_and_the_compatible_one_does_not() {
    let sample = "let xs = count_law(0.6, 0.2, gen_pareto(0.5, 0.73)).sample(200000);";
    let fitted = with_modules(&format!("{sample} failures::fit_counts(xs).params"));
    gives!(&fitted, within 0.04, {"p1": 0.6, "p2": 0.2, "tail": {"params": {"shape": 0.5, "scale": 0.73}}});
    let compatible = format!("{sample} failures::fit_counts(xs, #{{ zeros_as: 1e-8 }}).params.tail.params.shape > 5");
    gives!(&with_modules(&compatible), true);
    fails(&with_modules(r#"failures::fit_counts([3, 4], #{ family: "weibul" })"#), &["did you mean `weibull`"]);
}

#[test]
fn runs_alternate_and_the_last_is_cut() {
    let model = "let m = failure_model(#{ basic_value: 10, zero_runs: 2, positive_runs: 2, multiples: 3 });";
    let runs = eval(&format!("{model} map(1..=20, |seed| generate_failures(m, #{{ failures: 6, seed: seed }}))"));
    let either = [json!([0.0, 0.0, 0.0, 30.0, 60.0, 60.0]), json!([0.0, 30.0, 60.0, 60.0, 60.0, 90.0])];
    assert!(runs.as_array().unwrap().iter().all(|run| either.contains(run)), "{runs}");
    assert!(either.iter().all(|run| runs.as_array().unwrap().contains(run)));
    gives!(&format!("{model} max(generate_failures(m, #{{ span: 90 }}))"), 60);
    fails(
        &format!("{model} generate_failures(m + #{{ multiple: 1 }}, #{{ span: 90 }})"),
        &["did you mean `multiples`"],
    );
}

#[test]
fn jitter_keeps_groups_whole_and_does_not_add_up() {
    let code = r#"
        let run = |jitter| generate_failures(multisite::model("MSI1"), #{ failures: 20000, jitter: jitter, seed: 3 });
        let moved = run.call(0) - run.call(300);
        [min(moved) >= 0, max(moved) > 290, max(moved) < 300, simultaneity(run.call(0)).groups == simultaneity(run.call(300)).groups]"#;
    gives!(&with_modules(code), [true, true, true, true]);
}

#[test]
fn a_law_with_no_mean_cannot_exhaust_memory() {
    let model =
        "let m = failure_model(#{ basic_value: 1, zero_runs: pareto(0.5, 1e12), positive_runs: 1, multiples: 1 });";
    gives!(&format!("{model} generate_failures(m, #{{ failures: 1000 }}).len()"), 1000);
    fails(&format!("{model} generate_failures(m, #{{ span: 100 }})"), &["no finite mean", "100,000,000"]);
    fails(&format!("{model} generate_failures(m, #{{ failures: 1e12 }})"), &["too many"]);
    let far = "m + #{ zero_runs: 1, multiples: gen_pareto(12, 1) }";
    fails(&format!("{model} generate_failures({far}, #{{ failures: 1e4 }})"), &["lose their digits"]);
}

#[test]
fn fitting_generated_failures_gives_their_model_back() {
    let code = r#"failures::fit_model(generate_failures(multisite::model("MSI1"), #{ failures: 3e6 }))"#;
    gives!(&with_modules(code), within 0.08, {
        "basic_value": 1200,
        "zero_runs": {"params": {"p1": 0.17, "p2": 0.08, "tail": {"params": {"shape": 0.33, "scale": 20.82}}}},
        "positive_runs": {"params": {"p1": 0.6, "p2": 0.21, "tail": {"params": {"shape": -0.17, "scale": 1.82}}}},
        "multiples": {"params": {"p1": 0.4, "p2": 0.11, "tail": {"params": {"shape": 0.11, "scale": 12.1}}}},
    });
}

#[test]
fn a_model_is_saved_and_a_stored_one_opens() {
    let folder = Folder::new();
    let saved = r#"let m = multisite::model("MSI5") + #{ basic_value: 5 }; write_failure_model(m, "m.json"); m"#;
    assert_eq!(folder.eval(&with_modules(saved)), folder.eval(r#"read_failure_model("m.json")"#));
    let one = r#"{"family": "constant", "params": {"value": 1}}"#;
    let count = format!(r#"{{"family": "count_law", "params": {{"p1": 0.5, "p2": 0, "tail": {one}}}}}"#);
    let stored = format!(
        r#"{{"format": 1, "basic_value": 60, "zero_runs": {count}, "positive_runs": {one}, "multiples": {one}}}"#
    );
    let read = r#"let m = read_failure_model("old.json"); [m.basic_value, m.zero_runs.mean()]"#;
    assert_like(&folder.write("old.json", &stored).eval(read), &json!([60, 2.5]));
    folder.write("old.json", stored.replace("\"format\": 1", "\"format\": 2")).fails(read, &["newer availab"]);
    folder.write("old.json", stored.replace("multiples", "multiple")).fails(read, &["did you mean `multiples`"]);
}

#[test]
fn assigned_failures_keep_their_times_and_survive_a_file() {
    let code = r#"
        let times = generate_failures(multisite::model("MSI4"), #{ failures: 30000 });
        let t = assign_failures(times, #{ hosts: 400, down: exponential(hours(2)), joint_share: 0.7 });
        write_trace(t, "t.csv");
        let back = read_trace("t.csv");
        [all(t.failure_times() == times), all(back.failure_times() == times), t.summary().unknown < 1e-9 * t.summary().up,
         simultaneity(t).joint_share, back.summary().mttr]"#;
    gives!(&with_modules(code), within 0.06, [true, true, true, 0.7, 7200]);
}

#[test]
fn a_failure_needs_a_host_that_is_up() {
    let code = "assign_failures([0, 0, 0, 5, 10, 11], #{ hosts: 2, down: 10, to: 30 })";
    gives!(&format!("{code}.failure_times()"), [0, 0, 11]);
    gives!(&format!("{code}.summary()"), {"down": 30, "up": 30});
    Folder::new().warns(code, "3 failures (50%) that found no host up");
    fails("assign_failures([3, 3], #{ hosts: 2, down: 10 })", &["give `to`"]);
}

#[test]
fn an_aligned_replay_keeps_hosts_failing_together() {
    // Both hosts are down for half of each 100 s. A short job waits 25 s half the time; apart, 50/3 s a quarter of it.
    for outage in ["start: [50, 50], end: [100, 100]", "start: [20, 20], end: [70, 70]", "start: [0, 0], end: [50, 50]"]
    {
        let trace =
            format!(r#"let t = trace(#{{ host: 0..2, {outage} }}, #{{ layout: "outages", from: 0, to: 100 }});"#);
        let job = |more: &str| format!("{trace} simulate_job(#{{ nodes: 2, trace: t, runs: 20000, {more} }}).mean()");
        gives!(&job(r#"work: 1e-6, replay: "aligned""#), within 0.03, 12.5);
        gives!(&job("work: 1e-6"), within 0.05, 50.0 / 12.0);
        gives!(&job(r#"work: 950, replay: "aligned""#), within 0.001, 950);
    }
}

#[test]
fn aligned_clusters_share_a_clock_and_say_what_they_cannot_replay() {
    let trace = r#"let t = trace(#{ host: ["a", "b"], start: [50, 50], end: [100, 100] }, #{ layout: "outages", from: 0, to: 100 });"#;
    let code = r#"
        let sites = ["a", "b"].map(|host| #{ nodes: 1, trace: select(t, [host]), replay: "aligned" });
        let jobs = #{ clusters: sites, arrivals: 100, tasks: 1, runtime: 60, jobs: 10, policy: "round_robin" };
        let times = simulate_broker(jobs).times;
        [max(times) - min(times) < 1e-9, min(times) >= 110]"#;
    gives!(&format!("{trace}{code}"), [true, true]);
    let job = |more: &str| format!(r#"{trace} simulate_job(#{{ work: 5, replay: "aligned", {more} }})"#);
    fails(&job("nodes: 3, trace: t"), &["2 hosts for 3 nodes"]);
    fails(&job("nodes: 3"), &["`replay` goes with `trace`"]);
    Folder::new().warns(&job("nodes: 2, trace: t.window(0, 200)"), "50% of these hosts' time is unknown");
}

#[test]
fn any_two_traces_compare_even_without_failures() {
    let code = r#"comparing::compare_traces(t, t.window(13300, 14000).select(["0"]), #{ names: ["log", "idle"] })"#;
    gives!(&with_modules(code), [
        {"trace": "log", "failures": 10, "zero_share": 5.0 / 9.0, "mean_gap": 2700, "longest_gap": 6000, "hurst": null},
        {"trace": "idle", "failures": 0, "failure_share": null, "mean_gap": null},
    ]);
    fails(&with_modules("comparing::compare_traces(t, t, #{ witin: 5 })"), &["did you mean `within`"]);
}

#[test]
fn the_study_gives_a_report_or_the_cause_on_thin_logs() {
    let study = |starts: Vec<f64>| {
        let settings = ["--set", "input=log.csv", "--set", r#"read=#{ layout: "outages" }"#, "--set", "runs=5"];
        Folder::new().write("log.csv", log_of(starts)).run(&[&["run", "multisite"][..], &settings].concat())
    };
    study(vec![1.0]).failed_with(1, &["1 failure", "at least two"]);
    assert!(study(vec![1.0; 5]).ok().stdout.contains("All the failures are simultaneous"));
    assert!(study(vec![1.0, 1.0, 61.0]).ok().stdout.contains("no Hurst estimate"));
    assert!(study((0..200).map(|i| f64::from(i * 60)).collect()).ok().stdout.contains("multiples of 1 min"));
    let apart = study((1..200).map(|i| f64::from(i).powf(1.7)).collect()).ok();
    assert!(apart.stderr.contains("no failures are simultaneous") && apart.stdout.contains("no basic value"));
}
