//! Each record's mean at each point, and its change from a baseline in pairs of equal seed.

use super::folder::Sweep;
use super::gather::{Gathered, Headings};
use crate::context::Result;
use crate::data::{Column, Table, Unit, Value};
use crate::stats::hypothesis::{mean_interval, share_interval};
use crate::stats::{DEFAULT_LEVEL, describe};

/// NaN where there are too few values.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub n: usize,
    pub mean: f64,
    pub interval: [f64; 2],
    pub sd: f64,
}

impl Estimate {
    fn of(values: impl Iterator<Item = f64>, are_flags: bool) -> Self {
        let xs: Vec<f64> = values.filter(|x| !x.is_nan()).collect();
        let unknown = Self { n: xs.len(), mean: f64::NAN, interval: [f64::NAN; 2], sd: f64::NAN };
        match xs[..] {
            [] => unknown,
            [only] => Self { mean: only, ..unknown },
            [first, ..] if !are_flags && xs.iter().all(|&x| x == first) => {
                Self { mean: first, interval: [first; 2], sd: 0.0, ..unknown }
            }
            _ => {
                let mean = describe::mean(&xs);
                let interval = match are_flags {
                    true => share_interval(mean, xs.len(), DEFAULT_LEVEL),
                    false => mean_interval(&xs, DEFAULT_LEVEL).unwrap_or(unknown.interval),
                };
                Self { mean, interval, sd: describe::variance(&xs).sqrt(), ..unknown }
            }
        }
    }
}

/// A record of numbers or flags.
#[derive(Debug)]
pub struct Measure {
    pub name: String,
    pub unit: Unit,
    /// For each point.
    pub levels: Vec<Estimate>,
    pub changes: Vec<Estimate>,
}

impl Measure {
    pub fn differs_between_points(&self) -> bool {
        let mut means = self.levels.iter().map(|level| level.mean).filter(|mean| !mean.is_nan());
        means.next().is_some_and(|first| means.any(|mean| mean != first))
    }

    pub fn differs_between_reps(&self) -> bool {
        self.levels.iter().any(|level| level.sd > 0.0)
    }
}

#[derive(Debug)]
pub struct Summary {
    pub measures: Vec<Measure>,
    /// The axis whose first value is the baseline: the last that is not of numbers, or else the last.
    pub compared: Option<usize>,
}

impl Summary {
    pub fn of(sweep: &Sweep, gathered: &Gathered) -> Self {
        let varied = || (0..gathered.axes.len()).rev().filter(|&axis| gathered.axes[axis].len() > 1);
        let compared = varied().find(|&axis| !matches!(gathered.axes[axis], Column::Numbers(_))).or(varied().next());
        let mut summary = Self { measures: Vec::new(), compared };
        let measures = gathered.records.entries.iter().filter_map(|(name, cells)| summary.measure(sweep, name, cells));
        summary.measures = measures.collect();
        summary
    }

    /// The point that this one is compared with, unless it is a baseline itself.
    pub fn baseline(&self, sweep: &Sweep, point: usize) -> Option<usize> {
        let axis = self.compared?;
        Some(point - sweep.plan.position(point, axis) * sweep.plan.stride(axis)).filter(|&baseline| baseline != point)
    }

    fn measure(&self, sweep: &Sweep, name: &str, cells: &[Value]) -> Option<Measure> {
        let are_flags = cells.iter().any(|cell| matches!(cell, Value::Flag(_)));
        let number = |cell: &Value| match cell {
            Value::Flag(flag) => Some(f64::from(*flag)),
            Value::Number(x, _) if !are_flags => Some(*x),
            Value::Missing => Some(f64::NAN),
            _ => None,
        };
        let values: Vec<f64> = cells.iter().map(number).collect::<Option<_>>()?;
        let unit = cells.iter().find_map(|cell| match cell {
            Value::Flag(_) => Some(Unit::Share),
            Value::Number(_, unit) => Some(unit.averaged()),
            _ => None,
        })?;
        let at: Vec<&[f64]> = values.chunks(sweep.plan.reps).collect();
        let change = |point: usize| {
            let baseline = self.baseline(sweep, point).map_or(&[][..], |baseline| at[baseline]);
            Estimate::of(at[point].iter().zip(baseline).map(|(x, base)| x - base), false)
        };
        Some(Measure {
            name: name.into(),
            unit,
            levels: at.iter().map(|reps| Estimate::of(reps.iter().copied(), are_flags)).collect(),
            changes: (0..at.len()).map(change).collect(),
        })
    }

    /// A row for each point and record.
    pub fn table(&self, sweep: &Sweep, gathered: &Gathered) -> Result<Table> {
        let all = (0..sweep.plan.points()).flat_map(|point| self.measures.iter().map(move |measure| (point, measure)));
        let rows: Vec<(usize, &Measure)> = all.collect();
        let mut columns = gathered.coordinates(sweep, &rows.iter().map(|(point, _)| *point).collect::<Vec<_>>());
        let mut names = Headings::of(&columns);
        let mut add = |name: &str, column: Column| columns.push((names.claim(name, "summary"), column));
        let numbers = |read: fn(&Estimate, &Estimate) -> f64| {
            let values = rows.iter().map(|(point, measure)| read(&measure.levels[*point], &measure.changes[*point]));
            Column::numbers(values, Unit::Plain)
        };
        add("record", Column::texts(rows.iter().map(|(_, measure)| measure.name.as_str())));
        add("runs", numbers(|level, _| level.n as f64));
        add("mean", numbers(|level, _| level.mean));
        add("low", numbers(|level, _| level.interval[0]));
        add("high", numbers(|level, _| level.interval[1]));
        add("sd", numbers(|level, _| level.sd));
        let against = |(point, _): &(usize, &Measure)| {
            let axis = self.baseline(sweep, *point).and(self.compared).map(|axis| &sweep.plan.axes[axis]);
            axis.map(|axis| format!("{}={}", axis.name, axis.values[0])).unwrap_or_default()
        };
        add("against", Column::texts(rows.iter().map(against)));
        add("change", numbers(|_, change| change.mean));
        add("change_low", numbers(|_, change| change.interval[0]));
        add("change_high", numbers(|_, change| change.interval[1]));
        Table::new(columns)
    }
}
