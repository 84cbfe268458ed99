//! Whether the effects of a Cox model stay the same over time (Grambsch and Therneau, 1994).

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::columns::{combinations, group_totals};
use super::cox::Cox;
use super::partial_likelihood::Hazards;
use super::search::first_dependent;
use super::summary::{table_of_tests, with_test};
use super::wald::{Contributions, Test, Wald};
use crate::context::{Result, ensure, warn, words};
use crate::data::{Column, Durations, Record, Table, Unit};
use crate::stats::reduce::dot;
use crate::stats::{DEFAULT_LEVEL, KaplanMeier, describe};

impl Cox {
    /// The score test of adding each term times a function of time, for each column and for all together.
    pub fn proportionality_test(&self) -> Result<Record> {
        self.require_finite()?;
        let (hazards, clock) = (self.hazards(), self.clock()?);
        let sets = &self.likelihood.sets;
        let weighted = sets.failures.iter().zip(&clock).map(|(&row, time)| sets.weights[row as usize] * time);
        let weighted: Vec<f64> = weighted.collect();
        let count = self.lifetimes.terms.len();
        let score = DVector::from_fn(count, |term, _| dot(&weighted, &hazards.schoenfeld(term)));
        // What the fitted coefficients absorb of each new term is taken out.
        let shared = hazards.information(|failure| clock[failure]);
        let absorbed = &self.maximum.covariance * &shared;
        let information = hazards.information(|failure| clock[failure].powi(2)) - shared * &absorbed;
        let by_cluster = self.trend_scores(&hazards, &clock, &absorbed);

        let test = |terms: std::ops::Range<usize>| {
            let (first, count) = (terms.start, terms.len());
            let own = information.view((first, first), (count, count)).into_owned();
            let is_testable = first_dependent(&own, self.likelihood.counts.iter().sum()).is_none();
            let Some(factors) = own.cholesky().filter(|_| is_testable) else { return Test::NONE };
            let contributions = by_cluster.as_ref().map(|scores| Contributions {
                scores: scores[terms].to_vec(),
                leverage: None,
                has_floor: self.lifetimes.has_whole_weights(),
            });
            let step = factors.solve(&score.rows(first, count).into_owned());
            Wald::new(step, factors.inverse(), contributions).test(&DMatrix::identity(count, count))
        };
        let each = self.lifetimes.predictors.iter().map(|predictor| (&*predictor.name, test(predictor.terms.clone())));
        let (each, global): (Vec<_>, _) = (each.collect(), test(0..count));
        if global.df == 0 {
            let untested = Vec::from_iter(each.iter().filter(|(_, test)| test.df == 0).map(|(name, _)| name));
            let which = if untested.is_empty() { "all the terms together".into() } else { words::list(untested) };
            warn(format!("the failures fall at too few different times to test {which}"));
        }
        Ok(with_test(Record::new(), global).with("terms", table_of_tests(each.into_iter())))
    }

    fn require_finite(&self) -> Result<()> {
        let terms = self.lifetimes.terms.iter().zip(&self.maximum.limits);
        let infinite = Vec::from_iter(terms.filter(|(_, limit)| limit.is_some()).map(|(term, _)| &term.name));
        ensure!(
            infinite.is_empty(),
            NoFiniteFit,
            "the coefficient of {} runs to infinity, so it has no change over time to measure",
            words::list(infinite)
        );
        Ok(())
    }

    /// For each failure, the share of all rows that failed before it by Kaplan-Meier, less the mean of those shares.
    fn clock(&self) -> Result<Vec<f64>> {
        let lifetimes = &self.lifetimes;
        let mut all = Durations::new(lifetimes.times.clone(), lifetimes.failed.iter().map(|failed| !failed).collect())?;
        if let Some(entries) = &lifetimes.entries {
            all = all.with_entries(entries.clone())?;
        }
        let curve = KaplanMeier::new(&all, DEFAULT_LEVEL)?;
        let shares = Vec::from_iter(self.likelihood.sets.times.iter().map(|time| 1.0 - curve.sf(time.next_down())));
        let mean = describe::mean(&shares);
        Ok(shares.into_iter().map(|share| share - mean).collect())
    }

    /// For each term, each cluster's part of the score that is tested.
    fn trend_scores(&self, hazards: &Hazards, clock: &[f64], absorbed: &DMatrix<f64>) -> Option<Vec<Vec<f64>>> {
        let (cluster_of_row, count) = self.clusters()?;
        let by_cluster = |factor: &(dyn Fn(usize) -> f64 + Sync)| -> Vec<Vec<f64>> {
            let expected = hazards.expected(factor);
            let of_term = |term| hazards.scores(term, &hazards.expected_scores(term, &expected, factor), factor);
            let terms = (0..absorbed.ncols()).into_par_iter();
            terms.map(|term| group_totals(&cluster_of_row, count, of_term(term))).collect()
        };
        let (fitted, mut trends) = (by_cluster(&|_| 1.0), by_cluster(&|failure| clock[failure]));
        for (trend, parts) in trends.iter_mut().zip(combinations(&fitted, absorbed)) {
            trend.iter_mut().zip(parts).for_each(|(score, part)| *score -= part);
        }
        Some(trends)
    }

    /// A row for each failure, in order of time. Each residual is a noisy estimate of a coefficient at that time.
    pub fn scaled_residuals(&self) -> Result<Table> {
        self.require_finite()?;
        let (hazards, terms, times) = (self.hazards(), &self.lifetimes.terms, &self.likelihood.sets.times);
        let residuals: Vec<_> = (0..terms.len()).into_par_iter().map(|term| hazards.schoenfeld(term)).collect();
        let events: f64 = self.likelihood.counts.iter().sum();
        let mut order = Vec::from_iter((0..times.len()).rev());
        order.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
        let in_order = Column::numbers(order.iter().map(|&failure| times[failure]), self.lifetimes.times.unit);
        let mut columns = vec![(self.lifetimes.time_name.as_str().into(), in_order)];
        let moves = combinations(&residuals, &self.maximum.covariance);
        for ((term, coefficient), moves) in terms.iter().zip(&self.maximum.point).zip(moves) {
            let scaled = order.iter().map(|&failure| (coefficient + events * moves[failure]) / term.range);
            columns.push((term.name.as_str().into(), Column::numbers(scaled, Unit::Plain)));
        }
        Table::new(columns)
    }
}
