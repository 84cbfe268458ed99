//! SkyPilot's spot traces: how many instances of one type a zone had on offer at each tick.

use std::path::PathBuf;

use serde::Deserialize;

use crate::context::{Result, ensure};
use crate::formats::containers::host_named_by;
use crate::formats::files::paths;
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::tally::Tally;
use crate::formats::traces::options::{Reading, TraceOptions};
use crate::formats::traces::preset::{Preset, Reader};
use crate::trace::{Entry, Layout, Log, State};

pub const FORMAT: Preset = Preset {
    name: "skypilot",
    reader: Some(Reader {
        rules: Layout::Intervals,
        options: &[],
        recognises: |clues| clues.opening.trim_start().starts_with('{') && clues.opening_has(&["\"gap_seconds\""]),
        files: Ok,
        read,
        notes_lines: false,
    }),
    writer: None,
};

#[derive(Deserialize)]
struct Series {
    metadata: Metadata,
    data: Vec<Option<f64>>,
}

#[derive(Deserialize)]
struct Metadata {
    gap_seconds: f64,
}

/// Each file has its own step, so its ticks are joined into intervals here.
fn read(files: &[PathBuf], options: &TraceOptions) -> Result<Reading> {
    let (mut log, mut tally) = (Log::default(), Tally::default());
    for (file, name) in
        files.iter().zip(paths::distinct(files.iter().map(|file| (host_named_by(file), file.display().to_string()))))
    {
        let Series { metadata: Metadata { gap_seconds: step }, data } =
            TextFile::new(file, options.text.encoding).json("a SkyPilot spot trace")?;
        ensure!(step > 0.0 && step < 1e12, "{}: gap_seconds must be above 0, not {step}", file.display());
        ensure!(
            data.iter().flatten().all(|&count| count >= 0.0),
            "{}: a number of instances is negative",
            file.display()
        );
        let (host, mut tick) = (log.host(&name)?, 0);
        let state = |count: &Option<f64>| {
            count.map_or(State::Unknown, |count| if count > 0.0 { State::Up } else { State::Down })
        };
        for run in data.chunk_by(|a, b| state(a) == state(b)) {
            let span = Entry::span(tick as f64 * step, (tick + run.len()) as f64 * step, state(&run[0]));
            log.push(host, Entry { start_seen: tick > 0 && data[tick - 1].is_some(), ..span });
            tick += run.len();
        }
        tally.rows += data.len();
    }
    Ok(Reading::new(log, tally, "ticks from 0".into()))
}
