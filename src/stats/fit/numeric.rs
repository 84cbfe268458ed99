//! Fits whose censored terms have no handy derivatives.

use super::Sample;
use super::condensed::{WORTH_CONDENSING, condensed};
use super::estimate::{Estimate, Range};
use super::newton::{Local, maximise};
use crate::context::{Result, interrupt};
use crate::stats::{Distribution, reduce};

/// `exact_loglik` gives the exact values' part from sufficient statistics, so that each step of
/// the search costs one pass over the other values only.
pub fn estimate(
    sample: &Sample,
    start: &[f64],
    ranges: &[Range],
    distribution_at: impl Fn(&[f64]) -> Result<Distribution>,
    exact_loglik: impl Fn(&[f64]) -> f64,
) -> Result<Estimate> {
    let search = |start: &[f64], inexact_loglik: &dyn Fn(&Distribution) -> f64| {
        let loglik = |point: &[f64]| {
            distribution_at(point).map_or(f64::NAN, |distribution| exact_loglik(point) + inexact_loglik(&distribution))
        };
        maximise(start, |point| Local::by_differences(point, loglik))
    };

    let mut start = start.to_vec();
    if sample.survived.len() > WORTH_CONDENSING {
        let mut logs = reduce::map(&sample.survived, |x| x.ln());
        logs.retain(|log| log.is_finite());
        let few: Vec<[f64; 2]> = condensed(&logs).iter().map(|&[log, count]| [log.exp(), count]).collect();
        let rough = search(&start, &|distribution| {
            reduce::sum(&few, |&[x, count]| count * distribution.ln_sf(x)) + sample.cells_loglik(distribution)
        });
        interrupt::check()?;
        start = rough.map_or(start, |peak| peak.point);
    }
    Estimate::at(&search(&start, &|distribution| sample.inexact_loglik(distribution))?, ranges, &distribution_at)
}
