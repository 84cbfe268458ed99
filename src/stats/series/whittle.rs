//! Whittle's estimator of the Hurst exponent of fractional Gaussian noise.

use std::f64::consts::{PI, TAU};

use crate::context::{Result, interrupt};
use crate::stats::reduce;

pub const RANGE: [f64; 2] = [0.01, 0.99];

/// Minimises ln mean(I / f) + mean(ln f) by golden-section search.
pub fn whittle(periodogram: &[(f64, f64)]) -> Result<f64> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    // The factor 1 − cos λ of the spectrum is the same for every H, so it moves to the periodogram.
    let prepared: Vec<[f64; 3]> = periodogram
        .iter()
        .map(|&(frequency, power)| [frequency, frequency.ln(), power / (frequency / 2.0).sin().powi(2)])
        .collect();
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

fn contrast(prepared: &[[f64; 3]], hurst: f64) -> f64 {
    // The aliased part is so smooth that interpolating it on this grid changes only its seventh digit.
    const CELLS: usize = 512;
    let grid: Vec<f64> = if prepared.len() > CELLS {
        (0..=CELLS + 1).map(|node| aliased(PI * node as f64 / CELLS as f64, hurst)).collect()
    } else {
        Vec::new()
    };
    let [ratios, logs] = reduce::sums(prepared, &|&[frequency, ln_frequency, power]| {
        let position = frequency / PI * CELLS as f64;
        let alias = grid
            .get(position as usize..position as usize + 2)
            .map_or_else(|| aliased(frequency, hurst), |ends| ends[0] + position.fract() * (ends[1] - ends[0]));
        let density = (-(2.0 * hurst + 1.0) * ln_frequency).exp() + alias;
        [power / density, density.ln()]
    });
    ratios.ln() + logs / prepared.len() as f64
}

/// Paxson's (1997) three-term approximation to Σ |λ + 2πk|^(−2H − 1) over k ≠ 0.
fn aliased(frequency: f64, hurst: f64) -> f64 {
    let pair = |k: f64, power: f64| (TAU * k + frequency).powf(power) + (TAU * k - frequency).powf(power);
    let near: f64 = [1.0, 2.0, 3.0].into_iter().map(|k| pair(k, -2.0 * hurst - 1.0)).sum();
    near + (pair(3.0, -2.0 * hurst) + pair(4.0, -2.0 * hurst)) / (8.0 * hurst * PI)
}
