//! Samples drawn from a trace: how long its intervals lasted and when its hosts failed.

use rayon::prelude::*;

use super::summary::NO_CAUSE;
use super::{CauseId, Host, Interval, State, Trace, decimals};
use crate::context::{Result, ensure, error, words};
use crate::data::{Durations, HostSamples, Unit, Vector};
use crate::stats::describe;

/// Which intervals of one state to measure.
#[derive(Debug, Clone)]
pub struct Selection {
    pub state: State,
    /// Uptimes that another cause ended are censored; outages of another cause are left out.
    pub cause: Option<String>,
    pub unseen_starts: UnseenStarts,
}

/// What becomes of an interval that was already running when its host came into view.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnseenStarts {
    /// It counts from first sight.
    Keep,
    Drop,
    /// It is flagged, so that a fit takes it for the time left at a random instant.
    Equilibrium,
}

struct Length {
    /// The seconds, and whether they are censored.
    pair: (f64, bool),
    was_running: bool,
}

impl Trace {
    pub(crate) fn lengths(&self, selection: &Selection) -> Result<Durations> {
        let cause = self.cause_named(selection.cause.as_deref())?;
        let all = || self.hosts.iter().flat_map(|host| self.lengths_of(host, selection, cause));
        let lengths = Durations::from_pairs(all().map(|length| length.pair), Unit::Seconds);
        if selection.unseen_starts != UnseenStarts::Equilibrium {
            return Ok(lengths);
        }
        ensure!(
            cause.is_none(),
            "\"equilibrium\" describes the intervals of all causes together; with a `cause`, use \"drop\""
        );
        Ok(lengths.with_unseen_starts(all().map(|length| length.was_running)))
    }

    pub(crate) fn lengths_by_host(&self, selection: &Selection) -> Result<HostSamples> {
        ensure!(
            selection.unseen_starts != UnseenStarts::Equilibrium,
            "\"equilibrium\" is for fitting all hosts together; for a sample of each host, use \"keep\" or \"drop\""
        );
        let cause = self.cause_named(selection.cause.as_deref())?;
        let samples: Vec<_> = self
            .hosts
            .par_iter()
            .map(|host| {
                Durations::from_pairs(self.lengths_of(host, selection, cause).map(|length| length.pair), Unit::Seconds)
            })
            .collect();
        Ok(HostSamples { hosts: self.hosts.iter().map(|host| host.name.clone()).collect(), samples: samples.into() })
    }

    /// The instants of all failures, in order.
    pub fn failure_times(&self) -> Vector {
        self.hosts.known().failure_times.or_work_out(|| {
            let mut times = Vec::new();
            let failures = self.hosts.iter().flat_map(Host::intervals).filter(Interval::is_failure);
            failures.for_each(|failure| times.push(failure.start));
            Vector::new(describe::into_sorted(times), self.time_unit())
        })
    }

    pub(super) fn length_of(&self, interval: &Interval) -> f64 {
        self.decimals.map_or(interval.length(), |places| decimals::length(interval, places))
    }

    pub(super) fn cause_named(&self, name: Option<&str>) -> Result<Option<CauseId>> {
        let Some(name) = name else { return Ok(None) };
        self.require_causes()?;
        match self.causes.iter().position(|cause| **cause == *name) {
            Some(position) => Ok(Some(CauseId::at(position))),
            None if name == NO_CAUSE => Ok(Some(CauseId::NONE)),
            None => Err(error!("{}", words::unknown("cause", name, self.causes.iter().map(AsRef::as_ref)))),
        }
    }

    fn lengths_of<'a>(
        &'a self,
        host: &'a Host,
        selection: &'a Selection,
        cause: Option<CauseId>,
    ) -> impl Iterator<Item = Length> + 'a {
        host.intervals().filter_map(move |interval| {
            let other_cause = cause.is_some_and(|cause| cause != interval.cause);
            let wanted = interval.state == selection.state
                && (interval.start_seen || selection.unseen_starts != UnseenStarts::Drop)
                && !(other_cause && interval.state == State::Down);
            wanted.then(|| Length {
                pair: (self.length_of(&interval), !interval.end_seen || other_cause),
                was_running: !interval.start_seen && host.entered_service != Some(interval.start),
            })
        })
    }
}
