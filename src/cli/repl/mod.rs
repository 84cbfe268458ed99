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
use crate::context::{Result, error, interrupt, words};
use crate::data::Value;
use crate::report::Event;
use crate::report::plot::Figure;
use crate::script::{Outcome, Script, Session, Transcript};

/// What `:open` opens.
enum Latest {
    Nothing,
    Figure(Figure),
    Report(PathBuf),
}

pub struct Repl {
    /// The line editor looks into it between entries.
    session: Rc<RefCell<Session>>,
    seed: u64,
    /// Each `--set` of the study that came first.
    settings: Vec<(String, String)>,
    transcript: Transcript,
    latest: Latest,
    entries: usize,
    is_over: bool,
    /// The files that `:save` may replace.
    saved: Vec<PathBuf>,
}

impl Repl {
    pub fn new(seed: u64) -> Self {
        Self {
            session: Rc::new(RefCell::new(Console::Everything.session(seed, Default::default()))),
            seed,
            settings: Vec::new(),
            transcript: Transcript::default(),
            latest: Latest::Nothing,
            entries: 0,
            is_over: false,
            saved: Vec::new(),
        }
    }

    /// Goes on from where a study ended.
    pub fn after(
        study: &Script,
        session: Session,
        seed: u64,
        settings: Vec<(String, String)>,
        report: PathBuf,
    ) -> Self {
        session.set_observer(Box::new(|event| Console::Everything.event(event)));
        let mut repl = Self { settings, latest: Latest::Report(report), ..Self::new(seed) };
        repl.session.replace(session);
        repl.transcript.push(study, Outcome::Silent);
        repl
    }

    /// With piped input it goes on after an error, as at a terminal, but then ends with status 1.
    pub fn run(mut self) -> Result<()> {
        let mut input = Input::open(self.session.clone())?;
        if input.is_terminal() {
            console::line(&format!(
                "availab {}. Type :help for help, and Ctrl-D to leave.",
                env!("CARGO_PKG_VERSION")
            ))?;
        }
        let mut failures = 0;
        while let Some(block) = input.next()? {
            let entries = input::as_typed(&self.session.borrow(), &block);
            let outcome = entries.iter().try_for_each(|entry| {
                let command = Command::of(entry, &self.session.borrow())?;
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
            interrupt::clear();
            if self.is_over {
                break;
            }
        }
        if failures > 0 && !input.is_terminal() {
            return Err(error!("{} of the input failed", words::count(failures, "statement")).into());
        }
        Ok(())
    }

    fn enter(&mut self, script: &Script) -> Result<Value> {
        let outcome = self.session.borrow_mut().enter(script);
        let events = self.session.borrow().take_events();
        let shown =
            events.iter().filter_map(|event| if let Event::Show(shown) = event { Some(&shown.value) } else { None });
        if let Some(figure) = shown.chain(&outcome).filter_map(Value::as_object::<Figure>).next_back() {
            self.latest = Latest::Figure(figure.clone());
        }
        let value = outcome?;
        self.transcript.push(script, if matches!(value, Value::Missing) { Outcome::Silent } else { Outcome::Answered });
        Ok(value)
    }

    fn enter_code(&mut self, code: &str) -> Result<Value> {
        self.entries += 1;
        self.enter(&Script::inline(&format!("<entry {}>", self.entries), code))
    }
}
