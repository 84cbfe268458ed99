//! Truncated and residual distributions, for the families that do not stay in the family.

use std::sync::OnceLock;

use rand::RngExt;
use rand_distr::Open01;

use super::{Distribution, Family};
use crate::context::{Result, ensure, warn};
use crate::data::{Object, Record, Value, readable};
use crate::stats::Rng;
use crate::stats::special::{ln_1m_exp, ln_sum_exp};

/// A distribution without atoms, given that it falls between `low` and `high`. A residual distribution also has `low`
/// taken off, so it resolves no time finer than the rounding of that age.
#[derive(Debug)]
struct Conditioned {
    base: Distribution,
    low: f64,
    high: f64,
    is_residual: bool,
    ln_mass: f64,
    moments: OnceLock<(f64, f64)>,
}

impl Distribution {
    /// This distribution, given a value from `low` to `high`, both included.
    pub(crate) fn truncated(&self, low: f64, high: f64) -> Result<Self> {
        ensure!(low < high, "low ({low}) must be below high ({high})");
        let ln_mass = self.ln_mass_from(low, high);
        ensure!(
            ln_mass.is_finite(),
            "{} has no mass between {} and {}, or less than 1e-308 in its lower tail",
            self.describe(),
            readable::exact(low),
            readable::exact(high)
        );
        let general = || {
            Ok(Self::of(Conditioned {
                base: self.clone(),
                low,
                high,
                is_residual: false,
                ln_mass,
                moments: OnceLock::new(),
            }))
        };
        Ok(self.family.truncated(low, high).unwrap_or_else(general)?.with_unit(self.unit))
    }

    /// The distribution of the time left, given survival past `age`.
    pub(crate) fn residual(&self, age: f64) -> Result<Self> {
        ensure!(age >= 0.0, "the age must be at least 0, not {age}");
        let ln_mass = self.ln_sf(age);
        ensure!(ln_mass.is_finite(), "nothing from {} survives to the age {}", self.describe(), readable::exact(age));
        let general = || {
            if ln_mass < -1e9 {
                warn("the age is so far into the tail that the time left is mostly lost to rounding");
            }
            Ok(Self::of(Conditioned {
                base: self.clone(),
                low: age,
                high: f64::INFINITY,
                is_residual: true,
                ln_mass,
                moments: OnceLock::new(),
            }))
        };
        Ok(self.family.residual(age).unwrap_or_else(general)?.with_unit(self.unit))
    }
}

impl Conditioned {
    fn shift(&self) -> f64 {
        if self.is_residual { self.low } else { 0.0 }
    }

    /// With a fair share of the mass left, drawing again is cheaper than inverting.
    fn draws_again(&self) -> bool {
        self.ln_mass >= -2.0
    }

    fn moments(&self) -> (f64, f64) {
        *self.moments.get_or_init(|| {
            let bottom = self.low.max(self.base.support().0);
            let is_unbounded = self.high == f64::INFINITY;
            // Power-distribution tails defeat quadrature, but their families know their own residual distributions.
            if let Some(Ok(rest)) = (is_unbounded && bottom >= 0.0).then(|| self.base.family.residual(bottom)).flatten()
            {
                return (bottom - self.shift() + rest.mean(), rest.variance());
            }
            let median = self.at_ln_sf(0.5_f64.ln());
            let mean = median + self.expectation(|x| x - median);
            (mean, self.expectation(|x| (x - mean).powi(2)))
        })
    }

    /// Integrates over t = −ln S, in which every distribution is a smooth curve under the weight e⁻ᵗ.
    fn expectation(&self, f: impl Fn(f64) -> f64) -> f64 {
        const LAST: f64 = 1400.0;
        let weighted = |t: f64| f(self.at_ln_sf(-t)) * (-t / 2.0).exp() * (-t / 2.0).exp();
        let (mut total, mut size, mut from) = (0.0, 0.0, 0.0_f64);
        while from < LAST {
            let to = from + (from / 4.0).clamp(0.5, 8.0);
            let scale = weighted(from.midpoint(to)).abs().max(weighted(to).abs());
            if !scale.is_finite() {
                return f64::INFINITY;
            }
            let part = if scale > 0.0 {
                scale * quadrature::integrate(|t| weighted(t) / scale, from, to, 1e-13).integral
            } else {
                0.0
            };
            (total, size, from) = (total + part, size + part.abs(), to);
            if from > 30.0 && part.abs() <= 1e-17 * size {
                break;
            }
        }
        total
    }
}

impl Family for Conditioned {
    fn name(&self) -> &'static str {
        if self.is_residual { "residual" } else { "truncated" }
    }

    fn params(&self) -> Record {
        let base = Record::new().with("law", Value::object(self.base.clone()));
        if self.is_residual {
            base.with("age", Value::seconds(self.low))
        } else {
            base.with("low", Value::seconds(self.low)).with("high", Value::seconds(self.high))
        }
    }

    fn support(&self) -> (f64, f64) {
        let (bottom, top) = self.base.support();
        (self.low.max(bottom) - self.shift(), self.high.min(top) - self.shift())
    }

    fn ln_pdf(&self, x: f64) -> f64 {
        self.base.ln_pdf(x + self.shift()) - self.ln_mass
    }

    fn ln_sf(&self, x: f64) -> f64 {
        let ln_below = self.base.ln_mass(self.low, x + self.shift()) - self.ln_mass;
        if ln_below < -1.0 {
            ln_1m_exp(ln_below)
        } else {
            self.base.ln_mass(x + self.shift(), self.high) - self.ln_mass
        }
    }

    fn hazard(&self, x: f64) -> f64 {
        let x = x + self.shift();
        let ln_beyond = self.base.ln_sf(self.high);
        let ends_in_range = if ln_beyond.is_finite() { -(ln_beyond - self.base.ln_sf(x)).exp_m1() } else { 1.0 };
        if ends_in_range > 0.0 { self.base.hazard(x) / ends_in_range } else { f64::INFINITY }
    }

    fn at_ln_sf(&self, target: f64) -> f64 {
        let ln_above_low = self.base.ln_sf(self.low);
        let ln_passed = ln_1m_exp(target) + self.ln_mass - ln_above_low;
        // Count from whichever end is nearer, so that neither tail cancels.
        let base_target = if ln_passed < -1.0 {
            ln_above_low + ln_1m_exp(ln_passed)
        } else {
            ln_sum_exp([self.base.ln_sf(self.high), target + self.ln_mass].into_iter())
        };
        self.base.at_ln_sf(base_target).clamp(self.low, self.high) - self.shift()
    }

    fn mean(&self) -> f64 {
        self.moments().0
    }

    fn variance(&self) -> f64 {
        if self.mean().is_finite() { self.moments().1 } else { f64::INFINITY }
    }

    fn draw(&self, rng: &mut Rng) -> f64 {
        if !self.draws_again() {
            return self.at_ln_sf(rng.sample::<f64, _>(Open01).ln());
        }
        loop {
            let x = self.base.draw(rng);
            if (self.low..=self.high).contains(&x) {
                return x - self.shift();
            }
        }
    }

    fn fill(&self, mut draws: &mut [f64], rng: &mut Rng) {
        if !self.draws_again() {
            return draws.fill_with(|| self.draw(rng));
        }
        let (low, high, shift) = (self.low, self.high, self.shift());
        while !draws.is_empty() {
            self.base.fill(draws, rng);
            let mut kept = 0;
            for index in 0..draws.len() {
                let x = draws[index];
                draws[kept] = x - shift;
                kept += usize::from((low <= x) & (x <= high));
            }
            draws = &mut draws[kept..];
        }
    }

    fn scaled(&self, factor: f64) -> Result<Distribution> {
        let base = self.base.scaled(factor)?;
        if self.is_residual {
            base.residual(self.low * factor)
        } else {
            base.truncated(self.low * factor, self.high * factor)
        }
    }

    fn residual(&self, age: f64) -> Option<Result<Distribution>> {
        let is_open_ended = self.high == f64::INFINITY && (self.is_residual || age >= self.low);
        is_open_ended.then(|| self.base.residual(age + self.shift()))
    }

    fn truncated(&self, low: f64, high: f64) -> Option<Result<Distribution>> {
        (!self.is_residual).then(|| self.base.truncated(low.max(self.low), high.min(self.high)))
    }
}
