//! Maximum likelihood from complete, censored and grid-rounded values, and from those whose start was not seen.

mod already_running;
#[cfg(test)]
mod checks;
pub(super) mod components;
mod condensed;
pub(super) mod coxian;
mod estimate;
pub(super) mod exponential;
mod groups;
pub(super) mod hyper_exp;
pub(super) mod location_scale;
pub mod newton;
pub(super) mod numeric;
mod phases;
mod ranking;
mod sample;
pub(super) mod standard;

pub use estimate::{Estimate, Range, numbers_of};
pub use sample::Sample;

use super::{DEFAULT_LEVEL, Distribution};
use crate::context::{ErrorKind, Result};
use crate::data::{Durations, Record, Value};

pub use ranking::fit_all;

/// A family that can be fitted.
#[derive(Debug)]
pub struct Fitter {
    pub name: &'static str,
    pub estimate: fn(&Sample, &Options) -> Result<Estimate>,
    /// From the numbers of its `params`, in order.
    pub from_numbers: fn(&[f64]) -> Result<Distribution>,
    /// Whether `fit_all` tries it unasked. A new family must not be, since that would change users' results.
    pub is_default: bool,
}

impl Fitter {
    fn fit(&self, sample: &Sample, options: &Options) -> Result<Fit> {
        let has_late_entry = sample.already_running.as_ref().is_some_and(|lengths| lengths.has_late_entry());
        let mut estimate = (self.estimate)(sample, options).map_err(|fault| match has_late_entry {
            true if !fault.is_cancelled() => fault.at("the search starts from the fit that ignores `entry`"),
            _ => fault,
        })?;
        if let Some(lengths) = &sample.already_running {
            estimate = lengths.refit(&estimate, self.from_numbers)?;
        }
        Ok(Fit { n: sample.size, level: options.level, estimate: estimate.in_unit(sample.unit) })
    }
}

#[derive(Debug, Clone)]
pub struct Options {
    /// The width of the grid that the values were rounded to.
    pub resolution: Option<f64>,
    pub drop_zeros: bool,
    /// Of a hyper-exponential or a Coxian.
    pub phases: usize,
    /// Of a mixture of Weibulls or of lognormals.
    pub components: usize,
    pub level: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { resolution: None, drop_zeros: false, phases: 2, components: 2, level: DEFAULT_LEVEL }
    }
}

#[derive(Debug)]
pub struct Fit {
    estimate: Estimate,
    n: usize,
    level: f64,
}

pub fn fit(durations: &Durations, fitter: &Fitter, options: &Options) -> Result<Fit> {
    fitter
        .fit(&Sample::new(durations, options)?, options)
        .map_err(|fault| fault.or_kind(ErrorKind::NoFiniteFit).at(format!("no {} fit", fitter.name)))
}

impl Fit {
    pub fn distribution(&self) -> &Distribution {
        &self.estimate.distribution
    }

    pub fn loglik(&self) -> f64 {
        self.estimate.loglik
    }

    pub fn aic(&self) -> f64 {
        2.0 * (self.estimate.free_parameters as f64 - self.loglik())
    }

    pub fn bic(&self) -> f64 {
        self.estimate.free_parameters as f64 * (self.n as f64).ln() - 2.0 * self.loglik()
    }

    pub fn record(&self) -> Record {
        Record::new()
            .with("family", self.distribution().name())
            .with("dist", Value::object(self.distribution().clone()))
            .with("params", self.distribution().params())
            .with("std_errors", self.estimate.std_errors())
            .with("ci", self.estimate.intervals(self.level))
            .with("loglik", self.loglik())
            .with("aic", self.aic())
            .with("bic", self.bic())
            .with("n", Value::count(self.n))
    }
}
