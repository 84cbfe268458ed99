//! What a REPL asks of a workbench, beyond running code.

use std::path::Path;

use super::assist::Completion;
use super::{Script, Transcript, Workbench};
use crate::context::{Result, warnings};
use crate::data::Value;
use crate::report::Event;

impl Workbench {
    /// Runs an entry, whose value becomes `ans`. Also returns what it said, whether or not it failed.
    pub(crate) fn enter(&mut self, script: &Script) -> (Result<Value>, Vec<Event>) {
        (self.try_in_session(|session| session.enter(script)), self.in_session(|session| session.take_events()))
    }

    pub(crate) fn reset(&mut self) {
        self.replace_session(None);
    }

    pub(crate) fn parses(&mut self, text: &str) -> bool {
        self.in_session(|session| session.parses(text))
    }

    pub(crate) fn is_unfinished(&mut self, text: &str) -> bool {
        self.in_session(|session| session.is_unfinished(text))
    }

    pub(crate) fn has_variable(&mut self, name: &str) -> bool {
        self.in_session(|session| session.has_variable(name))
    }

    pub(crate) fn inventory(&mut self) -> Vec<(String, String)> {
        self.in_session(|session| session.inventory())
    }

    pub(crate) fn help(&mut self, name: &str) -> Result<String> {
        self.in_session(|session| session.help(name))
    }

    pub(crate) fn help_names(&mut self) -> Vec<String> {
        self.in_session(|session| session.help_names())
    }

    pub(crate) fn complete(&mut self, typed: &str) -> Completion {
        self.in_session(|session| session.complete(typed))
    }

    pub(crate) fn hint(&mut self, typed: &str) -> Option<String> {
        self.in_session(|session| session.hint(typed))
    }

    /// The entries as one script that is to lie in `folder`, and the ways in which it may behave differently.
    pub(crate) fn script_of(&self, transcript: &Transcript, folder: &Path) -> (String, Vec<String>) {
        self.threads.run(|| warnings::collect(|| transcript.script(folder)))
    }

    /// Every script that the session has run or imported.
    pub(crate) fn scripts(&mut self) -> Vec<Script> {
        self.in_session(|session| session.scripts())
    }
}
