//! Traces made from a trace. They share its timelines wherever those do not change.

use std::sync::Arc;

use rayon::prelude::*;

use super::timeline::TimelineBuilder;
use super::{Host, Interval, State, Trace, Window};
use crate::context::{Result, ensure, error, warn, words};

impl Trace {
    /// Time outside the present window is unknown.
    pub fn cut(&self, from: f64, to: f64) -> Result<Self> {
        let window = Window::new(from, to)?;
        if from >= self.window.to || to <= self.window.from {
            warn("the new window lies wholly outside the trace, so all its time is unknown");
        }
        let hosts = self.hosts.iter().map(|host| Host { watched: host.watched.within(window), ..host.clone() });
        Ok(Self { hosts: hosts.collect(), window, ..self.clone() })
    }

    pub fn host_position(&self, name: &str) -> Result<usize> {
        let names = self.hosts.iter().map(|host| host.name.as_ref());
        self.hosts
            .binary_search_by(|host| host.name.as_ref().cmp(name))
            .map_err(|_| error!("{}", words::unknown("host", name, names)))
    }

    pub fn select(&self, mut positions: Vec<usize>) -> Result<Self> {
        ensure!(!positions.is_empty(), "no host was selected");
        positions.sort_unstable();
        positions.dedup();
        let hosts = positions.iter().map(|&position| self.hosts[position].clone()).collect();
        Ok(Self { hosts, attributes: self.attributes.pick(&positions), ..self.clone() })
    }

    /// Each interval in `state`, no longer than `longest` and between two of the other state, joins them.
    pub fn bridge(&self, state: State, longest: f64) -> Self {
        let hosts: Vec<Host> = self.hosts.par_iter().map(|host| bridged(host, state, longest)).collect();
        Self { hosts: hosts.into(), ..self.clone() }
    }
}

fn bridged(host: &Host, state: State, longest: f64) -> Host {
    let mut intervals: Vec<Interval> = host.intervals().collect();
    let is_bridge = |three: &[Interval]| {
        let [before, middle, after] = [three[0], three[1], three[2]];
        middle.state == state && middle.length() <= longest && before.end == middle.start && middle.end == after.start
    };
    let bridges: Vec<usize> =
        intervals.windows(3).enumerate().filter(|(_, three)| is_bridge(three)).map(|(first, _)| first + 1).collect();
    if bridges.is_empty() {
        return host.clone();
    }
    for bridge in bridges {
        intervals[bridge] =
            Interval { start: intervals[bridge].start, end: intervals[bridge].end, ..intervals[bridge - 1] };
    }
    let mut builder = TimelineBuilder::default();
    intervals.into_iter().for_each(|interval| builder.add(interval));
    Host { timeline: Arc::new(builder.finish()), ..host.clone() }
}
