//! When failures strike a job that runs on some of a trace's hosts. A node that fails is replaced at once by one
//! that is up, so the job only restarts.

use std::collections::BTreeSet;

use super::availability::{Change, Turn};
use crate::context::Result;
use crate::model::blocks::{self, BLOCKS};
use crate::trace::Trace;

/// From the trace's `time` on, the job's own clock runs at `pace`, starting from `reading`.
#[derive(Debug, Clone, Copy)]
struct Tick {
    time: f64,
    reading: f64,
    pace: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Strike {
    /// By the job's own clock.
    pub at: f64,
    pub block: usize,
}

/// A trace as a job of some size meets it.
///
/// The job has a clock of its own. It stands while fewer hosts are watched than the job has nodes. While enough are
/// watched but too few are up, it slows in proportion, so that the job still meets the failures of all its nodes.
pub struct Fleet<'a> {
    trace: &'a Trace,
    nodes: usize,
    pub changes: Vec<Change>,
    clock: Vec<Tick>,
    /// The job's seconds in each block.
    pub time: [f64; BLOCKS],
}

impl<'a> Fleet<'a> {
    pub fn of(trace: &'a Trace, nodes: usize) -> Result<Self> {
        let (counts, window) = (trace.down_count(None)?, trace.window());
        let (times, down, up) = (counts.numbers("time")?, counts.numbers("down")?, counts.numbers("up")?);
        let (mut clock, mut time, mut reading) = (Vec::<Tick>::new(), [0.0; BLOCKS], 0.0);
        for row in 0..counts.len() {
            let pace = if up[row] + down[row] >= nodes as f64 { (up[row] / nodes as f64).min(1.0) } else { 0.0 };
            if clock.last().is_none_or(|last| last.pace != pace) {
                clock.push(Tick { time: times[row], reading, pace });
            }
            let end = times.get(row + 1).copied().unwrap_or(window.to);
            blocks::pieces(window, times[row], end).for_each(|(block, length)| time[block] += pace * length);
            reading += pace * (end - times[row]);
        }
        Ok(Self { trace, nodes, changes: Change::all_of(trace), clock, time })
    }

    /// The job's clock at this time, if it was running just before.
    fn reading_at(&self, time: f64) -> Option<f64> {
        let tick = self.clock[..self.clock.partition_point(|tick| tick.time < time)].last()?;
        (tick.pace > 0.0).then_some(tick.reading + tick.pace * (time - tick.time))
    }

    /// The job holds the hosts of lowest rank among those that are up. Failures at one instant strike it once.
    pub fn strikes(&self, ranks: &[u32]) -> Vec<Strike> {
        let (mut held, mut idle, mut strikes) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for instant in self.changes.chunk_by(|a, b| a.time == b.time) {
            // By rank and not by membership, since a log can leave a gap between an uptime and its failure.
            let last_held = held.last().copied().filter(|_| held.len() == self.nodes).unwrap_or(u32::MAX);
            if instant.iter().any(|change| change.turn == Turn::Fails && ranks[change.host as usize] <= last_held) {
                let (time, window) = (instant[0].time, self.trace.window());
                strikes.extend(self.reading_at(time).map(|at| Strike { at, block: blocks::block_at(window, time) }));
            }
            for change in instant {
                let rank = ranks[change.host as usize];
                if !change.turn.is_up() {
                    if !idle.remove(&rank) && held.remove(&rank) {
                        held.extend(idle.pop_first());
                    }
                } else if held.len() == self.nodes && held.last() < Some(&rank) {
                    idle.insert(rank);
                } else {
                    held.insert(rank);
                    idle.extend(if held.len() > self.nodes { held.pop_last() } else { None });
                }
            }
        }
        strikes
    }
}
