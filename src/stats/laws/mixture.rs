use rand::RngExt;
use rand_distr::weighted::WeightedIndex;

use super::{Family, Law};
use crate::context::{Result, ensure, error, warn, words};
use crate::data::{Record, Value, Vector, readable};
use crate::stats::Rng;
use crate::stats::special::ln_sum_exp;

/// Each draw comes from one of several laws, chosen by weight.
#[derive(Debug)]
pub(super) struct Mixture {
    /// Weights above zero that sum to one, with their laws.
    pub parts: Vec<(f64, Law)>,
    chooser: WeightedIndex<f64>,
}

impl Law {
    pub fn mixture(weights: &[f64], laws: Vec<Law>) -> Result<Self> {
        Mixture::new(weights, laws).map(Self::of)
    }
}

impl Mixture {
    pub fn new(weights: &[f64], laws: Vec<Law>) -> Result<Self> {
        ensure!(
            weights.len() == laws.len(),
            "there are {} for {}",
            words::count(weights.len(), "weight"),
            words::count(laws.len(), "part")
        );
        let total: f64 = weights.iter().sum();
        ensure!(
            weights.iter().all(|&weight| weight >= 0.0) && total > 0.0 && total.is_finite(),
            "the weights must be finite, at least 0, and not all 0"
        );
        // Published weights miss 1 by their rounding; a wider miss may be arguments in the wrong order.
        if (total - 1.0).abs() > 0.02 {
            warn(format!("the weights sum to {}, so they were scaled to sum to 1", readable::number(total)));
        }
        // Weights that were scaled once must come back from a file unchanged.
        let total = if (total - 1.0).abs() < 1e-12 { 1.0 } else { total };
        let parts: Vec<(f64, Law)> =
            weights.iter().map(|weight| weight / total).zip(laws).filter(|(weight, _)| *weight > 0.0).collect();
        let chooser = WeightedIndex::new(parts.iter().map(|(weight, _)| weight)).map_err(|cause| error!("{cause}"))?;
        Ok(Self { parts, chooser })
    }

    pub fn weights(&self) -> Vector {
        self.parts.iter().map(|(weight, _)| *weight).collect()
    }

    fn average(&self, f: impl Fn(&Law) -> f64) -> f64 {
        self.parts.iter().map(|(weight, law)| weight * f(law)).sum()
    }

    fn ln_average(&self, ln_f: impl Fn(&Law) -> f64) -> f64 {
        ln_sum_exp(self.parts.iter().map(|(weight, law)| weight.ln() + ln_f(law)))
    }

    /// The weights given that an event happened, from each part's log-chance of it, and the parts that allow it.
    pub fn given(&self, ln_chance: impl Fn(&Law) -> f64) -> (Vec<f64>, Vec<&Law>) {
        // Relative to the likeliest part, since far out the logarithms are too large to add a weight to.
        let likeliest = self.parts.iter().map(|(_, law)| ln_chance(law)).fold(f64::NEG_INFINITY, f64::max);
        let joint = self.parts.iter().map(|(weight, law)| (weight * (ln_chance(law) - likeliest).exp(), law));
        let (weights, laws): (Vec<f64>, Vec<&Law>) = joint.filter(|(weight, _)| *weight > 0.0).unzip();
        let total: f64 = weights.iter().sum();
        (weights.iter().map(|weight| weight / total).collect(), laws)
    }

    fn conditioned(&self, ln_chance: impl Fn(&Law) -> f64, condition: impl Fn(&Law) -> Result<Law>) -> Result<Law> {
        let (weights, laws) = self.given(ln_chance);
        Law::mixture(&weights, laws.into_iter().map(condition).collect::<Result<_>>()?)
    }
}

impl Family for Mixture {
    fn name(&self) -> &'static str {
        "mixture"
    }

    fn params(&self) -> Record {
        let laws: Vec<Value> = self.parts.iter().map(|(_, law)| Value::object(law.clone())).collect();
        Record::new().with("weights", self.weights()).with("laws", laws)
    }

    fn support(&self) -> (f64, f64) {
        let supports = self.parts.iter().map(|(_, law)| law.support());
        supports.fold((f64::INFINITY, f64::NEG_INFINITY), |all, own| (all.0.min(own.0), all.1.max(own.1)))
    }

    fn has_atoms(&self) -> bool {
        self.parts.iter().any(|(_, law)| law.has_atoms())
    }

    fn ln_pdf(&self, x: f64) -> f64 {
        self.ln_average(|law| law.ln_pdf(x))
    }

    fn ln_sf(&self, x: f64) -> f64 {
        let below = self.cdf(x);
        if below <= 0.5 { (-below).ln_1p() } else { self.ln_average(|law| law.ln_sf(x)) }
    }

    fn cdf(&self, x: f64) -> f64 {
        self.average(|law| law.cdf(x))
    }

    fn hazard(&self, x: f64) -> f64 {
        let (weights, alive) = self.given(|law| law.ln_mass_from(x, f64::INFINITY));
        if alive.is_empty() {
            f64::INFINITY
        } else {
            weights.iter().zip(alive).map(|(weight, law)| weight * law.hazard(x)).sum()
        }
    }

    fn mean(&self) -> f64 {
        self.average(Law::mean)
    }

    fn variance(&self) -> f64 {
        let mean = self.mean();
        if mean.is_finite() { self.average(|law| law.variance() + (law.mean() - mean).powi(2)) } else { f64::INFINITY }
    }

    fn draw(&self, rng: &mut Rng) -> f64 {
        self.parts[rng.sample(&self.chooser)].1.draw(rng)
    }

    fn scaled(&self, factor: f64) -> Result<Law> {
        Law::mixture(&self.weights(), self.parts.iter().map(|(_, law)| law.scaled(factor)).collect::<Result<_>>()?)
    }

    fn residual(&self, age: f64) -> Option<Result<Law>> {
        Some(self.conditioned(|law| law.ln_sf(age), |law| law.residual(age)))
    }

    fn truncated(&self, low: f64, high: f64) -> Option<Result<Law>> {
        Some(self.conditioned(|law| law.ln_mass_from(low, high), |law| law.truncated(low, high)))
    }
}
