//! The mean and spread of a sliding window, at a constant cost for each sample.

#[derive(Debug, Clone, Copy, Default)]
pub struct Moments {
    pub count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub const NONE: Self = Self { count: 0.0, sum: 0.0, squares: 0.0 };

    #[inline]
    fn of(x: f64) -> Self {
        if x.is_nan() { Self::default() } else { Self { count: 1.0, sum: x, squares: x * x } }
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self { count: self.count + other.count, sum: self.sum + other.sum, squares: self.squares + other.squares }
    }

    #[inline]
    pub fn mean(self) -> f64 {
        self.sum / self.count
    }

    /// With divisor n.
    #[inline]
    pub fn sd(self) -> f64 {
        (self.squares / self.count - self.mean().powi(2)).max(0.0).sqrt()
    }
}

/// A window is the end of the last full block and the start of the present one. Nothing is ever
/// subtracted, so a huge value leaves no error behind when it slides out.
#[derive(Debug)]
pub struct Rolling {
    /// Before `filled`, the present block's samples; from there on, the totals of the last block's ends.
    slots: Vec<Moments>,
    filled: usize,
    present: Moments,
}

impl Rolling {
    pub fn new(length: usize) -> Self {
        Self { slots: vec![Moments::default(); length], filled: 0, present: Moments::default() }
    }

    /// Stands for adding so many samples. The window is right again once it has been filled with real ones.
    pub fn skip(&mut self, samples: usize) {
        (self.filled, self.present) = ((self.filled + samples) % self.slots.len(), Moments::default());
    }

    /// Adds a sample, which may be missing, and gives the window that it ends.
    #[inline(always)]
    pub fn push(&mut self, x: f64) -> Moments {
        let sample = Moments::of(x);
        self.slots[self.filled] = sample;
        self.present = self.present.plus(sample);
        self.filled += 1;
        if let Some(&earlier) = self.slots.get(self.filled) {
            return earlier.plus(self.present);
        }
        let mut later = Moments::NONE;
        for slot in self.slots.iter_mut().rev() {
            later = slot.plus(later);
            *slot = later;
        }
        self.filled = 0;
        std::mem::take(&mut self.present)
    }
}
