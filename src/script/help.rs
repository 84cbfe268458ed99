//! The reference, written from the functions' records.

use super::bindings::{self, TOPICS};
use super::function::Function;
use crate::context::{Result, ensure, words};
use crate::report::text::wrapped;

const WIDTH: usize = 96;

/// Every function's signature, by topic.
pub fn index() -> String {
    let topics = TOPICS.iter().map(|(topic, functions)| {
        let signatures: Vec<String> =
            functions.iter().map(|function| function.signature.replace(' ', "\u{a0}")).collect();
        format!("{topic}\n{}", wrapped(&signatures.join("  "), "  ", WIDTH).replace('\u{a0}', " "))
    });
    topics.collect::<Vec<_>>().join("\n\n")
}

pub fn about(name: &str) -> Result<String> {
    let entries: Vec<String> = bindings::functions().filter(|function| function.name() == name).map(entry).collect();
    let near =
        words::nearest(name, bindings::functions().map(Function::name)).map(|near| format!("; did you mean `{near}`?"));
    ensure!(!entries.is_empty(), "availab has no function `{}`{}", words::shorten(name), near.unwrap_or_default());
    Ok(entries.join("\n\n"))
}

fn entry(function: &Function) -> String {
    let key_width = function.options().map(|(key, _)| key.len()).max().unwrap_or(0);
    let options = function.options().map(|(key, meaning)| wrapped(meaning, &format!("    {key:key_width$}  "), WIDTH));
    let lines = [function.signature.into(), wrapped(function.summary, "  ", WIDTH)].into_iter().chain(options);
    lines.chain([format!("  Example: {}", function.example)]).collect::<Vec<_>>().join("\n")
}
