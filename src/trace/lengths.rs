//! Samples drawn from a trace: how long its intervals lasted and when its hosts failed.

use rayon::prelude::*;

use super::summary::NO_CAUSE;
use super::{CauseId, Host, Interval, State, Trace, decimals};
use crate::context::{Result, error, words};
use crate::data::{Durations, HostSamples, Unit, Vector};

/// Which intervals of one state to measure.
#[derive(Debug, Clone)]
pub struct Selection {
    pub state: State,
    /// Uptimes that another cause ended are censored; outages of another cause are left out.
    pub cause: Option<String>,
    pub drop_unseen_starts: bool,
}

impl Trace {
    pub fn lengths(&self, selection: &Selection) -> Result<Durations> {
        let cause = self.cause_named(selection.cause.as_deref())?;
        Ok(Durations::from_pairs(
            self.hosts.iter().flat_map(|host| self.lengths_of(host, selection, cause)),
            Unit::Seconds,
        ))
    }

    pub fn lengths_by_host(&self, selection: &Selection) -> Result<HostSamples> {
        let cause = self.cause_named(selection.cause.as_deref())?;
        let samples: Vec<_> = self
            .hosts
            .par_iter()
            .map(|host| Durations::from_pairs(self.lengths_of(host, selection, cause), Unit::Seconds))
            .collect();
        Ok(HostSamples { hosts: self.hosts.iter().map(|host| host.name.clone()).collect(), samples: samples.into() })
    }

    pub fn failure_times(&self) -> Vector {
        let failures = self.hosts.iter().flat_map(Host::intervals).filter(Interval::is_failure);
        let mut times: Vec<f64> = failures.map(|failure| failure.start).collect();
        times.par_sort_unstable_by(f64::total_cmp);
        Vector::new(times, self.time_unit())
    }

    fn cause_named(&self, name: Option<&str>) -> Result<Option<CauseId>> {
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
    ) -> impl Iterator<Item = (f64, bool)> + 'a {
        host.intervals().filter_map(move |interval| {
            let other_cause = cause.is_some_and(|cause| cause != interval.cause);
            let wanted = interval.state == selection.state
                && (interval.start_seen || !selection.drop_unseen_starts)
                && !(other_cause && interval.state == State::Down);
            let length = || self.decimals.map_or(interval.length(), |places| decimals::length(&interval, places));
            wanted.then(|| (length(), !interval.end_seen || other_cause))
        })
    }
}
