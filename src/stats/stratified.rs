//! The exact distribution of a count that is summed over strata, each of which is hypergeometric.

/// Probabilities below this are dropped, which keeps a long sum's distribution narrow.
const NEGLIGIBLE: f64 = 1e-20;

/// Of `size` items, some are `marked`, and some are `drawn` without replacement.
#[derive(Debug, Clone, Copy)]
pub struct Stratum {
    pub size: usize,
    pub marked: usize,
    pub drawn: usize,
}

/// The probabilities of successive counts.
struct Counts {
    least: usize,
    probabilities: Vec<f64>,
}

impl Stratum {
    /// Of the number that are both marked and drawn.
    pub fn mean(&self) -> f64 {
        self.marked as f64 * self.drawn as f64 / self.size as f64
    }

    /// From the mode outwards, by the ratio of neighbouring terms, so that no factorial overflows.
    fn counts(&self) -> Counts {
        let Self { size, marked, drawn } = *self;
        let (least, most) = ((marked + drawn).saturating_sub(size), marked.min(drawn));
        let mode = ((marked + 1) * (drawn + 1) / (size + 2)).clamp(least, most);
        let to_next = |count: usize| {
            ((marked - count) * (drawn - count)) as f64 / ((count + 1) * (size + count + 1 - marked - drawn)) as f64
        };
        let onwards = |term: &mut f64, ratio: f64| {
            *term *= ratio;
            (*term > NEGLIGIBLE).then_some(*term)
        };
        let mut terms = Vec::from_iter((least..mode).rev().map(|count| to_next(count).recip()).scan(1.0, onwards));
        let least = mode - terms.len();
        terms.reverse();
        terms.push(1.0);
        terms.extend((mode..most).map(to_next).scan(1.0, onwards));
        let total: f64 = terms.iter().sum();
        Counts { least, probabilities: terms.into_iter().map(|term| term / total).collect() }
    }
}

impl Counts {
    fn plus(self, other: &Self) -> Self {
        let mut sums = vec![0.0; self.probabilities.len() + other.probabilities.len() - 1];
        for (shift, weight) in other.probabilities.iter().enumerate() {
            sums[shift..].iter_mut().zip(&self.probabilities).for_each(|(sum, own)| *sum += own * weight);
        }
        sums.truncate(sums.iter().rposition(|&sum| sum > NEGLIGIBLE).map_or(0, |last| last + 1));
        let dropped = sums.drain(..sums.iter().position(|&sum| sum > NEGLIGIBLE).unwrap_or(0)).count();
        Self { least: self.least + other.least + dropped, probabilities: sums }
    }
}

/// The chance that at least `observed` items in all are both marked and drawn. It is never below 1e-15.
pub fn tail_of_sum(strata: &[Stratum], observed: usize) -> f64 {
    let none = Counts { least: 0, probabilities: vec![1.0] };
    let sum = strata.iter().fold(none, |sum, stratum| sum.plus(&stratum.counts()));
    sum.probabilities.iter().skip(observed.saturating_sub(sum.least)).sum::<f64>().clamp(1e-15, 1.0)
}
