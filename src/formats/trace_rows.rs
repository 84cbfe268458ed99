//! Rows with named columns, in any layout, into a log.

use super::column_names::{check_unit_in_name, is_unnamed};
use super::read_trace::Reading;
use super::roles::Columns;
use super::rows::{Row, Rows, Tally, is_blank, own_hosts};
use super::states::{self, StateReader};
use super::times::{Conventions, Evidence, TimeReader};
use super::{FileLayout, TraceOptions, dates, numbers};
use crate::context::{Result, bail, ensure, error, warn, words};
use crate::trace::{Entry, Layout, Log, State};

struct Part<'a> {
    rows: &'a dyn Rows,
    columns: Columns,
    /// The host's name if no column gives one.
    own_host: String,
}

/// Most files are read once. One whose dates or numbers need conventions is surveyed and read again.
pub fn read(sources: &[&dyn Rows], options: &TraceOptions) -> Result<Reading> {
    let mut layout = None;
    let mut parts = Vec::new();
    for (&rows, own_host) in sources.iter().zip(own_hosts(sources)) {
        let (own, columns) = Columns::of(rows, options).map_err(|fault| fault.at(rows.name()))?;
        let first = *layout.get_or_insert(own);
        ensure!(
            own == first,
            "{} has the layout \"{}\", but {} has \"{}\"",
            rows.name(),
            own.name(),
            sources[0].name(),
            first.name()
        );
        parts.push(Part { rows, columns, own_host });
    }
    let layout = layout.ok_or_else(|| error!("there is no file to read"))?;
    let mut conventions = options.text.decimal.map(|_| survey(&parts, options)).transpose()?;
    loop {
        match read_with(&parts, layout, options, conventions)? {
            Some(reading) => return Ok(reading),
            None => conventions = Some(survey(&parts, options)?),
        }
    }
}

fn survey(parts: &[Part], options: &TraceOptions) -> Result<Conventions> {
    let mut evidence = Evidence::default();
    for Part { rows, columns, .. } in parts.iter().filter(|_| options.times.format.is_none()) {
        rows.scan(&mut |row| {
            for text in [columns.start, columns.end].into_iter().flatten().filter_map(|column| row.get(column)) {
                evidence.observe(text, rows.has_semicolons(), || rows.place(row.number));
            }
            Ok(true)
        })?;
    }
    evidence.decide(options.text.decimal)
}

/// `None` if the times turn out to need conventions.
fn read_with(
    parts: &[Part],
    layout: FileLayout,
    options: &TraceOptions,
    conventions: Option<Conventions>,
) -> Result<Option<Reading>> {
    let mut log = Log::default();
    let mut tally = Tally::new(options.skip_bad_rows);
    let mut times = TimeReader::new(&options.times, conventions);
    for Part { rows, columns, own_host } in parts {
        let header = rows.header();
        let state_name = columns.state.map_or("", |column| &header[column]);
        let states = StateReader::new(layout.rules(), state_name, options)?;
        let mut reader = RowReader {
            header,
            columns,
            layout,
            options,
            log: &mut log,
            times: &mut times,
            states,
            semicolons: rows.has_semicolons(),
            name: own_host.clone(),
            rounds: 0,
        };
        if columns.host.is_empty() && layout != FileLayout::Matrix {
            reader.log.host(&reader.name)?;
        }
        rows.scan(&mut |row| {
            let outcome = reader.add(row);
            if !reader.times.needs_conventions {
                tally.count(outcome, || rows.place(row.number))?;
            }
            Ok(!reader.times.needs_conventions)
        })?;
        if reader.times.needs_conventions {
            return Ok(None);
        }
        reader.check_whole_file().map_err(|fault| fault.at(rows.name()))?;
    }
    let Part { rows, columns, .. } = &parts[0];
    let times = times.finish().map_err(|fault| fault.at(rows.name()))?;
    Ok(Some(Reading { log, layout, tally, times, columns: columns.described(rows.header()) }))
}

struct RowReader<'a, 'options> {
    header: &'a [String],
    columns: &'a Columns,
    layout: FileLayout,
    options: &'a TraceOptions,
    log: &'a mut Log,
    times: &'a mut TimeReader<'options>,
    states: StateReader,
    semicolons: bool,
    /// The file's host, or else the host of the present row.
    name: String,
    rounds: usize,
}

impl RowReader<'_, '_> {
    /// Reads a cell, and names its column in any fault.
    fn with<T>(&mut self, row: Row, column: usize, read: impl FnOnce(&mut Self, &str) -> Result<T>) -> Result<T> {
        let text = row.cell(column, self.header)?;
        read(self, text).map_err(|fault| fault.at(format_args!("column `{}`", words::shorten(&self.header[column]))))
    }

    /// Reads the start (side 0) or the end (side 1), joined with its time of day if that has a column of its own.
    fn time(
        &mut self,
        row: Row,
        column: usize,
        side: usize,
        read: impl FnOnce(&mut Self, &str) -> Result<f64>,
    ) -> Result<f64> {
        let Some(clock) = self.columns.clocks[side] else {
            if self.rounds == 1 {
                self.warn_of_stray_clock(row, column, side);
            }
            return self.with(row, column, read);
        };
        let clock = row.cell(clock, self.header)?;
        self.with(row, column, |this, date| read(this, format!("{date} {clock}").trim()))
    }

    fn warn_of_stray_clock(&self, row: Row, column: usize, side: usize) {
        let Some((date, next)) = row.get(column).zip(row.get(column + 1)).filter(|_| column + 1 < self.header.len())
        else {
            return;
        };
        if next.contains(':') && dates::looks_like_date(date) && dates::looks_like_date(&format!("{date} {next}")) {
            let option = if self.columns.end.is_some() { ["start", "end"][side] } else { "time" };
            let [date, clock] = [column, column + 1].map(|column| words::shorten(&self.header[column]));
            warn(format!(
                "column `{date}` has no time of day; if column `{clock}` holds it, give both in the `{option}` option"
            ));
        }
    }

    /// A bad row leaves nothing in the log.
    fn add(&mut self, row: Row) -> Result<()> {
        self.rounds += 1;
        row.check_width(self.header)?;
        let start = match self.columns.start {
            Some(column) => self.time(row, column, 0, |this, text| this.times.read(text, this.semicolons))?,
            None => (self.rounds - 1) as f64 * self.options.assembly.step.unwrap_or_default(),
        };
        if self.layout == FileLayout::Matrix { self.add_round(row, start) } else { self.add_entry(row, start) }
    }

    fn add_entry(&mut self, row: Row, start: f64) -> Result<()> {
        let columns = self.columns;
        let end = columns.end.map_or(Ok(start), |column| {
            self.time(row, column, 1, |this, text| this.times.read_end(text, start, this.semicolons))
        })?;
        if let Some(&other) = columns
            .other_ends
            .iter()
            .find(|&&column| end.is_infinite() && row.get(column).is_some_and(|text| !numbers::is_missing(text)))
        {
            bail!(
                "the row has no end, but has a value in column `{}`; put every end in one column",
                words::shorten(&self.header[other])
            );
        }
        let state = match columns.state {
            Some(column) => self.with(row, column, |this, text| this.states.read(text))?,
            None if self.layout.rules() == Layout::Sessions => State::Up,
            None => State::Down,
        };
        if let Some(text) = columns.unread_state.and_then(|column| row.get(column)) {
            // Only whether both states occur matters here.
            self.states.read(text).ok();
        }
        let flag = |column: Option<usize>| column.and_then(|column| row.get(column)).and_then(states::truth);
        let cause = columns.cause.iter().filter_map(|&column| row.get(column)).find(|text| !is_blank(text));
        let host = self.log.host(row.host(&columns.host, self.header, &mut self.name)?)?;
        let entry = Entry {
            start_seen: flag(columns.start_seen).unwrap_or(true),
            end_seen: flag(columns.end_seen).unwrap_or(false),
            cause: self
                .log
                .cause(cause.filter(|_| state == State::Down || columns.state.is_none()).unwrap_or_default()),
            ..Entry::span(start, end, state)
        };
        self.log.push(host, entry);
        for (column, name) in &columns.attributes {
            self.log.describe(host, name, row.get(*column).unwrap_or_default(), start);
        }
        Ok(())
    }

    fn add_round(&mut self, row: Row, time: f64) -> Result<()> {
        let has_names = !(0..self.header.len()).all(|column| is_unnamed(self.header, column));
        let is_host = |&column: &usize| {
            Some(column) != self.columns.start
                && Some(column) != self.columns.clocks[0]
                && !(has_names && is_unnamed(self.header, column))
        };
        let hosts: Vec<usize> = (0..self.header.len()).filter(is_host).collect();
        let states = hosts
            .iter()
            .map(|&column| self.with(row, column, |this, text| this.states.read(text)))
            .collect::<Result<Vec<_>>>()?;
        for (column, state) in hosts.into_iter().zip(states) {
            let host = self.log.host(&self.header[column])?;
            self.log.push(host, Entry::span(time, time, state));
        }
        Ok(())
    }

    fn check_whole_file(&self) -> Result<()> {
        if let Some(column) = self.columns.unread_state.filter(|_| self.states.saw_both()) {
            warn(format!(
                "column `{}` says both up and down, but the layout \"{}\" does not read it; `layout: \"intervals\"` does",
                words::shorten(&self.header[column]),
                self.layout.name()
            ));
        }
        let numeric = self.columns.start.filter(|_| self.times.saw_numbers());
        numeric.map_or(Ok(()), |column| check_unit_in_name(&self.header[column], &self.options.times))
    }
}
