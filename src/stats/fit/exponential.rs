use super::estimate::{Estimate, Range};
use super::{Options, Sample, numeric};
use crate::context::{Result, ensure};
use crate::stats::Distribution;

/// The mean is the total time over the number of ends; only rounded values need a search.
pub fn estimate(sample: &Sample, _: &Options) -> Result<Estimate> {
    sample.require_not_negative()?;
    let above_zero =
        sample.exact.iter().chain(&sample.survived).any(|&x| x > 0.0) || sample.cells.iter().any(|cell| cell.low > 0.0);
    ensure!(above_zero, "no finite estimate exists: no value is known to lie above zero");

    let ended = sample.ended();
    let mean = sample.exposure() / ended;
    if !sample.cells.is_empty() {
        return numeric::estimate(
            sample,
            &[0.0],
            &[Range::Positive],
            |point| Distribution::exponential(mean * point[0].exp()),
            |_| 0.0,
        );
    }
    Ok(Estimate {
        distribution: Distribution::exponential(mean)?,
        loglik: -ended * (mean.ln() + 1.0),
        free_parameters: 1,
        errors: vec![(mean / ended.sqrt(), Range::Positive)],
    })
}
