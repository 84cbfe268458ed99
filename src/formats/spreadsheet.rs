//! Text that a spreadsheet would run as a formula, or our reader skip as a comment, is written
//! behind an apostrophe. Reading takes it off again.

use std::borrow::Cow;

fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
        || text.starts_with("# ")
        || text == "#"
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
        for text in ["=1+1", "'=1+1", "''@x", "'quoted'", "-", "# 4", "#4", ""] {
            assert_eq!(unguarded(&guarded(text)), text);
        }
    }
}
