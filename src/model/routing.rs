//! How to split a stream of jobs over parallel queues without looking at them.

use crate::context::{Result, ensure};
use crate::data::readable;

/// The shares that minimise the mean response time of parallel M/M/1 queues (Bell and Stidham, 1983).
pub fn optimal_split(rates: &[f64], arrival_rate: f64) -> Result<Vec<f64>> {
    ensure!(
        !rates.is_empty() && rates.iter().all(|rate| rate.is_finite() && *rate >= 0.0),
        "it needs at least one rate, each finite and at least 0"
    );
    let total: f64 = rates.iter().sum();
    ensure!(
        arrival_rate < total,
        "the arrival rate {} must be below the total capacity, {}",
        readable::number(arrival_rate),
        readable::number(total)
    );

    let mut fastest_first = rates.to_vec();
    fastest_first.sort_by(|a, b| b.total_cmp(a));
    // Each queue in use keeps a spare rate in proportion to the root of its own.
    let (mut sum, mut roots, mut slowest_used) = (0.0, 0.0, f64::INFINITY);
    for rate in fastest_first.into_iter().filter(|&rate| rate > 0.0) {
        if sum - rate.sqrt() * roots >= arrival_rate && rate < slowest_used && sum > 0.0 {
            break;
        }
        (sum, roots, slowest_used) = (sum + rate, roots + rate.sqrt(), rate);
    }
    // Equal queues share equally; the general formula would lose a tiny arrival rate to rounding.
    let are_equal = rates.iter().all(|&rate| rate <= slowest_used);
    let flow = |&rate: &f64| match rate {
        _ if rate < slowest_used => 0.0,
        _ if are_equal => 1.0,
        _ => (rate - rate.sqrt() * (sum - arrival_rate) / roots).max(0.0),
    };
    let flows: Vec<f64> = rates.iter().map(flow).collect();
    let total: f64 = flows.iter().sum();
    Ok(flows.iter().map(|flow| flow / total).collect())
}

/// The faces that a ball hits in a cube: each index in its share, as evenly spaced as can be.
#[derive(Debug, Clone)]
pub struct Billiard {
    shares: Vec<f64>,
    hits: Vec<f64>,
}

impl Billiard {
    pub fn new(shares: &[f64]) -> Result<Self> {
        let largest = shares.iter().copied().fold(0.0, f64::max);
        ensure!(
            shares.iter().all(|share| share.is_finite() && *share >= 0.0) && largest > 0.0,
            "the shares must be finite, at least 0, and not all 0"
        );
        let mut hits = vec![0.0; shares.len()];
        // The largest share starts one hit ahead.
        hits[crate::stats::describe::position(shares, largest)] = 1.0;
        Ok(Self { shares: shares.into(), hits })
    }

    /// Of equal candidates, the lowest index.
    pub fn next_index(&mut self) -> usize {
        let due = |index: &usize| self.hits[*index] / self.shares[*index];
        let index = (0..self.shares.len())
            .filter(|&index| self.shares[index] > 0.0)
            .min_by(|a, b| due(a).total_cmp(&due(b)))
            .unwrap_or_default();
        self.hits[index] += 1.0;
        index
    }
}
