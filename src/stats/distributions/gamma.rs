use rand::RngExt;

use super::{Distribution, Family, ln_pdf_at_zero, positive, shape_and_scale};
use crate::context::{Result, error};
use crate::data::Record;
use crate::stats::Rng;
use crate::stats::special::{deviance, gamma_ln_sf, gamma_normaliser, gamma_tail_fraction};

/// f(x) ∝ x^(shape − 1) exp(−x / scale), written around the mean so that large shapes keep their
/// digits. Below a shape of about 0.02 some draws underflow to zero.
#[derive(Debug)]
struct Gamma {
    shape: f64,
    scale: f64,
    normaliser: f64,
    sampler: rand_distr::Gamma<f64>,
}

impl Distribution {
    pub fn gamma(shape: f64, scale: f64) -> Result<Self> {
        let (shape, scale) = (positive("shape", shape)?, positive("scale", scale)?);
        let sampler = rand_distr::Gamma::new(shape, scale).map_err(|cause| error!("{cause}"))?;
        Ok(Self::of(Gamma { shape, scale, normaliser: gamma_normaliser(shape), sampler }))
    }
}

impl Family for Gamma {
    fn name(&self) -> &'static str {
        "gamma"
    }

    fn params(&self) -> Record {
        shape_and_scale(self.shape, self.scale)
    }

    fn ln_pdf(&self, x: f64) -> f64 {
        if x == 0.0 {
            return ln_pdf_at_zero(self.shape, self.scale);
        }
        self.normaliser - self.shape * deviance(x / self.mean()) - x.ln()
    }

    fn ln_sf(&self, x: f64) -> f64 {
        gamma_ln_sf(self.shape, x / self.scale)
    }

    fn hazard(&self, x: f64) -> f64 {
        match self.ln_sf(x) {
            f64::NEG_INFINITY => 1.0 / self.scale,
            // The two logarithms would cancel here.
            ln_sf if ln_sf < -600.0 => gamma_tail_fraction(self.shape, x / self.scale) / x,
            ln_sf => (self.ln_pdf(x) - ln_sf).exp(),
        }
    }

    fn mean(&self) -> f64 {
        self.shape * self.scale
    }

    fn variance(&self) -> f64 {
        self.mean() * self.scale
    }

    fn draw(&self, rng: &mut Rng) -> f64 {
        rng.sample(self.sampler)
    }

    fn length_biased(&self) -> Option<(Distribution, f64, f64)> {
        Some((Distribution::gamma(self.shape + 1.0, self.scale).ok()?, 1.0, 1.0))
    }

    fn scaled(&self, factor: f64) -> Result<Distribution> {
        Distribution::gamma(self.shape, self.scale * factor)
    }
}
