//! Usage as tables.

use rayon::prelude::*;

use super::{Probes, Usage, mean_of_present};
use crate::context::Result;
use crate::data::{Column, MOST_VALUES, Record, Table, Text, Unit, Value, Vector, check_size};
use crate::stats::describe;

impl Usage {
    pub fn host_names(&self) -> Column {
        Column::texts(self.hosts.iter().map(|probes| probes.host.clone()))
    }

    /// The positions of a host's probes that count.
    fn watched_probes<'a>(&'a self, probes: &'a Probes) -> impl Iterator<Item = usize> + 'a {
        (0..probes.times.len()).filter(|&index| self.is_watched(probes.times[index]))
    }

    fn count_watched(&self, probes: &Probes) -> usize {
        if self.is_always_watched() { probes.times.len() } else { self.watched_probes(probes).count() }
    }

    /// A resource's values for these hosts in turn.
    pub fn series(&self, hosts: &[Probes], resource: usize) -> Vector {
        hosts
            .iter()
            .flat_map(|probes| self.watched_probes(probes).map(|index| probes.values[resource][index]))
            .collect()
    }

    /// A row for each resource.
    pub fn summary(&self) -> Table {
        let probes: usize = self.hosts.iter().map(|probes| self.count_watched(probes)).sum();
        let row = |(resource, name): (usize, &Text)| {
            let series = || self.hosts.iter().map(|probes| &probes.values[resource]);
            let present = |values: &[f64]| values.iter().filter(|x| !x.is_nan()).count();
            let samples: usize = series().map(|values| present(values)).sum();
            let totals: Vec<f64> = series().map(|values| values.iter().filter(|x| !x.is_nan()).sum()).collect();
            let extreme = |of: fn(&[f64]) -> f64| {
                if samples > 0 { of(&Vec::from_iter(series().map(|values| of(values)))) } else { f64::NAN }
            };
            Record::new()
                .with("resource", name.clone())
                .with("samples", Value::count(samples))
                .with("lost", Value::Number((probes - samples) as f64 / probes as f64, Unit::Share))
                .with("mean", describe::sum(&totals) / samples as f64)
                .with("min", extreme(describe::min))
                .with("max", extreme(describe::max))
        };
        Table::from_rows(&self.resources.par_iter().enumerate().map(row).collect::<Vec<_>>())
    }

    pub fn per_host(&self) -> Result<Table> {
        let each = |unit, read: &(dyn Fn(&Probes) -> f64 + Sync)| {
            Column::numbers(self.hosts.par_iter().map(read).collect::<Vec<_>>(), unit)
        };
        let lost = |probes: &Probes| {
            let is_lost = |&index: &usize| probes.values.iter().all(|values| values[index].is_nan());
            self.watched_probes(probes).filter(is_lost).count() as f64 / self.count_watched(probes) as f64
        };
        let mut columns: Vec<(Text, Column)> = vec![
            ("host".into(), self.host_names()),
            ("start".into(), each(self.time_unit(), &|probes| probes.times[0])),
            ("end".into(), each(self.time_unit(), &|probes| self.edge(probes, probes.times.len()))),
            ("probes".into(), each(Unit::Count, &|probes| self.count_watched(probes) as f64)),
            ("lost".into(), each(Unit::Share, &lost)),
        ];
        for (resource, name) in self.resources.iter().enumerate() {
            let means = each(Unit::Plain, &|probes| mean_of_present(&probes.values[resource]));
            columns.push((format!("mean_{name}").into(), means));
            if self.hosts.iter().any(|probes| !probes.capacities[resource].is_nan()) {
                columns.push((
                    format!("capacity_{name}").into(),
                    each(Unit::Plain, &|probes| probes.capacities[resource]),
                ));
            }
        }
        Table::new(columns)
    }

    /// A row for each probe, lost ones included.
    pub fn samples(&self) -> Result<Table> {
        let rows: usize = self.hosts.iter().map(|probes| probes.times.len()).sum();
        check_size(rows as f64 * (self.resources.len() + 2) as f64, MOST_VALUES, "cells")?;
        let hosts = self.hosts.iter().flat_map(|probes| self.watched_probes(probes).map(|_| probes.host.clone()));
        let times = self.hosts.iter().flat_map(|probes| self.watched_probes(probes).map(|index| probes.times[index]));
        let column =
            |(resource, name): (usize, &Text)| (name.clone(), Column::Numbers(self.series(&self.hosts, resource)));
        let values = self.resources.iter().enumerate().map(column);
        let keys = [("host".into(), Column::texts(hosts)), ("time".into(), Column::numbers(times, self.time_unit()))];
        Table::new(keys.into_iter().chain(values).collect())
    }
}
