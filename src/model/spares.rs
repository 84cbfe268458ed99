//! How many spare nodes cover those of a job that are down.

use rustc_hash::FxHashMap;
use statrs::distribution::{Binomial, Discrete, DiscreteCDF, Poisson};

use super::blocks::{self, BLOCKS, Block};
use crate::context::{Result, ensure, error, interrupt, words};
use crate::data::{Record, Unit, Value, Vector};
use crate::stats::{Stream, describe, upper_bound_of_sum};
use crate::trace::Trace;

/// For how long each number of a job's nodes was down, if they are drawn at random from the hosts being watched.
pub struct DownNodes {
    nodes: usize,
    blocks: Vec<Block>,
    span: f64,
}

impl DownNodes {
    pub fn of(trace: &Trace, nodes: usize) -> Result<Self> {
        let (counts, window) = (trace.down_count(None)?, trace.window());
        let (times, down, up) = (counts.numbers("time")?, counts.numbers("down")?, counts.numbers("up")?);
        // By hosts watched, hosts down and block.
        let mut seconds: FxHashMap<(u32, u32, u32), f64> = FxHashMap::default();
        let mut most_watched = 0;
        for row in 0..counts.len() {
            let watched = (down[row] + up[row]) as usize;
            most_watched = most_watched.max(watched);
            if watched >= nodes {
                let end = times.get(row + 1).copied().unwrap_or(window.to);
                for (block, length) in blocks::pieces(window, times[row], end) {
                    *seconds.entry((watched as u32, down[row] as u32, block as u32)).or_default() += length;
                }
            }
        }
        ensure!(
            most_watched >= nodes,
            "the job has {}, but at most {most_watched} hosts were watched at once",
            words::count(nodes, "node")
        );

        let mut blocks = vec![Block::default(); BLOCKS];
        let mut seconds = Vec::from_iter(seconds);
        seconds.sort_unstable_by_key(|(key, _)| *key);
        for alike in seconds.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1)) {
            interrupt::check()?;
            let (watched, down, _) = alike[0].0;
            let (fewest, chances) = hypergeometric(watched as usize, down as usize, nodes);
            for &((.., block), length) in alike {
                let block = &mut blocks[block as usize];
                block.time += length;
                block.sums.resize(block.sums.len().max(fewest + chances.len()), 0.0);
                block.sums[fewest..].iter_mut().zip(&chances).for_each(|(sum, chance)| *sum += length * chance);
            }
        }
        Ok(Self { nodes, blocks, span: window.length() })
    }

    pub fn spares(&self, cover: f64) -> usize {
        covering(&Block::total(&self.blocks), cover)
    }

    /// The fewest spares for which the time not covered is small enough even at its upper confidence bound.
    fn assured(&self, cover: f64, confidence: f64, repairs: &[f64]) -> Result<usize> {
        Ok(self.assured_by_periods(cover, confidence)?.max(self.assured_by_repairs(cover, confidence, repairs)?))
    }

    /// Outages that last for many periods raise them all alike, so the periods' scatter does not show how few there
    /// were. The downtime that the log may have missed is added as independent outages.
    fn assured_by_repairs(&self, cover: f64, confidence: f64, repairs: &[f64]) -> Result<usize> {
        let (total, downtime) = (Block::total(&self.blocks), describe::sum(repairs));
        if repairs.len() < 2 || mean_down(&total) <= 0.0 {
            return Ok(0);
        }
        let missed = mean_down(&total) * (upper_bound_of_sum(repairs, confidence)? / downtime - 1.0);
        // At a low confidence, nothing is taken to be missed.
        let Ok(extra) = Poisson::new(missed) else { return Ok(0) };
        let most = ((missed + 10.0 * missed.sqrt() + 10.0) as usize).min(self.nodes);
        let chances: Vec<f64> = (0..=most as u64).map(|down| extra.pmf(down)).collect();
        let mut sums = vec![0.0; self.nodes + 1];
        for (seen, time) in total.sums.iter().enumerate().filter(|(_, time)| **time > 0.0) {
            sums[seen..].iter_mut().zip(&chances).for_each(|(sum, chance)| *sum += time * chance);
        }
        Ok(covering(&Block { time: total.time, sums }, cover))
    }

    fn assured_by_periods(&self, cover: f64, confidence: f64) -> Result<usize> {
        let counted: Vec<&Block> = self.blocks.iter().filter(|block| block.time > 0.0).collect();
        let total = Block::total(&self.blocks);
        for spares in self.spares(cover)..total.sums.len() {
            let uncovered: Vec<f64> = counted.iter().map(|block| block.sums.iter().skip(spares + 1).sum()).collect();
            if upper_bound_of_sum(&uncovered, confidence)? <= (1.0 - cover + SLACK) * total.time {
                return Ok(spares);
            }
        }
        Ok(self.nodes)
    }

    /// `repairs` are the trace's downtimes. A log that does not record them is too short at any length.
    pub fn plan(&self, cover: f64, level: f64, repairs: Option<&[f64]>, stream: Stream) -> Result<Record> {
        let total = Block::total(&self.blocks);
        let mean_down = mean_down(&total);
        let alone = Binomial::new((mean_down / self.nodes as f64).min(1.0), self.nodes as u64)
            .map_err(|cause| error!("{cause}"))?;
        let independent =
            (0..self.nodes).find(|&spares| alone.cdf(spares as u64) >= cover - SLACK).unwrap_or(self.nodes);
        let covered = |spares: usize| {
            Value::Number((total.sums.iter().take(spares + 1).sum::<f64>() / total.time).min(1.0), Unit::Share)
        };
        let least_span = repairs.map_or(f64::INFINITY, |repairs| least_span(repairs, cover, level));
        let repairs = repairs.unwrap_or_default();
        let mut ci = blocks::interval(&self.blocks, level, stream, |resampled| covering(resampled, cover) as f64);
        let too_short = ci.is_none() || total.time < least_span;
        if let Some([_, high]) = &mut ci {
            *high = high.max(self.assured(cover, level.midpoint(1.0), repairs)? as f64);
        }
        let assured = if too_short { Value::Missing } else { Value::count(self.assured(cover, level, repairs)?) };
        Ok(Record::new()
            .with("spares", Value::count(self.spares(cover)))
            .with("ci", ci.map(|ends| Vector::new(ends.to_vec(), Unit::Count)))
            .with("independent", Value::count(independent))
            .with("independent_cover", covered(independent))
            .with("mean_down", mean_down)
            .with("watched", Value::Number(total.time / self.span, Unit::Share))
            .with("assured", assured)
            .with("too_short", too_short)
            .with("least_span", Value::seconds(least_span)))
    }
}

fn mean_down(total: &Block) -> f64 {
    total.sums.iter().enumerate().map(|(down, time)| down as f64 * time).sum::<f64>() / total.time
}

/// A log can miss a kind of event that comes up to three times in its length (at 95%), and each takes hosts down for
/// about a median repair. That time must fit in what the cover allows. Each block must also outlast a mean repair,
/// or the blocks are not independent.
fn least_span(repairs: &[f64], cover: f64, level: f64) -> f64 {
    let lasting: Vec<f64> = repairs.iter().copied().filter(|&length| length > 0.0).collect();
    if lasting.is_empty() {
        return 0.0;
    }
    let unseen_events = -(1.0 - level).ln();
    let median = describe::quantile_of_sorted(&describe::sorted(&lasting), 0.5);
    (unseen_events * median / (1.0 - cover)).max(BLOCKS as f64 * describe::mean(&lasting))
}

/// A cover that is met exactly must not be missed by rounding.
const SLACK: f64 = 1e-12;

fn covering(total: &Block, cover: f64) -> usize {
    let mut covered = 0.0;
    let is_enough = |time: &f64| {
        covered += time;
        covered >= (cover - SLACK) * total.time
    };
    total.sums.iter().position(is_enough).unwrap_or(total.sums.len().saturating_sub(1))
}

/// The chances of each number down among `drawn`, from the fewest that is not negligible. Ratios from the mode
/// cost a few operations for each, where a library's mass function costs several log-gammas.
fn hypergeometric(all: usize, down: usize, drawn: usize) -> (usize, Vec<f64>) {
    const NEGLIGIBLE: f64 = 1e-16;
    let (fewest, most) = ((drawn + down).saturating_sub(all), drawn.min(down));
    let mode = ((drawn + 1) * (down + 1) / (all + 2)).clamp(fewest, most);
    let [all, down, drawn] = [all, down, drawn].map(|count| count as f64);
    let rise = |k: f64| (down - k) * (drawn - k) / ((k + 1.0) * (all + k + 1.0 - down - drawn));
    let mut weights = vec![1.0];
    let outwards = |weights: &mut Vec<f64>, steps: usize, ratio: &dyn Fn(f64) -> f64| {
        let products = (0..steps as u32).scan(1.0, |weight, step| {
            *weight *= ratio(f64::from(step));
            Some(*weight)
        });
        weights.extend(products.take_while(|&weight| weight > NEGLIGIBLE));
    };
    outwards(&mut weights, mode - fewest, &|step| rise(mode as f64 - 1.0 - step).recip());
    let first = mode + 1 - weights.len();
    weights.reverse();
    outwards(&mut weights, most - mode, &|step| rise(mode as f64 + step));
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    (first, weights)
}
