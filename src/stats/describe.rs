//! Summaries of a sample.

use super::reduce;
use crate::context::{Result, ensure, words};
use crate::data::vectorised;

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
    let are_finite = vectorised(
        #[inline(always)]
        || xs.iter().fold(true, |all, x| all & (x.abs() <= f64::MAX)),
    );
    if xs.len() >= at_least && are_finite {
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
    extreme(xs, f64::INFINITY, |best, x| if x < best { x } else { best })
}

pub fn max(xs: &[f64]) -> f64 {
    extreme(xs, f64::NEG_INFINITY, |best, x| if x > best { x } else { best })
}

/// In several lanes, so that no comparison waits for the one before.
#[inline(always)]
fn extreme(xs: &[f64], worst: f64, better: impl Fn(f64, f64) -> f64) -> f64 {
    let (chunks, rest) = xs.as_chunks::<8>();
    let lanes =
        chunks.iter().fold([worst; 8], |best, chunk| std::array::from_fn(|lane| better(best[lane], chunk[lane])));
    lanes.iter().chain(rest).copied().fold(worst, better)
}

/// The first position of `value`, which must be among `xs`.
pub fn position(xs: &[f64], value: f64) -> usize {
    xs.iter().position(|&x| x == value).unwrap_or_default()
}

pub fn sorted(xs: &[f64]) -> Vec<f64> {
    into_sorted(xs.to_vec())
}

/// In the order of [`f64::total_cmp`]. They sort faster as whole numbers.
pub fn into_sorted(xs: Vec<f64>) -> Vec<f64> {
    let mut keys: Vec<i64> = xs.into_iter().map(sort_key).collect();
    sort_on(&mut keys, rayon::current_num_threads());
    keys.into_iter().map(|key| f64::from_bits(sort_key(f64::from_bits(key as u64)) as u64)).collect()
}

/// A whole number that sorts as the float does. The change of bits undoes itself.
#[inline(always)]
pub fn sort_key(x: f64) -> i64 {
    let bits = x.to_bits() as i64;
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

/// Gives each thread a part for the standard library's sort, which is quicker than rayon's.
fn sort_on(keys: &mut [i64], threads: usize) {
    const FEWEST_TO_SHARE: usize = 1 << 15;
    if threads < 2 || keys.len() < FEWEST_TO_SHARE {
        keys.sort_unstable();
    } else if !keys.is_sorted() {
        let (lower, _, upper) = keys.select_nth_unstable(keys.len() / 2);
        rayon::join(|| sort_on(lower, threads.div_ceil(2)), || sort_on(upper, threads.div_ceil(2)));
    }
}

/// Linear interpolation between order statistics (R's type 7).
pub fn quantile_of_sorted(sorted: &[f64], p: f64) -> f64 {
    interpolated(p * (sorted.len() - 1) as f64, |rank| sorted[rank])
}

/// The value at a position that may lie between two ranks.
pub fn interpolated(position: f64, at_rank: impl Fn(usize) -> f64) -> f64 {
    let (low, high) = (at_rank(position.floor() as usize), at_rank(position.ceil() as usize));
    if low == high || low.is_infinite() { low } else { low + position.fract() * (high - low) }
}

/// Whether two lengths are one decimal number that arithmetic has rounded in two ways, as 2.8 − 2.5 and 3.9 − 3.6 are.
/// Values with many digits must be equal, so that a large continuous sample gains no ties.
#[inline]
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
    fn sorting_as_whole_numbers_keeps_the_total_order() {
        let odd = [f64::NAN, -0.0, 0.0, f64::INFINITY, f64::NEG_INFINITY, 5e-324, -5e-324];
        let mut xs: Vec<f64> = (0..100_000).map(|i| f64::from(i).sin() * 1e3).chain(odd).collect();
        let found = sorted(&xs);
        xs.sort_by(f64::total_cmp);
        assert!(found.iter().zip(&xs).all(|(a, b)| a.to_bits() == b.to_bits()));
    }

    #[test]
    fn quantiles_interpolate() {
        let xs = [1.0, 2.0, 4.0, 8.0];
        assert_eq!([0.0, 0.25, 0.5, 1.0].map(|p| quantile_of_sorted(&xs, p)), [1.0, 1.75, 3.0, 8.0]);
    }
}
