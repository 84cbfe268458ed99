//! One job that any number of nodes can work on at once.

use rand::RngExt;
use rayon::prelude::*;

use super::Cluster;
use super::availability::Uptime;
use super::behaviour::{Nodes, check_failures};
use super::loser_tree::LoserTree;
use crate::context::progress::Progress;
use crate::context::{Result, ensure};
use crate::data::{MOST_VALUES, Unit, Vector, check_size};
use crate::stats::Stream;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Split {
    /// The job ends when the nodes' summed uptime reaches its work.
    Fluid,
    /// Each node gets an equal part, and the job waits for the slowest.
    Static,
}

#[derive(Debug)]
pub struct DivisibleJob {
    pub cluster: Cluster,
    pub work: f64,
    pub split: Split,
}

impl DivisibleJob {
    /// The completion times of independent runs, each from nodes in equilibrium.
    pub fn simulate(&self, runs: usize, stream: Stream) -> Result<Vector> {
        check_size(runs as f64, MOST_VALUES, "runs")?;
        check_failures(runs as f64 * self.work * self.cluster.behaviour.failure_rate())?;
        let progress = Progress::start("simulating runs", runs as u64);
        let run = |index: usize| {
            progress.advance(1)?;
            let phase = stream.child(0).rng(index).random();
            let (nodes, uptimes) =
                Nodes::start(&self.cluster.behaviour, self.cluster.nodes, &mut stream.rng(index), phase);
            if self.split == Split::Fluid { self.shared(nodes, uptimes) } else { self.in_equal_parts(nodes, uptimes) }
        };
        Ok(Vector::new((0..runs).into_par_iter().map(run).collect::<Result<_>>()?, Unit::Seconds))
    }

    fn shared(&self, mut nodes: Nodes, mut uptimes: Vec<Uptime>) -> Result<f64> {
        let mut is_up: Vec<bool> = uptimes.iter().map(|uptime| uptime.from == 0.0).collect();
        let mut changes =
            LoserTree::new(uptimes.iter().map(|uptime| if uptime.from == 0.0 { uptime.until } else { uptime.from }));
        let (mut now, mut left, mut working) = (0.0, self.work, is_up.iter().filter(|&&up| up).count() as f64);
        loop {
            let node = changes.soonest();
            let change = if is_up[node] { uptimes[node].until } else { uptimes[node].from }.max(now);
            if working * (change - now) >= left {
                return Ok(now + left / working);
            }
            (left, now) = (left - working * (change - now), change);
            if is_up[node] {
                uptimes[node] = nodes.after(node, uptimes[node].until)?;
            }
            is_up[node] = !is_up[node];
            working += if is_up[node] { 1.0 } else { -1.0 };
            changes.postpone(if is_up[node] { uptimes[node].until } else { uptimes[node].from });
        }
    }

    fn in_equal_parts(&self, mut nodes: Nodes, uptimes: Vec<Uptime>) -> Result<f64> {
        let mut slowest = 0.0_f64;
        for (node, mut uptime) in uptimes.into_iter().enumerate() {
            let mut left = self.work / self.cluster.nodes as f64;
            while uptime.from + left > uptime.until {
                left -= uptime.until - uptime.from;
                uptime = nodes.after(node, uptime.until)?;
            }
            slowest = slowest.max(uptime.from + left);
        }
        ensure!(slowest.is_finite(), "a node is never up, so its part of the job would never end");
        Ok(slowest)
    }
}
