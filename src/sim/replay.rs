//! A trace as an endless supply of uptimes and outages.

use rand::RngExt;

use crate::context::{Result, ensure};
use crate::stats::{Distribution, Rng};
use crate::trace::{State, Trace};

#[derive(Debug)]
pub struct Replay {
    /// Every known interval's length, host after host, with the sign bit set for an outage.
    lengths: Vec<f64>,
    /// The known time up to the end of each interval.
    elapsed: Vec<f64>,
    /// Where each host's intervals start, and where the last one's end.
    host_starts: Vec<usize>,
    pub availability: f64,
    /// Outages in a second of uptime.
    pub failure_rate: f64,
    pub repairs: Option<Distribution>,
}

/// A node's next interval, and the end of its present host's.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cursor {
    pub next: usize,
    end: usize,
}

impl Replay {
    /// `None` for a trace that has no outage.
    pub fn of(trace: &Trace) -> Result<Option<Self>> {
        let (mut lengths, mut host_starts) = (Vec::new(), vec![0]);
        for host in trace.hosts() {
            lengths.extend(
                host.intervals()
                    .map(|interval| if interval.state == State::Up { interval.length() } else { -interval.length() }),
            );
            host_starts.push(lengths.len());
        }
        host_starts.dedup();
        let up: f64 = lengths.iter().filter(|&&length| length > 0.0).sum();
        ensure!(up > 0.0, "no host of the trace is ever up, so no work could be done");
        let mut total = 0.0;
        let elapsed = lengths.iter().map(|length| {
            total += length.abs();
            total
        });
        let elapsed = elapsed.collect();
        let outages: Vec<f64> =
            lengths.iter().filter(|length| length.is_sign_negative()).map(|length| -length).collect();
        let (availability, failure_rate, repairs) =
            (up / total, outages.len() as f64 / up, Distribution::empirical(&outages).ok());
        Ok((!outages.is_empty()).then_some(Self { lengths, elapsed, host_starts, availability, failure_rate, repairs }))
    }

    /// Starts at a uniform point of all known time, which makes a node stationary. Returns its first uptime.
    pub fn start(&self, cursor: &mut Cursor, rng: &mut Rng) -> (f64, f64) {
        let offset = rng.random::<f64>() * self.elapsed[self.elapsed.len() - 1];
        let index = self.elapsed.partition_point(|&end| end <= offset).min(self.lengths.len() - 1);
        *cursor = Cursor {
            next: index + 1,
            end: self.host_starts[self.host_starts.partition_point(|&start| start <= index)],
        };
        let left = self.elapsed[index] - offset;
        if self.lengths[index].is_sign_positive() {
            return (0.0, left + self.stretch(cursor, true, rng));
        }
        let from = left + self.stretch(cursor, false, rng);
        (from, from + self.stretch(cursor, true, rng))
    }

    /// The total of the intervals in one state that come next, across unknown time and changes of host.
    pub fn stretch(&self, cursor: &mut Cursor, up: bool, rng: &mut Rng) -> f64 {
        let mut total = 0.0;
        loop {
            if cursor.next == cursor.end {
                let host = rng.random_range(0..self.host_starts.len() - 1);
                *cursor = Cursor { next: self.host_starts[host], end: self.host_starts[host + 1] };
            }
            let length = self.lengths[cursor.next];
            if length.is_sign_positive() != up {
                return total;
            }
            total += length.abs();
            cursor.next += 1;
        }
    }
}
