//! A trace as a function of time.

use super::{Host, Interval, State, Trace, Window};
use crate::context::Result;
use crate::data;

const MOST_ROWS: usize = 10_000_000;

/// Host-seconds and failures within one period.
#[derive(Debug, Clone, Copy, Default)]
pub struct Activity {
    pub up: f64,
    pub down: f64,
    pub failures: usize,
}

/// Equal periods from the start of a window; the last may be shorter.
#[derive(Debug, Clone, Copy)]
pub(super) struct Periods {
    window: Window,
    every: f64,
    pub count: usize,
}

impl Periods {
    pub fn new(window: Window, every: f64, groups: usize) -> Result<Self> {
        // Rounding must not add a last period of no length.
        let count = (window.length() / every * (1.0 - 1e-12)).ceil().max(1.0);
        data::check_size(count * groups as f64, MOST_ROWS, "periods")?;
        Ok(Self { window, every, count: count as usize })
    }

    pub fn equal_parts(window: Window, count: usize) -> Self {
        Self { window, every: window.length() / count as f64, count }
    }

    #[inline]
    pub fn edge(self, index: usize) -> f64 {
        if index >= self.count { self.window.to } else { self.window.from + index as i64 as f64 * self.every }
    }

    #[inline]
    pub fn containing(self, time: f64) -> usize {
        (((time - self.window.from) / self.every) as i64).clamp(0, self.count as i64 - 1) as usize
    }

    pub fn activity(self, intervals: impl Iterator<Item = Interval>) -> Vec<Activity> {
        tally(intervals, self.count, |time| self.containing(time), |index| self.edge(index), |_| self.every)
    }
}

/// The activity in each of `count` periods. It costs the same for a long interval as for a short one: whole periods are
/// added up at the end.
#[inline(always)]
fn tally(
    intervals: impl Iterator<Item = Interval>,
    count: usize,
    mut containing: impl FnMut(f64) -> usize,
    edge: impl Fn(usize) -> f64,
    length: impl Fn(usize) -> f64,
) -> Vec<Activity> {
    let mut activity = vec![Activity::default(); count];
    let mut whole_periods = vec![[0_i64; 2]; count + 1];
    let time_in = |activity: &mut Activity, up: bool, time: f64| {
        *(if up { &mut activity.up } else { &mut activity.down }) += if time > 0.0 { time } else { 0.0 }
    };
    // Most intervals start where the one before ended.
    let (mut last_end, mut last) = (f64::NAN, 0);
    intervals.for_each(
        #[inline(always)]
        |interval| {
            let first = if interval.start == last_end { last } else { containing(interval.start) };
            (last_end, last) = (interval.end, containing(interval.end));
            let (up, first_ends) = (interval.state == State::Up, edge(first + 1));
            activity[first].failures += usize::from(interval.is_failure());
            time_in(
                &mut activity[first],
                up,
                if last_end < first_ends { last_end } else { first_ends } - interval.start,
            );
            if last > first {
                time_in(&mut activity[last], up, interval.end - edge(last));
                whole_periods[first + 1][usize::from(up)] += 1;
                whole_periods[last][usize::from(up)] -= 1;
            }
        },
    );
    let mut running = [0; 2];
    for (index, (period, changes)) in activity.iter_mut().zip(whole_periods).enumerate() {
        for up in [false, true] {
            running[usize::from(up)] += changes[usize::from(up)];
            time_in(period, up, running[usize::from(up)] as f64 * length(index));
        }
    }
    activity
}

impl Trace {
    /// One host's activity in each of `periods` equal parts of the window.
    pub(crate) fn activity(&self, host: &Host, periods: usize) -> Vec<Activity> {
        Periods::equal_parts(self.window, periods).activity(host.intervals())
    }

    /// The activity of the hosts at these positions, all together.
    pub(super) fn activity_of(&self, hosts: &[usize], periods: Periods) -> Vec<Activity> {
        periods.activity(hosts.iter().flat_map(|&host| self.hosts[host].intervals()))
    }

    /// The activity of all hosts from each of the sorted `edges` until the next.
    pub(super) fn activity_between(&self, edges: &[f64]) -> Vec<Activity> {
        // Two more periods take what lies outside the edges.
        let all = [&[f64::NEG_INFINITY], edges, &[f64::INFINITY]].concat();
        let mut latest = 0;
        let containing = |time: f64| {
            if !(all[latest]..all[latest + 1]).contains(&time) {
                latest = edges.partition_point(|&edge| edge <= time);
            }
            latest
        };
        let intervals = self.hosts.iter().flat_map(Host::intervals);
        tally(intervals, edges.len() + 1, containing, |index| all[index], |index| all[index + 1] - all[index])
            .split_off(1)
    }
}
