//! From the samples of measuring tasks to a work trace. What a gap means depends on its length and on whether one
//! task spans it (Kondo, Taufer, Brooks, Casanova and Chien).

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Rates, WorkTrace};
use crate::context::{Result, bail, ensure, error, warn, words};
use crate::data::{Column, HOUR, Table, Text, Unit, check_size, invisible, readable};
use crate::stats::describe;
use crate::trace::calendar::covers;
use crate::trace::names::warn_of_lookalikes;
use crate::trace::{Entry, Interval, MOST_HOSTS, State, Trace, Window};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WorkSample {
    /// The end of the step in which the operations were done.
    pub time: f64,
    pub operations: f64,
    /// Samples of one task share this, if the log says which they are.
    pub task: Option<u64>,
}

#[derive(Debug, Default)]
pub struct WorkLog {
    /// With each host's full speed, if the log gives it.
    hosts: BTreeMap<Text, (Vec<WorkSample>, Option<f64>)>,
}

#[derive(Debug, Clone)]
pub struct Cleaning {
    pub step: Option<f64>,
    /// A gap between tasks that is shorter than this is the delay in starting one.
    pub dispatch: f64,
    /// In order; time outside them is unknown.
    pub campaigns: Option<Vec<Window>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum GapKind {
    Dispatch,
    Cpu,
    Host,
}

#[derive(Debug)]
pub(super) struct Gap {
    host: Text,
    start: f64,
    length: f64,
    kind: GapKind,
}

struct Cleaned {
    intervals: Vec<Interval>,
    rates: Rates,
    gaps: Vec<Gap>,
}

impl WorkLog {
    pub fn push(&mut self, host: &str, sample: WorkSample, speed: Option<f64>) -> Result<()> {
        let host = &*invisible::removed(host);
        if let Some((samples, known)) = self.hosts.get_mut(host) {
            ensure!(
                speed.zip(*known).is_none_or(|(new, old)| new == old),
                "host `{}` has two speeds",
                words::shorten(host)
            );
            *known = known.or(speed);
            samples.push(sample);
            return Ok(());
        }
        self.hosts.insert(host.into(), (vec![sample], speed));
        check_size(self.hosts.len() as f64, MOST_HOSTS, "hosts")
    }

    /// Also gives the step.
    pub fn clean(mut self, cleaning: &Cleaning) -> Result<(WorkTrace, f64)> {
        ensure!(!self.hosts.is_empty(), "there are no rows of data");
        self.hosts.par_iter_mut().for_each(|(_, (samples, _))| {
            // A sample belongs to the campaign in which its last instant lies.
            samples.retain(|sample| {
                cleaning.campaigns.as_ref().is_none_or(|campaigns| covers(campaigns, sample.time.next_down()))
            });
            samples.sort_by(|a, b| a.time.total_cmp(&b.time));
            samples.dedup();
        });
        self.hosts.retain(|_, (samples, _)| !samples.is_empty());
        ensure!(!self.hosts.is_empty(), "no sample lies within the `campaigns`");
        warn_of_lookalikes(self.hosts.keys(), "hosts");
        let step = self.step(cleaning.step)?;
        let clean = |(host, (samples, speed)): (&Text, &(Vec<WorkSample>, Option<f64>))| {
            clean(host, samples, *speed, step, cleaning)
        };
        let cleaned: Vec<Result<Cleaned>> = self.hosts.par_iter().map(clean).collect();
        let (mut hosts, mut rates, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
        for (name, cleaned) in self.hosts.keys().zip(cleaned) {
            let cleaned = cleaned?;
            hosts.push((name.clone(), cleaned.intervals));
            rates.push(Arc::new(cleaned.rates));
            gaps.extend(cleaned.gaps);
        }
        let intervals = || hosts.iter().flat_map(|(_, intervals)| intervals);
        let from = intervals().map(|interval| interval.start).fold(f64::INFINITY, f64::min);
        let window = Window::new(from, intervals().map(|interval| interval.end).fold(from, f64::max))?;
        self.warn_of_missing_tasks(&gaps, cleaning.dispatch);
        if cleaning.campaigns.is_none() && hosts.len() >= 3 {
            warn_of_break(intervals().filter(|interval| interval.state == State::Up).copied().collect(), &gaps);
        }
        let trace = Trace::of_intervals(hosts, Arc::default(), window);
        Ok((WorkTrace { gaps: gap_table(&gaps, trace.time_unit()), trace, rates: rates.into() }, step))
    }

    /// The usual time between two samples of one task, unless it is given.
    fn step(&self, given: Option<f64>) -> Result<f64> {
        let pairs = self.hosts.values().flat_map(|(samples, _)| samples.windows(2));
        let spacings = pairs.filter(|pair| pair[0].task == pair[1].task).map(|pair| pair[1].time - pair[0].time);
        let spacings = describe::sorted(&spacings.filter(|&spacing| spacing > 0.0).collect::<Vec<_>>());
        // Gaps can outnumber the steps of a short log, but they do not agree with each other as steps do.
        let alike = |first: usize| &spacings[first..spacings.partition_point(|&other| other <= 1.5 * spacings[first])];
        let commonest = (0..spacings.len()).rev().map(alike).max_by_key(|alike| alike.len());
        let usual = commonest.map(|alike| (alike[(alike.len() - 1) / 2] * 1e6).round().max(1.0) / 1e6);
        if let Some((given, usual)) = given.zip(usual).filter(|(given, usual)| !(0.67..1.5).contains(&(usual / given)))
        {
            warn(format!(
                "`step` is {}, but most samples of a task are {} apart",
                readable::duration(given),
                readable::duration(usual)
            ));
        }
        given
            .or(usual)
            .ok_or_else(|| error!("no task has two samples, so the time that one covers is not known; give `step`"))
    }

    fn warn_of_missing_tasks(&self, gaps: &[Gap], dispatch: f64) {
        let lacks_tasks = |gap: &&Gap| self.hosts[&gap.host].0[0].task.is_none();
        let count = |kind| gaps.iter().filter(lacks_tasks).filter(|gap| gap.kind == kind).count();
        if count(GapKind::Dispatch) + count(GapKind::Host) > 0 {
            warn(format!(
                "the samples name no task, so a task that was only suspended cannot be told from a gap between two \
                 tasks: {} under {} counted as dispatch delay and were filled, and {} as the host being away; name \
                 the column with `task`",
                words::count(count(GapKind::Dispatch), "gap"),
                readable::duration(dispatch),
                words::count(count(GapKind::Host), "longer gap")
            ));
        }
    }
}

fn clean(host: &Text, samples: &[WorkSample], speed: Option<f64>, step: f64, cleaning: &Cleaning) -> Result<Cleaned> {
    let (mut intervals, mut gaps) = (Vec::new(), Vec::new());
    let (mut changes, mut measured) = (vec![[f64::NEG_INFINITY, 0.0]], Vec::new());
    let mut up_since = samples[0].time - step;
    for (index, sample) in samples.iter().enumerate() {
        let mut start = sample.time - step;
        if let Some(previous) = index.checked_sub(1).map(|before| samples[before]) {
            let (gap, is_same_task) = (start - previous.time, sample.task.is_some() && sample.task == previous.task);
            if sample.time == previous.time || (gap < -step / 4.0 && sample.task != previous.task) {
                bail!(
                    "host `{}` has samples that overlap at {}, as if two tasks ran at once; if they are of two \
                     machines, name those in a `host` column",
                    words::shorten(host),
                    readable::instant(sample.time)
                );
            }
            let campaign =
                |time: f64| cleaning.campaigns.as_ref().map(|all| all.partition_point(|campaign| campaign.to < time));
            let mut note = |kind| gaps.push(Gap { host: host.clone(), start: previous.time, length: gap, kind });
            if campaign(previous.time) != campaign(sample.time) && gap >= step / 2.0 {
                intervals.push(Entry::span(up_since, previous.time, State::Up));
                up_since = start;
            } else if gap < step / 2.0 {
                // A sample that is a little early or late covers the time since the last.
                start = previous.time;
            } else if is_same_task {
                changes.push([previous.time, 0.0]);
                note(GapKind::Cpu);
            } else if gap < cleaning.dispatch {
                let (before, after, slots) =
                    (measured[index - 1], sample.operations / step, (gap / step).round().min(1000.0));
                let slot =
                    |k: f64| [previous.time + gap * k / slots, before + (after - before) * (k + 1.0) / (slots + 1.0)];
                changes.extend((0..slots as u32).map(f64::from).map(slot));
                note(GapKind::Dispatch);
            } else {
                intervals.extend([
                    Entry::span(up_since, previous.time, State::Up),
                    Entry::span(previous.time, start, State::Down),
                ]);
                up_since = start;
                note(GapKind::Host);
            }
        }
        measured.push(sample.operations / (sample.time - start));
        changes.push([start, measured[index]]);
    }
    intervals.push(Entry::span(up_since, samples[samples.len() - 1].time, State::Up));
    // The very fastest samples are noise in the timing.
    let speed = speed.unwrap_or_else(|| {
        describe::quantile_of_sorted(&describe::sorted(&measured), 0.99).max(describe::mean(&measured))
    });
    ensure!(speed > 0.0, "host `{}` did no work, so its full speed is not known; give `speed`", words::shorten(host));
    Ok(Cleaned { intervals, rates: Rates { changes, speed }, gaps })
}

fn warn_of_break(mut uptimes: Vec<Interval>, gaps: &[Gap]) {
    uptimes.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut covered = uptimes[0].end;
    for uptime in uptimes {
        let spans_it =
            |gap: &Gap| gap.kind == GapKind::Host && gap.start <= covered && gap.start + gap.length > covered;
        if uptime.start - covered > 6.0 * HOUR && gaps.iter().any(spans_it) {
            return warn(format!(
                "no host has a sample from {} to {}, which counts as an outage; if nothing was measuring then, give \
                 the `campaigns`",
                readable::instant(covered),
                readable::instant(uptime.start)
            ));
        }
        covered = covered.max(uptime.end);
    }
}

pub(super) fn gap_table(gaps: &[Gap], time: Unit) -> Table {
    let kind = |gap: &Gap| match gap.kind {
        GapKind::Dispatch => "dispatch",
        GapKind::Cpu => "cpu",
        GapKind::Host => "host",
    };
    Table::of([
        ("host", Column::texts(gaps.iter().map(|gap| gap.host.clone()))),
        ("start", Column::numbers(gaps.iter().map(|gap| gap.start), time)),
        ("length", Column::numbers(gaps.iter().map(|gap| gap.length), Unit::Seconds)),
        ("kind", Column::texts(gaps.iter().map(kind))),
    ])
}
