//! Chooses the reader for a path, and turns what it read into a trace.

use std::path::Path;

use super::delimited::Delimited;
use super::rows::{Rows, TableRows, Tally};
use super::source::{files_at, lowercase_name};
use super::{FileLayout, TraceOptions, avt, column_names, fta, trace_rows};
use crate::context::{Result, ensure, warn};
use crate::data::{Record, Table, Value, YEAR, readable};
use crate::trace::{Log, Trace, Window};

/// What a reader found.
#[derive(Debug)]
pub struct Reading {
    pub log: Log,
    pub layout: FileLayout,
    pub tally: Tally,
    /// How the times were spelt.
    pub times: String,
    pub columns: Record,
}

pub fn read_trace(path: &Path, options: &TraceOptions) -> Result<Trace> {
    let mut files = files_at(path)?;
    let is = |layout| options.layout == Some(layout);
    let reading = if is(FileLayout::Fta) || (options.layout.is_none() && fta::recognises(&files, options)) {
        files = fta::event_tables(files)?;
        fta::read(&files, options)?
    } else if is(FileLayout::Avt)
        || (options.layout.is_none() && files.iter().all(|file| lowercase_name(file).ends_with(".avt")))
    {
        avt::read(&files, options)?
    } else {
        let open = |file| Delimited::open(file, &options.text, &|cell| column_names::is_wanted(cell, options));
        let opened = files.iter().map(AsRef::as_ref).map(open).collect::<Result<Vec<_>>>()?;
        trace_rows::read(&opened.iter().map(|file| file as &dyn Rows).collect::<Vec<_>>(), options)?
    };
    let origin = Record::new().with("source", path.display().to_string()).with("files", Value::count(files.len()));
    assemble(reading, origin, options).map_err(|fault| fault.at(path.display()))
}

pub fn trace_from_table(table: &Table, options: &TraceOptions) -> Result<Trace> {
    // An empty array has no columns to recognise, yet a fleet without outages is a trace.
    let reading = match options.layout.filter(|_| table.names().next().is_none()) {
        Some(layout) => Reading {
            log: Log::default(),
            layout,
            tally: Tally::default(),
            times: String::new(),
            columns: Record::new(),
        },
        None => trace_rows::read(&[&TableRows::new(table)], options)?,
    };
    assemble(reading, Record::new().with("source", Value::Missing).with("files", Value::count(0)), options)
}

fn assemble(reading: Reading, origin: Record, options: &TraceOptions) -> Result<Trace> {
    let Reading { log, layout, tally, times, columns } = reading;
    options.check_against(layout)?;
    tally.finish()?;
    ensure!(log.host_count() > 0 || options.assembly.fleet.is_some(), "there are no rows of data");
    let assembled = log.assemble(layout.rules(), &options.assembly)?;
    ensure!(!assembled.trace.hosts().is_empty(), "there are no rows of data, and `fleet` names no host");
    if options.times.unit.is_none() && times.starts_with("numbers") {
        question_unit(assembled.trace.window());
    }
    let record = origin
        .with("layout", layout.name())
        .with("columns", columns)
        .with("times", times)
        .with("timezone", options.times.zone_name())
        .with("step", assembled.step.map(Value::seconds))
        .with("rows", Value::count(tally.rows))
        .with("skipped", Value::count(tally.skipped))
        .with("merged", Value::count(assembled.merged));
    Ok(assembled.trace.with_reading(record))
}

/// Warns where numeric times, read as seconds, are far more likely something else.
pub(super) fn question_unit(window: Window) {
    const UNIX_SECONDS: std::ops::Range<f64> = 3e8..5e9;
    const SPREADSHEET_DAYS: std::ops::Range<f64> = 32_874.0..55_000.0;
    let unix_unit = [("ms", 1e3), ("us", 1e6), ("ns", 1e9)]
        .into_iter()
        .find(|(_, per_second)| UNIX_SECONDS.contains(&(window.to / per_second)));
    let advice = match unix_unit {
        Some((unit, _)) => format!("they look like Unix times in {unit}; if so, give `unit: \"{unit}\"`"),
        None if window.length() > 100.0 * YEAR => "if they are in a smaller unit, give `unit`".into(),
        None if SPREADSHEET_DAYS.contains(&window.from) && SPREADSHEET_DAYS.contains(&window.to) => {
            "they look like a spreadsheet's serial dates; if so, give `time_format: \"serial\"`".into()
        }
        None => return,
    };
    warn(format!("the times were read as seconds and span {}; {advice}", readable::duration(window.length())));
}
