//! When each host could be trusted to meet a requirement (Padhye and Tripathi).

mod machine;
mod ranking;
mod rolling;

use rayon::prelude::*;

use machine::{Blamed, Course};
pub use ranking::select_nodes;

use crate::context::progress::Progress;
use crate::context::{Result, ensure, warn};
use crate::data::{Column, Table, Text, Unit, readable};
use crate::trace::usage::Usage;
use crate::trace::{CauseId, Entry, State, Trace};

const LOST: &str = "lost probe";
const SEVERAL: &str = "several resources";

#[derive(Debug, Clone, Copy)]
pub struct Bound {
    pub resource: usize,
    pub level: f64,
    /// Whether the level bounds a use from above, and not a free capacity from below.
    pub is_ceiling: bool,
}

impl Bound {
    /// How far a value lies on the right side of the level.
    #[inline]
    fn slack(self, value: f64) -> f64 {
        if self.is_ceiling { self.level - value } else { value - self.level }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LostProbe {
    Fails,
    CarriesLastValue,
    IsUnknown,
}

#[derive(Debug, Clone)]
pub struct Rule {
    pub bounds: Vec<Bound>,
    /// The samples in the window, the present one included.
    pub history: usize,
    /// How many standard deviations the window's mean must clear each level by.
    pub margin: f64,
    /// How many failing probes in a row do not end a period.
    pub tolerated: usize,
    pub lost: LostProbe,
    /// Whether the window's mean ends a period, and not the present sample.
    pub leaves_by_mean: bool,
}

impl Rule {
    /// The samples in a window of `seconds`.
    pub fn history_of(usage: &Usage, seconds: f64) -> Result<usize> {
        let step = readable::duration(usage.step());
        ensure!(
            seconds >= 1.99 * usage.step(),
            "a history of {} is shorter than two samples, which are {step} apart; give a `history` of at least {}",
            readable::duration(seconds),
            readable::duration(2.0 * usage.step())
        );
        Ok(usage.steps_in(seconds))
    }

    fn courses(&self, usage: &Usage, counts_blame: bool) -> Result<Vec<Course>> {
        let longest = usage.hosts().iter().map(|probes| probes.times.len()).max().unwrap_or(0);
        ensure!(
            longest >= self.history,
            TooLittleData,
            "the `history` takes {} samples, but no host has more than {longest}; watch for longer, or shorten it",
            self.history
        );
        let progress = Progress::start("judging hosts", usage.hosts().len() as u64);
        usage
            .hosts()
            .par_iter()
            .map(|probes| progress.advance(1).map(|()| machine::follow(usage, probes, self, counts_blame)))
            .collect()
    }

    fn names<'a>(&'a self, usage: &'a Usage) -> impl Iterator<Item = Text> + 'a {
        self.bounds.iter().map(|bound| usage.resources()[bound.resource].clone())
    }
}

/// A trace that is up in the eligibility periods, and whose causes say what ended each.
pub fn eligibility(usage: &Usage, rule: &Rule) -> Result<Trace> {
    let courses = rule.courses(usage, false)?;
    let goodness = Column::numbers(courses.iter().map(|course| course.met as f64 / course.inside as f64), Unit::Share);
    to_trace(usage, rule, &courses)?.with_attribute("goodness", goodness)
}

/// A trace that is up whenever the present sample is within every bound.
pub fn meeting(usage: &Usage, bounds: Vec<Bound>, lost: LostProbe) -> Result<Trace> {
    let rule = Rule { bounds, history: 1, margin: 0.0, tolerated: 0, lost, leaves_by_mean: false };
    to_trace(usage, &rule, &rule.courses(usage, false)?)
}

fn to_trace(usage: &Usage, rule: &Rule, courses: &[Course]) -> Result<Trace> {
    let names: Vec<Text> = rule.names(usage).collect();
    let mut causes: Vec<Text> = names.iter().cloned().chain([LOST, SEVERAL].map(Into::into)).collect();
    causes.sort();
    causes.dedup();
    let cause = |blamed| {
        let name = match blamed {
            Blamed::Bound(bound) => &*names[bound],
            Blamed::Several => SEVERAL,
            Blamed::LostProbe => LOST,
        };
        CauseId::at(causes.partition_point(|other| **other < *name))
    };
    let hosts = usage.hosts().iter().zip(courses).map(|(probes, course)| {
        let ends = course.spells.iter().skip(1).map(|spell| spell.start).chain([probes.times.len()]);
        let mut follows_period = false;
        let intervals = course.spells.iter().zip(ends).map(|(spell, end)| Entry {
            start_seen: std::mem::replace(&mut follows_period, spell.state == State::Up),
            cause: spell.blamed.map_or(CauseId::NONE, cause),
            ..Entry::span(usage.edge(probes, spell.start), usage.edge(probes, end), spell.state)
        });
        (probes.host.clone(), intervals.collect())
    });
    Ok(Trace::of_intervals(hosts.collect(), causes.as_slice().into(), usage.window()))
}

/// How often each resource alone kept a host out.
pub fn blame(usage: &Usage, rule: &Rule) -> Result<Table> {
    let courses = rule.courses(usage, true)?;
    let mut names: Vec<Text> = rule.names(usage).collect();
    names.dedup();
    let of_resource = |name: &Text| {
        let bounds = rule.names(usage).enumerate().filter(|(_, own)| own == name);
        bounds.map(|(bound, _)| courses.iter().map(|course| course.sole_failures[bound] as f64).sum::<f64>()).sum()
    };
    let counts: Vec<f64> = names.iter().map(of_resource).collect();
    let total: f64 = counts.iter().sum();
    if total == 0.0 {
        warn("no resource alone ever kept a host out, so there are no shares");
    }
    Ok(Table::of([
        ("resource", Column::texts(names)),
        ("probes", Column::numbers(counts.iter().copied(), Unit::Count)),
        ("share", Column::numbers(counts.iter().map(|count| count / total), Unit::Share)),
    ]))
}
