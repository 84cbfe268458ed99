use super::{Distribution, Family, positive, shape_and_scale};
use crate::context::Result;
use crate::data::Record;

/// Type I: S(x) = (scale / x)^shape from `scale` on.
#[derive(Debug)]
struct Pareto {
    shape: f64,
    scale: f64,
}

impl Distribution {
    pub fn pareto(shape: f64, scale: f64) -> Result<Self> {
        Ok(Self::of(Pareto { shape: positive("shape", shape)?, scale: positive("scale", scale)? }))
    }
}

impl Family for Pareto {
    fn name(&self) -> &'static str {
        "pareto"
    }

    fn params(&self) -> Record {
        shape_and_scale(self.shape, self.scale)
    }

    fn support(&self) -> (f64, f64) {
        (self.scale, f64::INFINITY)
    }

    fn ln_pdf(&self, x: f64) -> f64 {
        self.ln_sf(x) + self.shape.ln() - x.ln()
    }

    fn ln_sf(&self, x: f64) -> f64 {
        let excess = (x - self.scale) / self.scale;
        -self.shape * if excess.is_finite() { excess.ln_1p() } else { x.ln() - self.scale.ln() }
    }

    fn hazard(&self, x: f64) -> f64 {
        self.shape / x
    }

    fn at_ln_sf(&self, target: f64) -> f64 {
        self.scale * (-target / self.shape).exp()
    }

    fn mean(&self) -> f64 {
        if self.shape > 1.0 { self.scale * self.shape / (self.shape - 1.0) } else { f64::INFINITY }
    }

    fn variance(&self) -> f64 {
        if self.shape > 2.0 { self.mean().powi(2) / (self.shape * (self.shape - 2.0)) } else { f64::INFINITY }
    }

    fn scaled(&self, factor: f64) -> Result<Distribution> {
        Distribution::pareto(self.shape, self.scale * factor)
    }

    fn residual(&self, age: f64) -> Option<Result<Distribution>> {
        (age >= self.scale).then(|| Distribution::gen_pareto(1.0 / self.shape, age / self.shape))
    }
}
