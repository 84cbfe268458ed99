//! How many failures, and how many recoveries, share their instant with another.

use crate::context::{Result, ensure};
use crate::data::{Record, Unit, Value};
use crate::stats::describe;
use crate::trace::{Host, Interval, Trace};

/// When a failure began, and when it was repaired if that was seen.
type Failure = (f64, Option<f64>);

pub fn of_trace(trace: &Trace, within: f64) -> Result<Record> {
    let failures = trace.hosts().iter().flat_map(Host::intervals).filter(Interval::is_failure);
    measure(failures.map(|failure| (failure.start, failure.end_seen.then_some(failure.end))).collect(), within)
}

pub fn of_times(times: &[f64], within: f64) -> Result<Record> {
    describe::require_finite(times, 0)?;
    measure(times.iter().map(|&time| (time, None)).collect(), within)
}

/// The times in order, each moved to the first of its group.
pub fn grouped(times: &[f64], within: f64) -> Result<Vec<f64>> {
    describe::require_finite(times, 0)?;
    let mut times = describe::sorted(times);
    times.chunk_by_mut(|&a, &b| are_close(a, b, within)).for_each(|group| group.fill(group[0]));
    Ok(times)
}

fn measure(mut failures: Vec<Failure>, within: f64) -> Result<Record> {
    ensure!(!failures.is_empty(), TooLittleData, "there are no failures, so none can be simultaneous");
    failures.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let groups: Vec<&[Failure]> =
        failures.chunk_by(|a, b| are_close(a.0, b.0, within)).filter(|group| group.len() > 1).collect();
    let sizes = || groups.iter().map(|group| group.len());
    // One recovery alone says nothing of whether its group recovered together.
    let judged = groups.iter().filter(|group| group.iter().filter(|failure| failure.1.is_some()).count() > 1);
    let joint: Vec<f64> = judged.map(|group| recovering_together(group, within)).collect();
    let share = |share: f64| Value::measured(share, Unit::Share);
    Ok(Record::new()
        .with("failure_share", share(sizes().sum::<usize>() as f64 / failures.len() as f64))
        .with("recovery_share", share(recovering_together(&failures, within)))
        .with("joint_share", share(describe::sum(&joint) / joint.len() as f64))
        .with("failures", Value::count(failures.len()))
        .with("groups", Value::count(groups.len()))
        .with("largest_group", Value::count(sizes().max().unwrap_or(1))))
}

/// Times such as 0.3 and 0.4 lie 0.1 apart, though not in binary.
fn are_close(earlier: f64, later: f64, within: f64) -> bool {
    let rounding = if within > 0.0 { 2.0 * f64::EPSILON * earlier.abs().max(later.abs()) } else { 0.0 };
    later - earlier <= within + rounding
}

/// NaN if no recovery was seen.
fn recovering_together(failures: &[Failure], within: f64) -> f64 {
    let recoveries = describe::sorted(&failures.iter().filter_map(|failure| failure.1).collect::<Vec<_>>());
    let groups = recoveries.chunk_by(|&a, &b| are_close(a, b, within)).map(<[f64]>::len);
    groups.filter(|&size| size > 1).sum::<usize>() as f64 / recoveries.len() as f64
}
