//! Regressions on the columns of a table.

mod design;
mod linear;

pub use design::Formula;
pub use linear::linear_model;
