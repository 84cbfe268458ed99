//! What each row of one file adds to a log. The path of an ordinary row is inlined, since calls would cost more than
//! its work.

mod parallel;

use super::columns::Columns;
use super::length_reader::{LengthReader, without_noise};
use super::life_table;
use super::options::{FileLayout, TraceOptions};
use super::states::{self, StateReader};
use crate::context::{Result, bail, ensure, interrupt, warn, words};
use crate::data::check_size;
use crate::formats::cells::{dates, numbers};
use crate::formats::rows::batch::RawText;
use crate::formats::rows::column_names::{check_unit_in_name, is_unnamed};
use crate::formats::rows::row::{Row, Rows, is_blank};
use crate::formats::rows::spellings::Spellings;
use crate::formats::rows::times::{TimeReader, means_not_ended};
use crate::formats::rows::typed::Typed;
use crate::trace::{Entry, Layout, Log, State};

pub struct RowReader<'a> {
    header: &'a [String],
    columns: &'a Columns,
    layout: FileLayout,
    options: &'a TraceOptions,
    pub log: Log,
    pub times: TimeReader<'a>,
    pub states: StateReader,
    lengths: Option<LengthReader>,
    semicolons: bool,
    /// The file's host, or else the host of the present row.
    name: String,
    rounds: usize,
    /// How many rows have no end, but a value in the unread column of durations.
    open_with_length: usize,
    /// The log's number for each host, by its cell as it stands.
    known_hosts: Spellings<u32>,
}

impl<'a> RowReader<'a> {
    /// `log` and `times` hold what the files before this one gave.
    pub fn new(
        rows: &'a dyn Rows,
        columns: &'a Columns,
        own_host: &str,
        layout: FileLayout,
        options: &'a TraceOptions,
        mut log: Log,
        times: TimeReader<'a>,
    ) -> Result<Self> {
        let (header, semicolons) = (rows.header(), rows.has_semicolons());
        let states = StateReader::new(layout.rules(), columns.state.map_or("", |column| &header[column]), options)?;
        if columns.host.is_empty() && layout != FileLayout::Matrix && layout.rules() != Layout::Lifetimes {
            log.host(own_host)?;
        }
        Ok(Self {
            header,
            columns,
            layout,
            options,
            log,
            times,
            states,
            lengths: columns.duration.map(|column| LengthReader::new(rows, column, options)),
            semicolons,
            name: own_host.into(),
            rounds: 0,
            open_with_length: 0,
            known_hosts: Spellings::default(),
        })
    }

    /// Reads a cell, and names its column in any fault.
    #[inline(always)]
    fn with<T>(&mut self, row: Row, column: usize, read: impl FnOnce(&mut Self, &str) -> Result<T>) -> Result<T> {
        let text = row.cell(column, self.header)?;
        read(self, text).map_err(|fault| fault.at(format_args!("column `{}`", words::shorten(&self.header[column]))))
    }

    /// Reads the start (side 0) or the end (side 1), joined with its time of day if that has a column of its own.
    #[inline(always)]
    fn time(
        &mut self,
        row: Row,
        column: usize,
        side: usize,
        read_typed: impl FnOnce(&mut TimeReader, Typed) -> Option<f64>,
        read: impl FnOnce(&mut Self, &str) -> Result<f64>,
    ) -> Result<f64> {
        let typed = row.typed(column).filter(|_| self.columns.clocks[side].is_none());
        if let Some(time) = typed.and_then(|value| read_typed(&mut self.times, value)) {
            return Ok(time);
        }
        let Some(clock) = self.columns.clocks[side] else { return self.with(row, column, read) };
        let clock = row.cell(clock, self.header)?;
        self.with(row, column, |this, date| read(this, format!("{date} {clock}").trim()))
    }

    fn warn_of_stray_clocks(&self, row: Row) {
        for (side, column) in [self.columns.start, self.columns.end].into_iter().enumerate() {
            if let (Some(column), None) = (column, self.columns.clocks[side]) {
                self.warn_of_stray_clock(row, column, side);
            }
        }
    }

    fn warn_of_stray_clock(&self, row: Row, column: usize, side: usize) {
        let Some((date, next)) = row.get(column).zip(row.get(column + 1)).filter(|_| column + 1 < self.header.len())
        else {
            return;
        };
        let is_clock =
            next.contains(':') && ![self.columns.duration, self.columns.unread_duration].contains(&Some(column + 1));
        if is_clock && dates::looks_like_date(date) && dates::looks_like_date(&format!("{date} {next}")) {
            let option = if self.layout.rules().has_spans() { ["start", "end"][side] } else { "time" };
            let [date, clock] = [column, column + 1].map(|column| words::shorten(&self.header[column]));
            warn(format!(
                "column `{date}` has no time of day; if column `{clock}` holds it, give both in the `{option}` option"
            ));
        }
    }

    /// A bad row leaves nothing in the log.
    pub fn add(&mut self, row: Row) -> Result<()> {
        self.rounds += 1;
        if self.rounds == 1 {
            self.warn_of_stray_clocks(row);
        }
        self.add_values(row).inspect(|()| self.log.note_row(row.number))
    }

    fn add_values(&mut self, row: Row) -> Result<()> {
        row.check_width(self.header)?;
        let start = self.start_of(row)?;
        if self.layout == FileLayout::Matrix {
            return self.add_round(row, start);
        }
        let (start, end) = self.span_of(row, start)?;
        if end.is_infinite() {
            self.check_open(row)?;
        }
        let state = self.state_of(row)?;
        let entry = self.completed(row, Entry::span(start, end, state))?;
        if self.layout == FileLayout::Rows(Layout::Lifetimes) {
            let name = row.host(&self.columns.host, self.header, &mut self.name)?;
            let name = (!self.columns.host.is_empty()).then(|| name.to_owned());
            return self.add_units(row, name, entry);
        }
        let host = self.host_of(row)?;
        self.push(row, host, entry);
        Ok(())
    }

    fn start_of(&mut self, row: Row) -> Result<f64> {
        let Some(column) = self.columns.start else {
            return Ok((self.rounds - 1) as f64 * self.options.assembly.step.unwrap_or_default());
        };
        let read = |this: &mut Self, text: &str| this.times.read(text, this.semicolons);
        self.time(row, column, 0, |times, value| times.read_typed(value), read)
    }

    fn length(&mut self, row: Row, column: usize) -> Result<f64> {
        if let Some(length) = row.number_in(column).and_then(|number| self.lengths.as_mut()?.of_number(number)) {
            return Ok(length);
        }
        self.with(row, column, |this, text| {
            this.lengths.as_mut().map_or(Ok(0.0), |lengths| lengths.read(text, &mut this.times, this.semicolons))
        })
    }

    fn span_of(&mut self, row: Row, start: f64) -> Result<(f64, f64)> {
        Ok(match (self.columns.end, self.columns.duration) {
            (Some(column), _) => {
                let read = |this: &mut Self, text: &str| this.times.read_end(text, start, this.semicolons);
                (start, self.time(row, column, 1, |times, value| times.read_typed_end(value, start), read)?)
            }
            (None, Some(column)) => (without_noise(start), without_noise(start + self.length(row, column)?)),
            (None, None) => (start, start),
        })
    }

    /// Looks for the end of a row that has none in the column that is read.
    fn check_open(&mut self, row: Row) -> Result<()> {
        let has_value = |&&column: &&usize| row.get(column).is_some_and(|text| !numbers::is_missing(text));
        if let Some(&other) = self.columns.other_ends.iter().find(has_value) {
            bail!(
                "the row has no end, but has a value in column `{}`; put every end in one column",
                words::shorten(&self.header[other])
            );
        }
        let length = self.columns.unread_duration.and_then(|column| row.get(column));
        self.open_with_length += usize::from(length.is_some_and(|text| !means_not_ended(text)));
        Ok(())
    }

    #[inline]
    fn state_of(&mut self, row: Row) -> Result<State> {
        match self.columns.state {
            Some(column) => self.with(row, column, |this, text| this.states.read(text)),
            None if self.layout.rules() == Layout::Sessions => Ok(State::Up),
            None => Ok(State::Down),
        }
    }

    /// Whether [`Self::completed`] has anything to add.
    fn has_details(&self) -> bool {
        let Columns { state, unread_state, start_seen, end_seen, cause, .. } = self.columns;
        let sorts_outages = state.is_some() && self.layout == FileLayout::Rows(Layout::Outages);
        sorts_outages || unread_state.or(*start_seen).or(*end_seen).is_some() || !cause.is_empty()
    }

    /// Adds what the row says beyond its times and its state.
    fn completed(&mut self, row: Row, mut entry: Entry) -> Result<Entry> {
        let columns = self.columns;
        if let Some(text) = columns.unread_state.and_then(|column| row.get(column)) {
            // Only whether both states occur matters here.
            self.states.read(text).ok();
        }
        if entry.state == State::Up && self.layout == FileLayout::Rows(Layout::Outages) {
            // A row that is no outage still shows that its host exists, and for how long the log was kept.
            self.log.reach(entry.end);
            (entry.end, entry.state) = (entry.start, State::Unknown);
        }
        let flag = |column: Option<usize>| column.and_then(|column| row.get(column)).and_then(states::truth);
        let cause = columns.cause.iter().filter_map(|&column| row.get(column)).find(|text| !is_blank(text));
        if let Some(cause) = cause.filter(|_| entry.state == State::Down || columns.state.is_none()) {
            // The cause of a row whose host is bad must not reach the log.
            row.host(&columns.host, self.header, &mut self.name)?;
            entry.cause = self.log.cause(cause);
        }
        let (start_seen, end_seen) =
            (flag(columns.start_seen).unwrap_or(true), flag(columns.end_seen).unwrap_or(false));
        Ok(Entry { start_seen, end_seen, ..entry })
    }

    fn host_of(&mut self, row: Row) -> Result<usize> {
        let cell = if let [column] = self.columns.host[..] { row.cells.get(column).unwrap_or_default() } else { "" };
        let cell = RawText::of(cell);
        if let Some(host) = self.known_hosts.get(cell) {
            return Ok(host as usize);
        }
        let host = self.log.host(row.host(&self.columns.host, self.header, &mut self.name)?)?;
        self.known_hosts.note(cell, host as u32);
        Ok(host)
    }

    #[inline(always)]
    fn push(&mut self, row: Row, host: usize, entry: Entry) {
        self.log.push(host, entry);
        for (column, name) in &self.columns.attributes {
            self.log.describe(host, name, row.get(*column).unwrap_or_default(), entry.start);
        }
    }

    /// A host for each unit that a row of a life table counts.
    fn add_units(&mut self, row: Row, name: Option<String>, life: Entry) -> Result<()> {
        ensure!(life.end.is_finite(), "the age is missing");
        let read = |this: &mut Self, text: &str| life_table::count(text, this.times.amount(text, this.semicolons));
        let count = self.columns.count.map_or(Ok(1.0), |column| self.with(row, column, read))?;
        check_size(self.log.host_count() as f64 + count, life_table::MOST_UNITS, "units")?;
        for _ in 0..count as usize {
            let name = match &name {
                Some(name) if self.columns.count.is_none() => name.clone(),
                _ => format!("{}-{:07}", name.as_deref().unwrap_or("unit"), self.log.host_count() + 1),
            };
            ensure!(
                !self.log.has_host(&name),
                "`{}` has a row already, and a unit has one life",
                words::shorten(&name)
            );
            let host = self.log.host(&name)?;
            self.push(row, host, life);
        }
        interrupt::check()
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

    pub fn check_whole_file(&self) -> Result<()> {
        if let Some(column) =
            self.columns.unread_state.filter(|_| self.states.saw(State::Up) && self.states.saw(State::Down))
        {
            warn(format!(
                "column `{}` says both up and down, but the layout \"{}\" does not read it; `layout: \"{}\"` does",
                words::shorten(&self.header[column]),
                self.layout.name(),
                if self.layout.rules().has_spans() { "intervals" } else { "events" }
            ));
        }
        if let Some(column) = self.columns.unread_duration.filter(|_| self.open_with_length > 0) {
            let [lengths, ends] =
                [Some(column), self.columns.end].map(|column| &self.header[column.unwrap_or_default()]);
            let [lengths, ends] = [lengths, ends].map(|name| words::shorten(name));
            warn(format!(
                "column `{lengths}` gives a length for {} with no end, but was not read, so each counts as open \
                 until the window ends. Give `duration: {lengths:?}` to use the lengths, or `end: {ends:?}` to \
                 confirm the ends",
                words::count(self.open_with_length, "row")
            ));
        }
        if let Some((lengths, column)) =
            self.lengths.as_ref().zip(self.columns.duration).filter(|_| !self.columns.has_proven_unit)
        {
            lengths.check_unit(&self.header[column], &self.times, self.options)?;
        }
        let numeric = self.columns.start.filter(|_| self.times.saw_numbers());
        numeric.map_or(Ok(()), |column| check_unit_in_name(&self.header[column], &self.options.times))
    }
}
