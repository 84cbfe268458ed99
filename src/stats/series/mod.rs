//! Dependence along a series.

mod batch_means;
mod fractional_noise;
mod hurst;
mod regimes;
mod spectrum;
mod wavelet;
mod whittle;

pub use batch_means::SteadyMean;
pub use fractional_noise::fractional_noise;
pub use hurst::{hurst, hurst_of_shuffles};
use rand::seq::SliceRandom;
pub use regimes::{RegimeDistributions, regime_series, two_state_chain};

use super::{Stream, describe};
use crate::context::{Result, ensure};

/// The series less its mean, over its largest deviation, so that no square overflows or underflows.
fn centred(xs: &[f64], at_least: usize) -> Result<Vec<f64>> {
    describe::require_finite(xs, at_least)?;
    ensure!(
        xs.iter().any(|&x| x != xs[0]),
        TooLittleData,
        "the series is constant, so it has no correlation to measure"
    );
    let mean = describe::mean(xs);
    let largest = (describe::max(xs) - mean).max(mean - describe::min(xs));
    ensure!(largest.is_finite(), "the values are too large: their sum overflows");
    Ok(xs.iter().map(|x| (x - mean) / largest).collect())
}

/// The autocorrelation at lags 0 to `lags`, with divisor n.
pub fn acf(xs: &[f64], lags: usize) -> Result<Vec<f64>> {
    let series = centred(xs, 2)?;
    ensure!(
        lags < xs.len(),
        TooLittleData,
        "a series of {} values has lags up to {}, not {lags}",
        xs.len(),
        xs.len() - 1
    );
    let products = spectrum::lagged_products(series, lags)?;
    Ok(products.iter().map(|product| product / products[0]).collect())
}

pub fn shuffled(xs: &[f64], stream: Stream) -> Vec<f64> {
    let mut shuffled = xs.to_vec();
    shuffled.shuffle(&mut stream.rng(0));
    shuffled
}

/// The slope of the line through (x, y) by weighted least squares.
fn slope(points: &[(f64, f64, f64)]) -> f64 {
    let total = |term: &dyn Fn(f64, f64) -> f64| points.iter().map(|&(x, y, weight)| weight * term(x, y)).sum::<f64>();
    let centre = total(&|x, _| x) / total(&|_, _| 1.0);
    if points.len() < 2 { f64::NAN } else { total(&|x, y| (x - centre) * y) / total(&|x, _| (x - centre).powi(2)) }
}
