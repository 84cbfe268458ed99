use super::estimate::{Estimate, Range};
use super::{Options, Sample, numeric};
use crate::context::{Result, ensure};
use crate::stats::special::LN_SQRT_2PI;
use crate::stats::{Distribution, describe, reduce};

/// A closed form for complete values, and a search for the others.
pub fn estimate(sample: &Sample, _: &Options) -> Result<Estimate> {
    sample.require_positive()?;
    sample.require_spread()?;

    let (n, centre) = (sample.exact.len() as f64, describe::mean(&sample.exact));
    let [scatter, reciprocals, logs] = reduce::sums(&sample.exact, &|&x| [(x - centre).powi(2) / x, 1.0 / x, x.ln()]);
    let exact_loglik = |mean: f64, shape: f64| {
        // Σ (x − mean)² / (x mean²), written around the sample's mean so that it does not cancel.
        let offset = centre / mean - 1.0;
        let misfit = (scatter / mean - 2.0 * offset * scatter / centre) / mean + offset * offset * reciprocals;
        let misfit = if offset.abs() < 0.5 { misfit } else { (n * centre / mean - 2.0 * n) / mean + reciprocals };
        if n == 0.0 { 0.0 } else { n * (0.5 * shape.ln() - LN_SQRT_2PI) - 1.5 * logs - 0.5 * shape * misfit }
    };

    if sample.size == sample.exact.len() {
        let shape = n * centre * (centre / scatter);
        let errors =
            [centre * (centre / (shape * n)).sqrt(), shape * (2.0 / n).sqrt()].map(|error| (error, Range::Positive));
        let distribution = Distribution::inverse_gaussian(centre, shape)?;
        return Ok(Estimate {
            distribution,
            loglik: exact_loglik(centre, shape),
            free_parameters: 2,
            errors: errors.into(),
        });
    }

    let rough_mean = sample.exposure() / sample.size as f64;
    let (rough_scatter, _) = sample.rough_moments(|x| (x / rough_mean - 1.0).powi(2) / x);
    let rough_shape = 1.0 / rough_scatter.max(scatter / centre / centre / sample.size as f64);
    if !sample.survived.is_empty() {
        require_finite_mean(sample, rough_mean, rough_shape, &exact_loglik)?;
    }

    let spread = (rough_mean / rough_shape).sqrt().min(1.0);
    let mean_and_shape = |point: &[f64]| (rough_mean * (spread * point[0]).exp(), rough_shape * point[1].exp());
    let distribution_at = |point: &[f64]| {
        let (mean, shape) = mean_and_shape(point);
        Distribution::inverse_gaussian(mean, shape)
    };
    numeric::estimate(sample, &[0.0, 0.0], &[Range::Positive; 2], distribution_at, |point| {
        let (mean, shape) = mean_and_shape(point);
        exact_loglik(mean, shape)
    })
}

/// Censoring often makes an infinite mean the best. There, the slope of the log-likelihood in
/// 1 / mean is the shape times (the number of ends − Σ F / S over the censored values).
fn require_finite_mean(
    sample: &Sample,
    rough_mean: f64,
    rough_shape: f64,
    exact_loglik: &dyn Fn(f64, f64) -> f64,
) -> Result<()> {
    let endless = 1e30 * rough_mean;
    let shape_at = |point: &[f64]| rough_shape.min(rough_mean) * point[0].exp();
    let distribution_at = |point: &[f64]| Distribution::inverse_gaussian(endless, shape_at(point));
    let limit =
        numeric::estimate(sample, &[0.0], &[], distribution_at, |point| exact_loglik(endless, shape_at(point)))?
            .distribution;
    let odds = reduce::sum(&sample.survived, |&x| (-limit.ln_sf(x)).exp_m1());
    ensure!(
        sample.ended() > odds,
        "no finite estimate exists: the likelihood keeps rising as the mean grows without bound"
    );
    Ok(())
}
