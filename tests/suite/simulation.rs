//! Simulators against queueing theory, and against cases worked by hand.

use serde_json::json;

use crate::support::{Folder, assert_like, eval, fails, gives};

fn broker(options: &str) -> String {
    format!("simulate_broker(#{{ {options} }})")
}

#[test]
fn single_queues_match_their_formulas() {
    let mean = |cluster: &str, gap: f64, runtime: &str| {
        broker(&format!(
            "clusters: [#{{ {cluster} }}], arrivals: exponential({gap}), tasks: 1, runtime: {runtime}, jobs: 1e6"
        )) + ".mean"
    };
    // M/M/1; Pollaczek-Khinchine; Erlang C; Avi-Itzhak and Naor's server with breakdowns.
    gives!(&mean("nodes: 1", 2.0, "exponential(1)"), within 0.02, 2);
    gives!(&mean("nodes: 1", 2.0, "1"), within 0.02, 1.5);
    gives!(&mean("nodes: 3", 0.5, "exponential(1)"), within 0.02, 13.0 / 9.0);
    gives!(&mean("nodes: 1, up: exponential(10), down: gamma(2, 1)", 3.0, "exponential(1)"), within 0.02, 29.0 / 12.0);
    // Fluid service is M/M/1 at the mean capacity, here 2.
    let fluid = r#"clusters: [#{ nodes: 3, up: 2, down: 1 }], arrivals: exponential(1), tasks: 1, runtime: exponential(1), jobs: 1e6, service: "fluid""#;
    gives!(&(broker(fluid) + ".mean"), within 0.02, 1);
}

#[test]
fn a_restart_costs_what_theory_says() {
    // Failing at rate 1/10 with repairs of 2, a task of 15 takes 15 × 1.2 if it resumes and (e^1.5 − 1) × 12 if it restarts.
    let service = |after: &str| {
        let options = "clusters: [#{ nodes: 1, up: exponential(10), down: 2 }], arrivals: 100, tasks: 1, runtime: 15, jobs: 100000";
        format!(r#"let r = {}; mean(r.times - r.waits)"#, broker(&format!(r#"{options}, after_outage: "{after}""#)))
    };
    gives!(&service("resume"), within 0.01, 18);
    gives!(&service("restart"), within 0.01, (1.5_f64.exp() - 1.0) * 12.0);
    let hopeless = r#"clusters: [#{ nodes: 1, up: 1, down: 1 }], arrivals: 9, tasks: 1, runtime: 2, jobs: 10, after_outage: "restart""#;
    fails(&broker(hopeless), &["job 0", "restarted"]);
}

const JOBS: &str = "table(#{ arrival: [100, 101, 102, 110, 120, 130, 140, 150, 160, 170], tasks: [3, 1, 2, 1, 1, 1, 1, 1, 1, 1], runtime: [4, 1, 2, 1, 1, 1, 1, 1, 1, 1] })";

#[test]
fn tasks_go_first_in_first_out_to_the_soonest_node() {
    // Two nodes run 0-4 and 0-4, then 4-8 and 4-5, then 5-7 and 7-9. As one server of speed 2, they end at 6, 6.5 and 8.5.
    let run = |service: &str| {
        format!(
            r#"let r = {}; [r.times[..4], r.waits[..4]]"#,
            broker(&format!(r#"clusters: [#{{ nodes: 2 }}], jobs: {JOBS}, service: "{service}""#))
        )
    };
    gives!(&run("pinned"), [[8, 4, 7, 1], [0, 3, 3, 0]]);
    gives!(&run("fluid"), [[6, 5.5, 6.5, 0.5], [0, 5, 4.5, 0]]);
}

#[test]
fn a_policy_sees_the_queues() {
    // At time 2, job 0 has done a third of its 12 and job 1 waits with 1.
    let policy = "|s| { if s.job == 2 { print([s.time, s.tasks, s.capacity[1], s.queued[0], s.backlog[0], s.routed[0], s.queued[1]]) } 0 }";
    let code = broker(&format!(
        r#"clusters: [#{{ nodes: 2 }}, #{{ nodes: 8, up: 1, down: 3 }}], jobs: {JOBS}, service: "fluid", policy: {policy}"#
    ));
    let printed = Folder::new().run(&["eval", "--json", &code]).ok().stderr;
    assert_eq!(printed.lines().next(), Some("[2, 2, 2, 2, 9, 2, 0]"));
}

const SYSTEM: &str = "let q = #{ clusters: [#{ nodes: 3, up: gamma(0.3, 50), down: exponential(2) }, #{ nodes: 7, up: weibull(0.5, 3), down: exponential(6) }],
    arrivals: exponential(4), tasks: gamma(2, 3), runtime: exponential(2), jobs: 3000, seed: 8 };";

#[test]
fn policies_that_agree_meet_the_same_jobs_and_failures() {
    let pairs = [
        (r#""round_robin""#, "#{ state: #{ next: 0 }, choose: |s| { let c = this.next; this.next = 1 - c; c } }"),
        (r#""least_work""#, "|s| argmin((s.backlog + 2 * s.tasks) / s.capacity)"),
        (r#""shortest_queue""#, "|s| argmin((s.queued + 1) / s.capacity)"),
    ];
    for (native, script) in pairs {
        let times = |policy: &str| {
            eval(&format!(
                "{SYSTEM} const POLICY = {policy}; par_map([0, 1], |i| simulate_broker(q + #{{ policy: POLICY }}).times)"
            ))
        };
        assert_eq!(times(native), times(script), "{native}");
    }
    let jobs = "generate_jobs(#{ arrivals: q.arrivals, tasks: q.tasks, runtime: q.runtime, jobs: q.jobs, seed: 8 })";
    let fluid = r#"service: "fluid", policy: "round_robin""#;
    let code = format!(
        "{SYSTEM} max(abs(simulate_broker(q + #{{ {fluid} }}).times - simulate_broker(#{{ clusters: q.clusters, jobs: {jobs}, {fluid} }}).times)) < 1e-8"
    );
    gives!(&code, true);
}

#[test]
fn threads_change_no_simulation() {
    let code = format!(
        r#"{SYSTEM} [simulate_broker(q), simulate_broker(q + #{{ policy: "bernoulli" }}), simulate_job(q.clusters[0] + #{{ work: 50, runs: 99 }})]"#
    );
    let [one, five] =
        ["1", "5"].map(|threads| Folder::new().run(&["eval", "--json", "--threads", threads, &code]).ok().stdout);
    assert_eq!(one, five);
}

#[test]
fn the_standard_policies_beat_chance() {
    let code = format!(
        r#"import "std/policies" as p; {SYSTEM}
        let mean_of = |policy| simulate_broker(q + #{{ policy: policy, jobs: 20000, service: "fluid" }}).mean;
        let chance = mean_of.call("bernoulli");
        map([p::power_of_two(), p::spill_over(3), p::balanced_tasks()], |policy| mean_of.call(policy) < chance)"#
    );
    gives!(&code, [true, true, true]);
}

#[test]
fn a_policy_from_a_module_keeps_both_its_memory_and_what_it_captured() {
    let folder = Folder::new();
    folder
        .write("m.rhai", "fn every(n) { #{ state: 0, choose: |s| { this += 1; if this % n == 0 { 1 } else { 0 } } } }");
    assert_like(
        &folder.eval(&format!(r#"import "m" as m; {SYSTEM} simulate_broker(q + #{{ policy: m::every(3) }}).routed"#)),
        &json!([2000, 1000]),
    );
}

#[test]
fn a_bad_policy_stops_the_run_at_its_job() {
    let run = |policy: &str| format!("{SYSTEM}\nlet policy = {policy};\nsimulate_broker(q + #{{ policy: policy }})");
    let stderr = Folder::new()
        .run(&["eval", &run(r#"|s| if s.job == 17 { throw "stuck" } else { 0 }"#)])
        .failed_with(1, &["stuck", "job 17"])
        .stderr;
    assert!(stderr.contains("<eval>:3:"), "{stderr}");
    for (policy, shown) in
        [("|s| 2", "returned 2"), ("|s| -1", "returned -1"), ("|s| 0.5", "returned 0.5"), ("|s| ()", "returned ()")]
    {
        fails(&run(policy), &["job 0", shown, "from 0 to 1"]);
    }
    fails(&run("|s| s.bcklog"), &["did you mean `backlog`", "job 0"]);
    fails(&run(r#""biliard""#), &["did you mean `billiard`"]);
}

#[test]
fn overload_is_reported_as_overload() {
    let run = |options: &str| {
        broker(&format!(
            "clusters: [#{{ nodes: 9 }}, #{{ nodes: 1 }}], tasks: 1, runtime: exponential(1), jobs: 5000, {options}"
        ))
    };
    let cases = [
        (r#"arrivals: exponential(0.11), policy: "billiard""#, true),
        (r#"arrivals: exponential(0.11), policy: "least_work""#, true),
        (r#"arrivals: exponential(0.49), policy: "random""#, false),
        ("arrivals: exponential(0.5), policy: |s| 1", false),
        ("arrivals: exponential(0.0999)", false),
        ("arrivals: 0", false),
    ];
    for (options, stable) in cases {
        assert_eq!(eval(&(run(options) + ".stable")), json!(stable), "{options}");
    }
    Folder::new().warns(&run(r#"arrivals: 0.25, policy: "round_robin""#), "cluster 1 is offered 200%");
    // Every job has at least one task, however small the mean of the law.
    gives!(
        &(broker("clusters: [#{ nodes: 1 }], arrivals: 1, tasks: exponential(0.1), runtime: 1.01, jobs: 10")
            + ".stable"),
        false
    );
}

#[test]
fn a_table_has_one_gap_for_each_job() {
    let jobs =
        "table(#{ arrival: vector(0..20) * 10, tasks: vector(0..20) * 0 + 1, runtime: vector(0..20) * 0 + 9.9 })";
    gives!(&(broker(&format!("clusters: [#{{ nodes: 1 }}], jobs: {jobs}")) + ".load[0]"), within 1e-12, 0.99);
}

#[test]
fn overload_that_chance_could_explain_gets_a_warning() {
    // One job of 149 s and 19 of 1 s, in 100 s.
    let jobs =
        "table(#{ arrival: vector(0..20) * 5, tasks: vector(0..20) * 0 + 1, runtime: (vector(0..20) == 0) * 148 + 1 })";
    let run = broker(&format!("clusters: [#{{ nodes: 1 }}, #{{ nodes: 9 }}], jobs: {jobs}, policy: |s| 0"));
    Folder::new().warns(&run, "cluster 0 was offered 168%");
}

#[test]
fn laws_that_draw_zeros_cannot_stall_a_run() {
    let run = |cluster: &str| {
        broker(&format!(
            "clusters: [#{{ nodes: 2, {cluster} }}], arrivals: gamma(0.01, 300), tasks: 0, runtime: gamma(0.001, 500), jobs: 300"
        ))
    };
    for cluster in [
        "up: gamma(0.001, 1000), down: gamma(0.001, 10)",
        "up: mixture([0.9, 0.1], [constant(0), constant(5)]), down: 0",
    ] {
        gives!(&(run(cluster) + ".times.len()"), 300);
    }
    fails(&run("up: 0, down: 1"), &["cluster 0", "positive, finite mean"]);
    fails(&run("up: pareto(0.9, 1), down: 1"), &["positive, finite mean"]);
    fails(&run("up: 1"), &["both `up` and `down`"]);
    fails(&run("up: 1, dwon: 1"), &["did you mean `down`"]);
    fails(
        &broker("clusters: [#{ nodes: 1 }], arrivals: 1, tasks: 1, runtime: normal(2, 1), jobs: 10"),
        &["negative", "truncated"],
    );
}

#[test]
fn a_trace_drives_nodes_as_its_laws_would() {
    let code = "let c = #{ nodes: 1, up: exponential(10), down: gamma(2, 1) };
        let t = generate_trace(#{ hosts: 300, up: c.up, down: c.down, span: 5000 });
        simulate_broker(#{ clusters: [#{ nodes: 1, trace: t }], arrivals: exponential(3), tasks: 1, runtime: exponential(1), jobs: 1e6 }).mean";
    gives!(code, within 0.03, 29.0 / 12.0);
    // Unknown time is skipped, so this host is up 3 of every 4 seconds, and 300 of work takes 400 from any start.
    let gappy = r#"trace([#{ host: "a", start: 0, end: 2, state: "up" }, #{ host: "a", start: 50, end: 51, state: "up" }, #{ host: "a", start: 51, end: 52, state: "down" }])"#;
    gives!(
        &format!(
            "let xs = simulate_job(#{{ work: 300.5, nodes: 1, trace: {gappy} }}); [min(xs) > 400.49, max(xs) < 401.51]"
        ),
        [true, true]
    );
    fails(
        r#"simulate_job(#{ work: 1, nodes: 1, trace: trace([#{ host: "a", start: 0, end: 2, state: "down" }]) })"#,
        &["ever up"],
    );
}

#[test]
fn a_long_divisible_job_follows_kleinrock() {
    // b = 20 × 10/15 and σ² = 20 × (200 × 25 + 25 × 100) / 15³, so the mean is W / b and the variance W σ² / b³.
    let job = "let job = #{ work: 40000, nodes: 20, up: gamma(0.5, 20), down: exponential(5) };";
    let (mean, variance) = (3000.0, 40_000.0 * (150_000.0 / 3375.0) / (40.0_f64 / 3.0).powi(3));
    gives!(&format!("{job} [kleinrock(job).mean(), kleinrock(job).variance()]"), [mean, variance]);
    gives!(&format!("{job} simulate_job(job + #{{ runs: 3000 }}).mean()"), within 0.001, mean);
    gives!(&format!("{job} simulate_job(job + #{{ runs: 3000 }}).variance()"), within 0.09, variance);
    gives!(
        r#"["fluid", "static"].map(|split| simulate_job(#{ work: 12, nodes: 4, runs: 1, split: split })[0])"#,
        [3, 3]
    );
}

#[test]
fn shares_and_sequences() {
    // By Bell and Stidham's formula, the three fastest keep spare rates of 4 √μ / (3 + √2).
    let share = |rate: f64| (rate - 4.0 * rate.sqrt() / (3.0 + 2_f64.sqrt())) / 3.0;
    gives!("optimal_split([1, 4, 0.05, 2], 3)", [share(1.0), share(4.0), 0, share(2.0)]);
    gives!("optimal_split([2, 0, 2, 1], 1e-30)", [0.5, 0, 0.5, 0]);
    gives!("billiard_sequence([0.25, 0.5, 0, 0.25], 8)", [0, 3, 1, 0, 1, 3, 1, 0]);
    fails("optimal_split([1, 2], 3)", &["total capacity, 3"]);
}
