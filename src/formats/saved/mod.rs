//! Models that users save and load.

pub mod distribution;
pub mod failure_model;
pub mod fleet_model;
pub mod versioned;
