//! Closures that native code calls. It knows only its own errors, so the script's wait here until it has returned.

use rhai::{Dynamic, EvalAltResult, FnPtr, GlobalRuntimeState, NativeCallContext};

use super::diagnostics::during;
use super::fault::{Fault, Outcome};
use super::task;
use crate::context::{Error, Result};

pub struct Callbacks<'a> {
    caller: &'a NativeCallContext<'a>,
    runtime: GlobalRuntimeState,
    thrown: Option<Box<EvalAltResult>>,
}

impl<'a> Callbacks<'a> {
    pub fn new<'closure>(
        caller: &'a NativeCallContext<'a>,
        closures: impl IntoIterator<Item = &'closure FnPtr>,
    ) -> Self {
        Self { caller, runtime: task::session().modules.runtime_for(closures, caller), thrown: None }
    }

    /// Calls the closure and reads its answer. A fault in either is shown at the closure, with what was going on.
    pub fn ask<T>(
        &mut self,
        closure: &FnPtr,
        this: Option<&mut Dynamic>,
        arguments: impl AsMut<[Dynamic]>,
        activity: impl FnOnce() -> String,
        read: impl FnOnce(&Dynamic) -> Result<T>,
    ) -> Result<T> {
        let position = self.caller.call_position();
        let context = NativeCallContext::new_with_all_fields(
            self.caller.engine(),
            self.caller.fn_name(),
            None,
            &self.runtime,
            position,
        );
        let refused = |fault| {
            let functions = self.runtime.lib.iter().flat_map(|module| module.iter_script_fn_info());
            let definition =
                functions.map(|(.., definition)| definition).find(|definition| definition.name == closure.fn_name());
            let inner = Fault::Native(fault)
                .into_rhai(definition.map_or(position, |definition| definition.body.start_position()));
            EvalAltResult::ErrorInFunctionCall(closure.fn_name().into(), String::new(), inner, position).into()
        };
        let answer = closure.call_raw(&context, this, arguments).and_then(|answer| read(&answer).map_err(refused));
        answer.map_err(|error| {
            self.thrown = Some(during(&activity(), error, position));
            Error::cancelled()
        })
    }

    pub fn finish<T>(self, result: Result<T>) -> Outcome<T> {
        self.thrown.map_or_else(|| Ok(result?), |thrown| Err(Fault::Script(thrown)))
    }
}
