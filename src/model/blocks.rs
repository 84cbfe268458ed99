//! A bootstrap over stretches of a trace's time, which keeps bursts and relapses together.

use rayon::prelude::*;

use crate::stats::{Stream, bootstrap, describe};
use crate::trace::{PERIODS, Window};

pub const BLOCKS: usize = PERIODS;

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
#[inline]
pub fn block_at(window: Window, time: f64) -> usize {
    let position = (time - window.from) / window.length() * BLOCKS as f64;
    // `ceil` would be a call of a function.
    let whole = (position as i32).clamp(0, BLOCKS as i32);
    (whole - i32::from(f64::from(whole) >= position)).clamp(0, BLOCKS as i32 - 1) as usize
}

/// The blocks that a span touches, each with the seconds of it there.
#[inline]
pub fn pieces(window: Window, from: f64, to: f64) -> impl Iterator<Item = (usize, f64)> {
    let edge = move |block: usize| {
        if block == BLOCKS { window.to } else { window.from + window.length() * block as i32 as f64 / BLOCKS as f64 }
    };
    let lengths = (block_at(window, from)..block_at(window, to) + 1)
        .map(move |block| (block, to.min(edge(block + 1)) - from.max(edge(block))));
    lengths.filter(|(_, length)| *length > 0.0)
}

/// With fewer blocks that count, a trace gets no confidence interval.
pub const FEWEST: usize = 5;

/// The percentile interval of an estimate, or `None` if too few blocks count.
pub fn interval(
    blocks: &[Block],
    level: f64,
    stream: Stream,
    estimate: impl Fn(&Block) -> f64 + Sync,
) -> Option<[f64; 2]> {
    const RESAMPLES: usize = 1000;
    let blocks: Vec<&Block> = blocks.iter().filter(|block| block.time > 0.0).collect();
    if blocks.len() < FEWEST {
        return None;
    }
    let resampled = |index| {
        estimate(&Block::total(
            bootstrap::resample(blocks.len(), stream.child(index)).into_iter().map(|block| blocks[block]),
        ))
    };
    let sorted = describe::sorted(&(0..RESAMPLES).into_par_iter().map(resampled).collect::<Vec<_>>());
    // Order statistics, so that the ends are values that can occur.
    let outside = ((1.0 - level) / 2.0 * RESAMPLES as f64) as usize;
    Some([sorted[outside], sorted[RESAMPLES - 1 - outside]])
}
