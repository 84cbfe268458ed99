//! Fits whose censored terms have no handy derivatives.

use super::Sample;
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
    const ENOUGH_FOR_A_START: usize = 4000;
    let search = |start: &[f64], inexact_loglik: &dyn Fn(&Distribution) -> f64| {
        let loglik = |point: &[f64]| {
            distribution_at(point).map_or(f64::NAN, |distribution| exact_loglik(point) + inexact_loglik(&distribution))
        };
        maximise(start, |point| Local::by_differences(point, loglik))
    };

    let mut start = start.to_vec();
    let stride = sample.survived.len() / ENOUGH_FOR_A_START;
    if stride > 2 {
        let few: Vec<f64> = sample.survived.iter().copied().step_by(stride).collect();
        let weight = sample.survived.len() as f64 / few.len() as f64;
        let rough = search(&start, &|distribution| {
            weight * reduce::sum(&few, |&x| distribution.ln_sf(x)) + sample.cells_loglik(distribution)
        });
        interrupt::check()?;
        start = rough.map_or(start, |peak| peak.point);
    }
    Estimate::at(&search(&start, &|distribution| sample.inexact_loglik(distribution))?, ranges, &distribution_at)
}
