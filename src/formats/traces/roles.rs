//! Finds the role of each column, and the layout that those imply.

use super::columns::Columns;
use super::options::{FileLayout, TraceOptions};
use super::span_columns::{self, SpanEnd};
use super::{life_table, states};
use crate::context::{Result, bail, ensure, warn, words};
use crate::formats::cells::{dates, numbers};
use crate::formats::rows::column_names::{ATTRIBUTE_PREFIX, CAUSE, DURATION, END, HOST, START, STATE, TIME};
use crate::formats::rows::finder::Finder;
use crate::formats::rows::row::Rows;
use crate::trace::{Layout, MOST_ATTRIBUTES};

/// The layout that the columns show, if they show only one.
fn layout_of(finder: &Finder, options: &TraceOptions) -> Result<FileLayout> {
    if life_table::recognises(finder, options)? {
        return Ok(FileLayout::Rows(Layout::Lifetimes));
    }
    let (has_time, has_state) = (finder.has(TIME, &options.time), finder.has(STATE, &options.state));
    let has_host = options.host.is_some() || !finder.candidates(HOST).is_empty();
    let has_duration = finder.has(DURATION, &options.duration);
    let is_probed = has_time && has_state && options.assembly.step.is_some();
    let has_end = finder.has(END, &options.end) || (has_duration && !is_probed);
    const SPANS: &str =
        "give `layout: \"outages\"` if they are times when a host was down, or `layout: \"sessions\"` if it was up";
    if options.time.is_none() && finder.has(START, &options.start) && has_end {
        ensure!(has_state, "the rows have a start and an end but no state; {SPANS}");
        return Ok(FileLayout::Rows(Layout::Intervals));
    }
    if is_probed {
        return Ok(FileLayout::Rows(Layout::Probes));
    }
    let or_events = if has_state { ". If each row is a change of state, give `layout: \"events\"`" } else { "" };
    if let Some(pair) = span_columns::two_times(finder, &options.times)?.filter(|_| options.time.is_none()) {
        bail!("the rows have two times, {}; {SPANS}{or_events}", finder.names(pair.into_iter()));
    }
    match (has_time || (has_host && !has_state && finder.has(START, &options.start)), has_state) {
        (true, _) if has_duration && (has_host || has_state) => {
            bail!("the rows have a time and a duration; {SPANS}{or_events}")
        }
        (true, true) => bail!(
            "the rows have a time and a state; give `layout: \"events\"` if each is a change of state, `layout: \
             \"probes\"` if each is a periodic check, `layout: \"faults\"` if faults open and close and may overlap, \
             or `layout: \"lifetimes\"` if the time is a unit's age"
        ),
        (true, false) if !has_host => Ok(FileLayout::Matrix),
        (true, false) => bail!(
            "the rows have a host and a time, but no end or state; give `layout: \"failures\"` if each is a \
             failure. Otherwise give another `layout`, and choose among {} with the `end` option or the `state` \
             option",
            words::list(finder.rows.header())
        ),
        _ => bail!(
            "the layout cannot be told from the columns {}; give `layout`, and name the columns with `host` and \
             either `start` and `end` or `time` and `state`",
            words::list(finder.rows.header())
        ),
    }
}

impl Columns {
    pub fn of(rows: &dyn Rows, options: &TraceOptions) -> Result<(FileLayout, Self)> {
        let finder = Finder::new(rows);
        let layout = options.layout.map_or_else(|| layout_of(&finder, options), Ok)?;
        options.check_against(layout)?;
        let [start_clock, end_clock] =
            options.clocks.each_ref().map(|clock| clock.as_ref().map(|clock| rows.position(clock)).transpose());
        let mut columns = Self { clocks: [start_clock?, end_clock?], ..Self::default() };
        match layout {
            FileLayout::Matrix => {
                columns.start = if options.assembly.step.is_some() {
                    finder.find(TIME, options.time.as_ref())?
                } else {
                    finder.require(TIME, &options.time)?
                };
                return Ok((layout, columns));
            }
            FileLayout::Rows(rules) if rules.has_spans() => columns.find_spans(&finder, rules, options)?,
            FileLayout::Rows(Layout::Lifetimes) => life_table::find_columns(&mut columns, &finder, options)?,
            FileLayout::Rows(Layout::Failures) => {
                columns.start = Some(span_columns::only_time(&finder, &options.time, TIME, &options.times)?);
                columns.unread_state = finder.candidates(STATE).first().copied();
                finder.check_whole_time(&options.time)?;
            }
            FileLayout::Rows(_) => {
                columns.start = finder.require(TIME, &options.time)?;
                columns.state = finder.require(STATE, &options.state)?;
                finder.check_whole_time(&options.time)?;
            }
            _ => bail!(BadArgument, "the layout \"{}\" is for files only", layout.name()),
        }
        columns.check_header(rows.header())?;
        // In a life table, a column such as `node` is where a unit served, and each row is a unit of its own.
        let seeks_host = options.host.is_none() && layout.rules() != Layout::Lifetimes;
        columns.host = if seeks_host {
            Vec::from_iter(finder.find(HOST, None)?)
        } else {
            finder.all(options.host.as_deref().unwrap_or_default())?
        };
        columns.cause =
            options.cause.as_ref().map_or_else(|| Ok(finder.candidates(CAUSE)), |given| finder.all(given))?;
        columns.attributes = columns.attributes_in(&finder, options)?;
        if columns.host.is_empty() && seeks_host {
            columns.warn_of_hidden_host(&finder);
        }
        match layout.rules() {
            Layout::Lifetimes => life_table::warn_of_unread_counts(&columns, &finder)?,
            Layout::Failures => columns.warn_of_unread_failures(&finder)?,
            _ => {}
        }
        Ok((layout, columns))
    }

    /// A table with a row for each host and day has a time and no repairs too, but most of its rows are no failures.
    fn warn_of_unread_failures(&self, finder: &Finder) -> Result<()> {
        const TALLIES: [&str; 6] = ["failure", "failures", "failed", "dead", "count", "errors"];
        let (cells, used) = (finder.first_cells()?, self.used());
        for (column, key) in finder.keys.iter().enumerate() {
            let is_not_one = |cell: &&String| {
                states::truth(cell).map_or_else(|| numbers::plain(cell).is_some(), |has_failed| !has_failed)
            };
            let is_tally = TALLIES.contains(&key.as_str()) && !used.contains(&column);
            if let Some(cell) = cells[column].iter().find(is_not_one).filter(|_| is_tally) {
                let name = words::shorten(&finder.rows.header()[column]);
                warn(format!(
                    "every row counts as one failure, although column `{name}` holds `{}`. Leave out the rows that \
                     are no failures with the `only` option or the `except` option",
                    words::shorten(cell)
                ));
            }
        }
        Ok(())
    }

    fn find_spans(&mut self, finder: &Finder, rules: Layout, options: &TraceOptions) -> Result<()> {
        let header = finder.rows.header();
        let (start, end) = span_columns::find(finder, options)?;
        self.start = Some(start);
        match end {
            SpanEnd::Duration(duration) => self.duration = Some(duration),
            SpanEnd::Time(end) => {
                ensure!(
                    options.duration_unit.is_none(),
                    BadArgument,
                    "the option `duration_unit` goes with `duration`"
                );
                let nested = format!("{}.", header[end]);
                let is_other_end = |&column: &usize| {
                    let is_synonym = options.end.is_none() && END.contains(&finder.keys[column].as_str());
                    column != end && column != start && (is_synonym || header[column].starts_with(&nested))
                };
                self.unread_duration = finder.candidates(DURATION).first().copied().filter(|_| options.end.is_none());
                (self.end, self.other_ends) = (Some(end), (0..header.len()).filter(is_other_end).collect());
            }
        }
        if rules == Layout::Intervals || options.sorts_outages() {
            self.state = finder.require(STATE, &options.state)?;
            self.start_seen = finder.find(&["startseen"], None)?;
            self.end_seen = finder.find(&["endseen"], None)?;
        } else {
            self.unread_state = finder.candidates(STATE).first().copied();
        }
        Ok(())
    }

    /// A first row of data with a word where a time belongs passes for a header.
    fn check_header(&self, header: &[String]) -> Result<()> {
        let is_time = |name: &&String| numbers::is_number(name) || dates::looks_like_date(name);
        let names: Vec<&String> = [self.start, self.end].into_iter().flatten().map(|column| &header[column]).collect();
        let is_index = |name: &&String| {
            header.iter().position(|other| other == *name).is_some_and(|column| **name == column.to_string())
        };
        match names.into_iter().find(|name| is_time(name) && !is_index(name)) {
            Some(time) => bail!(
                "the first row was taken for a header, but holds the time `{}`; if it is data, give `header: false`",
                words::shorten(time)
            ),
            None => Ok(()),
        }
    }

    /// The parts of a compound host name, but for the last, describe the host too.
    fn attributes_in(&self, finder: &Finder, options: &TraceOptions) -> Result<Vec<(usize, String)>> {
        let header = finder.rows.header();
        let prefixed = || {
            (0..header.len())
                .filter(|column| header[*column].starts_with(ATTRIBUTE_PREFIX) && !self.host.contains(column))
                .collect()
        };
        let mut columns = options.attributes.as_ref().map_or_else(|| Ok(prefixed()), |given| finder.all(given))?;
        let groups: Vec<usize> =
            self.host.iter().rev().skip(1).rev().filter(|column| !columns.contains(column)).copied().collect();
        columns.extend(groups);
        crate::data::check_size(columns.len() as f64, MOST_ATTRIBUTES, "attributes")?;
        Ok(columns
            .into_iter()
            .map(|column| (column, header[column].strip_prefix(ATTRIBUTE_PREFIX).unwrap_or(&header[column]).into()))
            .collect())
    }

    fn warn_of_hidden_host(&self, finder: &Finder) {
        let used = self.used();
        let unused: Vec<usize> = (0..finder.keys.len()).filter(|column| !used.contains(column)).collect();
        if !unused.is_empty() {
            warn(format!(
                "no column is named like `host`, so each file was read as one host. If a column names hosts, or \
                 several do together, give that in the `host` option (`host: []` confirms that none does). The \
                 others are {}",
                finder.names(unused.into_iter())
            ));
        }
    }
}
