//! Reading usage series, and what is made from them.

use serde_json::{Value, json};

use crate::support::{Folder, assert_like, fails, gives};

fn samples(folder: &Folder, arguments: &str) -> Value {
    folder.eval(&format!("read_usage({arguments}).samples()"))
}

fn series(text: &str, options: &str) -> Value {
    Folder::new().write("a.csv", text).eval(&format!(r#"read_usage("a.csv", #{{ {options} }}).series("cpu")"#))
}

fn reply(series: &[(&str, &str)]) -> String {
    let result: Vec<String> =
        series.iter().map(|(labels, values)| format!(r#"{{"metric": {{{labels}}}, "values": [{values}]}}"#)).collect();
    format!(r#"{{"status": "success", "data": {{"resultType": "matrix", "result": [{}]}}}}"#, result.join(","))
}

#[test]
fn every_layout_gives_the_same_samples() {
    let row = |host, time, cpu: Option<f64>| json!({"host": host, "time": time, "cpu": cpu});
    let expected = json!([
        row("a", 0, Some(1.5)),
        row("a", 15, None),
        row("a", 30, Some(3.0)),
        row("b", 0, Some(4.0)),
        row("b", 15, Some(5.0)),
        row("b", 30, Some(6.0)),
    ]);
    let folder = Folder::new();
    folder
        .write("long.csv", "host,time,cpu,site\nb,30,6,x\na,0,1.5,y\na,30,3,y\nb,0,4,x\nb,15,5,x\n")
        .write(
            "excel.csv",
            "Free cores\n\nNODE;Timestamp;CPU\r\na;0;1,5\r\na;15;\r\n;;\r\na;30;3\r\nb;0;4\r\nb;15;5\r\nb;30;6\r\n",
        )
        .write("index.csv", ",host,time,cpu\n0,a,0,1.5\n1,a,30,3\n2,b,0,4\n3,b,15,5\n4,b,30,6\n")
        .write("cpu.csv", "time,a,b\n0,1.5,4\n15,NA,5\n30,3,6\n")
        .write("tidy.csv", "time,host,metric,value\n0,a,cpu,1.5\n30,a,cpu,3\n0,b,cpu,4\n15,b,CPU,5\n30,b,cpu,6\n")
        .write("each/a.csv", "time,cpu\n0,1.5\n30,3\n")
        .write("each/b.csv", "time,cpu\n0,4\n15,5\n30,6\n")
        .write("bare/a", "8.5\nNA\n7\n")
        .write("bare/b", "6\n5\n\n4\n");
    let (a, b) = (r#""__name__": "cpu", "instance": "a""#, r#""__name__": "cpu", "instance": "b""#);
    folder.write(
        "reply.json",
        reply(&[(a, r#"[0, "1.5"], [15, "NaN"], [30, "3"]"#), (b, r#"[0, "4"], [15, "5"], [30, "6"]"#)]),
    );
    for arguments in [
        r#""long.csv""#,
        r#""excel.csv""#,
        r#""index.csv""#,
        r#""cpu.csv", #{ layout: "wide" }"#,
        r#""tidy.csv""#,
        r#""each""#,
        r#""bare", #{ step: 15, resources: #{ cpu: #{ capacity: 10, used: 0 } } }"#,
        r#""reply.json""#,
    ] {
        assert_eq!(
            samples(&folder, arguments).to_string().replace(".0", ""),
            expected.to_string().replace(".0", ""),
            "{arguments}"
        );
    }
    let again =
        r#"write_table(read_usage("long.csv").samples(), "again.csv"); usage(read_table("again.csv")).samples()"#;
    assert_like(&folder.eval(again), &expected);
}

#[test]
fn two_readings_are_an_error_that_names_the_option() {
    let refused =
        |text: &str, words: &[&str]| Folder::new().write("a.csv", text).fails(r#"read_usage("a.csv")"#, words);
    refused("time,gpu-01,gpu-02\n0,1,2\n15,1,2\n", &["layout: \"wide\"", "`gpu-01`"]);
    refused("1\n2\n3\n", &["`step`"]);
    refused("0,1\n15,2\n", &["no header", "time: 0"]);
    refused("time,cpu\n0,1\n0,2\n15,1\n15,2\n", &["several hosts", "`duplicates`"]);
    for [column, a, b] in [["rack", "a", "b"], ["target", "10.0.0.1", "10.0.0.2"], ["Node No", "1", "2"]] {
        refused(
            &format!("time,{column},cpu\n0,{a},1\n7,{b},2\n15,{a},1\n22,{b},2\n"),
            &[&format!("host: \"{column}\"")],
        );
    }
    refused("time_ms,cpu\n0,1\n15000,2\n", &["unit: \"ms\""]);
    refused("time;cpu\n0;1.200\n15;3\n", &["decimal"]);
    refused("time,cpu\n0,1\n15,oops\n30,2\n", &["line 3", "`oops`"]);
    refused("time,cpu\n0,12 MB\n15,14 MB\n", &["without a unit"]);
    refused("time,cpu\n0,\n15,NA\n", &["all gaps"]);
    refused("time,cpu\n0,1\n1700000000,1\n1700000001,1\n1700000002,1\n", &["stray time"]);
}

#[test]
fn what_is_free_is_capacity_less_use_and_never_negative() {
    let text = "time,size,used,more\n0,8,3,1\n15,0,0,0\n30,4,5,0\n45,4,,1\n";
    assert_like(&series(text, r#"resources: #{ cpu: #{ capacity: "SIZE", used: "used" } }"#), &json!([5, 0, 0, null]));
    assert_like(
        &series(text, r#"resources: #{ cpu: #{ capacity: 10, used: [2, "more"] } }"#),
        &json!([6, 10, 5, null]),
    );
    assert_like(&series(text, "resources: #{ cpu: #{ capacity: 1.0, used: 3 } }"), &json!([0, 1, 1, 0]));
    let doubtful = r#"read_usage("a.csv", #{ resources: #{ cpu: #{ capacity: 1, used: 2 } } })"#;
    Folder::new().write("a.csv", text).warns(doubtful, "read as the column `size`");
}

#[test]
fn jitter_and_drift_lose_no_probe() {
    // The clock runs 0.3% slow, so it passes every phase, and each probe is up to a fifth of a step off.
    let code = "let n = 5000;
        let times = vector(0..n) * 300.9 + uniform(-60, 60).sample(n);
        let kept = vector(0..n) % 100 != 50;
        let u = usage(#{ time: times[kept], cpu: vector(0..n)[kept] }, #{ step: 300 });
        let cpu = u.series(\"cpu\");
        [cpu.len(), sum(cpu == vector(0..n)), all(u.samples().time[kept] == times[kept])]";
    gives!(code, [5000, 4950, true]);
}

#[test]
fn repeats_are_joined_as_asked() {
    let text = "time,cpu\n0,1\n0,1\n15,6\n15,2\n15,4\n30,3\n45,3\n";
    for (rule, value) in [("mean", 4), ("first", 6), ("last", 4), ("min", 2), ("max", 6)] {
        assert_like(&series(text, &format!("duplicates: \"{rule}\"")), &json!([1, value, 3, 3]));
    }
    let folder = Folder::new();
    folder.write("a.csv", text).warns(r#"read_usage("a.csv")"#, "in 1 step of 15 s");
    folder.fails(r#"read_usage("a.csv", #{ duplicates: "error" })"#, &["different values"]);
}

#[test]
fn series_that_would_mislead_draw_a_warning() {
    let tidy: String = (0..12)
        .map(|i| format!("{i},a,cpu,1\n{}", if i % 4 == 0 { format!("{i},a,memory,1\n") } else { String::new() }))
        .collect();
    Folder::new()
        .write("a.csv", format!("time,host,metric,value\n{tidy}"))
        .warns(r#"read_usage("a.csv")"#, "`memory` has far fewer");
    let counter = reply(&[(r#""__name__": "seconds_total", "instance": "a""#, r#"[0, "1"], [9, "2"]"#)]);
    Folder::new().write("a.json", counter).warns(r#"read_usage("a.json")"#, "rate()");
}

#[test]
fn a_bare_column_may_have_decimal_commas() {
    assert_like(&series("1,5\n2,25\n3\n", r#"step: 15, decimal: ",", resources: #{ cpu: 0 }"#), &json!([1.5, 2.25, 3]));
}

#[test]
fn a_row_cut_short_at_the_end_is_no_sample() {
    assert_like(&series("time,cpu,status\n0,125,ok\n15,126,ok\n30,1", ""), &json!([125, 126]));
}

#[test]
fn prometheus_replies_that_cannot_be_series_say_why() {
    let refused =
        |text: &str, words: &[&str]| Folder::new().write("a.json", text).fails(r#"read_usage("a.json")"#, words);
    let cores = reply(&[
        (r#""instance": "a", "cpu": "0""#, r#"[0, "1"], [9, "1"]"#),
        (r#""instance": "a", "cpu": "1""#, r#"[0, "2"]"#),
    ]);
    refused(&cores, &["several series", "`cpu`"]);
    let by_core = r#"read_usage("a.json", #{ host: ["instance", "cpu"] }).hosts"#;
    assert_like(&Folder::new().write("a.json", &cores).eval(by_core), &json!(["a/0", "a/1"]));
    refused(&reply(&[(r#""node": "a""#, r#"[0, "1"]"#)]), &["no label `instance`", "`node`"]);
    refused(&reply(&[]), &["matched nothing"]);
    refused(r#"{"status": "error", "errorType": "bad_data", "error": "parse error"}"#, &["parse error"]);
    refused(r#"{"data": {"resultType": "vector", "result": [{"metric": {}, "value": [1, "1"]}]}}"#, &["query_range"]);
}

#[test]
fn resampling_skips_lost_probes() {
    let u = "usage(#{ cpu: [1, 3, (), 8, (), (), 5] }, #{ step: 15, from: 100 })";
    gives!(&format!("{u}.resample(30).samples()"), [
        {"time": 100, "cpu": 2}, {"time": 130, "cpu": 8}, {"time": 160, "cpu": null}, {"time": 190, "cpu": 5},
    ]);
    gives!(&format!(r#"{u}.resample(60, #{{ summary: "min" }}).series("cpu")"#), [1, 5]);
    gives!(&format!(r#"{u}.window(115, 160).series("CPU")"#), [3, null, 8]);
    gives!(&format!("{u}.summary()"), [{"samples": 4, "lost": 3.0 / 7.0, "mean": 4.25, "min": 1, "max": 8}]);
    fails(&format!("{u}.resample(5)"), &["invent samples"]);
    fails(&format!("join_usage([{u}, {u}])"), &["two hosts named"]);
}

#[test]
fn regimes_and_chains_have_their_lengths_and_shares() {
    gives!("regime_series(7, #{ lengths: [2, 1], levels: [0, 5] })", [0, 0, 5, 0, 0, 5, 0]);
    let chain =
        "let flags = two_state_chain(400000, #{ enter: 0.15, stay: 0.55 }); [mean(flags), mean(run_lengths(flags))]";
    gives!(chain, within 0.02, [0.25, 1.0 / 0.45]);
    gives!("two_state_chain(4, #{ enter: [0, 1, 0, 0], stay: [0, 0, 1, 0] })", [false, true, true, false]);
}
