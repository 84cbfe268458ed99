//! SimGrid: a platform file that lists the hosts, and for each a state file of dates and values, where 0 is off.

use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};

use crate::context::{Result, bail, ensure, error, interrupt, warn, words};
use crate::data::{self, Value};
use crate::formats::cells::numbers;
use crate::formats::containers::host_named_by;
use crate::formats::files::atomic::{write_file, write_folder};
use crate::formats::files::paths::{self, lowercase_name};
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::tally::Tally;
use crate::formats::traces::losses::Keeps;
use crate::formats::traces::options::{Reading, TraceOptions};
use crate::formats::traces::preset::{Preset, Reader, Writer};
use crate::formats::traces::to_rows::covering_rows;
use crate::trace::{Entry, Host, Layout, Log, State, Trace};

pub const FORMAT: Preset = Preset {
    name: "simgrid",
    reader: Some(Reader {
        rules: Layout::Intervals,
        options: &[],
        recognises: |clues| clues.names.iter().any(|name| name == PLATFORM) || clues.opening_has(&["<platform"]),
        files: Ok,
        read,
        notes_lines: false,
    }),
    writer: Some(Writer { ending: None, write: |trace, path| write(trace, path).map(Some) }),
};

const PLATFORM: &str = "platform.xml";

/// Without a platform file, each file is the state file of a host of its name.
fn read(files: &[PathBuf], options: &TraceOptions) -> Result<Reading> {
    let (mut log, mut tally) = (Log::default(), Tally::new(options.skip_bad_rows));
    let mut hosts = Vec::new();
    for file in files.iter().filter(|file| lowercase_name(file).ends_with(".xml")) {
        read_platform(&TextFile::new(file, options.text.encoding), &mut log, &mut hosts)
            .map_err(|fault| fault.at(file.display()))?;
    }
    if !files.iter().any(|file| lowercase_name(file).ends_with(".xml")) {
        for (file, name) in files
            .iter()
            .zip(paths::distinct(files.iter().map(|file| (host_named_by(file), file.display().to_string()))))
        {
            hosts.push((log.host(&name)?, Some(file.clone())));
        }
    }
    let mut room = data::MOST_VALUES / 10;
    for (host, file) in hosts {
        let source = file.map(|file| TextFile::new(&file, options.text.encoding));
        let changes =
            source.map_or(Ok(Vec::new()), |source| read_states(&source, options.assembly.to, &mut room, &mut tally))?;
        // A host is on until its file says otherwise.
        let first = changes.first().map_or(f64::INFINITY, |(date, _)| *date);
        let changes: Vec<(f64, State)> = (first > 0.0).then_some((0.0, State::Up)).into_iter().chain(changes).collect();
        for (index, &(date, state)) in changes.iter().enumerate() {
            let end = changes.get(index + 1).map_or(f64::INFINITY, |(next, _)| *next);
            log.push(host, Entry { start_seen: date > 0.0, ..Entry::span(date, end, state) });
        }
    }
    Ok(Reading::new(log, tally, "seconds from 0".into()))
}

/// Adds each host with its state file, and its properties as attributes.
fn read_platform(source: &TextFile, log: &mut Log, hosts: &mut Vec<(usize, Option<PathBuf>)>) -> Result<()> {
    let not_xml = |cause: &dyn std::fmt::Display| error!(WrongFormat, "this is not a SimGrid platform: {cause}");
    let attribute = |tag: &BytesStart, name: &str| -> Result<Option<String>> {
        let found = tag.try_get_attribute(name).map_err(|cause| not_xml(&cause))?;
        found
            .map(|found| {
                found
                    .normalized_value(quick_xml::XmlVersion::Explicit1_0)
                    .map(Into::into)
                    .map_err(|cause| not_xml(&cause))
            })
            .transpose()
    };
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(source.open()?)), Vec::new());
    let (mut inside, mut depth) = (None, 0_usize);
    loop {
        buffer.clear();
        let (tag, has_children) = match xml.read_event_into(&mut buffer).map_err(|cause| not_xml(&cause))? {
            Event::Start(tag) => (tag, true),
            Event::Empty(tag) => (tag, false),
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                inside = inside.filter(|(_, own_depth)| depth > *own_depth);
                continue;
            }
            Event::Eof if depth > 0 => bail!("the file ends inside an element"),
            Event::Eof => return Ok(()),
            _ => continue,
        };
        match (tag.name().0, attribute(&tag, "id")?, inside) {
            ("host" | "peer", Some(name), _) => {
                ensure!(!log.has_host(&name), "two hosts are named `{}`", words::shorten(&name));
                let file = attribute(&tag, "state_file")?.filter(|file| !file.is_empty());
                hosts.push((log.host(&name)?, file.map(|file| source.path.with_file_name(file))));
                inside = has_children.then_some((log.host(&name)?, depth));
            }
            ("prop", Some(name), Some((host, own_depth))) if depth == own_depth + 1 => {
                log.describe(host, &name, &attribute(&tag, "value")?.unwrap_or_default(), 0.0);
                log.check_attributes()?;
            }
            ("trace_connect", ..) if attribute(&tag, "kind")?.is_none_or(|kind| kind == "HOST_AVAIL") => {
                bail!("states given by <trace_connect> are not read; give each host a state_file")
            }
            ("cluster" | "cabinet", ..) => {
                warn("the hosts of a <cluster> or <cabinet> have no state files, and were left out")
            }
            _ => {}
        }
        depth += usize::from(has_children);
    }
}

/// A profile that repeats is unrolled as far as `until`, within the `room` that is left for that.
fn read_states(
    source: &TextFile,
    until: Option<f64>,
    room: &mut usize,
    tally: &mut Tally,
) -> Result<Vec<(f64, State)>> {
    let (mut changes, mut repeat) = (Vec::<(f64, State)>::new(), None);
    source.each_line(|number, line| {
        let words: Vec<&str> =
            line.split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty()).take(3).collect();
        let amount = |word: &str| numbers::plain(word).filter(|x| (0.0..1e30).contains(x));
        match words[..] {
            [] => {}
            [first, ..] if first.starts_with(['#', '%']) => {}
            ["STOCHASTIC", ..] => {
                return Err(error!("a stochastic profile is a model, not a trace").at_row(source.place(number)));
            }
            [kind @ ("PERIODICITY" | "LOOPAFTER"), length] if amount(length).is_some() => {
                repeat = amount(length).map(|length| (kind == "LOOPAFTER", length))
            }
            _ => {
                let mut add = || {
                    let both =
                        if let [date, value] = words[..] { amount(date).zip(numbers::plain(value)) } else { None };
                    let (date, value) =
                        both.ok_or_else(|| error!("`{}` is not a date in seconds and a value", words::shorten(line)))?;
                    ensure!(changes.last().is_none_or(|(last, _)| *last <= date), "the dates must not fall");
                    changes.push((date, if value > 0.0 { State::Up } else { State::Down }));
                    Ok(())
                };
                tally.count(add(), || source.place(number))?;
            }
        }
        Ok(true)
    })?;
    let Some(((is_after_last, length), &(last, _))) = repeat.zip(changes.last()) else { return Ok(changes) };
    let name = source.path.display();
    let period = if is_after_last { last + length } else { length };
    ensure!(period > 0.0 && period >= last, "{name}: the profile is longer than its period");
    let until = until.ok_or_else(|| error!("{name}: the profile repeats without end; give `to`"))?;
    let rounds = (until.max(0.0) / period).floor() + 1.0;
    data::check_size(rounds * changes.len() as f64, *room, "repeated changes").map_err(|fault| fault.at(name))?;
    *room -= rounds as usize * changes.len();
    Ok((0..rounds as usize)
        .flat_map(|round| changes.iter().map(move |(date, state)| (round as f64 * period + date, *state)))
        .collect())
}

fn is_written_here(name: &str) -> bool {
    name == PLATFORM
        || name
            .strip_prefix("host-")
            .and_then(|rest| rest.strip_suffix(".txt"))
            .is_some_and(|number| number.parse::<usize>().is_ok())
}

fn is_barred_in_xml(c: char) -> bool {
    c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// SimGrid's parser knows no numeric character references.
fn in_xml(text: &str) -> String {
    escape(super::escaped(text, is_barred_in_xml)).into()
}

fn write(trace: &Trace, folder: &Path) -> Result<Keeps> {
    write_folder(folder, is_written_here, |folder| {
        write_file(&folder.join(PLATFORM), |out| {
            writeln!(out, "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">")?;
            writeln!(out, "<platform version=\"4.1\">\n  <zone id=\"availab\" routing=\"None\">")?;
            for (position, host) in trace.hosts().iter().enumerate() {
                interrupt::check().map_err(io::Error::other)?;
                let file = format!("host-{position}.txt");
                write_file(&folder.join(&file), |out| write_states(trace, host, out))?;
                writeln!(out, "    <host id=\"{}\" speed=\"1Gf\" state_file=\"{file}\">", in_xml(&host.name))?;
                for (name, column) in trace.attributes().columns() {
                    writeln!(
                        out,
                        "      <prop id=\"{}\" value=\"{}\"/>",
                        in_xml(name),
                        in_xml(&column.get(position).plain_text())
                    )?;
                }
                writeln!(out, "    </host>")?;
            }
            writeln!(out, "  </zone>\n</platform>")
        })
    })?;

    Ok(Keeps {
        window: true,
        origin: false,
        hosts_without_rows: true,
        attributes: true,
        instant_outages: true,
        instant_uptimes: true,
        is_respelt: |text| text.contains(is_barred_in_xml),
        ..Keeps::NOTHING
    })
}

/// The last line repeats the state at the window's end, which keeps the trace's length.
fn write_states(trace: &Trace, host: &Host, out: &mut dyn Write) -> io::Result<()> {
    let rows = covering_rows(trace, host);
    let mut changes: Vec<(f64, bool)> = rows.iter().map(|row| (row.start, row.state == State::Up)).collect();
    changes.dedup_by_key(|(_, is_on)| *is_on);
    changes.extend(
        rows.last().map(|last| (last.end, last.state == State::Up || (last.state == State::Down && last.end_seen))),
    );
    changes.iter().try_for_each(|(time, is_on)| {
        writeln!(out, "{} {}", Value::from(time - trace.window().from).plain_text(), u8::from(*is_on))
    })
}
