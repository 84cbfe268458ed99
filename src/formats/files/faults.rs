//! What goes wrong in a reader is a fault of its input, unless the error says otherwise.

use std::path::Path;

use crate::context::{ErrorKind, Result};

pub fn reading<T>(path: &Path, read: impl FnOnce() -> Result<T>) -> Result<T> {
    read().map_err(|fault| fault.in_file(path))
}

/// For rows that come from a table.
pub fn reading_rows<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    read().map_err(|fault| fault.or_kind(ErrorKind::BadInput))
}
