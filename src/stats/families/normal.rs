use rand::RngExt;
use rand_distr::StandardNormal;

use super::Definition;
use super::parameters::{finite, positive};
use crate::context::Result;
use crate::data::{Record, Value};
use crate::stats::distributions::Family;
use crate::stats::fit::{Fitter, location_scale};
use crate::stats::special::{normal_at_ln_sf, normal_hazard, normal_ln_pdf, normal_ln_sf};
use crate::stats::{Distribution, Rng};

pub const FAMILY: Definition = Definition {
    signature: "normal(mu, sigma)",
    summary: "Creates a normal distribution with mean `mu` and standard deviation `sigma`.",
    example: "normal(10, 2)",
    build: |p| Distribution::normal(p.number("mu")?, p.number("sigma")?),
    fitter: Some(Fitter {
        name: "normal",
        estimate: location_scale::normal,
        from_numbers: |p| Distribution::normal(p[0], p[1]),
        is_default: true,
    }),
    #[cfg(test)]
    cases: || Ok(vec![Distribution::normal(-3.0, 0.2)?]),
};

/// f(x) ∝ exp(−z² / 2) with z = (x − mu) / sigma. The CDF underflows below z = −38.
#[derive(Debug)]
struct Normal {
    mu: f64,
    sigma: f64,
}

impl Distribution {
    pub(crate) fn normal(mu: f64, sigma: f64) -> Result<Self> {
        Ok(Self::of(Normal { mu: finite("mu", mu)?, sigma: positive("sigma", sigma)? }))
    }
}

impl Normal {
    fn standardised(&self, x: f64) -> f64 {
        (x - self.mu) / self.sigma
    }
}

impl Family for Normal {
    fn name(&self) -> &'static str {
        "normal"
    }

    fn params(&self) -> Record {
        Record::new().with("mu", Value::seconds(self.mu)).with("sigma", Value::seconds(self.sigma))
    }

    fn support(&self) -> (f64, f64) {
        (f64::NEG_INFINITY, f64::INFINITY)
    }

    fn ln_pdf(&self, x: f64) -> f64 {
        normal_ln_pdf(self.standardised(x)) - self.sigma.ln()
    }

    fn ln_sf(&self, x: f64) -> f64 {
        normal_ln_sf(self.standardised(x))
    }

    fn hazard(&self, x: f64) -> f64 {
        normal_hazard(self.standardised(x)) / self.sigma
    }

    fn at_ln_sf(&self, target: f64) -> f64 {
        self.mu + self.sigma * normal_at_ln_sf(target)
    }

    fn mean(&self) -> f64 {
        self.mu
    }

    fn variance(&self) -> f64 {
        self.sigma * self.sigma
    }

    #[inline(always)]
    fn draw(&self, rng: &mut Rng) -> f64 {
        self.mu + self.sigma * rng.sample::<f64, _>(StandardNormal)
    }

    fn fill(&self, draws: &mut [f64], rng: &mut Rng) {
        // No other code samples through a reference to a reference, so the compiler inlines this copy of the sampler.
        let mut own = rng.clone();
        for x in draws {
            let z: f64 = rand::distr::Distribution::sample(&StandardNormal, &mut &mut own);
            *x = self.mu + self.sigma * z;
        }
        *rng = own;
    }

    fn scaled(&self, factor: f64) -> Result<Distribution> {
        Distribution::normal(self.mu * factor, self.sigma * factor)
    }
}
