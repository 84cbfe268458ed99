//! The proportional hazards model.

use nalgebra::DVector;
use rayon::prelude::*;

use super::columns::{combined, group_totals};
use super::concordance::concordance;
use super::lifetimes::Lifetimes;
use super::partial_likelihood::{Hazards, PartialLikelihood};
use super::risk_sets::Ties;
use super::search::{self, Maximum};
use super::summary::Summary;
use super::wald::{Contributions, Leverage, Wald};
use crate::context::{Result, ensure};
use crate::data::Record;

#[derive(Debug)]
pub struct Cox {
    pub(super) lifetimes: Lifetimes,
    pub(super) likelihood: PartialLikelihood,
    pub(super) maximum: Maximum,
    /// For each term, how far each cluster moves its coefficient.
    pub(super) shifts: Option<Vec<Vec<f64>>>,
}

impl Cox {
    pub(super) fn fit(lifetimes: Lifetimes, ties: Ties, level: f64) -> Result<(Self, Record)> {
        ensure!(!lifetimes.terms.is_empty(), "`terms` must name at least one column; without any, use `kaplan_meier`");
        let (likelihood, maximum) = search_from_sample(&lifetimes, ties)?;

        let fit = Self { lifetimes, likelihood, maximum, shifts: None };
        let Self { lifetimes, likelihood, maximum, .. } = &fit;
        let (concordance, wald) = rayon::join(
            || concordance(&likelihood.sets, &combined(&likelihood.columns, maximum.point.as_slice())),
            || Wald::new(maximum.point.clone(), maximum.covariance.clone(), fit.contributions()),
        );
        let summary = Summary { lifetimes, maximum, wald: &wald, has_intercept: false, ratio: "hazard_ratio", level };
        let record = summary.record(concordance)?;
        Ok((Self { shifts: wald.into_shifts(), ..fit }, record))
    }

    pub(super) fn hazards(&self) -> Hazards<'_> {
        self.likelihood.hazards(self.maximum.point.as_slice())
    }

    /// The cluster of each row of the risk sets, and the number of clusters.
    pub(super) fn clusters(&self) -> Option<(Vec<u32>, usize)> {
        let of_row = self.lifetimes.clusters_of(self.likelihood.sets.order.iter().copied())?;
        Some((of_row, self.lifetimes.count_clusters().unwrap_or(self.lifetimes.len())))
    }

    fn contributions(&self) -> Option<Contributions> {
        let (cluster_of_row, count) = self.clusters()?;
        let hazards = self.hazards();
        let expected = hazards.expected(|_| 1.0);
        let of_term = |term: usize| {
            let mut roots = hazards.expected_scores(term, &expected, |_| 1.0);
            let scores = group_totals(&cluster_of_row, count, hazards.scores(term, &roots, |_| 1.0));
            for (root, &expected) in roots.iter_mut().zip(&expected) {
                *root = if expected > 0.0 { *root / expected.sqrt() } else { 0.0 };
            }
            (scores, roots)
        };
        let (scores, roots) = (0..self.lifetimes.terms.len()).into_par_iter().map(of_term).unzip();
        let leverage = Some(Leverage { cluster_of_row, roots });
        Some(Contributions { scores, leverage, has_floor: self.lifetimes.has_whole_weights() })
    }
}

/// A large table is searched from the maximum of a sample of its rows, which saves half of the steps.
fn search_from_sample(lifetimes: &Lifetimes, ties: Ties) -> Result<(PartialLikelihood, Maximum)> {
    const SAMPLE: usize = 20_000;
    let names: Vec<&str> = lifetimes.terms.iter().map(|term| term.name.as_str()).collect();
    let climb = |likelihood: &PartialLikelihood, start: DVector<f64>| {
        let at_start = likelihood.local(start.as_slice());
        search::require_independent(&-&at_start.hessian, likelihood.counts.iter().sum(), &names)?;
        search::maximise(start, at_start, &|point| likelihood.local(point), &names)
    };
    let (whole, zero) = (PartialLikelihood::new(lifetimes, ties, 1), DVector::zeros(names.len()));
    let stride = lifetimes.len() / SAMPLE;
    let rough = (stride > 4).then(|| climb(&PartialLikelihood::new(lifetimes, ties, stride), zero.clone()));
    let rough = rough.and_then(Result::ok).filter(|rough| rough.limits.iter().all(Option::is_none));
    // A sample can mislead, so only the search from zero may find fault with the terms.
    let maximum = rough.and_then(|rough| climb(&whole, rough.point).ok()).map_or_else(|| climb(&whole, zero), Ok)?;
    Ok((whole, maximum))
}
