//! A trace as CSV.

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::column_names::ATTRIBUTE_PREFIX;
use super::source::lowercase_name;
use super::spreadsheet::guarded;
use super::write_table::csv_cell;
use super::{FileLayout, extension, write_atomically};
use crate::context::progress::Progress;
use crate::context::{Result, bail, ensure, warn};
use crate::data::Value;
use crate::trace::{Entry, Host, Interval, Layout, State, Trace};

pub fn write_trace(trace: &Trace, path: &Path, layout: FileLayout) -> Result<()> {
    ensure!(lowercase_name(path).ends_with(".csv"), "the name {} must end in .csv or .csv.gz", path.display());
    let FileLayout::Rows(layout @ (Layout::Intervals | Layout::Outages | Layout::Sessions | Layout::Events)) = layout
    else {
        bail!(
            "traces are written as \"intervals\", \"outages\", \"sessions\" or \"events\", not as \"{}\"",
            layout.name()
        );
    };
    let writer = TraceWriter::new(trace, layout);
    write_atomically(path, |file| {
        if extension(path) != "gz" {
            return writer.write(file);
        }
        let mut compressed = GzEncoder::new(file, Compression::fast());
        writer.write(&mut compressed)?;
        compressed.try_finish()
    })?;
    if let Some(lost) = writer.losses() {
        warn(format!(
            "the layout \"{}\" loses {lost}; \"intervals\" keeps everything",
            FileLayout::Rows(layout).name()
        ));
    }
    Ok(())
}

struct TraceWriter<'a> {
    trace: &'a Trace,
    layout: Layout,
    /// Whether any outage lacks a seen start, or has a seen end that no following row would show.
    needs_flags: bool,
}

impl<'a> TraceWriter<'a> {
    fn new(trace: &'a Trace, layout: Layout) -> Self {
        let needs_flags = trace.hosts().iter().any(|host| {
            let rows = covering_rows(trace, host);
            let followed_by_up = |index: usize| rows.get(index + 1).is_some_and(|next| next.state == State::Up);
            rows.iter().enumerate().any(|(index, row)| {
                row.state == State::Down && (!row.start_seen || row.end_seen != followed_by_up(index))
            })
        });
        Self { trace, layout, needs_flags }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { trace, layout, .. } = *self;
        let mut writer = csv::Writer::from_writer(out);
        let own_columns = [
            ("host", true),
            (if layout == Layout::Events { "time" } else { "start" }, true),
            ("end", layout != Layout::Events),
            ("state", matches!(layout, Layout::Intervals | Layout::Events)),
            ("start_seen", layout == Layout::Intervals && self.needs_flags),
            ("end_seen", layout == Layout::Intervals && self.needs_flags),
            ("cause", !trace.causes().is_empty()),
        ];
        let names = own_columns.iter().filter(|(_, wanted)| *wanted).map(|(name, _)| name.to_string());
        writer.write_record(names.chain(trace.attributes().names().map(|name| format!("{ATTRIBUTE_PREFIX}{name}"))))?;

        let progress = Progress::start("writing the trace", trace.hosts().len() as u64);
        for (position, host) in trace.hosts().iter().enumerate() {
            let name = guarded(&host.name);
            let attributes: Vec<String> =
                trace.attributes().columns().map(|(_, column)| csv_cell(&column.get(position))).collect();
            for row in covering_rows(trace, host).iter().filter(|row| self.lists(row.state)) {
                let [start, end] = [row.start, row.end].map(|time| Value::from(time).plain_text());
                let is_open = layout == Layout::Outages && !row.end_seen && row.end == trace.window().to;
                let flag = |seen: bool| {
                    if row.state != State::Down {
                        ""
                    } else if seen {
                        "true"
                    } else {
                        "false"
                    }
                };
                let cause = trace.cause_of(row).filter(|_| row.state == State::Down || layout == Layout::Sessions);
                let cause = guarded(cause.map_or("", AsRef::as_ref));
                let cells: [&str; 7] = [
                    &name,
                    start.as_str(),
                    if is_open { "" } else { &end },
                    row.state.name(),
                    flag(row.start_seen),
                    flag(row.end_seen),
                    &cause,
                ];
                let own = cells.into_iter().zip(own_columns).filter(|(_, (_, wanted))| *wanted).map(|(cell, _)| cell);
                writer.write_record(own.chain(attributes.iter().map(String::as_str)))?;
            }
            progress.advance(1).map_err(io::Error::other)?;
        }
        writer.flush()
    }

    fn lists(&self, state: State) -> bool {
        match self.layout {
            Layout::Outages => state == State::Down,
            Layout::Sessions => state == State::Up,
            _ => true,
        }
    }

    fn losses(&self) -> Option<String> {
        let hosts = || self.trace.hosts().iter().map(|host| covering_rows(self.trace, host));
        let any_row = |test: &dyn Fn(&Interval) -> bool| hosts().any(|rows| rows.iter().any(test));
        if self.layout == Layout::Intervals {
            return None;
        }
        let losses = [
            ("the window", true),
            ("unknown time", self.layout != Layout::Events && any_row(&|row| row.state == State::Unknown)),
            ("the hosts that have no row", hosts().any(|rows| !rows.iter().any(|row| self.lists(row.state)))),
            (
                "intervals of no length",
                any_row(&|row| row.length() == 0.0 && (self.layout == Layout::Events || !self.lists(row.state))),
            ),
            ("which outages were seen to start", any_row(&|row| row.state == State::Down && !row.start_seen)),
        ];
        Some(losses.iter().filter(|(_, lost)| *lost).map(|(what, _)| *what).collect::<Vec<_>>().join(", "))
    }
}

/// A host's intervals with the unknown time between them, so that the rows span the whole window.
fn covering_rows(trace: &Trace, host: &Host) -> Vec<Interval> {
    let mut rows = Vec::new();
    let mut known_until = trace.window().from;
    for interval in host.intervals().chain([Entry::span(trace.window().to, trace.window().to, State::Unknown)]) {
        if interval.start > known_until {
            rows.push(Entry::span(known_until, interval.start, State::Unknown));
        }
        rows.push(interval);
        known_until = interval.end;
    }
    rows.pop();
    rows
}
