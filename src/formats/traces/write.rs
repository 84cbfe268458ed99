//! Chooses the writer for a trace, and says what the layout loses.

use std::path::Path;

use super::losses::Keeps;
use super::preset::Writer;
use super::presets::PRESETS;
use super::to_rows;
use crate::context::{Result, bail, ensure, warn};
use crate::formats::files::atomic::{extension, write_packed};
use crate::formats::files::paths::lowercase_name;
use crate::formats::tables::write;
use crate::trace::{Layout, Trace};

const OF_ROWS: [(&str, Layout); 4] = [
    ("intervals", Layout::Intervals),
    ("outages", Layout::Outages),
    ("sessions", Layout::Sessions),
    ("events", Layout::Events),
];

#[derive(Clone, Copy)]
pub enum WrittenLayout {
    Rows(&'static str, Layout),
    Preset(&'static str, &'static Writer),
}

/// Each value of the option `layout`. The first is the default.
pub fn written_layouts() -> Vec<(&'static str, WrittenLayout)> {
    let of_rows = OF_ROWS.map(|(name, layout)| (name, WrittenLayout::Rows(name, layout)));
    let writers = PRESETS.iter().filter_map(|preset| Some((preset.name, preset.writer.as_ref()?)));
    of_rows.into_iter().chain(writers.map(|(name, writer)| (name, WrittenLayout::Preset(name, writer)))).collect()
}

/// Without a layout, it is the format that the file's ending names, or else intervals.
pub fn write_trace(trace: &Trace, path: &Path, layout: Option<WrittenLayout>) -> Result<()> {
    ensure!(extension(path) != "zip", "a trace cannot be written as .zip; name it .csv.gz or .csv.zst");
    let (file_name, all) = (lowercase_name(path), written_layouts());
    let by_ending = all.iter().map(|(_, layout)| *layout).find(|layout| match layout {
        WrittenLayout::Preset(_, writer) => writer.ending.is_some_and(|ending| file_name.ends_with(ending)),
        WrittenLayout::Rows(..) => false,
    });
    let (name, keeps) = match layout.or(by_ending).unwrap_or(all[0].1) {
        WrittenLayout::Rows(name, rows) => (name, write_rows(trace, path, rows).map(|()| Keeps::in_rows(trace, rows))?),
        WrittenLayout::Preset(name, writer) => (name, (writer.write)(trace, path)?),
    };
    let lost = keeps.map_or_else(Vec::new, |keeps| keeps.lost_of(trace));
    if !lost.is_empty() {
        warn(format!("the layout \"{name}\" loses {}. \"intervals\" keeps everything", lost.join("; ")));
    }
    Ok(())
}

fn write_rows(trace: &Trace, path: &Path, layout: Layout) -> Result<()> {
    let parts = to_rows::parts(trace, layout);
    match extension(path).as_str() {
        "parquet" => write::parquet(parts, false, path),
        _ if lowercase_name(path).ends_with(".csv") => write_packed(path, |file| write::csv(parts, file)),
        _ => bail!(
            "the name {} must end in .csv, .csv.gz, .csv.zst, .parquet or .avt; the layouts \"fta\" and \"simgrid\" \
             write a folder",
            path.display()
        ),
    }
}
