//! Curves of a trace's failures, whose bands allow for the failures of one host depending on each other.

use super::{State, Trace};
use crate::context::Result;
use crate::data::Unit;
use crate::stats::curve::Curve;
use crate::stats::incidence::{self, Ending, Spell};
use crate::stats::mean_cumulative::{self, Change, Event};

impl Trace {
    pub(crate) fn cumulative_incidence(&self, cause: &str, level: f64) -> Result<Curve> {
        let (cause, mut spells) = (self.cause_named(Some(cause))?, Vec::new());
        for (cluster, host) in (0..).zip(self.hosts.iter()) {
            for uptime in host.intervals().filter(|interval| interval.state == State::Up) {
                let ending = match uptime.end_seen {
                    false => Ending::Censored,
                    true if cause == Some(uptime.cause) => Ending::Cause,
                    true => Ending::OtherCause,
                };
                spells.push(Spell { length: self.length_of(&uptime), cluster, ending });
            }
        }
        Ok(incidence::cumulative_incidence(spells, level)?.over("length of the uptime", Unit::Seconds))
    }

    /// A host is in service while it is known to be up or down.
    pub(crate) fn mean_cumulative(&self, cause: Option<&str>, level: f64) -> Result<Curve> {
        let (cause, mut events) = (self.cause_named(cause)?, Vec::new());
        for (unit, host) in (0..).zip(self.hosts.iter().filter(|host| host.intervals().next().is_some())) {
            let event = |time: f64, change| Event { time: time - self.window.from, unit, change };
            let mut known_until = None;
            for interval in host.intervals() {
                if known_until != Some(interval.start) {
                    events.extend(known_until.map(|end| event(end, Change::Leaves)));
                    events.push(event(interval.start, Change::Enters));
                }
                if interval.is_failure() && cause.is_none_or(|cause| cause == interval.cause) {
                    events.push(event(interval.start, Change::Fails));
                }
                known_until = Some(interval.end);
            }
            events.extend(known_until.map(|end| event(end, Change::Leaves)));
        }
        Ok(mean_cumulative::mean_cumulative(events, level)?.over("time since the window opened", Unit::Seconds))
    }
}
