//! Work traces, task sizes, the calendar, and `availab measure`.

use serde_json::json;

use crate::support::{Folder, assert_like, eval, fails, gives};

const WORKED: &str = "let rows = #{ task: [1, 1, 2, 2, 2, 3], time: [10, 20, 60, 70, 380, 990], operations: [100, 100, 40, 40, 40, 80] };";
const VOLATILE: &str = r#"import "std/volatile" as volatile;"#;

#[test]
fn the_worked_example_has_its_gaps_and_intervals() {
    let code = format!(
        "{WORKED} let w = work_trace(rows, #{{ speed: 10 }}); [w.gaps, w.trace.intervals(), w.operations(), w.time_above([0, 0.5, 0.6, 0.75, 0.9, 1]) * 990]"
    );
    gives!(&code, [
        [{"kind": "dispatch", "start": 20, "length": 30}, {"kind": "cpu", "length": 300}, {"kind": "host", "length": 600}],
        [{"start": 0, "end": 380, "state": "up"}, {"end": 980, "state": "down"}, {"end": 990, "state": "up"}],
        {"values": [530, 80], "censored": [false, true]},
        // The gap is filled with 85, 70 and 55.
        [90, 60, 50, 40, 20, 0],
    ]);
}

#[test]
fn samples_without_tasks_say_which_gaps_cannot_be_told_apart() {
    let code = format!(r#"{WORKED} rows.remove("task"); work_trace(rows).operations().values"#);
    gives!(&code, [490, 40, 80]);
    Folder::new().warns(&code, "1 gap under 2 min counted as dispatch delay and were filled, and 2 longer gaps");
}

#[test]
fn breaks_between_campaigns_are_unknown_and_not_down() {
    let code = format!("{WORKED} work_trace(rows, #{{ campaigns: [[0, 400], [900, 1000]] }})");
    gives!(&format!("{code}.trace.summary()"), {"failures": 0, "up": 390, "unknown": 600});
    gives!(&format!("{code}.gaps.kind"), ["dispatch", "cpu"]);
    let silent = r#"work_trace(#{ host: ["a", "a", "b", "b", "c", "c"], task: [1, 2, 1, 2, 1, 2], time: [10, 90000, 10, 90000, 10, 90000], ops: [1, 1, 1, 1, 1, 1] }, #{ step: 10 })"#;
    Folder::new().warns(silent, "give the `campaigns`");
}

#[test]
fn cleaning_finds_every_planted_gap_and_jitter_makes_none() {
    let code = r#"import "std/entropia" as entropia;
        let rows = entropia::raw_samples(#{ hosts: 3, samples: 20000 });
        let gaps = work_trace(rows).gaps;
        [map(["dispatch", "cpu", "host"], |kind| sum(gaps.kind == kind)), map(1..=3, |kind| sum(rows.planted == kind))]"#;
    let counts = eval(code);
    assert!(counts[0] == counts[1] && counts[0][1].as_f64().unwrap() > 0.0, "{counts}");
    let jittered = "let w = work_trace(#{ time: vector(1..=1000) * 10 + uniform(-2, 2).sample(1000), operations: vector(1..=1000) }); [w.gaps, w.operations().values]";
    gives!(jittered, within 1e-9, [[], [500500]]);
}

#[test]
fn samples_read_alike_however_they_are_saved() {
    let folder = Folder::new();
    folder
        .write("plain.csv", "host,task,time,operations\na,x,10,1500.5\na,x,20,1000\nb,y,15,7\n")
        .write(
            "excel.csv",
            "Probe\n\nNode;Task ID;End;OPS\r\nb;y;15;7\r\na;x;20;1000\r\n;;;\r\na;x;10;1.500,5\r\na;x;20;1000\r\n",
        )
        .write("each/a.csv", "time,ops,task\n10,1500.5,x\n20,1000,x\n30,9")
        .write("each/b.csv", "time,ops,task\n15,7,y\n");
    for path in ["plain.csv", "excel.csv", "each"] {
        let expected =
            json!([{"host": "a", "known": 20, "operations": 2500.5}, {"host": "b", "known": 10, "rate": 0.7}]);
        assert_like(&folder.eval(&format!(r#"read_work("{path}").per_host()"#)), &expected);
    }
    fails(
        "work_trace(#{ task: [1, 2, 1, 2, 1, 1], time: [10, 13, 20, 23, 30, 40], ops: [1, 1, 1, 1, 1, 1] })",
        &["two tasks ran at once"],
    );
    fails("work_trace(#{ time: [10, 20], ops: [1, -1] })", &["row 1", "at least 0"]);
}

#[test]
fn the_formulas_give_the_worked_values() {
    let pool = "let pool = #{ hosts: 4, rate: 10, speed: 12.5, lengths: [100, 200, 700] }; let sizes = [50, 150, 300];";
    let code = format!(
        "{VOLATILE}{pool} [task_failure_rate(pool.lengths, sizes), volatile::work_rate(pool, sizes, 2), volatile::equivalent_nodes(pool, sizes, 2)]"
    );
    gives!(&code, within 1e-6, [[0.15, 0.4, 0.6], [24.285714, 21.176471, 15], [1.942857, 1.694118, 1.2]]);
    gives!("task_failure_rate([0, 5], [0, 5, infinity()])", [0, 1, 1]);
    fails("task_failure_rate([0, 0], 1)", &["every length is 0"]);
    // For exponential lengths of mean m, the best size s solves s (s + r g) = m r g.
    let exponential =
        "volatile::best_size(#{ hosts: 1, rate: 1, speed: 1, lengths: exponential(10800).sample(1e6) }, 36.9).size";
    gives!(&format!("{VOLATILE}{exponential}"), within 0.01, (36.9_f64.powi(2) / 4.0 + 10800.0 * 36.9).sqrt() - 36.9 / 2.0);
}

#[test]
fn the_replay_agrees_with_the_formula_on_exponential_intervals() {
    const MEAN: f64 = 10_000.0;
    const OVERHEAD: f64 = 37.0;
    let grid = "let t = generate_trace(#{ hosts: 50, up: exponential(10000), down: exponential(100), span: 3e7 });";
    for size in [100.0, 600.0, 5000.0, 20_000.0] {
        let code = format!(
            r#"{VOLATILE}{grid} [volatile::work_rate(volatile::pool(t), {size}, 37)]
            + ["timeout", "restart"].map(|on_failure| replay_tasks(t, {size}, #{{ overhead: 37, on_failure: on_failure }}).work_rate)"#
        );
        let rate = MEAN / (MEAN + 100.0);
        let formula = 50.0 * rate * (-size / MEAN).exp() / (1.0 + rate * OVERHEAD / size);
        // An interval holds k or more whole cycles with chance exp(−k cycle / mean).
        let with_restarts = 50.0 * size / ((size + OVERHEAD) / MEAN).exp_m1() / (MEAN + 100.0);
        gives!(&code, within 0.015, [formula, formula, with_restarts]);
        assert!(size > 0.01 * MEAN || (with_restarts / formula - 1.0).abs() < 0.005);
    }
}

#[test]
fn a_replayed_task_waits_out_a_stall_and_dies_with_its_host() {
    // 530 operations in the first interval: the second task of 250 spans the stall, and the third is lost.
    let code = format!("{WORKED} replay_tasks(work_trace(rows), 250)");
    gives!(&code, {"completed": 2, "failed": 2, "useful": 500.0 / 610.0, "work_rate": 500.0 / 990.0});
    let shares = r#"let t = trace([#{ host: "a", start: 0, end: 100 }], #{ layout: "sessions" });
        work_trace(t, #{ speed: 4, shares: [#{ host: "a", start: 60, level: 0.5 }] }).operations().values"#;
    gives!(shares, [320]);
}

#[test]
fn the_calendar_follows_the_named_zone_through_a_change_of_clocks() {
    // Paris put its clocks forward on Sunday 30 March 2025, and back on Sunday 26 October.
    let hours_up = |from: &str, to: &str, part: &str| {
        format!(
            r#"let t = trace([#{{ start: "{from}", end: "{to}" }}], #{{ layout: "sessions", timezone: "Europe/Paris" }});
            to_hours(t.during(#{{ {part} }}).uptimes().values)"#
        )
    };
    gives!(&hours_up("2025-03-28 12:00", "2025-03-31 06:00", r#"days: "weekend""#), [47]);
    gives!(&hours_up("2025-03-28 12:00", "2025-03-31 06:00", r#"days: "weekday""#), [12, 6]);
    gives!(&hours_up("2025-03-28 12:00", "2025-03-31 06:00", r#"days: "weekday", timezone: "Asia/Tokyo""#), [4, 13]);
    gives!(&hours_up("2025-10-24 12:00", "2025-10-27 12:00", "hours: [22, 6]"), [8, 9, 8]);
    gives!(&hours_up("2025-10-24 12:00", "2025-10-27 12:00", r#"days: ["Sat", "sunday"], hours: [2, 3]"#), [1, 2]);
    fails(r#"generate_trace(#{ hosts: 1, up: 5, down: 5, span: 100 }).during(#{ days: "weekend" })"#, &["no calendar"]);
}

#[test]
fn the_parts_of_a_calendar_add_up_to_the_whole() {
    let t = r#"let t = generate_trace(#{ hosts: 20, up: exponential(9000), down: exponential(5000), span: days(30), from: "2025-03-15" });"#;
    let whole = eval(&format!("{t} let s = t.summary(); [s.failures, s.up, s.down]"));
    for by in ["day_type", "day", "hour"] {
        let parts = format!(
            r#"{t} let s = t.calendar_summary("{by}", #{{ timezone: "Europe/Paris" }}); [sum(s.failures), sum(s.up), sum(s.down)]"#
        );
        gives!(&parts, within 1e-9, whole);
    }
}

#[test]
fn usage_outside_the_chosen_hours_is_neither_a_sample_nor_lost() {
    let u = r#"let u = usage(#{ cpu: vector(0..48) + 5 }, #{ step: 3600, from: "2025-03-07" }); let night = u.during(#{ hours: [0, 4] });"#;
    gives!(&format!(r#"{u} [night.series("cpu"), night.summary().lost]"#), [[5, 6, 7, 8, 29, 30, 31, 32], [0]]);
    gives!(&format!(r#"{u} u.calendar_summary("day_type").mean"#), [16.5, 40.5]);
    let eligible = "eligibility(night, #{ cpu: #{ at_least: 1 } }, #{ history: 7200 }).uptimes()";
    gives!(&format!("{u} {eligible}"), {"values": [10800, 10800], "censored": [true, true]});
}

#[test]
fn regimes_take_the_laws_of_the_day_on_which_they_start() {
    let code = r#"let r = generate_regimes(#{ from: "2025-03-07", to: "2025-03-10 12:00", lengths: hours(20), levels: [1, 0], weekend: #{ lengths: hours(36) } });
        [to_hours(r.end - r.start), r.level]"#;
    gives!(code, [[20, 20, 36, 8], [1, 0, 1, 0]]);
}

#[test]
fn measured_files_of_several_hosts_are_an_input() {
    let folder = Folder::new();
    for (file, host) in [("probe/a.csv", "=a,1"), ("probe/b.csv", "b"), ("probe/b.csv", "b")] {
        folder.run(&["measure", file, "--host", host, "--every", "200ms", "--for", "1s"]).ok();
    }
    assert_eq!(folder.read("probe/b.csv").matches("time,host").count(), 1);
    assert!(folder.read("probe/a.csv").contains(",\"'=a,1\","));
    let code = r#"let w = read_work("probe"); [w.trace.hosts, all(w.per_host().operations > 0)]"#;
    assert_like(&folder.eval(code), &json!([["=a,1", "b"], true]));
    assert!(folder.run(&["run", "entropia", "--set", "input=probe"]).ok().stdout.contains("of full speed, over"));
}

#[test]
fn a_stored_measurement_opens() {
    let stored = "time,host,operations,task\n2025-03-01T09:00:10.002Z,n1,500,task-1-7\n2025-03-01T09:00:20.002Z,n1,300,task-1-7\n";
    assert_like(&Folder::new().write("w.csv", stored).eval(r#"read_work("w.csv").summary().operations"#), &json!(800));
}

#[cfg(target_os = "linux")]
#[test]
fn the_probe_runs_at_the_lowest_priority() {
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    let mut probe = Command::new(crate::support::BINARY);
    probe
        .args(["measure", "w.csv", "--every", "100ms", "--for", "2m"])
        .current_dir(folder.path(""))
        .stderr(Stdio::null());
    let mut probe = probe.spawn().unwrap();
    while std::fs::read_to_string(folder.path("w.csv")).unwrap_or_default().lines().count() < 2 {
        assert!(probe.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let threads = std::fs::read_dir(format!("/proc/{}/task", probe.id())).unwrap();
    let stats: Vec<String> =
        threads.map(|thread| std::fs::read_to_string(thread.unwrap().path().join("stat")).unwrap()).collect();
    probe.kill().unwrap();
    probe.wait().unwrap();
    // The 19th field of a thread's stat is its niceness.
    assert!(stats.iter().any(|stat| stat.rsplit(") ").next().unwrap().split(' ').nth(16) == Some("19")), "{stats:?}");
}

#[test]
fn the_study_takes_samples_or_any_trace() {
    let folder = Folder::with_examples();
    folder.write("offsets.csv", "host,start,end\na,0,5000\na,6000,9000\nb,100,20000\n");
    let study = |input: &str, read: &str| {
        folder.run(&["run", "entropia", "--set", &format!("input={input}"), "--set", &format!("read=#{{ {read} }}")])
    };
    assert!(study("examples/work.csv", "").ok().stdout.contains("within a task"));
    assert!(study("examples/outages.csv", r#"layout: "outages""#).ok().stdout.contains("On weekends"));
    assert!(study("offsets.csv", r#"layout: "sessions""#).ok().stdout.contains("The times are not dates"));
    study("offsets.csv", "").failed_with(1, &["layout: \"sessions\""]);
}
