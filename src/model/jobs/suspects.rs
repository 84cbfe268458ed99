//! Hosts that are in more killed or failed jobs than their use explains.
//!
//! The hosts of a job share its fate. So hosts are named one at a time, and the jobs of each are set aside before the
//! next is judged.

use std::cmp::Ordering;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::allocations::{Allocations, JobsOfHosts};
use super::evidence::Evidence;
use super::failed::FailedJobs;
use super::killed::KilledJobs;
use super::log::{JobLog, Outcome};
use crate::context::{Result, interrupt};
use crate::data::{Record, Table, Unit, Value};

#[rustfmt::skip]
const COLUMNS: [&str; 10] = [
    "host", "jobs", "killed", "expected_killed", "failed", "expected_failed", "latest", "p_value", "q_value",
    "alternatives",
];
/// The p-value at which the jobs tell two hosts apart.
const APART: f64 = 0.01;

#[derive(Debug, Clone, Copy)]
struct Case {
    host: u32,
    killed: Evidence,
    failed: Evidence,
}

impl Case {
    /// With the Bonferroni correction for two tests.
    fn p_value(&self) -> f64 {
        (2.0 * self.killed.p_value.min(self.failed.p_value)).min(1.0)
    }

    /// The test that speaks most against the host, and the jobs that it counts.
    fn stronger(&self) -> (Evidence, Outcome) {
        match self.killed.p_value <= self.failed.p_value {
            true => (self.killed, Outcome::Killed),
            false => (self.failed, Outcome::Failed),
        }
    }

    fn excess(&self) -> f64 {
        (self.killed.observed + self.failed.observed) as f64 - self.killed.expected - self.failed.expected
    }
}

struct Inquiry<'a> {
    log: &'a JobLog,
    allocations: &'a Allocations,
    jobs: JobsOfHosts,
    killed: KilledJobs<'a>,
    failed: FailedJobs<'a>,
    set_aside: Vec<bool>,
}

/// Benjamini and Hochberg's thresholds are applied from the most certain host down, until one misses.
pub fn suspect_hosts(log: &JobLog, false_discoveries: f64) -> Result<Table> {
    let allocations = Allocations::of(log)?;
    let mut inquiry = Inquiry {
        log,
        allocations: &allocations,
        jobs: JobsOfHosts::new(log, &allocations),
        killed: KilledJobs::new(log, &allocations)?,
        failed: FailedJobs::new(log, &allocations),
        set_aside: vec![false; log.len()],
    };
    let hosts = allocations.names.len();
    let (mut unnamed, mut rows, mut q_value) = (Vec::from_iter(0..hosts as u32), Vec::new(), 0.0_f64);
    loop {
        let (mut cases, named_before) = (inquiry.cases(&unnamed)?, rows.len());
        while let Some(case) = inquiry.take_strongest(&mut cases)? {
            let adjusted = |case: &Case| q_value.max(case.p_value() * hosts as f64 / (rows.len() + 1) as f64);
            if adjusted(&case) > false_discoveries {
                break;
            }
            let mut rivals = inquiry.alternatives(case)?;
            rivals.retain(|rival| adjusted(rival) <= false_discoveries);
            let case = inquiry.explaining_more(case, &rivals).unwrap_or(case);
            q_value = adjusted(&case);
            rows.push(inquiry.name(case, q_value)?);
            unnamed.retain(|&host| host != case.host);
            cases.retain(|other| other.host != case.host);
        }
        // Those just named may have hidden others, by raising the rate that was expected of all.
        if rows.len() == named_before {
            return Ok(Table::with_columns(&COLUMNS, &rows));
        }
    }
}

impl Inquiry<'_> {
    fn case(&self, host: u32) -> Case {
        let jobs = self.jobs.of(host);
        let killed = self.killed.evidence(host, &jobs, &self.set_aside);
        Case { host, killed, failed: self.failed.evidence(&jobs, &self.set_aside) }
    }

    /// The strongest comes last.
    fn cases(&self, hosts: &[u32]) -> Result<Vec<Case>> {
        let case = |&host: &u32| interrupt::check().map(|()| self.case(host));
        let mut cases = hosts.par_iter().map(case).collect::<Result<Vec<_>>>()?;
        cases.sort_by(|a, b| self.by_strength(a, b));
        Ok(cases)
    }

    fn by_strength(&self, a: &Case, b: &Case) -> Ordering {
        let name = |case: &Case| &self.allocations.names[case.host as usize];
        b.p_value().total_cmp(&a.p_value()).then(a.excess().total_cmp(&b.excess())).then_with(|| name(b).cmp(name(a)))
    }

    /// Cases grow stale as jobs are set aside, and only those that reach the top are worth judging again.
    fn take_strongest(&self, cases: &mut Vec<Case>) -> Result<Option<Case>> {
        while let Some(stale) = cases.pop() {
            interrupt::check()?;
            let case = self.case(stale.host);
            let place = cases.partition_point(|other| self.by_strength(other, &case).is_lt());
            if place == cases.len() {
                return Ok(Some(case));
            }
            cases.insert(place, case);
        }
        Ok(None)
    }

    /// The strongest of the rivals that still stand out without the jobs of this case's host.
    fn explaining_more(&mut self, case: Case, rivals: &[Case]) -> Option<Case> {
        rivals.iter().copied().rfind(|rival| self.stands_out_without(rival.host, case.host))
    }

    fn stands_out_without(&mut self, host: u32, other: u32) -> bool {
        let theirs = self.put_aside(other);
        let stands_out = self.case(host).p_value() <= APART;
        theirs.into_iter().for_each(|job| self.move_job(job, true));
        stands_out
    }

    fn name(&mut self, case: Case, q_value: f64) -> Result<Record> {
        let (names, jobs) = (&self.allocations.names, self.jobs.of(case.host));
        let mut alternatives =
            Vec::from_iter(self.alternatives(case)?.iter().map(|other| &*names[other.host as usize]));
        alternatives.sort_unstable();
        self.put_aside(case.host);
        self.killed.discount(case.host, &jobs);
        let cells = [
            names[case.host as usize].clone().into(),
            Value::count(jobs.len()),
            Value::count(case.killed.observed),
            case.killed.expected.into(),
            Value::count(case.failed.observed),
            case.failed.expected.into(),
            Value::measured(case.stronger().0.latest.unwrap_or(f64::NAN), Unit::Date),
            case.p_value().into(),
            q_value.into(),
            alternatives.join(",").into(),
        ];
        Ok(COLUMNS.into_iter().zip(cells).collect())
    }

    /// The hosts that could be the bad one instead: they stand out too, and without their jobs this one does not.
    /// The strongest comes last.
    fn alternatives(&mut self, case: Case) -> Result<Vec<Case>> {
        let (jobs, (_, outcome)) = (self.jobs.of(case.host), case.stronger());
        let lost =
            Vec::from_iter(jobs.iter().filter(|&&job| !self.set_aside[job] && self.log.outcomes[job] == outcome));
        let mut shared: FxHashMap<u32, usize> = FxHashMap::default();
        lost.iter()
            .flat_map(|&&job| self.allocations.hosts(job))
            .for_each(|&host| *shared.entry(host).or_default() += 1);
        let mut companions = Vec::from_iter(
            shared
                .into_iter()
                .filter(|&(host, jobs)| host != case.host && 2 * jobs >= lost.len())
                .map(|(host, _)| host),
        );
        companions.sort_unstable();

        let mut alternatives = Vec::new();
        for other in self.cases(&companions)?.into_iter().filter(|other| other.p_value() <= APART) {
            interrupt::check()?;
            alternatives.extend((!self.stands_out_without(case.host, other.host)).then_some(other));
        }
        Ok(alternatives)
    }

    /// Gives the jobs that were not aside already.
    fn put_aside(&mut self, host: u32) -> Vec<usize> {
        let mut jobs = self.jobs.of(host);
        jobs.retain(|&job| !self.set_aside[job]);
        jobs.iter().for_each(|&job| self.move_job(job, false));
        jobs
    }

    fn move_job(&mut self, job: usize, is_back: bool) {
        self.set_aside[job] = !is_back;
        self.killed.set_aside(job, is_back);
        self.failed.set_aside(job, is_back);
    }
}
