//! What spreadsheets do to cells. Text that one would run as a formula, or our reader skip as a comment, is written
//! behind an apostrophe. Reading takes it off again.

use std::borrow::Cow;

use crate::context::{Error, error, words};

fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) || is_remark(text)
}

/// `#7` is a name, but `# 7` and `## Notes` are remarks.
pub fn is_remark(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '#']))
}

/// What a spreadsheet shows, and may save, in place of a date or a number that does not fit its column.
pub fn is_overflow(cell: &str) -> bool {
    cell.len() > 3 && cell.bytes().all(|byte| byte == b'#')
}

/// Whether a spreadsheet wrote this in place of the cell's value.
#[inline]
pub fn is_lost_value(cell: &str) -> bool {
    const ERRORS: [&str; 6] = ["#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"];
    cell.starts_with('#') && (is_overflow(cell) || ERRORS.contains(&cell))
}

/// Explains such a cell.
pub fn lost_value(cell: &str) -> Error {
    let cure = if is_overflow(cell) { "widen the column" } else { "correct the formula" };
    error!("a spreadsheet saved `{}` in place of the value; {cure} and save the file again", words::shorten(cell))
}

pub fn guarded(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guarding_is_undone_exactly() {
        assert_eq!(guarded("=1+1"), "'=1+1");
        assert_eq!(guarded("node-1"), "node-1");
        for text in ["=1+1", "'=1+1", "''@x", "'quoted'", "-", "# 4", "#4", "##4", ""] {
            assert_eq!(unguarded(&guarded(text)), text);
        }
    }
}
