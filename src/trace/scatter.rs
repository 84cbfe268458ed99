//! How a trace's hosts scatter about the failure rate that they share.

use rayon::prelude::*;

use super::over_time::Periods;
use super::{Activity, Trace};
use crate::stats::dispersion::{Dispersion, HostScatter};

/// Tests and confidence intervals cut a trace into this many periods, and take those to be nearly independent.
pub const PERIODS: usize = 20;

/// With fewer degrees of freedom, hosts say too little about the fleet's scatter to be worth their cost.
const LEAST_FREEDOM: f64 = 4.0;

impl Trace {
    /// The activity of the hosts at these positions in each of the [`PERIODS`].
    pub(crate) fn activity_by_period(&self, hosts: &[usize]) -> Vec<Activity> {
        self.activity_of(hosts, Periods::equal_parts(self.window, PERIODS))
    }

    /// The scatter of hosts about their own group. `None` if no group has failures and two hosts.
    pub(crate) fn scatter_within(&self, groups: &[Vec<usize>]) -> Option<HostScatter> {
        self.scatter(groups, Periods::equal_parts(self.window, PERIODS), &[1.0; PERIODS])
    }

    /// The scatter of the hosts' failure counts about the fleet's.
    pub(crate) fn scatter_of_counts(&self) -> Option<HostScatter> {
        let work = || self.scatter_within(&[self.all_positions()]).filter(is_informative);
        self.hosts.known().scatter_of_counts.or_work_out(work)
    }

    /// The scatter of how early or late each host's failures come.
    pub(crate) fn scatter_of_trends(&self) -> Option<HostScatter> {
        let all = self.all_positions();
        let activity = self.activity_by_period(&all);
        let up: f64 = activity.iter().map(|period| period.up).sum();
        let middle = activity.iter().enumerate().map(|(index, period)| index as f64 * period.up).sum::<f64>() / up;
        let lateness: Vec<f64> = (0..PERIODS).map(|index| index as f64 - middle).collect();
        self.scatter(&[all], Periods::equal_parts(self.window, PERIODS), &lateness).filter(is_informative)
    }

    /// The scatter of the hosts' counts in each of a few long `periods`, beside that in the usual ones.
    pub(super) fn scatter_in(&self, groups: &[Vec<usize>], periods: Periods) -> Option<HostScatter> {
        let usual = self.scatter_within(groups).filter(is_informative)?;
        let factor = self.scatter(groups, periods, &vec![1.0; periods.count])?.cells;
        Some(HostScatter { totals: Dispersion { factor, ..usual.totals }, ..usual })
    }

    pub(super) fn all_positions(&self) -> Vec<usize> {
        Vec::from_iter(0..self.hosts.len())
    }

    /// A host's residual in a period is its failures less its share, by uptime, of its group's, times that period's
    /// weight.
    fn scatter(&self, groups: &[Vec<usize>], periods: Periods, weights: &[f64]) -> Option<HostScatter> {
        let (mut totals, mut cells, mut if_poisson, mut freedom) = (0.0, 0.0, 0.0, 0.0);
        for group in groups.iter().filter(|group| group.len() > 1) {
            let together = self.activity_of(group, periods);
            let sums_of = |&host: &usize| {
                let [mut sum, mut squares, mut variance] = [0.0; 3];
                let own = periods.activity(self.hosts[host].intervals());
                for ((own, all), weight) in own.iter().zip(&together).zip(weights).filter(|((_, all), _)| all.up > 0.0)
                {
                    let share = (own.up / all.up).min(1.0);
                    let residual = weight * (own.failures as f64 - share * all.failures as f64);
                    sum += residual;
                    squares += residual * residual;
                    variance += weight * weight * all.failures as f64 * share * (1.0 - share);
                }
                [sum * sum, squares, variance]
            };
            let hosts: Vec<[f64; 3]> =
                group.par_iter().map(sums_of).filter(|[.., variance]| *variance > 1e-9).collect();
            for [total, squares, variance] in &hosts {
                (totals, cells, if_poisson) = (totals + total, cells + squares, if_poisson + variance);
            }
            freedom += hosts.len().saturating_sub(1) as f64;
        }
        let totals = Dispersion { factor: totals / if_poisson, freedom };
        (freedom > 0.0).then_some(HostScatter { totals, cells: cells / if_poisson })
    }
}

fn is_informative(scatter: &HostScatter) -> bool {
    scatter.totals.freedom >= LEAST_FREEDOM
}
