//! A checkpointing job on some of a trace's hosts. A node that fails is replaced at once, so the job only restarts.

use std::collections::BTreeSet;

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
        let saves = (running / period).floor();
        saves * interval + if self.is_cut_by_failure { 0.0 } else { (running - saves * period).min(interval) }
    }
}

fn changes_of(trace: &Trace) -> Vec<(f64, Change, usize)> {
    let mut changes = Vec::new();
    for (position, host) in trace.hosts().iter().enumerate() {
        let mut watched_until = None;
        for interval in host.intervals() {
            if watched_until != Some(interval.start) {
                changes.extend(watched_until.map(|time| (time, Change::Vanishes, position)));
                changes.push((interval.start, Change::Appears, position));
            }
            changes.extend(interval.is_failure().then_some((interval.start, Change::Fails, position)));
            watched_until = Some(interval.end);
        }
        changes.extend(watched_until.map(|time| (time, Change::Vanishes, position)));
    }
    changes.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    changes
}

/// The job holds the watched hosts of lowest rank, and pauses while fewer than `nodes` are watched.
fn stints(changes: &[(f64, Change, usize)], ranks: &[usize], nodes: usize) -> Vec<Stint> {
    let (mut held, mut idle) = (BTreeSet::new(), BTreeSet::new());
    let (mut stints, mut running) = (Vec::new(), None);
    for &(time, change, host) in changes {
        let rank = ranks[host];
        match change {
            Change::Appears => {
                held.insert(rank);
                idle.extend(if held.len() > nodes { held.pop_last() } else { None });
            }
            Change::Vanishes if !idle.remove(&rank) => {
                held.remove(&rank);
                held.extend(idle.pop_first());
            }
            _ => {}
        }
        let is_struck = change == Change::Fails && held.last().is_some_and(|&last| rank <= last);
        running = match running {
            None => (held.len() == nodes).then_some((time, false)),
            Some((start, follows_failure)) if is_struck || held.len() < nodes => {
                stints.extend((time > start).then_some(Stint {
                    start,
                    end: time,
                    follows_failure,
                    is_cut_by_failure: is_struck,
                }));
                is_struck.then_some((time, true))
            }
            unchanged => unchanged,
        };
    }
    stints
}

pub fn best_for_trace(
    trace: &Trace,
    nodes: usize,
    costs: Costs,
    runs: Option<usize>,
    level: f64,
    stream: Stream,
) -> Result<Record> {
    const CHANGES_WORTH_REPLAYING: usize = 2_000_000;
    let (changes, window) = (changes_of(trace), trace.window());
    let usual_runs = (CHANGES_WORTH_REPLAYING / changes.len().max(1)).clamp(4, 1000);
    let runs = if nodes == trace.hosts().len() { 1 } else { runs.unwrap_or(usual_runs) };
    crate::data::check_size(
        runs as f64 * changes.len() as f64,
        100 * CHANGES_WORTH_REPLAYING + 4 * changes.len(),
        "changes to replay",
    )?;
    let replay = |run| {
        let mut ranks = Vec::from_iter(0..trace.hosts().len());
        ranks.shuffle(&mut stream.child(0).rng(run));
        interrupt::check().map(|()| stints(&changes, &ranks, nodes))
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
    let all = || trace.hosts().iter().flat_map(|host| host.intervals());
    let up: f64 = all().filter(|interval| interval.state == State::Up).map(|interval| interval.length()).sum();
    let young = costs.young(up / all().filter(|interval| interval.is_failure()).count() as f64 / nodes as f64);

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
    let efficiencies = |total: &Block| -> Vec<f64> {
        let useful = intervals.iter().zip(&total.sums).map(|(&interval, loss)| unfailing(interval) - loss / total.time);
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
