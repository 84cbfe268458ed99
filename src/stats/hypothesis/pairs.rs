//! How many pairs of a series' values fall, and how many are tied.

use crate::data::vectorised;
use crate::stats::describe;

/// Up to this length, comparing every pair is quicker than sorting.
const SHORT: usize = 4096;
const LANES: usize = 32;

pub fn count(n: f64) -> f64 {
    n * (n - 1.0) / 2.0
}

/// The variance of the rises less the falls among n distinct values.
pub fn spread(n: f64) -> f64 {
    count(n) * (2.0 * n + 5.0) / 9.0
}

#[derive(Debug, Default, PartialEq)]
pub struct Pairs {
    pub falls: f64,
    pub tied: f64,
    /// The sum of [`spread`] over the groups of equal values.
    pub spread_of_ties: f64,
}

impl Pairs {
    pub fn of(xs: &[f64]) -> Self {
        if xs.len() <= SHORT {
            return vectorised(
                #[inline(always)]
                || Self::by_comparing(xs),
            );
        }
        let mut sorted = xs.to_vec();
        let falls = sort_counting_falls(&mut sorted, &mut Vec::new());
        let ties = || sorted.chunk_by(|a, b| a == b).filter(|tied| tied.len() > 1).map(|tied| tied.len() as f64);
        Self { falls, tied: ties().map(count).sum(), spread_of_ties: ties().map(spread).sum() }
    }

    /// The processor compares twice as many values at once by their leading 32 bits. A value that may have those in
    /// common with an earlier one is compared again in full.
    #[inline(always)]
    fn by_comparing(xs: &[f64]) -> Self {
        // No value lies below those before it, or above those after it.
        let mut keys = vec![i32::MAX; LANES + xs.len().next_multiple_of(LANES)];
        keys[..LANES].fill(i32::MIN);
        keys[LANES..].iter_mut().zip(xs).for_each(|(key, &x)| *key = (describe::sort_key(x + 0.0) >> 32) as i32);
        let mut seen = vec![0_u64; 2 * xs.len()];
        let (mut falls, mut tied, mut thrice_spread) = (0, 0, 0);
        for (index, &block) in keys[LANES..].as_chunks::<LANES>().0.iter().enumerate() {
            let mut above = [0_i32; LANES];
            // Each lane meets every earlier value as the window slides up to the block.
            for earlier in keys[1..LANES * (index + 2) - 1].array_windows::<LANES>() {
                // Without this, the compiler makes vectors along the outer loop, which is three times as slow.
                std::hint::black_box(());
                for lane in 0..LANES {
                    above[lane] += i32::from(earlier[lane] > block[lane]);
                }
            }
            let above = std::hint::black_box(above);
            falls += i64::from(above.iter().sum::<i32>());
            for lane in 0..LANES.min(xs.len() - LANES * index) {
                let hash = u64::from((block[lane] as u32).wrapping_mul(0x9e37_79b1));
                let bit = ((hash * 64 * seen.len() as u64) >> 32) as usize;
                let is_new = seen[bit / 64] >> (bit % 64) & 1 == 0;
                seen[bit / 64] |= 1 << (bit % 64);
                if is_new {
                    continue;
                }
                let (earlier, x) = (&xs[..LANES * index + lane], xs[LANES * index + lane]);
                falls += earlier.iter().filter(|&&other| other > x).count() as i64 - i64::from(above[lane]);
                // What one more value adds to a group of so many equal ones.
                let same = earlier.iter().filter(|&&other| other == x).count() as i64;
                (tied, thrice_spread) = (tied + same, thrice_spread + same * (same + 2));
            }
        }
        Self { falls: falls as f64, tied: tied as f64, spread_of_ties: thrice_spread as f64 / 3.0 }
    }
}

/// A merge sort that counts the pairs whose later value is smaller.
fn sort_counting_falls(xs: &mut [f64], scratch: &mut Vec<f64>) -> f64 {
    if xs.len() <= SHORT / 4 {
        let falls = Pairs::of(xs).falls;
        xs.sort_unstable_by(f64::total_cmp);
        return falls;
    }
    let middle = xs.len() / 2;
    let within = sort_counting_falls(&mut xs[..middle], scratch) + sort_counting_falls(&mut xs[middle..], scratch);
    scratch.clear();
    scratch.extend_from_slice(&xs[..middle]);
    let (mut left, mut right, mut between) = (0, middle, 0);
    while left < middle {
        let takes_right = right < xs.len() && xs[right] < scratch[left];
        xs[left + right - middle] = if takes_right { xs[right] } else { scratch[left] };
        between += if takes_right { (middle - left) as u64 } else { 0 };
        (left, right) = (left + usize::from(!takes_right), right + usize::from(takes_right));
    }
    within + between as f64
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn it_counts_what_comparing_every_pair_does() {
        let mut rng = crate::stats::Stream::new(1).rng(0);
        // From 1e9 on, neighbouring values are equal in their leading bits.
        for (length, levels, least) in [(3, 2, 0.0), (128, 5, -2.0), (129, 1000, 1e9), (777, 40, 1e9), (4200, 900, 1e9)]
        {
            let xs: Vec<f64> = (0..length).map(|_| least + f64::from(rng.random_range(0..levels))).collect();
            let pairs = || (0..length).flat_map(|j| (0..j).map(move |i| (i, j)));
            let size = |level| xs.iter().filter(|&&x| x == least + f64::from(level)).count() as f64;
            let found = Pairs::of(&xs);
            assert_eq!(found.falls, pairs().filter(|&(i, j)| xs[j] < xs[i]).count() as f64);
            assert_eq!(found.tied, pairs().filter(|&(i, j)| xs[j] == xs[i]).count() as f64);
            let of_ties: f64 = (0..levels).map(size).map(|t| t * (t - 1.0) * (2.0 * t + 5.0) / 18.0).sum();
            assert!((found.spread_of_ties - of_ties).abs() <= 1e-12 * of_ties);
        }
    }
}
