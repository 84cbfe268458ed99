//! Which column holds what, and which layout that implies.

use super::column_names::{ATTRIBUTE_PREFIX, CAUSE, END, HOST, Role, START, STATE, TIME, key};
use super::rows::Rows;
use super::{ColumnRef, FileLayout, TraceOptions, dates, numbers};
use crate::context::{Result, bail, error, warn, words};
use crate::data::Record;
use crate::trace::{Layout, MOST_ATTRIBUTES};

#[derive(Debug, Default)]
pub struct Columns {
    pub host: Vec<usize>,
    /// The start of a span or the time of an instant. A matrix may have none.
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub clocks: [Option<usize>; 2],
    pub state: Option<usize>,
    /// A column of states that the layout leaves unread.
    pub unread_state: Option<usize>,
    pub cause: Vec<usize>,
    pub attributes: Vec<(usize, String)>,
    /// Unread columns that may hold the end of a row whose own is empty.
    pub other_ends: Vec<usize>,
    pub start_seen: Option<usize>,
    pub end_seen: Option<usize>,
}

pub struct Finder<'a> {
    rows: &'a dyn Rows,
    keys: Vec<String>,
}

impl<'a> Finder<'a> {
    pub fn new(rows: &'a dyn Rows) -> Self {
        Self { rows, keys: rows.header().iter().map(|name| key(name).0).collect() }
    }

    /// Reading only the date of a time split over two columns would misplace every row.
    pub fn check_whole_time(&self, given: &Option<ColumnRef>) -> Result<()> {
        if given.is_none() && ["date", "time"].iter().all(|name| self.keys.iter().any(|key| key == name)) {
            bail!(
                "there are both a date and a time column; give both in the `time` option, date first, or else the one that holds the whole instant"
            );
        }
        Ok(())
    }

    fn candidates(&self, role: Role) -> Vec<usize> {
        let is_attribute = |column: usize| self.rows.header()[column].starts_with(ATTRIBUTE_PREFIX);
        let named = |names: &[&str]| -> Vec<usize> {
            (0..self.keys.len())
                .filter(|&column| names.contains(&self.keys[column].as_str()) && !is_attribute(column))
                .collect()
        };
        // Nested JSON has `host.name`, which otherwise would pass for an attribute.
        let nested = (0..self.keys.len())
            .filter(|&column| role == HOST && is_attribute(column) && role.contains(&self.keys[column].as_str()));
        [named(&role[..1]), named(role), nested.collect()]
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    fn has(&self, role: Role, given: &Option<ColumnRef>) -> bool {
        given.is_some() || !self.candidates(role).is_empty()
    }

    pub fn find(&self, role: Role, given: Option<&ColumnRef>) -> Result<Option<usize>> {
        if let Some(given) = given {
            return self.rows.position(given).map(Some);
        }
        match self.candidates(role)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => bail!(
                "each of {} could be the {}; choose one with the `{}` option{}",
                self.names(several.iter().copied()),
                role[0],
                role[0],
                if [START, END, TIME].contains(&role) {
                    ", or give both, date first, if they are a date and its time of day"
                } else {
                    ""
                }
            ),
        }
    }

    pub fn require(&self, role: Role, given: &Option<ColumnRef>) -> Result<Option<usize>> {
        let missing = || {
            error!(
                "no column is named like `{0}`; choose one of {1} with the `{0}` option",
                role[0],
                words::list(self.rows.header())
            )
        };
        self.find(role, given.as_ref())?.ok_or_else(missing).map(Some)
    }

    pub fn all(&self, given: &[ColumnRef]) -> Result<Vec<usize>> {
        given.iter().map(|column| self.rows.position(column)).collect()
    }

    fn names(&self, columns: impl Iterator<Item = usize>) -> String {
        words::list(columns.map(|column| &self.rows.header()[column]))
    }

    fn layout(&self, options: &TraceOptions) -> Result<FileLayout> {
        let has_state = self.has(STATE, &options.state);
        let has_host = options.host.is_some() || !self.candidates(HOST).is_empty();
        if options.time.is_none() && self.has(START, &options.start) && self.has(END, &options.end) {
            if has_state {
                return Ok(FileLayout::Rows(Layout::Intervals));
            }
            bail!(
                "the rows have a start and an end but no state; give `layout: \"outages\"` if they are times when a host was down, or `layout: \"sessions\"` if it was up"
            );
        }
        match (self.has(TIME, &options.time), has_state) {
            (true, true) if options.assembly.step.is_some() => Ok(FileLayout::Rows(Layout::Probes)),
            (true, true) => bail!(
                "the rows have a time and a state; give `layout: \"events\"` if each is a change of state, `layout: \"probes\"` if each is a periodic check, or `layout: \"faults\"` if faults open and close and may overlap"
            ),
            (true, false) if !has_host => Ok(FileLayout::Matrix),
            _ => bail!(
                "the layout cannot be told from the columns {}; give `layout`, and name the columns with `host` and either `start` and `end` or `time` and `state`",
                words::list(self.rows.header())
            ),
        }
    }
}

impl Columns {
    pub fn of(rows: &dyn Rows, options: &TraceOptions) -> Result<(FileLayout, Self)> {
        let finder = Finder::new(rows);
        let layout = options.layout.map_or_else(|| finder.layout(options), Ok)?;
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
            FileLayout::Rows(rules @ (Layout::Intervals | Layout::Outages | Layout::Sessions)) => {
                columns.start = finder.require(START, &options.start)?;
                if !finder.has(END, &options.end) && finder.keys.iter().any(|key| key.contains("duration")) {
                    bail!(
                        "the rows have a duration but no end; read them with `read_table`, add a column `end` of start plus duration, and pass that table to `trace`"
                    );
                }
                columns.end = finder.require(END, &options.end)?;
                let nested = format!("{}.", columns.end.map_or("", |end| &rows.header()[end]));
                let is_other_end = |&column: &usize| {
                    let is_synonym = options.end.is_none() && END.contains(&finder.keys[column].as_str());
                    Some(column) != columns.end
                        && Some(column) != columns.start
                        && (is_synonym || rows.header()[column].starts_with(&nested))
                };
                columns.other_ends = (0..finder.keys.len()).filter(is_other_end).collect();
                if rules == Layout::Intervals {
                    columns.state = finder.require(STATE, &options.state)?;
                    columns.start_seen = finder.find(&["startseen"], None)?;
                    columns.end_seen = finder.find(&["endseen"], None)?;
                } else {
                    columns.unread_state = finder.candidates(STATE).first().copied();
                }
            }
            FileLayout::Rows(_) => {
                columns.start = finder.require(TIME, &options.time)?;
                columns.state = finder.require(STATE, &options.state)?;
                finder.check_whole_time(&options.time)?;
            }
            _ => bail!("the layout \"{}\" is for files only", layout.name()),
        }
        columns.check_header(rows.header())?;
        columns.host = options
            .host
            .as_ref()
            .map_or_else(|| finder.find(HOST, None).map(Vec::from_iter), |given| finder.all(given))?;
        columns.cause =
            options.cause.as_ref().map_or_else(|| Ok(finder.candidates(CAUSE)), |given| finder.all(given))?;
        columns.attributes = columns.attributes_in(&finder, options)?;
        if columns.host.is_empty() && options.host.is_none() {
            columns.warn_of_hidden_host(&finder);
        }
        Ok((layout, columns))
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
        let single = [
            self.start,
            self.end,
            self.clocks[0],
            self.clocks[1],
            self.state,
            self.unread_state,
            self.start_seen,
            self.end_seen,
        ]
        .into_iter()
        .flatten();
        let used: Vec<usize> = single.chain(self.cause.iter().copied()).collect();
        let unused: Vec<usize> = (0..finder.keys.len()).filter(|column| !used.contains(column)).collect();
        if !unused.is_empty() {
            warn(format!(
                "no column is named like `host`, so each file was read as one host. If a column names hosts, or several do together, give that in the `host` option (`host: []` confirms that none does). The others are {}",
                finder.names(unused.into_iter())
            ));
        }
    }

    /// The names of the columns that were read, by role.
    pub fn described(&self, header: &[String]) -> Record {
        let start = if self.end.is_some() { "start" } else { "time" };
        let roles = [
            ("host", self.host.clone()),
            (start, Vec::from_iter(self.start)),
            ("end", Vec::from_iter(self.end)),
            ("state", Vec::from_iter(self.state)),
            ("cause", self.cause.clone()),
        ];
        let names =
            |columns: &[usize]| columns.iter().map(|&column| header[column].as_str()).collect::<Vec<_>>().join(" + ");
        roles
            .iter()
            .filter(|(_, columns)| !columns.is_empty())
            .map(|(role, columns)| (*role, names(columns).into()))
            .collect()
    }
}
