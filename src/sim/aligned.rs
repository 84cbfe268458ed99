//! A trace replayed with every host on one clock, so that what failed together fails together again.

use super::availability::Uptime;
use crate::context::{Result, ensure, warn, words};
use crate::data::readable;
use crate::stats::Distribution;
use crate::trace::{Host, Interval, State, Trace};

#[derive(Debug)]
pub struct Aligned {
    /// Each node's uptimes in one lap, from the trace's start. The last may run on into the next lap.
    uptimes: Vec<Vec<Uptime>>,
    pub lap: f64,
    pub availability: f64,
    pub repairs: Option<Distribution>,
}

impl Aligned {
    /// Of the first `nodes` hosts.
    pub fn of(trace: &Trace, nodes: usize) -> Result<Self> {
        ensure!(
            nodes <= trace.hosts().len(),
            "an aligned replay needs a host for each node, but the trace has {} for {}",
            words::count(trace.hosts().len(), "host"),
            words::count(nodes, "node")
        );
        let (hosts, window) = (&trace.hosts()[..nodes], trace.window());
        let share_in = |state| {
            let intervals = hosts.iter().flat_map(Host::intervals).filter(|interval| interval.state == state);
            intervals.map(|interval| interval.length()).sum::<f64>() / (nodes as f64 * window.length())
        };
        let availability = share_in(State::Up);
        ensure!(availability > 0.0, "none of these hosts is ever up, so no work could be done");
        let unknown = 1.0 - availability - share_in(State::Down);
        if unknown > 1e-6 {
            warn(format!(
                "{} of these hosts' time is unknown, which an aligned replay cannot skip and counts as down",
                readable::share(unknown)
            ));
        }
        let uptimes: Vec<Vec<Uptime>> = hosts.iter().map(|host| lap_of(host, window.from, window.to)).collect();
        let gaps = uptimes.iter().flat_map(|own| own.windows(2).map(|pair| pair[1].from - pair[0].until));
        let repairs = Distribution::empirical(&gaps.collect::<Vec<_>>()).ok();
        Ok(Self { uptimes, lap: window.length(), availability, repairs })
    }

    pub fn availability_of(&self, node: usize) -> f64 {
        (self.uptimes[node].iter().map(|uptime| uptime.length()).sum::<f64>() / self.lap).min(1.0)
    }

    /// Failures in a second of a node's uptime.
    pub fn failure_rate(&self) -> f64 {
        let failures = self.uptimes.iter().flatten().filter(|uptime| uptime.until.is_finite()).count();
        failures as f64 / (self.availability * self.lap * self.uptimes.len() as f64)
    }

    /// The number of the node's first uptime when the replay starts at the share `phase` of the trace.
    pub fn first(&self, node: usize, phase: f64) -> usize {
        let uptimes = &self.uptimes[node];
        let past = |start: f64| uptimes.partition_point(|uptime| uptime.until <= start);
        let in_earlier_lap = past((1.0 + phase) * self.lap);
        if in_earlier_lap < uptimes.len() { in_earlier_lap } else { uptimes.len() + past(phase * self.lap) }
    }

    /// Uptimes are numbered from the lap before the one in which the replay starts.
    pub fn uptime(&self, node: usize, number: usize, phase: f64) -> Uptime {
        let uptimes = &self.uptimes[node];
        if uptimes.is_empty() {
            return Uptime { from: f64::INFINITY, until: f64::INFINITY };
        }
        let Uptime { from, until } = uptimes[number % uptimes.len()];
        let shift = ((number / uptimes.len()) as f64 - 1.0 - phase) * self.lap;
        Uptime { from: (from + shift).max(0.0), until: (until + shift).max(0.0) }
    }
}

fn lap_of(host: &Host, from: f64, to: f64) -> Vec<Uptime> {
    let intervals: Vec<Interval> = host.intervals().collect();
    let is_up = |interval: &&Interval| interval.state == State::Up;
    let mut uptimes =
        Vec::from_iter(Uptime::of_host(host).map(|up| Uptime { from: up.from - from, until: up.until - from }));
    // A host that is up at both ends does not fail where the trace starts over.
    let spans_seam = intervals.first().filter(is_up).is_some_and(|first| first.start == from)
        && intervals.last().filter(is_up).is_some_and(|last| last.end == to);
    match &mut uptimes[..] {
        [only] if spans_seam => only.until = f64::INFINITY,
        [first, .., last] if spans_seam => {
            last.until += first.until;
            uptimes.remove(0);
        }
        _ => {}
    }
    uptimes
}
