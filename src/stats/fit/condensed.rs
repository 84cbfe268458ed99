//! A stand-in for a large sample, on which a search gets nearly all the way. One pass over the real values then
//! confirms the peak, or the search goes on from there.

use crate::stats::describe;

const BINS: usize = 8192;

/// For fewer values, the stand-in would save little.
pub const WORTH_CONDENSING: usize = 4 * BINS;

/// The mean and the count of the values in each of many narrow bins. They must be finite.
pub fn condensed(ys: &[f64]) -> Vec<[f64; 2]> {
    if ys.len() <= BINS {
        return ys.iter().map(|&y| [y, 1.0]).collect();
    }
    let low = describe::min(ys);
    let scale = (BINS - 1) as f64 / (describe::max(ys) - low);
    let mut bins = vec![[0.0; 2]; BINS];
    for &y in ys {
        let [sum, count] = &mut bins[((y - low) * scale) as i32 as usize % BINS];
        (*sum, *count) = (*sum + y, *count + 1.0);
    }
    bins.into_iter().filter(|[_, count]| *count > 0.0).map(|[sum, count]| [sum / count, count]).collect()
}
