//! What the line editor does while one types: colours, completions, hints, and asking for another line.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Context, Helper};

use super::commands::COMMANDS;
use crate::cli::console;
use crate::script::Workbench;
use crate::script::tokens::{Kind, Tokens};

pub struct Assistant(pub Rc<RefCell<Workbench>>);

impl Helper for Assistant {}

/// Where the code begins in an entry, unless it is a command that takes none.
fn start_of_code(entry: &str) -> Option<usize> {
    const TAKES_CODE: &str = ":open ";
    if entry.starts_with(TAKES_CODE) {
        Some(TAKES_CODE.len())
    } else {
        (!entry.trim_start().starts_with([':', '?'])).then_some(0)
    }
}

pub fn is_unfinished(bench: &mut Workbench, entry: &str) -> bool {
    start_of_code(entry).is_some_and(|start| bench.is_unfinished(&entry[start..]))
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let goes_on = is_unfinished(&mut self.0.borrow_mut(), context.input());
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

fn pair(candidate: String) -> Pair {
    Pair { display: candidate.trim_end_matches([' ', '"']).into(), replacement: candidate }
}

/// The completer reads shell words, so it is given the path in an open quote.
fn paths(begun: &str) -> Vec<Pair> {
    let quoted = format!("\"{begun}");
    FilenameCompleter::new().complete_path(&quoted, quoted.len()).map_or_else(|_| Vec::new(), |(_, found)| found)
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (mut bench, typed) = (self.0.borrow_mut(), &line[..cursor]);
        if let Some(start) = start_of_code(typed) {
            let found = bench.complete(&typed[start..]);
            let files = if found.takes_path { paths(&typed[start + found.start..]) } else { Vec::new() };
            return Ok((start + found.start, found.candidates.into_iter().map(pair).chain(files).collect()));
        }
        let (mut names, begun) = match typed.strip_prefix('?').map(|name| (":help", name)).or(typed.split_once(' ')) {
            None => (
                COMMANDS.map(|(name, takes, _)| format!("{name}{}", if takes.is_empty() { "" } else { " " })).into(),
                typed,
            ),
            Some((":help", begun)) => (bench.help_names(), begun),
            Some((_, begun)) => return Ok((cursor - begun.len(), paths(begun))),
        };
        names.retain(|name| name.starts_with(begun));
        names.sort();
        names.dedup();
        Ok((cursor - begun.len(), names.into_iter().map(pair).collect()))
    }
}

/// Unlike a plain text, it is not typed in by the right arrow.
pub struct Reminder(String);

impl Hint for Reminder {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Reminder;

    /// It stands on a line of its own, where it cannot be taken for what was typed. Without the space before
    /// the break, the editor miscounts its rows when a line ends at the screen's edge.
    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Reminder> {
        let hint = if line.ends_with('\n') && is_unfinished(&mut self.0.borrow_mut(), line) {
            "the entry is unfinished; go on, or drop it with Ctrl-C".into()
        } else {
            self.0.borrow_mut().hint(line.get(start_of_code(line)?..cursor)?)?
        };
        Some(Reminder(format!(" \n{}", console::within_line(&format!("  {hint}")))))
    }
}

fn styled(text: &str, style: &str) -> String {
    format!("\x1b[{style}m{text}\x1b[0m")
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if !console::screen().has_colour || start_of_code(line).is_none() {
            return line.into();
        }
        let tokens = Tokens::of(line);
        let code = tokens.code.iter().enumerate().filter_map(|(at, token)| match token.kind {
            Kind::Keyword => Some((token, "35")),
            Kind::Number => Some((token, "33")),
            Kind::Text => Some((token, "32")),
            Kind::Name if tokens.text(at + 1) == "(" => Some((token, "36")),
            _ => None,
        });
        let mut styles: Vec<_> = code.chain(tokens.comments.iter().map(|comment| (comment, "2"))).collect();
        styles.sort_by_key(|(token, _)| token.start);
        let (mut coloured, mut done) = (String::new(), 0);
        for (token, style) in styles {
            coloured.extend([&line[done..token.start], &styled(token.text, style)]);
            done = token.end();
        }
        (coloured + &line[done..]).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        if console::screen().has_colour { styled(hint, "2").into() } else { hint.into() }
    }

    /// The list is written over the hint, so each entry clears the rest of its row.
    fn highlight_candidate<'c>(&self, candidate: &'c str, _: CompletionType) -> Cow<'c, str> {
        format!("{candidate}\x1b[K").into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
