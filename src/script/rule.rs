//! A simulator's rule, written in a script: a closure, or `#{ state, choose }`, whose closure sees its state as `this`.

use rhai::{Dynamic, FnPtr};

use super::argument::{Arg, Fields};
use super::callback::Callbacks;
use crate::context::{Result, error};

#[derive(Clone)]
pub struct Rule {
    pub closure: FnPtr,
    state: Option<Dynamic>,
}

impl Rule {
    /// `owner` is what messages call the rule, and `expected` is all that its option takes.
    pub fn of(given: Arg, owner: &str, expected: &str) -> Result<Self> {
        if !given.value.is_map() {
            return Ok(Self { closure: given.closure().map_err(|_| given.expected(expected))?, state: None });
        }
        let fields = Fields::among(given, &["state", "choose"])?;
        let closure = fields.get("choose").ok_or_else(|| error!("{owner} has no `choose`"))?.closure()?;
        Ok(Self { closure, state: Some(fields.get("state").map_or(Dynamic::UNIT, |state| writable(state.value))) })
    }

    pub fn ask<T>(
        &mut self,
        callbacks: &mut Callbacks,
        arguments: impl AsMut<[Dynamic]>,
        activity: impl FnOnce() -> String,
        read: impl FnOnce(&Dynamic) -> Result<T>,
    ) -> Result<T> {
        callbacks.ask(&self.closure, self.state.as_mut(), arguments, activity, read)
    }
}

/// The state starts afresh in every run, and may change even if the script holds it as a constant.
fn writable(value: &Dynamic) -> Dynamic {
    if let Some(map) = value.read_lock::<rhai::Map>() {
        return Dynamic::from_map(map.iter().map(|(key, value)| (key.clone(), writable(value))).collect());
    }
    value
        .read_lock::<rhai::Array>()
        .map_or_else(|| value.flatten_clone(), |array| Dynamic::from_array(array.iter().map(writable).collect()))
}
