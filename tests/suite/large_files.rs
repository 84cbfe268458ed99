//! Large files are read in parts on several threads, and must give what a reading in order gives.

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
fn json_lines_and_parquet_give_what_the_rows_give_as_csv() {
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
        // Of two equal keys, the later one counts.
        changed(|at, line| if at == 29_000 { line.replace('{', "{\"host\":\"other\",") } else { line }),
    ];
    for (index, text) in spellings.iter().enumerate() {
        let threads = ["3", "1", "2"][index % 3];
        assert!(read(folder.write("log.jsonl", text), "log.jsonl", options, threads) == expected, "spelling {index}");
    }

    let in_groups = |file: &str| {
        use parquet::data_type::{ByteArrayType, Int64Type};
        let types = HEADER.map(|name| match name {
            "start" | "end" => format!("required int64 {name};"),
            _ => format!("required binary {name} (UTF8);"),
        });
        let schema = parquet::schema::parser::parse_message_type(&format!("message log {{ {} }}", types.concat()));
        let file = std::fs::File::create(folder.path(file))?;
        let mut writer = parquet::file::writer::SerializedFileWriter::new(file, schema?.into(), Default::default())?;
        for rows in rows.chunks(7000) {
            let mut group = writer.next_row_group()?;
            for at in 0..HEADER.len() {
                let (mut column, cells) = (group.next_column()?.unwrap(), rows.iter().map(|row| row[at].as_str()));
                if let 1 | 2 = at {
                    let numbers = Vec::from_iter(cells.map(|cell| cell.parse().unwrap()));
                    column.typed::<Int64Type>().write_batch(&numbers, None, None)?;
                } else {
                    column.typed::<ByteArrayType>().write_batch(&Vec::from_iter(cells.map(Into::into)), None, None)?;
                }
                column.close()?;
            }
            group.close()?;
        }
        writer.close()
    };
    in_groups("log.parquet").unwrap();
    for threads in ["1", "3"] {
        assert!(read(&folder, "log.parquet", options, threads) == expected);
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
    // Single precision holds the lengths of the first host, but not the odd ones of the second.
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
