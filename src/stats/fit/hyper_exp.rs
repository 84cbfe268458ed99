//! Mixtures of exponentials. The likelihood has many peaks, so phases are added one at a time, each
//! tried at several places by EM on a binned copy of the sample. Newton's method then finishes on the
//! sample itself. No step is random.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::estimate::{Estimate, Range};
use super::groups::{Group, groups_of};
use super::newton::Peak;
use super::phases::Phases;
use super::{Options, Sample, exponential};
use crate::context::{Result, bail, ensure, interrupt, warn, words};
use crate::stats::Distribution;

const MOST_PHASES: usize = 30;
/// A phase that adds less than this to the log-likelihood is one that the data do not have.
const LEAST_GAIN: f64 = 1e-4;

pub fn estimate(sample: &Sample, options: &Options) -> Result<Estimate> {
    let wanted = options.phases;
    ensure!((1..=MOST_PHASES).contains(&wanted), BadArgument, "`phases` must be from 1 to {MOST_PHASES}, not {wanted}");
    // A phase could shrink onto exact zeros and make the likelihood unbounded.
    if wanted > 1 { sample.require_positive() } else { Ok(()) }?;
    let unit = exponential::estimate(sample, options)?.distribution.mean();
    let groups = groups_of(sample, unit);
    let bins = binned(&groups);

    let mut peaks = vec![Phases { weights: vec![1.0], means: vec![1.0] }.climbed(&bins)?];
    while peaks.len() < wanted {
        let Some(peak) = with_another_phase(&peaks[peaks.len() - 1], &bins)? else { break };
        peaks.push(peak);
    }
    // A phase that the bins barely supported may not survive on the sample itself.
    let (last, before) = (&peaks[peaks.len() - 1], peaks.iter().rev().nth(1));
    let finish = |peak: &Peak| Phases::at(&peak.point).climbed(&groups);
    let mut peak = finish(last)
        .or_else(|fault| before.filter(|before| last.value - before.value < 0.05).map_or(Err(fault), finish))?;

    let found = peak.point.len().div_ceil(2);
    if found < wanted {
        warn(format!("the likelihood is highest with only {} of the {wanted} asked for", words::count(found, "phase")));
    }
    peak.value -= sample.exact.len() as f64 * unit.ln();
    let distribution_at = |point: &[f64]| {
        let Phases { weights, means } = Phases::at(point);
        Distribution::hyper_exp(&weights, &means.iter().map(|mean| mean * unit).collect::<Vec<_>>())
    };
    let estimate =
        Estimate::at(&peak, &[vec![Range::Share; found], vec![Range::Positive; found]].concat(), distribution_at)?;
    Ok(Estimate { free_parameters: 2 * wanted - 1, ..estimate })
}

/// Joins values of one kind that agree in their leading five bits, at their mean.
fn binned(groups: &[Group]) -> Vec<Group> {
    let mut bins = rustc_hash::FxHashMap::default();
    for group in groups {
        let bin =
            bins.entry((group.low.to_bits() >> 48, group.width.is_finite())).or_insert(Group { count: 0.0, ..*group });
        bin.count += group.count;
        bin.low += (group.low - bin.low) * group.count / bin.count;
    }
    BTreeMap::from_iter(bins).into_values().collect()
}

/// The best peak with one more phase, or `None` if no phase helps.
fn with_another_phase(fewer: &Peak, bins: &[Group]) -> Result<Option<Peak>> {
    const PLACES: u32 = 10;
    const GRID: u32 = 7;
    const EM_STEPS: usize = 40;
    let base = Phases::at(&fewer.point);
    let lengths = bins.iter().map(Group::length).filter(|&length| length > 0.0);
    let (least, most) =
        lengths.fold((f64::INFINITY, 0.0_f64), |(least, most), length| (least.min(length), most.max(length)));
    let along =
        |place: u32, last: u32| (least.ln() + (most.ln() - least.ln()) * f64::from(place) / f64::from(last)).exp();
    let spread = (0..=PLACES).map(|place| along(place, PLACES));
    let beside = base.means.iter().flat_map(|mean| [mean / 3.0, mean * 3.0]);

    // The best peak need not contain the one before it, so all phases also start afresh on a coarse grid.
    let k = base.means.len() + 1;
    let afresh = (0..1_u32 << GRID).filter(|chosen| k > 2 && chosen.count_ones() as usize == k).map(|chosen| Phases {
        weights: vec![1.0 / k as f64; k],
        means: (0..GRID).filter(|place| chosen >> place & 1 == 1).map(|place| along(place, GRID - 1)).collect(),
    });
    let starts: Vec<Phases> = spread.chain(beside).map(|mean| base.with_phase(0.2, mean)).chain(afresh).collect();

    let attempt = |start: &Phases| {
        let (mut phases, mut loglik) = (start.clone(), f64::NEG_INFINITY);
        for _ in 0..EM_STEPS {
            let (next, reached) = phases.improved(bins);
            if !next.point().iter().all(|x| x.is_finite()) {
                return (None, reached);
            }
            (phases, loglik) = (next, reached);
        }
        (phases.climbed(bins).ok(), loglik)
    };
    let attempts: Vec<(Option<Peak>, f64)> = starts.par_iter().map(attempt).collect();
    interrupt::check()?;
    let best_unfinished =
        attempts.iter().filter(|(peak, _)| peak.is_none()).map(|(_, loglik)| *loglik).fold(f64::NEG_INFINITY, f64::max);
    let best = attempts
        .into_iter()
        .filter_map(|(peak, _)| peak)
        .filter(|peak| peak.value > fewer.value + LEAST_GAIN)
        .max_by(|a, b| a.value.total_cmp(&b.value));
    if best_unfinished > best.as_ref().unwrap_or(fewer).value + LEAST_GAIN {
        bail!(
            "no finite estimate exists with {k} or more phases: the likelihood keeps rising as one phase's mean \
             goes to zero or infinity (a share that ends at once, or never); try `phases: {}`",
            k - 1
        );
    }
    Ok(best)
}
