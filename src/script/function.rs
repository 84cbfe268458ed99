//! One record per script function. It feeds the engine, help, and the test that runs every example.

use std::any::TypeId;

use rhai::{Dynamic, EvalAltResult, FuncRegistration, Module, NativeCallContext, Position, RhaiFunc, Shared};

use super::call::Call;
use super::task;
use crate::context::{Error, warnings};
use crate::report::Event;

/// Why a native function failed: for a reason of its own, or because a closure that it called did.
#[derive(Debug)]
pub enum Fault {
    Native(Error),
    Script(Box<EvalAltResult>),
}

pub type Outcome<T = Dynamic> = Result<T, Fault>;
pub type RhaiResult<T = Dynamic> = Result<T, Box<EvalAltResult>>;

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Native(error)
    }
}

impl From<Box<EvalAltResult>> for Fault {
    fn from(error: Box<EvalAltResult>) -> Self {
        Self::Script(error)
    }
}

impl Fault {
    pub fn into_rhai(self, position: Position) -> Box<EvalAltResult> {
        match self {
            Self::Native(Error::Invalid(message)) => EvalAltResult::ErrorRuntime(message.into(), position).into(),
            Self::Native(Error::Interrupted) => EvalAltResult::ErrorTerminated(Dynamic::UNIT, position).into(),
            Self::Script(error) => error,
        }
    }
}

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
                outcome
            });
        }
    }
}

/// Registers a function that leaves its arguments as they are, so it also works on constants.
pub fn register_raw(
    module: &mut Module,
    name: &str,
    types: &[TypeId],
    run: impl Fn(&NativeCallContext, &[&mut Dynamic]) -> Outcome + Send + Sync + 'static,
) {
    let func = Shared::new(move |context: Option<NativeCallContext>, arguments: &mut [&mut Dynamic]| {
        let context = context.ok_or("a native function was called without its context")?;
        run(&context, arguments).map_err(|fault| fault.into_rhai(context.call_position()))
    });
    let function = RhaiFunc::Pure { func, has_context: true, is_pure: true, is_volatile: true };
    FuncRegistration::new(name).in_global_namespace().set_into_module_raw(module, types, function);
}
