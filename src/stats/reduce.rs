//! Sums whose rounding does not depend on the number of threads.

use rayon::prelude::*;

const BLOCK: usize = 128;
const PARALLEL_ABOVE: usize = 8192;

/// Adds `N` terms per item, pairwise, so that the error grows with the logarithm of the length.
pub fn sums<T: Sync, const N: usize>(items: &[T], terms: &(impl Fn(&T) -> [f64; N] + Sync)) -> [f64; N] {
    let add = |a: [f64; N], b: [f64; N]| std::array::from_fn(|i| a[i] + b[i]);
    if items.len() <= BLOCK {
        return items.iter().map(terms).fold([0.0; N], add);
    }
    let (left, right) = items.split_at(items.len() / 2);
    let (left, right) = if items.len() > PARALLEL_ABOVE {
        rayon::join(|| sums(left, terms), || sums(right, terms))
    } else {
        (sums(left, terms), sums(right, terms))
    };
    add(left, right)
}

pub fn sum<T: Sync>(items: &[T], term: impl Fn(&T) -> f64 + Sync) -> f64 {
    sums(items, &|item| [term(item)])[0]
}

pub fn map<T: Sync>(items: &[T], f: impl Fn(&T) -> f64 + Sync + Send) -> Vec<f64> {
    items.par_iter().with_min_len(PARALLEL_ABOVE).map(f).collect()
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    const LANES: usize = 8;
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<LANES>(), b[..a.len()].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
