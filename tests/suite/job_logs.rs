//! Slurm's job accounting. The rows are spelt as a real sacct spells them; probabilities come from SciPy.

use serde_json::json;

use crate::support::{Folder, assert_close, assert_like, fails, gives};

pub const SACCT: &str = "\
JobID|JobName|User|State|Submit|Start|End|Timelimit|NNodes|NodeList|AllocTRES
7|a|b|u1|NODE_FAIL|2025-03-01T00:00:00|2025-03-01T00:01:00|2025-03-01T02:01:00|1-12:00:00|3|g[01-02],h7|\
gres/gpu:a100=24,gres/gpu=24,gres/gpumem=80G
7.batch|batch||CANCELLED|2025-03-01T00:01:00|2025-03-01T00:01:00|2025-03-01T02:01:03||1|g01|gres/gpu=8
8_2|two
lines|u2|CANCELLED by 1001|2025-03-01T00:10:00|2025-03-01T00:10:00|2025-03-01T00:40:00|30:00|1|g03|\
gres/gpu:a100=1,gres/gpu:h100=2,gres/gpuutil=90
8_[3-9%2]|x|u2|PENDING|2025-03-01T00:10:00|Unknown|Unknown|30:00|1|None assigned|
9|x|u2|CANCELLED by 0|2025-03-01T00:11:00|2025-03-01T00:12:00|2025-03-01T00:12:00|30:00|1|None assigned|
10+1|x|u1|COMPLETED|2025-03-01T01:00:00|2025-03-01T03:00:00|2025-03-01T05:00:00|UNLIMITED|1|h7|cpu=4,mem=1.50G
7|a|b|u1|RUNNING|2025-03-01T02:01:04|2025-03-01T04:00:00|Unknown|1-12:00:00|3|g[04-06]|gres/gpu=24
";

/// 2025-03-01 in Unix seconds.
const MARCH: usize = 1_740_787_200;
const DAY: usize = 86_400;

fn with_log(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("log.txt", text);
    folder
}

/// From the user, state, start, end and hosts of each job, with times in seconds from March.
fn sacct<'a>(jobs: impl IntoIterator<Item = (&'a str, &'a str, usize, usize, &'a str)>) -> Folder {
    let row = |(id, (user, state, start, end, hosts)): (usize, (&str, &str, usize, usize, &str))| {
        format!("{id}|{user}|{state}|{}|{}|{hosts}\n", MARCH + start, MARCH + end)
    };
    with_log(&format!(
        "JobID|User|State|Start|End|NodeList\n{}",
        String::from_iter(jobs.into_iter().enumerate().map(row))
    ))
}

/// Code for ten days of outages that last 100 seconds.
fn trace(outages: &[(&str, usize, &str)]) -> String {
    let row = |&(host, start, cause): &(&str, usize, &str)| {
        format!(r#"#{{ host: "{host}", start: {}, end: {}, cause: "{cause}" }}"#, MARCH + start, MARCH + start + 100)
    };
    let rows = Vec::from_iter(outages.iter().map(row)).join(", ");
    format!(r#"trace([{rows}], #{{ layout: "outages", cause: "cause", from: {MARCH}, to: {} }})"#, MARCH + 10 * DAY)
}

const READ: &str = r#"read_jobs("log.txt")"#;

#[test]
fn each_attempt_that_started_is_a_row_whatever_the_delimiter() {
    let expected = json!([
        { "job": "7", "state": "NODE_FAIL", "user": "u1", "arrival": MARCH, "wait": 60, "runtime": 7200, "tasks": 3,
          "gpus": 24, "hosts": "g[01-02],h7", "requested_time": 129_600, "end": MARCH + 7260 },
        { "job": "8_2", "state": "CANCELLED", "user": "u2", "runtime": 1800, "gpus": 3, "requested_time": 1800 },
        { "job": "10+1", "state": "COMPLETED", "wait": 7200, "gpus": 0, "requested_time": null },
        { "job": "7", "state": "RUNNING", "start": MARCH + 14_400, "end": null, "runtime": 3600, "hosts": "g[04-06]" },
    ]);
    for delimiter in ["|", ";", "\t", ",", "^|^", "§", " "] {
        let text = SACCT.replace('|', delimiter);
        assert_like(&with_log(&text).eval(READ), &expected);
        let with_final = text.replace('\n', &format!("{delimiter}\n")).replace(&format!("two{delimiter}"), "two");
        assert_like(&with_log(&with_final).eval(READ), &expected);
    }
    // `00:40:00:30:00` is an end and a limit in two ways.
    with_log(&SACCT.replace('|', ":")).fails(READ, &["line 4", "more than one way"]);
    let untidy = format!("$ sacct -P -o jobid,state\n\n{}", SACCT.replacen("JobID|JobName", "JOBID|jobname", 1));
    assert_like(&with_log(&untidy.replace('\n', "\r\n")).eval(READ), &expected);
    let lettered = with_log(&SACCT.replace('|', "SEP"));
    assert_like(&lettered.eval(r#"read_jobs("log.txt", #{ separator: "SEP" })"#), &expected);
    lettered.fails(READ, &["separator"]);
}

#[test]
fn a_name_may_hold_a_line_break_in_any_column() {
    let (header, job) = ("JobID|State|Start|End|NodeList", "|FAILED|2025-03-01T00:00:00|2025-03-01T01:00:00|a");
    for text in [
        format!("JobName|{header}\nx|1{job}\ntwo\nlines|2{job}\nx|3{job}\n"),
        format!("{header}|JobName\n1{job}|x\n2{job}|two\nlines\n3{job}|x\n"),
    ] {
        assert_eq!(with_log(&text).eval(&format!("{READ}.job")), json!(["1", "2", "3"]));
    }
}

#[test]
fn exports_that_overlap_give_each_attempt_once() {
    let later = SACCT.replace("RUNNING", "TIMEOUT").replace("04:00:00|Unknown", "04:00:00|2025-03-02T16:00:00");
    let folder = with_log(&format!("{SACCT}{later}"));
    folder.write("months/1.txt", SACCT).write("months/2.txt", &later);
    for path in ["log.txt", "months"] {
        let states = folder.eval(&format!(r#"read_jobs("{path}").state"#));
        assert_eq!(states, json!(["NODE_FAIL", "CANCELLED", "COMPLETED", "TIMEOUT"]));
    }
    folder.write("months/2.txt", later.replace("|User|", "|Account|"));
    folder.fails(r#"read_jobs("months")"#, &["2.txt", "other columns"]);
}

#[test]
fn times_follow_the_zone_and_the_format() {
    let header = "End|Start|State|NNodes|JobIDRaw\n";
    let autumn = with_log(&format!("{header}2025-10-26T02:10:00|2025-10-26T02:50:00|FAILED|2K|1\n"));
    let read = autumn.eval(r#"read_jobs("log.txt", #{ timezone: "Europe/Paris" })"#);
    assert_like(&read, &json!([{ "start": 1_761_439_800, "runtime": 1200, "tasks": 2048 }]));
    autumn.fails(READ, &["line 2", "before the start", "timezone"]);

    let spelt = with_log(&format!("{header}03/01/25 01:00|03/01/25 00:00|FAILED|1|1\n"));
    spelt.fails(READ, &["time_format"]);
    assert_like(&spelt.eval(r#"read_jobs("log.txt", #{ time_format: "%m/%d/%y %H:%M" }).start"#), &json!([MARCH]));
    let serial = with_log(&format!("{header}45717.5|45717.25|FAILED|1|1\n"));
    serial.fails(READ, &["line 2", "serial"]);
    let read = serial.eval(r#"read_jobs("log.txt", #{ time_format: "serial" })"#);
    assert_like(&read, &json!([{ "start": MARCH + DAY / 4, "runtime": DAY / 4 }]));
    let unix = sacct([("u", "FAILED", 0, 9, "a")]);
    assert_like(&unix.eval(r#"read_jobs("log.txt", #{ time_format: "%s" }).end"#), &json!([MARCH + 9]));
}

#[test]
fn what_cannot_be_read_for_certain_is_refused_with_its_cause() {
    let (header, times) = ("JobID|State|Start|End|NodeList", "2025-03-01T00:00:00|2025-03-01T01:00:00");
    for (text, words) in [
        (SACCT.split_once('\n').unwrap().1.to_owned(), &["--noheader"][..]),
        ("JobID      State \n------ ---------- \n1      COMPLETED \n".into(), &["without -P"]),
        ("JobID|JobName|State|ExitCode\n1|a|FAILED|1:0\n".into(), &["Start, End or NodeList", "sacct -a"]),
        (format!("{header}\n1|CANCELLED+|{times}|a\n"), &["line 2", "cut it short"]),
        (format!("{header}\n1|FAILED|{times}|g[01-02],h+\n"), &["line 2", "cut it short"]),
        (format!("{header}\n1|FAILED|{times}|a|b\n"), &["line 2", "more cells"]),
        (format!("{header}|JobName\n1|FAILED|{times}|a|x\n2|FAILED|2025-03\n"), &["line 3", "cut short"]),
        (format!("{header}|JobName|User|Comment\n1|FAILED|{times}|a|x|y|u1|z\n"), &["more than one way"]),
        (format!("{header}\n1|FAILED|2025-03-01T00:00:00|Unknown|a\n"), &["FAILED, but has no End"]),
        (format!("{header}\n1|PENDING|Unknown|Unknown|None assigned\n"), &["no job that started"]),
    ] {
        with_log(&text).fails(READ, words);
    }
    let damaged = with_log(&SACCT.replace("g[04-06]", "g[04-"));
    damaged.fails(READ, &["line 9", "bad_rows"]);
    damaged.warns(r#"read_jobs("log.txt", #{ bad_rows: "skip" })"#, "skipped 1 bad row");
    with_log(&SACCT.replace("|3|g[04-06]", "|4|g[04-06]")).warns(READ, "disagree for 1 job");
}

#[test]
fn lists_of_hosts_expand_as_in_scontrol() {
    gives!(
        r#"expand_hosts("r[1-2]n[09-10],a[9-10,007] b")"#,
        ["r1n09", "r1n10", "r2n09", "r2n10", "a9", "a10", "a007", "b"]
    );
    gives!(r#"expand_hosts("n[1-2]-ib")"#, ["n1-ib", "n2-ib"]);
    gives!(r#"expand_hosts("")"#, []);
    for (list, word) in [
        ("a[3-1]", "backwards"),
        ("a[1-2", "never closed"),
        ("a1]", "no `[`"),
        ("a[1-x]", "not a number"),
        ("a[]", "not a number"),
        ("a[1-1001]b[1-1000]", "limit is 1,000,000"),
        ("a[0-18446744073709551615]", "limit"),
    ] {
        fails(&format!(r#"expand_hosts("{list}")"#), &[word]);
    }
}

#[test]
fn a_queue_replays_the_jobs() {
    let run = with_log(SACCT).eval(&format!("simulate_queue({READ}, #{{ nodes: 3 }}).jobs.wait"));
    // The first job holds every node for two hours, and the last must wait for the third.
    assert_like(&run, &json!([0, 6600, 3600, 7136]));
}

#[test]
fn outages_are_linked_to_the_jobs_that_they_killed() {
    let folder = sacct([
        ("u", "NODE_FAIL", 0, 1000, "n[1-2]"),
        ("u", "FAILED", 10, 5000, "n3"),
        ("u", "FAILED", 20, 9000, "n4"),
        ("u", "COMPLETED", 30, 9100, "n5"),
        ("u", "TIMEOUT", 40, 9200, "n6"),
        ("u", "NODE_FAIL", 2000, 20_000, "n[1-2]"),
        ("u", "FAILED", 6000, 30_000, "n3"),
        ("u", "NODE_FAIL", 21_000, 40_000, "n[1-2]"),
    ]);
    let drains = [("n4", 9000, "firmware"), ("n5", 9100, "firmware"), ("n6", 9200, "firmware")];
    let faults = [
        ("n2", 700, "bus"),
        ("n3", 5060, "ECC"),
        ("n3", 30_601, "ECC"),
        ("n1", 40_000, "power"),
        ("n2", 40_001, "power"),
    ];
    let t = trace(&[&drains[..], &faults].concat());
    let links = format!("link_outages({READ}, {t})");
    let found = folder.eval(&format!("let j = {links}.jobs; [j.killed, j.failed_hosts, j.cause, j.outage_start[0]]"));
    let killed = [true, true, false, false, false, true, false, true];
    let hosts = ["n2", "n3", "", "", "", "", "", "n1,n2"];
    assert_like(&found, &json!([killed, hosts, ["bus", "ECC", "", "", "", "", "", "power"], MARCH + 700]));
    assert_like(&folder.eval(&format!("{links}.outages.jobs_killed")), &json!([1, 1, 1, 1, 0, 0, 0, 0]));

    let report =
        |period: &str| folder.eval(&format!(r#"import "std/jobs" as jobs; jobs::report({READ}, {t}, {period})"#));
    let first_jobs = 2.0 * 1000.0 + 4990.0 + 2.0 * 18_000.0;
    let expected = json!({
        "jobs": 7, "killed": 3, "without_outage": 1, "killed_gpu_hours": null, "killed_node_hours": first_jobs / 3600.0,
        "killed_share": first_jobs / (first_jobs + 8980.0 + 9070.0 + 9160.0), "suspects": [],
    });
    assert_like(&report(&format!("#{{ from: {MARCH}, to: {} }}", MARCH + 20_500)), &expected);
    let quiet = report(&format!("#{{ from: {}, to: {} }}", MARCH + 21_000, MARCH + 22_000));
    assert_like(&quiet, &json!({ "jobs": 2, "killed": 0, "killed_node_hours": 0, "killed_share": null }));
    for from in [MARCH - DAY, MARCH + DAY] {
        let empty = report(&format!("#{{ from: {from}, to: {} }}", from + 10));
        assert_like(&empty, &json!({ "jobs": 0, "killed": 0, "suspects": [] }));
    }
}

#[test]
fn logs_that_do_not_match_get_a_warning() {
    let folder = sacct((1..4).map(|day| ("u", "NODE_FAIL", day * DAY, day * DAY + day * 1000, "n1")));
    let link = |host, lag: usize| {
        let outages = Vec::from_iter((1..4).map(|day| (host, day * (DAY + 1000) + lag, "bus")));
        format!("link_outages({READ}, {}).jobs.len()", trace(&outages))
    };
    assert_eq!(folder.run(&["eval", &link("n1", 5)]).ok().stderr, "");
    folder.warns(&link("n1.example.org", 5), "name their hosts differently");
    folder.warns(&link("n1", 7205), "2 h later");
    folder.warns(&format!("link_outages({READ}, {})", trace(&[("n1", 5, "bus")])), "3 of 3 jobs");
    folder
        .warns(&format!("link_outages({READ}, {})", crate::support::outages([(1, 1.0, 2.0)], 1, 9.0)), "the jobs ran");
    let swf = r#"import "std/jobs" as jobs;
        jobs::report(read_jobs("examples/jobs.swf"), read_trace("examples/sacctmgr.txt"))"#;
    Folder::with_examples().fails(swf, &["sacct", "Standard Workload Format"]);
}

#[test]
fn the_time_to_failure_counts_censored_jobs_and_has_garwoods_interval() {
    let days = (0..20).map(|day| {
        ("u", if day % 10 == 4 { "NODE_FAIL" } else { "COMPLETED" }, day * DAY, (day + 1) * DAY - 1, "n[1-3]")
    });
    let folder = sacct(days.chain([("u", "FAILED", 0, 20 * DAY, "n4")]));
    let (wide, narrow) = (20.0 * (DAY - 1) as f64, 20.0 * DAY as f64);
    let expected = json!([
        { "size": "1", "jobs": 1, "killed": 0, "mttf": null, "low": narrow / 3.688_879_454, "high": null },
        { "size": "3 to 4", "jobs": 20, "killed": 2, "mttf": wide / 2.0, "low": wide / 7.224_687_668,
          "high": wide / 0.242_209_278_5, "predicted": (3.0 * wide + narrow) / 2.0 / 3.0 },
    ]);
    assert_close(&folder.eval(&format!("{READ}.mttf_by_size()")), &expected, 1e-8);
    let early = folder.eval(&format!("{READ}.mttf_by_size(#{{ to: {} }})", MARCH + 4 * DAY + 100));
    assert_like(&early, &json!([{ "runtime": 4 * DAY + 100 }, { "jobs": 5, "killed": 0 }]));
}

/// A job a day on each list of hosts, at its own hour. Those that `is_killed` picks end in NODE_FAIL.
fn daily(lists: &[&'static str], is_killed: impl Fn(&str, usize) -> bool) -> Folder {
    let jobs = (0..100).flat_map(|day| lists.iter().enumerate().map(move |(hour, &hosts)| (day, hour, hosts)));
    sacct(jobs.map(|(day, hour, hosts)| {
        let start = day * DAY + hour * 3600;
        ("u", if is_killed(hosts, day) { "NODE_FAIL" } else { "COMPLETED" }, start, start + 3000, hosts)
    }))
}

#[test]
fn a_hosts_share_of_the_killed_jobs_is_binomial() {
    let folder =
        daily(&["a", "b", "c", "d"], |host, day| if host == "a" { day % 13 == 0 } else { host != "d" && day == 5 });
    let expected = json!([{ "host": "a", "jobs": 100, "killed": 8, "expected_killed": 2.5, "alternatives": "",
        "latest": MARCH + 91 * DAY + 3000,
        "p_value": 2.0 * 0.000_415_802_001_953_125, "q_value": 8.0 * 0.000_415_802_001_953_125 }]);
    assert_close(&folder.eval(&format!("{READ}.suspect_hosts()")), &expected, 1e-9);
}

#[test]
fn neighbours_are_not_named_for_a_bad_hosts_sake() {
    let named = |lists: &[&'static str]| {
        let others = ["p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z"];
        let folder = daily(&[lists, &others].concat(), |hosts, day| hosts.contains('m') && day % 3 == 0);
        folder.eval(&format!("{READ}.suspect_hosts().rows().map(|row| [row.host, row.alternatives])"))
    };
    assert_eq!(named(&["a,m", "b,m", "a", "b"]), json!([["m", ""]]));
    assert_eq!(named(&["m,n"]), json!([["m", "n"]]));
}

#[test]
fn failed_jobs_are_compared_with_the_same_users_other_jobs() {
    // They all start before any ends, so that none follows a failure.
    let of_user = |user, counts: [(&'static str, &'static str, usize); 4], lag: usize| {
        let jobs = counts.into_iter().flat_map(|(host, state, count)| std::iter::repeat_n((host, state), count));
        jobs.enumerate().map(move |(day, (host, state))| (user, state, day * DAY, 25 * DAY + day * 3600 + lag, host))
    };
    let first =
        of_user("u1", [("a", "FAILED", 8), ("a", "COMPLETED", 2), ("b", "FAILED", 0), ("b", "COMPLETED", 10)], 0);
    let second =
        of_user("u2", [("a", "FAILED", 3), ("a", "COMPLETED", 1), ("b", "FAILED", 2), ("b", "COMPLETED", 6)], 900);
    // Everything of this user's fails, on a host that nobody else has.
    let unlucky = (0..20).map(|day| ("u3", "FAILED", day * DAY, day * DAY + 500, "c"));
    let found = sacct(first.chain(second).chain(unlucky)).eval(&format!("{READ}.suspect_hosts()"));
    let expected = json!([{ "host": "a", "failed": 11, "expected_failed": 4.0 + 20.0 / 12.0,
        "p_value": 2.0 * 0.000_150_348_447_562_07 }]);
    assert_close(&found, &expected, 1e-9);
}

#[test]
fn the_examples_have_one_bad_node() {
    let code = r#"import "std/jobs" as jobs;
        jobs::report(read_jobs("examples/sacct.txt"), read_trace("examples/sacctmgr.txt")).suspects.host"#;
    assert_eq!(Folder::with_examples().eval(code), json!(["gpu29"]));
}
