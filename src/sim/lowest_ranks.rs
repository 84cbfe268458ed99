//! A set of hosts' ranks, of which a job holds the lowest few.

/// A bit for each rank. The highest that is held only ever moves to its neighbour in the set, so no tree is needed.
pub struct LowestRanks {
    held: usize,
    words: Vec<u64>,
    /// A bit for each word that is not empty.
    filled: Vec<u64>,
    count: usize,
    last_held: u32,
}

impl LowestRanks {
    pub fn new(held: usize, ranks: usize) -> Self {
        let words = ranks / 64 + 1;
        Self { held, words: vec![0; words], filled: vec![0; words / 64 + 1], count: 0, last_held: u32::MAX }
    }

    /// `u32::MAX` while the set has too few.
    pub fn last_held(&self) -> u32 {
        self.last_held
    }

    #[inline]
    pub fn set(&mut self, rank: u32, is_in: bool) {
        let (word, bit) = (rank as usize / 64, 1 << (rank % 64));
        if (self.words[word] & bit != 0) == is_in {
            return;
        }
        self.words[word] ^= bit;
        self.filled[word / 64] =
            self.filled[word / 64] & !(1 << (word % 64)) | u64::from(self.words[word] != 0) << (word % 64);
        self.count = self.count + 2 * usize::from(is_in) - 1;
        if self.count < self.held {
            self.last_held = u32::MAX;
        } else if rank <= self.last_held {
            let last = (self.last_held as usize).min(64 * self.words.len() - 1);
            self.last_held = if is_in { self.before(last) } else { self.after(last) } as u32;
        }
    }

    fn before(&self, rank: usize) -> usize {
        let highest = |bits: u64| 63 - bits.leading_zeros() as usize;
        let below = |words: &[u64], at: usize| words[at / 64] & ((1 << (at % 64)) - 1);
        if let bits @ 1.. = below(&self.words, rank) {
            return rank / 64 * 64 + highest(bits);
        }
        let (mut group, mut filled) = (rank / 4096, below(&self.filled, rank / 64));
        while filled == 0 {
            group -= 1;
            filled = self.filled[group];
        }
        let word = 64 * group + highest(filled);
        64 * word + highest(self.words[word])
    }

    fn after(&self, rank: usize) -> usize {
        let lowest = |bits: u64| bits.trailing_zeros() as usize;
        let above = |words: &[u64], at: usize| words[at / 64] & !1 << (at % 64);
        if let bits @ 1.. = above(&self.words, rank) {
            return rank / 64 * 64 + lowest(bits);
        }
        let (mut group, mut filled) = (rank / 4096, above(&self.filled, rank / 64));
        while filled == 0 {
            group += 1;
            filled = self.filled[group];
        }
        let word = 64 * group + lowest(filled);
        64 * word + lowest(self.words[word])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::RngExt;

    use super::*;

    #[test]
    fn it_agrees_with_an_ordered_set() {
        let mut rng = crate::stats::Stream::new(1).rng(0);
        for (held, ranks, used) in [(1, 1, 1), (3, 64, 8), (5, 63, 12), (40, 128, 128), (4, 20_000, 9)] {
            let used: Vec<u32> = (1..used).map(|_| rng.random_range(0..ranks)).chain([ranks - 1]).collect();
            let (mut set, mut expected) = (LowestRanks::new(held, ranks as usize), BTreeSet::new());
            for _ in 0..3000 {
                let (rank, is_in) = (used[rng.random_range(0..used.len())], rng.random());
                set.set(rank, is_in);
                _ = if is_in { expected.insert(rank) } else { expected.remove(&rank) };
                assert_eq!(set.last_held(), expected.iter().nth(held - 1).copied().unwrap_or(u32::MAX));
            }
        }
    }
}
