use rand::RngExt;
use rand_distr::Exp1;

use super::mixture::Mixture;
use super::{Family, Law};
use crate::context::Result;
use crate::data::{Record, Unit, Vector};
use crate::stats::Rng;

/// A mixture of exponentials, kept in order of rising mean.
#[derive(Debug)]
struct HyperExp {
    mixture: Mixture,
    /// Each phase's cumulative weight and mean. Simulators draw from this law most, so it has its own sampler.
    phases: Vec<(f64, f64)>,
}

impl Law {
    pub fn hyper_exp(weights: &[f64], means: &[f64]) -> Result<Self> {
        let mut parts =
            Mixture::new(weights, means.iter().map(|&mean| Self::exponential(mean)).collect::<Result<_>>()?)?.parts;
        parts.sort_by(|(_, a), (_, b)| a.mean().total_cmp(&b.mean()));
        let mut total = 0.0;
        let phases = parts.iter().map(|(weight, law)| {
            total += weight;
            (total, law.mean())
        });
        let phases = phases.collect();
        let (weights, laws): (Vec<f64>, Vec<Self>) = parts.into_iter().unzip();
        Ok(Self::of(HyperExp { mixture: Mixture::new(&weights, laws)?, phases }))
    }
}

impl HyperExp {
    fn means(&self) -> Vector {
        Vector::new(self.phases.iter().map(|(_, mean)| *mean).collect(), Unit::Seconds)
    }
}

impl Family for HyperExp {
    fn name(&self) -> &'static str {
        "hyper_exp"
    }

    fn params(&self) -> Record {
        Record::new().with("weights", self.mixture.weights()).with("means", self.means())
    }

    fn ln_pdf(&self, x: f64) -> f64 {
        self.mixture.ln_pdf(x)
    }

    fn ln_sf(&self, x: f64) -> f64 {
        self.mixture.ln_sf(x)
    }

    fn hazard(&self, x: f64) -> f64 {
        self.mixture.hazard(x)
    }

    fn mean(&self) -> f64 {
        self.mixture.mean()
    }

    fn variance(&self) -> f64 {
        self.mixture.variance()
    }

    fn draw(&self, rng: &mut Rng) -> f64 {
        let choice: f64 = rng.random();
        let phase = self.phases[..self.phases.len() - 1].iter().filter(|(cumulative, _)| *cumulative <= choice).count();
        self.phases[phase].1 * rng.sample::<f64, _>(Exp1)
    }

    fn length_biased(&self) -> Option<(Law, f64, f64)> {
        let (weights, phases) = self.mixture.given(|phase| phase.mean().ln());
        let biased = phases.into_iter().map(|phase| Law::gamma(2.0, phase.mean()).ok()).collect::<Option<_>>()?;
        Some((Law::mixture(&weights, biased).ok()?, 1.0, 1.0))
    }

    fn scaled(&self, factor: f64) -> Result<Law> {
        Law::hyper_exp(&self.mixture.weights(), &self.means().map(|mean| mean * factor))
    }

    fn residual(&self, age: f64) -> Option<Result<Law>> {
        let (weights, phases) = self.mixture.given(|phase| phase.ln_sf(age));
        Some(Law::hyper_exp(&weights, &phases.into_iter().map(Law::mean).collect::<Vec<_>>()))
    }
}
