//! Reads, runs and prints, entry by entry.

mod commands;
mod editing;
mod input;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use commands::Command;
use input::Input;

use super::console::{self, Console};
use crate::context::{Result, error, words};
use crate::data::Value;
use crate::report::Event;
use crate::report::plot::Figure;
use crate::script::{Reply, Script, Transcript, Workbench};

/// What `:open` opens.
enum Latest {
    Nothing,
    Figure(Figure),
    Report(PathBuf),
}

pub struct Repl {
    /// The line editor looks into it between entries.
    bench: Rc<RefCell<Workbench>>,
    /// Each `--set` of the study that came first.
    settings: Vec<(String, String)>,
    transcript: Transcript,
    latest: Latest,
    is_over: bool,
    /// The files that `:save` may replace.
    saved: Vec<PathBuf>,
}

impl Repl {
    pub fn new(mut bench: Workbench) -> Self {
        Console::Everything.listen_to(&mut bench);
        Self::around(Rc::new(RefCell::new(bench)))
    }

    fn around(bench: Rc<RefCell<Workbench>>) -> Self {
        Self {
            bench,
            settings: Vec::new(),
            transcript: Transcript::default(),
            latest: Latest::Nothing,
            is_over: false,
            saved: Vec::new(),
        }
    }

    /// Goes on from where a study ended.
    pub fn after(study: &Script, bench: Workbench, settings: Vec<(String, String)>, report: PathBuf) -> Self {
        let mut repl = Self { settings, latest: Latest::Report(report), ..Self::new(bench) };
        repl.transcript.push(study, Reply::Silent);
        repl
    }

    /// With piped input it goes on after an error, as at a terminal, but then ends with status 1.
    pub fn run(mut self) -> Result<()> {
        let mut input = Input::open(self.bench.clone())?;
        if input.is_terminal() {
            console::line(&format!(
                "availab {}. Type :help for help, and Ctrl-D to leave.",
                env!("CARGO_PKG_VERSION")
            ))?;
        }
        let mut failures = 0;
        while let Some(block) = input.next()? {
            let entries = input::as_typed(&mut self.bench.borrow_mut(), &block);
            let outcome = entries.iter().try_for_each(|entry| {
                let command = Command::of(entry, &mut self.bench.borrow_mut())?;
                if self.is_over { Ok(()) } else { self.obey(command) }
            });
            match outcome {
                Ok(()) => {}
                Err(failure) if failure.is_cancelled() && !input.is_terminal() => return Err(failure),
                Err(failure) => {
                    if failure.is_cancelled() {
                        // The terminal has echoed ^C.
                        console::aside("");
                    }
                    console::failure(&failure);
                    failures += 1;
                }
            }
            self.bench.borrow().canceller().reset();
            if self.is_over {
                break;
            }
        }
        if failures > 0 && !input.is_terminal() {
            return Err(error!("{} of the input failed", words::count(failures, "statement")));
        }
        Ok(())
    }

    fn enter(&mut self, script: &Script) -> Result<Value> {
        let (outcome, events) = self.bench.borrow_mut().enter(script);
        let shown =
            events.iter().filter_map(|event| if let Event::Show(shown) = event { Some(&shown.value) } else { None });
        if let Some(figure) = shown.chain(&outcome).filter_map(Value::as_object::<Figure>).next_back() {
            self.latest = Latest::Figure(figure.clone());
        }
        let value = outcome?;
        self.transcript.push(script, if matches!(value, Value::Missing) { Reply::Silent } else { Reply::Answered });
        Ok(value)
    }

    fn enter_code(&mut self, code: &str) -> Result<Value> {
        let script = self.bench.borrow_mut().next_entry(code);
        self.enter(&script)
    }
}
