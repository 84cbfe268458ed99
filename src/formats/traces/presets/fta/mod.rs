//! The Failure Trace Archive.

mod read;
mod write;

use crate::formats::traces::preset::{Preset, Reader, Writer};
use crate::trace::Layout;

pub const FORMAT: Preset = Preset {
    name: "fta",
    reader: Some(Reader {
        rules: Layout::Intervals,
        options: &["unit"],
        recognises: |clues| {
            clues.names.iter().any(|name| name.starts_with("event_trace"))
                || clues.opening_has(&["event_start_time", "platform_id"])
        },
        files: read::event_tables,
        read: read::read,
        notes_lines: true,
    }),
    writer: Some(Writer { ending: None, write: |trace, path| write::write(trace, path).map(Some) }),
};
