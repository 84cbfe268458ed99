use super::estimate::{Estimate, Range};
use super::{Options, Sample, numeric};
use crate::context::{Result, ensure, interrupt};
use crate::stats::{Distribution, describe, reduce};

/// The scale is the least complete value, and the shape follows from it in closed form.
pub fn estimate(sample: &Sample, _: &Options) -> Result<Estimate> {
    sample.require_positive()?;
    if !sample.cells.is_empty() {
        return of_rounded(sample);
    }
    let (scale, ended) = (describe::min(&sample.exact), sample.ended());
    let log_excess = |xs: &[f64]| reduce::sum(xs, |&x| (x.max(scale).ln() - scale.ln()).max(0.0));
    let exact_excess = log_excess(&sample.exact);
    let excess = exact_excess + log_excess(&sample.survived);
    ensure!(excess > 0.0, "no finite estimate exists: no value lies above the least complete one");

    let shape = ended / excess;
    let at_risk = ended + sample.survived.iter().filter(|&&x| x >= scale).count() as f64;
    Ok(Estimate {
        distribution: Distribution::pareto(shape, scale)?,
        loglik: ended * (shape.ln() - scale.ln() - 1.0) - exact_excess,
        free_parameters: 2,
        errors: vec![(shape / ended.sqrt(), Range::Positive), (scale / (at_risk * shape), Range::Minimum)],
    })
}

/// The scale lies in the first cell. The likelihood is smooth there, but for a kink at the cell's
/// lower edge and one at its middle if values are censored there, so its peak is one of three.
fn of_rounded(sample: &Sample) -> Result<Estimate> {
    sample.require_spread()?;
    let first = sample.cells[0];
    let (mean_log, _) = sample.rough_moments(|x| (x / first.positive_middle()).ln().max(0.0));
    let shape_at = |point: &[f64]| point[0].exp() / mean_log;

    let free_scale = |point: &[f64]| {
        Distribution::pareto(shape_at(point), first.high * (first.positive_middle() / first.high).powf(point[1].exp()))
    };
    let mut best = numeric::estimate(sample, &[0.0, 0.0], &[Range::Positive; 2], free_scale, |_| 0.0);
    for scale in [first.low, first.low.midpoint(first.high)].into_iter().filter(|&scale| scale > 0.0) {
        interrupt::check()?;
        let is_kink = scale == first.low || sample.survived.iter().any(|&x| (x - scale).abs() < 1e-9 * scale);
        let fixed = is_kink.then(|| {
            numeric::estimate(
                sample,
                &[0.0],
                &[Range::Positive],
                |point| Distribution::pareto(shape_at(point), scale),
                |_| 0.0,
            )
        });
        if let Some(Ok(mut fixed)) = fixed
            && !best.as_ref().is_ok_and(|best| best.loglik >= fixed.loglik)
        {
            // At a kink there is no curvature, so the scale is taken as known to within its cell.
            fixed.errors.push(((first.high - first.low) / 12_f64.sqrt(), Range::Positive));
            best = Ok(Estimate { free_parameters: 2, ..fixed });
        }
    }
    best
}
