//! Signs that a log of jobs and a trace do not have the same hosts, or the same clock.

use std::collections::{BTreeMap, BTreeSet};

use super::allocations::Allocations;
use super::log::{JobLog, Outcome};
use crate::context::{warn, words};
use crate::data::{HOUR, MINUTE, readable};
use crate::stats::describe;
use crate::trace::{State, Trace};

/// Time zones differ by multiples of this, and by at most the other.
const ZONE_STEP: f64 = 15.0 * MINUTE;
const WIDEST_ZONES: f64 = 26.0 * HOUR;

/// For a job and two times, the starts of its hosts' outages between them.
type StartsBetween<'a> = &'a dyn Fn(usize, f64, f64) -> Vec<f64>;

pub fn warn_of_any(log: &JobLog, allocations: &Allocations, trace: &Trace, within: f64, starts: StartsBetween) {
    if log.len() > 0 {
        let doubt = of_periods(log, trace).or_else(|| of_names(allocations, trace));
        doubt.or_else(|| of_clocks(log, trace, within, starts)).into_iter().for_each(warn);
    }
}

fn of_periods(log: &JobLog, trace: &Trace) -> Option<String> {
    let (first, last, window) = (describe::min(&log.starts), describe::max(&log.ends), trace.window());
    (last < window.from || window.to < first).then(|| {
        let [first, last, from, to] = [first, last, window.from, window.to].map(readable::instant);
        format!("the jobs ran from {first} to {last}, but the trace runs from {from} to {to}, so no outage is linked")
    })
}

/// Only hosts with outages count, since a fleet that is given as a number has made-up names for the others.
fn of_names(allocations: &Allocations, trace: &Trace) -> Option<String> {
    let hosts = trace.hosts().iter();
    let mut failing = hosts.filter(|host| host.intervals().any(|interval| interval.state == State::Down)).peekable();
    let example = &failing.peek()?.name;
    (!failing.any(|host| allocations.positions.contains_key(&host.name))).then(|| {
        format!(
            "no job ran on a host that has an outage, so none is linked. The two may name their hosts differently: the \
             jobs have `{}`, and the trace has `{}`",
            words::shorten(&allocations.names[0]),
            words::shorten(example)
        )
    })
}

fn of_clocks(log: &JobLog, trace: &Trace, within: f64, starts: StartsBetween) -> Option<String> {
    let window = trace.window();
    let killed = log.with_outcome(Outcome::Killed).filter(|&job| (window.from..=window.to).contains(&log.ends[job]));
    let (mut total, mut matched, mut by_shift) = (0, 0, BTreeMap::<i64, usize>::new());
    for job in killed {
        let end = log.ends[job];
        let lags = Vec::from_iter(starts(job, end - WIDEST_ZONES, end + WIDEST_ZONES).iter().map(|start| start - end));
        total += 1;
        matched += usize::from(lags.iter().any(|lag| lag.abs() <= within));
        let shifts = BTreeSet::from_iter(lags.iter().map(|lag| (lag / ZONE_STEP).round() as i64));
        shifts.into_iter().filter(|&steps| steps != 0).for_each(|steps| *by_shift.entry(steps).or_default() += 1);
    }
    if 2 * matched >= total {
        return None;
    }
    let jobs = format!("{} of {} that Slurm says a node killed", total - matched, words::count(total, "job"));
    match by_shift.into_iter().max_by_key(|(steps, count)| (*count, -steps.abs())) {
        Some((steps, count)) if count > 1 && 2 * count > total => Some(format!(
            "the clocks seem to differ: {jobs} did not end as an outage began, but for {count} one began about {} {}. \
             Read both files with the right `timezone`",
            readable::duration(steps.abs() as f64 * ZONE_STEP),
            if steps > 0 { "later" } else { "earlier" }
        )),
        _ => (total > 2).then(|| {
            format!("{jobs} did not end as an outage began; check that the trace has the same hosts and the same clock")
        }),
    }
}
