//! Regressions on the columns of a table.

mod aft;
mod columns;
mod concordance;
mod cox;
mod cox_curves;
mod design;
mod fitted;
mod labels;
mod lifetimes;
mod linear;
mod partial_likelihood;
mod proportionality;
mod risk_sets;
mod search;
mod summary;
mod wald;

pub use aft::AftFamily;
pub use design::Formula;
pub use fitted::Regression;
pub use lifetimes::LifetimeFormula;
pub use linear::linear_model;
pub use risk_sets::Ties;
