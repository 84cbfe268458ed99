//! JSON with a document on each line, where a broken line need not spoil the others.

use std::io::{BufRead, BufReader};

use serde_json::{Deserializer, Value};

use crate::context::Result;
use crate::formats::files::text_file::TextFile;

/// A line's documents, or why it is broken.
pub type Line = std::result::Result<Vec<Value>, String>;

/// Whether at least half of the first lines are whole objects.
pub fn recognises(source: &TextFile) -> Result<bool> {
    const ENOUGH: usize = 20;
    let opening = source.opening()?;
    // A document on one line may be far longer than a line can be.
    if opening.trim_start().starts_with('[') || !opening.trim().contains('\n') {
        return Ok(false);
    }
    let (mut lines, mut whole) = (0, 0);
    each_line(source, &mut |_, line| {
        lines += 1;
        whole += usize::from(line.is_ok_and(|values| values.iter().all(Value::is_object)));
        Ok(lines < ENOUGH)
    })?;
    Ok(lines > 1 && 2 * whole >= lines)
}

/// Calls `visit` with each line that is not blank, and its number, until it returns false.
pub fn each_line(source: &TextFile, visit: &mut dyn FnMut(usize, Line) -> Result<bool>) -> Result<()> {
    let (mut text, mut bytes) = (BufReader::new(source.open()?), Vec::new());
    for number in 1.. {
        bytes.clear();
        if text.read_until(b'\n', &mut bytes).map_err(|cause| source.read_fault(&cause))? == 0 {
            break;
        }
        // A line that was cut may end within a character, which says nothing of the encoding.
        let line = match str::from_utf8(bytes.trim_ascii()) {
            Err(fault) if fault.error_len().is_some() => return Err(source.not_text(number)),
            Err(_) => Err("the JSON is cut short".into()),
            Ok("") => continue,
            Ok(line) => documents(line.trim_start_matches('\u{feff}')),
        };
        if !visit(number, line)? {
            break;
        }
    }
    Ok(())
}

fn documents(line: &str) -> Line {
    Deserializer::from_str(line).into_iter().collect::<serde_json::Result<_>>().map_err(|cause| {
        let reason = cause.to_string();
        match reason.split(" at line ").next().unwrap_or_default() {
            _ if cause.is_eof() => "the JSON is cut short".into(),
            reason => format!("the JSON is broken at character {}: {reason}", cause.column()),
        }
    })
}
