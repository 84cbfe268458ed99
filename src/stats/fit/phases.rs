//! The likelihood of a mixture of exponentials, and steps that raise it.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::groups::Group;
use super::newton::{Local, Peak, maximise};
use crate::context::Result;

impl Group {
    /// One phase's log-likelihood, and its first two derivatives in the logarithm of the mean.
    fn terms(&self, rate: f64, ln_rate: f64) -> [f64; 3] {
        let decay = self.low * rate;
        if self.width == 0.0 {
            return [ln_rate - decay, decay - 1.0, -decay];
        }
        let span = self.width * rate;
        if span > 700.0 {
            return [-decay, decay, -decay];
        }
        let pull = span / span.exp_m1();
        [(-(-span).exp_m1()).ln() - decay, decay - pull, pull * (1.0 - pull - span) - decay]
    }
}

#[derive(Debug, Clone)]
pub struct Phases {
    pub weights: Vec<f64>,
    pub means: Vec<f64>,
}

/// The posterior of each phase for one group, with that phase's terms.
struct Posterior {
    /// Each phase's log-weight, rate and log-rate.
    phases: Vec<[f64; 3]>,
    shares: Vec<[f64; 3]>,
}

impl Posterior {
    fn new(phases: &Phases) -> Self {
        let prepared =
            phases.weights.iter().zip(&phases.means).map(|(weight, mean)| [weight.ln(), 1.0 / mean, -mean.ln()]);
        Self { phases: prepared.collect(), shares: vec![[0.0; 3]; phases.means.len()] }
    }

    /// Returns the group's log-likelihood per value.
    fn update(&mut self, group: &Group) -> f64 {
        let mut largest = f64::NEG_INFINITY;
        for (share, &[ln_weight, rate, ln_rate]) in self.shares.iter_mut().zip(&self.phases) {
            *share = group.terms(rate, ln_rate);
            share[0] += ln_weight;
            largest = largest.max(share[0]);
        }
        self.shares.iter_mut().for_each(|share| share[0] = (share[0] - largest).exp());
        let total: f64 = self.shares.iter().map(|share| share[0]).sum();
        self.shares
            .iter_mut()
            .for_each(|share| *share = if share[0] > 0.0 { [share[0] / total, share[1], share[2]] } else { [0.0; 3] });
        largest + total.ln()
    }
}

impl Phases {
    /// The log-odds of each later weight against the first, then the logarithms of the means.
    pub fn point(&self) -> Vec<f64> {
        self.weights[1..]
            .iter()
            .map(|weight| (weight / self.weights[0]).ln())
            .chain(self.means.iter().map(|mean| mean.ln()))
            .collect()
    }

    pub fn at(point: &[f64]) -> Self {
        let (log_odds, log_means) = point.split_at(point.len() / 2);
        let odds: Vec<f64> = [1.0].into_iter().chain(log_odds.iter().map(|x| x.exp())).collect();
        let total: f64 = odds.iter().sum();
        Self {
            weights: odds.iter().map(|odds| odds / total).collect(),
            means: log_means.iter().map(|x| x.exp()).collect(),
        }
    }

    pub fn with_phase(&self, weight: f64, mean: f64) -> Self {
        Self {
            weights: self.weights.iter().map(|old| old * (1.0 - weight)).chain([weight]).collect(),
            means: [&self.means[..], &[mean]].concat(),
        }
    }

    /// One step of EM, and the log-likelihood before it.
    pub fn improved(&self, groups: &[Group]) -> (Self, f64) {
        let mut posterior = Posterior::new(self);
        let mut totals = vec![[0.0; 3]; self.means.len()];
        let mut loglik = 0.0;
        for group in groups {
            loglik += group.count * posterior.update(group);
            let ended = f64::from(group.width.is_finite());
            for (([members, ends, time], &[share, slope, _]), mean) in
                totals.iter_mut().zip(&posterior.shares).zip(&self.means)
            {
                *members += group.count * share;
                *ends += group.count * share * ended;
                *time += group.count * share * if group.width == 0.0 { group.low } else { mean * (slope + ended) };
            }
        }
        let size: f64 = totals.iter().map(|[members, ..]| members).sum();
        let means = totals.iter().map(|[_, ends, time]| time / ends);
        (Self { weights: totals.iter().map(|[members, ..]| members / size).collect(), means: means.collect() }, loglik)
    }

    fn local(&self, groups: &[Group]) -> Local {
        const CHUNK: usize = 4096;
        let k = self.means.len();
        let parts: Vec<(Local, f64)> = groups.par_chunks(CHUNK).map(|chunk| self.unnormalised_local(chunk)).collect();
        let (mut value, mut gradient, mut hessian, mut size) =
            (0.0, DVector::zeros(2 * k), DMatrix::zeros(2 * k, 2 * k), 0.0);
        for (part, count) in parts {
            (value, gradient, hessian, size) =
                (value + part.value, gradient + part.gradient, hessian + part.hessian, size + count);
        }
        hessian.fill_lower_triangle_with_upper_triangle();
        for (i, weight) in self.weights.iter().enumerate() {
            gradient[i] -= size * weight;
            hessian[(i, i)] -= size * weight;
            self.weights.iter().enumerate().for_each(|(j, other)| hessian[(i, j)] += size * weight * other);
        }
        Local::exact(value, gradient.remove_row(0), hessian.remove_row(0).remove_column(0))
    }

    /// Derivatives in all k log-weights and k log-means as if the weights were free; the upper triangle only.
    fn unnormalised_local(&self, groups: &[Group]) -> (Local, f64) {
        let k = self.means.len();
        let mut posterior = Posterior::new(self);
        let (mut value, mut size, mut gradient, mut hessian) = (0.0, 0.0, vec![0.0; 2 * k], vec![0.0; 4 * k * k]);
        let mut score = vec![0.0; 2 * k];
        for group in groups {
            value += group.count * posterior.update(group);
            size += group.count;
            for (j, &[share, slope, curve]) in posterior.shares.iter().enumerate() {
                (score[j], score[k + j]) = (share, share * slope);
                hessian[j * 2 * k + j] += group.count * share;
                hessian[(k + j) * 2 * k + j] += group.count * share * slope;
                hessian[(k + j) * 2 * k + k + j] += group.count * share * (slope * slope + curve);
            }
            for (j, column) in hessian.chunks_mut(2 * k).enumerate() {
                gradient[j] += group.count * score[j];
                column[..=j].iter_mut().zip(&score).for_each(|(entry, other)| *entry -= group.count * score[j] * other);
            }
        }
        (Local::exact(value, DVector::from_vec(gradient), DMatrix::from_vec(2 * k, 2 * k, hessian)), size)
    }

    pub fn climbed(&self, groups: &[Group]) -> Result<Peak> {
        maximise(&self.point(), |point| Self::at(point).local(groups))
    }
}
