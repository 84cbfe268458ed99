use rand::RngExt;
use rand_distr::StandardNormal;

use super::{Distribution, Family, positive};
use crate::context::Result;
use crate::data::{Record, Value};
use crate::stats::Rng;
use crate::stats::special::{normal_hazard, normal_hazard_excess, normal_ln_pdf, normal_sf};

/// f(x) = √(shape / 2πx³) exp(−shape (x − mean)² / 2 mean² x).
///
/// The textbook CDF holds exp(2 shape / mean), which overflows for the narrow distributions of job times.
/// With Mills' ratio R and a, b = √(shape / x) (x / mean ∓ 1), it is S = φ(a) (R(a) − R(b)) instead.
#[derive(Debug)]
struct InverseGaussian {
    mean: f64,
    shape: f64,
}

impl Distribution {
    pub fn inverse_gaussian(mean: f64, shape: f64) -> Result<Self> {
        Ok(Self::of(InverseGaussian { mean: positive("mean", mean)?, shape: positive("shape", shape)? }))
    }
}

impl InverseGaussian {
    /// a, and half the way from it to b.
    fn arguments(&self, x: f64) -> (f64, f64) {
        let root = self.shape.sqrt() / x.sqrt();
        (root * ((x - self.mean) / self.mean), root)
    }

    fn ln_density_factor(&self, x: f64) -> f64 {
        0.5 * self.shape.ln() - 1.5 * x.ln()
    }
}

/// ln(R(a) − R(a + 2 half)), from the slope of R where the two would cancel.
fn ln_mills_gap(a: f64, half: f64) -> f64 {
    let middle = a + half;
    if half < 1e-5 * middle.max(1.0) {
        (2.0 * half).ln() + normal_hazard_excess(middle).ln() - normal_hazard(middle).ln()
    } else {
        (1.0 / normal_hazard(a) - 1.0 / normal_hazard(middle + half)).ln()
    }
}

impl Family for InverseGaussian {
    fn name(&self) -> &'static str {
        "inverse_gaussian"
    }

    fn params(&self) -> Record {
        Record::new().with("mean", Value::seconds(self.mean)).with("shape", Value::seconds(self.shape))
    }

    fn ln_pdf(&self, x: f64) -> f64 {
        if x == 0.0 { f64::NEG_INFINITY } else { self.ln_density_factor(x) + normal_ln_pdf(self.arguments(x).0) }
    }

    fn ln_sf(&self, x: f64) -> f64 {
        if x == 0.0 {
            return 0.0;
        }
        let (a, half) = self.arguments(x);
        if a < -0.5 {
            (-normal_sf(-a) - normal_ln_pdf(a).exp() / normal_hazard(a + 2.0 * half)).ln_1p()
        } else {
            normal_ln_pdf(a) + ln_mills_gap(a, half)
        }
    }

    fn hazard(&self, x: f64) -> f64 {
        match self.arguments(x) {
            (a, half) if a > 0.0 => (self.ln_density_factor(x) - ln_mills_gap(a, half)).exp(),
            _ => (self.ln_pdf(x) - self.ln_sf(x)).exp(),
        }
    }

    fn mean(&self) -> f64 {
        self.mean
    }

    fn variance(&self) -> f64 {
        self.mean * self.mean * (self.mean / self.shape)
    }

    /// The method of Michael, Schucany and Haas. rand_distr subtracts to get the smaller root, which
    /// cancels when the mean is far above the shape; this divides by the larger one.
    fn draw(&self, rng: &mut Rng) -> f64 {
        let w = rng.sample::<f64, _>(StandardNormal).powi(2) * self.mean / (2.0 * self.shape);
        let ratio = 1.0 + w + (w * (w + 2.0)).sqrt();
        if rng.random::<f64>() * (1.0 + ratio) < ratio { self.mean / ratio } else { self.mean * ratio }
    }

    /// The length-biased distribution is that of mean² / X.
    fn length_biased_sf(&self, x: f64) -> Option<f64> {
        Some(self.cdf(self.mean * (self.mean / x)))
    }

    fn scaled(&self, factor: f64) -> Result<Distribution> {
        Distribution::inverse_gaussian(self.mean * factor, self.shape * factor)
    }
}
