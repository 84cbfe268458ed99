//! Families under which y, the value or its logarithm, has a location and a scale.
//!
//! With z = b y − a, the log-likelihood is concave in (a, b) for all three kinds of value, so
//! Newton's method finds its only maximum.

use super::condensed::{WORTH_CONDENSING, condensed};
use super::estimate::{Estimate, Range};
use super::newton::{Local, maximise};
use super::standard::{Gaussian, Gumbel, Logistic, Standard, cell_terms, chain};
use super::{Options, Sample};
use crate::context::Result;
use crate::stats::special::ln_sum_exp;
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

pub fn loglogistic(sample: &Sample, _: &Options) -> Result<Estimate> {
    let distribution = |location: f64, scale: f64| Distribution::loglogistic(1.0 / scale, location.exp());
    Standardised::logarithms(sample)?.estimate::<Logistic>([Range::Positive; 2], distribution)
}

/// Where the search for (a, b) starts. `points` are the exact and the censored values, or a stand-in, with counts.
trait Start: Standard {
    fn start(data: &Standardised, points: &[Vec<[f64; 2]>; 2]) -> [f64; 2];
}

impl Start for Gumbel {
    /// The slope that matches the variance, held back so that no outlier dominates, and the best offset for it.
    fn start(data: &Standardised, points: &[Vec<[f64; 2]>; 2]) -> [f64; 2] {
        let tops = data.cells.iter().map(|[_, high, _]| *high).chain(points.iter().flatten().map(|[y, _]| *y));
        let b = Self::STANDARD_DEVIATION.min(10.0 / tops.fold(1.0, f64::max));
        let ln_totals = points.each_ref().map(|points| reduce::sum(points, |[y, count]| count * (b * y).exp()).ln());
        let rounded = data.cells.iter().map(|[_, high, count]| b * high + count.ln());
        [ln_sum_exp(rounded.chain(ln_totals)) - data.ended.ln(), b]
    }
}

impl Start for Gaussian {
    fn start(data: &Standardised, _: &[Vec<[f64; 2]>; 2]) -> [f64; 2] {
        let lowest = data.cells.first().map_or(0.0, |[_, high, _]| *high);
        // A cell far down the lower tail would have no mass in floating point.
        [0.0, 1.0_f64.min(20.0 / lowest.abs())]
    }
}

impl Start for Logistic {
    fn start(data: &Standardised, points: &[Vec<[f64; 2]>; 2]) -> [f64; 2] {
        Gaussian::start(data, points)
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

    fn estimate<S: Start>(
        &self,
        ranges: [Range; 2],
        distribution: fn(f64, f64) -> Result<Distribution>,
    ) -> Result<Estimate> {
        let points = rayon::join(|| condensed(&self.exact), || condensed(&self.survived)).into();
        let mut start = S::start(self, &points).to_vec();
        if self.exact.len() + self.survived.len() > WORTH_CONDENSING {
            let rough =
                maximise(&start, |point| self.local::<S, _>(point, [&points[0], &points[1]], |&[y, count]| (y, count)));
            start = rough.map_or(start, |peak| peak.point);
        }
        let peak = maximise(&start, |point| self.local::<S, _>(point, [&self.exact, &self.survived], |&y| (y, 1.0)))?;
        Estimate::at(&peak, &ranges, |point| {
            distribution(self.centre + self.spread * point[0] / point[1], self.spread / point[1])
        })
    }

    /// `counted` gives the value of an exact or censored item, and how often it occurs.
    fn local<S: Standard, T: Sync>(
        &self,
        point: &[f64],
        [exact, survived]: [&[T]; 2],
        counted: impl Fn(&T) -> (f64, f64) + Sync,
    ) -> Local {
        let (a, b, n) = (point[0], point[1], self.exact.len() as f64);
        let terms = |item: &T, ln: fn(f64) -> [f64; 3]| {
            let (y, count) = counted(item);
            chain(y, ln(b * y - a).map(|term| count * term))
        };
        let parts = [
            [n * b.ln() + self.ln_jacobian, 0.0, n / b, 0.0, 0.0, -n / (b * b)],
            reduce::sums(exact, &|item| terms(item, S::ln_pdf)),
            reduce::sums(survived, &|item| terms(item, S::ln_sf)),
            reduce::sums(&self.cells, &|&[low, high, count]| cell_terms::<S>(a, b, low, high).map(|term| count * term)),
        ];
        Local::of_two(std::array::from_fn(|i| parts.iter().map(|part| part[i]).sum()))
    }
}
