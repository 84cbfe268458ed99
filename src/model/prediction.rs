//! The capacity that a host will have in the next period, from how its capacity has changed between periods.

use rayon::prelude::*;

use crate::context::progress::Progress;
use crate::context::{Result, ensure, warn};
use crate::data::{Column, Record, Table, Unit, Value, check_size, readable};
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

/// Both pairs hold the published rule's and then the calibrated one's.
#[derive(Debug, Clone, Copy)]
struct Prediction {
    time: f64,
    current: f64,
    observed: f64,
    factors: [f64; 2],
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

    pub fn predict(&self, usage: &Usage) -> Result<Record> {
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
        let of_host = |probes| progress.advance(1).map(|()| self.of_host(usage, probes, needed));
        let (past, next): (Vec<Vec<Prediction>>, Vec<Prediction>) =
            usage.hosts().par_iter().map(of_host).collect::<Result<_>>()?;

        let all = || past.iter().flatten();
        let names = usage
            .hosts()
            .iter()
            .zip(&past)
            .flat_map(|(probes, own)| std::iter::repeat_n(probes.host.clone(), own.len()));
        let predictions = table(Column::texts(names), all, usage.time_unit());
        Ok(Record::new()
            .with("published", self.score(all(), 0))
            .with("calibrated", self.score(all(), 1))
            .with("next", table(usage.host_names(), || next.iter(), usage.time_unit()))
            .with(
                "predictions",
                predictions.with_column("observed", Column::numbers(all().map(|one| one.observed), Unit::Plain))?,
            ))
    }

    /// The predictions that can be checked, and the one for the period after the data.
    fn of_host(&self, usage: &Usage, probes: &Probes, needed: usize) -> (Vec<Prediction>, Prediction) {
        let length = probes.times.len();
        let mut past = self.from(usage, probes, 0);
        // The last full period need not end with the data, but the next one must start there.
        let next = length.checked_sub(needed).and_then(|start| self.from(usage, probes, start).pop());

        let none = Prediction { time: usage.window().to, current: f64::NAN, observed: f64::NAN, factors: [0.0; 2] };
        past.pop();
        past.retain(|prediction| usage.is_watched(prediction.time));
        (past, next.filter(|_| usage.silence(probes).is_none()).unwrap_or(none))
    }

    /// A prediction for each period that starts within the data or at its end.
    fn from(&self, usage: &Usage, probes: &Probes, start: usize) -> Vec<Prediction> {
        let values = &probes.values[self.resource];
        let free = |from: usize, count: usize| {
            let mean = values.get(from..from + count).map_or(f64::NAN, mean_of_present);
            self.bound.map_or(mean, |bound| bound - mean).clamp(0.0, f64::INFINITY)
        };
        let ranks = self.ranks();
        let (mut ratios, mut sorted, mut predictions) = (Vec::new(), Vec::<f64>::new(), Vec::new());
        for edge in (start + self.observation..=values.len()).step_by(self.period) {
            let (current, observed) = (free(edge - self.observation, self.observation), free(edge, self.period));
            if ratios.len() >= self.ratios {
                let is_defined = current > 0.0 && sorted.len() == self.ratios;
                let factors = ranks.map(|rank| if is_defined && rank > 0 { sorted[rank - 1] } else { 0.0 });
                predictions.push(Prediction { time: usage.edge(probes, edge), current, observed, factors });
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
        }
        predictions
    }

    fn score<'a>(&self, predictions: impl Iterator<Item = &'a Prediction>, rule: usize) -> Record {
        let (mut zeros, mut judged, mut misses) = (0, 0, 0);
        for one in predictions {
            if one.capacity(rule) == 0.0 {
                zeros += 1;
            } else if !one.observed.is_nan() {
                judged += 1;
                // As ratios, since a product would round an exact hit into a miss.
                misses += usize::from(one.observed / one.current < one.factors[rule]);
            }
        }
        let rank = self.ranks()[rule];
        Record::new()
            .with("miss_rate", Value::measured(misses as f64 / judged as f64, Unit::Share))
            .with("expected", Value::Number(rank as f64 / (self.ratios + 1) as f64, Unit::Share))
            .with("rank", Value::count(rank))
            .with("judged", Value::count(judged))
            .with("zeros", Value::count(zeros))
    }
}

fn table<'a, I: Iterator<Item = &'a Prediction>>(hosts: Column, predictions: impl Fn() -> I, time: Unit) -> Table {
    let column = |unit, read: fn(Prediction) -> f64| Column::numbers(predictions().copied().map(read), unit);
    Table::of([
        ("host", hosts),
        ("time", column(time, |one| one.time)),
        ("current", column(Unit::Plain, |one| one.current)),
        ("published", column(Unit::Plain, |one| one.capacity(0))),
        ("calibrated", column(Unit::Plain, |one| one.capacity(1))),
    ])
}
