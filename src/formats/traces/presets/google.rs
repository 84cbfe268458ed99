//! The machine events of Google's cluster traces. Those of 2011 are microseconds, machine, event, platform, CPU and
//! memory, with no header. Those of 2019 have named columns, and other numbers for the events.

use std::path::{Path, PathBuf};

use crate::context::{Result, ensure, error, words};
use crate::formats::cells::numbers;
use crate::formats::containers;
use crate::formats::rows::finder::Finder;
use crate::formats::rows::options::TextOptions;
use crate::formats::rows::row::{Row, Rows};
use crate::formats::rows::tally::Tally;
use crate::formats::traces::options::{Reading, TraceOptions};
use crate::formats::traces::preset::{Preset, Reader};
use crate::trace::{Entry, Layout, Log, State};

pub const FORMAT: Preset = Preset {
    name: "google",
    reader: Some(Reader {
        rules: Layout::Events,
        options: &["only", "except"],
        recognises: |clues| !clues.names_columns && recognises(&clues.files[0], &clues.lowercase_opening),
        files: Ok,
        read,
        notes_lines: true,
    }),
    writer: None,
};

/// In the order of their numbers.
const EVENTS: [(&str, Option<State>); 3] = [("add", Some(State::Up)), ("remove", Some(State::Down)), ("update", None)];

/// Google puts the table of 2011 in a folder of this name.
fn recognises(file: &Path, opening: &str) -> bool {
    let first_row = opening.lines().next().unwrap_or_default();
    let is_of_2011 = file.to_string_lossy().contains("machine_events")
        && first_row.starts_with("0,")
        && first_row.matches(',').count() == 5;
    is_of_2011 || ["machine_id", "type", "switch_id"].iter().all(|name| first_row.contains(name))
}

struct Columns {
    time: usize,
    machine: usize,
    event: usize,
    attributes: Vec<(&'static str, usize)>,
    is_surely_of_2019: bool,
}

impl Columns {
    fn of(rows: &dyn Rows) -> Result<Self> {
        ensure!(rows.header().len() >= 3, "a machine event has a time, a machine and an event type");
        let finder = Finder::new(rows);
        let named = |names: &'static [&'static str]| finder.candidates(names).first().copied();
        let is_surely_of_2019 = named(&["switchid", "missingdatareason", "capacitycpus"]).is_some();
        if let [Some(time), Some(machine), Some(event)] = [named(&["time"]), named(&["machineid"]), named(&["type"])] {
            let attributes = [
                ("platform", named(&["platformid"])),
                ("switch", named(&["switchid"])),
                ("cpu", named(&["capacitycpus", "cpus", "cpu"])),
                ("memory", named(&["capacitymemory", "memory"])),
            ];
            let attributes = attributes.into_iter().filter_map(|(name, column)| Some((name, column?))).collect();
            return Ok(Self { time, machine, event, attributes, is_surely_of_2019 });
        }
        let attributes = vec![("platform", 3), ("cpu", 4), ("memory", 5)];
        Ok(Self { time: 0, machine: 1, event: 2, attributes, is_surely_of_2019 })
    }
}

fn read(files: &[PathBuf], options: &TraceOptions) -> Result<Reading> {
    let open = |file: &PathBuf| {
        let rows = containers::open(file, &options.text, &|_| false)?;
        // A stray word in the first event can make it pass for a header.
        if numbers::is_number(&rows.header()[0]) && rows.header().get(1).is_some_and(|machine| machine != "1") {
            return containers::open(file, &TextOptions { header: Some(false), ..options.text.clone() }, &|_| false);
        }
        Ok(rows)
    };
    let opened = files.iter().map(open).collect::<Result<Vec<_>>>()?;
    let sources = containers::borrowed(&opened);
    let columns_of = |rows: &&dyn Rows| Columns::of(*rows).map_err(|fault| fault.at(rows.name()));
    let columns = sources.iter().map(columns_of).collect::<Result<Vec<_>>>()?;
    let add_event = number_of_add(&sources, &columns)?;
    let (mut log, mut tally) = (options.new_log(), Tally::new(options.skip_bad_rows));
    options.choice.apply(&sources, |chosen| {
        for (&rows, columns) in chosen.iter().zip(&columns) {
            rows.scan(&mut |row| {
                tally.count(add(rows, row, columns, add_event, &mut log), || rows.place(row.number))?;
                log.note_row(row.number);
                Ok(true)
            })?;
            log.note_file(|number| rows.place(number));
        }
        Ok(())
    })?;
    Ok(Reading::new(log, tally, "microseconds".into()))
}

/// 0 in 2011, and 1 in 2019, when no event has the number 0.
fn number_of_add(sources: &[&dyn Rows], columns: &[Columns]) -> Result<usize> {
    let mut has_zero = false;
    for (rows, columns) in sources.iter().zip(columns).filter(|(_, columns)| !columns.is_surely_of_2019) {
        rows.scan(&mut |row| {
            has_zero |= row.get(columns.event).and_then(numbers::plain) == Some(0.0);
            Ok(!has_zero)
        })?;
    }
    Ok(usize::from(!has_zero))
}

fn add(rows: &dyn Rows, row: Row, columns: &Columns, add_event: usize, log: &mut Log) -> Result<()> {
    let header = rows.header();
    let text = row.cell(columns.time, header)?;
    let microseconds = numbers::plain(text)
        .ok_or_else(|| error!("the time `{}` is not a number of microseconds", words::shorten(text)))?;
    let event = row.cell(columns.event, header)?;
    let known = || (add_event..).zip(EVENTS);
    let is_it = |(number, (name, _)): &(usize, (&str, _))| {
        numbers::plain(event) == Some(*number as f64) || event.eq_ignore_ascii_case(name)
    };
    let (_, (_, state)) = known().find(is_it).ok_or_else(|| {
        let known: Vec<String> = known().map(|(number, (name, _))| format!("{number} ({name})")).collect();
        error!("the event is `{}`, not {} or {}", words::shorten(event), known[..2].join(", "), known[2])
    })?;
    // The largest time stands for any after the trace's end.
    if let Some(state) = state.filter(|_| microseconds < i64::MAX as f64) {
        let (host, time) = (log.host(row.host(&[columns.machine], header, &mut String::new())?)?, microseconds / 1e6);
        log.push(host, Entry::span(time, time, state));
        for &(name, column) in &columns.attributes {
            log.describe(host, name, row.get(column).unwrap_or_default(), time);
        }
    }
    Ok(())
}
