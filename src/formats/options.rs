//! What a user can say about a file.

use encoding_rs::Encoding;
use jiff::tz::TimeZone;

use super::{Decimal, RowChoice};
use crate::context::{Result, bail, error};
use crate::data::{DAY, HOUR, MINUTE};
use crate::trace::{Assembly, Entry, Layout, Log};

/// Each unit of numeric times, in seconds.
pub const TIME_UNITS: [(&str, f64); 7] =
    [("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3), ("s", 1.0), ("min", MINUTE), ("h", HOUR), ("d", DAY)];

/// How text is cut into cells. What is `None` is taken from the file.
#[derive(Debug, Clone, Default)]
pub struct TextOptions {
    pub encoding: Option<&'static Encoding>,
    pub separator: Option<u8>,
    pub header: Option<bool>,
    pub skip_lines: Option<usize>,
    pub decimal: Option<Decimal>,
    pub sheet: Option<ColumnRef>,
    /// The dotted path of the array of rows in a JSON document.
    pub records: Option<String>,
    /// For text whose writer takes a quote for any other character.
    pub has_no_quoting: bool,
}

impl TextOptions {
    pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        encoding.ok_or_else(|| {
            error!("`{label}` is not an encoding; examples are \"utf-8\", \"windows-1252\" and \"utf-16le\"")
        })
    }

    pub fn separator_named(text: &str) -> Result<u8> {
        match text.as_bytes() {
            b"tab" | b"\\t" => Ok(b'\t'),
            [byte] if !b"\"\r\n".contains(byte) => Ok(*byte),
            _ => bail!("the separator must be one ASCII character or \"tab\", not {text:?}"),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct TimeOptions {
    /// Seconds per unit of a numeric time.
    pub unit: Option<f64>,
    pub format: Option<String>,
    pub zone: Option<TimeZone>,
}

impl TimeOptions {
    /// The name and the seconds of the unit of numeric times.
    pub fn named_unit(&self) -> (&'static str, f64) {
        TIME_UNITS.into_iter().find(|(_, seconds)| Some(*seconds) == self.unit).unwrap_or(("s", 1.0))
    }

    pub fn zone_name(&self) -> &str {
        self.zone.as_ref().and_then(|zone| zone.iana_name()).unwrap_or("UTC")
    }

    pub fn zone_named(name: &str) -> Result<TimeZone> {
        TimeZone::get(name)
            .map_err(|_| error!("`{name}` is not a time zone; use an IANA name such as \"Europe/Paris\""))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum ColumnRef {
    Name(String),
    Index(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FileLayout {
    Rows(Layout),
    Matrix,
    Fta,
    Avt,
    Google,
    Prometheus,
    Sacctmgr,
    SimGrid,
    SkyPilot,
}

impl FileLayout {
    pub const NAMES: [(&'static str, Self); 16] = [
        ("intervals", Self::Rows(Layout::Intervals)),
        ("outages", Self::Rows(Layout::Outages)),
        ("sessions", Self::Rows(Layout::Sessions)),
        ("events", Self::Rows(Layout::Events)),
        ("faults", Self::Rows(Layout::Faults)),
        ("probes", Self::Rows(Layout::Probes)),
        ("failures", Self::Rows(Layout::Failures)),
        ("lifetimes", Self::Rows(Layout::Lifetimes)),
        ("matrix", Self::Matrix),
        ("fta", Self::Fta),
        ("avt", Self::Avt),
        ("google", Self::Google),
        ("prometheus", Self::Prometheus),
        ("sacctmgr", Self::Sacctmgr),
        ("simgrid", Self::SimGrid),
        ("skypilot", Self::SkyPilot),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, layout)| *layout == self).map_or("", |(name, _)| name)
    }

    /// The rules that its rows follow.
    pub fn rules(self) -> Layout {
        match self {
            Self::Rows(layout) => layout,
            Self::Matrix | Self::Prometheus => Layout::Probes,
            Self::Fta | Self::SimGrid | Self::SkyPilot => Layout::Intervals,
            Self::Google => Layout::Events,
            Self::Sacctmgr => Layout::Outages,
            Self::Avt => Layout::Sessions,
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

    /// Whether a column tells the rows of an outage log that are no outages.
    pub(super) fn sorts_outages(&self) -> bool {
        !self.unknown.is_empty() || (self.state.is_some() && !self.up.is_empty())
    }

    /// Refuses an option that this layout would ignore.
    pub(super) fn check_against(&self, layout: FileLayout) -> Result<()> {
        let has_columns = matches!(layout, FileLayout::Rows(_) | FileLayout::Matrix);
        let (is_reply, is_slurms) = (layout == FileLayout::Prometheus, layout == FileLayout::Sacctmgr);
        let has_own_times = !has_columns && !is_slurms;
        let is_long = matches!(layout, FileLayout::Rows(_));
        let (rules, is_life_table) = (layout.rules(), layout.rules() == Layout::Lifetimes);
        let has_spans = is_long && rules.has_spans();
        let has_states = has_columns && !matches!(rules, Layout::Outages | Layout::Sessions | Layout::Failures);
        let sorts_outages = is_long && rules == Layout::Outages && self.sorts_outages();
        let has_third_state = has_states && rules != Layout::Faults && !is_life_table;
        let has_rows = has_columns || is_reply || is_slurms || layout == FileLayout::Google;
        let given_and_used = [
            ("host", self.host.is_some(), is_long || is_reply),
            ("start", self.start.is_some(), has_spans),
            ("end", self.end.is_some(), has_spans),
            ("duration", self.duration.is_some(), has_spans || is_life_table),
            ("duration_unit", self.duration_unit.is_some(), has_spans || is_life_table),
            ("count", self.count.is_some(), is_life_table),
            ("time", self.time.is_some(), has_columns && !has_spans),
            ("state", self.state.is_some(), (has_states && is_long) || sorts_outages),
            ("up", !self.up.is_empty(), has_states || is_reply || sorts_outages),
            ("down", !self.down.is_empty(), has_states || is_reply || sorts_outages),
            ("unknown", !self.unknown.is_empty(), has_third_state || is_reply || is_slurms || sorts_outages),
            ("cause", self.cause.is_some(), is_long || is_slurms),
            ("attributes", self.attributes.is_some(), is_long || is_reply || is_slurms),
            ("only", !self.choice.only.is_empty(), has_rows),
            ("except", !self.choice.except.is_empty(), has_rows),
            ("unit", self.times.unit.is_some(), !has_own_times || matches!(layout, FileLayout::Fta | FileLayout::Avt)),
            ("time_format", self.times.format.is_some(), !has_own_times && !is_life_table),
            ("step", self.assembly.step.is_some(), rules == Layout::Probes),
            ("unclosed", self.assembly.unclosed.is_some(), rules.has_spans() || rules == Layout::Faults),
            ("fleet", self.assembly.fleet.is_some(), !is_life_table),
            ("from", self.assembly.from.is_some(), !is_life_table),
        ];
        match given_and_used.iter().find(|(_, given, used)| *given && !used) {
            Some((name, ..)) => bail!("the option `{name}` has no meaning in the layout \"{}\"", layout.name()),
            None => Ok(()),
        }
    }
}
