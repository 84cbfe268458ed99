//! Chooses the reader for a path, and turns what it read into a trace.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::from_rows;
use super::options::{FileLayout, Reading, TraceOptions};
use super::presets::{self, avt, fta, google, prometheus, sacctmgr, simgrid, skypilot};
use crate::context::{Result, ensure, warn, warnings};
use crate::data::{Record, Table, Value};
use crate::formats::containers;
use crate::formats::files::faults::reading_rows;
use crate::formats::files::paths::files_at;
use crate::formats::rows::row::{TableRows, Tally};
use crate::formats::rows::time_units::{warn_of_short_span, warn_of_unlikely_unit};
use crate::trace::{Doubt, Entry, Host, Layout, Log, State, Trace};

pub fn read_trace(path: &Path, options: &TraceOptions) -> Result<Trace> {
    with_warnings(|| {
        let files = files_at(path)?;
        let layout = options.layout.map_or_else(|| presets::recognise(&files, options), |layout| Ok(Some(layout)))?;
        layout.map_or(Ok(()), |layout| options.check_against(layout))?;
        let files = if layout == Some(FileLayout::Fta) { fta::event_tables(files)? } else { files };
        let read = |options: &TraceOptions| read_files(&files, layout, options);
        let origin = Record::new().with("source", path.display().to_string()).with("files", Value::count(files.len()));
        assemble(read(options)?, origin, options, &read).map_err(|fault| fault.at(path.display()))
    })
    .map_err(|fault| fault.in_file(path))
}

fn read_files(files: &[PathBuf], layout: Option<FileLayout>, options: &TraceOptions) -> Result<Reading> {
    match layout {
        Some(FileLayout::Fta) => fta::read(files, options),
        Some(FileLayout::Avt) => avt::read(files, options),
        Some(FileLayout::Google) => google::read(files, options),
        Some(FileLayout::Prometheus) => prometheus::read_probes(files, options),
        Some(FileLayout::Sacctmgr) => sacctmgr::read(files, options),
        Some(FileLayout::SimGrid) => simgrid::read(files, options),
        Some(FileLayout::SkyPilot) => skypilot::read(files, options),
        Some(FileLayout::Rows(_) | FileLayout::Matrix) | None => {
            let opened = containers::open_all(files, &options.text, &|cell| options.wants(cell))?;
            from_rows::read(&containers::borrowed(&opened), options)
        }
    }
}

pub fn trace_from_table(table: &Table, options: &TraceOptions) -> Result<Trace> {
    // An empty array has no columns to recognise, yet a fleet without outages is a trace.
    let read = |options: &TraceOptions| match options.layout.filter(|_| table.names().next().is_none()) {
        Some(layout) => Ok(Reading {
            log: Log::default(),
            layout,
            tally: Tally::default(),
            times: String::new(),
            columns: Record::new(),
        }),
        None => from_rows::read(&[&TableRows::new(table)], options),
    };
    let origin = Record::new().with("source", Value::Missing).with("files", Value::count(0));
    reading_rows(|| with_warnings(|| assemble(read(options)?, origin, options, &read)))
}

/// Keeps the warnings in the trace's `reading` too, where a script can act on them.
fn with_warnings(read: impl FnOnce() -> Result<Trace>) -> Result<Trace> {
    let (trace, mut warnings) = warnings::collect(read);
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    warnings.iter().for_each(warn);
    let trace = trace?;
    let reading = trace.reading().cloned().unwrap_or_default();
    Ok(trace.with_reading(reading.with("warnings", Vec::from_iter(warnings.into_iter().map(Value::from)))))
}

type Reader<'a> = &'a dyn Fn(&TraceOptions) -> Result<Reading>;

fn assemble(reading: Reading, origin: Record, options: &TraceOptions, read_again: Reader) -> Result<Trace> {
    let Reading { log, layout, tally, times, columns } = reading;
    options.check_against(layout)?;
    tally.finish()?;
    ensure!(log.host_count() > 0 || options.assembly.fleet.is_some(), "there are no rows of data");
    let takes_one_for_up = log.takes_one_for_up;
    let assembled = log.assemble(layout.rules(), &options.assembly)?;
    ensure!(!assembled.trace.hosts().is_empty(), "there are no rows of data, and `fleet` names no host");
    if options.times.unit.is_none() && times.starts_with("numbers") {
        let mut window = assembled.trace.window();
        // A duration that is spelt out has its own unit, so the ends say nothing of the unit of the starts.
        if columns.get("duration").is_some() {
            let intervals = assembled.trace.hosts().iter().flat_map(Host::intervals);
            let rows = intervals.filter(|interval| layout.rules().lists(interval.state));
            window.to = rows.map(|interval| interval.start).fold(window.from, f64::max);
        }
        warn_of_unlikely_unit(window);
        let is_from_file = !matches!(origin.get("source"), Some(Value::Missing));
        if is_from_file && layout.rules() != Layout::Probes {
            warn_of_short_span(assembled.trace.window(), tally.rows);
        }
    }
    if takes_one_for_up {
        warn_of_inverted_states(&assembled.trace);
    }
    warn_of(assembled.doubts, layout, options, read_again)?;
    let record = origin
        .with("layout", layout.name())
        .with("columns", columns)
        .with("times", times)
        .with("timezone", options.times.zone_name())
        .with("step", assembled.step.map(Value::seconds))
        .with("has_fleet", options.assembly.fleet.is_some())
        .with("rows", Value::count(tally.rows))
        .with("skipped", Value::count(tally.skipped))
        .with("merged", Value::count(assembled.merged));
    Ok(assembled.trace.with_reading(record))
}

/// Each with the place of its row, in the layouts that have lines.
fn warn_of(doubts: Vec<Doubt>, layout: FileLayout, options: &TraceOptions, read_again: Reader) -> Result<()> {
    let sought: Vec<Entry> = doubts.iter().filter_map(|doubt| Some(doubt.row.as_ref()?.1)).collect();
    let has_lines = !matches!(layout, FileLayout::Prometheus | FileLayout::SimGrid | FileLayout::SkyPilot);
    let search = (has_lines && !sought.is_empty()).then(|| TraceOptions { sought, ..options.clone() });
    let found = search.map(|search| warnings::collect(|| read_again(&search)).0).transpose()?;
    for Doubt { row, warning } in doubts {
        let place = row.zip(found.as_ref()).and_then(|((host, entry), found)| found.log.place_of(&host, &entry));
        warn(place.map(|place| format!("{place}: ")).unwrap_or_default() + warning.as_str());
    }
    Ok(())
}

/// Nagios and its kin write 0 for up. Volunteers' machines are often off, but not as nearly always as this.
fn warn_of_inverted_states(trace: &Trace) {
    let time = |state| -> f64 {
        let intervals = trace.hosts().iter().flat_map(Host::intervals);
        intervals.filter(|interval| interval.state == state).map(|interval| interval.length()).sum()
    };
    if time(State::Down) > 9.0 * time(State::Up) {
        warn(
            "the state 1 was read as up and 0 as down, which leaves the hosts down for over 90% of the time. If 0 means \
             up, as it does to Nagios, give `up: 0`; `up: 1` confirms this reading",
        );
    }
}
