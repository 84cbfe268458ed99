//! Whittle's estimator of the Hurst exponent of fractional Gaussian noise.

use std::f64::consts::{PI, TAU};

use crate::context::{Result, interrupt};
use crate::stats::reduce;

pub const RANGE: [f64; 2] = [0.01, 0.99];

/// Minimises ln mean(I / f) + mean(ln f) by golden-section search.
pub fn whittle(periodogram: &[(f64, f64)]) -> Result<f64> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let prepared = bands(periodogram);
    let [mut low, mut high] = RANGE;
    let probe = |hurst: f64| (hurst, contrast(&prepared, hurst));
    let (mut left, mut right) = (probe(high - GOLDEN * (high - low)), probe(low + GOLDEN * (high - low)));
    while high - low > 1e-6 {
        interrupt::check()?;
        if left.1 <= right.1 {
            (high, right) = (right.0, left);
            left = probe(high - GOLDEN * (high - low));
        } else {
            (low, left) = (left.0, right);
            right = probe(low + GOLDEN * (high - low));
        }
    }
    Ok(if left.1.is_finite() { low.midpoint(high) } else { f64::NAN })
}

/// Frequencies within a thousandth of each other have nearly one density, so each such band is a single
/// term: its frequency, the logarithm of that, its summed power and its size.
fn bands(periodogram: &[(f64, f64)]) -> Vec<[f64; 4]> {
    const FINENESS: usize = 1000;
    let (mut bands, mut start) = (Vec::new(), 0);
    while start < periodogram.len() {
        let band = &periodogram[start..(start + 1 + start / FINENESS).min(periodogram.len())];
        let frequency = band[0].0.midpoint(band[band.len() - 1].0);
        // The factor 1 − cos λ of the spectrum is the same for every H, so it moves to the periodogram.
        let power = band.iter().map(|(frequency, power)| power / (frequency / 2.0).sin().powi(2)).sum();
        bands.push([frequency, frequency.ln(), power, band.len() as f64]);
        start += band.len();
    }
    bands
}

fn contrast(prepared: &[[f64; 4]], hurst: f64) -> f64 {
    // The aliased part is so smooth that interpolating it on this grid changes only its seventh digit.
    const CELLS: usize = 512;
    let grid: Vec<f64> = if prepared.len() > CELLS {
        (0..=CELLS + 1).map(|node| aliased(PI * node as f64 / CELLS as f64, hurst)).collect()
    } else {
        Vec::new()
    };
    let [ratios, logs, terms] = reduce::sums(prepared, &|&[frequency, ln_frequency, power, size]| {
        let position = frequency / PI * CELLS as f64;
        let alias = grid
            .get(position as usize..position as usize + 2)
            .map_or_else(|| aliased(frequency, hurst), |ends| ends[0] + position.fract() * (ends[1] - ends[0]));
        let density = (-(2.0 * hurst + 1.0) * ln_frequency).exp() + alias;
        [power / density, size * density.ln(), size]
    });
    ratios.ln() + logs / terms
}

/// Paxson's (1997) three-term approximation to Σ |λ + 2πk|^(−2H − 1) over k ≠ 0.
fn aliased(frequency: f64, hurst: f64) -> f64 {
    let pair = |k: f64, power: f64| (TAU * k + frequency).powf(power) + (TAU * k - frequency).powf(power);
    let near: f64 = [1.0, 2.0, 3.0].into_iter().map(|k| pair(k, -2.0 * hurst - 1.0)).sum();
    near + (pair(3.0, -2.0 * hurst) + pair(4.0, -2.0 * hurst)) / (8.0 * hurst * PI)
}
