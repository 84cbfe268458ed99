//! The distances from many samples of one size to several others, which is most of the work of clustering.
//!
//! Merging each pair would stall on every comparison. Here the samples' values are sorted together once. All that lie
//! between two neighbours among the others have the same counts of those below them, and need no comparison at all.
//! Each of the others has a lane of a vector.

use super::Metric;
use crate::data::vectorised;

/// How many other samples are measured in one pass.
const LANES: usize = 8;

type Lanes = [f64; LANES];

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
    pub const OTHERS_AT_ONCE: usize = LANES;

    /// Takes sorted samples. `None` unless they are of one size, and numerous enough to gain by it.
    pub fn of(samples: &[Vec<f64>]) -> Option<Self> {
        let size = samples.first()?.len();
        if samples.len() < size || samples.iter().any(|values| values.len() != size) {
            return None;
        }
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
        Some(Self { values, steps, samples: samples.len(), size })
    }

    /// For each of the sorted `others`, what [`Metric::between`] gives for it and each sample.
    fn distances(&self, metric: Metric, others: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let of_some = |others: &[Vec<f64>]| {
            let stretches = self.stretches(others);
            let sizes = std::array::from_fn(|lane| others.get(lane).map_or(0.0, |ys| ys.len() as f64));
            let found = vectorised(
                #[inline(always)]
                || match metric {
                    Metric::KolmogorovSmirnov | Metric::Kuiper => self.widest_gaps(&stretches, sizes),
                    Metric::CramerVonMises | Metric::AndersonDarling => {
                        [self.sums(metric, &stretches, sizes), Vec::new()]
                    }
                },
            );
            let distance = |lane: usize, sample: usize| {
                let [first, second] = found.each_ref().map(|all| all.get(sample).map_or(0.0, |lanes| lanes[lane]));
                metric.scaled(first.max(0.0), first, second, self.size as f64, sizes[lane])
            };
            Vec::from_iter(
                (0..others.len()).map(|lane| (0..self.samples).map(|sample| distance(lane, sample)).collect()),
            )
        };
        others.chunks(LANES).flat_map(of_some).collect()
    }

    /// Cuts the steps at each distinct value of the `others`. Those that equal it form a stretch of their own.
    fn stretches(&self, others: &[Vec<f64>]) -> Vec<Stretch<'_>> {
        let mut all =
            Vec::from_iter(others.iter().enumerate().flat_map(|(lane, ys)| ys.iter().map(move |&y| (y, lane))));
        all.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut stretches, mut start, mut low) = (Vec::with_capacity(2 * all.len() + 1), 0, [0.0; LANES]);
        for tied in all.chunk_by(|a, b| a.0 == b.0) {
            // Strides read memory in order, which a binary search of all the values would not.
            const STRIDE: usize = 32;
            let strides = self.values[start..].iter().step_by(STRIDE).skip(1).take_while(|&&x| x < tied[0].0).count();
            let near = start + STRIDE * strides;
            let first = near + self.values[near..].iter().take(STRIDE).filter(|&&x| x < tied[0].0).count();
            let end = first + self.values[first..].iter().take_while(|&&x| x == tied[0].0).count();
            let mut high = low;
            tied.iter().for_each(|&(_, lane)| high[lane] += 1.0);
            stretches.push(Stretch { steps: &self.steps[start..first], low, high: low });
            stretches.push(Stretch { steps: &self.steps[first..end], low, high });
            (start, low) = (end, high);
        }
        stretches.push(Stretch { steps: &self.steps[start..], low, high: low });
        stretches
    }

    /// For each sample, the widest gap above each other CDF and below it, times both their sizes.
    #[inline(always)]
    fn widest_gaps(&self, stretches: &[Stretch], sizes: Lanes) -> [Vec<Lanes>; 2] {
        let (mut aboves, mut belows) = (vec![[0.0; LANES]; self.samples], vec![[0.0; LANES]; self.samples]);
        let larger = |a: f64, b: f64| if b > a { b } else { a };
        for Stretch { steps, low, high } in stretches {
            let [low, high] = [low, high].map(|counts| counts.map(|count| count * self.size as f64));
            for &Step { sample, before, after } in *steps {
                let (above, below) = (&mut aboves[sample as usize], &mut belows[sample as usize]);
                let (mut new_above, mut new_below) = (*above, *below);
                for lane in 0..LANES {
                    let gap = f64::from(after) * sizes[lane] - high[lane];
                    let before_step = low[lane] - f64::from(before) * sizes[lane];
                    new_above[lane] = larger(new_above[lane], gap);
                    new_below[lane] = larger(new_below[lane], larger(before_step, -gap));
                }
                (*above, *below) = (new_above, new_below);
            }
        }
        [aboves, belows]
    }

    /// For each sample, the sums of the metric's terms.
    #[inline(always)]
    fn sums(&self, metric: Metric, stretches: &[Stretch], sizes: Lanes) -> Vec<Lanes> {
        let n = self.size as f64;
        // For each count i of a sample: the sum that each other's values so far would have added, had it been i all
        // along. The same after the present stretch, and what each of its values adds.
        let (mut so_far, mut next) = (vec![[0.0; LANES]; self.size + 1], vec![[0.0; LANES]; self.size + 1]);
        let first_terms = |i: usize| sizes.map(|m| metric.term(i as f64, 0.0, n, m));
        let (mut terms, mut totals) =
            (Vec::from_iter((0..=self.size).map(first_terms)), vec![[0.0; LANES]; self.samples]);
        for Stretch { steps, low, high } in stretches {
            let tied: Lanes = std::array::from_fn(|lane| high[lane] - low[lane]);
            for lane in (0..LANES).filter(|&lane| tied[lane] > 0.0) {
                for ((i, terms), next) in (0..).zip(&mut terms).zip(&mut next) {
                    terms[lane] = metric.term(f64::from(i), high[lane], n, sizes[lane]);
                    next[lane] += tied[lane] * terms[lane];
                }
            }
            for &Step { sample, before, after } in *steps {
                let (so_far, terms, next) = (so_far[before as usize], terms[after as usize], next[after as usize]);
                let mut total = totals[sample as usize];
                for lane in 0..LANES {
                    total[lane] += so_far[lane] + (f64::from(after - before) + tied[lane]) * terms[lane] - next[lane];
                }
                totals[sample as usize] = total;
            }
            for lane in (0..LANES).filter(|&lane| tied[lane] > 0.0) {
                so_far.iter_mut().zip(&next).for_each(|(so_far, next)| so_far[lane] = next[lane]);
            }
        }
        totals.iter().map(|total| std::array::from_fn(|lane| total[lane] + so_far[self.size][lane])).collect()
    }
}

impl Metric {
    /// For each of the `others`, its distance from each of the `samples`, which `batch` holds if it can.
    pub fn between_all(self, samples: &[Vec<f64>], batch: Option<&SampleBatch>, others: &[Vec<f64>]) -> Vec<Vec<f64>> {
        match batch {
            Some(batch) => batch.distances(self, others),
            None => others.iter().map(|ys| samples.iter().map(|xs| self.between(xs, ys)).collect()).collect(),
        }
    }
}

/// Steps that have `low` values of each other sample below them, and `high` at or below them.
struct Stretch<'a> {
    steps: &'a [Step],
    low: Lanes,
    high: Lanes,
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
            let samples = Vec::from_iter((0..60).map(|_| draw(n)));
            let others = Vec::from_iter((0..11).map(|extra| draw(m + extra % 3)));
            let batch = SampleBatch::of(&samples).unwrap();
            for (name, metric) in Metric::NAMES {
                for (ys, distances) in others.iter().zip(batch.distances(metric, &others)) {
                    for (xs, distance) in samples.iter().zip(distances) {
                        assert!((distance - metric.between(xs, ys)).abs() < 1e-12, "{name}: {xs:?} and {ys:?}");
                    }
                }
            }
        }
    }
}
