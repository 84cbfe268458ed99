//! The distances from many samples of one size to another sample, which is most of the work of k-means.
//!
//! Merging each pair would stall on every comparison. Here the samples' values are sorted together once. All that lie
//! between two neighbours of the other sample have the same count of it below them, and need no comparison at all.

use super::Metric;

#[derive(Debug, Clone, Copy)]
struct Step {
    sample: u32,
    /// How many of its sample's values lie below this one, and at or below it.
    before: u32,
    after: u32,
}

#[derive(Debug)]
pub struct SampleBatch {
    /// Each sample's distinct values, all in one order.
    values: Vec<f64>,
    steps: Vec<Step>,
    samples: usize,
    size: usize,
}

impl SampleBatch {
    /// Takes at least one sample. They are sorted, and of one size.
    pub fn of(samples: &[&[f64]]) -> Self {
        let mut all = Vec::new();
        for (sample, values) in (0..).zip(samples) {
            let mut before = 0;
            for tied in values.chunk_by(|a, b| a == b) {
                let after = before + tied.len() as u32;
                all.push((tied[0], Step { sample, before: std::mem::replace(&mut before, after), after }));
            }
        }
        all.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (values, steps) = all.into_iter().unzip();
        Self { values, steps, samples: samples.len(), size: samples[0].len() }
    }

    /// Visits each stretch between the distinct `ys`, and each of those, with how many `ys` lie below it and at or
    /// below it.
    fn each_stretch(&self, ys: &[f64], mut visit: impl FnMut(&[Step], usize, usize)) {
        let (mut start, mut below) = (0, 0);
        for tied in ys.chunk_by(|a, b| a == b) {
            let first = start + self.values[start..].partition_point(|&x| x < tied[0]);
            let end = first + self.values[first..].iter().take_while(|&&x| x == tied[0]).count();
            visit(&self.steps[start..first], below, below);
            visit(&self.steps[first..end], below, below + tied.len());
            (start, below) = (end, below + tied.len());
        }
        visit(&self.steps[start..], below, below);
    }

    /// What [`Metric::between`] gives for each sample and the sorted `ys`.
    pub fn distances(&self, metric: Metric, ys: &[f64]) -> Vec<f64> {
        let (n, m) = (self.size as f64, ys.len() as f64);
        if matches!(metric, Metric::KolmogorovSmirnov | Metric::Kuiper) {
            let mut widest = vec![[0_i64; 2]; self.samples];
            let gap = |i: u32, j: usize| i64::from(i) * ys.len() as i64 - (j * self.size) as i64;
            self.each_stretch(ys, |steps, low, high| {
                for step in steps {
                    let ([above, below], after) = (&mut widest[step.sample as usize], gap(step.after, high));
                    (*above, *below) = (after.max(*above), (-gap(step.before, low).min(after)).max(*below));
                }
            });
            return widest.iter().map(|&[above, below]| metric.scaled(0.0, above as f64, below as f64, n, m)).collect();
        }

        // For each count i of a sample: the sum that the `ys` so far would have added, had it been i all along.
        let (mut so_far, mut next) = (vec![0.0; self.size + 1], Vec::new());
        let (mut totals, mut terms) = (vec![0.0; self.samples], vec![0.0; self.size + 1]);
        self.each_stretch(ys, |steps, low, high| {
            next.clone_from(&so_far);
            (0..).zip(&mut terms).for_each(|(i, term)| *term = metric.term(f64::from(i), high as f64, n, m));
            next.iter_mut().zip(&terms).for_each(|(sum, term)| *sum += (high - low) as f64 * term);
            for &Step { sample, before, after } in steps {
                let weight = f64::from(after - before) + (high - low) as f64;
                totals[sample as usize] +=
                    so_far[before as usize] + weight * terms[after as usize] - next[after as usize];
            }
            std::mem::swap(&mut so_far, &mut next);
        });
        totals.iter().map(|total| metric.scaled(total + so_far[self.size], 0.0, 0.0, n, m)).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::{Stream, describe};

    #[test]
    fn it_agrees_with_merging_each_pair_whatever_the_ties() {
        let mut rng = Stream::new(1).rng(0);
        for (n, m, levels) in [(1, 1, 2), (5, 9, 3), (30, 30, 40), (30, 30, 1_000_000), (12, 4, 1)] {
            let mut draw =
                |size| describe::sorted(&Vec::from_iter((0..size).map(|_| f64::from(rng.random_range(0..levels)))));
            let (samples, ys) = (Vec::from_iter((0..60).map(|_| draw(n))), draw(m));
            let batch = SampleBatch::of(&Vec::from_iter(samples.iter().map(Vec::as_slice)));
            for (name, metric) in Metric::NAMES {
                for (xs, distance) in samples.iter().zip(batch.distances(metric, &ys)) {
                    assert!((distance - metric.between(xs, &ys)).abs() < 1e-12, "{name}: {xs:?} and {ys:?}");
                }
            }
        }
    }
}
