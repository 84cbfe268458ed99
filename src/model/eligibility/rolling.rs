//! The mean and spread of a sliding window, at a constant cost for each sample.

#[derive(Debug, Clone, Copy, Default)]
pub struct Moments {
    pub count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn of(x: f64) -> Self {
        if x.is_nan() { Self::default() } else { Self { count: 1.0, sum: x, squares: x * x } }
    }

    fn plus(self, other: Self) -> Self {
        Self { count: self.count + other.count, sum: self.sum + other.sum, squares: self.squares + other.squares }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count
    }

    /// With divisor n.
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

    /// Adds a sample, which may be missing, and gives the window that it ends.
    #[inline]
    pub fn push(&mut self, x: f64) -> Moments {
        self.slots[self.filled] = Moments::of(x);
        self.present = self.present.plus(Moments::of(x));
        self.filled += 1;
        if let Some(&earlier) = self.slots.get(self.filled) {
            return earlier.plus(self.present);
        }
        for index in (1..self.slots.len()).rev() {
            self.slots[index - 1] = self.slots[index - 1].plus(self.slots[index]);
        }
        self.filled = 0;
        std::mem::take(&mut self.present)
    }
}
