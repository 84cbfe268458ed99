//! One record per script function. It feeds the engine, help, and the test that runs every example.

use std::any::TypeId;

use rhai::{Dynamic, Module};

use super::call::Call;
use super::fault::{Fault, Outcome, register_raw};
use super::task;
use crate::context::warnings;
use crate::report::Event;

/// An option's key and what it means.
pub type OptionDoc = (&'static str, &'static str);

#[derive(Debug)]
pub struct Function {
    /// As in `fit(xs, family, options?)`, where `?` marks an argument that may be left out.
    pub signature: &'static str,
    pub summary: &'static str,
    pub example: &'static str,
    options: &'static [&'static [OptionDoc]],
    /// Set where several functions share a name and the first argument's type chooses.
    receiver: Option<TypeId>,
    run: fn(&Call) -> Outcome,
}

impl Function {
    pub const fn new(
        signature: &'static str,
        summary: &'static str,
        example: &'static str,
        run: fn(&Call) -> Outcome,
    ) -> Self {
        Self { signature, summary, example, options: &[], receiver: None, run }
    }

    pub const fn with_options(self, options: &'static [&'static [OptionDoc]]) -> Self {
        Self { options, ..self }
    }

    pub const fn on<T: 'static>(self) -> Self {
        Self { receiver: Some(TypeId::of::<T>()), ..self }
    }

    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.signature[self.name().len()..].trim_matches(['(', ')']).split(", ").filter(|name| !name.is_empty())
    }

    pub fn options(&self) -> impl Iterator<Item = &'static OptionDoc> + use<> {
        self.options.iter().copied().flatten()
    }

    /// One list for each number of arguments. They may be of any type, or with `exact` only of that one.
    pub fn argument_types(&self, exact: Option<TypeId>) -> Vec<Vec<TypeId>> {
        let required = self.parameters().filter(|name| !name.ends_with('?')).count();
        let type_at = |index| exact.or(self.receiver.filter(|_| index == 0)).unwrap_or(TypeId::of::<Dynamic>());
        (required..=self.parameters().count()).map(|count| (0..count).map(type_at).collect()).collect()
    }

    pub fn register(&'static self, module: &mut Module, exact: Option<TypeId>) {
        for types in self.argument_types(exact) {
            register_raw(module, self.name(), &types, move |context, arguments| {
                let (outcome, warnings) = warnings::collect(|| (self.run)(&Call::new(self, context, arguments)));
                for warning in warnings {
                    task::emit(Event::Warning(format!("{}: {warning}", self.name())));
                }
                if let Err(Fault::Native(error)) = &outcome {
                    task::run().remember(error);
                }
                outcome
            });
        }
    }
}
