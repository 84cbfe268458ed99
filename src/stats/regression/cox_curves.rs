//! The survival curves that a Cox model predicts.

use nalgebra::DVector;

use super::cox::Cox;
use super::partial_likelihood::Hazards;
use crate::context::{Result, interrupt};
use crate::stats::cluster_sums::ClusterSums;
use crate::stats::curve::{Curve, Estimate, Kind};
use crate::stats::reduce::dot;

/// The places in a cluster's sums. How far it moves each coefficient comes after them.
const SETTLED: usize = 0;
const RISK: usize = 1;
const SHIFTS: usize = 2;

impl Cox {
    /// The curve of a row with these scaled terms. Its variance has a part from the baseline and a part from the
    /// coefficients (Tsiatis, 1981); with clusters it is the sum of the squares of their influences on both.
    pub(super) fn curve(&self, terms: &[f64], stratum: usize, level: f64) -> Result<Curve> {
        let (hazards, sets) = (self.hazards(), &self.likelihood.sets);
        let ratio = (dot(terms, self.maximum.point.as_slice()) - hazards.reference).exp();
        let (rows, failures) = (sets.strata[stratum].rows.clone(), sets.strata[stratum].failures.clone());
        let mut clustered = self.clusters().zip(self.shifts.as_ref()).map(|((of_row, count), shifts)| {
            let mut sums = ClusterSums::new(count, SHIFTS + terms.len());
            for (place, shifts) in (SHIFTS..).zip(shifts) {
                shifts.iter().enumerate().for_each(|(cluster, &shift)| sums.add(cluster, place, shift));
            }
            (of_row, sums)
        });
        let own_rows = sets.by_leaving().into_iter().map(|row| row as usize).filter(|row| rows.contains(row));
        let mut entering = own_rows.rev().peekable();
        let mut ending = rows.clone().rev().filter(|&row| sets.joins[row] < sets.leaves[row]).peekable();

        let (mut baseline, mut baseline_variance, mut slopes) = (0.0, 0.0, DVector::zeros(terms.len()));
        let mut estimates = Vec::new();
        for failure in failures.clone().rev() {
            interrupt::check()?;
            if let Some((cluster_of, sums)) = &mut clustered {
                let mut change = |row: usize, sign: f64| {
                    sums.add(cluster_of[row] as usize, RISK, sign * hazards.risks[row]);
                    sums.add(cluster_of[row] as usize, SETTLED, sign * hazards.risks[row] * baseline_variance);
                };
                while let Some(row) = entering.next_if(|&row| sets.leaves[row] as usize > failure) {
                    change(row, 1.0);
                }
                while let Some(row) = ending.next_if(|&row| sets.joins[row] as usize > failure) {
                    change(row, -1.0);
                }
                let row = sets.failures[failure] as usize;
                sums.add(cluster_of[row] as usize, SETTLED, sets.weights[row] / hazards.totals[failure]);
            }
            let jump = hazards.jumps[failure];
            baseline += jump;
            baseline_variance += jump / hazards.totals[failure];
            for ((slope, x), means) in slopes.iter_mut().zip(terms).zip(&hazards.means) {
                *slope += jump * (x - means[failure]);
            }
            if failure == failures.start || sets.times[failure - 1] != sets.times[failure] {
                let variance = match &clustered {
                    Some((_, sums)) => sums.squares(&[&[1.0, -baseline_variance], slopes.as_slice()].concat()),
                    None => baseline_variance + slopes.dot(&(&self.maximum.covariance * &slopes)),
                };
                let value = (-ratio * baseline).exp();
                estimates.push(Estimate { time: sets.times[failure], value, se: value * ratio * variance.sqrt() });
            }
        }
        let (lifetimes, clusters) = (&self.lifetimes, self.lifetimes.count_clusters());
        let own_times = (0..lifetimes.len()).filter(|&row| lifetimes.stratum(row) == stratum);
        let end = own_times.map(|row| lifetimes.times[row]).fold(0.0, f64::max);
        let curve = Curve::new(Kind::Survival, &estimates, end, clusters, level)?;
        Ok(curve.over(&lifetimes.time_name, lifetimes.times.unit))
    }

    /// For each stratum, the logarithm of the cumulative hazard at each of these rising times, where the scaled terms
    /// are all zero.
    pub(super) fn ln_baselines(&self, times: &[f64]) -> Vec<Vec<f64>> {
        let (Hazards { jumps, reference, .. }, sets) = (self.hazards(), &self.likelihood.sets);
        let of_stratum = |failures: std::ops::Range<usize>| {
            let (mut failures, mut total) = (failures.rev().peekable(), 0.0);
            let up_to = |&time: &f64| {
                while let Some(failure) = failures.next_if(|&failure| sets.times[failure] <= time) {
                    total += jumps[failure];
                }
                f64::ln(total) - reference
            };
            times.iter().map(up_to).collect()
        };
        sets.strata.iter().map(|stratum| of_stratum(stratum.failures.clone())).collect()
    }
}
