//! Five estimators of the Hurst exponent.

use rayon::prelude::*;

use super::{centred, shuffled, slope, spectrum, wavelet, whittle};
use crate::context::progress::Progress;
use crate::context::{Result, ensure, warn};
use crate::data::{Record, Vector, check_size};
use crate::stats::{Stream, describe};

const NAMES: [&str; 5] = ["aggregate_variance", "rescaled_range", "periodogram", "abry_veitch", "whittle"];
/// The least power of two at which every estimator has two points to draw a line through.
const SHORTEST: usize = 128;

fn estimates(series: &[f64]) -> Result<[f64; 5]> {
    let periodogram = spectrum::periodogram(series)?;
    let lowest: Vec<_> = periodogram[..periodogram.len() / 10]
        .iter()
        .map(|(frequency, power)| (frequency.ln(), power.ln(), 1.0))
        .collect();
    let estimates = [
        aggregate_variance(series),
        rescaled_range(series),
        (1.0 - slope(&lowest)) / 2.0,
        wavelet::abry_veitch(series),
        whittle::whittle(&periodogram)?,
    ];
    for (name, estimate) in NAMES.iter().zip(estimates) {
        ensure!(
            estimate.is_finite(),
            TooLittleData,
            "the estimator {name} is undefined for this series: at some scale it does not vary, as when it is \
             periodic or nearly constant"
        );
    }
    Ok(estimates)
}

/// Block sizes that double from `smallest` up to `largest`.
fn doubling(smallest: usize, largest: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(smallest), |size| Some(2 * size)).take_while(move |&size| size <= largest)
}

fn aggregate_variance(series: &[f64]) -> f64 {
    let point = |size: usize| {
        let means: Vec<f64> = series.chunks_exact(size).map(describe::mean).collect();
        ((size as f64).ln(), describe::variance(&means).ln(), 1.0)
    };
    1.0 + slope(&doubling(2, series.len() / 16).map(point).collect::<Vec<_>>()) / 2.0
}

fn rescaled_range(series: &[f64]) -> f64 {
    let ratio = |block: &[f64]| {
        let mean = describe::mean(block);
        let (mut walk, mut lowest, mut highest, mut squares) = (0.0, 0.0_f64, 0.0_f64, 0.0);
        for deviation in block.iter().map(|x| x - mean) {
            walk += deviation;
            (lowest, highest, squares) = (lowest.min(walk), highest.max(walk), squares + deviation * deviation);
        }
        (highest - lowest) / (squares / block.len() as f64).sqrt()
    };
    let point = |size: usize| {
        let ratios: Vec<f64> =
            series.chunks_exact(size).filter(|block| block.iter().any(|&x| x != block[0])).map(ratio).collect();
        (!ratios.is_empty()).then(|| ((size as f64).ln(), describe::mean(&ratios).ln(), 1.0))
    };
    slope(&doubling(16, series.len() / 2).filter_map(point).collect::<Vec<_>>())
}

fn record(estimates: [f64; 5]) -> Record {
    let named: Record = NAMES.into_iter().zip(estimates.map(Into::into)).collect();
    named.with("mean", describe::mean(&estimates)).with("sd", describe::variance(&estimates).sqrt())
}

pub fn hurst(xs: &[f64]) -> Result<Record> {
    let estimates = estimates(&centred(xs, SHORTEST)?)?;
    if whittle::RANGE.iter().any(|end| (estimates[4] - end).abs() < 1e-5) {
        warn(
            "Whittle's estimate is at the end of its range, so the series is not like fractional noise; it may have \
             a trend or be a running total",
        );
    }
    Ok(record(estimates))
}

/// What the estimators say of the same values in random order, where there is no dependence to find.
pub fn hurst_of_shuffles(xs: &[f64], shuffles: usize, stream: Stream) -> Result<Record> {
    check_size(shuffles as f64, 100_000, "shuffles")?;
    let series = centred(xs, SHORTEST)?;
    let progress = Progress::start("shuffling", shuffles as u64);
    let one = |index| progress.advance(1).and_then(|()| estimates(&shuffled(&series, stream.child(index))));
    let all: Vec<[f64; 5]> = (0..shuffles).into_par_iter().map(one).collect::<Result<_>>()?;
    let means: Vec<f64> = all.iter().map(|five| describe::mean(five)).collect();
    let averaged =
        std::array::from_fn(|estimator| all.iter().map(|five| five[estimator]).sum::<f64>() / shuffles as f64);
    Ok(record(averaged).with("range", Vector::from(vec![describe::min(&means), describe::max(&means)])))
}
