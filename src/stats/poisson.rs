//! Confidence limits from the gamma distribution, for counts and for sums of rare terms.

use super::{Distribution, describe};
use crate::context::Result;

/// Garwood's interval for the mean of a Poisson count. For counts whose variance is `dispersion` times their mean,
/// it is that of a count of clusters of that size.
pub fn poisson_interval(count: usize, dispersion: f64, level: f64) -> Result<[f64; 2]> {
    let (clusters, tail) = (count as f64 / dispersion, (1.0 - level) / 2.0);
    let low = if count == 0 { 0.0 } else { Distribution::gamma(clusters, dispersion)?.quantile(tail) };
    Ok([low, Distribution::gamma(clusters + 1.0, dispersion)?.quantile(1.0 - tail)])
}

/// A one-sided bound on the expected sum of two or more independent terms of at least 0, of which a few may hold nearly
/// all of it. Like Fay and Feuer's (1997), it allows for one more term as large as the largest.
pub fn upper_bound_of_sum(terms: &[f64], confidence: f64) -> Result<f64> {
    let largest = describe::max(terms);
    if largest <= 0.0 {
        return Ok(0.0);
    }
    let scaled: Vec<f64> = terms.iter().map(|term| term / largest).collect();
    let (mean, variance) = (describe::sum(&scaled) + 1.0, terms.len() as f64 * describe::variance(&scaled) + 1.0);
    Ok(largest * Distribution::gamma(mean * mean / variance, variance / mean)?.quantile(confidence))
}
