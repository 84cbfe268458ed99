//! The best checkpoint interval for a job on some of a trace's hosts.

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::strikes::{Fleet, Strike};
use super::training::{Happening, Log};
use super::{Scoring, Training};
use crate::context::{Result, ensure, interrupt, words};
use crate::data::{Record, Unit, Vector, vectorised};
use crate::model::blocks::{self, BLOCKS, Block};
use crate::model::checkpoint::{Costs, peak, record, with_current};
use crate::stats::hypothesis::student_critical;
use crate::stats::{Distribution, Stream, describe, poisson_interval, reduce};
use crate::trace::{State, Trace, Window};

/// A stretch in which the job ran without a failure.
#[derive(Debug, Clone, Copy)]
struct Stint {
    length: f64,
    /// The part of its length, at its start, in which the job had too few hosts or had not noticed a failure.
    idle: f64,
    /// What a stint loses beyond the cost of saving is lost at its end, so it belongs to the block there.
    block: usize,
    follows_failure: bool,
    is_cut_by_failure: bool,
}

/// The stints that end in one block, in a form that can be scored for any interval.
#[derive(Debug, Clone, Default)]
struct Endings {
    /// The seconds of all the stints, but for the running time of those that no failure ended. A stint that only
    /// passes out of view loses nothing, and still owes its part of the next checkpoint.
    at_stake: f64,
    /// The running time of each that a failure ended, in rising order.
    cut_short: Vec<f64>,
}

impl Endings {
    fn by_block(stints: &[Stint], costs: Costs) -> Vec<Self> {
        let mut blocks = vec![Self::default(); BLOCKS];
        for stint in stints {
            let restart = if stint.follows_failure { costs.restart } else { 0.0 };
            let (running, block) = ((stint.length - stint.idle - restart).max(0.0), &mut blocks[stint.block]);
            block.at_stake += stint.length - if stint.is_cut_by_failure { 0.0 } else { running };
            block.cut_short.extend(stint.is_cut_by_failure.then_some(running));
        }
        blocks
            .into_par_iter()
            .map(|block| Self { cut_short: describe::into_sorted(block.cut_short), ..block })
            .collect()
    }

    /// The work that failures cost a job which saves after each `interval`.
    fn loss(&self, interval: f64, costs: Costs) -> f64 {
        const WORTH_A_SEARCH: usize = 128;
        let period = interval + costs.checkpoint;
        // While many stints complete the same number of periods, a search counts them at once.
        let (mut rest, mut saves, mut periods) = (&self.cut_short[..], 0.0, 0.0);
        while rest.get(WORTH_A_SEARCH).is_some_and(|running| running / period < periods + 1.0) {
            let alike = rest.partition_point(|running| running / period < periods + 1.0);
            (rest, saves, periods) = (&rest[alike..], saves + periods * alike as f64, periods + 1.0);
        }
        saves += vectorised(
            #[inline(always)]
            || {
                reduce::sum_in_lanes(
                    rest,
                    #[inline(always)]
                    |running| (running / period).floor(),
                )
            },
        );
        self.at_stake * (interval / period) - interval * saves
    }
}

/// `time` is the job's seconds in each block.
fn stints(strikes: &[Strike], time: &[f64]) -> Vec<Stint> {
    let end = Strike { at: describe::sum(time), block: time.iter().rposition(|&time| time > 0.0).unwrap_or(0) };
    let ends = strikes.iter().chain([&end]).enumerate();
    let stint = |(index, end): (usize, &Strike)| Stint {
        length: (end.at - index.checked_sub(1).map_or(0.0, |previous| strikes[previous].at)).max(0.0),
        idle: 0.0,
        block: end.block,
        follows_failure: index > 0,
        is_cut_by_failure: index < strikes.len(),
    };
    ends.map(stint).collect()
}

/// The stints of a job in the training simulator. Its hosts and its interruptions do not depend on when it saves, so
/// one run serves for every interval.
fn stints_in(log: &Log, window: Window) -> Vec<Stint> {
    let (mut stints, mut since, mut started) = (Vec::new(), 0.0, None);
    let mut close = |end: f64, started: Option<f64>, is_cut_by_failure| {
        let (length, idle, block) =
            (end - since, started.unwrap_or(end) - since, blocks::block_at(window, window.from + end));
        stints.push(Stint { length, idle, block, follows_failure: !stints.is_empty(), is_cut_by_failure });
        since = end;
    };
    for (row, &what) in log.what.iter().enumerate() {
        if what == Happening::Interruption {
            close(log.time[row], started.take(), true);
        }
        started = Some(log.resumed[row]).filter(|time| time.is_finite());
    }
    close(window.length(), started, false);
    stints
}

/// Left on a grid, failures would reward a job that saves just before each tick.
fn move_off_the_grid(strikes: &mut [Strike], resolution: f64, rng: &mut impl RngExt) {
    strikes.iter_mut().for_each(|strike| strike.at = (strike.at - resolution * rng.random::<f64>()).max(0.0));
    strikes.sort_unstable_by(|a, b| a.at.total_cmp(&b.at));
}

/// What each of many intervals would have achieved. A block's sums are the work that failures cost under each.
struct Trials {
    intervals: Vec<f64>,
    /// The efficiency of each if nothing failed.
    unfailing: Vec<f64>,
    /// Whether any stint was long enough to save once.
    can_save: Vec<bool>,
    blocks: Vec<Block>,
}

impl Trials {
    fn of(intervals: Vec<f64>, stints: &[Stint], time: [f64; BLOCKS], costs: Costs) -> Result<Self> {
        let unfailing: Vec<f64> = intervals.iter().map(|interval| interval / (interval + costs.checkpoint)).collect();
        let endings = Endings::by_block(stints, costs);
        let losses_at = |&interval: &f64| {
            interrupt::check().map(|()| Vec::from_iter(endings.iter().map(|block| block.loss(interval, costs))))
        };
        let losses = intervals.par_iter().map(losses_at).collect::<Result<Vec<_>>>()?;
        let block = |index: usize| Block { time: time[index], sums: losses.iter().map(|all| all[index]).collect() };
        let longest = stints.iter().map(|stint| stint.length - stint.idle).fold(0.0, f64::max);
        let can_save = intervals.iter().map(|interval| interval + costs.checkpoint <= longest).collect();
        Ok(Self { blocks: (0..BLOCKS).map(block).collect(), intervals, unfailing, can_save })
    }

    fn efficiency(&self, trial: usize, total: &Block) -> f64 {
        if self.can_save[trial] { as_share(self.unfailing[trial] - total.sums[trial] / total.time) } else { 0.0 }
    }

    fn best(&self, total: &Block) -> usize {
        let found: Vec<f64> = (0..self.intervals.len()).map(|trial| self.efficiency(trial, total)).collect();
        describe::position(&found, describe::max(&found))
    }

    /// Scores each block at the interval that is best for the other blocks, since the best of many intervals is
    /// lucky on the failures that chose it. With nothing to choose by, a block gets the first trial.
    fn cross_validated(&self) -> f64 {
        let useful = |(index, block): (usize, &Block)| {
            let others = Block::total(self.blocks[..index].iter().chain(&self.blocks[index + 1..]));
            let trial = if others.sums.iter().any(|&loss| loss > 1e-9 * others.time) { self.best(&others) } else { 0 };
            self.unfailing[trial] * block.time - block.sums[trial]
        };
        as_share(self.blocks.iter().enumerate().map(useful).sum::<f64>() / Block::total(&self.blocks).time)
    }

    /// Student's interval for the logarithm of the odds of losing work to a failure. It reaches down from the
    /// `cross_validated` efficiency and up from that of the best `trial`, since the truth lies between their means.
    /// `of_hosts` is the relative variance that hosts add by failing in runs that outlast a block.
    fn efficiency_ci(&self, trial: usize, cross_validated: f64, of_hosts: f64, level: f64) -> Result<Option<[f64; 2]>> {
        let (total, unfailing) = (Block::total(&self.blocks), self.unfailing[trial]);
        let (loss, efficiency) = (total.sums[trial], self.efficiency(trial, &total));
        let counted = self.blocks.iter().filter(|block| block.time > 0.0);
        let residuals: Vec<f64> = counted.map(|block| block.sums[trial] / loss - block.time / total.time).collect();
        if residuals.len() < blocks::FEWEST {
            return Ok(None);
        }
        if efficiency == 0.0 || efficiency >= unfailing {
            return Ok(Some([cross_validated, efficiency]));
        }
        let count = residuals.len() as f64;
        let over_blocks = count * describe::variance(&residuals) * (unfailing / efficiency).powi(2);
        let factor = (student_critical(level, count - 1.0)? * (over_blocks + of_hosts).sqrt()).exp();
        let with_odds_times = |share: f64, factor: f64| unfailing / (1.0 + (unfailing / share - 1.0) * factor);
        Ok(Some([with_odds_times(cross_validated, factor), with_odds_times(efficiency, factor.recip())]))
    }
}

fn as_share(efficiency: f64) -> f64 {
    if efficiency > 1e-9 { efficiency.min(1.0) } else { 0.0 }
}

/// The relative variance of the mean number of strikes. A large trace gets few runs, and which hosts they draw matters.
fn sampling_variance(by_run: &[Vec<Stint>]) -> f64 {
    let counts: Vec<f64> = by_run.iter().map(|stints| stints.len() as f64).collect();
    if counts.len() < 2 {
        0.0
    } else {
        describe::variance(&counts) / describe::mean(&counts).powi(2) / counts.len() as f64
    }
}

/// Among few failures, a long interval that just fits between them wins in most resamples too. The confidence interval
/// then also holds the best intervals for every steady rate that so few failures allow.
fn widened_for_few(ci: [f64; 2], failures: usize, mttf: f64, costs: Costs, level: f64) -> Result<[f64; 2]> {
    const ENOUGH_FAILURES: usize = 200;
    if failures >= ENOUGH_FAILURES {
        return Ok(ci);
    }
    let best_at =
        |count: f64| peak(&Distribution::exponential(mttf * failures as f64 / count)?, costs).map(|best| best[0]);
    let [fewest, most] = poisson_interval(failures, 1.0, level)?;
    Ok([ci[0].min(best_at(most)?), ci[1].max(best_at(fewest)?)])
}

/// How a job replaces a host that fails.
#[derive(Clone, Copy)]
pub enum Replacing<'a> {
    /// At no cost in time, with failures spread over this grid if there is one.
    AtOnce { resolution: Option<f64> },
    /// As in the training simulator, with the closure that picks its hosts if it has one.
    AsSimulated(&'a Training, Option<&'a dyn Scoring>),
}

/// A job, and what is asked about it.
#[derive(Debug, Clone, Copy)]
pub struct Question {
    pub nodes: usize,
    pub costs: Costs,
    /// The interval that is in use.
    pub current: Option<f64>,
    pub runs: Option<usize>,
    pub level: f64,
}

pub fn best_for_trace(trace: &Trace, question: Question, replacing: Replacing, stream: Stream) -> Result<Record> {
    let Question { nodes, costs, current, runs, level } = question;
    const STEPS_WORTH_TAKING: f64 = 6e6;
    // Each stint is scored for every interval that is tried.
    const STEPS_FOR_A_FAILURE: f64 = 20.0;
    const MOST_STEPS: f64 = 2e10;
    let (fleet, hosts) = (Fleet::of(trace, nodes)?, trace.hosts().len());
    ensure!(
        fleet.time.iter().any(|&time| time > 0.0),
        "the job has {}, but that many hosts were never watched at once while any was up",
        words::count(nodes, "node")
    );
    let (mut failures, mut up, mut uptimes) = (0.0, 0.0, 0);
    trace.hosts().iter().flat_map(|host| host.intervals()).for_each(|interval| {
        failures += f64::from(interval.is_failure());
        if interval.state == State::Up {
            (up, uptimes) = (up + interval.length(), uptimes + 1);
        }
    });
    let steps = (hosts + 2 * uptimes) as f64 + failures + STEPS_FOR_A_FAILURE * failures * nodes as f64 / hosts as f64;
    let usual_runs = ((STEPS_WORTH_TAKING / steps) as usize).clamp(4, 1000);
    let runs = match replacing {
        Replacing::AtOnce { resolution: None } if nodes >= hosts => 1,
        Replacing::AsSimulated(_, Some(_)) => runs.unwrap_or(usual_runs.min(20)),
        _ => runs.unwrap_or(usual_runs),
    };
    crate::data::check_size(
        runs as f64,
        ((MOST_STEPS / steps) as usize).clamp(usual_runs, 300_000),
        "runs on this trace",
    )?;
    let replay = |run, resolution: Option<f64>| {
        let mut ranks = Vec::from_iter(0..hosts as u32);
        let mut rng = stream.child(0).rng(run);
        ranks.shuffle(&mut rng);
        let mut strikes = fleet.strikes(&ranks);
        if let Some(resolution) = resolution {
            move_off_the_grid(&mut strikes, resolution, &mut rng);
        }
        interrupt::check().map(|()| stints(&strikes, &fleet.time))
    };
    let simulate = |job: &Training, pick: Option<&dyn Scoring>, run| {
        job.log(trace, &fleet.changes, pick, stream.child(2).child(run)).map(|log| stints_in(&log, trace.window()))
    };
    let by_run: Vec<Vec<Stint>> = match replacing {
        Replacing::AtOnce { resolution } => (0..runs).into_par_iter().map(|run| replay(run, resolution)).collect(),
        Replacing::AsSimulated(job, None) => (0..runs).into_par_iter().map(|run| simulate(job, None, run)).collect(),
        Replacing::AsSimulated(job, pick) => (0..runs).map(|run| simulate(job, pick, run)).collect::<Result<_>>(),
    }?;
    let (of_sampling, stints) = (sampling_variance(&by_run), by_run.concat());
    let strikes = stints.iter().filter(|stint| stint.is_cut_by_failure).count();
    ensure!(strikes > 0, TooLittleData, "no failure struck the job, so the trace cannot say how often to save");

    let is_simulated = matches!(replacing, Replacing::AsSimulated(..));
    let time = if is_simulated { [trace.window().length() / BLOCKS as f64; BLOCKS] } else { fleet.time };
    let (time, idle) = (time.map(|time| time * runs as f64), stints.iter().map(|stint| stint.idle).sum::<f64>());
    let (mttf, young) = ((describe::sum(&time) - idle) / strikes as f64, costs.young(up / failures / nodes as f64));
    // Steps of 2%, to thirty times and a thirtieth of Young's interval for the job's own rate.
    let around_young = (-172..=172).map(|step| costs.young(mttf) * 1.02_f64.powi(step));
    let trials = Trials::of([young].into_iter().chain(around_young).collect(), &stints, time, costs)?;

    let total = Block::total(&trials.blocks);
    let best = trials.best(&total);
    let efficiency = trials.cross_validated().min(trials.efficiency(best, &total));
    let persistence = trace.scatter_of_counts().map_or(0.0, |hosts| hosts.persistence() / failures);
    let ci = blocks::interval(&trials.blocks, level, stream.child(1), |blocks| trials.intervals[trials.best(blocks)]);
    let distinct_strikes = (strikes as f64 / runs as f64 * hosts as f64 / nodes as f64).min(failures).ceil() as usize;
    let ci = ci.map(|ci| widened_for_few(ci, distinct_strikes, mttf, costs, level)).transpose()?;
    let efficiency_ci = trials.efficiency_ci(best, efficiency, persistence + of_sampling, level)?;
    let scored = |interval| {
        let only = Trials::of(vec![interval], &stints, time, costs);
        only.map(|only| [interval, only.efficiency(0, &Block::total(&only.blocks))])
    };
    let record = record([trials.intervals[best], efficiency], [young, trials.efficiency(0, &total)], mttf);
    Ok(with_current(record, current.map(scored).transpose()?)
        .with("ci", ci.map(|ends| Vector::new(ends.to_vec(), Unit::Seconds)))
        .with("efficiency_ci", efficiency_ci.map(|ends| Vector::new(ends.to_vec(), Unit::Share))))
}
