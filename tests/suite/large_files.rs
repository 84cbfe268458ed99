//! Large files are read in parts on several threads, and must give what a reading in order gives.

use parquet::file::properties::{WriterProperties, WriterVersion};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Folder, gzip};

const HEADER: [&str; 6] = ["host", "start", "end", "state", "cause", "rack"];

/// Rows in no order, some of which overlap, and enough for many blocks.
fn rows() -> Vec<[String; 6]> {
    let mut draws = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let row = |_| {
        let (host, start) = (draws.random_range(0..300), draws.random_range(0..1_000_000));
        let (state, cause) = [("up", ""), ("down", "disk"), ("down", "power")][draws.random_range(0..3)];
        let end = start + draws.random_range(0..9000);
        [format!("n{host}"), format!("{start}"), format!("{end}"), state.into(), cause.into(), format!("r{}", host % 7)]
    };
    (0..30_000).map(row).collect()
}

fn text_of(rows: &[[String; 6]], line: impl Fn(usize, &[String; 6]) -> String) -> String {
    let header = HEADER.map(String::from);
    [&header].into_iter().chain(rows).enumerate().map(|(index, row)| line(index, row)).collect()
}

fn plain(rows: &[[String; 6]]) -> String {
    text_of(rows, |_, row| row.join(",") + "\n")
}

fn read(folder: &Folder, file: &str, options: &str, threads: &str) -> Value {
    let code = format!(
        r#"let t = read_trace("{file}", #{{ cause: "cause", {options} }}); [t.intervals(), t.per_host(), t.from, t.to, t.reading.rows, t.reading.merged]"#
    );
    serde_json::from_str(&folder.run(&["eval", "--json", "--threads", threads, &code]).ok().stdout).unwrap()
}

#[test]
fn every_spelling_on_any_threads_gives_what_the_rows_give_as_json() {
    let (folder, rows) = (Folder::new(), rows());
    let object = |row: &[String; 6]| Value::from_iter(HEADER.iter().zip(row).map(|(name, cell)| (*name, json!(cell))));
    folder.write("log.json", Value::from_iter(rows.iter().map(object)).to_string());
    let asides = ["\n", "# a remark\n", ",,,,,\n", "host,start,end,state,cause,rack\n", "  \n"];
    let spellings = [
        plain(&rows).trim_end().to_owned(),
        text_of(&rows, |_, row| row.join(" ; ") + "\r\n"),
        text_of(&rows, |_, row| format!("\"{}\"\n", row.join("\",\""))),
        text_of(&rows, |at, row| row.join(",") + "\n" + if at % 997 == 500 { asides[at % 5] } else { "" }),
        // Some block will end inside one of these notes.
        text_of(&rows, |at, row| row.join(",") + if at == 0 { ",note\n" } else { ",\"see\nn1,1,2,up,,r1,x\n\"\n" }),
        text_of(&rows, |at, row| {
            let start = if at > 20_000 { format!("{},0", row[1]) } else { row[1].clone() };
            format!("{};{start};{}\n", row[0], row[2..].join(";"))
        }),
    ];
    for options in ["", r#"attributes: ["rack"]"#] {
        let expected = read(&folder, "log.json", options, "1");
        for (index, text) in spellings.iter().enumerate() {
            let threads = ["1", "2", "5"][index % 3];
            assert!(read(folder.write("log.csv", text), "log.csv", options, threads) == expected, "spelling {index}");
        }
        assert!(
            read(folder.write("log.csv.gz", gzip(spellings[0].as_bytes())), "log.csv.gz", options, "3") == expected
        );
        folder.write("parts/a.csv", plain(&rows[..14_000])).write("parts/b.csv", plain(&rows[14_000..]));
        assert!(read(&folder, "parts", options, "3") == expected);
    }
}

fn json_lines(rows: &[[String; 6]], line: impl Fn(usize, &[String; 6]) -> String) -> String {
    rows.iter().enumerate().map(|(at, row)| line(at, row) + "\n").collect()
}

fn json_line(_: usize, [host, start, end, state, cause, rack]: &[String; 6]) -> String {
    let cause = if cause.is_empty() { String::new() } else { format!(r#","cause":"{cause}""#) };
    format!(r#"{{"host":"{host}","start":{start},"end":{end},"state":"{state}","rack":"{rack}"{cause}}}"#)
}

#[test]
fn json_lines_give_what_the_rows_give_as_csv() {
    let (folder, mut rows) = (Folder::new(), rows());
    // No key `cause` comes in the first third.
    rows.sort_by_key(|row| !row[4].is_empty());
    let options = r#"attributes: ["rack"]"#;
    let expected = read(folder.write("log.csv", plain(&rows)), "log.csv", options, "1");
    let changed = |change: fn(usize, String) -> String| json_lines(&rows, |at, row| change(at, json_line(at, row)));
    let spellings = [
        json_lines(&rows, json_line),
        changed(|_, line| line.replace("\":", "\" : ").replace("\"n", "\"\\u006e")),
        changed(|at, line| if at % 997 == 5 { format!("\n{{}}\n{line}\r") } else { line }),
        changed(|_, line| line.replace(",\"end\"", ".0,\"about\":{\"note\":\"a:b\",\"by\":null},\"end\"")),
        changed(|at, line| if at == 29_000 { line.replace('}', ",\"tags\":[1]}") } else { line }),
        // A column of whole numbers in which a few are texts.
        changed(|at, line| match at % 997 {
            5 => line.replace("\"start\":", "\"start\":\"").replace(",\"end\"", "\",\"end\""),
            _ => line,
        }),
        // Of two equal keys, the later one counts.
        changed(|at, line| if at == 29_000 { line.replace('{', "{\"host\":\"other\",") } else { line }),
    ];
    for (index, text) in spellings.iter().enumerate() {
        let threads = ["3", "1", "2"][index % 3];
        assert!(read(folder.write("log.jsonl", text), "log.jsonl", options, threads) == expected, "spelling {index}");
    }
}

/// Writes several row groups, in which an empty cell is a null.
fn write_parquet(
    file: std::fs::File,
    rows: &[[String; 6]],
    properties: WriterProperties,
) -> parquet::errors::Result<()> {
    use parquet::data_type::{ByteArrayType, Int64Type};
    let types = HEADER.map(|name| match name {
        "start" | "end" => format!("optional int64 {name};"),
        "host" => format!("required binary {name} (UTF8);"),
        _ => format!("optional binary {name} (UTF8);"),
    });
    let schema = parquet::schema::parser::parse_message_type(&format!("message log {{ {} }}", types.concat()))?;
    let mut writer = parquet::file::writer::SerializedFileWriter::new(file, schema.into(), properties.into())?;
    for rows in rows.chunks(7000) {
        let mut group = writer.next_row_group()?;
        for at in 0..HEADER.len() {
            let (mut column, cells) = (group.next_column()?.unwrap(), rows.iter().map(|row| row[at].as_str()));
            let levels = Vec::from_iter(cells.clone().map(|cell| i16::from(!cell.is_empty())));
            let (values, levels) = (cells.filter(|cell| !cell.is_empty()), (at > 0).then_some(&levels[..]));
            if let 1 | 2 = at {
                let numbers = Vec::from_iter(values.map(|cell| cell.parse().unwrap()));
                column.typed::<Int64Type>().write_batch(&numbers, levels, None)?;
            } else {
                column.typed::<ByteArrayType>().write_batch(&Vec::from_iter(values.map(Into::into)), levels, None)?;
            }
            column.close()?;
        }
        group.close()?;
    }
    writer.close().map(drop)
}

#[test]
fn parquet_with_or_without_dictionaries_gives_what_the_rows_give_as_csv() {
    let (folder, mut rows) = (Folder::new(), rows());
    // One outage has no end.
    rows[20_000] = ["n1", "2000000", "", "down", "disk", "r1"].map(Into::into);
    let options = r#"attributes: ["rack"]"#;
    let expected = read(folder.write("log.csv", plain(&rows)), "log.csv", options, "1");
    let in_small_pages = || WriterProperties::builder().set_write_batch_size(100).set_data_page_row_count_limit(500);
    let ways = [
        WriterProperties::builder(),
        in_small_pages().set_writer_version(WriterVersion::PARQUET_2_0),
        // The dictionary of hosts fills up part of the way through each group.
        in_small_pages().set_dictionary_page_size_limit(2000),
        WriterProperties::builder().set_dictionary_enabled(false),
    ];
    for (index, way) in ways.into_iter().enumerate() {
        write_parquet(std::fs::File::create(folder.path("log.parquet")).unwrap(), &rows, way.build()).unwrap();
        assert!(read(&folder, "log.parquet", options, ["1", "3"][index % 2]) == expected, "way {index}");
    }
}

#[test]
fn a_fault_deep_in_json_lines_has_its_line() {
    let (folder, rows) = (Folder::new(), rows());
    for (line, words) in [(r#"{"host":"n1","start":5,"e"#, "cut short"), (r#"{"host":"n1","start":"x"}"#, "`x`")] {
        let text = json_lines(&rows, |at, row| if at == 25_000 { line.into() } else { json_line(at, row) });
        folder.write("log.jsonl", text).fails(r#"read_trace("log.jsonl")"#, &["line 25001", words]);
    }
}

#[test]
fn iso_dates_and_lengths_of_any_precision_are_kept_exactly() {
    // The times of the first host fit in 32 bits, but most of the second do not.
    let rows = (0..4000).map(|at| {
        let (host, start, length) =
            [("a", at * 10, 7), ("a-long-name.example.org", at * 20_000_000, 16_777_217)][at as usize % 2];
        let date = |seconds: i64| jiff::Timestamp::from_second(seconds).unwrap();
        format!("{host},{},{},up\n", date(start), date(start + length))
    });
    let folder = Folder::new();
    folder.write("log.csv", format!("host,start,end,state\n{}", rows.collect::<String>()));
    let found = folder.eval(r#"quietly(|| read_trace("log.csv")).per_host().up"#);
    assert_eq!(found, json!([2000.0 * 7.0, 2000.0 * 16_777_217.0]));
}

#[test]
fn a_fault_deep_in_the_file_has_its_line() {
    let (folder, code) = (Folder::new(), r#"read_trace("log.csv")"#);
    for (column, cell, words) in [
        (1, "12x", "`12x` is not a number"),
        (1, "99999999", "before the start"),
        (1, "2024-03-13", "is a date"),
        (3, "asleep", "`asleep`"),
        (0, "", "host is missing"),
        (5, "a,b", "7 cells"),
        (5, "\"open", "never closes"),
    ] {
        let mut rows = rows();
        rows[25_000][column] = cell.into();
        folder.write("log.csv", plain(&rows)).fails(code, &["line 25002", words]);
    }
    let mut rows = rows();
    rows[25_000][1] = "12x".into();
    folder
        .write("log.csv", plain(&rows))
        .warns(r#"read_trace("log.csv", #{ bad_rows: "skip" })"#, "1 bad row of 30,000");
}

#[test]
fn what_only_the_whole_file_shows_is_still_seen() {
    let (folder, mut rows) = (Folder::new(), rows());
    rows[29_000][5] = "moved".into();
    folder.write("log.csv", plain(&rows));
    folder.warns(r#"read_trace("log.csv", #{ attributes: ["rack"] })"#, "changes over time for 1 host");
    folder.warns(r#"read_trace("log.csv", #{ layout: "sessions" })"#, "says both up and down");
    let dates = text_of(
        &rows,
        |at, row| if at == 0 { "host,time,state\n".into() } else { format!("{},20240313,up\n", row[0]) },
    );
    folder
        .write("dates.csv", dates)
        .fails(r#"read_trace("dates.csv", #{ layout: "events" })"#, &["without separators"]);
}

#[test]
fn dates_on_the_same_days_keep_their_own_zones() {
    let zone = jiff::tz::TimeZone::get("Asia/Tokyo").unwrap();
    let spelt = |seconds: i64, style: usize| {
        let instant = jiff::Timestamp::from_second(seconds).unwrap();
        match style % 5 {
            0 => instant.to_string(),
            1 => instant.strftime("%F %T+00:00").to_string(),
            2 => instant.to_zoned_datetime(zone.clone()).strftime("%FT%T%:z").to_string(),
            3 => instant.to_zoned_datetime(zone.clone()).strftime("%FT%T").to_string(),
            _ => instant.strftime("%FT%T.000Z").to_string(),
        }
    };
    let starts = Vec::from_iter((0..9000).map(|at| 1_700_000_000 + 97 * at));
    let row = |(at, &start): (usize, &i64)| format!("a,{},{},up\n", spelt(start, at), spelt(start + 50, at / 5));
    let text = format!("host,start,end,state\n{}", starts.iter().enumerate().map(row).collect::<String>());
    let (folder, read) = (Folder::new(), r#"quietly(|| read_trace("log.csv", #{ timezone: "Asia/Tokyo" }))"#);
    let found = folder.write("log.csv", &text).eval(&format!("let all = {read}.intervals(); [all.start, all.end]"));
    assert_eq!(found, json!([0.0, 50.0].map(|length| Vec::from_iter(starts.iter().map(|&at| at as f64 + length)))));

    let late = spelt(starts[8000], 0);
    for clock in ["24:30:00", "12:61:00", "12-00-00", "1x:00:00"] {
        let broken = text.replace(&late, &format!("{}{clock}Z", &late[..11]));
        folder.write("log.csv", broken).fails(read, &["line 8002", clock]);
    }
}
