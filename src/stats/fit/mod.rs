//! Maximum likelihood from complete, censored and grid-rounded values, and from those whose start was not seen.

#[cfg(test)]
mod checks;
mod estimate;
mod exponential;
mod gamma;
mod gen_pareto;
mod hyper_exp;
mod in_equilibrium;
mod inverse_gaussian;
mod location_scale;
mod newton;
mod numeric;
mod pareto;
mod phases;
mod ranking;
mod sample;

use estimate::Estimate;
use sample::Sample;

use super::{DEFAULT_LEVEL, Distribution};
use crate::context::{ErrorKind, Result, error, words};
use crate::data::{Durations, Record, Value};

pub use ranking::fit_all;

/// A family that can be fitted.
#[derive(Debug)]
pub struct Fitter {
    pub name: &'static str,
    estimate: fn(&Sample, &Options) -> Result<Estimate>,
    /// From the numbers of its `params`, in order.
    distribution: fn(&[f64]) -> Result<Distribution>,
}

/// A family's place here also picks its colour in plots.
pub static FITTERS: [Fitter; 9] = [
    Fitter { name: "weibull", estimate: location_scale::weibull, distribution: |p| Distribution::weibull(p[0], p[1]) },
    Fitter {
        name: "lognormal",
        estimate: location_scale::lognormal,
        distribution: |p| Distribution::lognormal(p[0], p[1]),
    },
    Fitter { name: "gamma", estimate: gamma::estimate, distribution: |p| Distribution::gamma(p[0], p[1]) },
    Fitter {
        name: "hyper_exp",
        estimate: hyper_exp::estimate,
        distribution: |p| Distribution::hyper_exp(&p[..p.len() / 2], &p[p.len() / 2..]),
    },
    Fitter {
        name: "gen_pareto",
        estimate: gen_pareto::estimate,
        distribution: |p| Distribution::gen_pareto(p[0], p[1]),
    },
    Fitter { name: "exponential", estimate: exponential::estimate, distribution: |p| Distribution::exponential(p[0]) },
    Fitter {
        name: "inverse_gaussian",
        estimate: inverse_gaussian::estimate,
        distribution: |p| Distribution::inverse_gaussian(p[0], p[1]),
    },
    Fitter { name: "pareto", estimate: pareto::estimate, distribution: |p| Distribution::pareto(p[0], p[1]) },
    Fitter { name: "normal", estimate: location_scale::normal, distribution: |p| Distribution::normal(p[0], p[1]) },
];

impl Fitter {
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = FITTERS.iter().find(|fitter| fitter.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| error!("{}", words::unknown("family", name, FITTERS.iter().map(|fitter| fitter.name))))
    }

    fn fit(&self, sample: &Sample, options: &Options) -> Result<Fit> {
        let mut estimate = (self.estimate)(sample, options)?;
        if let Some(lengths) = &sample.in_equilibrium {
            estimate = lengths.refit(&estimate, self.distribution)?;
        }
        Ok(Fit { n: sample.size, level: options.level, estimate: estimate.in_unit(sample.unit) })
    }
}

#[derive(Debug, Clone)]
pub struct Options {
    /// The width of the grid that the values were rounded to.
    pub resolution: Option<f64>,
    pub drop_zeros: bool,
    /// Of a hyper-exponential.
    pub phases: usize,
    pub level: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { resolution: None, drop_zeros: false, phases: 2, level: DEFAULT_LEVEL }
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
