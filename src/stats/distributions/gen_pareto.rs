use super::{Distribution, Family, finite, positive, shape_and_scale};
use crate::context::Result;
use crate::data::Record;

/// S(x) = (1 + shape x / scale)^(−1 / shape), which at shape 0 is the exponential. A negative shape
/// ends the support at −scale / shape.
#[derive(Debug)]
struct GenPareto {
    shape: f64,
    scale: f64,
}

/// Below this, shape × x could lose digits to underflow, and the distribution is exponential in every digit.
const NEGLIGIBLE_SHAPE: f64 = 1e-100;

impl Distribution {
    pub fn gen_pareto(shape: f64, scale: f64) -> Result<Self> {
        Ok(Self::of(GenPareto { shape: finite("shape", shape)?, scale: positive("scale", scale)? }))
    }
}

impl Family for GenPareto {
    fn name(&self) -> &'static str {
        "gen_pareto"
    }

    fn params(&self) -> Record {
        shape_and_scale(self.shape, self.scale)
    }

    fn support(&self) -> (f64, f64) {
        (0.0, if self.shape < 0.0 { -self.scale / self.shape } else { f64::INFINITY })
    }

    fn ln_pdf(&self, x: f64) -> f64 {
        (if self.shape == -1.0 { 0.0 } else { (1.0 + self.shape) * self.ln_sf(x) }) - self.scale.ln()
    }

    fn ln_sf(&self, x: f64) -> f64 {
        let z = x / self.scale;
        if self.shape.abs() < NEGLIGIBLE_SHAPE { -z } else { -(self.shape * z).max(-1.0).ln_1p() / self.shape }
    }

    fn hazard(&self, x: f64) -> f64 {
        1.0 / (self.scale + self.shape * x).max(0.0)
    }

    fn at_ln_sf(&self, target: f64) -> f64 {
        self.scale
            * if self.shape.abs() < NEGLIGIBLE_SHAPE { -target } else { (-self.shape * target).exp_m1() / self.shape }
    }

    fn mean(&self) -> f64 {
        if self.shape < 1.0 { self.scale / (1.0 - self.shape) } else { f64::INFINITY }
    }

    fn variance(&self) -> f64 {
        if self.shape < 0.5 { self.mean().powi(2) / (1.0 - 2.0 * self.shape) } else { f64::INFINITY }
    }

    fn scaled(&self, factor: f64) -> Result<Distribution> {
        Distribution::gen_pareto(self.shape, self.scale * factor)
    }

    fn residual(&self, age: f64) -> Option<Result<Distribution>> {
        Some(Distribution::gen_pareto(self.shape, self.scale + self.shape * age))
    }
}
