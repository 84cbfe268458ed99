//! Where availab's Rhai differs from stock Rhai: operators, fields, printing and sorting.

mod elementwise;
mod fields;
mod printing;
mod scalars;
mod sorting;

pub use fields::{field, field_names};
use rhai::{Engine, Module};

pub fn replace_built_ins(engine: &mut Engine) {
    scalars::replace(engine);
    sorting::replace(engine);
}

pub fn register(module: &mut Module) {
    scalars::register(module);
    elementwise::register(module);
    fields::register(module);
    printing::register(module);
}
