//! A trace as a function of time.

use rayon::slice::ParallelSliceMut;

use super::summary::{NO_CAUSE, column_name};
use super::{Host, Interval, State, Trace, Window};
use crate::context::Result;
use crate::data::{self, Column, Record, Table, Unit, Value};
use crate::stats::poisson_interval;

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
struct Periods {
    window: Window,
    every: f64,
    count: usize,
}

impl Periods {
    fn new(window: Window, every: f64, groups: usize) -> Result<Self> {
        // Rounding must not add a last period of no length.
        let count = (window.length() / every * (1.0 - 1e-12)).ceil().max(1.0);
        data::check_size(count * groups as f64, MOST_ROWS, "periods")?;
        Ok(Self { window, every, count: count as usize })
    }

    fn edge(self, index: usize) -> f64 {
        if index >= self.count { self.window.to } else { self.window.from + index as f64 * self.every }
    }

    fn containing(self, time: f64) -> usize {
        (((time - self.window.from) / self.every) as usize).min(self.count - 1)
    }

    /// Costs the same for a long interval as for a short one: whole periods are added up at the end.
    fn activity(self, intervals: impl Iterator<Item = Interval>) -> Vec<Activity> {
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
    pub fn activity(&self, host: &Host, periods: usize) -> Vec<Activity> {
        Periods { window: self.window, every: self.window.length() / periods as f64, count: periods }
            .activity(host.intervals())
    }

    /// Failures per second of uptime in each period, with the exact interval of a Poisson count.
    pub fn failure_rate(&self, every: f64, by: Option<&str>, level: f64) -> Result<Table> {
        const COLUMNS: [&str; 7] = ["start", "end", "failures", "exposure", "rate", "low", "high"];
        let (keys, periods, series) = self.activity_by(every, by)?;
        let mut rows = Vec::new();
        for activity in &series {
            for (index, period) in activity.iter().enumerate() {
                let [low, high] = poisson_interval(period.failures, level)?;
                let per_second = |count: f64| {
                    Value::measured(if period.up > 0.0 { count / period.up } else { f64::NAN }, Unit::PerSecond)
                };
                let cells = [
                    Value::Number(periods.edge(index), self.time_unit()),
                    Value::Number(periods.edge(index + 1), self.time_unit()),
                    Value::count(period.failures),
                    Value::seconds(period.up),
                    per_second(period.failures as f64),
                    per_second(low),
                    per_second(high),
                ];
                rows.push(COLUMNS.into_iter().zip(cells).collect::<Record>());
            }
            crate::context::interrupt::check()?;
        }
        let rates = Table::with_columns(&COLUMNS, &rows);
        let Some((by, keys)) = by.zip(keys) else { return Ok(rates) };
        let keys = keys.pick(&(0..rows.len()).map(|row| row / periods.count).collect::<Vec<_>>());
        let name = column_name(by, COLUMNS.into_iter());
        Ok(Table::of(
            [(name.as_str(), keys)].into_iter().chain(rates.columns().map(|(name, column)| (name, column.clone()))),
        ))
    }

    fn activity_by(&self, every: f64, by: Option<&str>) -> Result<(Option<Column>, Periods, Vec<Vec<Activity>>)> {
        let all = || self.hosts.iter().flat_map(Host::intervals);
        match by {
            None => Periods::new(self.window, every, 1).map(|periods| (None, periods, vec![periods.activity(all())])),
            Some("cause") => {
                self.require_causes()?;
                let periods = Periods::new(self.window, every, self.causes.len() + 1)?;
                let exposure: Vec<Activity> = periods.activity(all().filter(|interval| interval.state == State::Up));
                let mut series = vec![exposure; self.causes.len() + 1];
                for failure in all().filter(Interval::is_failure) {
                    series[failure.cause.index().unwrap_or(self.causes.len())][periods.containing(failure.start)]
                        .failures += 1;
                }
                let names = self.causes.iter().cloned().chain([NO_CAUSE.into()]);
                let occurs = |activity: &[Activity]| activity.iter().any(|period| period.failures > 0);
                let (names, series): (Vec<_>, Vec<_>) =
                    names.zip(series).filter(|(_, activity)| occurs(activity)).unzip();
                Ok((Some(Column::texts(names)), periods, series))
            }
            Some(attribute) => {
                let (keys, groups) = self.groups_by(attribute)?;
                let periods = Periods::new(self.window, every, groups.len())?;
                let of_group =
                    |hosts: &Vec<usize>| periods.activity(hosts.iter().flat_map(|&host| self.hosts[host].intervals()));
                Ok((Some(keys), periods, groups.iter().map(of_group).collect()))
            }
        }
    }

    /// Hosts in each state from each row's time until the next: at every change, or as means over periods.
    pub fn down_count(&self, every: Option<f64>) -> Result<Table> {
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
        let (_, periods, series) = self.activity_by(every, None)?;
        let rows = series[0].iter().enumerate().map(|(index, period)| {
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
