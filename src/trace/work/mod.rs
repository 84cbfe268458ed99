//! A trace that also says how fast each host worked while it was up.

mod cleaning;

use std::sync::Arc;

use rayon::prelude::*;

pub use cleaning::{Cleaning, WorkLog, WorkSample};

use super::{Interval, State, Trace, Window};
use crate::context::{Result, ensure, words};
use crate::data::{Column, Durations, Object, Record, Table, Unit, Value, readable};
use crate::stats::describe;

/// Operations a second, each rate from its time until the next one's. The first time is minus infinity.
#[derive(Debug)]
struct Rates {
    changes: Vec<[f64; 2]>,
    /// The rate with nothing else to do.
    speed: f64,
}

#[derive(Debug, Clone)]
pub struct WorkTrace {
    trace: Trace,
    /// For each of the trace's hosts.
    rates: Arc<[Arc<Rates>]>,
    /// The gaps between the samples that it was made from.
    gaps: Table,
}

/// What one host delivered in its known time.
#[derive(Debug, Clone, Copy, Default)]
pub struct Delivery {
    pub operations: f64,
    pub known: f64,
}

impl WorkTrace {
    /// Each host works at its speed while it is up, or at the share of it that the table's `level` gives from each
    /// `start` on.
    pub fn of_trace(trace: &Trace, speeds: &[f64], shares: Option<&Table>) -> Result<Self> {
        ensure!(speeds.iter().all(|&speed| speed > 0.0 && speed.is_finite()), "every host needs a `speed` above 0");
        let speed = |host: usize| speeds[host.min(speeds.len() - 1)];
        let at_full_speed = |host| Rates { changes: vec![[f64::NEG_INFINITY, speed(host)]], speed: speed(host) };
        let mut rates: Vec<Rates> = (0..trace.hosts().len()).map(at_full_speed).collect();
        if let Some(shares) = shares {
            let (names, starts, levels) = (shares.column("host")?, shares.numbers("start")?, shares.numbers("level")?);
            describe::require_finite(&starts, 0)?;
            ensure!(levels.iter().all(|level| (0.0..=1.0).contains(level)), "each `level` must be a share from 0 to 1");
            for (row, name) in names.cells().enumerate() {
                let own = &mut rates[trace.host_position(&name.plain_text())?];
                own.changes.push([starts[row], levels[row] * own.speed]);
            }
            rates.par_iter_mut().for_each(|own| own.changes.sort_by(|a, b| a[0].total_cmp(&b[0])));
        }
        Ok(Self {
            trace: trace.clone(),
            rates: rates.into_iter().map(Arc::new).collect(),
            gaps: cleaning::gap_table(&[], trace.time_unit()),
        })
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    pub fn gaps(&self) -> &Table {
        &self.gaps
    }

    pub fn with_reading(self, reading: Record) -> Self {
        Self { trace: self.trace.with_reading(reading), ..self }
    }

    /// The same work under a trace with some of the hosts or some of the time. Gaps that start in none of it go.
    pub fn under(&self, trace: Trace, periods: &[Window]) -> Result<Self> {
        let rates = trace.hosts().iter().map(|host| Ok(self.rates[self.trace.host_position(&host.name)?].clone()));
        let (hosts, starts) = (self.gaps.column("host")?, self.gaps.numbers("start")?);
        let is_kept = |&row: &usize| {
            super::calendar::covers(periods, starts[row]) && trace.has_host(&hosts.get(row).plain_text())
        };
        let gaps = self.gaps.pick(&(0..self.gaps.len()).filter(is_kept).collect::<Vec<_>>());
        Ok(Self { rates: rates.collect::<Result<_>>()?, trace, gaps })
    }

    /// The stretches of one rate within an uptime, as their seconds and their rate.
    pub fn pieces(&self, host: usize, uptime: Interval) -> impl Iterator<Item = (f64, f64)> + '_ {
        let changes = &self.rates[host].changes;
        let first = changes.partition_point(|change| change[0] <= uptime.start) - 1;
        (first..changes.len()).take_while(move |&index| changes[index][0] < uptime.end).map(move |index| {
            let end = changes.get(index + 1).map_or(uptime.end, |next| next[0].min(uptime.end));
            (end - changes[index][0].max(uptime.start), changes[index][1])
        })
    }

    fn uptimes(&self, host: usize) -> impl Iterator<Item = Interval> + '_ {
        self.trace.hosts()[host].intervals().filter(|interval| interval.state == State::Up)
    }

    fn operations_in(&self, host: usize, uptime: Interval) -> f64 {
        self.pieces(host, uptime).map(|(seconds, rate)| seconds * rate).sum()
    }

    /// Each uptime's length in operations, by host and then by time.
    pub fn operations(&self) -> Durations {
        let of_host = |host| self.uptimes(host).map(move |uptime| (self.operations_in(host, uptime), !uptime.end_seen));
        Durations::from_pairs((0..self.rates.len()).flat_map(of_host), Unit::Plain)
    }

    pub fn deliveries(&self) -> Vec<Delivery> {
        let of_host = |host: usize| Delivery {
            operations: self.uptimes(host).map(|uptime| self.operations_in(host, uptime)).sum(),
            known: self.trace.hosts()[host].intervals().map(|interval| interval.length()).sum(),
        };
        (0..self.rates.len()).into_par_iter().map(of_host).collect()
    }

    pub fn per_host(&self) -> Table {
        let deliveries = self.deliveries();
        let each = |unit, read: &dyn Fn(&Delivery, f64) -> f64| {
            Column::numbers(
                deliveries.iter().zip(self.rates.iter()).map(|(delivery, rates)| read(delivery, rates.speed)),
                unit,
            )
        };
        Table::of([
            ("host", self.trace.host_names()),
            ("speed", each(Unit::Plain, &|_, speed| speed)),
            ("known", each(Unit::Seconds, &|delivery, _| delivery.known)),
            ("operations", each(Unit::Plain, &|delivery, _| delivery.operations)),
            ("rate", each(Unit::Plain, &|delivery, _| delivery.operations / delivery.known)),
        ])
    }

    /// Hosts of which nothing is known are left out.
    pub fn summary(&self) -> Record {
        let deliveries = self.deliveries();
        let watched = || deliveries.iter().zip(self.rates.iter()).filter(|(delivery, _)| delivery.known > 0.0);
        let total = |read: &dyn Fn(&Delivery, f64) -> f64| {
            watched().map(|(delivery, rates)| read(delivery, rates.speed)).sum::<f64>()
        };
        let (hosts, operations) = (watched().count(), total(&|delivery, _| delivery.operations));
        let summary = self.trace.summary();
        let of_trace = |name| summary.get(name).cloned().unwrap_or(Value::Missing);
        Record::new()
            .with("hosts", Value::count(hosts))
            .with("failures", of_trace("failures"))
            .with("availability", of_trace("availability"))
            .with("operations", operations)
            .with(
                "rate",
                Value::measured(total(&|delivery, _| delivery.operations / delivery.known) / hosts as f64, Unit::Plain),
            )
            .with("speed", Value::measured(total(&|_, speed| speed) / hosts as f64, Unit::Plain))
            .with(
                "delivered",
                Value::measured(operations / total(&|delivery, speed| delivery.known * speed), Unit::Share),
            )
    }

    /// For each threshold, the share of known time in which a host worked above that share of its speed.
    pub fn time_above(&self, thresholds: &[f64]) -> Result<Vec<f64>> {
        ensure!(
            thresholds.iter().all(|x| (0.0..=1.0).contains(x)),
            "a threshold is a share of full speed, from 0 to 1"
        );
        let known: f64 = self.deliveries().iter().map(|delivery| delivery.known).sum();
        ensure!(known > 0.0, TooLittleData, "no time of the trace is known");
        let sorted = describe::sorted(thresholds);
        // By the number of thresholds that a share exceeds.
        let mut seconds_at = vec![0.0; sorted.len() + 1];
        for (host, rates) in self.rates.iter().enumerate() {
            for (seconds, rate) in self.uptimes(host).flat_map(|uptime| self.pieces(host, uptime)) {
                seconds_at[sorted.partition_point(|&threshold| threshold < (rate / rates.speed).min(1.0))] += seconds;
            }
        }
        for index in (0..sorted.len()).rev() {
            seconds_at[index] += seconds_at[index + 1];
        }
        Ok(thresholds
            .iter()
            .map(|&threshold| seconds_at[sorted.partition_point(|&other| other <= threshold)] / known)
            .collect())
    }
}

impl Object for WorkTrace {
    fn describe(&self) -> String {
        let operations = self.deliveries().iter().map(|delivery| delivery.operations).sum();
        let hosts = words::count(self.rates.len(), "host");
        format!("{} operations on {hosts} {}", readable::number(operations), self.trace.window().describe())
    }

    fn contents(&self) -> Value {
        self.summary().into()
    }
}
