//! The parameters of a family: where they come from, and the checks that several share.

use crate::context::{Result, ensure};
use crate::data::{Record, Value, Vector, readable};
use crate::stats::Distribution;

/// The arguments of a script's call, or the `params` of a saved file.
pub trait Parameters {
    fn number(&self, name: &str) -> Result<f64>;

    fn numbers(&self, name: &str) -> Result<Vector>;

    /// Numbers that may be durations, with their unit.
    fn sample(&self, name: &str) -> Result<Vector> {
        self.numbers(name)
    }

    fn distribution_or_number(&self, name: &str) -> Result<Distribution>;

    fn distributions(&self, name: &str) -> Result<Vec<Distribution>>;
}

pub fn positive(name: &str, value: f64) -> Result<f64> {
    ensure!(value > 0.0 && value.is_finite(), "{name} must be positive and finite, not {}", readable::exact(value));
    Ok(value)
}

pub fn finite(name: &str, value: f64) -> Result<f64> {
    ensure!(value.is_finite(), "{name} must be finite, not {value}");
    Ok(value)
}

pub fn shape_and_scale(shape: f64, scale: f64) -> Record {
    Record::new().with("shape", shape).with("scale", Value::seconds(scale))
}

/// The logarithm of a density that behaves like x^(shape − 1), at x = 0.
pub fn ln_pdf_at_zero(shape: f64, scale: f64) -> f64 {
    if shape == 1.0 { -scale.ln() } else { f64::INFINITY.copysign(1.0 - shape) }
}
