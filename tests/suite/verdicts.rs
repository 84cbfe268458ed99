//! The arithmetic and the wording of verdicts and confidence intervals. `tests/calibration/` measures their error rates.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, eval, fails, gives, outages};

fn findings(code: &str) -> String {
    let folder = Folder::with_examples();
    folder.write("study.rhai", code).run(&["run", "study.rhai", "--out", "out"]).ok();
    serde_json::from_str::<Value>(&folder.read("out/results.json")).unwrap()["findings"].to_string()
}

fn assert_says(text: &str, words: &[&str]) {
    for words in words {
        assert!(text.contains(words), "{words}: {text}");
    }
}

/// Five hosts, of which one never fails.
fn short_log() -> String {
    let starts =
        [(0, 3.0), (0, 6.0), (0, 40.0), (1, 55.0), (1, 57.0), (1, 70.0), (2, 20.0), (2, 21.5), (2, 90.0), (4, 80.0)];
    let ends = [4.0, 7.0, 41.0, 56.0, 58.0, 72.0, 21.0, 22.0, 91.0, 85.0];
    outages(starts.into_iter().zip(ends).map(|((host, start), end)| (host, start, end)), 5, 100.0)
}

const FLAGGED: &str = r#"uptimes(#{ unseen_starts: "equilibrium" })"#;

#[test]
fn equilibrium_fits_agree_with_the_likelihood_maximised_in_scipy() {
    let fit = |family| format!(r#"fit({}.{FLAGGED}, "{family}")"#, short_log());
    gives!(&fit("weibull"), within 1e-5, { "params": { "shape": 0.66926026, "scale": 35.97790855 }, "loglik": -47.2955275 });
    gives!(&fit("gamma"), within 1e-5, { "params": { "shape": 0.53785971, "scale": 89.16469921 }, "loglik": -47.1600210 });
    gives!(&fit("lognormal"), within 1e-5, { "params": { "mu": 2.49684783, "sigma": 1.64256917 }, "loglik": -48.6156948 });
    // An exponential has no memory, so its fit is still the time up over the failures.
    gives!(&fit("exponential"), within 1e-6, { "params": { "mean": 48.55 } });
}

#[test]
fn equilibrium_fits_recover_each_planted_family() {
    for (up, expected) in [
        ("weibull(0.5, 75)", json!({ "shape": 0.5, "scale": 75 })),
        ("inverse_gaussian(150, 60)", json!({ "mean": 150, "shape": 60 })),
        ("gen_pareto(0.4, 90)", json!({ "shape": 0.4, "scale": 90 })),
        ("pareto(1.6, 50)", json!({ "shape": 1.6, "scale": 50 })),
        ("hyper_exp([0.3, 0.7], [2, 200])", json!({ "weights": [0.3, 0.7], "means": [2, 200] })),
    ] {
        let trace = format!("generate_trace(#{{ hosts: 20000, up: {up}, down: constant(1), span: 360, seed: 1 }})");
        assert_close(&eval(&format!("fit({trace}.{FLAGGED}, {up}.family).params")), &expected, 0.05);
    }
}

#[test]
fn unseen_starts_survive_arithmetic_and_stay_out_of_curves() {
    let start = format!("let t = {}; let u = t.{FLAGGED};", short_log());
    gives!(
        &format!("{start} [u, u / 60, to_hours(u), concat([u, u]), u[u.values > 50]].map(|u| sum(u.unseen_starts))"),
        [5, 5, 5, 10, 3]
    );
    gives!(
        &format!(r#"{start} kaplan_meier(u).sf(30) == kaplan_meier(t.uptimes(#{{ unseen_starts: "drop" }})).sf(30)"#),
        true
    );
    fails(&format!("kaplan_meier({}.{FLAGGED})", outages([], 2, 9.0)), &["unseen start"]);
}

#[test]
fn the_report_treats_first_uptimes_as_suits_the_log() {
    let treatment = |trace: &str| {
        eval(&format!(r#"import "std/fitting" as fitting; fitting::uptimes_to_fit({trace}).unseen_starts"#))
    };
    let fleet = "hosts: 100, up: weibull(0.5, 75), down: constant(1)";
    assert_eq!(treatment(&format!("generate_trace(#{{ {fleet}, span: 360 }})")), "equilibrium");
    assert_eq!(treatment(&format!("generate_trace(#{{ {fleet}, span: 36000 }})")), "drop");
    assert_eq!(treatment(&short_log()), "keep");

    // Of two hosts, one enters service inside the window, and so starts new.
    let entering = r#"trace([#{ host: "old", start: 5, end: 6 }, #{ host: "new", start: 50, end: 51 }], #{ layout: "outages",
        fleet: table(#{ host: ["old", "new"], from: [-9, 40] }), from: 0, to: 100 })"#;
    gives!(&format!("let u = {entering}.{FLAGGED}; u.values[u.unseen_starts]"), [5]);
}

#[test]
fn the_medians_confidence_interval_agrees_with_lifelines() {
    gives!("let x = vector(1..=40); kaplan_meier(durations(x, x % 5 == 0)).quantile_ci(0.5)", [16, 29]);
    gives!(
        "let ci = kaplan_meier(durations([3, 5, 8, 9, 12], [false, true, false, false, true])).quantile_ci(0.5); [ci[0], ci[1] == infinity()]",
        [3, true]
    );
}

#[test]
fn the_group_test_agrees_with_its_formula_in_numpy() {
    let count = |host: usize, period: usize| {
        (host * 7 + period * period * 3 + host * period) % 4 + usize::from(host < 3 && period.is_multiple_of(2))
    };
    let cells = (0..6).flat_map(|host| (0..20).map(move |period| (host, period)));
    let times = cells.flat_map(|(host, period)| (0..count(host, period)).map(move |n| (host, 10 * period + n + 1)));
    let trace = outages(times.map(|(host, time)| (host, time as f64, time as f64)), 6, 200.0);
    let test = |racks| format!(r#"{trace}.add_attribute("rack", {racks}).group_test("rack")"#);
    gives!(&test("[1, 1, 1, 2, 2, 2]"), within 1e-9,
        { "observed": [150, 110], "expected": [130, 130], "dispersion": 20.0 / 13.0, "statistic": 4, "p_value": 0.11611652351681556 });
    // A group of one host cannot be told from a lemon.
    gives!(&test("[1, 2, 3, 4, 5, 6]"), { "p_value": null });
}

#[test]
fn one_burst_or_one_lemon_does_not_make_a_rack_differ() {
    let background = || (0..64).map(|host| (host, 15.0 * ((host * 37) % 64) as f64 + 1.0));
    let burst = (0..5).flat_map(|n| (0..16).map(move |host| (host, 502.0 + f64::from(n))));
    let lemon = (0..80).map(|n| (0, 12.0 * f64::from(n) + 2.5));
    for extra in [burst.collect::<Vec<_>>(), lemon.collect()] {
        let trace = outages(background().chain(extra).map(|(host, time)| (host, time, time)), 64, 1000.0);
        let racks = "t.hosts.map(|name| div(parse_int(name.sub_string(1)), 16))";
        let found = eval(&format!(r#"let t = {trace}; t.add_attribute("rack", {racks}).group_test("rack")"#));
        assert!(found["observed"][0] == 96 && found["p_value"].as_f64().unwrap() > 0.2, "{found}");
    }
}

#[test]
fn a_rates_confidence_interval_widens_with_the_size_of_the_bursts() {
    // With bursts of 9, the count's standard deviation is three times that of independent failures.
    let code = r#"let bursts = uniform(0, 1e6).sample(2000);
        let t = assign_failures(concat(map(0..9, |i| bursts)), #{ hosts: 500, down: constant(1), from: 0, to: 1e6 });
        let width = |method| { let r = t.failure_rate(#{ every: 5000, method: method }); mean(r.high - r.low) };
        width.call("robust") / width.call("poisson")"#;
    gives!(code, within 0.2, 3);
}

#[test]
fn a_monte_carlo_p_value_counts_ties_and_few_runs_need_a_wide_margin() {
    let p = |arguments| format!(r#"import "std/chance" as chance; chance::p_value({arguments})"#);
    gives!(&p("39, 0..39, 1"), within 1e-12, 0.025);
    gives!(&p("38, 0..39, 1"), within 1e-12, 0.05);
    gives!(&p("1, [0, 0, 0], 1"), within 1e-12, 0.25);
    gives!(&p("50, [0, 0, 0], 1"), within 1e-12, 0.025);
}

#[test]
fn spares_are_assured_only_by_a_log_that_is_long_enough() {
    let plan = |days| {
        let fleet = format!("hosts: 200, up: exponential(days(20)), down: constant(days(1)), span: days({days})");
        format!("spare_plan(generate_trace(#{{ {fleet}, seed: 1 }}))")
    };
    // Three unseen events of a day each must fit into 1% of the log.
    gives!(&plan(30), within 1e-9, { "too_short": true, "assured": null, "least_span": 20.0_f64.ln() * 8_640_000.0 });
    // Of 200 hosts that are each down 1 day in 21, the 99th percentile is 17 by SciPy's binomial.
    let long = eval(&plan(2000));
    assert!(long["too_short"] == false && (17..=18).contains(&long["assured"].as_u64().unwrap()), "{long}");

    let month = r#"import "std/planning" as planning;
        planning::report(generate_trace(#{ hosts: 200, up: exponential(days(20)), down: constant(days(1)), span: days(30) }));"#;
    assert_says(&findings(month), &["too short to plan spares"]);
}

#[test]
fn a_replay_replaces_the_hosts_that_are_down() {
    // Daly's exact result for 32 nodes of 5 days each.
    let trace =
        "generate_trace(#{ hosts: 128, up: exponential(days(5)), down: exponential(days(5)), span: days(720) })";
    gives!(&format!("best_checkpoint(#{{ trace: {trace}, nodes: 32, cost: 300, restart: 600 }}).efficiency"), within 0.012, 0.76878953);
}

#[test]
fn a_broker_run_that_is_too_short_says_so() {
    let run = |jobs| {
        format!(
            "simulate_broker(#{{ clusters: [#{{ nodes: 1 }}], arrivals: exponential(1 / 0.9), tasks: 1, runtime: exponential(1), jobs: {jobs} }})"
        )
    };
    gives!(&run(2000), { "stable": true, "too_short": true, "batches": 0 });
    Folder::new().warns(&run(2000), "too short for a confidence interval");
    // An M/M/1 queue at this load takes 10 s. At 95%, 60 runs miss that over 8 times once in 350 times.
    let holds = "!r.too_short && r.ci[0] < 10 && 10 < r.ci[1] && r.ci[1] < 20";
    let held =
        eval(&format!("replicate(60, |seed| {{ let r = {}; {holds} }}).filter(|held| held).len()", run(100_000)));
    assert!(held.as_u64().unwrap() >= 52, "{held}");
}

#[test]
fn a_rise_in_a_log_without_spans_may_be_a_growing_fleet() {
    let report = |layout| {
        findings(&format!(
            r#"import "std/trends" as trends;
            let times = 1e7 * sqrt(uniform(0, 1).sample(600));
            write_trace(assign_failures(times, #{{ hosts: 50, down: constant(1), from: 0, to: 1e7 }}), "log.csv", #{{ layout: "{layout}" }});
            trends::report(read_trace("log.csv", #{{ layout: "{layout}" }}));"#
        ))
    };
    assert_says(&report("intervals"), &["Reliability is getting worse"]);
    let unsure = report("outages");
    assert_says(&unsure, &["a fleet that grew looks the same"]);
    assert!(!unsure.contains("Reliability is getting worse"), "{unsure}");
}

#[test]
fn a_median_of_zero_beside_a_fit_says_that_the_fit_left_the_zeros_out() {
    let code = r#"import "std/fitting" as fitting;
        fitting::rank_laws(concat([vector(0..60) * 0, exponential(600).sample(40)]), #{ noun: "repair time" });"#;
    let said = Folder::new().run(&["eval", code]).ok().stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_says(&said, &["median repair time is 0 s", "60 zeros among 100. Without zeros"]);
}

#[test]
fn one_later_failure_is_no_proof_that_a_bad_record_predicts_more() {
    // Host 0 fails 15 times in the first half, and once in the second.
    let early = (0..15).map(|n| (0, 3000.0 * f64::from(n) + 7.0));
    let others = (1..=10).map(|host| (host, 9000.0 * host as f64));
    let trace =
        outages(early.chain(others).chain([(0, 70_000.0)]).map(|(host, time)| (host, time, time + 1.0)), 900, 1e5);
    let said = findings(&format!(r#"import "std/lemons" as lemons; lemons::report({trace}, #{{ relapse: 10 }});"#));
    assert_says(&said, &["had 1 new failure in the second", "too few to say"]);
}

#[test]
fn a_log_without_repairs_assures_no_spares() {
    let trace = r#"trace((1..50).map(|i| #{ host: `h${i % 7}`, time: 1000 * i }), #{ layout: "failures" })"#;
    gives!(&format!("{trace}.spare_plan()"), { "too_short": true, "assured": null });
}

#[test]
fn an_aligned_replay_is_too_short_until_it_has_met_its_whole_trace() {
    let run = |jobs| {
        let trace = "generate_trace(#{ hosts: 8, up: exponential(100), down: constant(1), span: 1e5 })";
        let cluster = format!(r#"#{{ nodes: 8, trace: {trace}, replay: "aligned" }}"#);
        format!(
            "simulate_broker(#{{ clusters: [{cluster}], arrivals: 10, tasks: 1, runtime: exponential(5), jobs: {jobs} }})"
        )
    };
    Folder::new().warns(&run(5000), "only a part of the trace");
    gives!(&run(20_000), { "too_short": false });
}

#[test]
fn a_simulated_null_stops_early_only_when_its_verdict_is_settled() {
    // With a step of 1 the runs count as 3, 5, 4, 4 and 6. Their mean is 4.4, their standard deviation is 1.140 and
    // t is 2.776, so the prediction interval reaches 3.468 above the mean, and three times that ends at 14.8.
    let settled =
        r#"import "std/chance" as chance; map([4, 5, 14.7, 14.9], |x| chance::is_settled(x, [3, 5, 4, 4], 1))"#;
    gives!(settled, [true, false, false, true]);
    let rack_fails = (0..400).map(|at| (at % 20, f64::from(at as u32 / 20 * (at as u32 / 20 + 50)) * 1e3, 60.0));
    let rows: String =
        rack_fails.map(|(host, start, length)| format!("h{host},{start},{}\n", start + length)).collect();
    let folder = Folder::new();
    folder.write("log.csv", format!("host,start,end\n{rows}"));
    let runs = r#"import "std/bursts" as bursts; let t = read_trace("log.csv", #{ layout: "outages" });
        map([true, false], |early| { let found = bursts::test(t, #{ stop_early: early }); [found.control.len(), found.correlated] })"#;
    assert_eq!(folder.eval(runs), serde_json::json!([[4, true], [39, true]]));
}
