//! Sums whose rounding does not depend on the number of threads.

use rayon::prelude::*;

const LANES: usize = 8;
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
    let mut values = vec![0.0; items.len()];
    let fill = |(values, items): (&mut [f64], &[T])| values.iter_mut().zip(items).for_each(|(x, item)| *x = f(item));
    values.par_chunks_mut(PARALLEL_ABOVE).zip(items.par_chunks(PARALLEL_ABOVE)).for_each(fill);
    values
}

/// Adds the terms in several lanes, which vector instructions fill at once.
#[inline(always)]
pub fn sum_in_lanes(xs: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (chunks, rest) = xs.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            sums[lane] += term(chunk[lane]);
        }
    }
    for (sum, &x) in sums.iter_mut().zip(rest) {
        *sum += term(x);
    }
    sums.iter().sum()
}

#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<LANES>(), b[..a.len()].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
