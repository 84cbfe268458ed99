//! Where availab's Rhai differs from stock Rhai: operators, fields, printing, sizes and sorting.

mod elementwise;
mod fields;
pub mod lookups;
mod printing;
mod scalars;
mod sizes;
mod sorting;

pub use fields::{field, field_names};
use rhai::{Engine, Module};

pub fn replace_built_ins(engine: &mut Engine) {
    scalars::replace(engine);
    sizes::replace(engine);
    sorting::replace(engine);
}

pub fn register(module: &mut Module) {
    scalars::register(module);
    elementwise::register(module);
    fields::register(module);
    lookups::register(module);
    printing::register(module);
}
