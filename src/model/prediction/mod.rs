//! The capacity that a host will have in the next period, from how its capacity has changed between periods.

mod columns;

use std::iter::repeat_n;

use rayon::prelude::*;

use self::columns::Predictions;
use super::rolling_ranks::rolling_ranks;
use crate::context::progress::Progress;
use crate::context::{Result, ensure, warn};
use crate::data::{Column, Record, Unit, Value, Vector, check_size, readable};
use crate::trace::usage::{Probes, Usage, mean_of_present};

const MOST_RATIOS: usize = 10_000;
const MOST_PREDICTIONS: usize = 1_000_000_000;
/// A confidence is read to nine decimals, so that ranks come from whole numbers: 30 × (1 − 0.9) is below 3 in binary.
const WHOLE: usize = 1_000_000_000;

/// Predictions at several confidences share their means and the sorting of their ratios.
#[derive(Debug, Clone)]
pub struct Predictor {
    pub resource: usize,
    /// For a use, the bound that it is taken from to give what is free.
    pub bound: Option<f64>,
    /// Samples in the period that is predicted, and in the one that it is predicted from.
    pub period: usize,
    pub observation: usize,
    /// How many past ratios each prediction rests on.
    pub ratios: usize,
    pub confidences: Vec<f64>,
}

/// A user's rule: the capacity to promise, given a host's name and its past.
pub type OwnRule<'a> = &'a mut dyn FnMut(&str, Record) -> Result<f64>;

/// One way to predict, at one confidence.
#[derive(Debug, Clone, Copy)]
struct Rule {
    name: &'static str,
    confidence: f64,
    /// Of the past ratio that it applies, where 0 stands for predicting nothing. `None` for a user's rule.
    rank: Option<usize>,
}

/// What one host adds to the result.
struct OfHost {
    /// The predictions that can be checked, and how each rule did in them.
    past: Predictions,
    tallies: Vec<Tally>,
    /// The one for the period after the data.
    next: Predictions,
}

impl Predictor {
    /// The published rule, the calibrated one and any of the user's, for each confidence in turn.
    fn rules(&self, has_own: bool) -> Vec<Rule> {
        let at = |&confidence: &f64| {
            let misses = ((1.0 - confidence) * WHOLE as f64).round() as usize;
            let ranks = [self.ratios * misses / WHOLE + 1, (self.ratios + 1) * misses / WHOLE];
            let [published, calibrated] = ranks.map(|rank| Some(rank.min(self.ratios)));
            let ranked = [("published", published), ("calibrated", calibrated)].into_iter();
            ranked.chain(has_own.then_some(("own", None))).map(move |(name, rank)| Rule { name, confidence, rank })
        };
        self.confidences.iter().flat_map(at).collect()
    }

    /// The samples that one prediction takes.
    fn needed(&self) -> usize {
        self.observation.saturating_add(self.ratios.saturating_mul(self.period))
    }

    fn check(&self, usage: &Usage, rules: &[Rule], longest: usize) -> Result<()> {
        check_size(self.ratios as f64, MOST_RATIOS, "periods of history")?;
        ensure!(
            longest >= self.needed(),
            TooLittleData,
            "a prediction takes {} of samples, but no host has more than {}; watch for longer, or shorten `history`",
            readable::duration(self.needed() as f64 * usage.step()),
            readable::duration(longest as f64 * usage.step())
        );
        for Rule { confidence, .. } in rules.iter().filter(|rule| rule.rank == Some(0)) {
            warn(format!(
                "{} periods of history cannot give a confidence of {}, so the calibrated rule predicts 0; it takes {}",
                self.ratios,
                readable::share(*confidence),
                readable::number((confidence / (1.0 - confidence) - 1e-6).ceil())
            ));
        }
        Ok(())
    }

    /// A result for each confidence.
    pub fn predict(&self, usage: &Usage, mut own: Option<OwnRule>) -> Result<Vec<Record>> {
        let (rules, lengths) = (self.rules(own.is_some()), usage.hosts().iter().map(|probes| probes.times.len()));
        let (longest, rows) = (lengths.clone().max().unwrap_or(0), lengths.map(|length| length / self.period).sum());
        check_size(rows as f64 * self.confidences.len() as f64, MOST_PREDICTIONS, "predictions")?;
        self.check(usage, &rules, longest)?;
        let progress = Progress::start("predicting", usage.hosts().len() as u64);
        let of_host = |probes, own: &mut Option<OwnRule>| {
            progress.advance(1).and_then(|()| self.of_host(usage, probes, &rules, own))
        };
        let [mut past, mut next] = [rows, usage.hosts().len()].map(|rows| Predictions::with_room(rows, rules.len()));
        // A few hosts at a time, so that their predictions are tabulated while the processor's cache holds them.
        let at_once = rayon::current_num_threads() * (1_usize << 15).div_ceil(longest.div_ceil(self.period));
        let (mut counts, mut tallies) = (Vec::new(), vec![Tally::default(); rules.len()]);
        for hosts in usage.hosts().chunks(at_once) {
            let found: Vec<OfHost> = if own.is_some() {
                hosts.iter().map(|probes| of_host(probes, &mut own)).collect::<Result<_>>()?
            } else {
                hosts.par_iter().map(|probes| of_host(probes, &mut None)).collect::<Result<_>>()?
            };
            past.append(found.iter().map(|host| &host.past));
            next.append(found.iter().map(|host| &host.next));
            for host in &found {
                counts.push(host.past.times.len());
                tallies.iter_mut().zip(&host.tallies).for_each(|(all, own)| all.add(*own));
            }
        }

        // A range has a known length, so the names go straight to their column and are not copied there.
        let mut owners = usage.hosts().iter().zip(counts).flat_map(|(probes, count)| repeat_n(&probes.host, count));
        let names = (0..past.times.len()).map(|_| owners.next().cloned().unwrap_or_default()).collect();
        let (observed, each) =
            (Column::Numbers(std::mem::take(&mut past.observed).into()), 2 + usize::from(own.is_some()));
        let past = past.tables(Column::Texts(names), usage.time_unit(), &rules, each);
        let next = next.tables(usage.host_names(), usage.time_unit(), &rules, each);
        let scores = rules.iter().zip(tallies).map(|(&rule, tally)| (rule.name, Value::from(self.score(rule, tally))));
        let mut results = Vec::new();
        for ((scores, next), past) in Vec::from_iter(scores).chunks(each).zip(next).zip(past) {
            let past = past.with_column("observed", observed.clone())?;
            results.push(Record::from_iter(scores.iter().cloned()).with("next", next).with("predictions", past));
        }
        Ok(results)
    }

    fn of_host(&self, usage: &Usage, probes: &Probes, rules: &[Rule], own: &mut Option<OwnRule>) -> Result<OfHost> {
        let (mut past, factors) = self.from(usage, probes, 0, rules, own)?;
        // The last full period need not end with the data, but the next one must start there.
        let next = match probes.times.len().checked_sub(self.needed()).filter(|_| usage.silence(probes).is_none()) {
            Some(start) => self.from(usage, probes, start, rules, own)?.0,
            None => Predictions::of_nothing(usage.window().to, rules.len()),
        };
        let mut is_checked = Vec::from_iter(past.times.iter().map(|&time| usage.is_watched(time)));
        is_checked.pop();
        let ratios =
            Vec::from_iter(past.observed.iter().zip(&past.current).map(|(observed, current)| observed / current));
        let tally = |(capacities, factors): (&Vec<f64>, &Option<Vec<f64>>)| match factors {
            // As ratios, since a product would round an exact hit into a miss.
            Some(factors) => {
                Tally::of(&is_checked, capacities, &past.observed, ratios.iter().zip(factors).map(|(x, y)| x < y))
            }
            // A product's last digit must not turn an exact hit into a miss.
            None => {
                let misses = past.observed.iter().zip(capacities).map(|(x, promised)| *x < promised * (1.0 - 1e-14));
                Tally::of(&is_checked, capacities, &past.observed, misses)
            }
        };
        let tallies = past.capacities.iter().zip(&factors).map(tally).collect();
        past.keep(&is_checked);
        Ok(OfHost { past, tallies, next })
    }

    /// A prediction for each period that starts within the data or at its end, and the ratios that each rule applied.
    fn from(
        &self,
        usage: &Usage,
        probes: &Probes,
        start: usize,
        rules: &[Rule],
        own: &mut Option<OwnRule>,
    ) -> Result<(Predictions, Vec<Option<Vec<f64>>>)> {
        let values = &probes.values[self.resource][..];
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
        let ratios = Vec::from_iter(means.iter().zip(&currents).map(ratio));

        let first = self.ratios.min(means.len());
        let (current, observed) = (currents[first..].to_vec(), means[first..].to_vec());
        let ranks = Vec::from_iter(rules.iter().map(|rule| rule.rank.unwrap_or(0).max(1)));
        let (mut capacities, mut applied) = (Vec::new(), Vec::new());
        for (rule, factors) in rules.iter().zip(rolling_ranks(&ratios, self.ratios, &ranks)) {
            let inputs = current.iter().zip(&factors);
            capacities.push(match (rule.rank, own.as_mut()) {
                (None, Some(own)) => {
                    let ask = |(index, (&current, factor)): (usize, (&f64, &f64))| {
                        let past = || self.past(current, &means[..index], &ratios[..index], rule.confidence);
                        if current > 0.0 && !factor.is_nan() { own(&probes.host, past()) } else { Ok(0.0) }
                    };
                    (first..).zip(inputs).map(ask).collect::<Result<_>>()?
                }
                (None | Some(0), _) => vec![0.0; current.len()],
                _ => inputs.map(|(&x, &factor)| if (x > 0.0) & (factor > 0.0) { x * factor } else { 0.0 }).collect(),
            });
            applied.push(rule.rank.map(|_| factors));
        }
        let times = edges.skip(first).map(|edge| usage.edge(probes, edge)).collect();
        Ok((Predictions { times, current, observed, capacities }, applied))
    }

    fn past(&self, current: f64, means: &[f64], ratios: &[f64], confidence: f64) -> Record {
        let recent = |all: &[f64]| Vector::from(all[all.len() - self.ratios..].to_vec());
        let past = Record::new().with("current", current).with("means", recent(means)).with("ratios", recent(ratios));
        past.with("confidence", Value::Number(confidence, Unit::Share))
    }

    fn score(&self, rule: Rule, Tally { zeros, judged, misses }: Tally) -> Record {
        let expected = rule.rank.map_or(1.0 - rule.confidence, |rank| rank as f64 / (self.ratios + 1) as f64);
        let rates = Record::new()
            .with("miss_rate", Value::measured(misses as f64 / judged as f64, Unit::Share))
            .with("expected", Value::Number(expected, Unit::Share));
        let ranked = rule.rank.iter().fold(rates, |rates, &rank| rates.with("rank", Value::count(rank)));
        ranked.with("judged", Value::count(judged)).with("zeros", Value::count(zeros))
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
    fn of(is_checked: &[bool], capacities: &[f64], observed: &[f64], misses: impl Iterator<Item = bool>) -> Self {
        let mut tally = Self::default();
        for (((&is_checked, &capacity), observed), is_miss) in
            is_checked.iter().zip(capacities).zip(observed).zip(misses)
        {
            let is_judged = is_checked & (capacity != 0.0) & !observed.is_nan();
            tally.zeros += usize::from(is_checked & (capacity == 0.0));
            tally.judged += usize::from(is_judged);
            tally.misses += usize::from(is_judged & is_miss);
        }
        tally
    }

    fn add(&mut self, other: Self) {
        self.zeros += other.zeros;
        self.judged += other.judged;
        self.misses += other.misses;
    }
}
