//! Mixtures of Weibull or of lognormal distributions.
//!
//! The likelihood has many peaks, and rises without limit as a component narrows onto one value. The estimate is
//! therefore the highest peak found at which every component holds several values. Components are added one at a
//! time, each from several starts on a thinned copy of the sample. No step is random.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::estimate::{Estimate, Range};
use super::groups::{Group, groups_of, in_order, length_at, thinned};
use super::newton::{Local, Peak, Reached, ascend};
use super::standard::{Gaussian, Gumbel, Standard, cell_terms, chain};
use super::{Options, Sample};
use crate::context::{Result, bail, ensure, interrupt, warn, words};
use crate::stats::Distribution;
use crate::stats::special::ln_sum_exp;

const MOST_COMPONENTS: usize = 8;
/// A few values that lie close by chance make a peak too.
const LEAST_VALUES: f64 = 10.0;
const LEAST_GAIN: f64 = 1e-4;

/// Takes the weights, then each component's first parameter, and then each one's second.
type Build = fn(&[f64]) -> Result<Distribution>;

pub fn of_weibulls(sample: &Sample, options: &Options, build: Build) -> Result<Estimate> {
    estimate::<Gumbel>(sample, options, build, [Range::Positive; 2], |location, scale| [1.0 / scale, location.exp()])
}

pub fn of_lognormals(sample: &Sample, options: &Options, build: Build) -> Result<Estimate> {
    estimate::<Gaussian>(sample, options, build, [Range::Real, Range::Positive], |location, scale| [location, scale])
}

/// `parameters` gives a component's own from the location and scale of its logarithm.
fn estimate<S: Standard>(
    sample: &Sample,
    options: &Options,
    build: Build,
    ranges: [Range; 2],
    parameters: fn(f64, f64) -> [f64; 2],
) -> Result<Estimate> {
    const PARTS: usize = 100;
    let wanted = options.components;
    ensure!(
        (1..=MOST_COMPONENTS).contains(&wanted),
        BadArgument,
        "`components` must be from 1 to {MOST_COMPONENTS}, not {wanted}"
    );
    sample.require_positive()?;
    sample.require_spread()?;
    let (centre, spread) = sample.rough_moments(|x| x.max(0.0).ln());
    let groups = in_order(groups_of(sample, centre.exp()));
    let few = thinned(&groups, PARTS * wanted.div_ceil(2));
    let [all, rough] = [&groups, &few].map(|groups| Likelihood::of::<S>(groups, spread));

    let mut best = all.climb(&[Component::around::<S>(1.0, 0.0, all.widest.max(4.0) / 4.0)])?.peak()?;
    for _ in 1..wanted {
        let starts = starts::<S>(&components_at(&best.point), &few, spread);
        let Some(better) = best_from(&starts, &best, &rough, &all)? else { break };
        best = better;
    }

    let found = components_at(&best.point).len();
    if found < wanted {
        let has_ties = sample.cells.is_empty() && groups.iter().any(|group| group.width == 0.0 && group.count > 2.0);
        warn(format!(
            "the data support only {} of the {wanted} asked for{}",
            words::count(found, "component"),
            if has_ties { "; if the values were rounded, give their `resolution`" } else { "" }
        ));
    }
    let exact = groups.iter().filter(|group| group.width == 0.0);
    best.value -= exact.map(|group| group.count * (group.low.ln() + centre + spread.ln())).sum::<f64>();
    let distribution_at = |point: &[f64]| {
        let components = components_at(point);
        let own = |c: &Component| parameters(centre + spread * c.a / c.b, spread / c.b);
        let each = |index: usize| components.iter().map(move |c| own(c)[index]);
        build(&Vec::from_iter(components.iter().map(|c| c.weight).chain(each(0)).chain(each(1))))
    };
    let ranges = [Range::Share, ranges[0], ranges[1]].map(|range| vec![range; found]).concat();
    Ok(Estimate { free_parameters: 3 * wanted - 1, ..Estimate::at(&best, &ranges, distribution_at)? })
}

/// The highest peak from these starts, if it beats the one with `fewer` components.
fn best_from(starts: &[Vec<Component>], fewer: &Peak, rough: &Likelihood, all: &Likelihood) -> Result<Option<Peak>> {
    /// A gain for which AIC would choose the larger model.
    const CLEAR_GAIN: f64 = 3.0;
    let mut tried: Vec<Reached> = starts.par_iter().filter_map(|start| rough.climb(start).ok()).collect();
    tried.sort_by(|a, b| b.value.total_cmp(&a.value));
    let (mut peaks, stalled): (Vec<Reached>, Vec<Reached>) = tried.into_iter().partition(Reached::is_peak);
    peaks.dedup_by(|lower, higher| higher.value - lower.value < LEAST_GAIN);
    let mut finished = peaks.iter().take(3).filter_map(|peak| all.climb(&components_at(&peak.point)).ok()?.peak().ok());
    let best = finished.find(|peak| peak.value > fewer.value + LEAST_GAIN);
    interrupt::check()?;

    let last_end = all.rows.iter().map(|[_, high, _]| *high).filter(|high| high.is_finite()).fold(f64::MIN, f64::max);
    let mut stalled = stalled.iter().map(|reached| components_at(&reached.point));
    let endless = stalled.find(|components| components.iter().any(|c| c.a / c.b > last_end));
    let k = starts[0].len();
    ensure!(
        !endless.is_some_and(|endless| all.local(&endless).value > best.as_ref().unwrap_or(fewer).value + CLEAR_GAIN),
        "no finite estimate exists with {k} or more components: one of them lies beyond nearly every value that ended, \
         so the data do not show its shape; try `components: {}`",
        k - 1
    );
    Ok(best)
}

/// Under it, b y − a has the standard distribution, where y is the standardised logarithm of a value.
#[derive(Debug, Clone, Copy)]
struct Component {
    weight: f64,
    a: f64,
    b: f64,
}

impl Component {
    fn around<S: Standard>(weight: f64, mean: f64, sd: f64) -> Self {
        let b = S::STANDARD_DEVIATION / sd;
        Self { weight, a: b * mean - S::MEAN, b }
    }
}

/// A point of the search holds each component's log-weight, a and b. The first log-weight is 0, and is left out.
fn components_at(point: &[f64]) -> Vec<Component> {
    let whole = [&[0.0], point].concat();
    let ln_total = ln_sum_exp(whole.iter().copied().step_by(3));
    whole.chunks(3).map(|own| Component { weight: (own[0] - ln_total).exp(), a: own[1], b: own[2] }).collect()
}

/// One more component than `fewer`: each of those split in two, a narrow one added at several places, and a fresh set.
fn starts<S: Standard>(fewer: &[Component], groups: &[Group], spread: f64) -> Vec<Vec<Component>> {
    let y_at = |share: f64| length_at(groups, share).ln() / spread;
    let between = |weight: f64, low: f64, high: f64| {
        let (low, high) = (y_at(low), y_at(high));
        Component::around::<S>(weight, low.midpoint(high), ((high - low) / 2.0).max(0.05))
    };
    let split = (0..fewer.len()).map(|index| {
        let Component { weight, a, b } = fewer[index];
        let halves = [-1.0, 1.0].map(|side| Component { weight: weight / 2.0, a: 1.3 * a + side, b: 1.3 * b });
        [&fewer[..index], &halves, &fewer[index + 1..]].concat()
    });
    let added = [(0.005, 0.1), (0.1, 0.35), (0.35, 0.65), (0.65, 0.9), (0.9, 0.995)]
        .map(|(low, high)| [fewer, &[between(high - low, low, high)]].concat());
    let k = (fewer.len() + 1) as f64;
    let afresh = (0..=fewer.len()).map(|index| between(1.0, (index as f64 + 0.1) / k, (index as f64 + 0.9) / k));
    split.chain(added).chain([afresh.collect()]).collect()
}

struct Likelihood {
    /// The ends of each group as y, and its count.
    rows: Vec<[f64; 3]>,
    /// The largest y, in size.
    widest: f64,
    terms: fn(Component, f64, f64) -> [f64; 6],
}

/// One component's log-likelihood for a value between `low` and `high`, with its derivatives in a and b.
fn terms<S: Standard>(Component { a, b, .. }: Component, low: f64, high: f64) -> [f64; 6] {
    if high == f64::INFINITY {
        return chain(low, S::ln_sf(b * low - a));
    }
    if low < high {
        return cell_terms::<S>(a, b, low, high);
    }
    let [value, ga, gb, haa, hab, hbb] = chain(low, S::ln_pdf(b * low - a));
    [value + b.ln(), ga, gb + 1.0 / b, haa, hab, hbb - 1.0 / (b * b)]
}

impl Likelihood {
    fn of<S: Standard>(groups: &[Group], spread: f64) -> Self {
        let row = |group: &Group| [group.low.ln() / spread, (group.low + group.width).ln() / spread, group.count];
        let widest = groups.iter().map(|group| (group.length().ln() / spread).abs()).fold(0.0, f64::max);
        Self { rows: groups.iter().map(row).collect(), widest, terms: terms::<S> }
    }

    fn climb(&self, start: &[Component]) -> Result<Reached> {
        let point = start.iter().flat_map(|c| [(c.weight / start[0].weight).ln(), c.a, c.b]).skip(1);
        let peak = ascend(&Vec::from_iter(point), &|point| self.local(&components_at(point)))?;
        let size: f64 = self.rows.iter().map(|[.., count]| count).sum();
        if start.len() > 1 && components_at(&peak.point).iter().any(|c| c.weight * size < LEAST_VALUES) {
            bail!("a component holds too few values");
        }
        Ok(peak)
    }

    fn local(&self, components: &[Component]) -> Local {
        const BLOCK: usize = 4096;
        let n = 3 * components.len();
        let mut totals = Totals::zero(n);
        if components.iter().all(|c| c.b > 0.0) {
            let blocks: Vec<Totals> = self.rows.par_chunks(BLOCK).map(|rows| self.totals(components, rows)).collect();
            blocks.iter().for_each(|block| totals.add(block));
        } else {
            totals.value = f64::NAN;
        }
        // The weights sum to one, so raising one lowers the others.
        for (i, first) in components.iter().enumerate() {
            totals.gradient[3 * i] -= totals.count * first.weight;
            for (j, second) in components.iter().enumerate().take(i + 1) {
                totals.hessian[3 * i * n + 3 * j] += totals.count * first.weight * (second.weight - f64::from(i == j));
            }
        }
        let hessian = DMatrix::from_fn(n - 1, n - 1, |i, j| totals.hessian[(i.max(j) + 1) * n + i.min(j) + 1]);
        Local::exact(totals.value, DVector::from_row_slice(&totals.gradient[1..]), hessian)
    }

    /// Louis's identity: the posterior mean of each component's curvature, plus the posterior variance of its slope.
    fn totals(&self, components: &[Component], rows: &[[f64; 3]]) -> Totals {
        let n = 3 * components.len();
        let ln_weights: Vec<f64> = components.iter().map(|c| c.weight.ln()).collect();
        let (mut totals, mut slope) = (Totals::zero(n), vec![0.0; n]);
        let mut own = vec![[0.0; 6]; components.len()];
        for &[low, high, count] in rows {
            for ((terms, component), ln_weight) in own.iter_mut().zip(components).zip(&ln_weights) {
                *terms = (self.terms)(*component, low, high);
                // So far into a tail that its chance underflows.
                terms[0] = if terms[0].is_nan() { f64::NEG_INFINITY } else { terms[0] + ln_weight };
            }
            let ln_total = ln_sum_exp(own.iter().map(|terms| terms[0]));
            (totals.value, totals.count) = (totals.value + count * ln_total, totals.count + count);
            slope.fill(0.0);
            for (index, &[ln_joint, ga, gb, haa, hab, hbb]) in own.iter().enumerate() {
                let (posterior, at) = ((ln_joint - ln_total).exp(), 3 * index);
                if posterior < 1e-100 {
                    continue;
                }
                slope[at..at + 3].copy_from_slice(&[posterior, posterior * ga, posterior * gb]);
                let curves = [1.0, ga, haa + ga * ga, gb, hab + ga * gb, hbb + gb * gb];
                for ((i, j), curve) in [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2)].into_iter().zip(curves) {
                    totals.hessian[(at + i) * n + at + j] += count * posterior * curve;
                }
            }
            for i in 0..n {
                totals.gradient[i] += count * slope[i];
                (0..=i).for_each(|j| totals.hessian[i * n + j] -= count * slope[i] * slope[j]);
            }
        }
        totals
    }
}

struct Totals {
    count: f64,
    value: f64,
    gradient: Vec<f64>,
    /// Row by row; only the lower triangle is filled.
    hessian: Vec<f64>,
}

impl Totals {
    fn zero(n: usize) -> Self {
        Self { count: 0.0, value: 0.0, gradient: vec![0.0; n], hessian: vec![0.0; n * n] }
    }

    fn add(&mut self, other: &Self) {
        (self.count, self.value) = (self.count + other.count, self.value + other.value);
        let own = self.gradient.iter_mut().chain(&mut self.hessian);
        own.zip(other.gradient.iter().chain(&other.hessian)).for_each(|(total, term)| *total += term);
    }
}
