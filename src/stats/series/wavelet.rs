//! The Hurst estimator of Abry and Veitch (1998).

use std::f64::consts::LN_2;

use statrs::function::gamma::digamma;

use super::slope;

/// Daubechies' filter with three vanishing moments.
const SMOOTHING: [f64; 6] = [
    0.332_670_552_950_082_6,
    0.806_891_509_311_092_5,
    0.459_877_502_118_491_5,
    -0.135_011_020_010_254_6,
    -0.085_441_273_882_026_7,
    0.035_226_291_885_709_5,
];
const FEWEST_DETAILS: usize = 8;

pub fn abry_veitch(series: &[f64]) -> f64 {
    let differencing: [f64; 6] = std::array::from_fn(|k| if k % 2 == 0 { SMOOTHING[5 - k] } else { -SMOOTHING[5 - k] });
    let halved = |level: &[f64], filter: &[f64; 6]| -> Vec<f64> {
        level.windows(6).step_by(2).map(|window| window.iter().zip(filter).map(|(x, tap)| x * tap).sum()).collect()
    };

    let mut points = Vec::new();
    // The finest octave reflects the sampling more than the scaling, so it is left out.
    let mut level = halved(series, &SMOOTHING);
    for octave in 2.. {
        let details = halved(&level, &differencing);
        if details.len() < FEWEST_DETAILS {
            break;
        }
        let half = details.len() as f64 / 2.0;
        let energy = details.iter().map(|detail| detail * detail).sum::<f64>() / (2.0 * half);
        points.push((f64::from(octave), energy.log2() - digamma(half) / LN_2 + half.log2(), 1.0 / trigamma(half)));
        level = halved(&level, &SMOOTHING);
    }
    (slope(&points) + 1.0) / 2.0
}

/// Its asymptotic series, which is good to six digits from x = 4 on.
fn trigamma(x: f64) -> f64 {
    let s = 1.0 / (x * x);
    (1.0 + 0.5 / x + s * (1.0 / 6.0 - s * (1.0 / 30.0 - s / 42.0))) / x
}
