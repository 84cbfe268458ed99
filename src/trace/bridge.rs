//! Short intervals that are taken to be part of the two around them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;

use super::timeline::TimelineBuilder;
use super::{Host, Interval, State, Trace};

impl Trace {
    /// Each interval in `state`, no longer than `longest` and between two of the other state, joins them.
    /// The interval before it must have a length within `after`.
    pub(crate) fn bridge(&self, state: State, longest: f64, after: &RangeInclusive<f64>) -> Self {
        let bridged = |host: &Host| {
            if !host.timeline.has_short(state, longest) {
                return host.clone();
            }
            let mut builder = TimelineBuilder::with_room(host.timeline.len());
            let has_changed = each_bridged(
                host,
                state,
                longest,
                after,
                #[inline(always)]
                |interval| builder.add(interval),
            );
            if has_changed { Host { timeline: Arc::new(builder.finish()), ..host.clone() } } else { host.clone() }
        };
        Self { hosts: self.hosts.par_iter().map(bridged).collect::<Vec<_>>().into(), ..self.clone() }
    }

    /// Each host's failures and uptime if the uptimes up to `longest` were bridged.
    pub(crate) fn totals_without_relapses(&self, longest: f64) -> Vec<[f64; 2]> {
        let of_host = |host: &Host| {
            let (mut failures, mut up, mut down_until) = (0, 0.0, f64::NAN);
            let count = |interval: Interval| {
                let is_up = interval.state == State::Up;
                failures += i64::from(interval.is_failure() & (interval.start != down_until));
                up += if is_up { interval.length() } else { 0.0 };
                down_until = if is_up { f64::NAN } else { interval.end };
            };
            each_bridged(host, State::Up, longest, &(0.0..=f64::INFINITY), count);
            [failures as f64, up]
        };
        self.hosts.par_iter().map(of_host).collect()
    }
}

/// Visits a host's intervals, with each bridge in the guise of the interval before it. Says whether there was a bridge.
#[inline(always)]
fn each_bridged(
    host: &Host,
    state: State,
    longest: f64,
    after: &RangeInclusive<f64>,
    mut visit: impl FnMut(Interval),
) -> bool {
    // It touches no other interval.
    const NOTHING: Interval = Interval::span(f64::NAN, f64::NAN, State::Unknown);
    let (shortest_before, longest_before) = (*after.start(), *after.end());
    let (_, last, has_bridge) = host.intervals().fold(
        (NOTHING, NOTHING, false),
        #[inline(always)]
        |(before, middle, has_bridge), next| {
            let is_bridge = (middle.state == state)
                & (middle.length() <= longest)
                & (before.end == middle.start)
                & (middle.end == next.start)
                & (shortest_before <= before.length())
                & (before.length() <= longest_before);
            let guise = std::hint::select_unpredictable(is_bridge, before, middle);
            if middle.state != State::Unknown {
                visit(Interval { start: middle.start, end: middle.end, ..guise });
            }
            (middle, next, has_bridge | is_bridge)
        },
    );
    if last.state != State::Unknown {
        visit(last);
    }
    has_bridge
}
