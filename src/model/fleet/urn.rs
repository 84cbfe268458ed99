//! Draws from weights that change, in logarithmic time.

use std::ops::Range;

use rand::RngExt;

use crate::stats::Rng;

/// A binary tree whose nodes hold the sums of their children. Node 1 is the root, and the weights are the leaves.
#[derive(Debug, Clone)]
pub struct Urn {
    leaves: usize,
    sums: Vec<f64>,
}

impl Urn {
    pub fn new(weights: impl ExactSizeIterator<Item = f64>) -> Self {
        let leaves = weights.len().next_power_of_two();
        let mut sums = vec![0.0; 2 * leaves];
        sums[leaves..].iter_mut().zip(weights).for_each(|(leaf, weight)| *leaf = weight);
        (1..leaves).rev().for_each(|node| sums[node] = sums[2 * node] + sums[2 * node + 1]);
        Self { leaves, sums }
    }

    pub fn total(&self) -> f64 {
        self.sums[1]
    }

    pub fn set(&mut self, item: usize, weight: f64) {
        let mut node = self.leaves + item;
        self.sums[node] = weight;
        while node > 1 {
            self.sums[node / 2] = self.sums[node] + self.sums[node ^ 1];
            node /= 2;
        }
    }

    /// `None` if all weights are 0.
    pub fn draw(&self, rng: &mut Rng) -> Option<usize> {
        (self.total() > 0.0).then(|| self.draw_below(1, rng))
    }

    pub fn draw_among(&self, items: Range<usize>, rng: &mut Rng) -> Option<usize> {
        let (mut low, mut high) = (self.leaves + items.start, self.leaves + items.end);
        let (mut chosen, mut total) = (None, 0.0);
        // Each of the subtrees that tile the range replaces the choice with its share of the weight so far.
        let mut offer = |node: usize| {
            total += self.sums[node];
            chosen = std::hint::select_unpredictable(rng.random::<f64>() * total < self.sums[node], Some(node), chosen);
        };
        while low < high {
            if low % 2 == 1 {
                offer(low);
            }
            if high % 2 == 1 {
                offer(high - 1);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
        chosen.map(|node| self.draw_below(node, rng))
    }

    fn draw_below(&self, mut node: usize, rng: &mut Rng) -> usize {
        let mut left = rng.random::<f64>() * self.sums[node];
        while node < self.leaves {
            node *= 2;
            // Rounding must not lead to an item of no weight.
            let goes_right = (left >= self.sums[node]) & (self.sums[node + 1] > 0.0);
            left -= std::hint::select_unpredictable(goes_right, self.sums[node], 0.0);
            node += usize::from(goes_right);
        }
        node - self.leaves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Stream;

    #[test]
    fn draws_from_a_range_follow_the_weights_in_it() {
        let mut urn = Urn::new([9.0, 1.0, 5.0, 2.0, 0.0, 3.0, 9.0].into_iter());
        urn.set(2, 4.0);
        let (rng, mut counts) = (&mut Stream::new(1).rng(0), [0.0_f64; 7]);
        (0..100_000).for_each(|_| counts[urn.draw_among(1..6, rng).unwrap()] += 1e-5);
        let shares = [0.0, 0.1, 0.4, 0.2, 0.0, 0.3, 0.0];
        assert!(counts.iter().zip(shares).all(|(count, share)| (count - share).abs() <= 0.04 * share), "{counts:?}");
        assert_eq!(urn.draw_among(4..5, rng), None);
    }
}
