//! Random streams. Stored results depend on every detail here, so tests pin the draws.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Named generators give the same draws on every platform and in every version; `StdRng` does not.
/// This one is small enough for each simulated node to have its own, and ChaCha derives its seeds.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// A node in a tree of independent random streams, rooted at a seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stream(u64);

impl Stream {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The generator for one piece of parallel work.
    pub fn rng(self, index: usize) -> Rng {
        Rng::from_rng(&mut self.generator(0, index))
    }

    pub fn child(self, index: usize) -> Self {
        // Every whole number below 2^53 survives a script's floats and JSON.
        Self(self.generator(1, index).random::<u64>() >> 11)
    }

    /// The seed that names this stream.
    pub fn seed(self) -> u64 {
        self.0
    }

    fn generator(self, purpose: u8, index: usize) -> ChaCha8Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.0.to_le_bytes());
        key[8] = purpose;
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(index as u64);
        rng
    }
}
