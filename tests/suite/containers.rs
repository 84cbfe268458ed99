//! JSON, workbooks, Parquet, compression and pipes. The files in `tests/files` were saved by other tools.

use std::io::Write;

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::{Value, json};

use crate::support::{Folder, ROOT, assert_like, gzip};

const RECORDS: [&str; 2] = [
    r#"{"host": "nœud", "start": "2024-03-13 10:00:00", "end": "2024-03-13 11:30:00", "cause": "disk"}"#,
    r#"{"end": "2024-04-02T21:20:00Z", "start": "2024-04-02T21:15:00Z", "host": "b", "cause": null}"#,
];

pub fn saved(name: &str) -> Vec<u8> {
    std::fs::read(format!("{ROOT}/tests/files/{name}")).unwrap()
}

fn reading(name: &str, options: &str) -> String {
    format!(r#"read_trace("{name}", #{{ layout: "outages", {options} }})"#)
}

fn outages(name: &str, options: &str) -> String {
    format!(r#"{}.intervals().filter(|row| row.state == "down")"#, reading(name, options))
}

fn the_log() -> Value {
    // `date -u -d '2024-04-02 21:15' +%s` and so on.
    json!([
        { "host": "b", "start": 1712092500, "end": 1712092800, "cause": "" },
        { "host": "nœud", "start": 1710324000, "end": 1710329400, "cause": "disk" },
    ])
}

#[track_caller]
fn holds_the_log(name: &str, contents: impl AsRef<[u8]>, options: &str) {
    let ran = Folder::new().write(name, contents).run(&["eval", "--json", &outages(name, options)]).ok();
    assert_eq!(ran.stderr, "", "{name}");
    assert_like(&serde_json::from_str(&ran.stdout).unwrap(), &the_log());
}

#[track_caller]
fn refused(name: &str, contents: impl AsRef<[u8]>, options: &str, words: &[&str]) {
    Folder::new().write(name, contents).fails(&reading(name, options), words);
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

#[test]
fn what_pandas_and_polars_save_is_read_plain_or_compressed_whatever_its_name() {
    let json = ["records", "columns", "index", "split", "table"].map(|orient| format!("pandas-{orient}.json"));
    let binary = ["pandas.parquet", "int96.parquet", "polars.parquet", "pandas.xlsx"];
    for name in json.iter().map(String::as_str).chain(binary) {
        let bytes = saved(name);
        holds_the_log(name, &bytes, "");
        holds_the_log(&format!("{}.GZ", name.to_uppercase()), gzip(&bytes), "");
        holds_the_log("download", zstd(&bytes), "");
    }
}

#[test]
fn a_parquet_time_takes_the_zone_only_if_it_has_none_of_its_own() {
    holds_the_log("log.parquet", saved("polars.parquet"), r#"timezone: "Europe/Paris""#);
    let start = |name| {
        Folder::new().write(name, saved(name)).eval(&format!("{}.from", reading(name, r#"timezone: "Europe/Paris""#)))
    };
    assert_eq!(start("pandas.parquet"), json!(1710320400.0));
}

#[test]
fn each_parquet_type_keeps_its_value() {
    let folder = Folder::new();
    folder.write("d.parquet", saved("duckdb.parquet"));
    let first = json!({ "day": "2024-03-13", "clock": "10:00:00", "wide": -17103240, "large": 4e9, "tenth": 0.1, "id": "a0eebc999c0b4ef8bb6d6bb9bd380a11" });
    assert_like(&folder.eval(r#"read_table("d.parquet")[0]"#), &first);
    folder.warns(r#"read_table("d.parquet")"#, "lists or maps are not read: `list`");
    assert_eq!(
        folder.eval(&format!("{}.from", reading("d.parquet", r#"start: ["day", "clock"]"#))),
        json!(1710324000.0)
    );
}

#[test]
fn a_table_comes_back_from_parquet_and_json() {
    let table = r#"table([#{ n: 1, x: 0.1 + 0.2, ok: true, name: "=a" }, #{ n: 2, x: (), ok: (), name: "007" }, #{ n: 3, x: -1e300, ok: false, name: "é" }])"#;
    let expected = json!([{ "n": 1, "x": 0.30000000000000004, "ok": true, "name": "=a" }, { "x": null, "ok": null, "name": "007" }, { "x": -1e300, "ok": false }]);
    for name in ["t.parquet", "t.json", "t.json.gz", "t.csv.zst"] {
        crate::support::assert_close(
            &Folder::new().eval(&format!(r#"write_table({table}, "{name}"); read_table("{name}")"#)),
            &expected,
            0.0,
        );
    }
}

#[test]
fn json_records_may_be_lines_wrapped_or_nested() {
    let [first, second] = RECORDS;
    holds_the_log("log.jsonl", format!("\u{feff}{first}\r\n\r\n{{}}\n{second}"), "");
    holds_the_log("log.json", format!("{first}\n{second}\n"), "");
    holds_the_log("pages.json", format!("[{first}]\n[]\n[{second}]"), "");
    holds_the_log(
        "log.json",
        format!(r#"{{"count": 2, "tags": ["x"], "data": {{"items": [{first}, {second}]}}}}"#),
        "",
    );
    let utf16: Vec<u8> = format!("\u{feff}[{first},{second}]").encode_utf16().flat_map(u16::to_le_bytes).collect();
    holds_the_log("log.txt", utf16, "");
    let by_column = r#"{"host": ["nœud", "b"], "start": [1710324000, 1712092500], "end": [1710329400, 1712092800], "cause": ["disk", null]}"#;
    holds_the_log("log.json", by_column, "");
    let nested = format!(r#"[{{"id": 1, "event": {first}}}, {{"event": {second}}}]"#);
    holds_the_log(
        "log.json",
        &nested,
        r#"host: "event.host", start: "event.start", end: "event.end", cause: "event.cause""#,
    );
    Folder::new().write("log.json", nested).fails(r#"read_trace("log.json")"#, &["`event.start`"]);

    let two = format!(r#"{{"open": [{first}], "all": [{first}, {second}]}}"#);
    refused("log.json", &two, "", &["`open`, `all`", "records: \"open\""]);
    holds_the_log("log.json", &two, r#"records: "all""#);
    refused("log.json", &two, r#"records: "al""#, &["no key `al`"]);
}

#[test]
fn bad_json_is_named_with_its_place() {
    let [first, _] = RECORDS;
    refused("log.jsonl", format!("{first}\n{}", &first[..30]), "", &["cut short", "line 2"]);
    refused("log.json", format!("[{first}, 7]"), "", &["record 2", "not an object"]);
    refused("log.json", format!("[{first},]"), "", &["JSON", "line 1"]);
    refused("log.json", format!(r#"[{first}, {{"host": "b", "start": "soon"}}]"#), "", &["record 2", "`soon`"]);
    refused(
        "log.json",
        r#"[{"host": "a", "start": 1, "end": 2, "a.b": 1, "a": {"b": 2}}]"#,
        "",
        &["two keys", "`a.b`"],
    );
    refused("log.json", "[]", "", &["empty"]);
    refused("log.json", format!("[{first}]"), "skip_lines: 1", &["`skip_lines` has no meaning for JSON"]);
}

/// A title, a margin, a blank row and a remark at the side, beside a sheet of notes.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("Notes").unwrap().write(0, 0, "Ask the operators").unwrap();
    let stamp = Format::new().set_num_format("dd/mm/yyyy hh:mm");
    for name in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        sheet.merge_range(0, 1, 0, 4, "Outages of 2024", &Format::new()).unwrap();
        sheet.write_row(2, 1, ["Host ", "Start", "End", "Cause"]).unwrap();
        sheet
            .write(3, 1, "nœud")
            .unwrap()
            .write(3, 4, "disk")
            .unwrap()
            .write(5, 1, "b")
            .unwrap()
            .write(5, 7, "checked")
            .unwrap();
        for (row, times) in
            [(3, ["2024-03-13T10:00:00", "2024-03-13T11:30:00"]), (5, ["2024-04-02T21:15:00", "2024-04-02T21:20:00"])]
        {
            for (column, time) in (2..).zip(times) {
                sheet.write_with_format(row, column, ExcelDateTime::parse_from_str(time).unwrap(), &stamp).unwrap();
            }
        }
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_is_read_from_the_sheet_that_holds_the_rows() {
    holds_the_log("log.xlsx", workbook(&["Log"]), "");
    let two = workbook(&["2023", "2024"]);
    refused("log.xlsx", &two, "", &["`2023`, `2024`", "sheet: \"2023\""]);
    for sheet in ["\"2024\"", "2024", "1"] {
        holds_the_log("log.xlsx", &two, &format!("sheet: {sheet}"));
    }
    refused("log.xlsx", &two, r#"sheet: "Note""#, &["did you mean `Notes`"]);
    refused("log.xlsx", saved("uncalculated.xlsx"), "", &["row 2", "never been calculated"]);
    refused("log.xlsx", "host,start,end\n", "", &["damaged"]);
}

#[test]
fn a_cell_merged_downwards_fills_its_rows() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["host", "start", "end", "cause"]).unwrap();
    sheet.merge_range(1, 0, 2, 0, "a", &Format::new()).unwrap().write(3, 0, "b").unwrap();
    sheet.merge_range(1, 3, 2, 3, "disk", &Format::new()).unwrap();
    sheet.write_row_matrix(1, 1, [[0, 1], [5, 7], [2, 9]]).unwrap();
    let expected = json!([{ "host": "a", "cause": "disk" }, { "host": "a", "end": 7, "cause": "disk" }, { "host": "b", "cause": "" }]);
    assert_like(&Folder::new().write("m.xlsx", book.save_to_buffer().unwrap()).eval(&outages("m.xlsx", "")), &expected);
}

#[test]
fn a_folder_may_mix_kinds_of_file() {
    let folder = Folder::new();
    folder.write("logs/a.jsonl.zst", zstd(RECORDS[0].as_bytes())).write("logs/_SUCCESS", "");
    folder.write("logs/b.csv", "host,start,end\nb,2024-04-02 21:15,2024-04-02 21:20");
    assert_like(&folder.eval(&outages("logs", "")), &the_log());
}

#[test]
fn usage_and_work_come_from_json_too() {
    let folder = Folder::new();
    folder.write("u.json", r#"[{"host": "a", "time": 0, "cpu": 1}, {"host": "a", "time": 10, "cpu": 3}]"#);
    assert_like(&folder.eval(r#"read_usage("u.json").series("cpu", "a")"#), &json!([1, 3]));
    folder.write(
        "w.jsonl",
        (1..=5).map(|tick| format!("{{\"time\": {}, \"operations\": 50}}\n", 10 * tick)).collect::<String>(),
    );
    assert_like(&folder.eval(r#"read_work("w.jsonl").summary().rate"#), &json!(5));
}

#[test]
fn standard_input_is_read_in_any_format_and_leaves_no_copy() {
    let day_first =
        "host;start;end;cause\nnœud;13/03/2024 10:00;13/03/2024 11:30;disk\nb;02/04/2024 21:15;02/04/2024 21:20;";
    for bytes in [day_first.into(), gzip(RECORDS.join("\n").as_bytes()), saved("polars.parquet"), saved("pandas.xlsx")]
    {
        let folder = Folder::new();
        let mut command = assert_cmd::Command::new(crate::support::BINARY);
        command.args(["eval", "--json", &outages("-", "")]).env("TMPDIR", folder.path(".")).write_stdin(bytes);
        assert_like(&serde_json::from_slice(&command.output().unwrap().stdout).unwrap(), &the_log());
        assert!(folder.list(".").is_empty());
    }
}

#[test]
fn each_limit_is_refused_by_name() {
    refused("deep.json", format!("[{}1{}]", "{\"a\":".repeat(200), "}".repeat(200)), "", &["nested", "128"]);
    refused("deep.json", format!("{{\"a\":{}", "[".repeat(100_000)), "", &["nested", "128"]);
    refused(
        "sparse.jsonl",
        (0..3000).map(|key| format!("{{\"k{key}\": 1}}\n")).collect::<String>(),
        "",
        &["share hardly any keys"],
    );
    refused("wide.csv", "a,".repeat(1_000_001), "", &["columns are too many"]);
    refused(
        "described.csv",
        (0..1001).fold("host,start,end".to_owned(), |line, n| format!("{line},host.a{n}")) + "\na,1,2",
        "",
        &["attributes are too many"],
    );

    let mebibyte = |filler: &str| zstd(filler.repeat((1 << 20) / filler.len()).as_bytes());
    refused("long.csv.zst", mebibyte("a").repeat(70), "", &["64 MiB"]);
    refused("long.json.zst", [zstd(b"[{\"a\": \""), mebibyte("a").repeat(70)].concat(), "", &["64 MiB"]);
    let padding = format!("{}\n", " ".repeat(1023));
    refused(
        "bomb.csv.zst",
        [zstd(b"host,start,end\na,1,2\n"), mebibyte(&padding).repeat(10_000)].concat(),
        "",
        &["500 times its size"],
    );

    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    (0..140).for_each(|_| archive.write_all(&[b' '; 1 << 20]).unwrap());
    refused("bomb.xlsx", archive.finish().unwrap().into_inner(), "", &["500 times its size"]);
}

#[test]
fn parquet_durations_are_seconds_and_its_texts_stay_text() {
    let folder = Folder::new();
    folder.write("d.parquet", saved("durations.parquet")).write("duck.parquet", saved("duckdb.parquet"));
    let expected =
        json!([{ "host": "1.10", "start": 3600, "end": 5400 }, { "host": "1.1", "start": 7200, "end": 14400 }]);
    assert_like(&folder.eval(r#"read_table("d.parquet")"#), &expected);
    folder.fails(&reading("d.parquet", r#"start: "hour""#), &["`period 4"]);
    assert_like(
        &folder.eval(r#"let row = read_table("duck.parquet")[0]; [row.length, row.never == infinity()]"#),
        &json!([86490, true]),
    );
}

/// As text, 1.234 would be a thousand and more under a decimal comma, and 2.5 no number at all.
#[test]
fn parquet_numbers_are_numbers_whatever_the_decimal_mark_of_text_beside_them() {
    let folder = Folder::new();
    let rows = r#"table([#{ host: "a", start: 1.234, end: 2.5, cpu: 1.234 }, #{ host: "a", start: 5.678, end: 9, cpu: 2.5 }])"#;
    folder.eval(&format!(r#"write_table({rows}, "log/a.parquet"); write_table({rows}, "site=x/a.parquet")"#));
    folder.write("log/b.csv", "host;start;end\nb;1,5;2,5\n");
    for (path, options) in [("log", ""), ("log", r#"decimal: ",""#), ("site=x/a.parquet", r#"decimal: ",""#)] {
        let times =
            folder.eval(&format!(r#"read_trace("{path}", #{{ layout: "outages", {options} }}).failure_times()"#));
        assert_eq!(times, if path == "log" { json!([1.234, 1.5, 5.678]) } else { json!([1.234, 5.678]) });
    }
    assert_eq!(folder.eval(r#"read_table("log/a.parquet", #{ decimal: "," }).cpu"#), json!([1.234, 2.5]));
}

#[test]
fn partition_folders_give_their_files_columns() {
    let folder = Folder::new();
    for part in ["host=n%C5%93ud/month=3", "host=n%C5%93ud/month=4", "host=b/month=3"] {
        folder.write(&format!("log/{part}/0.parquet"), saved("part.parquet"));
    }
    for path in ["log", "log/**/*"] {
        assert_eq!(folder.eval(&format!("{}.hosts", reading(path, ""))), json!(["b", "nœud"]));
    }
}

#[test]
fn rows_inside_other_records_keep_their_host_and_are_never_taken_by_mistake() {
    let times = |record: &str| record.replace(r#""host": "nœud", "#, "").replace(r#""host": "b", "#, "");
    let [first, second] = RECORDS.map(times);
    let hosts = [
        format!(r#"{{"outages": [{first}], "host": "nœud", "status": "ok"}}"#),
        format!(r#"{{"host": "b", "outages": [{second}]}}"#),
    ];
    holds_the_log("log.jsonl", hosts.join("\n"), r#"records: "outages""#);
    holds_the_log(
        "log.json",
        format!("[{}]", hosts.join(",").replace("host", "name")),
        r#"records: "outages", host: "parent.name""#,
    );
    refused("log.jsonl", format!("{{\"items\": [{}]}}\n", RECORDS[0]).repeat(2), "", &["records: \"items\""]);

    let folder = Folder::new();
    folder
        .write("log/1.json", format!(r#"{{"items": [{}]}}"#, RECORDS[0]))
        .write("log/2.json", &hosts[1])
        .write("log/3.json", r#"{"items": []}"#);
    assert_like(&folder.eval(&outages("log", "")), &the_log());

    let incident = r#"{"host": "a", "start": 0, "end": 800, "updates": [{"start": 30, "end": 31}]}"#;
    refused("one.json", incident, "", &["`updates`", "one row"]);
    assert_like(
        &folder.write("one.json", incident).eval(&format!("{}.summary().down", reading("one.json", r#"records: """#))),
        &json!(800),
    );

    holds_the_log("log.json", format!(r#"{{"nœud": {first}, "b": {second}}}"#), r#"host: "index""#);
    let by_column = r#"{"start": {"nœud": 1710324000, "b": 1712092500}, "end": {"nœud": 1710329400, "b": 1712092800}, "cause": {"nœud": "disk", "b": null}}"#;
    holds_the_log("log.json", by_column, r#"host: "index""#);
    folder.write("log.json", by_column).warns(&reading("log.json", ""), "`index`");
}

#[test]
fn an_end_under_another_key_is_no_open_outage() {
    for other in [r#""ended_at": 9"#, r#""end": {"$date": 9}"#] {
        refused(
            "log.jsonl",
            format!("{{\"host\": \"a\", \"start\": 1, \"end\": 2}}\n{{\"host\": \"a\", \"start\": 5, {other}}}"),
            "",
            &["line 2", "no end"],
        );
    }
}
