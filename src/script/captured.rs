//! The variables that closures have captured. A copy of the scope shares them, so it cannot undo their changes.

use std::collections::HashSet;

use rhai::{Array, Dynamic, FnPtr, Map, Scope};

/// Each shared variable with the value that it had.
pub struct Captured(Vec<(Dynamic, Dynamic)>);

impl Captured {
    pub fn in_scope(scope: &Scope) -> Self {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let may_hold_one =
            |value: &&Dynamic| value.is_shared() || value.is_fnptr() || value.is_array() || value.is_map();
        let mut pending: Vec<Dynamic> =
            scope.iter_raw().map(|(.., value)| value).filter(may_hold_one).cloned().collect();
        while let Some(value) = pending.pop() {
            if value.is_shared() {
                // A closure may capture itself.
                if value.read_lock::<Dynamic>().is_some_and(|inner| seen.insert(std::ptr::from_ref(&*inner))) {
                    pending.push(value.flatten_clone());
                    found.push((value.clone(), value.flatten_clone()));
                }
            } else if let Some(closure) = value.read_lock::<FnPtr>() {
                pending.extend(closure.iter_curry().cloned());
            } else if let Some(array) = value.read_lock::<Array>() {
                pending.extend(array.iter().filter(may_hold_one).cloned());
            } else if let Some(map) = value.read_lock::<Map>() {
                pending.extend(map.values().filter(may_hold_one).cloned());
            }
        }
        Self(found)
    }

    pub fn restore(self) {
        for (mut variable, before) in self.0 {
            if !variable.is_read_only()
                && let Some(mut value) = variable.write_lock::<Dynamic>()
            {
                *value = before;
            }
        }
    }
}
