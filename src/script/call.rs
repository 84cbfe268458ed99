//! One call of a native function: its arguments and its options.

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::argument::Arg;
use super::fault::Outcome;
use super::function::{Function, OptionDoc};
use super::task;
use crate::context::{Result, ensure, error, words};
use crate::stats::{DEFAULT_LEVEL, Stream};

pub const SEED: OptionDoc = ("seed", "Fixes the draws; without it they come from the next stream of the run's seed");
pub const LEVEL: OptionDoc = ("level", "The level of confidence, from 0 to 1; default 0.95");

pub struct Call<'a> {
    function: &'static Function,
    pub context: &'a NativeCallContext<'a>,
    arguments: Vec<&'a Dynamic>,
}

impl<'a> Call<'a> {
    pub fn new(function: &'static Function, context: &'a NativeCallContext<'a>, arguments: &'a [&mut Dynamic]) -> Self {
        Self { function, context, arguments: arguments.iter().map(|argument| &**argument).collect() }
    }

    pub fn arg(&self, index: usize) -> Arg<'a> {
        Arg {
            name: self.function.parameters().nth(index).unwrap_or_default().trim_end_matches('?'),
            value: self.arguments[index],
        }
    }

    /// An argument that may be left out.
    pub fn optional(&self, index: usize) -> Option<Arg<'a>> {
        self.arguments.get(index).filter(|value| !value.is_unit()).map(|_| self.arg(index))
    }

    /// The last argument, as a map whose every key the function's record lists.
    pub fn options(&self) -> Result<Options> {
        let last = self.function.parameters().count() - 1;
        let entries = self.optional(last).map(Arg::entries).transpose()?.unwrap_or_default();
        let known = || self.function.options().map(|(key, _)| *key);
        for (key, _) in &entries {
            ensure!(known().any(|known| known == key), "{}", words::unknown("option", key, known()));
        }
        Ok(Options { function: self.function, entries })
    }

    pub fn invoke(&self, closure: &FnPtr, argument: Dynamic) -> Outcome {
        Ok(closure.call_raw(self.context, None, [argument])?)
    }
}

pub struct Options {
    function: &'static Function,
    entries: Vec<(String, Dynamic)>,
}

impl Options {
    /// An option set to `()` counts as left out.
    pub fn get(&self, key: &'static str) -> Option<Arg<'_>> {
        debug_assert!(
            self.function.options().any(|(known, _)| *known == key),
            "{} does not document `{key}`",
            self.function.name()
        );
        self.entries
            .iter()
            .find(|(given, value)| given == key && !value.is_unit())
            .map(|(_, value)| Arg { name: key, value })
    }

    pub fn read<'a, T>(&'a self, key: &'static str, read: impl FnOnce(Arg<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn required(&self, key: &'static str) -> Result<Arg<'_>> {
        let meaning = self.function.options().find(|(known, _)| *known == key).map_or("", |(_, meaning)| meaning);
        self.get(key).ok_or_else(|| error!("the option `{key}` is missing ({meaning})"))
    }

    pub fn entries(&self) -> &[(String, Dynamic)] {
        &self.entries
    }

    pub fn level(&self) -> Result<f64> {
        Ok(self.read("level", Arg::level)?.unwrap_or(DEFAULT_LEVEL))
    }

    pub fn stream(&self) -> Result<Stream> {
        Ok(self.read("seed", Arg::seed)?.map_or_else(task::next_stream, Stream::new))
    }
}
