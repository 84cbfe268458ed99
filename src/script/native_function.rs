//! A function that an embedding program adds.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use rhai::{Dynamic, Module};

use super::call::Call;
use super::convert::ToDynamic;
use super::fault::register_raw;
use super::function::Function;
use super::help::{Entry, OptionEntry};
use super::option::{OptionDoc, option};
use crate::context::{Result, ensure};
use crate::data::Value;

type Body = dyn Fn(&Call) -> Result<Value> + Send + Sync;

/// A function written in Rust, for scripts to call. Like a built-in one, it has a signature, a summary and an example,
/// which `help` shows.
///
/// ```
/// use availab::{Arg, NativeFunction, Workbench};
///
/// let share_above = NativeFunction::new(
///     "share_above(xs, options?)",
///     "The share of the values that lie above a limit.",
///     "share_above([1, 5], #{ limit: 2 })",
///     |call| {
///         let xs = call.arg(0).vector()?;
///         let limit = call.options()?.read("limit", Arg::number)?.unwrap_or(0.0);
///         Ok((xs.iter().filter(|&&x| x > limit).count() as f64 / xs.len() as f64).into())
///     },
/// )
/// .option("limit", "The limit; default 0");
///
/// let mut bench = Workbench::builder().build()?;
/// bench.register(share_above)?;
/// assert_eq!(bench.eval("[1, 5, 7, 9].share_above(#{ limit: 2 })")?.as_number(), Some(0.75));
/// # Ok::<(), availab::Error>(())
/// ```
#[derive(Clone)]
pub struct NativeFunction {
    record: Function,
    options: Vec<OptionDoc>,
    body: Arc<Body>,
}

impl NativeFunction {
    /// In the signature, a parameter that ends in `?` may be left out. The body may run on several threads at once.
    pub fn new(
        signature: &'static str,
        summary: &'static str,
        example: &'static str,
        body: impl Fn(&Call) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        // The record describes the function. Its own body could not hold a closure, and is never run.
        let record = Function::new(signature, summary, example, |_| Ok(Dynamic::UNIT));
        Self { record, options: Vec::new(), body: Arc::new(body) }
    }

    /// Declares a key of the map that is the function's last argument.
    #[must_use]
    pub fn option(mut self, key: &'static str, meaning: &'static str) -> Self {
        self.options.push(option(key, meaning));
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        let signature = self.record.signature;
        let is_well_formed = rhai::is_valid_function_name(signature.name())
            && signature.0.ends_with(')')
            && signature.parameters().all(|name| rhai::is_valid_identifier(name.trim_end_matches('?')))
            && signature.parameters().is_sorted_by_key(|name| name.ends_with('?'));
        ensure!(
            is_well_formed,
            "`{}` is not a signature such as `name(xs, options?)`, with a name that Rhai allows and the optional \
             parameters last",
            signature.0
        );
        let names: HashSet<&str> = signature.parameters().map(|name| name.trim_end_matches('?')).collect();
        ensure!(names.len() == signature.parameters().count(), "`{}` has two parameters of one name", signature.0);
        ensure!(
            self.options.is_empty() || !names.is_empty(),
            "`{}` needs a last parameter for its options",
            signature.0
        );
        Ok(())
    }

    pub(super) fn entry(&self) -> Entry {
        Entry { options: self.options.iter().map(OptionEntry::from).collect(), ..Entry::from(&self.record) }
    }

    pub(super) fn module(&self) -> Module {
        let mut module = Module::new();
        for types in self.record.argument_types(None) {
            let Self { record, options, body } = self.clone();
            register_raw(&mut module, record.name(), &types, move |context, arguments| {
                record.call(&[&options], context, arguments, &|call| {
                    // A misspelt option is refused even on a path that reads none.
                    if !options.is_empty() {
                        call.options()?;
                    }
                    Ok(body(call)?.to_dynamic())
                })
            });
        }
        module
    }
}

impl fmt::Debug for NativeFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.record.signature.0)
    }
}
