//! Tasks that are placed, saved, moved and copied in `simulate_broker`.

use crate::support::{Folder, fails, gives};

/// Code for ten jobs of one task of 80 s, so far apart that they never meet.
fn lone_tasks(cluster: &str, options: &str) -> String {
    format!(
        "let run = simulate_broker(#{{ clusters: [#{{ {cluster} }}], jobs: 10, arrivals: 1e4, tasks: 1, runtime: 80, seed: 1 }} + #{{ {options} }}); run"
    )
}

#[test]
fn a_task_takes_its_work_over_the_speed_of_the_node_that_is_picked() {
    let time = |pick: &str| lone_tasks("nodes: 3, speeds: [1, 4, 2]", &format!("pick: {pick}")) + ".times[0..4]";
    gives!(&time(r#""first""#), [80, 20, 40, 80]);
    gives!(&time(r#""fastest""#), [20, 20, 20, 20]);
    gives!(&time("|nodes| abs(nodes.work / nodes.speed - 40)"), [40, 40, 40, 40]);
    gives!(&time("#{ state: 0, choose: |nodes| { this += 1; (nodes.host + this) % 3 } }"), [40, 20, 80, 40]);
    gives!(&(lone_tasks("nodes: 3, speeds: [1, 4, 2]", r#"service: "fluid""#) + ".capacity"), [7]);
    gives!(&(lone_tasks("nodes: 3, speeds: uniform(1, 2)", "") + ".times.unique().len() >= 3"), true);
    let fleet = r#"generate_trace(#{ hosts: 2, up: 1e9, down: 1, span: 1e5, seed: 1 }).add_attribute("ghz", [2, 8])"#;
    let aligned = format!(r#"nodes: 2, trace: {fleet}, replay: "aligned", speeds: "ghz""#);
    gives!(&(lone_tasks(&aligned, "pick: |nodes| -nodes.ghz") + ".times[0]"), 10);
}

#[test]
fn the_first_copy_to_finish_cancels_the_others() {
    let run = lone_tasks("nodes: 3, speeds: [1, 4, 2]", "pick: |nodes| nodes.speed, replicas: 2, attempts: true");
    gives!(&format!("{run}; [run.times[0], run.wasted, run.attempts.head(2).rows()]"), [40, 400, [
        { "job": 0, "node": 0, "copy": false, "work": 40, "outcome": "cancelled" },
        { "job": 0, "node": 2, "copy": true, "work": 80, "outcome": "finished" },
    ]]);
    let slow_only = |limit| {
        format!("pick: |nodes| nodes.speed, replicas: 3, copy: |tasks| if_else(tasks.speed < {limit}, 0, infinity())")
    };
    for (limit, time) in [(1, 80), (2, 40), (3, 20)] {
        gives!(&(lone_tasks("nodes: 3, speeds: [1, 4, 2]", &slow_only(limit)) + ".times[0]"), time);
    }
}

#[test]
fn a_copy_never_takes_the_node_of_a_task_that_arrives_at_that_instant() {
    let jobs = "table(#{ arrival: [0, 0, 100, 100, 200, 200, 300, 300, 400, 400], tasks: vector(0..10) * 0 + 1, runtime: vector(0..10) * 0 + 80 })";
    gives!(
        &format!(
            "let run = simulate_broker(#{{ clusters: [#{{ nodes: 2 }}], jobs: {jobs}, replicas: 2 }}); [max(run.times), run.wasted]"
        ),
        [80, 0]
    );
}

/// With exponential uptimes of mean M, a piece of length w takes M (e^(w/M) − 1), after e^(w/M) − 1 failures.
#[test]
fn migration_and_checkpoints_take_the_time_that_theory_gives() {
    let failures = |length: f64| (length / 100.0).exp_m1();
    let mean = |nodes, options: &str| {
        let cluster = format!("nodes: {nodes}, up: exponential(100), down: exponential(50)");
        lone_tasks(&cluster, &format!("jobs: 6000, arrivals: 1500, runtime: 100, {options}"))
    };
    let times = |nodes, options| mean(nodes, options) + ".times.mean()";
    gives!(&times(12, r#"after_outage: "migrate""#), within 0.04, 100.0 * failures(100.0));
    gives!(&(mean(12, r#"after_outage: "migrate""#) + ".wasted / 6000"), within 0.06, 100.0 * failures(100.0) - 100.0);
    gives!(&times(12, r#"after_outage: "migrate", detect: 30"#), within 0.04, 130.0 * failures(100.0));
    let in_pieces = failures(45.0) * 2.0 + failures(20.0);
    gives!(&times(12, r#"after_outage: "migrate", every: 40, cost: 5"#), within 0.02, 100.0 * in_pieces);
    gives!(&times(12, r#"after_outage: "restart", every: 40, cost: 5"#), within 0.03, 150.0 * in_pieces);
}

const VOLATILE: &str = "let lab = #{ nodes: 9, up: weibull(0.6, 300), down: lognormal(3, 1.5) };
    let system = #{ clusters: [lab, lab + #{ nodes: 4 }], arrivals: exponential(40), tasks: uniform(1, 7), runtime: exponential(50), jobs: 1500, seed: 2 };
    let run = |options| quietly(|| simulate_broker(system + options));";

#[test]
fn the_event_core_agrees_with_the_fast_path() {
    let code = r#"let log = generate_trace(#{ hosts: 9, up: exponential(200), down: exponential(30), span: 5000, seed: 1 });
        let cases = [#{}, #{ after_outage: "restart" }, #{ policy: "shortest_queue" }, #{ clusters: [#{ nodes: 9, trace: log }] },
            #{ clusters: [#{ nodes: 9, trace: log, replay: "aligned" }] }, #{ arrivals: exponential(300) }];
        cases.map(|options| {
            let runs = [false, true].map(|asked| run.call(options + #{ attempts: asked }));
            max(abs(runs[0].times - runs[1].times)) < 1e-6 && abs(runs[0].wasted - runs[1].wasted) < 1e-3
        })"#;
    gives!(&format!("{VOLATILE} {code}"), [true, true, true, true, true, true]);
}

#[test]
fn every_policy_takes_every_rule_and_no_node_runs_two_attempts() {
    let code = r#"let holds = |options| {
            let found = run.call(options + #{ attempts: true, jobs: 300 });
            let a = found.attempts.sorted(["cluster", "node", "start", "end"]);
            let later = a[1..a.len()];
            let earlier = a[0..a.len() - 1];
            let overlaps = (later.node == earlier.node) & (later.cluster == earlier.cluster) & (later.start < earlier.end);
            let jobs = generate_jobs(#{ arrivals: system.arrivals, tasks: system.tasks, runtime: system.runtime, jobs: 300, seed: 2 });
            !any(overlaps) && sum(a.outcome == "finished") == sum(jobs.tasks)
                && abs(sum(a.work) - found.wasted - sum(jobs.tasks * jobs.runtime)) < 1e-4
        };
        let rules = [
            #{ replicas: 3 }, #{ replicas: 2, copy: "stalled", pick: "random" }, #{ after_outage: "restart", replicas: 2, every: 20, cost: 1 },
            #{ after_outage: "migrate", detect: exponential(9), replicas: 2, every: 20, cost: 1, pick: "longest_up" },
            #{ after_outage: "migrate", replicas: 3, pick: |nodes| nodes.failures, copy: |tasks| -tasks.age },
        ];
        ["random", "round_robin", "bernoulli", "billiard", "shortest_queue", "least_work"]
            .all(|policy| rules.all(|rule| holds.call(rule + #{ policy: policy })))"#;
    gives!(&format!("{VOLATILE} {code}"), true);
}

#[test]
fn copies_on_idle_nodes_are_no_overload_but_nodes_left_out_can_be() {
    let system =
        "clusters: [#{ nodes: 4 }], arrivals: exponential(1), tasks: 1, runtime: exponential(2.4), jobs: 4000, seed: 1";
    gives!(&format!("simulate_broker(#{{ {system}, replicas: 4 }}).stable"), true);
    let choosy =
        |nodes| format!("simulate_broker(#{{ {system}, pick: |nodes| if_else(nodes.host < {nodes}, 0, infinity()) }})");
    gives!(&(choosy(3) + ".stable"), true);
    Folder::new().warns(&choosy(2), "grows without bound");
}

#[test]
fn bad_input_is_named() {
    let volatile = "nodes: 2, up: 10, down: 1";
    for (cluster, options, words) in [
        ("nodes: 2, speeds: [1, 0]", "", "that of node 1 is 0"),
        ("nodes: 2, speeds: [1, 2, 3]", "", "has 3 values, not 2"),
        (r#"nodes: 2, speeds: "ghz""#, "", "no `trace`"),
        ("nodes: 2", r#"service: "fluid", replicas: 2"#, "takes no `replicas`"),
        ("nodes: 2", "every: 5, cost: 1", "loses nothing"),
        ("nodes: 2", "detect: 5", "`detect` goes with"),
        ("nodes: 2", "pick: |nodes| infinity()", "the run cannot end"),
        (volatile, "pick: |nodes| infinity()", "the run cannot end"),
        (volatile, r#"after_outage: "migrate""#, "uptimes are too short"),
        ("nodes: 2", r#"replicas: 2, copy: |tasks| "yes""#, "`copy` returned"),
    ] {
        fails(&lone_tasks(cluster, options), &[words]);
    }
}
