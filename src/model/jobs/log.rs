//! The columns of a table of jobs, as the models read them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::context::{Result, bail, ensure};
use crate::data::{Column, Table, Text, Value, Vector};

/// Jobs that end within this many seconds of each other may have ended for one reason.
pub const TOGETHER: f64 = 60.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Running,
    /// It completed, or used all of its time.
    Finished,
    /// By a node.
    Killed,
    /// Usually by a fault of its own, but Slurm cannot tell.
    Failed,
    /// Cancelled, pre-empted or out of memory.
    Stopped,
}

impl Outcome {
    fn of(state: &str) -> Self {
        match state {
            "COMPLETED" | "TIMEOUT" => Self::Finished,
            "NODE_FAIL" | "BOOT_FAIL" => Self::Killed,
            "FAILED" | "REQUEUED" => Self::Failed,
            _ => Self::Stopped,
        }
    }
}

#[derive(Debug)]
pub struct JobLog {
    pub(super) table: Table,
    pub(super) starts: Vector,
    /// A running job's is the last time that it was seen.
    pub(super) ends: Vec<f64>,
    pub(super) outcomes: Vec<Outcome>,
}

impl JobLog {
    /// By the jobs' states alone.
    pub fn by_state(table: &Table) -> Result<Self> {
        ensure!(
            ["state", "start", "end"].iter().all(|name| table.find(name).is_some()),
            "the jobs need the columns `state`, `start` and `end`, which `read_jobs` takes from the output of sacct; a \
             log in the Standard Workload Format does not say which jobs a node killed"
        );
        let (starts, logged_ends, states) = (table.numbers("start")?, table.numbers("end")?, texts(table, "state")?);
        let runtimes = table.find("runtime").map(|_| table.numbers("runtime")).transpose()?;
        let (mut ends, mut outcomes) = (logged_ends.to_vec(), Vec::with_capacity(table.len()));
        for (row, end) in ends.iter_mut().enumerate() {
            outcomes.push(if end.is_nan() { Outcome::Running } else { Outcome::of(&states[row]) });
            if end.is_nan() {
                *end = starts[row] + runtimes.as_ref().map_or(f64::NAN, |runtimes| runtimes[row]);
            }
            ensure!(
                starts[row] <= *end && (*end - starts[row]).is_finite(),
                "the job in row {row} needs a `start`, and an `end` after it or the `runtime` so far"
            );
        }
        Ok(Self { table: table.clone(), starts, ends, outcomes })
    }

    /// As the log would have stood at `until`. A column `killed` outranks the states.
    pub fn new(table: &Table, until: f64) -> Result<Self> {
        let starts = table.find("start").map(|_| table.numbers("start")).transpose()?.unwrap_or_default();
        let started = Vec::from_iter((0..starts.len()).filter(|&row| starts[row] < until || starts[row].is_nan()));
        let mut log = Self::by_state(&if started.len() < starts.len() { table.pick(&started) } else { table.clone() })?;
        let killed = log.table.find("killed").map(|_| log.table.numbers("killed")).transpose()?;
        for (row, (outcome, end)) in log.outcomes.iter_mut().zip(&mut log.ends).enumerate() {
            *outcome = match killed.as_ref().map(|killed| killed[row] > 0.0) {
                _ if *end > until => Outcome::Running,
                Some(true) => Outcome::Killed,
                Some(false) if *outcome == Outcome::Killed => Outcome::Stopped,
                _ => *outcome,
            };
            *end = end.min(until);
        }
        Ok(log)
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn with_outcome(&self, outcome: Outcome) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).filter(move |&job| self.outcomes[job] == outcome)
    }

    pub(super) fn in_order_of_start(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.len());
        order.sort_by(|&a, &b| self.starts[a].total_cmp(&self.starts[b]));
        order
    }

    /// Numbers the values of a column from 0. Without the column, all jobs have the same.
    pub(super) fn codes(&self, name: &str) -> Vec<u32> {
        let Some(column) = self.table.find(name) else { return vec![0; self.len()] };
        let mut codes: FxHashMap<String, u32> = FxHashMap::default();
        let code = |cell: Value| {
            let next = codes.len() as u32;
            *codes.entry(cell.plain_text()).or_insert(next)
        };
        column.cells().map(code).collect()
    }
}

pub(super) fn texts(table: &Table, name: &str) -> Result<Arc<[Text]>> {
    match table.column(name)? {
        Column::Texts(texts) => Ok(texts.clone()),
        _ if table.is_empty() => Ok(Arc::default()),
        _ => bail!("column `{name}` must hold text in every row"),
    }
}

/// 0 for one node, 1 for two, 2 for three or four, 3 for up to eight, and so on.
pub(super) fn size_class(nodes: usize) -> u32 {
    nodes.next_power_of_two().ilog2()
}
