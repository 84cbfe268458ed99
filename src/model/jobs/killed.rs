//! Whether a host is in more killed jobs than its share. Under the null hypothesis, the busy hosts of a partition fail
//! at one rate.

use rustc_hash::FxHashMap;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::allocations::Allocations;
use super::evidence::{Evidence, count_apart};
use super::log::{JobLog, Outcome, TOGETHER, texts};
use crate::context::Result;
use crate::data::DAY;

/// One fault of a node, which may have killed several jobs.
#[derive(Debug)]
struct Fault {
    /// One of the jobs.
    job: usize,
    /// The hosts that it could have been.
    hosts: Vec<u32>,
    /// Whether an outage tells the host.
    is_traced: bool,
}

/// Faults, and the time of busy hosts in which they came.
#[derive(Debug, Clone, Copy, Default)]
struct Exposure {
    faults: usize,
    busy: f64,
}

impl Exposure {
    fn expected_in(self, time: f64) -> f64 {
        if self.busy > 0.0 { self.faults as f64 * (time / self.busy).min(1.0) } else { 0.0 }
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Partition {
    traced: Exposure,
    untraced: Exposure,
}

pub struct KilledJobs<'a> {
    log: &'a JobLog,
    allocations: &'a Allocations,
    partition_of: Vec<u32>,
    partitions: Vec<Partition>,
    /// The time for which each job kept hosts busy that no earlier job did.
    busy: Vec<f64>,
    faults: FxHashMap<usize, Fault>,
}

impl<'a> KilledJobs<'a> {
    pub fn new(log: &'a JobLog, allocations: &'a Allocations) -> Result<Self> {
        let partition_of = log.codes("partition");
        let count = partition_of.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut partitions, mut busy) = (vec![Partition::default(); count], vec![0.0; log.len()]);
        let mut busy_until = vec![f64::NEG_INFINITY; allocations.names.len()];
        for job in log.in_order_of_start() {
            let hosts = allocations.hosts(job).iter();
            busy[job] = hosts.map(|&host| newly_busy(log, job, &mut busy_until[host as usize])).sum();
            let partition = &mut partitions[partition_of[job] as usize];
            partition.traced.busy += busy[job];
            partition.untraced.busy += busy[job];
        }
        let faults = faults(log, allocations)?;
        for fault in &faults {
            let Partition { traced, untraced } = &mut partitions[partition_of[fault.job] as usize];
            (if fault.is_traced { traced } else { untraced }).faults += 1;
        }
        let faults = faults.into_iter().map(|fault| (fault.job, fault)).collect();
        Ok(Self { log, allocations, partition_of, partitions, busy, faults })
    }

    /// The host's `jobs` are in order of start. Those that are `set_aside` count only for faults that were traced.
    pub fn evidence(&self, host: u32, jobs: &[usize], set_aside: &[bool]) -> Evidence {
        let (mut times, mut busy_until) = (Vec::new(), f64::NEG_INFINITY);
        // For each partition: the host's own busy time, and that of all the hosts of its jobs.
        let mut shares = vec![(0.0, 0.0); self.partitions.len()];
        for &job in jobs {
            let (own, shared) = &mut shares[self.partition_of[job] as usize];
            let busy = newly_busy(self.log, job, &mut busy_until);
            *own += busy;
            *shared += if set_aside[job] { 0.0 } else { busy * self.allocations.hosts(job).len() as f64 };
            let fault = (self.log.outcomes[job] == Outcome::Killed).then(|| self.faults.get(&job)).flatten();
            if fault
                .is_some_and(|fault| (fault.is_traced || !set_aside[job]) && fault.hosts.binary_search(&host).is_ok())
            {
                times.push(self.log.ends[job]);
            }
        }
        let (mut expected, mut trials, mut busy) = (0.0, 0, 0.0);
        for (partition, (own, shared)) in self.partitions.iter().zip(shares).filter(|(_, (own, _))| *own > 0.0) {
            expected += partition.traced.expected_in(own) + partition.untraced.expected_in(shared);
            trials += partition.traced.faults + partition.untraced.faults;
            busy += own;
        }
        // Any host may fail again soon after a repair, so such a repeat failure is no evidence.
        let observed = count_apart(&mut times, DAY.min(busy / expected / 10.0));
        let counts = Binomial::new((expected / trials as f64).min(1.0), trials as u64).ok().filter(|_| expected > 0.0);
        let p_value = counts.zip(observed.checked_sub(1)).map_or(1.0, |(counts, fewer)| counts.sf(fewer as u64));
        Evidence { observed, expected, p_value, latest: times.last().copied() }
    }

    /// Leaves a job out of the count of untraced faults, or with `is_back` puts it in again.
    pub fn set_aside(&mut self, job: usize, is_back: bool) {
        let untraced = &mut self.partitions[self.partition_of[job] as usize].untraced;
        let faults = usize::from(self.faults.get(&job).is_some_and(|fault| !fault.is_traced));
        untraced.faults = if is_back { untraced.faults + faults } else { untraced.faults - faults };
        untraced.busy += if is_back { self.busy[job] } else { -self.busy[job] };
    }

    /// Takes a host that has been named out of the rate of traced faults, which it would otherwise raise.
    pub fn discount(&mut self, host: u32, jobs: &[usize]) {
        let mut busy_until = f64::NEG_INFINITY;
        for &job in jobs {
            let traced = &mut self.partitions[self.partition_of[job] as usize].traced;
            traced.busy -= newly_busy(self.log, job, &mut busy_until);
            traced.faults -=
                usize::from(self.faults.get(&job).is_some_and(|fault| fault.is_traced && fault.hosts == [host]));
        }
    }
}

/// Jobs may share a host, whose time then counts once.
fn newly_busy(log: &JobLog, job: usize, busy_until: &mut f64) -> f64 {
    let time = (log.ends[job] - log.starts[job].max(*busy_until)).max(0.0);
    *busy_until = busy_until.max(log.ends[job]);
    time
}

/// Jobs that were killed together are one fault, of a host that they share. If they share none, or several hosts of one
/// job went down, the fault was that of a rack or of the whole cluster, and is left out.
fn faults(log: &JobLog, allocations: &Allocations) -> Result<Vec<Fault>> {
    let failed_hosts = log.table.find("failed_hosts").map(|_| texts(&log.table, "failed_hosts")).transpose()?;
    let of_job = |job: usize| match failed_hosts.as_ref().map(|hosts| &hosts[job]).filter(|hosts| !hosts.is_empty()) {
        Some(name) => Fault { job, hosts: Vec::from_iter(allocations.positions.get(name).copied()), is_traced: true },
        None => Fault { job, hosts: allocations.hosts(job).into(), is_traced: false },
    };
    let joined = |mut fault: Fault, other: Fault| {
        fault.hosts.retain(|host| other.hosts.binary_search(host).is_ok());
        Fault { is_traced: fault.is_traced || other.is_traced, ..fault }
    };
    let mut killed = Vec::from_iter(log.with_outcome(Outcome::Killed));
    killed.sort_by(|&a, &b| log.ends[a].total_cmp(&log.ends[b]));
    let together = killed.chunk_by(|&a, &b| log.ends[b] - log.ends[a] <= TOGETHER);
    let faults = together.filter_map(|jobs| jobs.iter().map(|&job| of_job(job)).reduce(joined));
    Ok(faults.filter(|fault| !fault.hosts.is_empty()).collect())
}
