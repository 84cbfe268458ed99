use std::fmt;
use std::path::{Path, PathBuf};

/// Where a row of data is.
#[derive(Debug, Clone, Default)]
pub struct Place {
    pub(super) file: Option<PathBuf>,
    pub(super) line: Option<usize>,
    words: String,
}

impl Place {
    /// `part` is what the file calls it: a line or a row.
    pub fn in_file(file: &Path, part: &str, number: usize) -> Self {
        Self { file: Some(file.into()), line: Some(number), words: format!("{}, {part} {number}", file.display()) }
    }

    /// For what has no line, such as a table's row.
    pub fn called(words: String) -> Self {
        Self { file: None, line: None, words }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}
