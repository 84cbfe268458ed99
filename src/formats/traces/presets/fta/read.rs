//! The Failure Trace Archive's tables: `event_trace.tab` for the intervals, `node.tab` for attributes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::context::{Result, bail, ensure, error, warnings, words};
use crate::data::invisible;
use crate::formats::cells::spreadsheet::is_overflow;
use crate::formats::files::paths::{self, files_around, lowercase_name};
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::tally::Tally;
use crate::formats::rows::times::TimeReader;
use crate::formats::traces::options::{Reading, TraceOptions};
use crate::trace::{CauseId, Entry, Log, MOST_ATTRIBUTES, State};

pub(super) const EVENT_COLUMNS: [&str; 9] = [
    "event_id",
    "component_id",
    "node_id",
    "platform_id",
    "node_name",
    "event_type",
    "event_start_time",
    "event_stop_time",
    "event_end_reason",
];

/// Platform, node and component. Names repeat, so only these identify a host.
type Key = [i64; 3];

fn is_event_table(file: &Path) -> bool {
    lowercase_name(file).starts_with("event_trace")
}

/// The event tables among a folder's files, or all the files if none is named like one.
pub fn event_tables(files: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let named: Vec<PathBuf> = files.iter().filter(|file| is_event_table(file)).cloned().collect();
    let is_archive = files.iter().any(|file| lowercase_name(file) == "node.tab");
    ensure!(!named.is_empty() || !is_archive, "there is no event_trace.tab beside {}", files[0].display());
    Ok(if named.is_empty() { files } else { named })
}

pub fn read(files: &[PathBuf], options: &TraceOptions) -> Result<Reading> {
    let mut events = Events {
        log: options.new_log(),
        hosts: FxHashMap::default(),
        names: Vec::new(),
        times: TimeReader::new(&options.times, None),
    };
    let mut tally = Tally::new(options.skip_bad_rows);
    for file in files {
        let source = TextFile::new(file, options.text.encoding);
        each_row(&source, &EVENT_COLUMNS, |number, row| {
            tally.count(row.and_then(|row| events.add(&row)), || source.place(number))?;
            events.log.note_row(number);
            Ok(())
        })?;
        events.log.note_file(|number| source.place(number));
    }
    let Events { mut log, names, times, .. } = events;
    log.rename_hosts(&distinct_names(&names));
    log.revise_each_host(pass_causes_on);

    let mut folders: Vec<&Path> = files
        .iter()
        .map(|file| file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")))
        .collect();
    folders.dedup();
    for folder in folders {
        if let Some(nodes) =
            warnings::collect(|| files_around(folder)).0?.iter().find(|file| lowercase_name(file) == "node.tab")
        {
            describe_nodes(&TextFile::new(nodes, options.text.encoding), &names, &mut log)?;
        }
    }
    Ok(Reading::new(log, tally, times.finish()?))
}

struct Row<'a> {
    header: &'a [String],
    /// Where the table has each of its standard columns.
    standard: &'a [Option<usize>],
    cells: Vec<&'a str>,
}

impl<'a> Row<'a> {
    /// Empty for `NULL`, and for a column that the table lacks.
    fn at(&self, column: Option<usize>) -> &'a str {
        column.map(|column| self.cells[column]).filter(|cell| !cell.eq_ignore_ascii_case("null")).unwrap_or_default()
    }

    fn get(&self, name: &str) -> &'a str {
        self.at(self.header.iter().position(|column| column == name))
    }

    fn id(&self, name: &str) -> Result<i64> {
        id(name, self.get(name))
    }
}

fn id(column: &str, text: &str) -> Result<i64> {
    match text {
        "" if column != "node_id" => Ok(0),
        text => text.parse().map_err(|_| error!("{column} is `{}`, not a whole number", words::shorten(text))),
    }
}

/// The header's names are split by white space and may follow a `#`. A table without one has the standard columns.
fn each_row(
    source: &TextFile,
    standard: &[&str],
    mut visit: impl FnMut(usize, Result<Row>) -> Result<()>,
) -> Result<()> {
    let (mut header, mut positions) = (Vec::<String>::new(), Vec::new());
    source.each_line(|number, line| {
        let is_separator = |c: char| c.is_whitespace() || ",;|\"".contains(c);
        let content = line.trim_matches(is_separator);
        let is_overflowed_row = || {
            content.split(is_separator).next().is_some_and(is_overflow)
                && content.split(is_separator).filter(|cell| cell.parse::<f64>().is_ok()).count() > 3
        };
        if !content.starts_with(|c: char| c.is_ascii_digit()) && !is_overflowed_row() {
            let names: Vec<String> = content
                .trim_start_matches('#')
                .split(is_separator)
                .filter(|name| !name.is_empty())
                .map(str::to_lowercase)
                .collect();
            let is_header = names.iter().any(|name| name == "node_id");
            let is_remark = header.is_empty() || content.is_empty() || content.starts_with('#');
            if is_header {
                crate::data::check_size(names.len() as f64, MOST_ATTRIBUTES, "columns")
                    .map_err(|fault| fault.at_row(source.place(number)))?;
                (header, positions) = (names, Vec::new());
            }
            if is_header || is_remark {
                return Ok(true);
            }
        }
        if header.is_empty() {
            ensure!(!standard.is_empty(), "{}: the table has no header", source.place(number));
            header = standard.iter().map(|&name| name.into()).collect();
        }
        if positions.is_empty() {
            positions.extend(standard.iter().map(|name| header.iter().position(|column| column == name)));
        }
        visit(number, cells_of(line, header.len()).map(|cells| Row { header: &header, standard: &positions, cells }))?;
        Ok(true)
    })
}

fn cells_of(line: &str, width: usize) -> Result<Vec<&str>> {
    let separator = b"\t;|,".iter().copied().find(|separator| line.as_bytes().contains(separator)).unwrap_or(b' ');
    let (mut cells, mut start) = (Vec::with_capacity(width), 0);
    for length in line.as_bytes().split(|&byte| byte == separator).map(<[u8]>::len) {
        let cell = &line[start..start + length];
        let is_bare = matches!(cell.as_bytes(), [b'#'..=b'~'] | [b'#'..=b'~', .., b'#'..=b'~']);
        cells.push(if is_bare { cell } else { cell.trim().trim_matches('"').trim() });
        start += length + 1;
    }
    // Missing values are NULL, so empty cells in a row of the wrong width are stray separators.
    if cells.len() != width {
        cells.retain(|cell| !cell.is_empty());
    }
    ensure!(cells.len() == width, "the row has {} but the header has {width}", words::count(cells.len(), "cell"));
    Ok(cells)
}

struct Events<'a> {
    log: Log,
    hosts: FxHashMap<Key, usize>,
    names: Vec<(Key, String)>,
    times: TimeReader<'a>,
}

impl Events<'_> {
    fn add(&mut self, row: &Row) -> Result<()> {
        let columns: [Option<usize>; EVENT_COLUMNS.len()] = std::array::from_fn(|column| row.standard[column]);
        let [.., stop_column, _] = columns;
        let [_, component, node, platform, name, kind, start, stop, reason] = columns.map(|column| row.at(column));
        let key = [id("platform_id", platform)?, id("node_id", node)?, id("component_id", component)?];
        let state = match kind {
            "1" => State::Up,
            "0" => State::Down,
            other => bail!("event_type is `{}`, not 1 (up) or 0 (down)", words::shorten(other)),
        };
        ensure!(stop_column.is_some(), "there is no column event_stop_time");
        let start = self.times.read_plain(start)?;
        let end = self.times.read_plain_end(stop, start)?;
        let name = &*invisible::removed(name);
        let host = match self.hosts.get(&key) {
            Some(&host) => host,
            None => {
                self.names.push((key, name.into()));
                *self.hosts.entry(key).or_insert(self.log.host(&format!("{key:?}"))?)
            }
        };
        let known_name = &mut self.names[host].1;
        if !name.is_empty() && (known_name.is_empty() || name < known_name.as_str()) {
            *known_name = name.into();
        }
        let cause = self.log.cause(if state == State::Up { reason } else { "" });
        self.log.push(host, Entry { cause, ..Entry::span(start, end, state) });
        Ok(())
    }
}

/// The archive records why an uptime ended; that is the cause of the outage that follows it.
fn pass_causes_on(entries: &mut [Entry]) {
    let mut ends: Vec<(f64, f64, CauseId)> =
        entries.iter().filter(|entry| entry.cause != CauseId::NONE).map(|up| (up.end, up.start, up.cause)).collect();
    ends.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for entry in entries {
        let before = ends
            .get(ends.partition_point(|(end, ..)| *end < entry.start))
            .filter(|(end, ..)| *end == entry.start && entry.state == State::Down);
        entry.cause = before.map_or(CauseId::NONE, |(.., cause)| *cause);
    }
}

/// A name that several hosts share, or none has, gets their numbers. So do all, if that would still clash.
fn distinct_names(hosts: &[(Key, String)]) -> Vec<String> {
    let numbered = |([platform, node, component], name): &(Key, String)| {
        format!("{name} [{platform}.{node}.{component}]").trim_start().to_owned()
    };
    let names = paths::distinct(
        hosts.iter().map(|host| (if host.1.is_empty() { numbered(host) } else { host.1.clone() }, numbered(host))),
    );
    if names.iter().collect::<HashSet<_>>().len() == names.len() { names } else { hosts.iter().map(numbered).collect() }
}

fn describe_nodes(source: &TextFile, hosts: &[(Key, String)], log: &mut Log) -> Result<()> {
    let mut components: HashMap<[i64; 2], Vec<usize>> = HashMap::new();
    for (host, ([platform, node, _], _)) in hosts.iter().enumerate() {
        components.entry([*platform, *node]).or_default().push(host);
    }
    let mut describe = |row: Row| {
        let hosts = components.get(&[row.id("platform_id")?, row.id("node_id")?]).map_or(&[][..], Vec::as_slice);
        for name in
            row.header.iter().filter(|name| !name.ends_with("_id") && *name != "node_name" && !row.get(name).is_empty())
        {
            hosts.iter().for_each(|&host| log.describe(host, name, row.get(name), 0.0));
        }
        Ok(())
    };
    each_row(source, &[], |number, row| row.and_then(&mut describe).map_err(|fault| fault.at_row(source.place(number))))
}
