//! Cox's (1972) partial likelihood, with its derivatives and residuals.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::columns::{combined, cross_products};
use super::lifetimes::{Lifetimes, Term};
use super::risk_sets::{RiskSets, Ties};
use crate::stats::fit::newton::Local;
use crate::stats::reduce;
use crate::stats::reduce::dot;

#[derive(Debug)]
pub struct PartialLikelihood {
    pub sets: RiskSets,
    /// The scaled terms, in the order of the risk sets' rows.
    pub columns: Vec<Vec<f64>>,
    /// The weight of each failure. Tied ones share theirs equally.
    pub counts: Vec<f64>,
    /// The weighted total of each term over the failures.
    observed: Vec<f64>,
}

/// The risk sets under some coefficients.
pub struct Hazards<'a> {
    likelihood: &'a PartialLikelihood,
    /// The logarithm of the hazard ratio that counts as 1, chosen so that none overflows.
    pub reference: f64,
    /// Each row's weight times its hazard ratio.
    pub risks: Vec<f64>,
    /// For each failure, the total risk.
    pub totals: Vec<f64>,
    /// For each failure, the rise of the cumulative baseline hazard.
    pub jumps: Vec<f64>,
    /// For each term and failure, the mean over the rows at risk, weighted by their risks.
    pub means: Vec<Vec<f64>>,
}

impl PartialLikelihood {
    /// Of one row in each `stride`.
    pub fn new(lifetimes: &Lifetimes, ties: Ties, stride: usize) -> Self {
        let sets = RiskSets::new(lifetimes, ties, stride);
        let weights: Vec<f64> = sets.failures.iter().map(|&row| sets.weights[row as usize]).collect();
        let in_order = |term: &Term| {
            let values = &term.values[..];
            let column: Vec<f64> = sets.order.iter().map(|&row| term.scaled(values[row as usize])).collect();
            let of_failures: Vec<f64> = sets.failures.iter().map(|&row| column[row as usize]).collect();
            (column, dot(&weights, &of_failures))
        };
        let (columns, observed) = lifetimes.terms.par_iter().map(in_order).unzip();
        Self { counts: sets.averaged_over_ties(weights), sets, columns, observed }
    }

    pub fn hazards(&self, coefficients: &[f64]) -> Hazards<'_> {
        const ROWS: usize = 8192;
        // Sums of risks and their squares must stay finite.
        const HIGHEST: f64 = 100.0;
        let mut risks = combined(&self.columns, coefficients);
        let highest = |chunk: &[f64]| chunk.iter().fold(HIGHEST, |most, &x| if x > most { x } else { most });
        let reference = risks.par_chunks(ROWS).map(highest).reduce(|| HIGHEST, f64::max) - HIGHEST;
        risks.par_chunks_mut(ROWS).zip(self.sets.weights.par_chunks(ROWS)).for_each(|(risks, weights)| {
            risks.iter_mut().zip(weights).for_each(|(risk, weight)| *risk = weight * (*risk - reference).exp());
        });
        let totals = self.sets.totals_at_risk(|row| risks[row]);
        let mean_of = |column: &Vec<f64>| {
            let mut sums = self.sets.totals_at_risk(|row| risks[row] * column[row]);
            sums.iter_mut().zip(&totals).for_each(|(sum, total)| *sum /= total);
            sums
        };
        let means = self.columns.par_iter().map(mean_of).collect();
        let jumps = self.counts.iter().zip(&totals).map(|(count, total)| count / total).collect();
        Hazards { likelihood: self, reference, risks, totals, jumps, means }
    }

    pub fn local(&self, coefficients: &[f64]) -> Local {
        let hazards = self.hazards(coefficients);
        let value_and_gradient = || {
            let logs = reduce::map(&hazards.totals, |total| total.ln() + hazards.reference);
            let slope = |(observed, means): (&f64, &Vec<f64>)| observed - dot(&self.counts, means);
            let gradient: Vec<f64> = self.observed.par_iter().zip(&hazards.means).map(slope).collect();
            (dot(&self.observed, coefficients) - dot(&self.counts, &logs), DVector::from_vec(gradient))
        };
        let (information, (value, gradient)) = rayon::join(|| hazards.information(|_| 1.0), value_and_gradient);
        Local::exact(value, gradient, -information)
    }
}

impl Hazards<'_> {
    /// The number of failures expected of each row, with each failure counted `factor` times.
    pub fn expected(&self, factor: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut expected = self.likelihood.sets.totals_while_at_risk(|failure| factor(failure) * self.jumps[failure]);
        expected.iter_mut().zip(&self.risks).for_each(|(hazard, risk)| *hazard *= risk);
        expected
    }

    /// The sum over the failures of `factor` times the covariance of the terms among the rows at risk.
    pub fn information(&self, factor: impl Fn(usize) -> f64 + Sync) -> DMatrix<f64> {
        let PartialLikelihood { columns, counts, .. } = self.likelihood;
        let counted = || Vec::from_iter(counts.iter().enumerate().map(|(failure, count)| count * factor(failure)));
        let (squares, of_means) = rayon::join(
            || cross_products(columns, &self.expected(&factor)),
            || cross_products(&self.means, &counted()),
        );
        squares - of_means
    }

    /// For each failure, how far its term lay above the mean of the rows at risk.
    pub fn schoenfeld(&self, term: usize) -> Vec<f64> {
        let PartialLikelihood { sets, columns, .. } = self.likelihood;
        let means = sets.averaged_over_ties(self.means[term].clone());
        sets.failures.iter().zip(means).map(|(&row, mean)| columns[term][row as usize] - mean).collect()
    }

    /// For each row, the part of a term's score that it was expected to have. `expected` has the same `factor`.
    pub fn expected_scores(&self, term: usize, expected: &[f64], factor: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut scores = self.expected(|failure| factor(failure) * self.means[term][failure]);
        for ((score, x), expected) in scores.iter_mut().zip(&self.likelihood.columns[term]).zip(expected) {
            *score = x * expected - *score;
        }
        scores
    }

    /// Each row's weighted score residual (Lin and Wei, 1989), from its `expected_scores`.
    pub fn scores(&self, term: usize, expected_scores: &[f64], factor: impl Fn(usize) -> f64) -> Vec<f64> {
        let sets = &self.likelihood.sets;
        let mut scores: Vec<f64> = expected_scores.iter().map(|score| -score).collect();
        for (failure, (&row, residual)) in sets.failures.iter().zip(self.schoenfeld(term)).enumerate() {
            scores[row as usize] += factor(failure) * sets.weights[row as usize] * residual;
        }
        scores
    }
}
