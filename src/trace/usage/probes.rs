//! From samples at any times, in any order, to a probe for each step.

use rayon::prelude::*;

use super::{Probes, Series, Usage, mean_of_present};
use crate::context::{Result, bail, ensure, error, warn, words};
use crate::data::{MOST_VALUES, Text, check_size, readable};
use crate::stats::describe;
use crate::trace::names::{Names, warn_of_lookalikes};
use crate::trace::{BareBounds, MOST_HOSTS};

/// What becomes of different values for one host and step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Duplicates {
    Mean,
    First,
    Last,
    Min,
    Max,
    Error,
}

impl Duplicates {
    pub const NAMES: [(&'static str, Self); 6] = [
        ("mean", Self::Mean),
        ("first", Self::First),
        ("last", Self::Last),
        ("min", Self::Min),
        ("max", Self::Max),
        ("error", Self::Error),
    ];

    fn choose(self, values: &[f64]) -> f64 {
        match self {
            Self::Mean | Self::Error => mean_of_present(&describe::sorted(values)),
            Self::First => values[0],
            Self::Last => values[values.len() - 1],
            Self::Min => describe::min(values),
            Self::Max => describe::max(values),
        }
    }
}

/// What a user can say of a log of samples. What is `None` is taken from the log.
#[derive(Debug, Clone, Default)]
pub struct Sampling {
    pub step: Option<f64>,
    pub from: Option<f64>,
    pub to: Option<f64>,
    pub bare_bounds: BareBounds,
    pub duplicates: Option<Duplicates>,
}

#[derive(Debug, Clone, Copy)]
struct Sample {
    time: f64,
    /// NaN for a probe that was made and lost.
    value: f64,
    resource: usize,
}

#[derive(Debug, Default)]
pub struct ProbeLog {
    hosts: Names,
    resources: Names,
    samples: Vec<Vec<Sample>>,
}

/// What placing one host's samples came across.
#[derive(Debug, Default)]
struct Irregularities {
    /// Values that were joined with another of their step.
    merged: usize,
    /// Of steps with a value, those that had different ones, and the first one's time.
    conflicts: usize,
    first_conflict: Option<f64>,
    filled: usize,
    /// The most steps in a row without a row.
    longest_silence: usize,
}

impl ProbeLog {
    pub fn host(&mut self, name: &str) -> Result<usize> {
        let host = self.hosts.position(name);
        if host == self.samples.len() {
            check_size((host + 1) as f64, MOST_HOSTS, "hosts")?;
            self.samples.push(Vec::new());
        }
        Ok(host)
    }

    pub fn resource(&mut self, name: &str) -> Result<usize> {
        const MOST_RESOURCES: usize = 1000;
        let resource = self.resources.position(name);
        check_size((resource + 1) as f64, MOST_RESOURCES, "resources").map(|()| resource)
    }

    pub fn push(&mut self, host: usize, resource: usize, time: f64, value: f64) {
        self.samples[host].push(Sample { time, value, resource });
    }

    /// Also counts the values that were joined with another.
    pub fn assemble(mut self, sampling: &Sampling) -> Result<(Usage, usize)> {
        ensure!(self.samples.iter().any(|samples| !samples.is_empty()), "there are no rows of data");
        let times = || self.samples.iter().flatten().map(|sample| sample.time);
        let (first, last) = (times().fold(f64::INFINITY, f64::min), times().fold(f64::NEG_INFINITY, f64::max));
        let advice = sampling.bare_bounds.advice(first, last);
        let wanted = sampling.from.unwrap_or(f64::NEG_INFINITY)..sampling.to.unwrap_or(f64::INFINITY);
        self.samples.par_iter_mut().for_each(|samples| {
            samples.retain(|sample| wanted.contains(&sample.time));
            samples.sort_by(|a, b| a.time.total_cmp(&b.time));
        });
        ensure!(
            self.samples.iter().any(|samples| !samples.is_empty()),
            "no sample lies between `from` and `to`: the rows run from {} to {}{}",
            readable::instant(first),
            readable::instant(last),
            advice.map(|advice| format!("; {advice}")).unwrap_or_default()
        );
        advice.into_iter().for_each(warn);
        let step = sampling.step.map_or_else(|| self.usual_step(), Ok)?;
        self.check_room(step)?;

        let mut rows = vec![0; self.resources.names.len()];
        self.samples.iter().flatten().for_each(|sample| rows[sample.resource] += 1);
        let (hosts, resources) = (self.hosts.names, self.resources.names);
        warn_of_lookalikes(hosts.iter(), "hosts");
        warn_of_lookalikes(resources.iter(), "resources");
        let most_rows = rows.iter().copied().max().unwrap_or(0);
        if let Some((rare, _)) = resources.iter().zip(rows).find(|(_, rows)| 5 * rows < 3 * most_rows) {
            warn(format!(
                "`{}` has far fewer samples than another resource, and counts as lost in between; if it was sampled \
                 less often, `resample` to its step",
                words::shorten(rare)
            ));
        }
        let rule = sampling.duplicates.unwrap_or(Duplicates::Mean);
        let place = |(host, samples): (Text, Vec<Sample>)| place(host, &samples, resources.len(), step, rule);
        let (hosts, found): (Vec<Probes>, Vec<Irregularities>) =
            hosts.into_par_iter().zip(self.samples).map(place).unzip();
        report_conflicts(&hosts, &found, step, sampling.duplicates)?;
        report_silences(&hosts, &found, step);
        Ok((Usage::new(hosts, resources.into(), step)?, found.iter().map(|found| found.merged).sum()))
    }

    /// The median time between a resource's samples on one host.
    fn usual_step(&self) -> Result<f64> {
        let mut gaps = Vec::new();
        let mut latest = vec![f64::NAN; self.resources.names.len()];
        for samples in &self.samples {
            latest.fill(f64::NAN);
            let since_last =
                |sample: &Sample| sample.time - std::mem::replace(&mut latest[sample.resource], sample.time);
            gaps.extend(samples.iter().map(since_last).filter(|&gap| gap > 0.0));
        }
        ensure!(!gaps.is_empty(), "no host has two samples, so the time between them is not known; give `step`");
        let middle = (gaps.len() - 1) / 2;
        let median = *gaps.select_nth_unstable_by(middle, f64::total_cmp).1;
        // Differences of Unix times are noisy below a microsecond.
        Ok(if median > 1e-3 { (median * 1e6).round() / 1e6 } else { median })
    }

    /// One stray time would otherwise fill memory with lost probes.
    fn check_room(&self, step: f64) -> Result<()> {
        const ALWAYS_ROOM: f64 = 2e7;
        let ends = |samples: &Vec<Sample>| Some((samples.first()?.time, samples.last()?.time));
        let steps: f64 = self.samples.iter().filter_map(ends).map(|(first, last)| (last - first) / step + 1.0).sum();
        let (values, samples) = (steps * self.resources.names.len() as f64, self.samples.iter().map(Vec::len).sum());
        let widest = self.samples.iter().filter_map(ends).max_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)));
        if let Some((first, last)) = widest.filter(|_| values > ALWAYS_ROOM.max(100.0 * samples as f64)) {
            bail!(
                "{} run from {} to {}, so at a step of {} nearly all probes would be lost; look for a stray time, \
                 or give `from`, `to` or `step`",
                words::count(samples, "sample"),
                readable::instant(first),
                readable::instant(last),
                readable::duration(step)
            );
        }
        check_size(values.round(), MOST_VALUES, "values")
    }
}

/// Each sample goes to the nearest step of a clock that follows the samples. A fixed grid would drift out of
/// phase with them, and then turn jitter into repeats and lost probes.
fn place(host: Text, samples: &[Sample], resources: usize, step: f64, rule: Duplicates) -> (Probes, Irregularities) {
    const PULL: f64 = 0.25;
    let (mut times, mut series, mut found) = (Vec::new(), vec![Vec::new(); resources], Irregularities::default());
    let mut candidates: Vec<Vec<f64>> = vec![Vec::new(); resources];
    let (mut rest, mut due) = (samples, samples.first().map_or(0.0, |first| first.time));
    while let Some(next) = rest.first() {
        let lost = ((next.time - due) / step).round().max(0.0) as usize;
        if let Some(&last) = times.last().filter(|_| lost > 0) {
            let pace = step.min((next.time - last) / (lost + 1) as f64);
            times.extend((1..=lost).map(|index| last + index as f64 * pace));
            series.iter_mut().for_each(|values| values.resize(times.len(), f64::NAN));
            (due, found.longest_silence) = (next.time, found.longest_silence.max(lost));
        }
        let count = rest.iter().take_while(|sample| sample.time < due + step / 2.0 || sample.time == next.time).count();
        let own;
        (own, rest) = rest.split_at(count);
        times.push(next.time);
        due += step + PULL * (next.time.midpoint(own[count - 1].time) - due);

        for sample in own.iter().filter(|sample| !sample.value.is_nan()) {
            candidates[sample.resource].push(sample.value);
        }
        found.filled += usize::from(candidates.iter().any(|values| !values.is_empty()));
        if candidates.iter().any(|values| values.iter().any(|&value| value != values[0])) {
            found.conflicts += 1;
            found.first_conflict.get_or_insert(next.time);
        }
        for (values, candidates) in series.iter_mut().zip(&mut candidates) {
            found.merged += candidates.len().saturating_sub(1);
            values.push(match candidates[..] {
                [] => f64::NAN,
                [only] => only,
                _ => rule.choose(candidates),
            });
            candidates.clear();
        }
    }
    let values = series.into_iter().map(Series::from_iter).collect();
    (Probes { host, times: Series::from_iter(times), values, capacities: vec![f64::NAN; resources] }, found)
}

fn report_conflicts(hosts: &[Probes], found: &[Irregularities], step: f64, rule: Option<Duplicates>) -> Result<()> {
    let first = hosts.iter().zip(found).find_map(|(probes, found)| Some((&probes.host, found.first_conflict?)));
    let Some((host, time)) = first.filter(|_| matches!(rule, None | Some(Duplicates::Error))) else { return Ok(()) };
    let [conflicts, filled] = [|found: &Irregularities| found.conflicts, |found: &Irregularities| found.filled]
        .map(|of| found.iter().map(of).sum());
    let what = format!(
        "there are different values for one host in {} of {}, first for `{}` at {}",
        words::count(conflicts, "step"),
        readable::duration(step),
        words::shorten(host),
        readable::instant(time)
    );
    if rule.is_some() || 2 * conflicts > filled {
        return Err(error!(
            "{what}; if the rows are of several hosts, name their column with `host`; if their times were rounded \
             or repeat, give `duplicates`: \"mean\", \"first\", \"last\", \"min\" or \"max\""
        ));
    }
    warn(format!("{what}; each step has their mean, and the option `duplicates` chooses otherwise"));
    Ok(())
}

fn report_silences(hosts: &[Probes], found: &[Irregularities], step: f64) {
    const LONG: usize = 20;
    let is_sparse = |(probes, found): &(&Probes, &Irregularities)| {
        found.longest_silence > 0 && 5 * found.filled < 3 * probes.times.len()
    };
    let sparse: Vec<&Text> = hosts.iter().zip(found).filter(is_sparse).map(|(probes, _)| &probes.host).collect();
    let shared = found.iter().map(|found| found.longest_silence).min().unwrap_or(0);
    if shared >= LONG {
        warn(format!(
            "every host has a gap of {} or more without rows, which counts as lost probes; if nothing was watching \
             then, give `lost: \"unknown\"` to `eligibility`",
            readable::duration(shared as f64 * step)
        ));
    } else if let Some(first) = sparse.first() {
        warn(format!(
            "for {}, such as `{}`, over 40% of the steps of {} have no sample and count as lost probes; if they \
             were sampled less often, give a longer `step`",
            words::count(sparse.len(), "host"),
            words::shorten(first),
            readable::duration(step)
        ));
    }
}
