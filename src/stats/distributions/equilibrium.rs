use rand::RngExt;
use rand_distr::weighted::WeightedIndex;

use super::Distribution;
use crate::context::{Result, ensure, error};
use crate::data::{Object, readable};
use crate::stats::Rng;
use crate::stats::special::ln_1m_exp;

/// The time left of the interval in progress at a random instant of a renewal process: a uniform
/// share of a length-biased draw.
#[derive(Debug)]
pub enum Equilibrium {
    Known { biased: Distribution, power: f64, factor: f64 },
    Sliced(Slices),
}

/// An exact method for any distribution. Its range is cut into slices of equal width in ln S; a slice is
/// chosen by its mass times its largest value, and a draw from it is kept in proportion to its length.
#[derive(Debug)]
pub struct Slices {
    distribution: Distribution,
    slice_tops: Vec<f64>,
    slices: WeightedIndex<f64>,
}

const SLICE_WIDTH: f64 = 0.125;

impl Distribution {
    pub(crate) fn require_lengths(&self) -> Result<()> {
        ensure!(self.support().0 >= 0.0, "{} can be negative, which a length cannot", self.describe());
        Ok(())
    }

    /// The chance that the interval in progress at a random instant lasts over `x` more: the area under the
    /// survival function beyond `x`, over the mean.
    pub(crate) fn equilibrium_sf(&self, x: f64) -> f64 {
        if x <= self.support().0 {
            return 1.0 - x / self.mean();
        }
        match self.family.length_biased_sf(x) {
            Some(biased) => biased - x * self.sf(x) / self.mean(),
            None => self.residual(x).map_or(0.0, |rest| self.sf(x) * rest.mean() / self.mean()),
        }
    }
}

impl Equilibrium {
    pub fn of(distribution: &Distribution) -> Result<Self> {
        let mean = distribution.mean();
        distribution.require_lengths()?;
        ensure!(
            mean > 0.0 && mean.is_finite(),
            "{} has a mean of {}; a process in equilibrium needs a positive, finite mean",
            distribution.describe(),
            readable::number(mean)
        );
        match distribution.family.length_biased() {
            Some((biased, power, factor)) => Ok(Self::Known { biased, power, factor }),
            None => Slices::of(distribution).map(Self::Sliced),
        }
    }

    pub fn draw(&self, rng: &mut Rng) -> f64 {
        let length = match self {
            Self::Known { biased, power, factor } => factor * biased.draw(rng).powf(*power),
            Self::Sliced(slices) => slices.draw(rng),
        };
        rng.random::<f64>() * length
    }
}

impl Slices {
    fn of(distribution: &Distribution) -> Result<Self> {
        const MOST_SLICES: usize = 5600;
        let mean = distribution.mean();
        let (mut slice_tops, mut weights) = (Vec::new(), Vec::new());
        for slice in 0..MOST_SLICES {
            let ln_sf = -SLICE_WIDTH * slice as f64;
            let top = distribution.at_ln_sf(ln_sf - SLICE_WIDTH);
            let weight = top / mean * (ln_sf + ln_1m_exp(-SLICE_WIDTH)).exp();
            let spent = weights.last().is_some_and(|&last| weight < last && weight < 1e-18);
            if spent || !weight.is_finite() {
                break;
            }
            slice_tops.push(top);
            weights.push(weight);
        }
        let slices = WeightedIndex::new(weights)
            .map_err(|_| error!("{} is too skewed to start in equilibrium", distribution.describe()))?;
        Ok(Self { distribution: distribution.clone(), slice_tops, slices })
    }

    fn draw(&self, rng: &mut Rng) -> f64 {
        loop {
            let slice = rng.sample(&self.slices);
            let within = (rng.random::<f64>() * (-SLICE_WIDTH).exp_m1()).ln_1p();
            let length = self.distribution.at_ln_sf(within - SLICE_WIDTH * slice as f64);
            if rng.random::<f64>() * self.slice_tops[slice] < length {
                return length;
            }
        }
    }
}
