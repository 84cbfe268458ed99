//! Cells, wrappings and other makers' files that could pass for something else.

use std::io::{Cursor, Write};

use serde_json::json;
use zip::write::SimpleFileOptions;

use crate::support::{Folder, ROOT, assert_like, gzip};

const OUTAGES: &str = r#"read_trace("log.csv", #{ layout: "outages" })"#;

fn fixture(name: &str) -> String {
    json!(format!("{ROOT}/tests/files/{name}")).to_string()
}

#[test]
fn a_value_that_a_spreadsheet_lost_is_no_comment_and_no_name() {
    let folder = Folder::new();
    folder.write("log.csv", "time,host,state,operations\n0,a,up,1\n########,a,down,1\n9,a,up,1\n");
    for read in
        [r#"read_trace("log.csv", #{ layout: "events" })"#, r#"read_usage("log.csv")"#, r#"read_work("log.csv")"#]
    {
        folder.fails(read, &["line 3", "widen the column"]);
    }
    assert_eq!(folder.eval(r#"read_table("log.csv").len()"#), json!(3));
    folder.write("log.csv", "host,start,end\na,0,1\n#REF!,2,3\n").fails(OUTAGES, &["line 3", "correct the formula"]);
    folder.write("log.csv", "########\nhost,start,end\na,0,1\n########,,\n## March, April, May\n#7,2,4\n");
    assert_eq!(folder.eval(&format!("{OUTAGES}.hosts")), json!(["#7", "a"]));
}

#[test]
fn invisible_characters_split_no_host() {
    let names = ["gpu-1", "\u{feff}gpu-1", "gpu-1\u{200b}", "gpu\u{200b}-1", "\u{202a}gpu-1\u{202c}", "gpu\u{ad}-1"];
    let rows: String = names.iter().zip(1..).map(|(name, time)| format!("{name},{time},5\n")).collect();
    let folder = Folder::new();
    folder.write(
        "log.csv",
        format!("host,time,operations\n{rows}\u{feff}\"host\",\"time\",\"operations\"\ngpu-1,7\u{200e},5\n"),
    );
    for hosts in [
        r#"read_trace("log.csv", #{ layout: "failures", fleet: ["gpu-1\u200b"] }).hosts"#,
        r#"read_usage("log.csv").hosts"#,
        r#"read_work("log.csv").trace.hosts"#,
        r#"read_table("log.csv").group_by("host", |rows| #{ n: rows.len() }).host"#,
    ] {
        assert_eq!(folder.eval(hosts), json!(["gpu-1"]), "{hosts}");
    }
}

#[test]
fn names_that_would_become_one_number_stay_text() {
    let folder = Folder::new();
    folder.write("jobs.csv", "JobID,user_id,load\n100.1,7,1.5\n100.10,8,1.50\n");
    let expected =
        json!([{"JobID": "100.1", "user_id": 7, "load": 1.5}, {"JobID": "100.10", "user_id": 8, "load": 1.5}]);
    assert_like(&folder.eval(r#"read_table("jobs.csv")"#), &expected);
}

#[test]
fn percentages_are_numbers_in_a_usage_file_unless_mixed_with_others() {
    let folder = Folder::new();
    folder.write("use.csv", "time;cpu\n0;3%\n10;12,5 %\n20;0\n");
    assert_like(&folder.eval(r#"read_usage("use.csv").series("cpu")"#), &json!([3, 12.5, 0]));
    folder
        .write("use.csv", "time,cpu\n0,3%\n10,0.04\n")
        .fails(r#"read_usage("use.csv")"#, &["line 3", "mixes percentages"]);
}

#[test]
fn a_day_starts_when_its_clocks_do() {
    // São Paulo went from 00:00 straight to 01:00, which was 03:00 UTC.
    let zone = r#"#{ timezone: "America/Sao_Paulo" }"#;
    let folder = Folder::new();
    assert_like(&folder.eval(&format!(r#"date("2015-10-18", {zone})"#)), &json!(1_445_137_200));
    folder.fails(&format!(r#"date("2015-10-18 00:30", {zone})"#), &["skipped"]);
}

fn zipped(files: &[(&str, &[u8])], method: zip::CompressionMethod) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_zip_of_one_file_is_that_file() {
    let (folder, csv) = (Folder::new(), b"host,start,end\na,0,5400\nb,6000,6300\n");
    let read = r#"read_trace("log.zip", #{ layout: "outages" }).summary().down"#;
    let [book, parquet] =
        ["pandas.xlsx", "pandas.parquet"].map(|name| std::fs::read(format!("{ROOT}/tests/files/{name}")).unwrap());
    for inner in [&csv[..], &gzip(csv), &book, &parquet] {
        let files =
            [("logs/", &b""[..]), ("logs/march", inner), ("__MACOSX/logs/._march", b"\0"), ("README.txt", b"Hi")];
        assert_like(&folder.write("log.zip", zipped(&files, zip::CompressionMethod::DEFLATE)).eval(read), &json!(5700));
    }
    let stored = |files: &[(&str, &[u8])]| zipped(files, zip::CompressionMethod::STORE);
    folder.write("log.zip", stored(&[("a.csv", csv), ("b.csv", csv)])).fails(read, &["`a.csv`, `b.csv`", "unpack"]);
    let mut damaged = stored(&[("a.csv", csv)]);
    let digit = damaged.windows(4).position(|bytes| bytes == b"5400").unwrap();
    damaged[digit] = b'1';
    folder.write("log.zip", damaged).fails(read, &["checksum"]);
}

#[test]
fn old_and_open_workbooks_are_read() {
    for name in ["xlwt.xls", "pandas.ods"] {
        let code = format!(
            r#"let t = read_trace({}, #{{ layout: "outages" }}); [t.hosts, t.from, t.summary().down]"#,
            fixture(name)
        );
        assert_like(&Folder::new().eval(&code), &json!([["b", "nœud"], 1_710_324_000, 5700]));
    }
    let folder = Folder::new();
    folder.write("log.xls", "host\tstart\tend\na\t0\t5\n");
    assert_eq!(folder.eval(r#"read_table("log.xls").len()"#), json!(1));
    folder.write("log.xls", "<html><table>").fails(r#"read_table("log.xls")"#, &["web page"]);
}

#[test]
fn a_broken_line_of_json_is_a_bad_row_to_every_reader() {
    let line = |time: u32| format!(r#"{{"host": "a", "time": {time}, "operations": 5}}"#);
    let lines = [r#"ions": 5}"#.into(), line(10), r#"{"host": "a", "ti"#.into(), line(20), "\0\0".into(), line(30)];
    let folder = Folder::new();
    folder.write("log.jsonl", lines.join("\n"));
    for (read, rows) in [
        (r#"read_trace("log.jsonl", #{ layout: "failures", BAD }).summary().failures"#, 3),
        (r#"read_usage("log.jsonl", #{ BAD }).samples().len()"#, 3),
        (r#"read_work("log.jsonl", #{ BAD }).summary().operations"#, 15),
        (r#"read_table("log.jsonl", #{ BAD }).len()"#, 3),
    ] {
        folder.fails(&read.replace("BAD", ""), &["line 1", "JSON is broken", "bad_rows"]);
        let skipping = read.replace("BAD", r#"bad_rows: "skip""#);
        folder.warns(&skipping, "3 bad rows of 6");
        assert_like(&folder.eval(&skipping), &json!(rows));
    }
}

#[test]
fn a_hint_keeps_its_empty_value_as_a_flag() {
    let folder = Folder::new();
    folder.write("log.json", r#"{"a": [{"x": 1}], "b": [{"x": 1}]}"#);
    folder.run(&["analyze", "log.json"]).failed_with(1, &["`--records \"\"`"]);
}

#[test]
fn a_recording_cut_inside_its_last_cell_loses_that_row() {
    let folder = Folder::new();
    let rounds = "time,host,cpu,memory,network,status\n0,a,1,2,3,ok\n10,a,1,2,3,ok\n20,a,1,2,3,";
    for (status, rows) in [("", 2), ("o", 2), ("http 5", 2), ("ok", 3), ("o\n", 3)] {
        folder.write("m.csv", format!("{rounds}{status}"));
        assert_eq!(
            folder.eval(r#"[read_usage("m.csv").samples().len(), read_table("m.csv").len()]"#),
            json!([rows, rows])
        );
    }
    folder.write("w.csv", "time,host,operations,task\n10,a,5,task-17-42\n20,a,5,task-17-42\n30,a,5,task-17-4");
    folder.warns(r#"read_work("w.csv")"#, "line 4: the last row is cut short");
}

#[test]
fn parquet_is_read_as_its_writers_meant_it() {
    let folder = Folder::new();
    let column = |file, name: &str| folder.eval(&format!("read_table({}).{name}", fixture(file)));
    assert_like(&column("fastparquet.parquet", "repair"), &json!([5400, 93_600]));
    assert_eq!(column("wide.parquet", "small"), json!([5.0, -300.0]));
    assert_eq!(column("wide.parquet", "large"), json!(["1267650600228229401496703205377", "1"]));
    assert_eq!(column("infinity.parquet", "end[0] == infinity()"), json!(true));
    // A typed duration has its own unit.
    let read = |file, options: &str| format!(r#"read_trace({}, #{{ layout: "outages", {options} }})"#, fixture(file));
    let typed = read("fastparquet.parquet", r#"duration: "repair", unit: "min""#);
    assert_like(&folder.eval(&format!("{typed}.summary().down")), &json!(99_000));
    for (file, hours_earlier) in [("int96.parquet", 9), ("int96-utc.parquet", 0)] {
        let from = folder.eval(&(read(file, r#"timezone: "Asia/Tokyo""#) + ".from"));
        assert_like(&from, &json!(1_710_324_000 - hours_earlier * 3600));
    }
    let mut bytes = std::fs::read(format!("{ROOT}/tests/files/checksums.parquet")).unwrap();
    assert_eq!(folder.write("log.parquet", &bytes).eval(r#"read_table("log.parquet").cause"#), json!(["disk", ""]));
    let letter = bytes.windows(4).position(|bytes| bytes == b"disk").unwrap();
    bytes[letter] = b'r';
    folder.write("log.parquet", bytes).fails(r#"read_table("log.parquet")"#, &["damaged", "checksum"]);
}

const SLURM: &str = "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n";

fn event(node: &str, start: &str, end: &str, state: &str, reason: &str) -> String {
    let time = |day: &str| if day.is_empty() { "Unknown".into() } else { format!("2025-{day}T00:00:00") };
    format!("hpc|{node}|{}|{}|{state}|{reason}|root(0)\n", time(start), time(end))
}

#[test]
fn slurms_sleeping_and_future_nodes_have_not_failed() {
    let rows = [
        event("", "03-01", "", "", "Cluster Registered TRES"),
        event("asleep", "03-02", "03-11", "IDLE~", "Powered down after SuspendTimeout"),
        event("future", "03-01", "03-05", "FUTR", "Future"),
        event("stuck", "03-03", "03-04", "DOWN~", "ResumeTimeout reached"),
        event("stuck", "03-04", "03-04", "IDLE", "node-update"),
        event("stuck", "03-04", "03-05", "DOWN*", "Not responding"),
        event("drained", "03-06", "03-09", "DRAIN*", "upgrade"),
    ];
    let folder = Folder::new();
    folder.write("events.txt", SLURM.to_owned() + rows.concat().as_str());
    let days = |options: &str| {
        folder.eval(&format!(
            r#"let t = read_trace("events.txt", #{{ {options} }}); let s = t.summary();
            [s.hosts, s.failures, to_days([s.up, s.down, s.unknown]), t.reading.warnings]"#
        ))
    };
    assert_like(&days(""), &json!([4, 2, [31, 5, 4], []]));
    assert_like(&days(r#"unknown: "drain""#), &json!([4, 1, [31, 2, 7], []]));
}

#[test]
fn slurms_older_open_events_do_not_stretch_the_window_in_silence() {
    let recent = event("n1", "10-02", "10-03", "DOWN", "a") + event("n2", "10-05", "10-06", "DOWN", "b").as_str();
    let (old, folder) = (event("n3", "01-01", "", "DRAIN", "retired"), Folder::new());
    let cluster = |start| event("", start, "", "", "Cluster Registered TRES");
    folder.write("events.txt", format!("{SLURM}{old}{}{recent}", cluster("10-01")));
    let code = r#"let t = read_trace("events.txt"); [format_date(t.from), t.summary().failures, t.reading.warnings]"#;
    assert_eq!(folder.eval(code), json!(["2025-10-01", 2, []]));
    for older in [old, cluster("01-01")] {
        folder.write("events.txt", format!("{SLURM}{older}{recent}")).warns(code, "`Start=`");
    }
}

#[test]
fn googles_trace_of_2019_has_other_numbers_and_named_columns() {
    let folder = Folder::new();
    let events = [(0, 1), (600, 3), (900, 2), (1000, 1), (2000, 2)];
    let object = |(time, kind)| {
        format!(
            r#"{{"machine_id":"5","time":"{time}000000","type":"{kind}","switch_id":"s","capacity":{{"cpus":0.5}}}}"#
        )
    };
    folder.write("events.json", events.map(object).join("\n"));
    folder.write("bare.csv", events.map(|(time, kind)| format!("{time}000000,5,{kind},,,\n")).concat());
    let expected = json!({"failures": 2, "up": 1900, "down": 100});
    assert_like(&folder.eval(r#"read_trace("events.json").summary()"#), &expected);
    assert_like(
        &folder.eval(r#"read_trace("events.json").per_host()"#),
        &json!([{"host": "5", "switch": "s", "cpu": 0.5}]),
    );
    assert_like(&folder.eval(r#"read_trace("bare.csv", #{ layout: "google" }).summary()"#), &expected);
}

#[test]
fn a_prometheus_label_that_changes_back_is_one_host() {
    let series = |mode: &str, times: &[u32], value: &str| {
        let values: Vec<_> = times.iter().map(|time| json!([time, value])).collect();
        json!({"metric": {"__name__": "up", "instance": "n1", "mode": mode}, "values": values})
    };
    let reply = |result| json!({"status": "success", "data": {"resultType": "matrix", "result": result}}).to_string();
    let folder = Folder::new();
    folder.write("up.json", reply([series("live", &[0, 60, 240], "1"), series("repair", &[120, 180], "0")]));
    assert_like(&folder.eval(r#"read_trace("up.json").summary()"#), &json!({"hosts": 1, "failures": 1, "down": 120}));
    assert_like(&folder.eval(r#"read_usage("up.json").series("up")"#), &json!([1, 1, 0, 0, 1]));
    folder.write("up.json", reply([series("a", &[0, 60, 120], "1"), series("b", &[30, 90], "0")]));
    folder.fails(r#"read_trace("up.json")"#, &["several series at once", "`only`"]);
    assert_like(&folder.eval(r#"read_trace("up.json", #{ only: #{ mode: "a" } }).summary().down"#), &json!(0));
}

#[test]
fn exports_stay_valid_and_keep_their_quiet_time() {
    let folder = Folder::new();
    let code = r#"
        let t = trace([#{ host: "a\uFFFEb", start: 10, end: 20 }], #{ layout: "outages", from: 0, to: 1000 });
        write_trace(t, "platform", #{ layout: "simgrid" });
        write_trace(t, "f.parquet", #{ layout: "opendc" });
        let rows = read_table("f.parquet");
        sum(rows.failure_duration * rows.failure_intensity) / sum(rows.failure_interval + rows.failure_duration)"#;
    assert_like(&folder.eval(code), &json!(0.01));
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = folder.read("platform/platform.xml");
    let platform = roxmltree::Document::parse_with_options(&xml, options).unwrap();
    assert!(platform.descendants().any(|node| node.attribute("id") == Some("a%EF%BF%BEb")));
}

#[test]
fn serial_dates_are_questioned_beside_long_durations_too() {
    let folder = Folder::new();
    folder.write("log.csv", "host,start,duration\na,45364.5,1h\nb,45365.25,26:00:30\n");
    folder.warns(r#"read_trace("log.csv", #{ layout: "outages" })"#, "serial dates");
    let t = folder.eval(r#"read_trace("log.csv", #{ layout: "outages", time_format: "serial" }).summary()"#);
    assert_like(&t, &json!({"failures": 2, "down": 3600 + 93_630}));
}

#[test]
fn letters_of_the_given_zone_settle_the_offset_even_in_the_repeated_hour() {
    let folder = Folder::new();
    let log = "start,end\n2025-03-09 01:00 EST,2025-03-09 04:00 EDT\n2025-11-02 01:10 EDT,2025-11-02 01:40 EST\n";
    let read =
        |zone| format!(r#"read_trace("log.csv", #{{ layout: "outages", timezone: "{zone}" }}).downtimes().values"#);
    assert_like(&folder.write("log.csv", log).eval(&read("America/New_York")), &json!([7200, 5400]));
    folder.fails(&read("Europe/Paris"), &["line 2", "goes by EST"]);
}

#[test]
fn an_end_of_zero_beside_unix_times_is_yet_to_come() {
    let folder = Folder::new();
    folder.write("log.csv", "host,start,end\na,1735689600,1735693200\nb,1735690000,0\n");
    let read = r#"read_trace("log.csv", #{ layout: "outages" }).downtimes()"#;
    assert_like(&folder.eval(read), &json!({"values": [3600, 3200], "censored": [false, true]}));
    folder.write("log.csv", "host,start,end\na,50,0\n").fails(read, &["before the start"]);
}
