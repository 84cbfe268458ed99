//! Which outage killed which job.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::allocations::Allocations;
use super::log::{JobLog, Outcome};
use super::mismatch;
use crate::context::{Result, interrupt};
use crate::data::{Column, Record, Table, Text, Unit};
use crate::trace::{Interval, State, Trace};

/// The outages of a trace, by host and then by time.
struct Outages<'a> {
    trace: &'a Trace,
    /// Each with its host's place in the trace.
    all: Vec<(usize, Interval)>,
    /// For each host of the jobs, its part of `all`.
    of_host: Vec<Range<usize>>,
}

impl<'a> Outages<'a> {
    fn new(trace: &'a Trace, allocations: &Allocations) -> Self {
        let (mut all, mut of_host) = (Vec::new(), vec![0..0; allocations.names.len()]);
        for (place, host) in trace.hosts().iter().enumerate() {
            let first = all.len();
            all.extend(host.intervals().filter(|interval| interval.state == State::Down).map(|outage| (place, outage)));
            if let Some(&position) = allocations.positions.get(&host.name) {
                of_host[position as usize] = first..all.len();
            }
        }
        Self { trace, all, of_host }
    }

    /// Those of these hosts that were under way at some time from `from` to `to`.
    fn during<'s>(&'s self, hosts: &'s [u32], from: f64, to: f64) -> impl Iterator<Item = usize> + 's {
        hosts.iter().flat_map(move |&host| {
            let own = self.of_host[host as usize].clone();
            let first = own.start + self.all[own.clone()].partition_point(|(_, outage)| outage.end < from);
            (first..own.end).take_while(move |&outage| self.all[outage].1.start <= to)
        })
    }

    /// Those whose start was seen in that time.
    fn beginning<'s>(&'s self, hosts: &'s [u32], from: f64, to: f64) -> impl Iterator<Item = usize> + 's {
        let begins = move |outage: &Interval| outage.start_seen && outage.start >= from;
        self.during(hosts, from, to).filter(move |&outage| begins(&self.all[outage].1))
    }

    fn start(&self, outage: usize) -> f64 {
        self.all[outage].1.start
    }

    fn host(&self, outage: usize) -> &Text {
        &self.trace.hosts()[self.all[outage].0].name
    }

    fn cause(&self, outage: usize) -> Option<&Text> {
        self.trace.cause_of(&self.all[outage].1)
    }
}

pub fn link_outages(jobs: &Table, trace: &Trace, within: f64) -> Result<Record> {
    let log = JobLog::by_state(jobs)?;
    let allocations = Allocations::of(&log)?;
    let outages = Outages::new(trace, &allocations);
    let starts_between =
        |job, from, to| Vec::from_iter(outages.beginning(allocations.hosts(job), from, to).map(|at| outages.start(at)));
    mismatch::warn_of_any(&log, &allocations, trace, within, &starts_between);

    // Each is a job, and the outages that began on its hosts as it ended.
    let mut links: Vec<(usize, Vec<usize>)> = Vec::new();
    // A drain waits for the job to end, whichever way it does. For each cause, this is the broken less the finished.
    let mut harm: FxHashMap<Option<&Text>, i64> = FxHashMap::default();
    for (job, outcome) in log.outcomes.iter().enumerate() {
        if matches!(outcome, Outcome::Running | Outcome::Stopped) {
            continue;
        }
        interrupt::check()?;
        let (hosts, start, end) = (allocations.hosts(job), log.starts[job], log.ends[job]);
        let mut near = Vec::from_iter(outages.beginning(hosts, start.max(end - within), end + within));
        for &outage in &near {
            *harm.entry(outages.cause(outage)).or_default() += if *outcome == Outcome::Finished { -1 } else { 1 };
        }
        if near.is_empty() && *outcome == Outcome::Killed {
            // The host was drained, or had stopped answering, some time before the job died.
            near.extend(outages.during(hosts, end, end));
        }
        if !near.is_empty() && *outcome != Outcome::Finished {
            links.push((job, near));
        }
    }
    for (job, near) in &mut links {
        let is_harmful = |outage: &usize| harm.get(&outages.cause(*outage)).is_none_or(|&harm| harm > 0);
        if log.outcomes[*job] == Outcome::Failed || near.iter().any(is_harmful) {
            near.retain(is_harmful);
        }
        let distance = |outage: usize| (outages.start(outage) - log.ends[*job]).abs();
        near.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    }
    links.retain(|(_, near)| !near.is_empty());
    Ok(Record::new().with("jobs", linked_jobs(&log, &outages, &links)?).with("outages", linked(&outages, &links)))
}

fn linked_jobs(log: &JobLog, outages: &Outages, links: &[(usize, Vec<usize>)]) -> Result<Table> {
    let mut killed: Vec<bool> = log.outcomes.iter().map(|outcome| *outcome == Outcome::Killed).collect();
    let mut failed_hosts = vec![Text::from(""); log.len()];
    let (mut causes, mut starts) = (failed_hosts.clone(), vec![f64::NAN; log.len()]);
    for (job, near) in links {
        let mut hosts: Vec<&str> = near.iter().map(|&outage| &**outages.host(outage)).collect();
        hosts.sort_unstable();
        hosts.dedup();
        killed[*job] = true;
        failed_hosts[*job] = hosts.join(",").into();
        causes[*job] = outages.cause(near[0]).cloned().unwrap_or_default();
        starts[*job] = outages.start(near[0]);
    }
    log.table
        .with_column("killed", Column::Flags(killed.into_iter().collect()))?
        .with_column("failed_hosts", Column::texts(failed_hosts))?
        .with_column("outage_start", Column::numbers(starts, outages.trace.time_unit()))?
        .with_column("cause", Column::texts(causes))
}

fn linked(outages: &Outages, links: &[(usize, Vec<usize>)]) -> Table {
    let mut killed = vec![0.0; outages.all.len()];
    links.iter().flat_map(|(_, near)| near).for_each(|&outage| killed[outage] += 1.0);
    let is_listed = |outage: &usize| outages.all[*outage].1.start_seen || killed[*outage] > 0.0;
    let listed = || (0..outages.all.len()).filter(is_listed);
    let unit = outages.trace.time_unit();
    Table::of([
        ("host", Column::texts(listed().map(|outage| outages.host(outage).clone()))),
        ("start", Column::numbers(listed().map(|outage| outages.start(outage)), unit)),
        ("end", Column::numbers(listed().map(|outage| outages.all[outage].1.end), unit)),
        ("cause", Column::texts(listed().map(|outage| outages.cause(outage).cloned().unwrap_or_default()))),
        ("jobs_killed", Column::numbers(listed().map(|outage| killed[outage]), Unit::Count)),
    ])
}
