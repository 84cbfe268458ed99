//! The rules of traces, on cases small enough to work by hand.

use crate::support::{Folder, eval, fails, gives};

/// `let t = trace(...)`, from rows such as `a 10 30 down` under the given column names.
fn trace(columns: &str, rows: &[&str], options: &str) -> String {
    let cell = |(name, value): (&str, &str)| match value {
        "-" => format!("{name}: ()"),
        _ if value.parse::<f64>().is_ok() => format!("{name}: {value}"),
        _ => format!("{name}: {value:?}"),
    };
    let row = |row: &&str| {
        format!("#{{ {} }}", columns.split(' ').zip(row.split(' ')).map(cell).collect::<Vec<_>>().join(", "))
    };
    format!("let t = trace([{}], #{{ {options} }});", rows.iter().map(row).collect::<Vec<_>>().join(", "))
}

fn outages(rows: &[&str], options: &str) -> String {
    trace("host start end cause", rows, &format!(r#"layout: "outages", {options}"#))
}

fn intervals(rows: &[&str]) -> String {
    trace("host start end state", rows, "")
}

fn instants(layout: &str, rows: &[&str], options: &str) -> String {
    trace("host time state", rows, &format!(r#"layout: "{layout}", {options}"#))
}

const LENGTHS: &str =
    "[t.summary().failures, t.uptimes().values, t.uptimes().complete, t.downtimes().values, t.downtimes().complete]";

#[test]
fn outages_merge_and_the_window_censors() {
    let t = outages(&["a 20 40", "a 10 30", "a 40 45", "a 90 120"], "from: 0, to: 100");
    gives!(&format!("{t} {LENGTHS}"), [2, [10, 45], [10, 45], [35, 10], [35]]);
    gives!(&format!("{t} t.summary()"), { "up": 55, "down": 45, "unknown": 0, "availability": 0.55, "mttf": 27.5, "mttr": 22.5 });
}

#[test]
fn the_window_decides_what_was_seen() {
    let t = outages(&["a 0 20", "a 50 60", "a 100 110"], "from: 10, to: 100");
    gives!(&format!("{t} {LENGTHS}"), [1, [30, 40], [30], [10, 10], [10, 10]]);
    gives!(&format!(r#"{t} t.downtimes(#{{ unseen_starts: "drop" }}).values"#), [10]);
    let t = outages(&["a 50 60"], "from: 0, to: 100");
    gives!(&format!(r#"{t} t.uptimes(#{{ unseen_starts: "drop" }}).values"#), [40]);
}

#[test]
fn the_default_window_keeps_what_happens_at_its_ends() {
    gives!(&format!("{} {LENGTHS}", outages(&["a 10 20", "a 90 100"], "")), [2, [70], [70], [10, 10], [10, 10]]);
    gives!(
        &format!("{} [t.summary().failures, t.downtimes().censored]", outages(&["a 10 20", "b 100 -"], "")),
        [2, [false, true]]
    );
}

#[test]
fn intervals_of_no_length_split_their_neighbours() {
    gives!(
        &format!("{} {LENGTHS}", outages(&["a 40 40", "a 40 40", "a 70 80", "a 80 80"], "from: 0, to: 100")),
        [2, [40, 30, 20], [40, 30], [0, 10], [0, 10]]
    );
    gives!(
        &format!("{} {LENGTHS}", intervals(&["a 0 10 down", "a 10 10 up", "a 10 30 down", "a 20 20 up"])),
        [2, [0], [0], [10, 20], [10]]
    );
    gives!(
        &format!("{} {LENGTHS}", intervals(&["a 0 10 up", "a 10 10 up", "a 10 30 down"])),
        [1, [10], [10], [20], []]
    );
}

#[test]
fn unknown_time_censors_and_is_neither_up_nor_down() {
    let t = intervals(&["a 0 40 up", "a 60 70 down", "a 70 100 up", "a 80 90 down"]);
    gives!(&format!("{t} {LENGTHS}"), [2, [40, 10, 10], [10], [10, 10], [10, 10]]);
    gives!(&format!("{t} t.summary()"), { "unknown": 20, "availability": 0.75 });
}

#[test]
fn sessions_are_unknown_before_the_first_and_down_between() {
    let t = trace("host start end", &["a 20 30", "a 50 100", "b 0 10"], r#"layout: "sessions""#);
    gives!(&format!("{t} {LENGTHS}"), [2, [10, 50, 10], [10, 10], [20, 90], [20]]);
    gives!(&format!("{t} t.summary().unknown"), 20);
}

#[test]
fn of_two_events_at_one_instant_down_wins() {
    let t = instants("events", &["a 10 up", "a 30 up", "a 30 down", "a 50 up"], "from: 0, to: 60");
    gives!(&format!("{t} t.summary()"), { "up": 30, "down": 20, "unknown": 10, "failures": 1 });
}

#[test]
fn faults_nest_and_open_before_they_close() {
    let rows = ["a 10 down", "a 20 down", "a 30 up", "a 50 up", "a 50 down", "a 60 up", "a 80 up", "a 80 down"];
    gives!(
        &format!("{} {LENGTHS}", instants("faults", &rows, "from: 0, to: 100")),
        [2, [10, 20, 20], [10, 20], [50, 0], [50, 0]]
    );
    let stray = instants("faults", &["a 5 up", "a 10 down", "a 20 up"], "from: 0, to: 100");
    gives!(&format!("{stray} t.summary().down"), 10);
    Folder::new().warns(&stray, "1 fault closed without");
}

#[test]
fn a_failure_needs_the_probe_before_it() {
    let t = instants("probes", &["a 0 down", "a 10 up", "a 24 down", "a 34 up", "a 70 down", "a 80 up"], "step: 10");
    gives!(&format!("{t} [t.reading.step, t.to, t.summary()]"), [10, 90, { "up": 34, "down": 30, "unknown": 26, "failures": 1 }]);
}

#[test]
fn a_host_probed_too_rarely_draws_a_warning() {
    let t = instants("probes", &["a 0 up", "a 10 up", "a 20 up", "a 30 up", "b 0 up", "b 300 down", "b 600 up"], "");
    Folder::new().warns(&t, "give a longer `step`");
}

#[test]
fn a_fleet_adds_the_hosts_that_never_failed() {
    let with = |fleet: &str| outages(&["a 10 30"], &format!("from: 0, to: 100, fleet: {fleet}"));
    gives!(&format!("{} t.summary()", with("4")), { "hosts": 4, "up": 380 });
    gives!(&format!("{} t.hosts", with(r#"["c", "a", "b"]"#)), ["a", "b", "c"]);
    gives!(&format!("{} t.summary()", with(r#"[#{ host: "a", to: 50 }, #{ host: "b", from: 60 }]"#)), { "up": 70, "unknown": 110 });
    fails(&with("0"), &["already names 1 host"]);
    fails(&with(r#"["b"]"#), &["`a`", "does not list"]);
    fails(&with("1e12"), &["too many"]);
}

#[test]
fn each_group_of_a_fleet_has_its_own_size_and_span() {
    let options = r#"layout: "outages", host: ["site", "node"],
        fleet: [#{ site: "x", count: 3, from: 0, to: 100 }, #{ site: "y", count: 2, from: 150, to: 200 }]"#;
    let t = trace("site node start end", &["x 1 10 20", "y 1 160 190"], options);
    gives!(&format!(r#"{t} t.summary(#{{ by: "site" }})"#), [
        { "site": "x", "hosts": 3, "up": 290, "unknown": 300 },
        { "site": "y", "hosts": 2, "up": 70, "unknown": 300 },
    ]);
}

#[test]
fn other_causes_censor() {
    let t = outages(&["a 10 20 disk", "a 15 25 power", "a 50 60 power", "b 70 90 disk"], "from: 0, to: 100");
    gives!(
        &format!(r#"{t} [t.uptimes(#{{ cause: "disk" }}).complete, t.downtimes(#{{ cause: "disk" }}).values]"#),
        [[10, 70], [15, 20]]
    );
    gives!(&format!(r#"{t} t.summary(#{{ by: "cause" }})"#), [
        { "cause": "disk", "hosts": 2, "failures": 2, "down": 35, "mttf": 77.5 },
        { "cause": "power", "hosts": 1, "failures": 1, "down": 10, "mttf": 155 },
    ]);
    fails(&format!(r#"{t} t.uptimes(#{{ cause: "dsik" }})"#), &["did you mean `disk`"]);
}

#[test]
fn bridging_needs_a_neighbour_on_both_sides() {
    let t = outages(&["a 0 1", "a 10 11", "a 50 60", "a 62 70"], "from: 0, to: 100");
    gives!(&format!("{t} let t = t.bridge_outages(1); {LENGTHS}"), [3, [49, 2, 30], [49, 2], [1, 10, 8], [1, 10, 8]]);
    gives!(&format!("{t} let t = t.bridge_uptimes(30); {LENGTHS}"), [2, [39, 30], [39], [11, 20], [11, 20]]);
}

#[test]
fn windows_and_selections_derive_traces() {
    let t = outages(&["a 10 30", "b 50 60"], "from: 0, to: 100");
    gives!(&format!("{t} [t.window(20, 50).summary(), t.window(50, 120).summary()]"), [
        { "failures": 0, "down": 10, "up": 50 },
        { "failures": 1, "down": 10, "up": 90, "unknown": 40 },
    ]);
    gives!(
        &format!(
            r#"{t} [t.select("b").summary().up, t.select(t.per_host().down > 15).hosts, t.uptimes_by_host()["b"].values]"#
        ),
        [90, ["a"], [50, 40]]
    );
    fails(&format!(r#"{t} t.select(["c"])"#), &["no host `c`"]);
}

#[test]
fn rates_and_counts_over_time() {
    let t = outages(&["a 10 30", "b 20 60", "a 70 80"], "from: 0, to: 100");
    gives!(
        &format!("{t} let d = t.down_count(); [d.time, d.down]"),
        [[0, 10, 20, 30, 60, 70, 80], [0, 1, 2, 1, 0, 1, 0]]
    );
    gives!(&format!("{t} t.down_count(#{{ every: 40 }}).down"), [1, 0.75, 0]);
    // R: poisson.test(2, 50)$conf.int and poisson.test(0, 20)$conf.int.
    gives!(&format!("{t} t.failure_rate(#{{ every: 50, method: \"poisson\" }})[0]"), within 1e-6, { "failures": 2, "exposure": 50, "rate": 0.04, "low": 0.004844186, "high": 0.1444938 });
    gives!(&format!("{t} t.failure_rate(#{{ every: 10, method: \"poisson\" }})[0]"), within 1e-6, { "failures": 0, "low": 0, "high": 0.184444 });
}

#[test]
fn a_generated_trace_is_stationary() {
    // Means of 200 and 600 give an availability of 1/4 and a failure per 800 s from the first instant.
    // The standard errors are 0.9% and 2% of those.
    let code = "generate_trace(#{ hosts: 40000, up: weibull(0.5, 100), down: lognormal(ln(600) - 2, 2), span: 50, seed: 1 }).summary()";
    let summary = eval(code);
    assert!((summary["availability"].as_f64().unwrap() / 0.25 - 1.0).abs() < 0.03, "{summary}");
    assert!((summary["failures"].as_f64().unwrap() / 2500.0 - 1.0).abs() < 0.08, "{summary}");
    fails("generate_trace(#{ hosts: 1e6, up: exponential(1), down: exponential(1), span: 1e9 })", &["too many"]);
}

#[test]
fn impossible_rows_are_located() {
    fails(&outages(&["a 1 2", "a 30 10"], ""), &["row 1", "before the start"]);
    fails(&outages(&["a 1 2"], "from: 5, to: 5"), &["`from` before `to`"]);
    fails(&outages(&["a 1 2"], "step: 5"), &["`step` has no meaning"]);
    fails(&intervals(&["a 1 2 idle"]), &["`idle`", "`up` and `down`"]);
}

#[test]
fn a_derived_trace_does_not_inherit_what_was_worked_out_for_its_source() {
    let code = r#"let t = trace([#{ host: "a", start: 10, end: 12 }, #{ host: "a", start: 20, end: 50 },
            #{ host: "b", start: 30, end: 60 }], #{ layout: "outages", from: 0, to: 100 });
        map([|| t, || t.window(15, 25), || t.select(["b"]), || t.bridge_outages(5)], |derive| {
            let own = derive.call();
            [own.summary().down, own.failure_times().len(), max(own.down_count().down)]
        })"#;
    gives!(code, [[62, 3, 2], [5, 1, 1], [30, 1, 1], [60, 2, 2]]);
}
