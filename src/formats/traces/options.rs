//! What a user can say about a trace's file, and what a reader finds in it.

use crate::context::{Result, bail};
use crate::data::Record;
use crate::formats::rows::choice::RowChoice;
use crate::formats::rows::column_names::names_a_role;
use crate::formats::rows::options::{ColumnRef, TextOptions, TimeOptions};
use crate::formats::rows::tally::Tally;
use crate::formats::rows::times::TimeSpelling;
use crate::trace::{Assembly, Entry, Layout, Log};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FileLayout {
    Rows(Layout),
    Matrix,
    /// Another tool's format, with what its reader says of itself.
    Preset {
        name: &'static str,
        rules: Layout,
        options: &'static [&'static str],
    },
}

impl FileLayout {
    pub const OF_ROWS: [(&'static str, Self); 9] = [
        ("intervals", Self::Rows(Layout::Intervals)),
        ("outages", Self::Rows(Layout::Outages)),
        ("sessions", Self::Rows(Layout::Sessions)),
        ("events", Self::Rows(Layout::Events)),
        ("faults", Self::Rows(Layout::Faults)),
        ("probes", Self::Rows(Layout::Probes)),
        ("failures", Self::Rows(Layout::Failures)),
        ("lifetimes", Self::Rows(Layout::Lifetimes)),
        ("matrix", Self::Matrix),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Preset { name, .. } => name,
            _ => Self::OF_ROWS.iter().find(|(_, layout)| *layout == self).map_or("", |(name, _)| name),
        }
    }

    /// The rules that its rows follow.
    pub fn rules(self) -> Layout {
        match self {
            Self::Rows(rules) | Self::Preset { rules, .. } => rules,
            Self::Matrix => Layout::Probes,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct TraceOptions {
    pub layout: Option<FileLayout>,
    /// An empty list says that each file is one host.
    pub host: Option<Vec<ColumnRef>>,
    pub start: Option<ColumnRef>,
    pub end: Option<ColumnRef>,
    pub time: Option<ColumnRef>,
    /// The time of day of the start or time, and of the end, where it has a column of its own.
    pub clocks: [Option<ColumnRef>; 2],
    pub duration: Option<ColumnRef>,
    /// Seconds per unit of a numeric duration, where that differs from the times'.
    pub duration_unit: Option<f64>,
    /// How many units a row of a life table stands for.
    pub count: Option<ColumnRef>,
    pub state: Option<ColumnRef>,
    pub cause: Option<Vec<ColumnRef>>,
    pub attributes: Option<Vec<ColumnRef>>,
    pub up: Vec<String>,
    pub down: Vec<String>,
    pub unknown: Vec<String>,
    pub choice: RowChoice,
    pub skip_bad_rows: bool,
    pub text: TextOptions,
    pub times: TimeOptions,
    pub assembly: Assembly,
    /// Rows whose places alone are wanted.
    pub sought: Vec<Entry>,
}

impl TraceOptions {
    pub(super) fn new_log(&self) -> Log {
        Log::seeking(&self.sought)
    }

    /// Whether a cell could be the name of a column that the reader wants.
    pub fn wants(&self, cell: &str) -> bool {
        let single =
            [&self.start, &self.end, &self.time, &self.duration, &self.count, &self.state].into_iter().flatten();
        let mut given = single.chain([&self.host, &self.cause, &self.attributes].into_iter().flatten().flatten());
        names_a_role(cell)
            || given.any(|column| matches!(column, ColumnRef::Name(given) if given.trim().eq_ignore_ascii_case(cell)))
    }

    /// Whether a column tells the rows of an outage log that are no outages.
    pub(super) fn sorts_outages(&self) -> bool {
        !self.unknown.is_empty() || (self.state.is_some() && !self.up.is_empty())
    }

    /// Refuses an option that this layout would ignore.
    pub(super) fn check_against(&self, layout: FileLayout) -> Result<()> {
        let has_columns = matches!(layout, FileLayout::Rows(_) | FileLayout::Matrix);
        let own_options = if let FileLayout::Preset { options, .. } = layout { options } else { &[] };
        let is_long = matches!(layout, FileLayout::Rows(_));
        let (rules, is_life_table) = (layout.rules(), layout.rules() == Layout::Lifetimes);
        let has_spans = is_long && rules.has_spans();
        let has_states = has_columns && !matches!(rules, Layout::Outages | Layout::Sessions | Layout::Failures);
        let sorts_outages = is_long && rules == Layout::Outages && self.sorts_outages();
        let has_third_state = has_states && rules != Layout::Faults && !is_life_table;
        let given_and_used = [
            ("host", self.host.is_some(), is_long),
            ("start", self.start.is_some(), has_spans),
            ("end", self.end.is_some(), has_spans),
            ("duration", self.duration.is_some(), has_spans || is_life_table),
            ("duration_unit", self.duration_unit.is_some(), has_spans || is_life_table),
            ("count", self.count.is_some(), is_life_table),
            ("time", self.time.is_some(), has_columns && !has_spans),
            ("state", self.state.is_some(), (has_states && is_long) || sorts_outages),
            ("up", !self.up.is_empty(), has_states || sorts_outages),
            ("down", !self.down.is_empty(), has_states || sorts_outages),
            ("unknown", !self.unknown.is_empty(), has_third_state || sorts_outages),
            ("cause", self.cause.is_some(), is_long),
            ("attributes", self.attributes.is_some(), is_long),
            ("only", !self.choice.only.is_empty(), has_columns),
            ("except", !self.choice.except.is_empty(), has_columns),
            ("unit", self.times.unit.is_some(), has_columns),
            ("time_format", self.times.format.is_some(), has_columns && !is_life_table),
            ("step", self.assembly.step.is_some(), rules == Layout::Probes),
            ("unclosed", self.assembly.unclosed.is_some(), rules.has_spans() || rules == Layout::Faults),
            ("fleet", self.assembly.fleet.is_some(), !is_life_table),
            ("from", self.assembly.from.is_some(), !is_life_table),
        ];
        match given_and_used.iter().find(|(name, given, used)| *given && !used && !own_options.contains(name)) {
            Some((name, ..)) => {
                bail!(BadArgument, "the option `{name}` has no meaning in the layout \"{}\"", layout.name())
            }
            None => Ok(()),
        }
    }
}

/// What a reader found.
#[derive(Debug)]
pub struct Reading {
    pub log: Log,
    /// What the columns showed, where the user gave no layout.
    pub layout: Option<FileLayout>,
    pub tally: Tally,
    pub times: TimeSpelling,
    pub columns: Record,
}

impl Reading {
    pub fn new(log: Log, tally: Tally, times: TimeSpelling) -> Self {
        Self { log, layout: None, tally, times, columns: Record::new() }
    }
}
