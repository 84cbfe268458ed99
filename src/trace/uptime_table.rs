//! A trace as the rows that a regression of lifetimes takes.

use super::summary::{NO_CAUSE, column_name};
use super::usage::{Probes, Usage};
use super::{Interval, State, Trace};
use crate::context::{Result, ensure, interrupt, warn, words};
use crate::data::{Column, MOST_VALUES, Table, Text, Unit, check_size};

/// An uptime, or the part of one in which the usage stays the same.
struct Row {
    host: usize,
    uptime_start: f64,
    part: Interval,
    previous_failures: usize,
    /// The host's probe that holds, if any does.
    probe: Option<usize>,
}

impl Trace {
    /// With a `cause`, only its failures count as `failed`.
    pub(crate) fn uptime_table(&self, cause: Option<&str>, usage: Option<&Usage>) -> Result<Table> {
        let cause = self.cause_named(cause)?;
        let probes = usage.map_or_else(|| Ok(vec![None; self.hosts.len()]), |usage| self.probes_by_host(usage))?;
        let rows = self.uptime_rows(usage, &probes)?;

        let numbers = |unit, read: &dyn Fn(&Row) -> f64| Column::numbers(rows.iter().map(read), unit);
        let flags = |read: &dyn Fn(&Interval) -> bool| Column::Flags(rows.iter().map(|row| read(&row.part)).collect());
        let since_start = |row: &Row, end| self.length_of(&Interval { start: row.uptime_start, end, ..row.part });
        let (no_failure, no_cause): (Text, Text) = ("".into(), NO_CAUSE.into());
        let cause_of = |row: &Row| match row.part.end_seen {
            true => self.cause_of(&row.part).unwrap_or(&no_cause).clone(),
            false => no_failure.clone(),
        };
        let mut table = Table::of([
            ("host", Column::texts(rows.iter().map(|row| self.hosts[row.host].name.clone()))),
            ("start", numbers(self.time_unit(), &|row| row.part.start)),
            ("end", numbers(self.time_unit(), &|row| row.part.end)),
            ("length", numbers(Unit::Seconds, &|row| self.length_of(&row.part))),
            ("failed", flags(&|part| part.end_seen && cause.is_none_or(|cause| cause == part.cause))),
            ("cause", Column::texts(rows.iter().map(cause_of))),
            ("previous_failures", numbers(Unit::Count, &|row| row.previous_failures as f64)),
            ("start_seen", flags(&|part| part.start_seen)),
        ]);
        let hosts: Vec<usize> = rows.iter().map(|row| row.host).collect();
        if usage.is_some() {
            table = table.with_column("entry", numbers(Unit::Seconds, &|row| since_start(row, row.part.start)))?;
            table = table.with_column("age", numbers(Unit::Seconds, &|row| since_start(row, row.part.end)))?;
        }
        for (name, column) in self.attributes.columns() {
            table = table.with_column(&column_name(name, table.names()), column.pick(&hosts))?;
        }
        for (resource, name) in usage.iter().flat_map(|usage| usage.resources()).enumerate() {
            let value = |row: &Row| Some(probes[row.host]?.values[resource][row.probe?]);
            let name = if table.find(name).is_some() { format!("usage.{name}") } else { name.to_string() };
            table = table.with_column(&name, numbers(Unit::Plain, &|row| value(row).unwrap_or(f64::NAN)))?;
        }
        Ok(table)
    }

    fn probes_by_host<'a>(&self, usage: &'a Usage) -> Result<Vec<Option<&'a Probes>>> {
        let (own, other) = (self.window, usage.window());
        ensure!(
            own.from < other.to && other.from < own.to,
            "the usage and the trace cover different times: the usage runs {}, and the trace {}",
            other.describe(),
            own.describe()
        );
        let find = |name| usage.hosts().binary_search_by(|probes| probes.host.cmp(name)).ok();
        let probes: Vec<_> = self.hosts.iter().map(|host| find(&host.name).map(|at| &usage.hosts()[at])).collect();
        let lacking = self.hosts.iter().zip(&probes).filter(|(_, probes)| probes.is_none());
        let lacking: Vec<&Text> = lacking.map(|(host, _)| &host.name).collect();
        ensure!(lacking.len() < probes.len(), "the usage has none of the trace's hosts; their names must be the same");
        if !lacking.is_empty() {
            warn(format!("there is no usage for {}: {}", words::count(lacking.len(), "host"), words::list(lacking)));
        }
        Ok(probes)
    }

    fn uptime_rows(&self, usage: Option<&Usage>, probes: &[Option<&Probes>]) -> Result<Vec<Row>> {
        let width = 10 + self.attributes.names().count() + usage.map_or(0, |usage| usage.resources().len());
        let mut rows = Vec::new();
        for (host, own) in self.hosts.iter().enumerate() {
            interrupt::check()?;
            let changes = usage.zip(probes[host]).map(|(usage, probes)| changes(usage, probes)).unwrap_or_default();
            let mut previous_failures = 0;
            for interval in own.intervals() {
                previous_failures += usize::from(interval.is_failure());
                if interval.state != State::Up {
                    continue;
                }
                // A probe at the very instant of a failure came too late to explain it.
                let passed = changes.partition_point(|&(time, _)| time <= interval.start);
                let probe = changes[..passed].last().and_then(|&(_, probe)| probe);
                let mut row = Row { host, uptime_start: interval.start, part: interval, previous_failures, probe };
                for &(time, probe) in changes[passed..].iter().take_while(|(time, _)| *time < interval.end) {
                    rows.push(Row { part: Interval { end: time, end_seen: false, ..row.part }, ..row });
                    (row.part.start, row.probe) = (time, probe);
                }
                rows.push(row);
            }
            check_size(rows.len() as f64 * width as f64, MOST_VALUES, "cells")?;
        }
        Ok(rows)
    }
}

/// When any resource takes a new value, and the probe that has it. After the last probe there is none.
fn changes(usage: &Usage, probes: &Probes) -> Vec<(f64, Option<usize>)> {
    let differ = |a: f64, b: f64| a != b && !(a.is_nan() && b.is_nan());
    let is_new = |&at: &usize| at == 0 || probes.values.iter().any(|values| differ(values[at - 1], values[at]));
    let count = probes.times.len();
    let changes = (0..count).filter(is_new).map(|at| (probes.times[at], Some(at)));
    changes.chain([(usage.edge(probes, count), None)]).collect()
}
