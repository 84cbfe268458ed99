use rand::RngExt;
use rand_distr::StandardNormal;
use realfft::num_complex::Complex64;

use super::spectrum;
use crate::context::Result;
use crate::data::check_size;
use crate::stats::Stream;

/// Fractional Gaussian noise of mean 0 and variance 1, exact by the circulant method of Davies and Harte (1987).
pub fn fractional_noise(n: usize, hurst: f64, stream: Stream) -> Result<Vec<f64>> {
    check_size(n as f64, 1 << 26, "values")?;
    let half = n.next_power_of_two();
    let circle = (0..2 * half).map(|index| autocovariance(index.min(2 * half - index) as f64, hurst));
    let mut rng = stream.rng(0);
    let amplitudes = spectrum::transform(circle.collect())?.into_iter().enumerate().map(|(index, eigenvalue)| {
        let [re, im]: [f64; 2] = std::array::from_fn(|_| rng.sample(StandardNormal));
        // No eigenvalue is negative for this noise, but for rounding.
        let variance = eigenvalue.re.max(0.0) / (2 * half) as f64;
        if index == 0 || index == half {
            Complex64::from(re * variance.sqrt())
        } else {
            Complex64::new(re, im) * (variance / 2.0).sqrt()
        }
    });
    let mut noise = spectrum::inverse(amplitudes.collect())?;
    noise.truncate(n);
    Ok(noise)
}

/// ((k + 1)^2H − 2 k^2H + (k − 1)^2H) / 2, arranged to cancel less at long lags.
fn autocovariance(lag: f64, hurst: f64) -> f64 {
    let growth = |step: f64| (2.0 * hurst * (step / lag).ln_1p()).exp_m1();
    if lag == 0.0 { 1.0 } else { lag.powf(2.0 * hurst) * (growth(1.0) + growth(-1.0)) / 2.0 }
}
