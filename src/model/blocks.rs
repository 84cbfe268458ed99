//! A bootstrap over stretches of a trace's time, which keeps bursts and relapses together.

use rayon::prelude::*;

use crate::data::{Unit, Value, Vector};
use crate::stats::{Stream, bootstrap, describe};
use crate::trace::Window;

pub const BLOCKS: usize = 20;

/// What one stretch adds to an estimate.
#[derive(Debug, Clone, Default)]
pub struct Block {
    /// The seconds of it that count.
    pub time: f64,
    pub sums: Vec<f64>,
}

impl Block {
    pub fn total<'a>(blocks: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut total = Self::default();
        blocks.into_iter().for_each(|block| total.add(block));
        total
    }

    pub fn add(&mut self, other: &Self) {
        self.time += other.time;
        self.sums.resize(self.sums.len().max(other.sums.len()), 0.0);
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, term)| *sum += term);
    }
}

/// The block in which something that ends at this time lies.
pub fn block_at(window: Window, time: f64) -> usize {
    (((time - window.from) / window.length() * BLOCKS as f64).ceil() as usize).clamp(1, BLOCKS) - 1
}

/// The blocks that a span touches, each with the seconds of it there.
pub fn pieces(window: Window, from: f64, to: f64) -> impl Iterator<Item = (usize, f64)> {
    let edge = move |block: usize| {
        if block == BLOCKS { window.to } else { window.from + window.length() * block as f64 / BLOCKS as f64 }
    };
    let lengths = (block_at(window, from)..=block_at(window, to))
        .map(move |block| (block, to.min(edge(block + 1)) - from.max(edge(block))));
    lengths.filter(|(_, length)| *length > 0.0)
}

/// Percentile intervals of each estimate, or missing values if too few blocks count.
pub fn intervals<const N: usize>(
    blocks: &[Block],
    units: [Unit; N],
    level: f64,
    stream: Stream,
    estimate: impl Fn(&Block) -> [f64; N] + Sync,
) -> [Value; N] {
    const FEWEST: usize = 5;
    const RESAMPLES: usize = 1000;
    let blocks: Vec<&Block> = blocks.iter().filter(|block| block.time > 0.0).collect();
    if blocks.len() < FEWEST {
        return units.map(|_| Value::Missing);
    }
    let resampled = |index| {
        estimate(&Block::total(
            bootstrap::resample(blocks.len(), stream.child(index)).into_iter().map(|block| blocks[block]),
        ))
    };
    let estimates: Vec<[f64; N]> = (0..RESAMPLES).into_par_iter().map(resampled).collect();
    std::array::from_fn(|which| {
        let sorted = describe::sorted(&estimates.iter().map(|all| all[which]).collect::<Vec<_>>());
        // Order statistics, so that the ends are values that can occur.
        let outside = ((1.0 - level) / 2.0 * RESAMPLES as f64) as usize;
        Vector::new(vec![sorted[outside], sorted[RESAMPLES - 1 - outside]], units[which]).into()
    })
}
