//! `simulate_queue` on schedules that can be drawn by hand.

use crate::support::{Folder, fails, gives, outages};

/// Code that schedules jobs of [arrival, hosts, runtime, requested time].
fn queue(jobs: &[[i32; 4]], options: &str) -> String {
    let column = |at: usize| Vec::from_iter(jobs.iter().map(|job| job[at]));
    let [arrival, tasks, runtime, requested] = [0, 1, 2, 3].map(column);
    let table = format!(
        "table(#{{ arrival: {arrival:?}, tasks: {tasks:?}, runtime: {runtime:?}, requested_time: {requested:?} }})"
    );
    format!("let run = simulate_queue({table}, #{{ {options} }}); run")
}

fn starts(jobs: &[[i32; 4]], options: &str) -> String {
    queue(jobs, options) + ".jobs.start"
}

/// The fourth job does not delay the second, but does delay the third.
const CONTESTED: &[[i32; 4]] =
    &[[0, 3, 100, 100], [1, 2, 100, 100], [2, 4, 100, 100], [3, 1, 250, 250], [4, 1, 50, 50]];

#[test]
fn each_scheduler_protects_the_jobs_that_it_should() {
    gives!(&starts(CONTESTED, r#"nodes: 4, scheduler: "fcfs""#), [0, 100, 200, 300, 300]);
    gives!(&starts(CONTESTED, "nodes: 4"), [0, 100, 253, 3, 100]);
    gives!(&starts(CONTESTED, r#"nodes: 4, scheduler: "conservative""#), [0, 100, 200, 300, 4]);
}

#[test]
fn the_measures_follow_their_definitions() {
    gives!(&queue(&[[10, 2, 100, 100], [20, 1, 5, 5]], "nodes: 2"), {
        "mean_wait": 45, "bounded_slowdown": 5.25, "elapsed": 105, "utilisation": 205.0 / 210.0, "unfinished": 0,
        "time": { "useful": 205, "waiting": 90, "lost": 0 },
    });
}

#[test]
fn the_scheduler_knows_only_the_estimates() {
    gives!(&starts(&[[0, 1, 100, 100], [1, 2, 10, 10], [2, 1, 5, 99]], "nodes: 2"), [0, 100, 110]);
    gives!(&starts(&[[0, 1, 100, 100], [1, 2, 10, 10], [2, 1, 5, 98]], "nodes: 2"), [0, 100, 2]);
    // An estimate below the runtime counts as the runtime.
    gives!(&starts(&[[0, 1, 100, 100], [1, 2, 10, 10], [2, 1, 200, 5]], "nodes: 2"), [0, 100, 110]);
    let early = queue(&[[0, 2, 10, 100], [1, 2, 10, 100], [2, 1, 0, 0]], r#"nodes: 2, scheduler: "conservative""#);
    gives!(&format!("{early}; [run.jobs.reserved, run.jobs.start]"), [[0, 100, 200], [0, 10, 20]]);
}

#[test]
fn a_priority_orders_the_queue_under_every_scheduler() {
    let jobs = &[[0, 2, 10, 10], [1, 2, 30, 30], [2, 2, 20, 20], [3, 2, 5, 5]];
    for scheduler in ["fcfs", "easy", "conservative"] {
        for priority in [r#""shortest""#, "|jobs| jobs.estimate", "|jobs| -jobs.arrival"] {
            gives!(
                &starts(jobs, &format!("nodes: 2, scheduler: {scheduler:?}, priority: {priority}")),
                [0, 35, 15, 10]
            );
        }
    }
    let widths = &[[0, 3, 10, 10], [1, 2, 10, 10], [2, 3, 10, 10], [3, 1, 10, 10]];
    gives!(&starts(widths, r#"nodes: 3, scheduler: "fcfs", priority: "widest""#), [0, 20, 10, 20]);
    gives!(&starts(widths, r#"nodes: 3, scheduler: "fcfs", priority: "narrowest""#), [0, 10, 20, 10]);
    fails(&starts(jobs, "nodes: 2, priority: |jobs| jobs.runtime"), &["no field `runtime`"]);
}

#[test]
fn rows_keep_their_order_and_their_columns() {
    let code = r#"simulate_queue(table(#{ user: ["b", "a"], arrival: [5, 0], tasks: [1, 1], runtime: [10, 10] }), #{ nodes: 1 }).jobs"#;
    gives!(&format!("let jobs = {code}; [jobs.user, jobs.start, jobs.wait]"), [["b", "a"], [10, 0], [5, 0]]);
}

#[test]
fn a_job_that_loses_a_host_returns_to_its_place_with_what_it_had_saved() {
    // The first job has saved 100 s by 110. It is back in the queue at 155, and starts at the repair. The second is too
    // long to backfill before the host fails, but may use the other host while the first cannot run at all.
    let cluster =
        format!("trace: {}, every: 100, cost: 10, detect: 5, restart: 20", outages([(0, 150.0, 200.0)], 2, 1000.0));
    let jobs = &[[0, 2, 200, 200], [1, 1, 30, 30]];
    gives!(&format!("{}; [run, run.jobs.end]", queue(jobs, &cluster)), [{
        "mean_wait": (45.0 + 154.0) / 2.0, "interruptions": 1,
        "time": { "useful": 430, "lost": 80, "saving": 20, "detecting": 10, "waiting": 244, "restarting": 40 },
    }, [320, 185]]);
    gives!(&(queue(jobs, &format!(r#"{cluster}, scheduler: "conservative""#)) + ".jobs.end"), [320, 185]);
    gives!(&(queue(jobs, &format!(r#"{cluster}, scheduler: "fcfs""#)) + ".jobs.end"), [320, 350]);
    gives!(&(queue(jobs, &format!("{cluster}, probation: 100")) + ".jobs.end"), [420, 185]);
}

#[test]
fn jobs_that_outlast_the_trace_are_counted_and_reported() {
    let code = queue(
        &[[0, 1, 80, 80], [10, 1, 80, 80], [500, 1, 1, 1]],
        &format!("trace: {}", outages([(0, 95.0, 99.0)], 1, 100.0)),
    );
    gives!(&format!("{code}; [run.unfinished, run.mean_wait, run.jobs.end]"), [2, 37, [80, null, null]]);
    Folder::new().warns(&code, "the trace ended before 2 of the 3 jobs");
}

#[test]
fn arrivals_are_on_the_traces_clock_or_count_from_its_start() {
    let trace = r#"trace([#{ host: "a", start: "2025-01-01 00:00:50", end: "2025-01-01 00:01:00" }],
        #{ layout: "outages", from: "2025-01-01", to: "2025-01-02" })"#;
    let end = |arrival: &str| {
        format!(
            "simulate_queue(table(#{{ arrival: [{arrival}], tasks: [1], runtime: [30] }}), #{{ trace: {trace} }}).jobs.end[0]"
        )
    };
    gives!(&end("40"), 90);
    gives!(&(end(r#"date("2025-01-01 00:00:40")"#) + r#" - date("2025-01-01")"#), 90);
    fails(&end(r#"date("2024-01-01")"#), &["the first job arrives at 2024-01-01", "shift `arrival`"]);
}

#[test]
fn a_doubtful_reading_draws_a_warning() {
    let late = format!("trace: {}.window(50, 1000)", outages([(0, 100.0, 200.0)], 1, 1000.0));
    Folder::new().warns(&queue(&[[49, 1, 1, 1]], &late), "counted from the trace's start");
    let own = "simulate_queue(table(#{ arrival: [0], tasks: [1], runtime: [1], estimate: [9] }), #{ nodes: 1, priority: |jobs| jobs.estimate })";
    Folder::new().warns(own, "the simulator's own `estimate`");
    fails(&own.replace("arrival: [0]", r#"arrival: ["2025-01-01"]"#), &["date(jobs.arrival)"]);
}

#[test]
fn bad_input_is_named() {
    fails(&queue(&[[0, 1, 1, 1], [0, 5, 1, 1]], "nodes: 4"), &["row 1 needs 5 hosts", "only 4"]);
    fails(&queue(&[[0, 0, 1, 1]], "nodes: 4"), &["`tasks` in row 0"]);
    fails(&queue(&[[0, 1, -1, 1]], "nodes: 4"), &["`runtime` in row 0"]);
    fails(&queue(CONTESTED, ""), &["either `nodes`"]);
    fails(&queue(CONTESTED, "nodes: 4, priority: |jobs| ()"), &["`priority` returned"]);
    fails(&queue(CONTESTED, "nodes: 4, pick: |hosts| infinity()"), &["a high score instead"]);
}
