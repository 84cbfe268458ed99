//! The machine events of Google's cluster trace of 2011: microseconds, machine, event, platform, CPU and memory.

use std::path::{Path, PathBuf};

use crate::context::{Result, bail, ensure, error, words};
use crate::data::Record;
use crate::formats::read_trace::Reading;
use crate::formats::rows::{Row, Rows, Tally};
use crate::formats::{FileLayout, TextOptions, TraceOptions, containers, numbers};
use crate::trace::{Entry, Log, State};

const ATTRIBUTES: [&str; 3] = ["platform", "cpu", "memory"];

/// Google puts the table in a folder of this name.
pub fn recognises(file: &Path, opening: &str) -> bool {
    let first_row = opening.lines().next().unwrap_or_default();
    file.to_string_lossy().contains("machine_events")
        && first_row.starts_with("0,")
        && first_row.matches(',').count() == 5
}

pub fn read(files: &[PathBuf], options: &TraceOptions) -> Result<Reading> {
    let (mut log, mut tally) = (Log::default(), Tally::new(options.skip_bad_rows));
    for file in files {
        let mut rows = containers::open(file, &options.text, &|_| false)?;
        // A stray word in the first event can make it pass for a header.
        if numbers::is_number(&rows.header()[0]) && rows.header().get(1).is_some_and(|machine| machine != "1") {
            rows = containers::open(file, &TextOptions { header: Some(false), ..options.text.clone() }, &|_| false)?;
        }
        ensure!(rows.header().len() >= 3, "{}: a machine event has a time, a machine and an event type", rows.name());
        rows.scan(&mut |row| tally.count(add(&*rows, row, &mut log), || rows.place(row.number)).map(|()| true))?;
    }
    Ok(Reading { log, layout: FileLayout::Google, tally, times: "microseconds".into(), columns: Record::new() })
}

fn add(rows: &dyn Rows, row: Row, log: &mut Log) -> Result<()> {
    let header = rows.header();
    let text = row.cell(0, header)?;
    let microseconds = numbers::plain(text)
        .ok_or_else(|| error!("the time `{}` is not a number of microseconds", words::shorten(text)))?;
    let event = row.cell(2, header)?;
    let state = match numbers::plain(event) {
        Some(0.0) => Some(State::Up),
        Some(1.0) => Some(State::Down),
        Some(2.0) => None,
        _ => bail!("the event is `{}`, not 0 (add), 1 (remove) or 2 (update)", words::shorten(event)),
    };
    // The largest time stands for any after the trace's end.
    if let Some(state) = state.filter(|_| microseconds < i64::MAX as f64) {
        let (host, time) = (log.host(row.host(&[1], header, &mut String::new())?)?, microseconds / 1e6);
        log.push(host, Entry::span(time, time, state));
        for (column, name) in (3..).zip(ATTRIBUTES) {
            log.describe(host, name, row.get(column).unwrap_or_default(), time);
        }
    }
    Ok(())
}
