//! Whether a series could be independent draws from one distribution. Each statistic is a z.

use super::Test;
use crate::context::{Result, ensure};
use crate::stats::describe;

fn require_varied(xs: &[f64]) -> Result<()> {
    describe::require_finite(xs, 3)?;
    ensure!(xs.iter().any(|&x| x != xs[0]), TooLittleData, "the series is constant, so its order cannot be tested");
    Ok(())
}

/// How many flags are set, how many are not, and in how many runs.
fn count_runs(flags: impl Iterator<Item = bool>) -> (f64, f64, f64) {
    let (mut set, mut all, mut runs, mut last) = (0, 0, 0, u64::MAX);
    flags
        .map(u64::from)
        .for_each(|flag| (set, all, runs, last) = (set + flag, all + 1, runs + u64::from(flag != last), flag));
    (set as f64, (all - set) as f64, runs as f64)
}

/// Runs above and below the mean (Wald and Wolfowitz). Values equal to the mean are left out.
pub fn runs(xs: &[f64]) -> Result<Test> {
    require_varied(xs)?;
    let mean = describe::mean(xs);
    // The mean of 0.1, 0.2 and 0.3 must count as 0.2.
    let differs = |x: &&f64| (**x - mean).abs() > 4.0 * f64::EPSILON * mean.abs();
    let (above, below, runs) = count_runs(xs.iter().filter(differs).map(|&x| x > mean));
    let (n, pairs) = (above + below, 2.0 * above * below);
    let variance = pairs * (pairs - n) / (n * n * (n - 1.0));
    ensure!(
        variance > 0.0,
        TooLittleData,
        "too few values differ from the mean: every order of them has the same number of runs"
    );
    Ok(Test::of_z((runs - 1.0 - pairs / n) / variance.sqrt()))
}

/// Runs of rises and falls. A value that repeats the one before it is left out.
pub fn runs_up_down(xs: &[f64]) -> Result<Test> {
    require_varied(xs)?;
    let (rises, falls, runs) =
        count_runs(xs.windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| pair[1] > pair[0]));
    let n = rises + falls + 1.0;
    ensure!(n >= 3.0, TooLittleData, "the series changes value only once, so it has no runs to count");
    Ok(Test::of_z((runs - (2.0 * n - 1.0) / 3.0) / ((16.0 * n - 29.0) / 90.0).sqrt()))
}

/// The Mann-Kendall test of a trend, with its variance corrected for ties.
pub fn kendall(xs: &[f64]) -> Result<Test> {
    require_varied(xs)?;
    let mut sorted = xs.to_vec();
    let falls = sort_counting_falls(&mut sorted, &mut Vec::with_capacity(xs.len())) as f64;
    let pairs = |n: f64| n * (n - 1.0) / 2.0;
    let spread = |n: f64| pairs(n) * (2.0 * n + 5.0) / 9.0;
    let has_ties = sorted.iter().zip(&sorted[1..]).fold(false, |any, (a, b)| any | (a == b));
    let ties = || sorted.chunk_by(|a, b| a == b).take_while(|_| has_ties).map(|tied| tied.len() as f64);
    let n = xs.len() as f64;
    let score = pairs(n) - ties().map(pairs).sum::<f64>() - 2.0 * falls;
    Ok(Test::of_z(score / (spread(n) - ties().map(spread).sum::<f64>()).sqrt()))
}

/// A merge sort that counts the pairs whose later value is smaller, in n log n steps.
fn sort_counting_falls(xs: &mut [f64], scratch: &mut Vec<f64>) -> u64 {
    const SHORT: usize = 128;
    if xs.len() <= SHORT {
        return rank_counting_falls(xs, scratch);
    }
    let middle = xs.len() / 2;
    let mut falls = sort_counting_falls(&mut xs[..middle], scratch) + sort_counting_falls(&mut xs[middle..], scratch);
    scratch.clear();
    scratch.extend_from_slice(&xs[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let takes_right = right < xs.len() && xs[right] < scratch[left];
        xs[left + right - middle] = if takes_right { xs[right] } else { scratch[left] };
        falls += if takes_right { (middle - left) as u64 } else { 0 };
        (left, right) = (left + usize::from(!takes_right), right + usize::from(takes_right));
    }
    falls
}

/// The same by comparing every pair, which the processor does several at a time.
fn rank_counting_falls(xs: &mut [f64], scratch: &mut Vec<f64>) -> u64 {
    const LANES: usize = 8;
    scratch.clear();
    scratch.extend_from_slice(xs);
    scratch.resize(xs.len().next_multiple_of(LANES), f64::INFINITY);
    let mut falls = 0;
    for (index, block) in scratch.as_chunks::<LANES>().0.iter().enumerate() {
        let first = index * LANES;
        let (mut not_above, mut below) = ([0_u64; LANES], [0_u64; LANES]);
        for earlier in &scratch[..first] {
            not_above.iter_mut().zip(block).for_each(|(count, x)| *count += u64::from(earlier <= x));
        }
        for later in &scratch[first + LANES..] {
            below.iter_mut().zip(block).for_each(|(count, x)| *count += u64::from(later < x));
        }
        for j in 1..LANES {
            for i in 0..j {
                let is_fall = u64::from(block[j] < block[i]);
                (below[i], not_above[j]) = (below[i] + is_fall, not_above[j] + 1 - is_fall);
            }
        }
        for lane in 0..LANES.min(xs.len() - first) {
            xs[(not_above[lane] + below[lane]) as usize] = block[lane];
            falls += below[lane];
        }
    }
    falls
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_sort_counts_what_comparing_every_pair_does() {
        let mut rng = crate::stats::Stream::new(1).rng(0);
        for (length, levels) in [(3, 2), (128, 5), (129, 1000), (777, 40)] {
            let xs: Vec<f64> = (0..length).map(|_| f64::from(rng.random_range(0..levels))).collect();
            let falls = (0..length).flat_map(|j| (0..j).map(move |i| (i, j))).filter(|&(i, j)| xs[j] < xs[i]).count();
            let mut sorted = xs.clone();
            assert_eq!(
                (sort_counting_falls(&mut sorted, &mut Vec::new()), sorted),
                (falls as u64, describe::sorted(&xs))
            );
        }
    }
}
