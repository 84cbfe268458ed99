//! Traces made from a trace. They share its timelines wherever those do not change.

use std::sync::Arc;

use rayon::prelude::*;

use super::timeline::TimelineBuilder;
use super::{CauseId, Host, Interval, State, Trace, Window};
use crate::context::{Result, ensure, error, warn, words};
use crate::data::{MOST_VALUES, check_size};

/// An uptime is trusted once it has lasted `wait`, or at once if the one before it was longer than `previous`.
#[derive(Debug, Clone, Copy)]
pub struct Profile {
    pub wait: f64,
    pub previous: f64,
}

impl Profile {
    pub fn delay(self, previous_uptime: Option<f64>) -> f64 {
        if previous_uptime.is_some_and(|length| length > self.previous) { 0.0 } else { self.wait }
    }
}

impl Trace {
    /// Uptimes count as down until they are trusted.
    pub(crate) fn profiled(&self, profile: Profile) -> Self {
        let profiled = |host: &Host| {
            let (mut builder, mut previous) = (TimelineBuilder::default(), None);
            // Whether the last interval was a trusted uptime, so that its end is a failure of the new trace.
            let mut was_trusted = false;
            for interval in host.intervals() {
                if interval.state == State::Down {
                    let cause = if was_trusted { interval.cause } else { CauseId::NONE };
                    builder.down(Interval { start_seen: interval.start_seen && was_trusted, cause, ..interval });
                    continue;
                }
                let trusted = interval.end.min(interval.start + profile.delay(previous.replace(interval.length())));
                was_trusted = trusted < interval.end;
                if trusted > interval.start {
                    builder
                        .down(Interval { start_seen: false, ..Interval::span(interval.start, trusted, State::Down) });
                }
                if was_trusted {
                    builder.up(trusted, interval.end);
                }
            }
            Host { timeline: Arc::new(builder.finish()), ..host.clone() }
        };
        Self { hosts: self.hosts.par_iter().map(profiled).collect::<Vec<_>>().into(), ..self.clone() }
    }

    /// Time outside the present window is unknown.
    pub(crate) fn cut(&self, from: f64, to: f64) -> Result<Self> {
        let window = Window::new(from, to)?;
        if from >= self.window.to || to <= self.window.from {
            warn("the new window lies wholly outside the trace, so all its time is unknown");
        }
        let hosts = self.hosts.iter().map(|host| Host { watched: host.watched.within(window), ..host.clone() });
        Ok(Self { hosts: hosts.collect(), window, ..self.clone() })
    }

    /// Time outside the periods, which are in order and apart, is unknown.
    pub(crate) fn during(&self, periods: &[Window]) -> Self {
        let within = |host: &Host| {
            let parts = periods.iter().map(|&period| host.watched.within(period));
            let intervals = parts.filter(|part| part.length() > 0.0).flat_map(|part| host.timeline.intervals(part));
            Host { timeline: Arc::new(TimelineBuilder::of(intervals)), ..host.clone() }
        };
        Self { hosts: self.hosts.par_iter().map(within).collect::<Vec<_>>().into(), ..self.clone() }
    }

    pub(crate) fn has_host(&self, name: &str) -> bool {
        self.hosts.binary_search_by(|host| host.name.as_ref().cmp(name)).is_ok()
    }

    pub(crate) fn host_position(&self, name: &str) -> Result<usize> {
        let names = self.hosts.iter().map(|host| host.name.as_ref());
        self.hosts
            .binary_search_by(|host| host.name.as_ref().cmp(name))
            .map_err(|_| error!("{}", words::unknown("host", name, names)))
    }

    pub(crate) fn select(&self, mut positions: Vec<usize>) -> Result<Self> {
        ensure!(!positions.is_empty(), "no host was selected");
        positions.sort_unstable();
        positions.dedup();
        let hosts = positions.iter().map(|&position| self.hosts[position].clone()).collect();
        Ok(Self { hosts, attributes: self.attributes.pick(&positions), ..self.clone() })
    }

    /// Breaks each uptime with an outage of `length` whenever it has run for `every`, as a periodic chore does.
    pub(crate) fn interrupted(&self, every: f64, length: f64) -> Result<Self> {
        let room = |host: &Host| {
            let uptimes = host.intervals().filter(|interval| interval.state == State::Up);
            uptimes.map(|up| up.length() / (every + length)).filter(|&breaks| breaks >= 0.99).sum()
        };
        let rooms: Vec<f64> = self.hosts.par_iter().map(room).collect();
        check_size(rooms.iter().sum::<f64>().round(), MOST_VALUES, "interruptions")?;
        let interrupt = |(host, &room): (&Host, &f64)| {
            if room == 0.0 {
                return host.clone();
            }
            let mut builder = TimelineBuilder::with_room(host.timeline.len() + 2 * room as usize);
            host.intervals().for_each(|mut interval| {
                while interval.state == State::Up
                    && interval.start + every + length < interval.end
                    && interval.start + every > interval.start
                {
                    builder.up(interval.start, interval.start + every);
                    builder.down(Interval::span(interval.start + every, interval.start + every + length, State::Down));
                    interval.start = interval.start + every + length;
                }
                builder.add(interval);
            });
            Host { timeline: Arc::new(builder.finish()), ..host.clone() }
        };
        Ok(Self { hosts: self.hosts.par_iter().zip(&rooms).map(interrupt).collect::<Vec<_>>().into(), ..self.clone() })
    }
}
