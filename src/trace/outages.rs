//! Each outage, with what came before it on its host.

use super::summary::NO_CAUSE;
use super::{Host, Interval, State, Trace};
use crate::context::Result;
use crate::data::{self, Column, Table, Text, Unit};

#[derive(Debug, Clone, Copy)]
pub(super) struct Outage {
    pub interval: Interval,
    /// Missing unless the host was seen to be up from its last repair until this failure.
    pub since_repair: f64,
}

impl Host {
    pub(super) fn outages(&self) -> impl Iterator<Item = Outage> + '_ {
        let (mut repaired, mut up_until) = (f64::NAN, f64::NAN);
        self.intervals().filter_map(move |interval| {
            if interval.state == State::Up {
                repaired = if interval.start == up_until { repaired } else { f64::NAN };
                up_until = interval.end;
                return None;
            }
            let is_unbroken = interval.is_failure() && interval.start == up_until;
            let since_repair = if is_unbroken { interval.start - repaired } else { f64::NAN };
            (repaired, up_until) = (interval.end, interval.end);
            Some(Outage { interval, since_repair })
        })
    }
}

impl Trace {
    /// By host, and then by time.
    pub(crate) fn outages(&self) -> Result<Table> {
        let all = || self.hosts.iter().flat_map(Host::outages);
        data::check_size(all().count() as f64, data::MOST_VALUES / 10, "rows")?;
        let numbers = |unit, read: fn(Outage) -> f64| Column::numbers(all().map(read), unit);
        let none = Text::from(NO_CAUSE);
        Ok(Table::of([
            ("host", Column::texts(self.hosts.iter().flat_map(|host| host.outages().map(|_| host.name.clone())))),
            ("start", numbers(self.time_unit(), |outage| outage.interval.start)),
            ("end", numbers(self.time_unit(), |outage| outage.interval.end)),
            ("length", numbers(Unit::Seconds, |outage| outage.interval.length())),
            ("censored", Column::Flags(all().map(|outage| !outage.interval.end_seen).collect())),
            ("is_failure", Column::Flags(all().map(|outage| outage.interval.is_failure()).collect())),
            ("since_repair", numbers(Unit::Seconds, |outage| outage.since_repair)),
            ("cause", Column::texts(all().map(|outage| self.cause_of(&outage.interval).unwrap_or(&none).clone()))),
        ]))
    }
}
