//! Families under which y, the value or its logarithm, has a location and a scale.
//!
//! With z = b y − a, the log-likelihood is concave in (a, b) for all three kinds of value, so
//! Newton's method finds its only maximum.

use super::estimate::{Estimate, Range};
use super::newton::{Local, maximise};
use super::{Options, Sample};
use crate::context::Result;
use crate::stats::special::{ln_1m_exp, ln_sum_exp, normal_hazard, normal_ln_pdf, normal_ln_sf};
use crate::stats::{Distribution, describe, reduce};

pub fn weibull(sample: &Sample, _: &Options) -> Result<Estimate> {
    let data = Standardised::logarithms(sample)?;
    data.estimate::<Gumbel>([Range::Positive; 2], |location, scale| Distribution::weibull(1.0 / scale, location.exp()))
}

pub fn lognormal(sample: &Sample, _: &Options) -> Result<Estimate> {
    Standardised::logarithms(sample)?.estimate::<Gaussian>([Range::Real, Range::Positive], Distribution::lognormal)
}

pub fn normal(sample: &Sample, _: &Options) -> Result<Estimate> {
    Standardised::new(sample, |x| x)?.estimate::<Gaussian>([Range::Real, Range::Positive], Distribution::normal)
}

/// The distribution of z. Each function gives a logarithm and its first two derivatives.
trait Standard {
    fn ln_pdf(z: f64) -> [f64; 3];
    fn ln_sf(z: f64) -> [f64; 3];
    fn start(data: &Standardised) -> [f64; 2];
}

/// The distribution of the logarithm of a unit exponential.
struct Gumbel;

impl Standard for Gumbel {
    fn ln_pdf(z: f64) -> [f64; 3] {
        let e = z.exp();
        [z - e, 1.0 - e, -e]
    }

    fn ln_sf(z: f64) -> [f64; 3] {
        [-z.exp(); 3]
    }

    /// The slope that matches the variance, held back so that no outlier dominates, and the best offset for it.
    fn start(data: &Standardised) -> [f64; 2] {
        const STANDARD_DEVIATION: f64 = 1.2825;
        let tops = data.cells.iter().map(|[_, high, _]| *high);
        let largest = tops.fold(describe::max(&data.exact).max(describe::max(&data.survived)), f64::max);
        let b = STANDARD_DEVIATION.min(10.0 / largest.max(1.0));
        let ln_total = |ys: &[f64]| reduce::sum(ys, |y| (b * y).exp()).ln();
        let rounded = data.cells.iter().map(|[_, high, count]| b * high + count.ln());
        [ln_sum_exp(rounded.chain([ln_total(&data.exact), ln_total(&data.survived)])) - data.ended.ln(), b]
    }
}

struct Gaussian;

impl Standard for Gaussian {
    fn ln_pdf(z: f64) -> [f64; 3] {
        [normal_ln_pdf(z), -z, -1.0]
    }

    fn ln_sf(z: f64) -> [f64; 3] {
        let ln_sf = normal_ln_sf(z);
        // Far out, the two logarithms would cancel.
        let hazard = if z < 8.0 { (normal_ln_pdf(z) - ln_sf).exp() } else { normal_hazard(z) };
        [ln_sf, -hazard, hazard * (z - hazard)]
    }

    fn start(data: &Standardised) -> [f64; 2] {
        let lowest = data.cells.first().map_or(0.0, |[_, high, _]| *high);
        // A cell far down the lower tail would have no mass in floating point.
        [0.0, 1.0_f64.min(20.0 / lowest.abs())]
    }
}

/// A sample as y, shifted and scaled to a mean near 0 and a spread near 1.
struct Standardised {
    exact: Vec<f64>,
    survived: Vec<f64>,
    /// Low, high and count.
    cells: Vec<[f64; 3]>,
    ended: f64,
    centre: f64,
    spread: f64,
    /// What turns the density of the standardised values into that of the values.
    ln_jacobian: f64,
}

impl Standardised {
    fn logarithms(sample: &Sample) -> Result<Self> {
        sample.require_positive()?;
        let mut data = Self::new(sample, |x| x.max(0.0).ln())?;
        data.ln_jacobian -= data.spread * describe::sum(&data.exact) + data.centre * data.exact.len() as f64;
        Ok(data)
    }

    fn new(sample: &Sample, transform: impl Fn(f64) -> f64 + Sync + Copy) -> Result<Self> {
        sample.require_spread()?;
        let (centre, spread) = sample.rough_moments(transform);
        let y = |x: &f64| (transform(*x) - centre) / spread;
        let mut survived = reduce::map(&sample.survived, y);
        // Surviving a length of zero says nothing.
        survived.retain(|y| *y > f64::NEG_INFINITY);
        Ok(Self {
            exact: reduce::map(&sample.exact, y),
            survived,
            cells: sample.cells.iter().map(|cell| [y(&cell.low), y(&cell.high), cell.count]).collect(),
            ended: sample.ended(),
            centre,
            spread,
            ln_jacobian: -(sample.exact.len() as f64) * spread.ln(),
        })
    }

    fn estimate<S: Standard>(
        &self,
        ranges: [Range; 2],
        distribution: fn(f64, f64) -> Result<Distribution>,
    ) -> Result<Estimate> {
        let peak = maximise(&S::start(self), |point| self.local::<S>(point[0], point[1]))?;
        Estimate::at(&peak, &ranges, |point| {
            distribution(self.centre + self.spread * point[0] / point[1], self.spread / point[1])
        })
    }

    fn local<S: Standard>(&self, a: f64, b: f64) -> Local {
        let chain =
            |y: f64, [value, slope, curve]: [f64; 3]| [value, -slope, slope * y, curve, -curve * y, curve * y * y];
        let n = self.exact.len() as f64;
        let parts = [
            [n * b.ln() + self.ln_jacobian, 0.0, n / b, 0.0, 0.0, -n / (b * b)],
            reduce::sums(&self.exact, &|&y| chain(y, S::ln_pdf(b * y - a))),
            reduce::sums(&self.survived, &|&y| chain(y, S::ln_sf(b * y - a))),
            reduce::sums(&self.cells, &|&[low, high, count]| cell_terms::<S>(a, b, low, high).map(|term| count * term)),
        ];
        Local::of_two(std::array::from_fn(|i| parts.iter().map(|part| part[i]).sum()))
    }
}

/// ln(S(low) − S(high)) and its derivatives in (a, b).
fn cell_terms<S: Standard>(a: f64, b: f64, low: f64, high: f64) -> [f64; 6] {
    let above_low = if low.is_finite() { S::ln_sf(b * low - a)[0] } else { 0.0 };
    let ln_mass = above_low + ln_1m_exp(S::ln_sf(b * high - a)[0] - above_low);
    let mut totals = [0.0; 5];
    for (y, sign) in [(high, 1.0), (low, -1.0)].into_iter().filter(|(y, _)| y.is_finite()) {
        let [ln_pdf, slope, _] = S::ln_pdf(b * y - a);
        let density = sign * (ln_pdf - ln_mass).exp();
        let bend = if density == 0.0 { 0.0 } else { density * slope };
        for (total, term) in totals.iter_mut().zip([-density, density * y, bend, -bend * y, bend * y * y]) {
            *total += term;
        }
    }
    let [ga, gb, haa, hab, hbb] = totals;
    [ln_mass, ga, gb, haa - ga * ga, hab - ga * gb, hbb - gb * gb]
}
