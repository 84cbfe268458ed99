//! Files as people save them.

use serde_json::json;

use crate::support::{Folder, assert_like, gzip};

const CLEAN: &str =
    "host,start,end\nnœud,2024-03-13 10:00:00,2024-03-13 11:30:00\nb,2024-04-02 21:15:00,2024-04-02 21:20:00\n";
const TIMES: [&str; 4] = ["2024-03-13 10:00:00", "2024-03-13 11:30:00", "2024-04-02 21:15:00", "2024-04-02 21:20:00"];

fn reading(file: &str, options: &str) -> String {
    format!(r#"read_trace("{file}", #{{ layout: "outages", {options} }})"#)
}

#[track_caller]
fn reads_as_clean(name: &str, contents: impl AsRef<[u8]>, options: &str) {
    let outages = Folder::new()
        .write(name, &contents)
        .eval(&format!(r#"{}.intervals().filter(|row| row.state == "down")"#, reading(name, options)));
    // `date -u -d '2024-04-02 21:15' +%s` and so on.
    let expected = json!([{ "host": "b", "start": 1712092500, "end": 1712092800 }, { "host": "nœud", "start": 1710324000, "end": 1710329400 }]);
    assert_like(&outages, &expected);
}

#[track_caller]
fn refused(contents: impl AsRef<[u8]>, options: &str, words: &[&str]) {
    Folder::new().write("log.csv", contents).fails(&reading("log.csv", options), words);
}

fn with_times(separator: &str, times: [&str; 4]) -> String {
    TIMES.iter().zip(times).fold(CLEAN.replace(',', separator), |text, (clean, spelt)| text.replace(clean, spelt))
}

#[test]
fn the_shape_of_the_text_does_not_matter() {
    let quoted = |separator: &str| {
        CLEAN
            .lines()
            .map(|line| format!("\"{}\"\n", line.replace(',', &format!("\"{separator}\""))))
            .collect::<String>()
    };
    let variants = [
        CLEAN.to_owned(),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " | "),
        CLEAN.replace(',', ";\t"),
        CLEAN.replace(" ", "T").replace(',', "   "),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n\n  \n,,\n"),
        CLEAN.trim_end().to_owned(),
        quoted(","),
        quoted(", "),
        CLEAN.replace("host,start,end", "Node Name,START_TIME,End (UTC)"),
        format!("Outages, spring, 2024\n\"Exported\",2024-05-01,\n\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("# a remark\n# {CLEAN}# c,1,2\n"),
        format!("```csv\n{CLEAN}```\n"),
        CLEAN.repeat(2),
    ];
    variants.iter().for_each(|text| reads_as_clean("log.csv", text, ""));
    let split = CLEAN.replace(' ', ",").replace("start,end", "d1,t1,d2,t2");
    reads_as_clean("log.csv", split, r#"start: ["d1", "t1"], end: ["d2", "t2"]"#);
    reads_as_clean("log.csv", CLEAN.split_once('\n').unwrap().1, "host: 0, start: 1, end: 2");
    reads_as_clean(
        "log.csv",
        CLEAN.replace("host,start,end", "Box,Broke,Mended"),
        r#"host: "box", start: "BROKE", end: "Mended""#,
    );
}

#[test]
fn encodings_and_compression() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    reads_as_clean("log.txt", utf16, "");
    let windows = encoding_rs::WINDOWS_1252.encode(CLEAN).0;
    reads_as_clean("log.csv", &windows, r#"encoding: "windows-1252""#);
    refused(&windows, "", &["line 2", "encoding"]);

    let (first, second) = CLEAN.as_bytes().split_at(30);
    reads_as_clean("LOG.CSV.GZ", [gzip(first), gzip(second)].concat(), "");
    Folder::new()
        .write("log.csv.gz", &gzip(CLEAN.as_bytes())[..50])
        .fails(&reading("log.csv.gz", ""), &["log.csv.gz", "incomplete"]);
}

#[test]
fn spellings_of_time() {
    let cases = [
        (",", ["13/03/2024 10:00", "13/03/2024 11:30", "02/04/2024 21:15", "02/04/2024 21:20"], ""),
        (",", ["3/13/24 10:00 AM", "3/13/24 11:30 AM", "4/2/24 9:15 PM", "4/2/24 9:20 PM"], ""),
        (
            ",",
            ["2024-03-13T11:00+01:00", "2024-03-13T11:30:00Z", "2024-04-02 23:15:00 +0200", "2 Apr 2024 21:20 UTC"],
            "",
        ),
        (
            ",",
            ["2024-03-13 11:00", "2024-03-13 12:30", "2024-04-02 23:15", "2024-04-02 23:20"],
            r#"timezone: "Europe/Paris""#,
        ),
        (",", ["202403131000", "202403131130", "202404022115", "202404022120"], r#"time_format: "%Y%m%d%H%M""#),
        (
            ";",
            ["45364,41666666667", "45364,47916666667", "45384,88541666667", "45384,88888888889"],
            r#"time_format: "serial""#,
        ),
        (",", ["1710324000000", "1710329400000", "1712092500000", "1.7120928e12"], r#"unit: "ms""#),
        (";", ["1710324000", "1710329400,0", "1.712.092.500", "1 712 092 800,00"], ""),
    ];
    for (separator, times, options) in cases {
        reads_as_clean("log.csv", with_times(separator, times), options);
    }
}

#[test]
fn the_last_date_can_settle_the_order_of_the_first() {
    let text = format!("host,start,end\n{}b,13/04/2024,14/04/2024\n", "a,01/04/2024,02/04/2024\n".repeat(500));
    let summary = Folder::new().write("log.csv", text).eval(&format!("{}.summary()", reading("log.csv", "")));
    assert_like(&summary, &json!({ "down": 2 * 86_400 }));
}

#[test]
fn what_has_two_readings_names_the_option_that_settles_it() {
    refused(
        "host,start,end\na,03/04/2024 10:00,03/04/2024 11:00\n",
        "",
        &["line 2", r#"time_format: "%d/%m/%Y %H:%M""#],
    );
    refused(
        "host,start,end\na,13/04/2024,13/04/2024\na,04/14/2024,04/14/2024\n",
        "",
        &["line 2", "line 3", "time_format"],
    );
    refused("host;start;end\na;1.200;1.500\n", "", &["`1.200`", "decimal"]);
    refused("host,start,end\na,\"1,200\",\"1,500\"\n", "", &["`1,200`", "decimal"]);
    refused("host,start,end\na,20240313,20240402\n", "", &["time_format"]);
    refused("a,100,oops\nb,300,400\nc,500,600\n", "host: 0, start: 1, end: 2", &["header: false"]);
    refused(CLEAN, "from: 20240301", &["seconds from 1970"]);
    refused("host,start_ms,end_ms\na,1,2\n", "", &[r#"unit: "ms""#]);
    refused("node_id,node_name,start,end\n1,a,1,2\n", "", &["`node_id`, `node_name`", "`host` option"]);

    let folder = Folder::new();
    folder.write("spans.csv", CLEAN).fails(r#"read_trace("spans.csv")"#, &["outages", "sessions"]);
    folder.write("instants.csv", "host,time,failed\na,0,0\na,5,1\na,9,0\n");
    folder.fails(r#"read_trace("instants.csv", #{ state: "failed" })"#, &["events", "probes", "faults"]);
    folder.fails(r#"read_trace("instants.csv", #{ state: "failed", layout: "events" })"#, &["`up` and `down`"]);
    assert_eq!(
        folder.eval(r#"read_trace("instants.csv", #{ state: "failed", layout: "events", down: 1 }).summary().down"#),
        json!(4.0)
    );
}

#[test]
fn a_likely_slip_draws_a_warning() {
    let warns = |text: &str, word| Folder::new().write("log.csv", text).warns(&reading("log.csv", ""), word);
    warns("host,start,end\na,1710324000000,1710329400000\n", r#"unit: "ms""#);
    warns("host,start,end\na,45364.25,45364.5\n", "serial");
    warns("host,start,hour,end\na,2024-01-01,03:00,2024-01-03\n", "give both in the `start` option");
    warns("host,start,end\na,1,2\nTotal,1,2\n", "row of totals");
    warns("host,start,end\n1,1,2\n1.0,3,4\n", "two hosts");
    warns("box,start,end\na,1,2\n", "`box`");
    warns("host,start,end,state\na,1,2,up\na,2,3,down\n", "intervals");
}

#[test]
fn every_reader_warns_of_one_host_spelt_in_two_ways() {
    let readers = [
        (r#"read_trace("a.csv", #{ layout: "events" })"#, "host,time,state", "up"),
        (r#"read_usage("a.csv")"#, "host,time,cpu", "1"),
        (r#"read_work("a.csv")"#, "host,time,operations", "1"),
    ];
    let spellings = [("web", "Web"), ("WEB", "Web"), ("web", "web."), ("web", "ｗｅｂ"), ("caf\u{e9}", "cafe\u{301}")];
    for (reader, header, value) in readers {
        for (one, other) in spellings {
            let text =
                format!("{header}\n{one},10,{value}\n{one},20,{value}\n{other},30,{value}\n{other},40,{value}\n");
            Folder::new().write("a.csv", &text).warns(reader, "count as two hosts");
        }
    }
}

#[test]
fn a_bad_row_is_located_whatever_the_line_ending() {
    let text = "A title\n\nhost,start,end,cause\na,1,2,\"two\nlines\"\n\na,soon,4,x\n";
    for ending in ["\n", "\r\n", "\r"] {
        refused(text.replace('\n', ending), "", &["log.csv, line 7", "`start`", "`soon`"]);
    }
    refused("host,start,end\na,1,2\na,3,5,4,5\n", "", &["line 3", "5 cells"]);
    refused("host,start,end\na,1,2\na,3", "", &["line 3", "before column `end`"]);
    refused("host,start,end\na,1,2\n,3,4\n", "", &["line 3", "host is missing"]);
    refused("host,start,end\na,1,2\na,2024-01-01,2024-01-02\n", "", &["line 3", "is a date"]);
    refused("host,start,end,cause\na,1,2,x\na,3,4,\"5 inch\na,5,6,y\n", "", &["line 3", "never closes"]);
    refused(
        "host,start,end\na,2024-03-31 02:30,2024-03-31 04:00\n",
        r#"timezone: "Europe/Paris""#,
        &["line 2", "clocks skipped"],
    );
    refused("", "", &["log.csv", "empty"]);
    refused("host,start,end\n", "", &["log.csv", "no rows"]);
}

#[test]
fn skipped_rows_are_counted_and_leave_no_mark() {
    let folder = Folder::new();
    folder.write("log.csv", "host,start,end\na,10,20\nb,0,x\na,15,30\n");
    let code = format!("let t = {}; [t.hosts, t.from, t.reading]", reading("log.csv", r#"bad_rows: "skip""#));
    assert_like(&folder.eval(&code), &json!([["a"], 10, { "rows": 3, "skipped": 1, "merged": 1 }]));
    folder.warns(&code, "skipped 1 bad row of 3");
}

#[test]
fn an_outage_can_span_the_hour_that_repeats() {
    let folder = Folder::new();
    folder.write("log.csv", "host,start,end\na,2024-10-27 02:50,2024-10-27 02:10\n");
    let t = reading("log.csv", r#"timezone: "Europe/Paris""#);
    let down = format!(r#"[{t}.summary().down, {t}.window("2024-10-27 00:00", "2024-10-27 02:55").summary().down]"#);
    assert_eq!(folder.eval(&down), json!([1200.0, 300.0]));
}

#[test]
fn without_a_host_column_each_file_is_a_host() {
    let folder = Folder::new();
    folder
        .write("logs/db.example.org.csv", "start,end\n0,10\n")
        .write("logs/web.csv", "END;START\n50;20\n")
        .write("logs/idle.csv", "start,end\n");
    folder.write("logs/README.md", "About these logs");
    let expected =
        json!([{ "host": "db.example.org", "down": 10 }, { "host": "idle", "down": 0 }, { "host": "web", "down": 30 }]);
    for path in ["logs", "logs/*.csv"] {
        assert_like(&folder.eval(&format!("{}.per_host()", reading(path, ""))), &expected);
    }
    folder.write("logs/old/web.csv", "start,end\n5,6\n").warns(&reading("logs", ""), "logs/**/*");
    let hosts = folder.eval(&format!("{}.hosts", reading("logs/**/web.csv", "")));
    assert_eq!(hosts.to_string().replace("\\\\", "/"), r#"["logs/old/web.csv","logs/web.csv"]"#);
}

#[test]
fn a_matrix_has_a_column_per_host() {
    let folder = Folder::new();
    folder.write("m.csv", ",time,1,2,\n0,0,up,0,\n1,60,DOWN,,\n2,120,1.0,true,\n");
    let expected = json!([{ "host": "1", "up": 120, "down": 60, "failures": 1 }, { "host": "2", "up": 60, "down": 60, "unknown": 60, "failures": 0 }]);
    assert_like(&folder.eval(r#"read_trace("m.csv").per_host()"#), &expected);
}

pub const EVENTS: &str =
    "# event_id component_id node_id platform_id node_name event_type event_start_time event_stop_time event_end_reason
    0\t    0\t    1\t    5\t  twin\t    1\t   0\t  40.5\t  4001
    1\t    0\t    1\t    5\t  twin\t    0\t40.5\t    50\t  NULL
    0\t    0\t    2\t    5\t  twin\t    1\t  10\t    50\t  NULL
    0\t    0\t    3\t    5\t  solo\t    0\t  20\t    20\t  NULL
";

#[test]
fn archive_hosts_are_told_apart_by_number() {
    let expected = json!([
        { "host": "solo", "failures": 1, "unknown": 50, "node_location": "" },
        { "host": "twin [5.1.0]", "failures": 1, "up": 40.5, "down": 9.5, "node_location": "east wing" },
        { "host": "twin [5.2.0]", "failures": 0, "up": 40, "node_location": "west" },
    ]);
    let edited_by_hand =
        EVENTS.replace("# ", "").replace(" event", "\tevent").replace('\n', "\t\r\n").replace("twin\t", "twin\t\t");
    for events in [EVENTS, &edited_by_hand, EVENTS.split_once('\n').unwrap().1] {
        let folder = Folder::new();
        folder.write("fta/event_trace.tab.gz", gzip(events.as_bytes()));
        folder.write("fta/node.tab", "# node_id platform_id node_name node_location notes\n1\t5\ttwin\teast wing\tNULL\n2\t5\ttwin\twest\tNULL\n");
        assert_like(&folder.eval(r#"read_trace("fta").per_host()"#), &expected);
        assert_eq!(
            folder.eval(r#"let t = read_trace("fta"); [t.attributes, t.downtimes(#{ cause: 4001 }).values]"#),
            json!([["node_location"], [9.5]])
        );
    }
    Folder::new()
        .write("e.tab", EVENTS.replace("  40.5\t  4001", "later\t4001"))
        .fails(r#"read_trace("e.tab")"#, &["e.tab, line 2", "`later`"]);
}

#[test]
fn avt_lines_are_sessions() {
    let folder = Folder::new();
    folder
        .write("p.avt", "# peers\na\t2\t 0 10  30 100\n\nb 0\nc 1 50 60\n")
        .write("short.avt", "a 1 0 5\nb 2 0 10 30\n");
    assert_like(
        &folder.eval(r#"read_trace("p.avt").summary()"#),
        &json!({ "hosts": 3, "up": 90, "down": 60, "unknown": 150, "failures": 2 }),
    );
    folder.fails(r#"read_trace("short.avt")"#, &["line 2", "2 sessions", "3 times"]);
}

#[test]
fn a_lossy_layout_says_what_it_loses() {
    let folder = Folder::new();
    let t = r#"trace([#{ host: "a", start: 10, end: 20 }, #{ host: "a", start: 90 }], #{ layout: "outages", from: 0, to: 100, fleet: 2 })"#;
    folder.warns(
        &format!(r#"write_trace({t}, "out.csv", #{{ layout: "outages" }})"#),
        "loses the window; the hosts that have no row",
    );
    assert_eq!(folder.read("out.csv"), "host,start,end\na,10,20\na,90,\n");
}

#[test]
fn an_endless_line_is_refused() {
    let megabyte = gzip(&[b'x'; 1 << 20]);
    Folder::new()
        .write("log.csv.gz", megabyte.repeat(100))
        .fails(&reading("log.csv.gz", ""), &["longer than the limit"]);
}
