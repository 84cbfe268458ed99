use super::estimate::{Estimate, Range};
use super::{Options, Sample, numeric};
use crate::context::Result;
use crate::stats::special::{deviance, gamma_normaliser};
use crate::stats::{Distribution, describe, reduce};

/// Searches over the logarithms of the shape and the mean, which are orthogonal.
pub fn estimate(sample: &Sample, _: &Options) -> Result<Estimate> {
    sample.require_positive()?;
    sample.require_spread()?;

    let n = sample.exact.len() as f64;
    let exact_mean = describe::mean(&sample.exact);
    let [total_deviance, sum_of_logs] = reduce::sums(&sample.exact, &|&x| [deviance(x / exact_mean), x.ln()]);

    let rough_mean = sample.exposure() / sample.size as f64;
    let (mean_deviance, _) = sample.rough_moments(|x| deviance(x / rough_mean));
    // Thom's approximation to the root of ln a − ψ(a) = mean deviance.
    let rough_shape = (1.0 + (1.0 + 4.0 * mean_deviance / 3.0).sqrt()) / (4.0 * mean_deviance);
    let spread = rough_shape.sqrt().recip().min(1.0);
    let shape_and_mean = |point: &[f64]| (rough_shape * point[0].exp(), rough_mean * (spread * point[1]).exp());

    let distribution_at = |point: &[f64]| {
        let (shape, mean) = shape_and_mean(point);
        Distribution::gamma(shape, mean / shape)
    };
    let exact_loglik = |point: &[f64]| {
        let (shape, mean) = shape_and_mean(point);
        if n == 0.0 {
            return 0.0;
        }
        n * gamma_normaliser(shape) - shape * (total_deviance + n * deviance(exact_mean / mean)) - sum_of_logs
    };
    numeric::estimate(sample, &[0.0, 0.0], &[Range::Positive; 2], distribution_at, exact_loglik)
}
