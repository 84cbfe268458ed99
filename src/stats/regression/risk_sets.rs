//! Which rows are at risk at each failure.
//!
//! Rows and failures are both in order of stratum and then from the latest time to the earliest, so that a row is at
//! risk for one run of failures.

use std::ops::Range;

use rayon::prelude::*;

use super::lifetimes::Lifetimes;
use crate::stats::describe::are_tied;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ties {
    Efron,
    Breslow,
}

#[derive(Debug)]
pub struct Stratum {
    /// Without the rows that end before its earliest failure.
    pub rows: Range<usize>,
    pub failures: Range<usize>,
}

#[derive(Debug)]
pub struct RiskSets {
    /// Where each row is in the lifetimes.
    pub order: Vec<u32>,
    pub weights: Vec<f64>,
    /// The first failure at which each row is at risk.
    pub joins: Vec<u32>,
    /// One past the last.
    pub leaves: Vec<u32>,
    /// The row of each failure.
    pub failures: Vec<u32>,
    pub times: Vec<f64>,
    /// The runs of several failures at one time.
    pub ties: Vec<Range<usize>>,
    pub strata: Vec<Stratum>,
    method: Ties,
    has_late_entry: bool,
}

impl RiskSets {
    /// Of one row in each `stride`.
    pub fn new(lifetimes: &Lifetimes, method: Ties, stride: usize) -> Self {
        let n = lifetimes.len() / stride;
        // From the high bits: the stratum, the time reversed, whether it failed, and the row.
        let key = |row: usize| {
            let (stratum, time) = (lifetimes.stratum(row) as u128, !(lifetimes.times[row] + 0.0).to_bits());
            stratum << 97 | u128::from(time) << 33 | u128::from(lifetimes.failed[row]) << 32 | row as u128
        };
        let time_of = |key: &u128| f64::from_bits(!((key >> 33) as u64));
        let mut keys: Vec<u128> = (0..n).into_par_iter().with_min_len(8192).map(|nth| key(nth * stride)).collect();
        keys.par_sort_unstable();

        let order: Vec<u32> = keys.iter().map(|&key| key as u32).collect();
        let mut sets = Self {
            weights: order.iter().map(|&row| lifetimes.weight(row as usize)).collect(),
            order,
            joins: Vec::with_capacity(n),
            leaves: Vec::with_capacity(n),
            failures: Vec::with_capacity(n),
            times: Vec::with_capacity(n),
            ties: Vec::new(),
            strata: Vec::new(),
            method,
            has_late_entry: lifetimes.entries.is_some(),
        };
        for stratum in keys.chunk_by(|a, b| a >> 97 == b >> 97) {
            let (first_row, first_failure) = (sets.joins.len(), sets.failures.len());
            let mut end_row = first_row;
            for tied in stratum.chunk_by(|a, b| are_tied(time_of(a), time_of(b))) {
                let first = sets.failures.len();
                for key in tied {
                    if key >> 32 & 1 == 1 {
                        sets.failures.push(sets.joins.len() as u32);
                        sets.times.push(time_of(&tied[tied.len() - 1]));
                        end_row = usize::MAX;
                    }
                    sets.joins.push(first as u32);
                }
                end_row = end_row.min(sets.joins.len());
                if sets.failures.len() > first + 1 {
                    sets.ties.push(first..sets.failures.len());
                }
            }
            sets.leaves.resize(sets.joins.len(), sets.failures.len() as u32);
            sets.strata.push(Stratum { rows: first_row..end_row, failures: first_failure..sets.failures.len() });
        }
        if let Some(entries) = &lifetimes.entries {
            sets.enter_at(entries);
        }
        sets
    }

    /// A row is at risk only after its entry.
    fn enter_at(&mut self, entries: &[f64]) {
        let rows = self.leaves.par_iter_mut().zip(&self.joins).zip(&self.order).with_min_len(8192);
        rows.for_each(|((leaves, &joins), &row)| {
            let (entry, times) = (entries[row as usize], &self.times[joins as usize..*leaves as usize]);
            if entry > 0.0 {
                *leaves = joins + times.partition_point(|&time| time > entry && !are_tied(time, entry)) as u32;
            }
        });
    }

    /// The rows that are ever at risk, in the order in which they leave.
    pub fn by_leaving(&self) -> Vec<u32> {
        let is_at_risk = |&row: &u32| self.joins[row as usize] < self.leaves[row as usize];
        let mut rows: Vec<u32> = (0..self.order.len() as u32).filter(is_at_risk).collect();
        if self.has_late_entry {
            rows.par_sort_by_key(|&row| self.leaves[row as usize]);
        }
        rows
    }

    /// By Efron's method, the share of each tied row that has gone by the failure at this place among them.
    fn share_gone(&self, place: usize, tied: usize) -> f64 {
        if self.method == Ties::Efron { place as f64 / tied as f64 } else { 0.0 }
    }

    /// For each failure, the total over the rows at risk.
    pub fn totals_at_risk(&self, of_row: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut totals = vec![0.0; self.failures.len()];
        if self.has_late_entry {
            let mut changes = vec![Compensated::default(); totals.len() + 1];
            for (row, (&joins, &leaves)) in self.joins.iter().zip(&self.leaves).enumerate() {
                let value = if joins < leaves { of_row(row) } else { 0.0 };
                changes[joins as usize].add(value);
                changes[leaves as usize].add(-value);
            }
            let mut running = Compensated::default();
            for (total, change) in totals.iter_mut().zip(changes) {
                running.add(change.rounded);
                running.rest += change.rest;
                *total = running.rounded + running.rest;
            }
        } else {
            for stratum in &self.strata {
                let mut running = 0.0;
                for (row, &joins) in stratum.rows.clone().zip(&self.joins[stratum.rows.clone()]) {
                    running += of_row(row);
                    totals[joins as usize] = running;
                }
            }
        }
        for tied in &self.ties {
            let all = totals[tied.start];
            let failing: f64 = self.failures[tied.clone()].iter().map(|&row| of_row(row as usize)).sum();
            for (place, total) in totals[tied.clone()].iter_mut().enumerate() {
                *total = all - self.share_gone(place, tied.len()) * failing;
            }
        }
        totals
    }

    /// For each row, the total over the failures at which it is at risk.
    pub fn totals_while_at_risk(&self, of_failure: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut tails = vec![Compensated::default(); self.failures.len() + 1];
        let mut running = Compensated::default();
        for failure in (0..self.failures.len()).rev() {
            running.add(of_failure(failure));
            tails[failure] = running;
        }
        let between = |(&joins, &leaves): (&u32, &u32)| tails[joins as usize].less(tails[leaves as usize]);
        let mut totals: Vec<f64> = self.joins.iter().zip(&self.leaves).map(between).collect();
        for tied in &self.ties {
            let share = |failure: usize| self.share_gone(failure - tied.start, tied.len());
            let missed: f64 = tied.clone().map(|failure| share(failure) * of_failure(failure)).sum();
            self.failures[tied.clone()].iter().for_each(|&row| totals[row as usize] -= missed);
        }
        totals
    }

    /// Gives the failures at one time the mean of their values.
    pub fn averaged_over_ties(&self, mut values: Vec<f64>) -> Vec<f64> {
        for tied in &self.ties {
            let mean = values[tied.clone()].iter().sum::<f64>() / tied.len() as f64;
            values[tied.clone()].fill(mean);
        }
        values
    }
}

/// A sum with its rounding error beside it (Knuth's two-sum). Rows of very high risk come and go, and must leave
/// nothing behind.
#[derive(Debug, Clone, Copy, Default)]
struct Compensated {
    rounded: f64,
    rest: f64,
}

impl Compensated {
    fn add(&mut self, x: f64) {
        let sum = self.rounded + x;
        let taken = sum - self.rounded;
        self.rest += (self.rounded - (sum - taken)) + (x - taken);
        self.rounded = sum;
    }

    fn less(self, other: Self) -> f64 {
        (self.rounded - other.rounded) + (self.rest - other.rest)
    }
}
