use rand::RngExt;

use super::Definition;
use crate::context::Result;
use crate::data::{Record, Unit, Vector};
use crate::stats::distributions::Family;
use crate::stats::{Distribution, Rng, describe};

pub const FAMILY: Definition = Definition {
    signature: "empirical(values)",
    summary: "Creates the empirical distribution of a sample, which gives each of its values the same probability.",
    example: "empirical([3, 8, 8, 20])",
    build: |p| {
        let values = p.sample("values")?;
        Ok(Distribution::empirical(&values)?.with_unit(values.unit))
    },
    fitter: None,
    #[cfg(test)]
    cases: || Ok(vec![Distribution::empirical(&[8.0, 3.0, 20.0, 8.0, 0.0])?]),
};

/// Equal mass on each value of a sample. Its `pdf` is the mass at a value, and its quantiles are values.
#[derive(Debug)]
struct Empirical {
    sorted: Vector,
    mean: f64,
}

impl Distribution {
    pub(crate) fn empirical(values: &[f64]) -> Result<Self> {
        describe::require_finite(values, 1)?;
        let sorted = Vector::new(describe::sorted(values), Unit::Seconds);
        Ok(Self::of(Empirical { mean: describe::mean(&sorted), sorted }))
    }
}

impl Empirical {
    fn size(&self) -> f64 {
        self.sorted.len() as f64
    }

    fn below(&self, x: f64) -> usize {
        self.sorted.partition_point(|&value| value < x)
    }

    fn up_to(&self, x: f64) -> usize {
        self.sorted.partition_point(|&value| value <= x)
    }
}

impl Family for Empirical {
    fn name(&self) -> &'static str {
        "empirical"
    }

    fn params(&self) -> Record {
        Record::new().with("values", self.sorted.clone())
    }

    fn support(&self) -> (f64, f64) {
        (self.sorted[0], self.sorted[self.sorted.len() - 1])
    }

    fn has_atoms(&self) -> bool {
        true
    }

    fn ln_pdf(&self, x: f64) -> f64 {
        ((self.up_to(x) - self.below(x)) as f64 / self.size()).ln()
    }

    fn ln_sf(&self, x: f64) -> f64 {
        (-self.cdf(x)).ln_1p()
    }

    fn cdf(&self, x: f64) -> f64 {
        self.up_to(x) as f64 / self.size()
    }

    fn hazard(&self, x: f64) -> f64 {
        (self.up_to(x) - self.below(x)) as f64 / (self.sorted.len() - self.below(x)) as f64
    }

    fn at_ln_sf(&self, target: f64) -> f64 {
        // The trip through logarithms must not push an exact rank up to the next.
        let rank = (-target.exp_m1() * self.size() * (1.0 - 8.0 * f64::EPSILON)).ceil() as usize;
        self.sorted[rank.clamp(1, self.sorted.len()) - 1]
    }

    fn mean(&self) -> f64 {
        self.mean
    }

    fn variance(&self) -> f64 {
        if self.sorted.len() == 1 { 0.0 } else { describe::variance(&self.sorted) * (self.size() - 1.0) / self.size() }
    }

    fn draw(&self, rng: &mut Rng) -> f64 {
        self.sorted[rng.random_range(0..self.sorted.len())]
    }

    fn scaled(&self, factor: f64) -> Result<Distribution> {
        Distribution::empirical(&self.sorted.map(|x| x * factor))
    }

    fn residual(&self, age: f64) -> Option<Result<Distribution>> {
        Some(Distribution::empirical(&self.sorted[self.up_to(age)..].iter().map(|x| x - age).collect::<Vec<_>>()))
    }

    fn truncated(&self, low: f64, high: f64) -> Option<Result<Distribution>> {
        Some(Distribution::empirical(&self.sorted[self.below(low)..self.up_to(high)]))
    }
}
