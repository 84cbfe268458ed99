//! Whether a series could be independent draws from one distribution. Each statistic is a z.

use super::Test;
use super::pairs::{self, Pairs};
use crate::context::{Result, ensure};
use crate::data::vectorised;
use crate::stats::describe;

fn require_varied(xs: &[f64]) -> Result<()> {
    describe::require_finite(xs, 3)?;
    ensure!(xs.iter().any(|&x| x != xs[0]), TooLittleData, "the series is constant, so its order cannot be tested");
    Ok(())
}

/// How many flags are set, how many are not, and in how many runs. `flag` gives an item's flag, and whether it counts.
#[inline(always)]
fn count_runs<T>(items: impl ExactSizeIterator<Item = T>, flag: impl Fn(T) -> (bool, bool)) -> (f64, f64, f64) {
    let mut marks = vec![0_u8; items.len()];
    vectorised(
        #[inline(always)]
        || {
            for (mark, item) in marks.iter_mut().zip(items) {
                let (is_set, counts) = flag(item);
                *mark = u8::from(is_set) | u8::from(!counts) << 1;
            }
            if marks.iter().fold(0, |any, mark| any | mark) > 1 {
                marks.retain(|&mark| mark < 2);
            }
            let set: u32 = marks.iter().copied().map(u32::from).sum();
            let later = marks.get(1..).unwrap_or_default();
            let changes: u32 = marks.iter().zip(later).map(|(a, b)| u32::from(a ^ b)).sum();
            (f64::from(set), marks.len() as f64 - f64::from(set), f64::from(changes + 1))
        },
    )
}

/// Runs above and below the mean (Wald and Wolfowitz). Values equal to the mean are left out.
pub fn runs(xs: &[f64]) -> Result<Test> {
    require_varied(xs)?;
    let mean = describe::mean(xs);
    // The mean of 0.1, 0.2 and 0.3 must count as 0.2.
    let rounding = 4.0 * f64::EPSILON * mean.abs();
    let (above, below, runs) = count_runs(xs.iter(), move |&x| (x > mean, (x - mean).abs() > rounding));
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
    let (rises, falls, runs) = count_runs(xs.iter().zip(&xs[1..]), |(a, b)| (b > a, a != b));
    let n = rises + falls + 1.0;
    ensure!(n >= 3.0, TooLittleData, "the series changes value only once, so it has no runs to count");
    Ok(Test::of_z((runs - (2.0 * n - 1.0) / 3.0) / ((16.0 * n - 29.0) / 90.0).sqrt()))
}

/// The Mann-Kendall test of a trend, with its variance corrected for ties.
pub fn kendall(xs: &[f64]) -> Result<Test> {
    require_varied(xs)?;
    let (n, Pairs { falls, tied, spread_of_ties }) = (xs.len() as f64, Pairs::of(xs));
    Ok(Test::of_z((pairs::count(n) - tied - 2.0 * falls) / (pairs::spread(n) - spread_of_ties).sqrt()))
}
