//! The event core: a clock, and what is due on it. It starts at 0.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::availability::{Change, Turn, Uptime};
use super::behaviour::Nodes;
use crate::context::{Result, interrupt};
use crate::trace::Window;

/// The events of one instant come in the order of these variants. Steps and holds each come in the order in which
/// they were scheduled. Hosts change, and jobs arrive, in their own order.
#[derive(Debug, Clone, Copy)]
pub enum Event<S> {
    /// A step of the simulator's own ends, such as a job or the detection of a failure.
    Step(S),
    Host(u32, Turn),
    /// A host's probation or quarantine is due to end.
    HoldEnds(u32),
    Arrival(u32),
    /// Nothing more happens at this instant, so it is time to give out hosts.
    Decide,
}

#[derive(Clone, Copy)]
enum Stage {
    Step,
    Host,
    Hold,
    Arrival,
    Decision,
}

struct Due<S> {
    /// The time, then the stage, then the order within the stage.
    key: u128,
    event: Event<S>,
}

/// Times are at least 0, so their bits sort as they do.
fn key(time: f64, stage: Stage, order: u64) -> u128 {
    u128::from(time.abs().to_bits()) << 64 | u128::from((stage as u64) << 60 | order)
}

fn time_of(key: u128) -> f64 {
    f64::from_bits((key >> 64) as u64)
}

impl<S> Ord for Due<S> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl<S> PartialOrd for Due<S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<S> PartialEq for Due<S> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<S> Eq for Due<S> {}

pub struct Events<'a, S> {
    now: f64,
    due: BinaryHeap<Reverse<Due<S>>>,
    scheduled: u64,
    handed_out: u32,
    owes_decision: bool,
    /// The changes of a trace that are still to come, and the trace's time at 0.
    replayed: &'a [Change],
    origin: f64,
    /// When jobs arrive, in order, and how many have.
    arrivals: Vec<f64>,
    arrived: usize,
    /// Nodes whose next change is drawn as the last one happens, and each one's present or next uptime.
    drawn: Option<(Nodes<'a>, Vec<Uptime>)>,
}

impl<'a, S: Copy> Events<'a, S> {
    /// With no host that ever changes.
    pub fn new() -> Self {
        let due = BinaryHeap::new();
        Self {
            now: 0.0,
            due,
            scheduled: 0,
            handed_out: 0,
            owes_decision: false,
            replayed: &[],
            origin: 0.0,
            arrivals: Vec::new(),
            arrived: 0,
            drawn: None,
        }
    }

    pub fn replaying(changes: &'a [Change], window: Window) -> Self {
        let inside = changes.partition_point(|change| change.time < window.to);
        Self { replayed: &changes[..inside], origin: window.from, ..Self::new() }
    }

    pub fn drawing(nodes: Nodes<'a>, uptimes: Vec<Uptime>) -> Self {
        let mut events = Self::new();
        for (node, uptime) in uptimes.iter().enumerate() {
            events.expect(uptime.from, node as u32, if uptime.from == 0.0 { Turn::Appears } else { Turn::Repaired });
        }
        Self { drawn: Some((nodes, uptimes)), ..events }
    }

    pub fn with_arrivals(self, arrivals: Vec<f64>) -> Self {
        Self { arrivals, ..self }
    }

    pub fn now(&self) -> f64 {
        self.now
    }

    /// Once in so many changes of a trace, the hosts of as many that come next. It serves only to warm the cache.
    #[inline]
    pub fn hosts_ahead(&self) -> Option<impl Iterator<Item = u32> + use<'a, S>> {
        const BATCH: usize = 32;
        let ahead = self.replayed.first_chunk::<BATCH>().filter(|_| self.replayed.len().is_multiple_of(BATCH));
        ahead.map(|changes| changes.iter().map(|change| change.host))
    }

    /// An event at an infinite time never comes.
    #[inline]
    fn push(&mut self, time: f64, stage: Stage, order: Option<u32>, event: Event<S>) {
        if time.is_finite() {
            self.scheduled += 1;
            let key = key(time.max(self.now), stage, order.map_or(self.scheduled, u64::from));
            self.due.push(Reverse(Due { key, event }));
        }
    }

    #[inline]
    pub fn schedule(&mut self, time: f64, step: S) {
        self.push(time, Stage::Step, None, Event::Step(step));
    }

    pub fn end_hold(&mut self, time: f64, host: u32) {
        self.push(time, Stage::Hold, None, Event::HoldEnds(host));
    }

    /// Asks for a decision at a time when nothing else may happen.
    pub fn decide_at(&mut self, time: f64) {
        self.push(time, Stage::Decision, None, Event::Decide);
    }

    fn expect(&mut self, time: f64, host: u32, turn: Turn) {
        self.push(time, Stage::Host, Some(host), Event::Host(host, turn));
    }

    /// The next event, unless there is none up to and including the time `until`.
    #[inline(always)]
    pub fn next(&mut self, until: f64) -> Result<Option<Event<S>>> {
        self.handed_out = self.handed_out.wrapping_add(1);
        if self.handed_out.is_multiple_of(1 << 10) {
            interrupt::check()?;
        }
        let own = self.due.peek().map_or(u128::MAX, |due| due.0.key);
        let replayed = self.replayed.first().map_or(u128::MAX, |next| key(next.time - self.origin, Stage::Host, 0));
        let arrival = self.arrivals.get(self.arrived).map_or(u128::MAX, |&time| key(time, Stage::Arrival, 0));
        let time = Some(own.min(replayed).min(arrival)).filter(|&key| key < u128::MAX).map(time_of);
        if self.owes_decision && time != Some(self.now) {
            self.owes_decision = false;
            return Ok(Some(Event::Decide));
        }
        let Some(time) = time.filter(|&time| time <= until) else { return Ok(None) };
        let event = if arrival < own.min(replayed) {
            self.arrived += 1;
            Some(Event::Arrival(self.arrived as u32 - 1))
        } else if replayed < own {
            self.replayed.split_off_first().map(|change| Event::Host(change.host, change.turn))
        } else {
            self.take_due(time)?
        };
        (self.now, self.owes_decision) = (time, !matches!(event, Some(Event::Decide)));
        Ok(event)
    }

    /// A drawn node's next change is scheduled as its last one is taken.
    #[inline]
    fn take_due(&mut self, time: f64) -> Result<Option<Event<S>>> {
        let event = self.due.pop().map(|due| due.0.event);
        if let (Some(Event::Host(host, turn)), Some((nodes, uptimes))) = (event, &mut self.drawn) {
            let uptime = &mut uptimes[host as usize];
            let (next_time, next) = if turn.is_up() {
                (uptime.until, Turn::Fails)
            } else {
                *uptime = nodes.after(host as usize, uptime.until)?;
                (uptime.from, Turn::Repaired)
            };
            self.expect(next_time.max(time), host, next);
        }
        Ok(event)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_instant_has_steps_then_hosts_then_holds_then_arrivals_then_one_decision() {
        let changes = [3, 4].map(|host| Change { time: 105.0, host, turn: Turn::Fails });
        let mut events = Events::replaying(&changes, Window::new(100.0, 200.0).unwrap()).with_arrivals(vec![5.0]);
        events.end_hold(5.0, 1);
        for (time, step) in [(5.0, 'b'), (5.0, 'a'), (6.0, 'c')] {
            events.schedule(time, step);
        }
        let name = |event| match event {
            Event::Host(host, _) => format!("Host({host})"),
            other => format!("{other:?}"),
        };
        let order = Vec::from_iter(std::iter::from_fn(|| events.next(5.0).unwrap().map(name)));
        assert_eq!(order.join(" "), "Step('b') Step('a') Host(3) Host(4) HoldEnds(1) Arrival(0) Decide");
        assert!(matches!(events.next(6.0), Ok(Some(Event::Step('c')))));
    }
}
