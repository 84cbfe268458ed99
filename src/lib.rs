//! A research workbench for the availability of distributed systems.
//!
//! The product is the `availab` command and the scripts that it runs. This crate exports only
//! that command's entry point.

mod cli;
mod collect;
mod context;
mod data;
mod formats;
mod model;
mod report;
mod script;
mod sim;
mod stats;
mod trace;

pub use cli::main;
pub use context::{Error, ErrorKind, Result};
