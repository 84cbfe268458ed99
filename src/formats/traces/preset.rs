//! What availab must know of another tool's format for traces.

use std::path::{Path, PathBuf};

use super::losses::Keeps;
use super::options::{FileLayout, Reading, TraceOptions};
use crate::context::Result;
use crate::trace::{Layout, Trace};

pub struct Preset {
    /// Its value of the option `layout`.
    pub name: &'static str,
    pub reader: Option<Reader>,
    pub writer: Option<Writer>,
}

pub struct Reader {
    /// The layout whose rules its rows follow.
    pub rules: Layout,
    /// The options about columns, states and times that it reads. The others are refused.
    pub options: &'static [&'static str],
    pub recognises: fn(&Clues) -> bool,
    /// Of the files at the path, those to read.
    pub files: fn(Vec<PathBuf>) -> Result<Vec<PathBuf>>,
    pub read: fn(&[PathBuf], &TraceOptions) -> Result<Reading>,
    /// Whether it fills `TraceOptions::new_log` and notes each row's line, so that a warning can name the line.
    pub notes_lines: bool,
}

pub struct Writer {
    /// A file whose name ends so is written in this format by default.
    pub ending: Option<&'static str>,
    /// Returns what the format keeps, or `None` if the writer has itself warned of what it loses.
    pub write: fn(&Trace, &Path) -> Result<Option<Keeps>>,
}

/// What a format is recognised by.
pub struct Clues<'a> {
    pub files: &'a [PathBuf],
    /// The files' names in lower case, without the ending of their compression.
    pub names: Vec<String>,
    /// The start of the first file, as it is spelt and in lower case.
    pub opening: String,
    pub lowercase_opening: String,
    /// Whether the user has named columns, as nobody does for a format whose columns are fixed.
    pub names_columns: bool,
}

impl Clues<'_> {
    pub fn opening_has(&self, words: &[&str]) -> bool {
        words.iter().all(|word| self.lowercase_opening.contains(word))
    }
}

impl Preset {
    pub fn layout(&self) -> Option<FileLayout> {
        let Reader { rules, options, .. } = *self.reader.as_ref()?;
        Some(FileLayout::Preset { name: self.name, rules, options })
    }
}
