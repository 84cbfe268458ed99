//! The steady-state mean of a simulated series, whose values depend on those before them.

use super::acf;
use crate::context::Result;
use crate::stats::describe;
use crate::stats::hypothesis::mean_interval;

const FEWEST_BATCHES: usize = 8;
const MOST_BATCHES: usize = 20;
/// In correlation times.
const SHORTEST_BATCH: f64 = 3.0;

#[derive(Debug)]
pub struct SteadyMean {
    /// How many values at the start were left out.
    pub warm_up: usize,
    pub mean: f64,
    /// Empty if the series is too short for a confidence interval.
    pub batches: Vec<f64>,
}

impl SteadyMean {
    /// Leaves out the first and the last tenth. While the rest is too correlated for batches and starts below its mean,
    /// as a queue does that is still filling, the warm-up grows by tenths, up to half of the series.
    /// `least_correlation_time` is what theory expects, in values: a short series always underestimates its own.
    pub fn of(values: &[f64], least_correlation_time: f64) -> Result<Self> {
        let tenth = |count: usize| count * values.len() / 10;
        for skipped in 1..=5 {
            let kept = &values[tenth(skipped)..tenth(9)];
            let time = correlation_time(kept)?.max(least_correlation_time);
            let count = ((kept.len() as f64 / (SHORTEST_BATCH * time)) as usize).min(MOST_BATCHES);
            if count >= FEWEST_BATCHES {
                return Ok(Self { batches: batch_means(kept, count), ..Self::after(values, skipped) });
            }
            if describe::mean(&values[tenth(skipped)..tenth(skipped + 1)]) >= describe::mean(kept) {
                break;
            }
        }
        Ok(Self::without_interval(values))
    }

    pub fn without_interval(values: &[f64]) -> Self {
        Self::after(values, 1)
    }

    fn after(values: &[f64], skipped_tenths: usize) -> Self {
        let mean = describe::mean(&batch_means(values, 10)[skipped_tenths..9]);
        Self { warm_up: skipped_tenths * values.len() / 10, mean, batches: Vec::new() }
    }

    /// Student's interval on a logarithmic scale, for values of at least 0. A run tends to miss the rare congestion
    /// that the mean owes much to, so the high end allows for one more batch as bad as the worst.
    pub fn interval(&self, level: f64) -> Result<Option<[f64; 2]>> {
        if self.batches.is_empty() {
            return Ok(None);
        }
        let end = |batches: &[f64], side: usize| {
            let mean = describe::mean(batches);
            mean_interval(batches, level)
                .map(|ends| if mean > 0.0 { mean * (ends[side] / mean - 1.0).exp() } else { 0.0 })
        };
        let with_another_worst = [&self.batches[..], &[describe::max(&self.batches)]].concat();
        Ok(Some([end(&self.batches, 0)?.min(self.mean), end(&with_another_worst, 1)?.max(self.mean)]))
    }
}

fn batch_means(values: &[f64], count: usize) -> Vec<f64> {
    let edge = |batch: usize| batch * values.len() / count;
    (0..count).map(|batch| describe::mean(&values[edge(batch)..edge(batch + 1)])).collect()
}

/// How many values are worth one independent value: the sum of the autocorrelations, as far as Geyer's (1992) initial
/// positive sequence goes. It is taken from the means of short groups, so a long series costs one pass.
fn correlation_time(values: &[f64]) -> Result<f64> {
    const GROUPS: usize = 1024;
    let groups = batch_means(values, values.len().min(GROUPS));
    let varies = |xs: &[f64]| xs.len() > 3 && describe::variance(xs).sqrt() > 1e-9 * describe::mean(xs).abs();
    if !varies(&groups) {
        return Ok(1.0);
    }
    let correlations = acf(&groups, groups.len() - 1)?;
    let pairs = correlations.chunks_exact(2).map(|pair| pair[0] + pair[1]).take_while(|&pair| pair > 0.0);
    let variance_of_mean = (2.0 * pairs.sum::<f64>() - 1.0) * describe::variance(&groups) / groups.len() as f64;
    Ok((values.len() as f64 * variance_of_mean / describe::variance(values)).max(1.0))
}
