//! Large delimited files are read in blocks on several threads, and must give what a reading in order gives.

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
