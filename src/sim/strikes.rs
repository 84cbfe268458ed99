//! When failures strike a job that runs on some of a trace's hosts. A node that fails is replaced at once by one
//! that is up, so the job only restarts.

use super::availability::{Change, Turn};
use super::lowest_ranks::LowestRanks;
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

    /// The job holds the hosts of lowest rank among those that are up. Failures at one instant strike it once.
    pub fn strikes(&self, ranks: &[u32]) -> Vec<Strike> {
        let (mut up, mut strikes, mut ticks_before) = (LowestRanks::new(self.nodes, ranks.len()), Vec::new(), 0);
        let (mut instant, mut last_held, mut is_struck) = (f64::NAN, 0, false);
        for &Change { time, host, turn } in &self.changes {
            if time != instant {
                // By rank and not by membership, since a log can leave a gap between an uptime and its failure.
                (instant, last_held, is_struck) = (time, up.last_held(), false);
            }
            let rank = ranks[host as usize];
            if (turn == Turn::Fails) & (rank <= last_held) & !is_struck {
                is_struck = true;
                ticks_before += self.clock[ticks_before..].iter().take_while(|tick| tick.time < time).count();
                if let Some(tick) = self.clock[..ticks_before].last().filter(|tick| tick.pace > 0.0) {
                    let at = tick.reading + tick.pace * (time - tick.time);
                    strikes.push(Strike { at, block: blocks::block_at(self.trace.window(), time) });
                }
            }
            up.set(rank, turn.is_up());
        }
        strikes
    }
}
