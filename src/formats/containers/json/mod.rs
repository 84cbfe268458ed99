//! JSON and JSON Lines.

mod lines;
mod plain_lines;
mod rows;
mod shape;

use super::Container;

pub(super) const CONTAINER: Container = Container {
    kind: "JSON",
    has_signature: |_| false,
    endings: &["json", "jsonl", "ndjson"],
    is_like: |text, options| {
        let start: String = text.split_whitespace().take(3).collect();
        options.separator.is_none() && ["{\"", "[{\"", "[[\""].iter().any(|mark| start.starts_with(mark))
    },
    options: &["records", "encoding"],
    open: |path, options, known| Ok(Box::new(rows::Json::open(path, options, known)?)),
};
