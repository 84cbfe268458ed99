use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;

use crate::context::{Result, error};

pub fn transform(mut series: Vec<f64>) -> Result<Vec<Complex64>> {
    let plan = RealFftPlanner::new().plan_fft_forward(series.len());
    let mut spectrum = plan.make_output_vec();
    plan.process(&mut series, &mut spectrum).map_err(|cause| error!("{cause}"))?;
    Ok(spectrum)
}

/// The series of even length that has this spectrum, times its length.
pub fn inverse(mut spectrum: Vec<Complex64>) -> Result<Vec<f64>> {
    let plan = RealFftPlanner::new().plan_fft_inverse(2 * (spectrum.len() - 1));
    let mut series = plan.make_output_vec();
    plan.process(&mut spectrum, &mut series).map_err(|cause| error!("{cause}"))?;
    Ok(series)
}

/// Proportional to Σ x(t) x(t + lag) for lags 0 to `lags`.
pub fn lagged_products(mut series: Vec<f64>, lags: usize) -> Result<Vec<f64>> {
    const MOST_DIRECT_LAGS: usize = 64;
    if lags <= MOST_DIRECT_LAGS {
        return Ok((0..=lags).map(|lag| series.iter().zip(&series[lag..]).map(|(a, b)| a * b).sum()).collect());
    }
    // The padding keeps the end of the series from wrapping round to its start.
    series.resize((series.len() + lags).next_power_of_two(), 0.0);
    let mut products = inverse(transform(series)?.into_iter().map(|z| z.norm_sqr().into()).collect())?;
    products.truncate(lags + 1);
    Ok(products)
}

/// Each Fourier frequency strictly between 0 and π, with a power proportional to the periodogram's.
pub fn periodogram(series: &[f64]) -> Result<Vec<(f64, f64)>> {
    let (n, spectrum) = (series.len(), transform(series.to_vec())?);
    Ok((1..=(n - 1) / 2).map(|j| (std::f64::consts::TAU * j as f64 / n as f64, spectrum[j].norm_sqr())).collect())
}
