//! One cluster's queue, while tasks are neither placed, moved nor copied. Jobs go first in, first out, so nothing that
//! comes later can delay one: each is simulated to its end as it arrives, and no list of events is needed.

use super::service::{AfterOutage, Served, Service};
use super::workload::{Job, Workload};
use crate::context::{Result, bail, ensure};
use crate::data::readable;
use crate::sim::behaviour::Nodes;
use crate::sim::loser_tree::LoserTree;
use crate::sim::{Cluster, Uptime};
use crate::stats::Stream;

pub enum Scheduler<'a> {
    Pinned(Pinned<'a>),
    Fluid { capacity: f64, free_at: f64 },
}

impl<'a> Scheduler<'a> {
    pub fn new(cluster: &'a Cluster, service: Service, stream: Stream, phase: f64) -> Self {
        let Service::Pinned(after_outage) = service else {
            return Self::Fluid { capacity: cluster.capacity(), free_at: 0.0 };
        };
        let (nodes, free) = Nodes::start(&cluster.behaviour, cluster.nodes, &mut stream.rng(0), phase);
        Self::Pinned(Pinned { order: LoserTree::new(free.iter().map(|uptime| uptime.from)), nodes, free, after_outage })
    }

    pub fn serve(&mut self, workload: &Workload, job: &Job) -> Result<Served> {
        let served = match self {
            Self::Pinned(pinned) => {
                let mut served =
                    Served { dispatch: [f64::INFINITY, job.arrival], finish: job.arrival, ..Served::default() };
                served.work = workload.each_task(job, |runtime| pinned.run(job.arrival, runtime, &mut served))?;
                Served { wasted: served.lost, ..served }
            }
            Self::Fluid { capacity, free_at } => {
                let (start, work) = (job.arrival.max(*free_at), workload.work(job)?);
                *free_at = start + work / *capacity;
                Served { dispatch: [start, *free_at], finish: *free_at, work, ..Served::default() }
            }
        };
        ensure!(served.finish.is_finite(), "its time overflows");
        Ok(served)
    }
}

// `min` and `max` would spend longer on NaN than on the rest. These too ignore a second time that is NaN.
fn earlier(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

fn later(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

pub struct Pinned<'a> {
    nodes: Nodes<'a>,
    /// What is left of each node's uptime once its present task is done.
    free: Vec<Uptime>,
    order: LoserTree,
    after_outage: AfterOutage,
}

impl Pinned<'_> {
    #[inline(always)]
    fn run(&mut self, arrival: f64, runtime: f64, served: &mut Served) -> Result<()> {
        const MOST_RESTARTS: u32 = 10_000_000;
        let (node, mut uptime) = self.soonest_up(arrival)?;
        served.dispatch = [earlier(served.dispatch[0], uptime.from), later(served.dispatch[1], uptime.from)];
        let (mut left, mut restarts) = (runtime, 0);
        // A task that ends at the instant of a failure is done.
        while uptime.from + left > uptime.until {
            let done = uptime.until - uptime.from;
            if self.after_outage == AfterOutage::Resume {
                left = later(0.0, left - done);
            } else if restarts < MOST_RESTARTS {
                (served.lost, restarts) = (served.lost + done, restarts + 1);
            } else {
                bail!(
                    PastLimit,
                    "a task of {} restarted ten million times, so uptimes are too short for it",
                    readable::duration(runtime)
                );
            }
            ensure!(left.is_finite(), "a task's run time overflows");
            uptime = self.nodes.after(node, uptime.until)?;
        }
        uptime.from += left;
        served.finish = later(served.finish, uptime.from);
        self.free[node] = uptime;
        self.order.postpone(uptime.from);
        Ok(())
    }

    /// The node that can start a task soonest, and its uptime from that start.
    #[inline(always)]
    fn soonest_up(&mut self, arrival: f64) -> Result<(usize, Uptime)> {
        loop {
            let node = self.order.soonest();
            let mut uptime = self.free[node];
            let wanted = later(arrival, uptime.from);
            while uptime.until <= wanted {
                uptime = self.nodes.after(node, uptime.until)?;
            }
            if uptime.from <= wanted {
                return Ok((node, Uptime { from: wanted, ..uptime }));
            }
            self.free[node] = uptime;
            self.order.postpone(uptime.from);
        }
    }
}
