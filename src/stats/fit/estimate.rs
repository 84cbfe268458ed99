use nalgebra::DVector;

use super::newton::Peak;
use crate::context::Result;
use crate::data::{Record, Unit, Value, Vector};
use crate::stats::Distribution;
use crate::stats::special::normal_critical;

/// The range of a parameter, which decides the scale that its interval is symmetric on.
#[derive(Debug, Clone, Copy)]
pub enum Range {
    Real,
    Positive,
    Share,
    /// The bottom of the support, estimated by the least value, whose log lies an exponential step above it.
    Minimum,
}

#[derive(Debug)]
pub struct Estimate {
    pub distribution: Distribution,
    pub loglik: f64,
    pub free_parameters: usize,
    /// The standard error and range of each number in the distribution's `params`, in order.
    pub errors: Vec<(f64, Range)>,
}

impl Estimate {
    /// Carries the covariance at the peak over to the distribution's own parameters by the delta method.
    pub fn at(peak: &Peak, ranges: &[Range], distribution_at: impl Fn(&[f64]) -> Result<Distribution>) -> Result<Self> {
        let mut slopes = Vec::new();
        for axis in 0..peak.point.len() {
            let h = 1e-3 * peak.covariance[(axis, axis)].sqrt().min(1e-2 * (1.0 + peak.point[axis].abs()));
            let moved = |by: f64| {
                let mut point = peak.point.clone();
                point[axis] += by;
                distribution_at(&point).map(|distribution| DVector::from_vec(numbers_of(&distribution.params())))
            };
            slopes.push((moved(h)? - moved(-h)?) / (2.0 * h));
        }
        let errors = ranges.iter().enumerate().map(|(parameter, &range)| {
            let slope = DVector::from_iterator(slopes.len(), slopes.iter().map(|axis| axis[parameter]));
            (slope.dot(&(&peak.covariance * &slope)).max(0.0).sqrt(), range)
        });
        Ok(Self {
            distribution: distribution_at(&peak.point)?,
            loglik: peak.value,
            free_parameters: peak.point.len(),
            errors: errors.collect(),
        })
    }

    pub fn in_unit(self, unit: Unit) -> Self {
        Self { distribution: self.distribution.with_unit(unit), ..self }
    }

    pub fn std_errors(&self) -> Record {
        let mut errors = self.errors.iter().map(|(error, _)| *error);
        let like = |value: &Value| match value {
            Value::Number(_, unit) => Value::Number(errors.next().unwrap_or(f64::NAN), *unit),
            Value::Vector(xs) => Vector::new(errors.by_ref().take(xs.len()).collect(), xs.unit).into(),
            other => other.clone(),
        };
        self.each_parameter(like)
    }

    /// Wald intervals, on a scale where the parameter is unbounded.
    pub fn intervals(&self, level: f64) -> Record {
        let z = normal_critical(level);
        let mut errors = self.errors.iter();
        let mut around = |x: f64, unit: Unit| {
            let ends = errors.next().map(|&(error, range)| {
                [-z * error, z * error].map(|shift| match range {
                    _ if error.is_nan() => error,
                    Range::Real => x + shift,
                    Range::Positive => x * (shift / x).exp(),
                    Range::Share if x < 1.0 => x / (x + (1.0 - x) * (-shift / (x * (1.0 - x))).exp()),
                    Range::Minimum if shift < 0.0 => x * (1.0 - level).powf(error / x),
                    Range::Share | Range::Minimum => x,
                })
            });
            Value::from(ends.map(|ends| Vector::new(ends.to_vec(), unit)))
        };
        self.each_parameter(|value| match value {
            Value::Number(x, unit) => around(*x, *unit),
            Value::Vector(xs) => xs.iter().map(|&x| around(x, xs.unit)).collect::<Vec<_>>().into(),
            other => other.clone(),
        })
    }

    fn each_parameter(&self, mut f: impl FnMut(&Value) -> Value) -> Record {
        self.distribution.params().iter().map(|(name, value)| (name, f(value))).collect()
    }
}

pub fn numbers_of(params: &Record) -> Vec<f64> {
    let numbers = params.iter().flat_map(|(_, value)| match value {
        Value::Number(x, _) => vec![*x],
        Value::Vector(xs) => xs.to_vec(),
        _ => Vec::new(),
    });
    numbers.collect()
}
