//! Other people's formats, whose columns and meaning are fixed. Each file reads one, and writes it if it can.

mod avt;
mod fta;
mod google;
mod opendc;
pub mod prometheus;
mod sacctmgr;
mod simgrid;
mod skypilot;

use std::path::PathBuf;

use super::options::TraceOptions;
use super::preset::{Clues, Preset};
use crate::context::Result;
use crate::formats::files::paths::lowercase_name;
use crate::formats::files::text_file::TextFile;

/// Of those that recognise a file, the first reads it.
pub const PRESETS: &[Preset] = &[
    fta::FORMAT,
    avt::FORMAT,
    simgrid::FORMAT,
    prometheus::FORMAT,
    skypilot::FORMAT,
    google::FORMAT,
    sacctmgr::FORMAT,
    opendc::FORMAT,
];

/// The preset that the option `layout` names, or else the one that the files' names or first lines show.
pub fn chosen(files: &[PathBuf], options: &TraceOptions) -> Result<Option<&'static Preset>> {
    if let Some(layout) = options.layout {
        return Ok(PRESETS.iter().find(|preset| preset.name == layout.name()));
    }
    let opening = TextFile::new(&files[0], options.text.encoding).opening()?;
    let clues = Clues {
        files,
        names: files.iter().map(|file| lowercase_name(file)).collect(),
        lowercase_opening: opening.to_lowercase(),
        opening,
        names_columns: options.start.is_some() || options.time.is_some() || options.state.is_some(),
    };
    Ok(PRESETS.iter().find(|preset| preset.reader.as_ref().is_some_and(|reader| (reader.recognises)(&clues))))
}

/// Spells each character that a format cannot hold as in a URL.
fn escaped(text: &str, is_barred: impl Fn(char) -> bool) -> String {
    let spelt = |c: char| {
        if is_barred(c) { c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect() } else { c.to_string() }
    };
    text.chars().map(spelt).collect()
}
