//! A checkpointing job on some of a trace's hosts. A node that fails is replaced at once, so the job only restarts.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::context::{Result, ensure, interrupt, words};
use crate::data::{Record, Unit};
use crate::model::blocks::{self, BLOCKS, Block};
use crate::model::checkpoint::{Costs, record};
use crate::stats::{Stream, describe};
use crate::trace::{State, Trace};

/// In the order in which they happen at one instant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Appears,
    Fails,
    Vanishes,
}

/// A stretch in which the job ran without a failure.
#[derive(Debug, Clone, Copy)]
struct Stint {
    start: f64,
    end: f64,
    follows_failure: bool,
    is_cut_by_failure: bool,
}

impl Stint {
    fn useful(self, interval: f64, costs: Costs) -> f64 {
        let running = (self.end - self.start - if self.follows_failure { costs.restart } else { 0.0 }).max(0.0);
        let period = interval + costs.checkpoint;
        // A stint that only passes out of view loses nothing, and still owes its part of the next checkpoint.
        interval * if self.is_cut_by_failure { (running / period).floor() } else { running / period }
    }
}

type Moment = (f64, Change);

fn in_order(a: &Moment, b: &Moment) -> std::cmp::Ordering {
    a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
}

/// A trace as a replay needs it. A run then touches only the failures of the hosts that the job holds.
struct Fleet {
    /// When each host comes into view and leaves it.
    comings: Vec<(Moment, usize)>,
    failures: Vec<Vec<f64>>,
}

impl Fleet {
    fn of(trace: &Trace) -> Self {
        let (mut comings, mut failures) = (Vec::new(), Vec::new());
        for (position, host) in trace.hosts().iter().enumerate() {
            let mut watched_until = None;
            for interval in host.intervals() {
                if watched_until != Some(interval.start) {
                    comings.extend(watched_until.map(|time| ((time, Change::Vanishes), position)));
                    comings.push(((interval.start, Change::Appears), position));
                }
                watched_until = Some(interval.end);
            }
            comings.extend(watched_until.map(|time| ((time, Change::Vanishes), position)));
            failures
                .push(host.intervals().filter(|interval| interval.is_failure()).map(|outage| outage.start).collect());
        }
        comings.par_sort_by(|a, b| in_order(&a.0, &b.0));
        Self { comings, failures }
    }

    /// The job holds the watched hosts of lowest rank. It appears when it has `nodes` of them, and vanishes when it has not.
    fn life_of_job(&self, ranks: &[usize], nodes: usize) -> Vec<Moment> {
        let (mut held, mut idle, mut life) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
        for &(now, host) in &self.comings {
            let (key, was_whole) = ((ranks[host], host), held.len() == nodes);
            let released = if now.1 == Change::Appears {
                held.insert(key, now);
                let surplus = if held.len() > nodes { held.pop_last() } else { None };
                idle.extend(surplus.map(|(key, _)| key));
                surplus
            } else if idle.remove(&key) {
                None
            } else {
                held.extend(idle.pop_first().map(|next| (next, now)));
                held.remove_entry(&key)
            };
            if let Some(((_, host), since)) = released {
                let [first, end] = [since, now].map(|edge| {
                    self.failures[host].partition_point(|&time| in_order(&(time, Change::Fails), &edge).is_lt())
                });
                life.extend(self.failures[host][first..end].iter().map(|&time| (time, Change::Fails)));
            }
            life.extend((was_whole != (held.len() == nodes)).then_some(now));
        }
        life.sort_unstable_by(in_order);
        life
    }
}

/// Left on a grid, failures would reward a job that saves just before each tick. Those of one instant move together.
fn off_the_grid(mut life: Vec<Moment>, resolution: f64, rng: &mut impl RngExt) -> Vec<Moment> {
    life.dedup();
    for (time, _) in life.iter_mut().filter(|(_, change)| *change == Change::Fails) {
        *time -= resolution * rng.random::<f64>();
    }
    life.sort_unstable_by(in_order);
    life
}

fn stints(life: &[Moment]) -> Vec<Stint> {
    let (mut stints, mut running) = (Vec::new(), None);
    for &(time, change) in life {
        let is_struck = change == Change::Fails && running.is_some();
        if let Some((start, follows_failure)) = running.filter(|(start, _)| time > *start) {
            stints.push(Stint { start, end: time, follows_failure, is_cut_by_failure: is_struck });
        }
        running = (is_struck || change == Change::Appears).then_some((time, is_struck));
    }
    stints
}

pub fn best_for_trace(
    trace: &Trace,
    nodes: usize,
    costs: Costs,
    resolution: Option<f64>,
    runs: Option<usize>,
    level: f64,
    stream: Stream,
) -> Result<Record> {
    const STEPS_WORTH_TAKING: f64 = 3e6;
    // Each stint is scored for every interval that is tried.
    const STEPS_FOR_A_FAILURE: f64 = 10.0;
    let (fleet, window, hosts) = (Fleet::of(trace), trace.window(), trace.hosts().len());
    let failures = fleet.failures.iter().map(Vec::len).sum::<usize>() as f64;
    let steps =
        (hosts + fleet.comings.len()) as f64 + STEPS_FOR_A_FAILURE * failures * nodes.min(hosts) as f64 / hosts as f64;
    let usual_runs = ((STEPS_WORTH_TAKING / steps) as usize).clamp(4, 1000);
    let runs = if nodes >= hosts && resolution.is_none() { 1 } else { runs.unwrap_or(usual_runs) };
    crate::data::check_size(runs as f64, 300 * usual_runs, "runs on this trace")?;
    let replay = |run| {
        let mut ranks = Vec::from_iter(0..trace.hosts().len());
        let mut rng = stream.child(0).rng(run);
        ranks.shuffle(&mut rng);
        let mut life = fleet.life_of_job(&ranks, nodes);
        if let Some(resolution) = resolution {
            life = off_the_grid(life, resolution, &mut rng);
        }
        interrupt::check().map(|()| stints(&life))
    };
    let stints = (0..runs).into_par_iter().map(replay).collect::<Result<Vec<_>>>()?.concat();
    ensure!(
        !stints.is_empty(),
        "the job has {}, but that many hosts were never watched at once",
        words::count(nodes, "node")
    );
    let strikes = stints.iter().filter(|stint| stint.is_cut_by_failure).count();
    ensure!(strikes > 0, "no failure struck the job, so the trace cannot say how often to save");

    let mut blocks = vec![Block::default(); BLOCKS];
    for stint in &stints {
        blocks::pieces(window, stint.start, stint.end).for_each(|(block, length)| blocks[block].time += length);
    }
    let mttf = Block::total(&blocks).time / strikes as f64;
    let up: f64 = trace
        .hosts()
        .iter()
        .flat_map(|host| host.intervals())
        .filter(|interval| interval.state == State::Up)
        .map(|interval| interval.length())
        .sum();
    let young = costs.young(up / failures / nodes as f64);

    // Steps of 2%, to thirty times and a thirtieth of Young's interval for the job's own rate.
    let intervals: Vec<f64> =
        [young].into_iter().chain((-172..=172).map(|step| costs.young(mttf) * 1.02_f64.powi(step))).collect();
    let unfailing = |interval: f64| interval / (interval + costs.checkpoint);
    // What a stint loses beyond the cost of saving is lost at its end, so it belongs to the block there.
    let losses_at = |&interval: &f64| {
        let mut losses = [0.0; BLOCKS];
        for stint in &stints {
            losses[blocks::block_at(window, stint.end)] +=
                (stint.end - stint.start) * unfailing(interval) - stint.useful(interval, costs);
        }
        interrupt::check().map(|()| losses)
    };
    for losses in intervals.par_iter().map(losses_at).collect::<Result<Vec<_>>>()? {
        blocks.iter_mut().zip(losses).for_each(|(block, loss)| block.sums.push(loss));
    }
    let longest = stints.iter().map(|stint| stint.end - stint.start).fold(0.0, f64::max);
    let efficiencies = |total: &Block| -> Vec<f64> {
        let useful = intervals.iter().zip(&total.sums).map(|(&interval, loss)| {
            if interval + costs.checkpoint > longest { 0.0 } else { unfailing(interval) - loss / total.time }
        });
        useful.map(|share| if share > 1e-9 { share.min(1.0) } else { 0.0 }).collect()
    };
    let best = |total: &Block| {
        let found = efficiencies(total);
        [intervals[describe::position(&found, describe::max(&found))], describe::max(&found)]
    };
    let total = Block::total(&blocks);
    let [ci, efficiency_ci] = blocks::intervals(&blocks, [Unit::Seconds, Unit::Share], level, stream.child(1), best);
    Ok(record(best(&total), [young, efficiencies(&total)[0]], mttf).with("ci", ci).with("efficiency_ci", efficiency_ci))
}
