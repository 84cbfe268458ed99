//! Reads, runs and prints, line by line.

use std::io::IsTerminal;

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::{Stop, console};
use crate::context::{error, interrupt, words};
use crate::script::{Script, Session};

/// With piped input it goes on after an error, as at a terminal, but then ends with status 1.
pub fn run(mut session: Session) -> Result<(), Stop> {
    let at_terminal = std::io::stdin().is_terminal();
    let cannot_read = |cause| error!("cannot read the input: {cause}");
    let mut editor = DefaultEditor::new().map_err(cannot_read)?;
    if at_terminal {
        console::line(&format!(
            "availab {}. Type help() to list the functions, and Ctrl-D to leave.",
            env!("CARGO_PKG_VERSION")
        ))?;
    }

    let (mut pending, mut entries, mut failures) = (String::new(), 0, 0);
    let mut is_over = false;
    while !is_over {
        match editor.readline(if pending.is_empty() { "» " } else { "… " }) {
            Ok(line) => pending.push_str(&(line + "\n")),
            Err(ReadlineError::Interrupted) => pending.clear(),
            Err(ReadlineError::Eof) => is_over = true,
            Err(cause) => return Err(cannot_read(cause).into()),
        }
        if !is_over && session.is_unfinished(&pending) {
            continue;
        }
        let entry = std::mem::take(&mut pending);
        match entry.trim() {
            "" => continue,
            "exit" | "quit" | "exit()" | "quit()" | ":quit" | ":q" => break,
            text => editor.add_history_entry(text).map_err(cannot_read)?,
        };
        entries += 1;
        match session.run(&Script::inline(&format!("<entry {entries}>"), entry.trim_end())) {
            Ok(value) => console::value(value)?,
            Err(failure) if failure.interrupted && !at_terminal => return Err(failure.into()),
            Err(failure) => {
                console::failure(&failure);
                failures += 1;
            }
        }
        interrupt::clear();
        session.take_events();
    }
    if failures > 0 && !at_terminal {
        Err(error!("{} of the input failed", words::count(failures, "statement")).into())
    } else {
        Ok(())
    }
}
