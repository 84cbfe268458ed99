//! Summaries of a sample.

use rayon::slice::ParallelSliceMut;

use super::reduce;
use crate::context::{Result, ensure, words};

/// Refuses missing values and samples that are too short.
pub fn require(xs: &[f64], at_least: usize) -> Result<()> {
    let missing = xs.iter().filter(|x| x.is_nan()).count();
    ensure!(
        missing == 0,
        "{missing} of the {} are missing (NaN); keep the others with xs[is_finite(xs)]",
        words::count(xs.len(), "value")
    );
    ensure!(!xs.is_empty() || at_least == 0, TooLittleData, "the sample is empty");
    ensure!(xs.len() >= at_least, TooLittleData, "it needs at least {at_least} values, not {}", xs.len());
    Ok(())
}

pub fn require_finite(xs: &[f64], at_least: usize) -> Result<()> {
    // One pass that never stops early is several times as quick as the checks that word the fault.
    if xs.len() >= at_least && xs.iter().fold(true, |all, x| all & (x.abs() <= f64::MAX)) {
        return Ok(());
    }
    require(xs, at_least)?;
    ensure!(xs.iter().all(|x| x.is_finite()), "some values are infinite; keep the others with xs[is_finite(xs)]");
    Ok(())
}

pub fn sum(xs: &[f64]) -> f64 {
    reduce::sum(xs, |&x| x)
}

pub fn mean(xs: &[f64]) -> f64 {
    sum(xs) / xs.len() as f64
}

/// With divisor n − 1.
pub fn variance(xs: &[f64]) -> f64 {
    let (centre, n) = (mean(xs), xs.len() as f64);
    // The first sum would be zero but for the rounding of the mean, which it corrects.
    let [drift, squares] = reduce::sums(xs, &|&x| [x - centre, (x - centre).powi(2)]);
    let total = squares - drift * drift / n;
    if total < 0.0 { 0.0 } else { total / (n - 1.0) }
}

pub fn min(xs: &[f64]) -> f64 {
    xs.iter().copied().fold(f64::INFINITY, f64::min)
}

pub fn max(xs: &[f64]) -> f64 {
    xs.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

/// The first position of `value`, which must be among `xs`.
pub fn position(xs: &[f64], value: f64) -> usize {
    xs.iter().position(|&x| x == value).unwrap_or_default()
}

pub fn sorted(xs: &[f64]) -> Vec<f64> {
    let mut sorted = xs.to_vec();
    sorted.par_sort_unstable_by(f64::total_cmp);
    sorted
}

/// Linear interpolation between order statistics (R's type 7).
pub fn quantile_of_sorted(sorted: &[f64], p: f64) -> f64 {
    let position = p * (sorted.len() - 1) as f64;
    let (low, high) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    if low == high || low.is_infinite() { low } else { low + position.fract() * (high - low) }
}

/// Whether two lengths are one decimal number that arithmetic has rounded in two ways, as 2.8 − 2.5 and 3.9 − 3.6 are.
/// Values with many digits must be equal, so that a large continuous sample gains no ties.
pub fn are_tied(a: f64, b: f64) -> bool {
    let is_near = |other: f64| (a - other).abs() <= 1e-10 * a.abs();
    a == b || (is_near(b) && format!("{a:.6e}").parse().is_ok_and(is_near))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variance_survives_a_large_offset() {
        assert_eq!(variance(&[1e15 + 4.0, 1e15 + 7.0, 1e15 + 13.0, 1e15 + 16.0]), 30.0);
        assert_eq!(variance(&[0.1; 1000]), 0.0);
    }

    #[test]
    fn quantiles_interpolate() {
        let xs = [1.0, 2.0, 4.0, 8.0];
        assert_eq!([0.0, 0.25, 0.5, 1.0].map(|p| quantile_of_sorted(&xs, p)), [1.0, 1.75, 3.0, 8.0]);
    }
}
