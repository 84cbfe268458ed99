//! A probability distribution, and what can be done with any of them. The families are in `families`.

#[cfg(test)]
mod battery;
mod conditioned;
mod equilibrium;
pub(super) mod invert;

use std::fmt::Debug;
use std::sync::Arc;

use rand::RngExt;
use rand_distr::Open01;
use rayon::prelude::*;

pub use equilibrium::Equilibrium;

use super::special::ln_1m_exp;
use super::{Rng, Stream};
use crate::context::{Result, ensure, interrupt, words};
use crate::data::{self, Object, Record, Unit, Value, Vector, readable};

/// What a family must know. [`Distribution`] deals with arguments outside the support.
///
/// The logarithm of the survival function is the primitive because it is precise in both tails:
/// near the bottom it is minus the CDF, and near the top it does not underflow.
pub trait Family: Debug + Send + Sync {
    fn name(&self) -> &'static str;

    /// Parameters that scale with the variable carry [`Unit::Seconds`].
    fn params(&self) -> Record;

    fn support(&self) -> (f64, f64) {
        (0.0, f64::INFINITY)
    }

    /// Whether some single value has a chance above zero.
    fn has_atoms(&self) -> bool {
        false
    }

    fn ln_pdf(&self, x: f64) -> f64;

    fn ln_sf(&self, x: f64) -> f64;

    fn cdf(&self, x: f64) -> f64 {
        -self.ln_sf(x).exp_m1()
    }

    fn hazard(&self, x: f64) -> f64 {
        (self.ln_pdf(x) - self.ln_sf(x)).exp()
    }

    /// The least x at which `ln_sf` has fallen to `target`.
    fn at_ln_sf(&self, target: f64) -> f64 {
        invert::ln_sf(self, target)
    }

    fn mean(&self) -> f64;

    fn variance(&self) -> f64;

    fn draw(&self, rng: &mut Rng) -> f64 {
        self.at_ln_sf(rng.sample::<f64, _>(Open01).ln())
    }

    /// The same as `draw` for each in turn, with one indirect call for them all.
    fn fill(&self, draws: &mut [f64], rng: &mut Rng) {
        // A copy can stay in registers.
        let mut own = rng.clone();
        draws.iter_mut().for_each(|x| *x = self.draw(&mut own));
        *rng = own;
    }

    fn scaled(&self, factor: f64) -> Result<Distribution>;

    /// Where it has a closed form: a distribution G, a power and a factor such that factor × G^power has the density x
    /// f(x) / mean.
    fn length_biased(&self) -> Option<(Distribution, f64, f64)> {
        None
    }

    /// The survival function of the length-biased distribution, where it has a closed form.
    fn length_biased_sf(&self, x: f64) -> Option<f64> {
        self.length_biased().map(|(distribution, power, factor)| distribution.sf((x / factor).powf(power.recip())))
    }

    /// The residual distribution, where it has a closed form. A family with atoms must give it.
    fn residual(&self, _age: f64) -> Option<Result<Distribution>> {
        None
    }

    /// The truncated distribution, likewise. Both are asked only where there is mass.
    fn truncated(&self, _low: f64, _high: f64) -> Option<Result<Distribution>> {
        None
    }
}

/// A probability distribution, as `weibull(0.5, 10)` or a fit gives it. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Distribution {
    family: Arc<dyn Family>,
    support: (f64, f64),
    unit: Unit,
}

impl Distribution {
    pub(super) fn of(family: impl Family + 'static) -> Self {
        Self { support: family.support(), family: Arc::new(family), unit: Unit::Plain }
    }

    /// A distribution fitted to seconds shows its parameters as times.
    pub(crate) fn with_unit(self, unit: Unit) -> Self {
        Self { unit: if unit == Unit::Seconds { unit } else { Unit::Plain }, ..self }
    }

    pub(crate) fn unit(&self) -> Unit {
        self.unit
    }

    /// The name of its family, such as `"weibull"`.
    pub fn name(&self) -> &'static str {
        self.family.name()
    }

    /// Its parameters, by name.
    pub fn params(&self) -> Record {
        let in_own_unit = |value: &Value| match value {
            Value::Number(x, Unit::Seconds) => Value::Number(*x, self.unit),
            Value::Vector(xs) if xs.unit == Unit::Seconds => xs.clone().with_unit(self.unit).into(),
            other => other.clone(),
        };
        self.family.params().iter().map(|(name, value)| (name, in_own_unit(value))).collect()
    }

    pub(crate) fn support(&self) -> (f64, f64) {
        self.support
    }

    pub(crate) fn has_atoms(&self) -> bool {
        self.family.has_atoms()
    }

    fn reaches(&self, x: f64) -> bool {
        x.is_finite() && (self.support.0..=self.support.1).contains(&x)
    }

    pub(crate) fn ln_pdf(&self, x: f64) -> f64 {
        if self.reaches(x) { self.family.ln_pdf(x) } else { f64::NEG_INFINITY }
    }

    /// The density at x, or the chance of exactly x for a distribution of separate values.
    pub fn pdf(&self, x: f64) -> f64 {
        self.ln_pdf(x).exp()
    }

    pub(crate) fn ln_sf(&self, x: f64) -> f64 {
        if x >= self.support.1 {
            f64::NEG_INFINITY
        } else if self.reaches(x) {
            self.family.ln_sf(x).min(0.0)
        } else {
            0.0
        }
    }

    /// The chance of a value above x, precise far into the tail.
    pub fn sf(&self, x: f64) -> f64 {
        self.ln_sf(x).exp()
    }

    /// The chance of a value of at most x.
    pub fn cdf(&self, x: f64) -> f64 {
        if x >= self.support.1 {
            1.0
        } else if self.reaches(x) {
            // Adding zero turns −0 into 0.
            self.family.cdf(x).clamp(0.0, 1.0) + 0.0
        } else {
            0.0
        }
    }

    /// The logarithm of the chance of a value above `low` and at most `high`.
    pub(crate) fn ln_mass(&self, low: f64, high: f64) -> f64 {
        let above_low = self.ln_sf(low);
        if above_low == f64::NEG_INFINITY {
            above_low
        } else {
            above_low + ln_1m_exp((self.ln_sf(high) - above_low).min(0.0))
        }
    }

    /// The same with `low` included, which matters only at an atom.
    pub(super) fn ln_mass_from(&self, low: f64, high: f64) -> f64 {
        self.ln_mass(if self.has_atoms() { low.next_down() } else { low }, high)
    }

    /// The rate of ending at age x, given survival until then. It is infinite where nothing survives.
    pub fn hazard(&self, x: f64) -> f64 {
        if self.reaches(x) {
            self.family.hazard(x)
        } else if x >= self.support.1 {
            f64::INFINITY
        } else {
            0.0
        }
    }

    pub(crate) fn at_ln_sf(&self, target: f64) -> f64 {
        if target >= 0.0 {
            self.support.0
        } else if target == f64::NEG_INFINITY {
            self.support.1
        } else {
            self.family.at_ln_sf(target).clamp(self.support.0, self.support.1)
        }
    }

    /// The least x whose CDF reaches p, which lies from 0 to 1.
    pub fn quantile(&self, p: f64) -> f64 {
        self.at_ln_sf((-p).ln_1p())
    }

    /// The mean, which may be infinite.
    pub fn mean(&self) -> f64 {
        self.family.mean()
    }

    /// The variance, which may be infinite.
    pub fn variance(&self) -> f64 {
        self.family.variance()
    }

    pub(crate) fn draw(&self, rng: &mut Rng) -> f64 {
        self.family.draw(rng)
    }

    pub(crate) fn fill(&self, draws: &mut [f64], rng: &mut Rng) {
        self.family.fill(draws, rng)
    }

    /// A longer sample from the same stream begins with the shorter one.
    pub(crate) fn sample(&self, n: usize, stream: Stream) -> Result<Vector> {
        const DRAWS_PER_GENERATOR: usize = 1 << 14;
        data::check_size(n as f64, data::MOST_VALUES, "draws")?;
        let mut draws = vec![0.0; n];
        draws.par_chunks_mut(DRAWS_PER_GENERATOR).enumerate().try_for_each(|(index, chunk)| {
            self.fill(chunk, &mut stream.rng(index));
            interrupt::check()
        })?;
        Ok(Vector::new(draws, self.unit))
    }

    /// The distribution of `factor` times the variable.
    pub(crate) fn scaled(&self, factor: f64) -> Result<Self> {
        ensure!(
            factor > 0.0 && factor.is_finite(),
            "the factor that rescales a distribution must be positive and finite, not {}",
            readable::exact(factor)
        );
        self.family.scaled(factor)
    }
}

impl Object for Distribution {
    fn describe(&self) -> String {
        match self.params().get("values") {
            Some(Value::Vector(values)) => format!("empirical({})", words::count(values.len(), "value")),
            _ => format!("{}({})", self.name().replace("_law", "_distribution"), Value::Record(self.params()).brief()),
        }
    }

    fn contents(&self) -> Value {
        Record::new().with("family", self.name()).with("params", self.params()).into()
    }
}
