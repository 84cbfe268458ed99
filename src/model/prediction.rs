//! The capacity that a host will have in the next period, from how its capacity has changed between periods.

use rayon::prelude::*;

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
        let (past, next): (Vec<Vec<Prediction>>, Vec<Prediction>) = if has_own {
            usage.hosts().iter().map(|probes| of_host(probes, &mut own)).collect::<Result<_>>()?
        } else {
            usage.hosts().par_iter().map(|probes| of_host(probes, &mut None)).collect::<Result<_>>()?
        };

        let all = || past.iter().flatten();
        let names = usage
            .hosts()
            .iter()
            .zip(&past)
            .flat_map(|(probes, own)| std::iter::repeat_n(probes.host.clone(), own.len()));
        let predictions = table(Column::texts(names), all, usage.time_unit(), has_own);
        let scores = Record::new().with("published", self.score(all(), 0)).with("calibrated", self.score(all(), 1));
        Ok(if has_own { scores.with("own", self.score_own(all())) } else { scores }
            .with("next", table(usage.host_names(), || next.iter(), usage.time_unit(), has_own))
            .with(
                "predictions",
                predictions.with_column("observed", Column::numbers(all().map(|one| one.observed), Unit::Plain))?,
            ))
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
        past.retain(|prediction| usage.is_watched(prediction.time));
        Ok((past, next.unwrap_or(none)))
    }

    /// A prediction for each period that starts within the data or at its end.
    fn from(&self, usage: &Usage, probes: &Probes, start: usize, own: &mut Option<OwnRule>) -> Result<Vec<Prediction>> {
        let values = &probes.values[self.resource];
        let free = |from: usize, count: usize| {
            let mean = values.get(from..from + count).map_or(f64::NAN, mean_of_present);
            self.bound.map_or(mean, |bound| bound - mean).clamp(0.0, f64::INFINITY)
        };
        let ranks = self.ranks();
        let (mut ratios, mut sorted, mut predictions) = (Vec::new(), Vec::<f64>::new(), Vec::new());
        let mut means = Vec::new();
        for edge in (start + self.observation..=values.len()).step_by(self.period) {
            let (current, observed) = (free(edge - self.observation, self.observation), free(edge, self.period));
            if ratios.len() >= self.ratios {
                let is_defined = current > 0.0 && sorted.len() == self.ratios;
                let factors = ranks.map(|rank| if is_defined && rank > 0 { sorted[rank - 1] } else { 0.0 });
                let own = match own {
                    Some(rule) if is_defined => rule(&probes.host, self.past(current, &means, &ratios))?,
                    _ => 0.0,
                };
                predictions.push(Prediction { time: usage.edge(probes, edge), current, observed, factors, own });
                let oldest: f64 = ratios[ratios.len() - self.ratios];
                if !oldest.is_nan() {
                    sorted.remove(sorted.partition_point(|&other| other < oldest));
                }
            }
            let ratio = if current > 0.0 { observed / current } else { f64::NAN };
            if !ratio.is_nan() {
                sorted.insert(sorted.partition_point(|&other| other < ratio), ratio);
            }
            ratios.push(ratio);
            means.push(observed);
        }
        Ok(predictions)
    }

    fn past(&self, current: f64, means: &[f64], ratios: &[f64]) -> Record {
        let recent = |all: &[f64]| Vector::from(all[all.len() - self.ratios..].to_vec());
        let past = Record::new().with("current", current).with("means", recent(means)).with("ratios", recent(ratios));
        past.with("confidence", Value::Number(self.confidence, Unit::Share))
    }

    fn score_own<'a>(&self, predictions: impl Iterator<Item = &'a Prediction>) -> Record {
        // A product's last digit must not turn an exact hit into a miss.
        let is_miss = |one: &Prediction| one.observed < one.own * (1.0 - 1e-14);
        let [miss_rate, judged, zeros] = tally(predictions, |one| one.own, is_miss);
        let expected = Value::Number(1.0 - self.confidence, Unit::Share);
        Record::new()
            .with("miss_rate", miss_rate)
            .with("expected", expected)
            .with("judged", judged)
            .with("zeros", zeros)
    }

    fn score<'a>(&self, predictions: impl Iterator<Item = &'a Prediction>, rule: usize) -> Record {
        // As ratios, since a product would round an exact hit into a miss.
        let is_miss = |one: &Prediction| one.observed / one.current < one.factors[rule];
        let [miss_rate, judged, zeros] = tally(predictions, |one| one.capacity(rule), is_miss);
        let rank = self.ranks()[rule];
        Record::new()
            .with("miss_rate", miss_rate)
            .with("expected", Value::Number(rank as f64 / (self.ratios + 1) as f64, Unit::Share))
            .with("rank", Value::count(rank))
            .with("judged", judged)
            .with("zeros", zeros)
    }
}

/// The miss rate, the predictions that it counts, and those of zero, which cannot miss.
fn tally<'a>(
    predictions: impl Iterator<Item = &'a Prediction>,
    capacity: impl Fn(&Prediction) -> f64,
    is_miss: impl Fn(&Prediction) -> bool,
) -> [Value; 3] {
    let (mut zeros, mut judged, mut misses) = (0, 0, 0);
    for one in predictions {
        if capacity(one) == 0.0 {
            zeros += 1;
        } else if !one.observed.is_nan() {
            judged += 1;
            misses += usize::from(is_miss(one));
        }
    }
    [Value::measured(misses as f64 / judged as f64, Unit::Share), Value::count(judged), Value::count(zeros)]
}

fn table<'a, I: Iterator<Item = &'a Prediction>>(
    hosts: Column,
    predictions: impl Fn() -> I,
    time: Unit,
    has_own: bool,
) -> Table {
    let column = |unit, read: fn(Prediction) -> f64| Column::numbers(predictions().copied().map(read), unit);
    let columns = [
        ("host", hosts),
        ("time", column(time, |one| one.time)),
        ("current", column(Unit::Plain, |one| one.current)),
        ("published", column(Unit::Plain, |one| one.capacity(0))),
        ("calibrated", column(Unit::Plain, |one| one.capacity(1))),
    ];
    Table::of(columns.into_iter().chain(has_own.then(|| ("own", column(Unit::Plain, |one| one.own)))))
}
