//! Other people's formats, whose columns and meaning are fixed. Each file reads one, and writes it if it can.

pub mod avt;
pub mod fta;
pub mod fta_writer;
pub mod google;
pub mod opendc;
pub mod prometheus;
pub mod sacctmgr;
pub mod simgrid;
pub mod skypilot;

use std::path::PathBuf;

use super::options::{FileLayout, TraceOptions};
use crate::context::Result;
use crate::formats::files::paths::lowercase_name;
use crate::formats::files::text_file::TextFile;

/// The preset that the files' names or first lines show, if any.
pub fn recognise(files: &[PathBuf], options: &TraceOptions) -> Result<Option<FileLayout>> {
    let names: Vec<String> = files.iter().map(|file| lowercase_name(file)).collect();
    let as_spelt = TextFile::new(&files[0], options.text.encoding).opening()?;
    let opening = as_spelt.to_lowercase();
    let has = |words: &[&str]| words.iter().all(|word| opening.contains(word));
    let is_json = opening.trim_start().starts_with('{');
    let names_columns = options.start.is_some() || options.time.is_some() || options.state.is_some();
    let signs = [
        (
            FileLayout::Fta,
            names.iter().any(|name| name.starts_with("event_trace")) || has(&["event_start_time", "platform_id"]),
        ),
        (FileLayout::Avt, names.iter().all(|name| name.ends_with(".avt"))),
        (FileLayout::SimGrid, names.iter().any(|name| name == simgrid::PLATFORM) || has(&["<platform"])),
        (FileLayout::Prometheus, prometheus::recognises(&as_spelt)),
        (FileLayout::SkyPilot, is_json && has(&["\"gap_seconds\""])),
        (FileLayout::Google, google::recognises(&files[0], &opening) && !names_columns),
        (FileLayout::Sacctmgr, sacctmgr::recognises(&opening) && !names_columns),
    ];
    Ok(signs.into_iter().find(|(_, shows)| *shows).map(|(layout, _)| layout))
}

/// Spells each character that a format cannot hold as in a URL.
fn escaped(text: &str, is_barred: impl Fn(char) -> bool) -> String {
    let spelt = |c: char| {
        if is_barred(c) { c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect() } else { c.to_string() }
    };
    text.chars().map(spelt).collect()
}
