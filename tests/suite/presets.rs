//! Other tools' formats, in and out.

use serde_json::{Value, json};

use crate::support::{Folder, assert_like};

/// Each interval as [host, start, end, state].
fn intervals(folder: &Folder, trace: &str) -> Value {
    folder.eval(&format!("{trace}.intervals().rows().map(|row| [row.host, row.start, row.end, row.state])"))
}

#[test]
fn google_machines_are_unknown_until_added_and_updates_change_nothing() {
    let folder = Folder::new();
    let events = "0,5,0,p=,0.5,0.25\n2000000,5,2,p=,1,0.25\n3000000,6,0,q=,1,\n4500000,5,1,p=,1,0.25\n9000000,5,0,p=,0.5,0.25\n9223372036854775807,6,1,q=,1,";
    folder.write("machine_events/part-00000-of-00001.csv", events);
    let expected = json!([["5", 0, 4.5, "up"], ["5", 4.5, 9, "down"], ["6", 3, 9, "up"]]);
    assert_like(&intervals(&folder, r#"read_trace("machine_events")"#), &expected);
    assert_like(
        &folder.eval(r#"read_trace("machine_events").per_host()"#),
        &json!([{ "platform": "p=", "memory": 0.25 }, { "cpu": 1, "memory": null }]),
    );
    folder.write("saved.csv", format!("sep=,\n{}", events.replacen("0.5", "about 0.5", 1).replace("3000000", "3e6")));
    assert_like(&intervals(&folder, r#"read_trace("saved.csv", #{ layout: "google" })"#), &expected);
    folder.fails(r#"read_trace("machine_events", #{ unit: "ms" })"#, &["`unit` has no meaning"]);
    folder
        .write("other.csv", "0,5,0,p,1,1\n9,5,3,p,1,1")
        .fails(r#"read_trace("other.csv", #{ layout: "google" })"#, &["line 2", "`3`"]);
}

#[test]
fn a_spot_series_is_up_while_anything_is_on_offer_each_at_its_own_step() {
    let folder = Folder::new();
    folder.write("spot/a.json", r#"{"metadata": {"gap_seconds": 10}, "data": [0, 2, 1, 0, 0, 4]}"#);
    folder.write("spot/b.json", r#"{"data": [1, 0], "metadata": {"gap_seconds": 25}}"#);
    let expected = json!([
        ["a", 0, 10, "down"],
        ["a", 10, 30, "up"],
        ["a", 30, 50, "down"],
        ["a", 50, 60, "up"],
        ["b", 0, 25, "up"],
        ["b", 25, 50, "down"]
    ]);
    assert_like(&intervals(&folder, r#"read_trace("spot")"#), &expected);
    assert_like(&folder.eval(r#"read_trace("spot").failure_times()"#), &json!([25, 30]));
}

pub const SLURM: &str = "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User
hpc||1970-01-01T00:00:00|Unknown||Cluster Registered TRES|
hpc|n1|1970-01-01T01:00:00|1970-01-01T01:30:00|DRAIN|\"NHC: ps | grep|root(0)
hpc|n1|1970-01-01T01:30:00|1970-01-01T02:00:00|DOWN*|Not responding|slurm(64030)
hpc|n2|1970-01-01T03:00:00|Unknown|DOWN|3.5\" disk|root(0)
";

#[test]
fn slurms_node_events_are_outages_with_their_reasons_as_typed() {
    let with_trailing_bars =
        SLURM.replace('\n', "|\n").replacen("NodeName|TimeStart|TimeEnd", "Node Name|Time Start|Time End", 1);
    for text in [SLURM, &with_trailing_bars] {
        let folder = Folder::new();
        folder.write("events.txt", text);
        let ran = folder
            .run(&[
                "eval",
                "--json",
                r#"read_trace("events.txt", #{ to: 14400 }).intervals().filter(|row| row.state == "down")"#,
            ])
            .ok();
        let expected = json!([
            { "host": "n1", "start": 3600, "end": 7200, "cause": "\"NHC: ps | grep" },
            { "host": "n2", "start": 10800, "end": 14400, "cause": "3.5\" disk", "censored": true },
        ]);
        assert_like(&serde_json::from_str(&ran.stdout).unwrap(), &expected);
        assert_eq!(ran.stderr, "");
    }
    let folder = Folder::new();
    folder.write("two.txt", SLURM.replace("hpc|n2", "gpu|n1"));
    assert_eq!(folder.eval(r#"read_trace("two.txt").hosts"#), json!(["gpu/n1", "hpc/n1"]));
    folder.write("cut.txt", "  Cluster  NodeName  TimeStart  TimeEnd\n--------- --------- ---------- --------\n");
    folder.fails(r#"read_trace("cut.txt")"#, &["sacctmgr -P"]);
}

fn reply(series: &[(Value, &[(u32, &str)])]) -> String {
    let result: Vec<Value> =
        series.iter().map(|(labels, values)| json!({ "metric": labels, "values": values })).collect();
    json!({ "status": "success", "data": { "resultType": "matrix", "result": result } }).to_string()
}

#[test]
fn a_prometheus_reply_is_probes_with_labels_as_attributes() {
    let folder = Folder::new();
    let labels = |name, job| json!({ "__name__": name, "instance": "a:9100", "job": job });
    let samples: &[(u32, &str)] = &[(0, "1"), (15, "0"), (30, "1"), (45, "NaN"), (90, "1")];
    folder.write("up.json", reply(&[(labels("up", "node"), samples)]));
    let expected = json!([
        ["a:9100", 0, 15, "up"],
        ["a:9100", 15, 30, "down"],
        ["a:9100", 30, 45, "up"],
        ["a:9100", 90, 105, "up"]
    ]);
    assert_like(&intervals(&folder, r#"read_trace("up.json")"#), &expected);
    assert_eq!(folder.eval(r#"read_trace("up.json").attributes"#), json!(["job"]));

    folder.write("jobs.json", reply(&[(labels("up", "node"), samples), (labels("up", "ipmi"), samples)]));
    folder.fails(r#"read_trace("jobs.json")"#, &["several series at once", "`job`"]);
    assert_eq!(
        folder.eval(r#"read_trace("jobs.json", #{ host: ["job", "instance"] }).hosts"#),
        json!(["ipmi/a:9100", "node/a:9100"])
    );

    folder.write("alarm.json", reply(&[(labels("node_failed", "node"), samples)]));
    folder.fails(r#"read_trace("alarm.json")"#, &["`up` and `down`"]);
    assert_like(&folder.eval(r#"read_trace("alarm.json", #{ down: 1 }).summary()"#), &json!({ "up": 15, "down": 45 }));
    folder.write(
        "now.json",
        r#"{"status":"success","data":{"resultType":"vector","result":[{"metric":{},"value":[1,"1"]}]}}"#,
    );
    folder.fails(r#"read_trace("now.json")"#, &["query_range"]);
}

#[test]
fn simgrid_hosts_are_on_until_their_files_say_otherwise() {
    let folder = Folder::new();
    let platform = r#"<?xml version='1.0'?><platform version="4.1"><zone id="z" routing="Full">
        <host id="a &amp; b" speed="1Gf" state_file="s/a.txt"><prop id="rack" value="r1"/><disk id="d"><prop id="size" value="1"/></disk></host>
        <host id="steady" speed="1Gf"/><link id="l" bandwidth="1Bps" state_file="s/loop.txt"/></zone></platform>"#;
    folder
        .write("p.xml", platform)
        .write("s/a.txt", "% remark\n\n2 0\n# another\n5.5\t1\n9 0")
        .write("s/loop.txt", "1 0\n2 1\nLOOPAFTER 3");
    let expected =
        json!([["a & b", 0, 2, "up"], ["a & b", 2, 5.5, "down"], ["a & b", 5.5, 8, "up"], ["steady", 0, 8, "up"]]);
    assert_like(&intervals(&folder, r#"read_trace("p.xml", #{ to: 8 })"#), &expected);
    assert_eq!(folder.eval(r#"read_trace("p.xml").attributes"#), json!(["rack"]));

    folder.fails(r#"read_trace("s", #{ layout: "simgrid" })"#, &["repeats without end", "`to`"]);
    folder.fails(r#"read_trace("s", #{ layout: "simgrid", to: 1e15 })"#, &["too many"]);
    for text in ["1 0\n2 1\nLOOPAFTER 3", "PERIODICITY 5\n1 0\n2 1"] {
        let failures = folder
            .write("loop.txt", text)
            .eval(r#"read_trace("loop.txt", #{ layout: "simgrid", to: 12 }).failure_times()"#);
        assert_like(&failures, &json!([1, 6, 11]));
    }
    for (text, words) in [("STOCHASTIC\nEXP 1 DET 0", "model"), ("5 0\n2 1", "must not fall"), ("5", "not a date")] {
        folder.write("bad.txt", text).fails(r#"read_trace("bad.txt", #{ layout: "simgrid" })"#, &[words]);
    }
}

#[test]
fn a_workload_log_gives_the_jobs_that_can_be_replayed() {
    let line = |job, submit, runtime, given, asked, status| {
        format!("{job} {submit} -1 {runtime} {given} -1 -1 {asked} -1 -1 {status} 3 1 -1 -1 -1 -1 -1\n")
    };
    let lines =
        [line(1, 50, 10, 4, 8, 1), line(2, 20, 30, -1, 2, 0), line(3, 60, -1, 4, 4, 5), line(1, 50, 6, 4, 8, 2)];
    let folder = Folder::new();
    folder.write("log.swf", format!("; UnixStartTime: 1000000000\n;\n\n{}", lines.concat()));
    let expected = json!([
        { "job": 2, "arrival": 20, "tasks": 2, "runtime": 30, "wait": null, "submitted": 1000000020 },
        { "job": 1, "arrival": 50, "tasks": 4, "runtime": 10, "user": 3 },
    ]);
    assert_like(&folder.eval(r#"read_jobs("log.swf")"#), &expected);
    folder.warns(r#"read_jobs("log.swf")"#, "left out 1 line of 4 for lack of");
    folder.write("cut.swf", lines[0].clone() + "2 70 -1 5").fails(r#"read_jobs("cut.swf")"#, &["line 2", "has 4"]);
    let half = lines[0].replacen(" 4 ", " 0.5 ", 1);
    folder.write("half.swf", half).fails(r#"read_jobs("half.swf")"#, &["line 1", "whole number"]);
    let replay = r#"simulate_broker(#{ clusters: [#{ nodes: 1000 }], jobs: jobs }).times"#;
    let waits = Folder::with_examples()
        .eval(&format!(r#"let jobs = read_jobs("examples/jobs.swf"); max(abs({replay} - jobs.runtime))"#));
    assert_eq!(waits, json!(0.0));
}

const LOG: &str = "host,rack,start,end,cause\na,r1,110,130,disk\nb,r2,120,150,\"=power, main\"\nb,r2,170,171.5,\n";
const FLAGS: [&str; 8] = ["--layout", "outages", "--attributes", "rack", "--from", "100", "--to", "200"];

fn converted(folder: &Folder, arguments: &[&str]) -> crate::support::Ran {
    folder.write("log.csv", LOG).run(&[&["convert", "log.csv"], arguments, &FLAGS].concat())
}

#[test]
fn opendc_gets_the_share_of_hosts_down_with_each_wait_counted_from_the_last_repair() {
    let folder = Folder::new();
    assert!(
        converted(&folder, &["f.parquet", "--as", "opendc", "--fleet", "4"])
            .ok()
            .stderr
            .contains("5 times for the trace's 3 outages")
    );
    let rows = folder.eval(r#"read_table("f.parquet").rows().map(|row| [row.failure_interval, row.failure_duration, row.failure_intensity])"#);
    assert_like(
        &rows,
        &json!([[10000, 10000, 0.25], [0, 10000, 0.5], [0, 20000, 0.25], [20000, 1500, 0.25], [28500, 0, 0.25]]),
    );
    let file = parquet::file::reader::SerializedFileReader::new(std::fs::File::open(folder.path("f.parquet")).unwrap())
        .unwrap();
    let schema = "message schema { required int64 failure_interval; required int64 failure_duration; required double failure_intensity; }";
    let metadata = parquet::file::reader::FileReader::metadata(&file);
    assert_eq!(*metadata.file_metadata().schema(), parquet::schema::parser::parse_message_type(schema).unwrap());
}

#[test]
fn each_export_holds_what_its_format_says_and_names_what_it_loses() {
    let folder = Folder::new();
    assert!(converted(&folder, &["t.avt"]).ok().stderr.contains("loses causes; attributes."));
    assert_eq!(folder.read("t.avt"), "a\t2\t 100 110 130 200\nb\t3\t 100 120 150 170 171.5 200\n");

    assert_eq!(converted(&folder, &["fta", "--as", "fta"]).ok().stderr, "");
    assert_eq!(folder.read("fta/node.tab"), "# node_id platform_id node_name rack\n0\t0\ta\tr1\n1\t0\tb\tr2\n");
    assert!(
        folder
            .read("fta/event_trace.tab")
            .contains("\n0\t0\t0\t0\ta\t1\t100\t110\tdisk\n1\t0\t0\t0\ta\t0\t110\t130\tNULL\n")
    );

    assert!(converted(&folder, &["grid", "--as", "simgrid"]).ok().stderr.contains("becomes 0; causes."));
    assert_eq!(folder.read("grid/host-0.txt"), "0 1\n10 0\n30 1\n100 1\n");
    let platform = folder.read("grid/platform.xml");
    let platform = roxmltree::Document::parse_with_options(
        &platform,
        roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() },
    )
    .unwrap();
    let hosts: Vec<_> =
        platform.descendants().filter_map(|node| node.attribute("id").zip(node.attribute("state_file"))).collect();
    assert_eq!(hosts, [("a", "host-0.txt"), ("b", "host-1.txt")]);
}

#[test]
fn convert_says_what_it_did_and_replaces_nothing_unasked() {
    let folder = Folder::new();
    let said = converted(&folder, &["t.parquet"]).ok().stdout;
    assert!(
        said.contains("Read 3 rows as outages") && said.contains("2 hosts") && said.contains("3 failures"),
        "{said}"
    );
    converted(&folder, &["t.parquet"]).failed_with(1, &["--force"]);
    converted(&folder, &["t.parquet", "--force"]).ok();
    converted(&folder, &["t.xlsx"]).failed_with(1, &["must end in"]);
    folder.run(&["convert", "log.csv", "u.csv"]).failed_with(1, &["--layout outages"]);

    converted(&folder, &["grid", "--as", "simgrid", "--fleet", "3"]).ok();
    converted(&folder, &["grid", "--as", "simgrid", "--force"]).ok();
    folder.write("grid/notes.md", "mine");
    converted(&folder, &["grid", "--as", "simgrid", "--force"]).failed_with(1, &["notes.md"]);
    assert_eq!(folder.list("grid"), ["host-0.txt", "host-1.txt", "notes.md", "platform.xml"]);
    assert_eq!(folder.list("."), ["grid", "log.csv", "t.parquet"]);
}

#[test]
fn a_fleet_of_groups_survives_a_file_and_the_call_that_repeats_the_reading() {
    let folder = Folder::new();
    folder.write("log.csv", LOG).write("racks.csv", "rack,count,from,to\nr1,3,100,140\nr2,2,115.0000000000001,200\n");
    let expected = json!([{ "rack": "r1", "hosts": 3, "up": 100, "down": 20 }, { "rack": "r2", "hosts": 2, "up": 138.5, "down": 31.5 }]);
    for fleet in [r#""racks.csv""#, r#"read_table("racks.csv")"#] {
        let trace = format!(r#"read_trace("log.csv", #{{ layout: "outages", attributes: "rack", fleet: {fleet} }})"#);
        let code = folder.eval(&format!("{trace}.reading.code"));
        assert_eq!(
            folder.eval(&format!("{}.intervals()", code.as_str().unwrap())),
            folder.eval(&format!("{trace}.intervals()"))
        );
        for (name, layout) in [("t.csv", "intervals"), ("t.parquet", "intervals"), ("fta", "fta")] {
            let reread = format!(
                r#"write_trace({trace}, "{name}", #{{ layout: "{layout}" }}); read_trace("{name}").summary(#{{ by: "rack" }})"#
            );
            assert_like(&folder.eval(&reread), &expected);
        }
    }
}

#[test]
fn days_read_as_seconds_draw_a_warning() {
    let folder = Folder::new();
    folder
        .write("log.csv", (0..60).fold("host,start,end\n".to_owned(), |text, day| format!("{text}a,{day},{day}.25\n")));
    folder.warns(r#"read_trace("log.csv", #{ layout: "outages" })"#, "unit: \"d\"");
    assert_eq!(folder.run(&["eval", r#"read_trace("log.csv", #{ layout: "outages", unit: "d" })"#]).ok().stderr, "");
}

#[test]
fn as_events_an_outage_of_no_length_is_lost_and_not_stretched() {
    let folder = Folder::new();
    folder.write("log.csv", "host,start,end\na,10,20\na,100,100\na,900,1000");
    folder.run(&["convert", "log.csv", "events.csv", "--layout", "outages", "--as", "events", "--to", "1100"]).ok();
    assert_like(
        &folder.eval(r#"read_trace("events.csv", #{ layout: "events" }).summary()"#),
        &json!({ "down": 110, "failures": 2 }),
    );
}

#[test]
fn doubts_about_prometheus_replies_are_passed_on() {
    let folder = Folder::new();
    let labels = json!({ "__name__": "up", "instance": "a" });
    folder
        .write("r/1.json", reply(&[(labels.clone(), &[(0, "1"), (60, "1")])]))
        .write("r/2.json", reply(&[(labels, &[(300, "1"), (600, "0")])]));
    folder.write("r/3.json", reply(&[]).replacen('{', r#"{"warnings": ["store down"], "#, 1));
    assert_like(&folder.eval(r#"read_trace("r").summary()"#), &json!({ "up": 600, "failures": 1 }));
    folder.warns(r#"read_trace("r", #{ step: 300 })"#, "store down");
    folder
        .write("bare.json", reply(&[(json!({ "instance": "a" }), &[(0, "1"), (60, "0")])]))
        .warns(r#"read_trace("bare.json")"#, "`down: 1`");
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    folder.write("real.csv", "old");
    std::fs::set_permissions(folder.path("real.csv"), std::fs::Permissions::from_mode(0o600)).unwrap();
    symlink("real.csv", folder.path("link.csv")).unwrap();
    converted(&folder, &["link.csv", "--force"]).ok();
    assert!(folder.read("real.csv").starts_with("host,start") && folder.path("link.csv").is_symlink());
    assert_eq!(folder.path("real.csv").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    converted(&folder, &["./log.csv", "--force"]).failed_with(2, &["input itself"]);
}
