//! Products of long columns. The order of each sum is fixed, so results do not depend on the number of threads.

use nalgebra::DMatrix;
use rayon::prelude::*;

use crate::stats::reduce::dot;

/// The rows that one thread takes at a time.
const BLOCK: usize = 16_384;
/// The rows whose columns stay in the nearest cache together.
const CHUNK: usize = 256;

/// The sum of the columns, each times its coefficient.
pub fn combined(columns: &[Vec<f64>], coefficients: &[f64]) -> Vec<f64> {
    const ROWS: usize = 8 * CHUNK;
    let mut sums = vec![0.0; columns[0].len()];
    sums.par_chunks_mut(ROWS).enumerate().with_min_len(BLOCK / ROWS).for_each(|(chunk, sums)| {
        for (column, &coefficient) in columns.iter().zip(coefficients).filter(|(_, factor)| **factor != 0.0) {
            sums.iter_mut().zip(&column[chunk * ROWS..]).for_each(|(sum, x)| *sum += coefficient * x);
        }
    });
    sums
}

/// The same for each column of `coefficients`. Several are made together, since reading the columns takes longest.
pub fn combinations(columns: &[Vec<f64>], coefficients: &DMatrix<f64>) -> Vec<Vec<f64>> {
    const TOGETHER: usize = 8;
    let rows = columns[0].len();
    let mut all = vec![vec![0.0; rows]; coefficients.ncols()];
    let factors = coefficients.as_slice().par_chunks(TOGETHER * coefficients.nrows());
    all.par_chunks_mut(TOGETHER).zip(factors).for_each(|(group, factors)| {
        for chunk in (0..rows).step_by(CHUNK).map(|first| first..rows.min(first + CHUNK)) {
            for (j, column) in columns.iter().enumerate() {
                let each = group.iter_mut().zip(factors[j..].iter().step_by(coefficients.nrows()));
                for (sums, factor) in each.filter(|(_, factor)| **factor != 0.0) {
                    sums[chunk.clone()].iter_mut().zip(&column[chunk.clone()]).for_each(|(sum, x)| *sum += factor * x);
                }
            }
        }
    });
    all
}

/// X'WX, where W is diagonal.
pub fn cross_products(columns: &[Vec<f64>], weights: &[f64]) -> DMatrix<f64> {
    let p = columns.len();
    let of_block = |(block, weights): (usize, &[f64])| {
        let (mut triangle, mut weighted) = (vec![0.0; p * (p + 1) / 2], [0.0; CHUNK]);
        for (chunk, weights) in weights.chunks(CHUNK).enumerate() {
            let (first, weighted) = (block * BLOCK + chunk * CHUNK, &mut weighted[..weights.len()]);
            for (i, column) in columns.iter().enumerate() {
                weighted.iter_mut().zip(weights).zip(&column[first..]).for_each(|((out, w), x)| *out = w * x);
                for (sum, other) in triangle[i * (i + 1) / 2..].iter_mut().zip(&columns[..=i]) {
                    *sum += dot(weighted, &other[first..]);
                }
            }
        }
        triangle
    };
    let blocks: Vec<Vec<f64>> = weights.par_chunks(BLOCK).enumerate().map(of_block).collect();
    DMatrix::from_fn(p, p, |i, j| blocks.iter().map(|block| block[i.max(j) * (i.max(j) + 1) / 2 + i.min(j)]).sum())
}

/// The total of the values of each of `count` groups.
pub fn group_totals(groups: &[u32], count: usize, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut totals = vec![0.0; count];
    groups.iter().zip(values).for_each(|(&group, x)| totals[group as usize] += x);
    totals
}
