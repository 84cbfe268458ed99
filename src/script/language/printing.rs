//! How floats and native values read in text.

use std::any::TypeId;

use rhai::{Dynamic, Module};

use crate::data::{Unit, Value, readable};
use crate::report::{Shown, text};
use crate::script::convert::{NATIVE_TYPES, to_value};
use crate::script::fault::{Outcome, register_raw};

pub fn register(module: &mut Module) {
    for id in NATIVE_TYPES.iter().map(|native| native.id).chain([TypeId::of::<f64>()]) {
        for name in ["to_string", "to_debug", "debug"] {
            register_raw(module, name, &[id], |_, value| as_text(value[0], |value| value.brief()));
        }
        register_raw(module, "print", &[id], |_, value| {
            as_text(value[0], |value| text::shown(&Shown::bare(value), text::Screen::plain(100)))
        });
    }
}

fn as_text(value: &Dynamic, show: fn(Value) -> String) -> Outcome {
    Ok(match to_value(value)? {
        Value::Number(x, Unit::Plain) => readable::exact(x),
        other => show(other),
    }
    .into())
}
