//! The files that `availab monitor` and `availab measure` append to, whose writers may be killed within a row.

use std::io::{BufRead, BufReader};

use crate::context::Result;
use crate::formats::files::text_file::TextFile;

// Each ends in a word, so that a row that was cut short cannot pass for a whole one with a smaller number.
pub const MONITOR_COLUMNS: [&str; 6] = ["time", "host", "cpu", "memory", "network", "status"];
pub const MEASURE_COLUMNS: [&str; 4] = ["time", "host", "operations", "task"];

/// Whether a last line that has no line feed is whole all the same, as it is after some editors.
pub fn is_whole(columns: &[&str], separator: char, line_before: &str, line: &str) -> bool {
    let last_cell =
        |line: &'_ str| line.rsplit(separator).next().unwrap_or_default().trim().trim_matches('"').to_owned();
    let word = last_cell(line);
    let is_whole_word = if columns == MONITOR_COLUMNS {
        ["ok", "unreachable", "timeout", "no metrics", "not probed"].contains(&word.as_str())
            || word.strip_prefix("http ").is_some_and(|code| code.len() == 3)
    } else {
        // Other programs' tasks may be numbered, and then 1 can follow 10.
        let is_ours = word.starts_with("task-") || "task-".starts_with(&word);
        !is_ours || word == last_cell(line_before)
    };
    line.split(separator).count() >= columns.len() && is_whole_word
}

/// The number of a recording's last line, if that was cut short. Other files have none.
pub fn cut_line(source: &TextFile, header: &[String], separator: u8) -> Result<Option<usize>> {
    let Some(columns) = [&MONITOR_COLUMNS[..], &MEASURE_COLUMNS].into_iter().find(|columns| header == *columns) else {
        return Ok(None);
    };
    let mut text = BufReader::new(source.open()?);
    let (mut before, mut line, mut number) = (Vec::new(), Vec::new(), 0);
    while number == 0 || line.ends_with(b"\n") {
        std::mem::swap(&mut before, &mut line);
        line.clear();
        text.read_until(b'\n', &mut line).map_err(|cause| source.read_fault(&cause))?;
        number += 1;
    }
    let [before, line] = [&before, &line].map(|bytes| String::from_utf8_lossy(bytes));
    Ok((number > 1 && !line.trim().is_empty() && !is_whole(columns, separator.into(), &before, &line))
        .then_some(number))
}
