//! Series that hold a level for a while: the parts that synthetic usage is made of.

use rand::RngExt;

use crate::context::{Result, ensure, interrupt};
use crate::data::{MOST_VALUES, Mask, check_size};
use crate::stats::{Distribution, Stream};

/// Regime i has a length from `lengths[i]` and a level from `levels[i]`; both lists repeat.
#[derive(Debug, Clone)]
pub struct RegimeDistributions {
    pub lengths: Vec<Distribution>,
    pub levels: Vec<Distribution>,
}

impl RegimeDistributions {
    pub fn new(lengths: Vec<Distribution>, levels: Vec<Distribution>) -> Result<Self> {
        ensure!(!lengths.is_empty() && !levels.is_empty(), "`lengths` and `levels` must each hold a distribution");
        for distribution in &lengths {
            distribution.require_lengths()?;
        }
        Ok(Self { lengths, levels })
    }
}

/// Lengths are in samples.
pub fn regime_series(
    n: usize,
    RegimeDistributions { lengths, levels }: &RegimeDistributions,
    stream: Stream,
) -> Result<Vec<f64>> {
    check_size(n as f64, MOST_VALUES, "values")?;
    let (rng, mut series) = (&mut stream.rng(0), Vec::with_capacity(n));
    for (length, level) in lengths.iter().cycle().zip(levels.iter().cycle()) {
        if series.len() == n {
            break;
        }
        interrupt::check()?;
        let length = (length.draw(rng).round() as usize).clamp(1, n - series.len());
        series.resize(series.len() + length, level.draw(rng));
    }
    Ok(series)
}

/// `chances` gives, at each position, the chance of a set flag after a clear one and after a set one.
pub fn two_state_chain(n: usize, chances: impl Fn(usize) -> [f64; 2], stream: Stream) -> Result<Mask> {
    check_size(n as f64, MOST_VALUES, "values")?;
    let (rng, mut is_set) = (&mut stream.rng(0), false);
    let next = |position| {
        let (draw, [enter, stay]) = (rng.random::<f64>(), chances(position));
        is_set = is_set & (draw < stay) | !is_set & (draw < enter);
        is_set
    };
    Ok((0..n).map(next).collect())
}
