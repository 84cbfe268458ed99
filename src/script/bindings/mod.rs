//! The functions that scripts call, a file per topic.

mod calendar;
mod clusters;
mod decisions;
mod distributions;
mod failures;
mod fits;
mod hypotheses;
mod intervals;
mod market;
mod numbers;
mod parallel;
mod plots;
mod reading;
mod selection;
mod series;
mod simulation;
mod studies;
mod summaries;
mod tables;
mod times;
mod traces;
mod usage;
mod vectors;
mod work;

use std::any::TypeId;

use rhai::{Dynamic, Module};

use super::fault::Outcome;
use super::function::Function;

pub use reading::READ_TRACE_OPTIONS;

pub static TOPICS: &[(&str, &[Function])] = &[
    ("Numbers", numbers::FUNCTIONS),
    ("Time and text", times::FUNCTIONS),
    ("Vectors and durations", vectors::FUNCTIONS),
    ("Summaries", summaries::FUNCTIONS),
    ("Tables", tables::FUNCTIONS),
    ("Reading and writing", reading::FUNCTIONS),
    ("Traces", traces::FUNCTIONS),
    ("Usage", usage::FUNCTIONS),
    ("Selecting nodes", selection::FUNCTIONS),
    ("Work and task sizes", work::FUNCTIONS),
    ("The calendar", calendar::FUNCTIONS),
    ("Laws", distributions::FUNCTIONS),
    ("Fits and survival curves", fits::FUNCTIONS),
    ("Tests", hypotheses::FUNCTIONS),
    ("Intervals and comparisons", intervals::FUNCTIONS),
    ("Series", series::FUNCTIONS),
    ("Correlated failures", failures::FUNCTIONS),
    ("Trends, lemons, checkpoints and spares", decisions::FUNCTIONS),
    ("Screening and clustering hosts", clusters::FUNCTIONS),
    ("Jobs and brokers", simulation::FUNCTIONS),
    ("Markets", market::FUNCTIONS),
    ("Plots", plots::FUNCTIONS),
    ("Studies", studies::FUNCTIONS),
    ("Parallel work", parallel::FUNCTIONS),
];

pub fn functions() -> impl Iterator<Item = &'static Function> {
    TOPICS.iter().flat_map(|(_, functions)| *functions)
}

pub fn register(module: &mut Module) {
    for function in functions() {
        function.register(module, None);
        // Rhai prefers its own exactly typed versions, which return NaN in silence or give no vector.
        if ["sqrt", "ln", "log", "range"].contains(&function.name()) {
            function.register(module, Some(TypeId::of::<f64>()));
            function.register(module, Some(TypeId::of::<rhai::INT>()));
        }
        // Its own writes native values as the names of their Rust types.
        if function.name() == "to_json" {
            function.register(module, Some(TypeId::of::<rhai::Map>()));
        }
    }
}

/// Hands a native value to the script.
fn give<T: Clone + Send + Sync + 'static>(value: T) -> Outcome {
    Ok(Dynamic::from(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_records_claim_the_same_call() {
        let mut calls = std::collections::HashSet::new();
        for function in functions() {
            for types in function.argument_types(None) {
                assert!(calls.insert((function.name(), types)), "{} hides another function", function.signature);
            }
        }
    }
}
