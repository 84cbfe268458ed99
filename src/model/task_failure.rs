//! The chance that a task outlasts the interval in which it starts, by random incidence.

use crate::context::{Result, ensure};
use crate::stats::describe;

#[derive(Debug)]
pub struct TaskFailure {
    sorted: Vec<f64>,
    /// The total of the lengths before each position, and of all.
    totals: Vec<f64>,
}

impl TaskFailure {
    pub fn new(lengths: &[f64]) -> Result<Self> {
        describe::require_finite(lengths, 1)?;
        let sorted = describe::sorted(lengths);
        ensure!(sorted[0] >= 0.0, "a length cannot be negative");
        ensure!(sorted[sorted.len() - 1] > 0.0, "every length is 0, so no task could start");
        let mut totals = vec![0.0];
        sorted.iter().for_each(|length| totals.push(totals[totals.len() - 1] + length));
        Ok(Self { sorted, totals })
    }

    /// A start is uniform over all the lengths together, and fails in the last `size` of each.
    pub fn rate(&self, size: f64) -> Result<f64> {
        ensure!(size >= 0.0, "a task's size cannot be negative");
        let (shorter, all) = (self.sorted.partition_point(|&length| length <= size), self.sorted.len());
        let doomed = self.totals[shorter] + if shorter < all { (all - shorter) as f64 * size } else { 0.0 };
        Ok((doomed / self.totals[all]).min(1.0))
    }
}
