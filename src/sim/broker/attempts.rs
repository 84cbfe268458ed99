//! The table of every attempt at a task.

use crate::data::{Column, Table, Text, Unit};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Failed,
    Cancelled,
}

#[derive(Debug, Clone, Copy)]
pub struct PastAttempt {
    pub job: usize,
    pub task: u64,
    pub cluster: usize,
    pub node: u32,
    pub is_copy: bool,
    pub span: [f64; 2],
    pub work: f64,
    pub ending: Ending,
}

pub fn table(mut attempts: Vec<PastAttempt>) -> Table {
    attempts.sort_by(|a, b| (a.job, a.task).cmp(&(b.job, b.task)).then(a.span[0].total_cmp(&b.span[0])));
    let numbers = |unit, read: &dyn Fn(&PastAttempt) -> f64| Column::numbers(attempts.iter().map(read), unit);
    let endings = ["finished", "failed", "cancelled"].map(Text::from);
    Table::of([
        ("job", numbers(Unit::Integer, &|attempt| attempt.job as f64)),
        ("task", numbers(Unit::Integer, &|attempt| attempt.task as f64)),
        ("cluster", numbers(Unit::Integer, &|attempt| attempt.cluster as f64)),
        ("node", numbers(Unit::Integer, &|attempt| attempt.node.into())),
        ("copy", Column::Flags(attempts.iter().map(|attempt| attempt.is_copy).collect())),
        ("start", numbers(Unit::Seconds, &|attempt| attempt.span[0])),
        ("end", numbers(Unit::Seconds, &|attempt| attempt.span[1])),
        ("work", numbers(Unit::Seconds, &|attempt| attempt.work)),
        ("outcome", Column::texts(attempts.iter().map(|attempt| endings[attempt.ending as usize].clone()))),
    ])
}
