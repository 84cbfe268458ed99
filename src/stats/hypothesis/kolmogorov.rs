//! The distribution of the one-sample Kolmogorov-Smirnov statistic.

use std::f64::consts::PI;

use nalgebra::DMatrix;

use crate::stats::special::ln_sum_exp;

pub fn p_value(d: f64, n: usize) -> f64 {
    const LARGEST_EXACT: usize = 2000;
    let size = n as f64;
    let z = d * size.sqrt();
    if d * size <= 0.5 {
        1.0
    } else if d >= 1.0 {
        0.0
    } else if z * z >= 3.0 || d >= 0.5 {
        // Crossing both bounds is impossible, or rarer than one crossing by a factor of e⁻¹⁸.
        2.0 * one_sided(d, n)
    } else if n <= LARGEST_EXACT {
        1.0 - within(d, n)
    } else {
        // Vrbik's (2018) shift takes the error of the limit from order n^(−1/2) to about 0.03 / n.
        limit(z + 1.0 / (6.0 * size.sqrt()) + (z - 1.0) / (4.0 * size))
    }
}

/// Kolmogorov's limit for √n D, from whichever of its two series converges faster.
pub fn limit(z: f64) -> f64 {
    let terms = (1..=8).map(f64::from);
    if z <= 0.0 {
        1.0
    } else if z < 1.0 {
        1.0 - (2.0 * PI).sqrt() / z * terms.map(|k| (-((2.0 * k - 1.0) * PI / z).powi(2) / 8.0).exp()).sum::<f64>()
    } else {
        2.0 * terms.rev().fold(0.0, |rest, k| (-2.0 * (k * z).powi(2)).exp() - rest)
    }
}

/// The exact sum of Birnbaum and Tingey (1951), whose terms are all positive.
fn one_sided(d: f64, n: usize) -> f64 {
    const LARGEST_SUM: usize = 100_000;
    let size = n as f64;
    if n > LARGEST_SUM {
        return (-(6.0 * size * d + 1.0).powi(2) / (18.0 * size)).exp();
    }
    let ln_factorial = libm::lgamma(size + 1.0);
    let ln_term = |j: f64| {
        let reached = d + j / size;
        let ln_choose = ln_factorial - libm::lgamma(j + 1.0) - libm::lgamma(size - j + 1.0);
        ln_choose + (size - j) * (-reached.min(1.0)).ln_1p() + (j - 1.0) * reached.ln()
    };
    let terms: Vec<f64> = (0..=(size * (1.0 - d)) as usize).map(|j| ln_term(j as f64)).collect();
    d * ln_sum_exp(terms.into_iter()).exp()
}

/// P(D < d) by Durbin's matrix, as Marsaglia, Tsang and Wang (2003) give it.
fn within(d: f64, n: usize) -> f64 {
    let size = n as f64;
    let k = (size * d) as usize + 1;
    let (m, h) = (2 * k - 1, k as f64 - size * d);
    // Dividing each step by e keeps the powers near 1; the last line gives those factors back.
    let poisson: Vec<f64> = (0..=m).map(|count| (-1.0 - libm::lgamma(count as f64 + 1.0)).exp()).collect();
    let mut step = DMatrix::from_fn(m, m, |row, column| {
        let Some(count) = (row + 1).checked_sub(column) else { return 0.0 };
        let edges = f64::from(column == 0) + f64::from(row == m - 1);
        let corner = if edges == 2.0 { (2.0 * h - 1.0).max(0.0).powi(m as i32) } else { 0.0 };
        poisson[count] * (1.0 - edges * h.powi(count as i32) + corner)
    });
    let mut state = nalgebra::DVector::from_fn(m, |row, _| f64::from(row == k - 1));
    let mut steps = n;
    // Squaring costs m times as much as one step, so the last steps are taken singly.
    while steps > 2 * m {
        if steps % 2 == 1 {
            state = &step * state;
        }
        (step, steps) = (&step * &step, steps / 2);
    }
    let state = (0..steps).fold(state, |state, _| &step * state);
    state[k - 1] * (libm::lgamma(size + 1.0) - size * size.ln() + size).exp()
}
