//! Errors on their way between native code and a script.

use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};

use rhai::{Dynamic, EvalAltResult, FuncRegistration, Module, NativeCallContext, Position, RhaiFunc, Shared};

use crate::context::{Error, ErrorKind};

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
            Self::Native(error) if error.is_cancelled() => {
                EvalAltResult::ErrorTerminated(Dynamic::UNIT, position).into()
            }
            Self::Native(error) => EvalAltResult::ErrorRuntime(thrown(&error), position).into(),
            Self::Script(error) => error,
        }
    }
}

/// What `catch` gives is the message as text. The kind travels in that value's tag, which copies of it keep.
fn thrown(error: &Error) -> Dynamic {
    let mut text = Dynamic::from(error.message().to_owned());
    let index = ErrorKind::NAMES.iter().position(|(_, kind)| *kind == error.kind());
    text.set_tag(index.map_or(0, |index| index + 1) as _);
    text
}

/// Whatever a script throws itself, and Rhai's own errors, are of the kind `Script`.
pub fn kind_of(thrown: &Dynamic) -> ErrorKind {
    let index = usize::try_from(thrown.tag()).ok().filter(|_| thrown.is_string()).and_then(|tag| tag.checked_sub(1));
    index.and_then(|index| ErrorKind::NAMES.get(index)).map_or(ErrorKind::Script, |(_, kind)| *kind)
}

/// Registers a function that leaves its arguments as they are, so it also works on constants.
pub fn register_raw(
    module: &mut Module,
    name: &str,
    types: &[TypeId],
    run: impl Fn(&NativeCallContext, &[&mut Dynamic]) -> Outcome + Send + Sync + 'static,
) {
    let own_name = name.to_owned();
    let func = Shared::new(move |context: Option<NativeCallContext>, arguments: &mut [&mut Dynamic]| {
        let context = context.ok_or("a native function was called without its context")?;
        // A panic must not unwind into Rhai, which would panic again in a destructor and so end the process.
        let outcome = catch_unwind(AssertUnwindSafe(|| run(&context, arguments)));
        outcome
            .unwrap_or_else(|panic| Err(after_panic(&own_name, &*panic).into()))
            .map_err(|fault| fault.into_rhai(context.call_position()))
    });
    let function = RhaiFunc::Pure { func, has_context: true, is_pure: true, is_volatile: true };
    FuncRegistration::new(name).in_global_namespace().set_into_module_raw(module, types, function);
}

fn after_panic(function: &str, panic: &(dyn Any + Send)) -> Error {
    let message = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
    Error::new(ErrorKind::Internal, format!("`{function}` met an internal error: {}", message.unwrap_or("it panicked")))
}
