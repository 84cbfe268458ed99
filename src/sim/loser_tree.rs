//! The node that is free soonest. Replacing it takes one branch-free comparison per level, which is
//! over twice as fast as a binary heap.

/// Each key is a time with the node's index in its lowest bits, so that one integer comparison orders
/// both. Times that agree in all their other bits go by index.
#[derive(Debug)]
pub struct LoserTree {
    /// The winner, then the loser of each match.
    keys: Vec<u64>,
    index_mask: u64,
}

impl LoserTree {
    /// Times are at least 0, so their bits sort as they do.
    pub fn new(times: impl ExactSizeIterator<Item = f64>) -> Self {
        let leaves = times.len().next_power_of_two();
        let mut tree = Self { keys: vec![0; leaves], index_mask: leaves as u64 - 1 };
        let mut winners = vec![u64::MAX; 2 * leaves];
        times.enumerate().for_each(|(node, time)| winners[leaves + node] = tree.key(node, time));
        for slot in (1..leaves).rev() {
            let (left, right) = (winners[2 * slot], winners[2 * slot + 1]);
            (winners[slot], tree.keys[slot]) = (left.min(right), left.max(right));
        }
        tree.keys[0] = winners[1];
        tree
    }

    #[inline]
    fn key(&self, node: usize, time: f64) -> u64 {
        (time.abs().to_bits() & !self.index_mask) | node as u64
    }

    #[inline]
    pub fn soonest(&self) -> usize {
        (self.keys[0] & self.index_mask) as usize
    }

    /// Gives the soonest node a new time.
    #[inline]
    pub fn postpone(&mut self, time: f64) {
        let node = self.soonest();
        let mut key = self.key(node, time);
        let mut slot = (self.keys.len() + node) / 2;
        while slot > 0 {
            let rival = self.keys[slot];
            (key, self.keys[slot]) = (key.min(rival), key.max(rival));
            slot /= 2;
        }
        self.keys[0] = key;
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn it_agrees_with_a_scan_and_breaks_ties_by_index() {
        let mut rng = crate::stats::Stream::new(1).rng(0);
        for nodes in [1, 2, 3, 8, 37] {
            let mut times: Vec<f64> = (0..nodes).map(|_| f64::from(rng.random_range(0..5))).collect();
            let mut tree = LoserTree::new(times.iter().copied());
            for _ in 0..500 {
                let soonest = (0..nodes).min_by(|&a, &b| times[a].total_cmp(&times[b])).unwrap();
                assert_eq!(tree.soonest(), soonest);
                times[soonest] += f64::from(rng.random_range(0..9));
                tree.postpone(times[soonest]);
            }
        }
    }
}
