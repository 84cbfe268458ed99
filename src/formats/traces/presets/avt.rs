//! AVT: a line per host with its name, its number of sessions, and each session's start and end.

use std::path::{Path, PathBuf};

use crate::context::{Result, ensure, error, interrupt, words};
use crate::data::Value;
use crate::formats::files::atomic::write_packed;
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::tally::Tally;
use crate::formats::rows::times::TimeReader;
use crate::formats::traces::losses::Keeps;
use crate::formats::traces::options::{Reading, TraceOptions};
use crate::formats::traces::preset::{Preset, Reader, Writer};
use crate::trace::{Entry, Layout, Log, State, Trace};

pub const FORMAT: Preset = Preset {
    name: "avt",
    reader: Some(Reader {
        rules: Layout::Sessions,
        options: &["unit"],
        recognises: |clues| clues.names.iter().all(|name| name.ends_with(".avt")),
        files: Ok,
        read,
        notes_lines: true,
    }),
    writer: Some(Writer { ending: Some(".avt"), write: |trace, path| write(trace, path).map(Some) }),
};

fn read(files: &[PathBuf], options: &TraceOptions) -> Result<Reading> {
    let mut log = options.new_log();
    let mut tally = Tally::new(options.skip_bad_rows);
    let mut times = TimeReader::new(&options.times, None);
    for file in files {
        let source = TextFile::new(file, options.text.encoding);
        source.each_line(|number, line| {
            let line = line.trim();
            if !line.is_empty() && !line.starts_with('#') && number > options.text.skip_lines.unwrap_or(0) {
                tally.count(add_host(line, &mut log, &mut times), || source.place(number))?;
                log.note_row(number);
            }
            Ok(true)
        })?;
        log.note_file(|number| source.place(number));
    }
    Ok(Reading::new(log, tally, times.finish()?))
}

fn add_host(line: &str, log: &mut Log, times: &mut TimeReader) -> Result<()> {
    let mut fields = line.split_whitespace();
    let (name, count) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
    let count: usize = count
        .parse()
        .map_err(|_| error!("the number of sessions should follow the host's name, not `{}`", words::shorten(count)))?;
    let found = fields.clone().count();
    ensure!(
        count.checked_mul(2) == Some(found),
        "the line announces {} but has {}",
        words::count(count, "session"),
        words::count(found, "time")
    );

    let mut sessions = Vec::with_capacity(count);
    while let Some((start, end)) = fields.next().zip(fields.next()) {
        let start = times.read_plain(start)?;
        sessions.push(Entry::span(start, times.read_plain_end(end, start)?, State::Up));
    }
    let host = log.host(name)?;
    sessions.into_iter().for_each(|session| log.push(host, session));
    Ok(())
}

fn host_name(name: &str) -> String {
    super::escaped(name, |c| c.is_whitespace() || c.is_control() || (c == '#' && name.starts_with('#')))
}

fn write(trace: &Trace, path: &Path) -> Result<Keeps> {
    write_packed(path, |out| {
        for host in trace.hosts() {
            interrupt::check().map_err(std::io::Error::other)?;
            let sessions = || host.intervals().filter(|interval| interval.state == State::Up);
            write!(out, "{}\t{}\t", host_name(&host.name), sessions().count())?;
            for time in sessions().flat_map(|session| [session.start, session.end]) {
                write!(out, " {}", Value::from(time).plain_text())?;
            }
            writeln!(out)?;
        }
        Ok(())
    })?;
    Ok(Keeps {
        listed: Some(State::Up),
        hosts_without_rows: true,
        instant_uptimes: true,
        is_respelt: |name| host_name(name) != name,
        ..Keeps::NOTHING
    })
}
