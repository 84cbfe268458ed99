//! Whole entries, from a line editor with a history or from a pipe.

use std::cell::RefCell;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::rc::Rc;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{ColorMode, CompletionType, Config, Editor};

use super::editing::{Assistant, is_unfinished};
use crate::cli::console;
use crate::context::{Error, Result, error};
use crate::script::Workbench;

pub enum Input {
    Terminal { editor: Box<Editor<Assistant, FileHistory>>, history: Option<PathBuf> },
    Pipe(Rc<RefCell<Workbench>>),
}

fn cannot_read(cause: impl std::fmt::Display) -> Error {
    error!("cannot read the input: {cause}")
}

fn history_file() -> Option<PathBuf> {
    match std::env::var_os("AVAILAB_HISTORY") {
        Some(chosen) => (!chosen.is_empty()).then(|| chosen.into()),
        None => Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("availab").join("history")),
    }
}

impl Input {
    pub fn open(bench: Rc<RefCell<Workbench>>) -> Result<Self> {
        const ENTRIES_KEPT: usize = 10_000;
        if !std::io::stdin().is_terminal() {
            return Ok(Self::Pipe(bench));
        }
        let config = Config::builder().max_history_size(ENTRIES_KEPT).map_err(cannot_read)?;
        let config = config.completion_type(CompletionType::List).completion_show_all_if_ambiguous(true);
        // The assistant obeys NO_COLOR itself, and is still needed to clear hints. Esc alone must not eat the next key.
        let config = config.color_mode(ColorMode::Forced).keyseq_timeout(Some(200)).build();
        let mut editor = Editor::with_config(config).map_err(cannot_read)?;
        editor.set_helper(Some(Assistant(bench)));
        let history = history_file().filter(|file| {
            let loaded = if file.exists() { editor.load_history(file) } else { Ok(()) };
            loaded
                .inspect_err(|cause| {
                    console::warning(&format!("the history in {} is not used: {cause}", file.display()))
                })
                .is_ok()
        });
        Ok(Self::Terminal { editor: Box::new(editor), history })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Terminal { .. })
    }

    /// The next entry that is not blank.
    pub fn next(&mut self) -> Result<Option<String>> {
        match self {
            Self::Terminal { editor, history } => typed(editor, history),
            Self::Pipe(bench) => piped(&mut bench.borrow_mut()),
        }
    }
}

fn typed(editor: &mut Editor<Assistant, FileHistory>, history: &mut Option<PathBuf>) -> Result<Option<String>> {
    let entry = loop {
        match editor.readline("» ") {
            Ok(entry) if !entry.trim().is_empty() => break entry,
            Ok(_) | Err(ReadlineError::Interrupted) => {
                editor.helper().iter().for_each(|assistant| assistant.0.borrow().canceller().reset())
            }
            Err(ReadlineError::Eof) => return Ok(None),
            Err(cause) => return Err(cannot_read(cause)),
        }
    };
    editor.add_history_entry(entry.trim()).map_err(cannot_read)?;
    // Stored before the entry runs, which may end in a second Ctrl-C.
    if let Some(file) = history
        && let Err(cause) = file
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .map_err(Into::into)
            .and_then(|()| editor.append_history(file))
    {
        console::warning(&format!("cannot keep the history in {}: {cause}", file.display()));
        *history = None;
    }
    Ok(Some(entry))
}

/// A pasted block that is no script, for its commands or its lack of semicolons, is taken as if typed line by line.
pub fn as_typed(bench: &mut Workbench, block: &str) -> Vec<String> {
    if bench.parses(block) {
        return vec![block.into()];
    }
    let mut entries: Vec<String> = Vec::new();
    for line in block.split_inclusive('\n') {
        match entries.last_mut().filter(|entry| is_unfinished(bench, entry)) {
            Some(entry) => entry.push_str(line),
            None if line.trim().is_empty() => {}
            None => entries.push(line.into()),
        }
    }
    // A line that starts with a sign may have been meant to continue the one before.
    let stands_alone = |entry: &String| {
        entry.trim().starts_with(':') || (!entry.trim().starts_with(['+', '-']) && bench.parses(entry))
    };
    if entries.iter().all(stands_alone) { entries } else { vec![block.into()] }
}

fn piped(bench: &mut Workbench) -> Result<Option<String>> {
    let mut entry = String::new();
    while entry.trim().is_empty() || is_unfinished(bench, &entry) {
        if std::io::stdin().read_line(&mut entry).map_err(cannot_read)? == 0 {
            break;
        }
        bench.canceller().check()?;
    }
    let entry = entry.trim_start_matches('\u{feff}').trim();
    Ok((!entry.is_empty()).then(|| entry.into()))
}
