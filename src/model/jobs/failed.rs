//! Whether jobs fail more often on a host than like jobs do elsewhere. Most failures are the job's own fault, so
//! this is the exact Cochran-Mantel-Haenszel test, within strata of like jobs.

use rustc_hash::FxHashMap;

use super::allocations::Allocations;
use super::evidence::{Evidence, count_apart};
use super::log::{JobLog, Outcome, TOGETHER, size_class};
use crate::data::{DAY, HOUR};
use crate::stats::describe;
use crate::stats::stratified::{Stratum, tail_of_sum};

/// For this long, a user's further jobs on a host are taken for retries or for tasks of one array.
const RETRIES: f64 = 6.0 * HOUR;
/// What a user runs changes, so jobs are compared within periods of this length.
const PERIOD: f64 = 30.0 * DAY;
const NOT_COUNTED: u32 = u32::MAX;

pub struct FailedJobs<'a> {
    log: &'a JobLog,
    stratum_of: Vec<u32>,
    /// The jobs of each stratum, and how many of them failed.
    strata: Vec<(usize, usize)>,
}

impl<'a> FailedJobs<'a> {
    /// Jobs are alike if they have one user, partition, class of size and period, and agree in whether the user's last
    /// job failed.
    pub fn new(log: &'a JobLog, allocations: &Allocations) -> Self {
        let (users, partitions, first) = (log.codes("user"), log.codes("partition"), describe::min(&log.starts));
        let mut order = log.in_order_of_start();
        order.sort_by_key(|&job| users[job]);
        let (mut stratum_of, mut strata) = (vec![NOT_COUNTED; log.len()], Vec::new());
        let mut last_counted = vec![(u32::MAX, 0.0); allocations.names.len()];
        for own in order.chunk_by(|&a, &b| users[a] == users[b]) {
            let mut by_end = Vec::from_iter(own.iter().copied().filter(|&job| log.outcomes[job] != Outcome::Running));
            by_end.sort_by(|&a, &b| log.ends[a].total_cmp(&log.ends[b]));
            let mut known = FxHashMap::default();
            for &job in own {
                let (user, start, hosts) = (users[job], log.starts[job], allocations.hosts(job));
                let is_recent = |&(by, time): &(u32, f64)| by == user && start - time < RETRIES;
                if hosts.iter().any(|&host| is_recent(&last_counted[host as usize])) {
                    continue;
                }
                hosts.iter().for_each(|&host| last_counted[host as usize] = (user, start));
                if matches!(log.outcomes[job], Outcome::Running | Outcome::Killed) {
                    continue;
                }
                let ended = &by_end[..by_end.partition_point(|&other| log.ends[other] <= start)];
                let previous = ended.iter().rfind(|&&other| log.starts[other] < start);
                let follows_failure = previous.is_some_and(|&other| log.outcomes[other] == Outcome::Failed);
                let kind =
                    (partitions[job], size_class(hosts.len()), ((start - first) / PERIOD) as u64, follows_failure);
                stratum_of[job] = *known.entry(kind).or_insert_with(|| {
                    strata.push((0, 0));
                    strata.len() as u32 - 1
                });
            }
        }
        let mut all = Self { log, stratum_of, strata };
        (0..log.len()).for_each(|job| all.set_aside(job, true));
        all
    }

    pub fn evidence(&self, jobs: &[usize], set_aside: &[bool]) -> Evidence {
        let counted = jobs.iter().copied().filter(|&job| !set_aside[job] && self.stratum_of[job] != NOT_COUNTED);
        let mut counted = Vec::from_iter(counted);
        counted.sort_unstable_by_key(|&job| self.stratum_of[job]);
        let stratum = |own: &[usize]| {
            let (size, marked) = self.strata[self.stratum_of[own[0]] as usize];
            Stratum { size, marked, drawn: own.len() }
        };
        let strata = Vec::from_iter(counted.chunk_by(|&a, &b| self.stratum_of[a] == self.stratum_of[b]).map(stratum));
        let failed = counted.iter().filter(|&&job| self.log.outcomes[job] == Outcome::Failed);
        let mut times = Vec::from_iter(failed.map(|&job| self.log.ends[job]));
        // One mishap can end all the jobs that share the host.
        let (observed, expected) = (count_apart(&mut times, TOGETHER), strata.iter().map(Stratum::mean).sum());
        // The exact tail takes long, and up to the mean it is at least a half.
        let p_value = if observed as f64 > expected { tail_of_sum(&strata, observed) } else { 1.0 };
        Evidence { observed, expected, p_value, latest: times.last().copied() }
    }

    /// Leaves a job out of its stratum, or with `is_back` puts it in.
    pub fn set_aside(&mut self, job: usize, is_back: bool) {
        if let Some((size, failed)) = self.strata.get_mut(self.stratum_of[job] as usize) {
            let own = usize::from(self.log.outcomes[job] == Outcome::Failed);
            (*size, *failed) = if is_back { (*size + 1, *failed + own) } else { (*size - 1, *failed - own) };
        }
    }
}
