//! Looks up one item of a column of texts without making an array of them all.
//!
//! Such a column reaches a script as an array, which Rhai can neither share nor fill lazily, so `p.host[i]` in a loop
//! would take quadratic time. The places where a script does nothing with a column but index it or take its length are
//! therefore noted as it is compiled, and there it gets a [`Lookup`] instead.

use std::any::TypeId;
use std::sync::Arc;

use rhai::{Dynamic, EvalAltResult, INT, Module, Position};

use crate::data::{Column, Value};
use crate::script::convert::ToDynamic;
use crate::script::fault::{Fault, register_raw};
use crate::script::task;

/// A sequence whose items are made on demand.
#[derive(Clone)]
pub struct Lookup {
    length: usize,
    item: Arc<dyn Fn(usize) -> Value + Send + Sync>,
}

impl Lookup {
    pub fn new(length: usize, item: impl Fn(usize) -> Value + Send + Sync + 'static) -> Self {
        Self { length, item: Arc::new(item) }
    }

    /// `None` for numbers and flags, which scripts share as they are.
    pub fn of(column: &Column) -> Option<Self> {
        let column = Some(column.clone()).filter(|column| matches!(column, Column::Texts(_) | Column::Mixed(_)))?;
        Some(Self::new(column.len(), move |row| column.get(row)))
    }

    /// As an array, unless the script only looks into it. `name` is that of the field, or of the function, at
    /// `position`.
    pub fn given_at(self, position: Position, name: &str) -> Dynamic {
        const SHORT: usize = 32;
        if self.length > SHORT && task::session().modules.compiled.lookups.is_one(position, name) {
            return Dynamic::from(self);
        }
        Dynamic::from_array((0..self.length).map(|index| (self.item)(index).to_dynamic()).collect())
    }
}

pub fn register(module: &mut Module) {
    let (lookup, any) = (TypeId::of::<Lookup>(), TypeId::of::<Dynamic>());
    for name in ["len", "get$len"] {
        register_raw(module, name, &[lookup], |_, owner| {
            Ok(owner[0].read_lock::<Lookup>().map_or(0, |lookup| lookup.length).to_dynamic())
        });
    }
    // What is assigned to an item is lost, as it is with the array, which is a copy.
    register_raw(module, "index$set$", &[lookup, any, any], |_, _| Ok(Dynamic::UNIT));
    // Its faults are those of an array.
    register_raw(module, "index$get$", &[lookup, any], |context, operands| {
        let fault = |fault: EvalAltResult| Fault::Script(fault.into());
        let (lookup, position) = (operands[0].clone_cast::<Lookup>(), context.call_position());
        let mismatch = |found: &str| fault(EvalAltResult::ErrorMismatchDataType("i64".into(), found.into(), position));
        let index = operands[1].as_int().map_err(mismatch)?;
        let from_start = usize::try_from(if index < 0 { index + lookup.length as INT } else { index });
        let found = from_start.ok().filter(|&at| at < lookup.length).map(|at| (lookup.item)(at).to_dynamic());
        found.ok_or_else(|| fault(EvalAltResult::ErrorArrayBounds(lookup.length, index, position)))
    });
}
