//! Chooses the writer for a trace, and says what the layout loses.

use std::path::Path;

use super::losses::Keeps;
use super::presets::{avt, fta_writer, opendc, simgrid};
use super::to_rows;
use crate::context::{Result, bail, ensure, warn};
use crate::formats::files::atomic::{extension, write_atomically, write_packed};
use crate::formats::files::paths::lowercase_name;
use crate::formats::tables::{write, write_parquet};
use crate::trace::{Layout, Trace};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WrittenLayout {
    Rows(Layout),
    Fta,
    Avt,
    SimGrid,
    OpenDc,
}

impl WrittenLayout {
    pub const NAMES: [(&'static str, Self); 8] = [
        ("intervals", Self::Rows(Layout::Intervals)),
        ("outages", Self::Rows(Layout::Outages)),
        ("sessions", Self::Rows(Layout::Sessions)),
        ("events", Self::Rows(Layout::Events)),
        ("fta", Self::Fta),
        ("avt", Self::Avt),
        ("simgrid", Self::SimGrid),
        ("opendc", Self::OpenDc),
    ];
}

/// Without a layout, it is AVT for a name that ends so, and otherwise intervals.
pub fn write_trace(trace: &Trace, path: &Path, layout: Option<WrittenLayout>) -> Result<()> {
    ensure!(extension(path) != "zip", "a trace cannot be written as .zip; name it .csv.gz or .csv.zst");
    let name = lowercase_name(path);
    let layout = layout.unwrap_or(if name.ends_with(".avt") {
        WrittenLayout::Avt
    } else {
        WrittenLayout::Rows(Layout::Intervals)
    });
    let keeps = match layout {
        WrittenLayout::Rows(rows) => {
            let parts = to_rows::parts(trace, rows);
            match extension(path).as_str() {
                "parquet" => write_atomically(path, |file| write_parquet::write(parts, false, file))?,
                _ if name.ends_with(".csv") => write_packed(path, |file| write::csv(parts, file))?,
                _ => bail!(
                    "the name {} must end in .csv, .csv.gz, .csv.zst, .parquet or .avt; the layouts \"fta\" and \"simgrid\" write a folder",
                    path.display()
                ),
            }
            Keeps::in_rows(trace, rows)
        }
        WrittenLayout::Fta => Some(fta_writer::write(trace, path)?),
        WrittenLayout::Avt => Some(avt::write(trace, path)?),
        WrittenLayout::SimGrid => Some(simgrid::write(trace, path)?),
        WrittenLayout::OpenDc => return opendc::write(trace, path),
    };
    let lost = keeps.map_or_else(Vec::new, |keeps| keeps.lost_of(trace));
    if !lost.is_empty() {
        let name = WrittenLayout::NAMES.iter().find(|(_, named)| *named == layout).map_or("", |(name, _)| name);
        warn(format!("the layout \"{name}\" loses {}. \"intervals\" keeps everything", lost.join("; ")));
    }
    Ok(())
}
