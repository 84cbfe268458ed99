//! A trace as a function of time.

use rayon::slice::ParallelSliceMut;

use super::{Host, Interval, State, Trace, Window};
use crate::context::Result;
use crate::data::{self, Column, Table, Unit};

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

    pub fn edge(self, index: usize) -> f64 {
        if index >= self.count { self.window.to } else { self.window.from + index as f64 * self.every }
    }

    pub fn containing(self, time: f64) -> usize {
        (((time - self.window.from) / self.every) as usize).min(self.count - 1)
    }

    /// Costs the same for a long interval as for a short one: whole periods are added up at the end.
    pub fn activity(self, intervals: impl Iterator<Item = Interval>) -> Vec<Activity> {
        let mut activity = vec![Activity::default(); self.count];
        let mut whole_periods = vec![[0_i64; 2]; self.count + 1];
        let time_in = |activity: &mut Activity, up: bool, time: f64| {
            *(if up { &mut activity.up } else { &mut activity.down }) += time.max(0.0)
        };
        for interval in intervals {
            let (first, last, up) =
                (self.containing(interval.start), self.containing(interval.end), interval.state == State::Up);
            activity[first].failures += usize::from(interval.is_failure());
            time_in(&mut activity[first], up, interval.end.min(self.edge(first + 1)) - interval.start);
            if last > first {
                time_in(&mut activity[last], up, interval.end - self.edge(last));
                whole_periods[first + 1][usize::from(up)] += 1;
                whole_periods[last][usize::from(up)] -= 1;
            }
        }
        let mut running = [0; 2];
        for (period, changes) in activity.iter_mut().zip(whole_periods) {
            for up in [false, true] {
                running[usize::from(up)] += changes[usize::from(up)];
                time_in(period, up, running[usize::from(up)] as f64 * self.every);
            }
        }
        activity
    }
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

    /// Hosts in each state from each row's time until the next: at every change, or as means over periods.
    pub(crate) fn down_count(&self, every: Option<f64>) -> Result<Table> {
        let (rows, unit) = match every {
            Some(every) => (self.mean_counts(every)?, Unit::Plain),
            None => (self.counts_at_changes(), Unit::Count),
        };
        let hosts = self.hosts.len() as f64;
        Ok(Table::of([
            ("time", Column::numbers(rows.iter().map(|[time, ..]| *time), self.time_unit())),
            ("down", Column::numbers(rows.iter().map(|[_, down, _]| *down), unit)),
            ("up", Column::numbers(rows.iter().map(|[.., up]| *up), unit)),
            ("unknown", Column::numbers(rows.iter().map(|[_, down, up]| (hosts - down - up).max(0.0)), unit)),
        ]))
    }

    fn mean_counts(&self, every: f64) -> Result<Vec<[f64; 3]>> {
        let periods = Periods::new(self.window, every, 1)?;
        let activity = periods.activity(self.hosts.iter().flat_map(Host::intervals));
        let rows = activity.iter().enumerate().map(|(index, period)| {
            let (start, end) = (periods.edge(index), periods.edge(index + 1));
            [start, period.down / (end - start), period.up / (end - start)]
        });
        Ok(rows.collect())
    }

    fn counts_at_changes(&self) -> Vec<[f64; 3]> {
        let mut changes = vec![(self.window.from, [0_i8; 2])];
        for interval in self.hosts.iter().flat_map(Host::intervals) {
            let [down, up] = [State::Down, State::Up].map(|state| i8::from(interval.state == state));
            changes.extend([(interval.start, [down, up]), (interval.end, [-down, -up])]);
        }
        changes.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut rows: Vec<[f64; 3]> = Vec::new();
        let (mut down, mut up) = (0.0, 0.0);
        for simultaneous in changes.chunk_by(|a, b| a.0 == b.0).filter(|changes| changes[0].0 < self.window.to) {
            for (_, change) in simultaneous {
                down += f64::from(change[0]);
                up += f64::from(change[1]);
            }
            if rows.last().is_none_or(|last| last[1..] != [down, up]) {
                rows.push([simultaneous[0].0, down, up]);
            }
        }
        rows
    }
}
