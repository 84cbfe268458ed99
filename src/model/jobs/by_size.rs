//! How long jobs of each size run before a node kills them.

use std::collections::BTreeMap;

use super::log::{JobLog, Outcome, size_class};
use crate::context::{Result, ensure, words};
use crate::data::{Record, Table, Unit, Value};
use crate::stats::describe;
use crate::stats::hypothesis::student_critical;
use crate::stats::poisson_interval;
use crate::stats::special::normal_critical;
use crate::trace::PERIODS;

const COLUMNS: [&str; 9] = ["size", "nodes", "jobs", "killed", "runtime", "mttf", "low", "high", "predicted"];

#[derive(Debug, Default)]
struct Size {
    jobs: usize,
    node_time: f64,
    killed: [usize; PERIODS],
    runtime: [f64; PERIODS],
}

impl Size {
    /// How many times more the kills vary from period to period than independent ones would, as they do when one
    /// fault kills many jobs. It is raised for its own uncertainty.
    fn dispersion(&self, level: f64) -> Result<f64> {
        let (killed, runtime) = (self.killed.iter().sum::<usize>() as f64, describe::sum(&self.runtime));
        let periods = self.runtime.iter().filter(|&&time| time > 0.0).count();
        if killed == 0.0 || periods < 2 {
            return Ok(1.0);
        }
        let shares = self.runtime.map(|time| time / runtime);
        let squares: f64 =
            shares.iter().zip(self.killed).map(|(share, own)| (own as f64 - share * killed).powi(2)).sum();
        let if_poisson = killed * shares.iter().map(|share| share * (1.0 - share)).sum::<f64>();
        let for_uncertainty = (student_critical(level, (periods - 1) as f64)? / normal_critical(level)).powi(2);
        Ok(1.0 + (squares / if_poisson - 1.0).max(0.0) * for_uncertainty)
    }
}

/// A job that ended in any other way, or is still running, is censored: its time counts, but no failure does.
pub fn mttf_by_size(log: &JobLog, level: f64) -> Result<Table> {
    let tasks = log.table.numbers("tasks")?;
    let first = describe::min(&log.starts);
    let length = ((describe::max(&log.ends) - first) / PERIODS as f64).max(f64::MIN_POSITIVE);
    let period_of = |time: f64| (((time - first) / length) as usize).min(PERIODS - 1);
    let mut sizes: BTreeMap<u32, Size> = BTreeMap::new();
    for (job, &nodes) in tasks.iter().enumerate() {
        ensure!((1.0..1e9).contains(&nodes), "`tasks` in row {job} must be a number of nodes");
        let (size, start, end) = (sizes.entry(size_class(nodes as usize)).or_default(), log.starts[job], log.ends[job]);
        size.jobs += 1;
        size.node_time += nodes * (end - start);
        size.killed[period_of(end)] += usize::from(log.outcomes[job] == Outcome::Killed);
        let mut from = start;
        for period in period_of(start)..period_of(end) {
            let edge = (first + (period + 1) as f64 * length).clamp(from, end);
            size.runtime[period] += edge - from;
            from = edge;
        }
        size.runtime[period_of(end)] += end - from;
    }

    let node_time: f64 = sizes.values().map(|size| size.node_time).sum();
    let mttf_of_one_node = node_time / log.with_outcome(Outcome::Killed).count() as f64;
    let row = |(&class, size): (&u32, &Size)| {
        let (killed, runtime) = (size.killed.iter().sum::<usize>(), describe::sum(&size.runtime));
        let [fewest, most] = poisson_interval(killed, size.dispersion(level)?, level)?;
        let nodes = size.node_time / runtime;
        let estimate = |time: f64| Value::measured(if time.is_finite() { time } else { f64::NAN }, Unit::Seconds);
        let cells = [
            label(class).into(),
            Value::measured(nodes, Unit::Plain),
            Value::count(size.jobs),
            Value::count(killed),
            Value::seconds(runtime),
            estimate(runtime / killed as f64),
            estimate(runtime / most),
            estimate(runtime / fewest),
            estimate(mttf_of_one_node / nodes),
        ];
        Ok(COLUMNS.into_iter().zip(cells).collect::<Record>())
    };
    Ok(Table::with_columns(&COLUMNS, &sizes.iter().map(row).collect::<Result<Vec<_>>>()?))
}

fn label(class: u32) -> String {
    let most = 1_usize << class;
    let [least, most] = [most / 2 + 1, most].map(|nodes| words::grouped(&nodes.to_string()));
    if least == most { most } else { format!("{least} to {most}") }
}
