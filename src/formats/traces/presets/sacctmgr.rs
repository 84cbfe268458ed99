//! Slurm's node events, from `sacctmgr -P show event`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use csv::StringRecord;

use crate::context::{Place, Result, ensure, error, warn, warnings, words};
use crate::data::{DAY, readable};
use crate::formats::containers;
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::column_names::{END, HOST, START, key};
use crate::formats::rows::finder::Finder;
use crate::formats::rows::instants::parse_instants;
use crate::formats::rows::options::{ColumnRef, TextOptions};
use crate::formats::rows::row::{Cells, Row, Rows};
use crate::formats::traces::from_rows;
use crate::formats::traces::options::{FileLayout, Reading, TraceOptions};
use crate::formats::traces::preset::{Preset, Reader};
use crate::trace::{Layout, State, silence};

pub const FORMAT: Preset = Preset {
    name: "sacctmgr",
    reader: Some(Reader {
        rules: Layout::Outages,
        options: &["unknown", "cause", "attributes", "only", "except", "unit", "time_format"],
        recognises: |clues| !clues.names_columns && recognises(&clues.lowercase_opening),
        files: Ok,
        read,
        notes_lines: true,
    }),
    writer: None,
};

/// The column that is added to say what each event means.
const MEANING: &str = "State and Reason";

/// Older versions put spaces in these names.
fn recognises(opening: &str) -> bool {
    opening
        .lines()
        .take(10)
        .map(|line| key(line).0)
        .any(|line| ["nodename", "timestart", "timeend"].iter().all(|name| line.contains(name)))
}

fn read(files: &[PathBuf], options: &TraceOptions) -> Result<Reading> {
    let opened = files.iter().map(|file| NodeEvents::open(file, options)).collect::<Result<Vec<_>>>()?;
    let mut survey = Survey::default();
    opened.iter().try_for_each(|events| survey.add(events, options))?;
    if !options.unknown.is_empty() && !survey.has_unknown {
        warn(format!("the `unknown` option lists {}, which is no row's state", words::list(&options.unknown)));
    }
    // Two clusters may each have a node of one name.
    let node = ColumnRef::Name(opened[0].header[opened[0].node].clone());
    let as_outages = TraceOptions {
        layout: Some(FileLayout::Rows(Layout::Outages)),
        host: (survey.clusters.len() > 1).then(|| vec![ColumnRef::Name("Cluster".into()), node]),
        state: Some(ColumnRef::Name(MEANING.into())),
        up: vec![State::Up.name().into()],
        unknown: Vec::from_iter(survey.has_unknown.then(|| State::Unknown.name().into())),
        ..options.clone()
    };
    let sources: Vec<&dyn Rows> = opened.iter().map(|events| events as &dyn Rows).collect();
    let mut reading = from_rows::read(&sources, &as_outages)?;
    if let Some(beginning) = survey.beginning() {
        reading.log.begin_at(beginning);
        if options.assembly.from.is_none() {
            survey.warn_of_early_window(beginning);
        }
    }
    Ok(reading)
}

/// What the rows say of the cluster, and of the period that was asked for.
#[derive(Default)]
struct Survey {
    clusters: HashSet<String>,
    has_unknown: bool,
    /// When a cluster first registered with the accounting.
    registered: Option<f64>,
    /// The start and the end of each node's event.
    events: Vec<(f64, Option<f64>)>,
}

impl Survey {
    fn add(&mut self, events: &NodeEvents, options: &TraceOptions) -> Result<()> {
        let finder = Finder::new(&*events.rows);
        let [cluster, start, end] = [&["cluster"], START, END].map(|role| finder.candidates(role).first().copied());
        events.each_mended(&mut |row| {
            // The reading proper reports a bad time.
            let time = |column: Option<usize>| {
                let text = [row.get(column?)?.into()];
                Some(warnings::collect(|| parse_instants(&text, &options.times)).0.ok()?[0])
                    .filter(|time| time.is_finite())
            };
            if row.get(events.node) == Some("") {
                self.registered = self.registered.into_iter().chain(time(start)).reduce(f64::min);
            } else {
                self.clusters.extend(cluster.and_then(|column| row.get(column)).map(String::from));
                self.has_unknown |= events.meaning(row) == State::Unknown;
                self.events.extend(time(start).map(|start| (start, time(end))));
            }
            Ok(true)
        })
    }

    /// With `Start=`, sacctmgr also lists what was under way then, however old. An event that was already under way
    /// when the cluster's first row began is such a one, and says nothing of the other nodes at that time.
    fn beginning(&self) -> Option<f64> {
        let is_older =
            |end: &Option<f64>| self.registered.is_some_and(|registered| end.is_none_or(|end| end >= registered));
        self.events
            .iter()
            .filter(|(_, end)| !is_older(end))
            .map(|(start, _)| *start)
            .chain(self.registered)
            .reduce(f64::min)
    }

    /// The cluster's own row may be such a one too. But no event that ended before `Start=` is listed.
    fn warn_of_early_window(&self, beginning: f64) {
        const SURELY_LONG: f64 = 30.0 * DAY;
        let ends: Vec<f64> = self.events.iter().filter_map(|(_, end)| *end).collect();
        let Some(first) = ends.iter().copied().reduce(f64::min) else { return };
        let (quiet, rest) = (first - beginning, ends.iter().copied().fold(first, f64::max) - first);
        let is_unlikely =
            quiet > silence::NOTABLE_SHARE * (quiet + rest) && silence::usual_longest(quiet, ends).is_some();
        if is_unlikely || quiet > SURELY_LONG.max(3.0 * rest) {
            warn(format!(
                "the window starts on {}, but no event ended until {} later, on {}. With `Start=`, or without \
                 `All_Time`, sacctmgr also lists older events that were still open, and the nodes then seem to have \
                 been up since. Give the start of the period that you asked for in `from`",
                readable::date(beginning),
                readable::duration(quiet),
                readable::date(first)
            ));
        }
    }
}

/// The rows that are about a node, each with its meaning.
struct NodeEvents {
    rows: Box<dyn Rows>,
    header: Vec<String>,
    node: usize,
    state: Option<usize>,
    reason: Option<usize>,
    /// sacctmgr does not escape a bar in the reason, its one column of free text.
    is_as_printed: bool,
    /// The states that the user counts as neither up nor down.
    unknown: Vec<String>,
}

impl NodeEvents {
    fn open(file: &Path, options: &TraceOptions) -> Result<Self> {
        let opening = TextFile::new(file, options.text.encoding).opening()?;
        ensure!(
            !opening.lines().take(12).any(|line| line.starts_with("---") && line.contains("- -")),
            "{}: without -P, sacctmgr cuts long names and reasons short; save `sacctmgr -P show event All_Time`",
            file.display()
        );
        let is_as_printed = opening.lines().find(|line| line.contains('|')).is_some_and(|header| !header.contains('"'));
        let text = TextOptions { has_no_quoting: is_as_printed, ..options.text.clone() };
        let rows = containers::open(file, &text, &|cell| options.wants(cell))?;
        let finder = Finder::new(&*rows);
        let node = finder.find(HOST, None)?.ok_or_else(|| {
            error!("{}: there is no column NodeName; sacctmgr leaves the header out with -n", rows.name())
        })?;
        let (state, reason) = (finder.find(&["state"], None)?, finder.find(&["reason"], None)?);
        let header = [rows.header(), &[MEANING.into()]].concat();
        let unknown = options.unknown.iter().map(|state| state.to_uppercase()).collect();
        Ok(Self { rows, header, node, state, reason, is_as_printed, unknown })
    }

    fn meaning(&self, row: Row) -> State {
        let cell = |column: Option<usize>| column.and_then(|column| row.get(column)).unwrap_or_default();
        let (state, reason) = (cell(self.state).to_uppercase(), cell(self.reason));
        // A mark after the state tells of power saving (~ % ! #), or that the node does not answer (*).
        let (base, mark) = state.split_at(state.trim_end_matches(|c: char| c.is_ascii_punctuation()).len());
        let is_saving_power = base.starts_with("POW")
            || (base == "IDLE" && mark.starts_with(['~', '%', '!', '#']))
            || (base.is_empty() && reason.starts_with("Powered down"));
        match base {
            _ if reason == "node-update" => State::Up,
            _ if self.unknown.iter().any(|given| given == base || *given == state) => State::Unknown,
            "FUTR" | "FUTURE" => State::Unknown,
            "" if reason == "Future" => State::Unknown,
            _ if is_saving_power => State::Up,
            _ => State::Down,
        }
    }

    fn each_mended(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        self.rows.scan(&mut |row| {
            let surplus = row.cells.len().saturating_sub(self.rows.header().len());
            let mended = self.reason.filter(|_| surplus > 0 && self.is_as_printed).map(|reason| {
                let mut cells: Vec<String> = row.cells.iter().map(Into::into).collect();
                let whole = cells.drain(reason..=reason + surplus).collect::<Vec<_>>().join("|");
                cells.insert(reason, whole);
                StringRecord::from(cells)
            });
            visit(Row { cells: mended.as_ref().map_or(row.cells, Cells::Record), ..row })
        })
    }
}

impl Rows for NodeEvents {
    fn name(&self) -> String {
        self.rows.name()
    }

    fn host_name(&self) -> String {
        self.rows.host_name()
    }

    fn header(&self) -> &[String] {
        &self.header
    }

    fn place(&self, number: usize) -> Place {
        self.rows.place(number)
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        let width = self.rows.header().len();
        self.each_mended(&mut |row| {
            if row.get(self.node) == Some("") {
                return Ok(true);
            }
            // A row that ends before its state was cut short; later cells are often left off.
            if row.cells.len() <= self.state.unwrap_or(0) {
                return visit(row);
            }
            let own = row.cells.iter().chain(std::iter::repeat("")).take(width);
            let cells = own.chain([self.meaning(row).name()]).chain(row.cells.iter().skip(width)).collect();
            visit(Row { cells: Cells::Record(&cells), ..row })
        })
    }
}
