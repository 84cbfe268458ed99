//! The capacity that a host will have in the next period, from how its capacity has changed between periods.

use std::iter::repeat_n;

use rayon::prelude::*;

use super::rolling_ranks::rolling_ranks;
use crate::context::progress::Progress;
use crate::context::{Result, ensure, warn};
use crate::data::{Column, Record, Table, Unit, Value, Vector, check_size, readable};
use crate::trace::usage::{Probes, Usage, mean_of_present};

const MOST_RATIOS: usize = 10_000;
/// A confidence is read to nine decimals, so that ranks come from whole numbers: 30 × (1 − 0.9) is below 3 in binary.
const WHOLE: usize = 1_000_000_000;

#[derive(Debug, Clone, Copy)]
pub struct Predictor {
    pub resource: usize,
    /// For a use, the bound that it is taken from to give what is free.
    pub bound: Option<f64>,
    /// Samples in the period that is predicted, and in the one that it is predicted from.
    pub period: usize,
    pub observation: usize,
    /// How many past ratios each prediction rests on.
    pub ratios: usize,
    pub confidence: f64,
}

/// A user's rule: the capacity to promise, given a host's name and its past.
pub type OwnRule<'a> = &'a mut dyn FnMut(&str, Record) -> Result<f64>;

#[derive(Debug, Clone, Copy)]
struct Prediction {
    time: f64,
    current: f64,
    observed: f64,
    /// The published rule's, and the calibrated one's.
    factors: [f64; 2],
    /// The capacity that a user's rule promised.
    own: f64,
}

impl Prediction {
    #[inline]
    fn capacity(self, rule: usize) -> f64 {
        if self.factors[rule] > 0.0 { self.current * self.factors[rule] } else { 0.0 }
    }
}

impl Predictor {
    fn ranks(&self) -> [usize; 2] {
        let misses = ((1.0 - self.confidence) * WHOLE as f64).round() as usize;
        [self.ratios * misses / WHOLE + 1, (self.ratios + 1) * misses / WHOLE].map(|rank| rank.min(self.ratios))
    }

    pub fn predict(&self, usage: &Usage, mut own: Option<OwnRule>) -> Result<Record> {
        check_size(self.ratios as f64, MOST_RATIOS, "periods of history")?;
        let needed = self.observation.saturating_add(self.ratios.saturating_mul(self.period));
        let longest = usage.hosts().iter().map(|probes| probes.times.len()).max().unwrap_or(0);
        ensure!(
            longest >= needed,
            TooLittleData,
            "a prediction takes {} of samples, but no host has more than {}; watch for longer, or shorten `history`",
            readable::duration(needed as f64 * usage.step()),
            readable::duration(longest as f64 * usage.step())
        );
        if self.ranks()[1] == 0 {
            warn(format!(
                "{} periods of history cannot give a confidence of {}, so the calibrated rule predicts 0; it takes {}",
                self.ratios,
                readable::share(self.confidence),
                readable::number((self.confidence / (1.0 - self.confidence) - 1e-6).ceil())
            ));
        }
        let progress = Progress::start("predicting", usage.hosts().len() as u64);
        let of_host = |probes, own: &mut Option<OwnRule>| {
            progress.advance(1).and_then(|()| self.of_host(usage, probes, needed, own))
        };
        let has_own = own.is_some();
        let (mut past, mut next) = (Columns::with_room(usage, self.period, has_own), Columns::default());
        // A few hosts at a time, so that their predictions are tabulated while the processor's cache holds them.
        let at_once = rayon::current_num_threads() * (1_usize << 15).div_ceil(longest.div_ceil(self.period));
        let (mut counts, mut tallies) = (Vec::new(), [Tally::default(); 3]);
        for hosts in usage.hosts().chunks(at_once) {
            let found: Vec<_> = if has_own {
                hosts.iter().map(|probes| of_host(probes, &mut own)).collect::<Result<_>>()?
            } else {
                hosts.par_iter().map(|probes| of_host(probes, &mut None)).collect::<Result<_>>()?
            };
            for (own_past, own_next) in found {
                past.add(&own_past, has_own);
                next.add(&[own_next], has_own);
                counts.push(own_past.len());
                for (rule, tally) in tallies.iter_mut().enumerate().take(2) {
                    // As ratios, since a product would round an exact hit into a miss.
                    tally.add(
                        &own_past,
                        |one| one.capacity(rule),
                        |one| one.observed / one.current < one.factors[rule],
                    );
                }
                if has_own {
                    // A product's last digit must not turn an exact hit into a miss.
                    tallies[2].add(&own_past, |one| one.own, |one| one.observed < one.own * (1.0 - 1e-14));
                }
            }
        }

        // A range has a known length, so the names go straight to their column and are not copied there.
        let mut owners = usage.hosts().iter().zip(counts).flat_map(|(probes, count)| repeat_n(&probes.host, count));
        let names = (0..past.times.len()).map(|_| owners.next().cloned().unwrap_or_default()).collect();
        let observed = Column::Numbers(std::mem::take(&mut past.observed).into());
        let predictions = past.table(Column::Texts(names), usage.time_unit(), has_own);
        let scores =
            Record::new().with("published", self.score(tallies[0], 0)).with("calibrated", self.score(tallies[1], 1));
        Ok(if has_own { scores.with("own", self.score_own(tallies[2])) } else { scores }
            .with("next", next.table(usage.host_names(), usage.time_unit(), has_own))
            .with("predictions", predictions.with_column("observed", observed)?))
    }

    /// The predictions that can be checked, and the one for the period after the data.
    fn of_host(
        &self,
        usage: &Usage,
        probes: &Probes,
        needed: usize,
        own: &mut Option<OwnRule>,
    ) -> Result<(Vec<Prediction>, Prediction)> {
        let mut past = self.from(usage, probes, 0, own)?;
        // The last full period need not end with the data, but the next one must start there.
        let start = probes.times.len().checked_sub(needed).filter(|_| usage.silence(probes).is_none());
        let next = start.map(|start| self.from(usage, probes, start, own)).transpose()?.and_then(|mut all| all.pop());

        let none =
            Prediction { time: usage.window().to, current: f64::NAN, observed: f64::NAN, factors: [0.0; 2], own: 0.0 };
        past.pop();
        if !usage.is_always_watched() {
            past.retain(|prediction| usage.is_watched(prediction.time));
        }
        Ok((past, next.unwrap_or(none)))
    }

    /// A prediction for each period that starts within the data or at its end.
    fn from(&self, usage: &Usage, probes: &Probes, start: usize, own: &mut Option<OwnRule>) -> Result<Vec<Prediction>> {
        let values = &probes.values[self.resource];
        let free = |from: usize, count: usize| {
            let mean = values.get(from..from + count).map_or(f64::NAN, mean_of_present);
            self.bound.map_or(mean, |bound| bound - mean).clamp(0.0, f64::INFINITY)
        };
        let edges = (start + self.observation..values.len() + 1).step_by(self.period);
        let means: Vec<f64> = edges.clone().map(|edge| free(edge, self.period)).collect();
        let current_at = |(index, edge): (usize, usize)| match index.checked_sub(1) {
            Some(last) if self.observation == self.period => means[last],
            _ => free(edge - self.observation, self.observation),
        };
        let currents: Vec<f64> = edges.clone().enumerate().map(current_at).collect();
        let ratio = |(observed, current): (&f64, &f64)| if *current > 0.0 { observed / current } else { f64::NAN };
        let (ratios, ranks) = (Vec::from_iter(means.iter().zip(&currents).map(ratio)), self.ranks());
        let ranked = rolling_ranks(&ratios, self.ratios, ranks.map(|rank| rank.max(1)));
        let mut predictions = Vec::with_capacity(ranked.len());
        for ((index, edge), ranked) in edges.enumerate().skip(self.ratios).zip(ranked) {
            let (current, observed) = (currents[index], means[index]);
            let is_defined = current > 0.0 && !ranked[0].is_nan();
            let factors = [0, 1].map(|rule| if is_defined && ranks[rule] > 0 { ranked[rule] } else { 0.0 });
            let own = match own {
                Some(rule) if is_defined => rule(&probes.host, self.past(current, &means[..index], &ratios[..index]))?,
                _ => 0.0,
            };
            predictions.push(Prediction { time: usage.edge(probes, edge), current, observed, factors, own });
        }
        Ok(predictions)
    }

    fn past(&self, current: f64, means: &[f64], ratios: &[f64]) -> Record {
        let recent = |all: &[f64]| Vector::from(all[all.len() - self.ratios..].to_vec());
        let past = Record::new().with("current", current).with("means", recent(means)).with("ratios", recent(ratios));
        past.with("confidence", Value::Number(self.confidence, Unit::Share))
    }

    fn score_own(&self, tally: Tally) -> Record {
        let [miss_rate, judged, zeros] = tally.values();
        let expected = Value::Number(1.0 - self.confidence, Unit::Share);
        Record::new()
            .with("miss_rate", miss_rate)
            .with("expected", expected)
            .with("judged", judged)
            .with("zeros", zeros)
    }

    fn score(&self, tally: Tally, rule: usize) -> Record {
        let [miss_rate, judged, zeros] = tally.values();
        let rank = self.ranks()[rule];
        Record::new()
            .with("miss_rate", miss_rate)
            .with("expected", Value::Number(rank as f64 / (self.ratios + 1) as f64, Unit::Share))
            .with("rank", Value::count(rank))
            .with("judged", judged)
            .with("zeros", zeros)
    }
}

/// Predictions of zero cannot miss, and are not judged.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    zeros: usize,
    judged: usize,
    misses: usize,
}

impl Tally {
    fn add(
        &mut self,
        predictions: &[Prediction],
        capacity: impl Fn(&Prediction) -> f64,
        is_miss: impl Fn(&Prediction) -> bool,
    ) {
        for one in predictions {
            let is_judged = (capacity(one) != 0.0) & !one.observed.is_nan();
            self.zeros += usize::from(capacity(one) == 0.0);
            self.judged += usize::from(is_judged);
            self.misses += usize::from(is_judged & is_miss(one));
        }
    }

    /// The miss rate, the predictions that it counts, and those of zero.
    fn values(self) -> [Value; 3] {
        let Self { zeros, judged, misses } = self;
        [Value::measured(misses as f64 / judged as f64, Unit::Share), Value::count(judged), Value::count(zeros)]
    }
}

#[derive(Debug, Default)]
struct Columns {
    times: Vec<f64>,
    current: Vec<f64>,
    capacities: [Vec<f64>; 2],
    own: Vec<f64>,
    observed: Vec<f64>,
}

impl Columns {
    fn with_room(usage: &Usage, period: usize, has_own: bool) -> Self {
        let rows = usage.hosts().iter().map(|probes| probes.times.len() / period).sum();
        let [times, current, published, calibrated, observed] = [(); 5].map(|()| Vec::with_capacity(rows));
        let own = Vec::with_capacity(if has_own { rows } else { 0 });
        Self { times, current, capacities: [published, calibrated], own, observed }
    }

    fn add(&mut self, predictions: &[Prediction], has_own: bool) {
        self.times.extend(predictions.iter().map(|one| one.time));
        self.current.extend(predictions.iter().map(|one| one.current));
        self.observed.extend(predictions.iter().map(|one| one.observed));
        for (rule, capacities) in self.capacities.iter_mut().enumerate() {
            capacities.extend(predictions.iter().map(|one| one.capacity(rule)));
        }
        if has_own {
            self.own.extend(predictions.iter().map(|one| one.own));
        }
    }

    fn table(self, hosts: Column, time: Unit, has_own: bool) -> Table {
        let Self { times, current, capacities: [published, calibrated], own, .. } = self;
        let plain = [("current", current), ("published", published), ("calibrated", calibrated)];
        let plain = plain.into_iter().chain(has_own.then_some(("own", own)));
        let first = [("host", hosts), ("time", Column::Numbers(Vector::new(times, time)))];
        Table::of(first.into_iter().chain(plain.map(|(name, values)| (name, Column::Numbers(values.into())))))
    }
}
