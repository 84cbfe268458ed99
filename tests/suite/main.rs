//! Tests of the `availab` command, in one binary so that it links once.

mod clusters;
mod commands;
mod containers;
mod decisions;
mod errors;
mod failures;
mod files;
mod fuzz;
mod language;
mod large_files;
mod limits;
mod log_checks;
mod log_shapes;
mod manual;
mod market;
mod misreads;
mod monitor;
mod plots;
mod presets;
mod repeats;
mod repl;
mod reports;
mod run_folders;
mod selection;
mod simulation;
mod statistics;
mod stored;
mod support;
mod sweeps;
mod tables;
#[cfg(unix)]
mod terminal;
mod trace_properties;
mod traces;
mod usage;
mod work;
