//! From bare failure times to a trace: each failure strikes a host that is up, which is then repaired.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::RngExt;

use super::timeline::TimelineBuilder;
use super::{Entry, MOST_HOSTS, State, Trace, Window};
use crate::context::{Result, ensure, interrupt, warn, words};
use crate::data::{check_size, readable};
use crate::stats::{Distribution, Stream, describe};

#[derive(Debug)]
pub struct Assignment {
    /// What each host's name starts with.
    pub name: String,
    pub hosts: usize,
    pub down: Distribution,
    /// The chance that failures of one instant are also repaired at one instant.
    pub joint_share: f64,
    pub from: Option<f64>,
    pub to: Option<f64>,
}

pub fn assign_failures(times: &[f64], assignment: &Assignment, stream: Stream) -> Result<Trace> {
    let Assignment { name, hosts, down, joint_share, from, to } = assignment;
    check_size(*hosts as f64, MOST_HOSTS, "hosts")?;
    down.require_lengths()?;
    describe::require_finite(times, usize::from(from.is_none() || to.is_none()))?;
    let times = describe::sorted(times);
    let (from, end) = (from.unwrap_or_else(|| times[0]), to.unwrap_or_else(|| times[times.len() - 1]));
    ensure!(
        from < end || to.is_some(),
        TooLittleData,
        "no failure lies after the start, so the trace would have no length; give `to`"
    );
    let window = Window { includes_end: to.is_none(), ..Window::new(from, end)? };
    let inside = &times[times.partition_point(|&time| time < from)
        ..times.partition_point(|&time| time < end || (window.includes_end && time == end))];
    if inside.len() < times.len() {
        warn(format!("left out {} outside `from` and `to`", words::count(times.len() - inside.len(), "failure")));
    }

    let rng = &mut stream.rng(0);
    let mut timelines: Vec<(TimelineBuilder, f64)> =
        (0..*hosts).map(|_| (TimelineBuilder::default(), f64::NEG_INFINITY)).collect();
    let mut up: Vec<usize> = (0..*hosts).collect();
    // Floats of one sign sort as their bits do, so repairs are keyed by their time since the start.
    let since_start = |time: f64| (time - from + 0.0).to_bits();
    let mut repairs: BinaryHeap<Reverse<(u64, usize)>> = BinaryHeap::new();
    let mut lost = 0;
    for group in inside.chunk_by(|a, b| a == b) {
        interrupt::check()?;
        let now = group[0];
        while let Some(&Reverse((_, host))) = repairs.peek().filter(|repair| repair.0.0 < since_start(now)) {
            repairs.pop();
            up.push(host);
        }
        let shared = (rng.random::<f64>() < *joint_share).then(|| down.draw(rng));
        let struck = group.len().min(up.len());
        lost += group.len() - struck;
        for _ in 0..struck {
            let host = up.swap_remove(rng.random_range(0..up.len()));
            let repaired = now + shared.unwrap_or_else(|| down.draw(rng));
            let (timeline, up_since) = &mut timelines[host];
            timeline.up(*up_since, now);
            timeline.down(Entry::span(now, repaired, State::Down));
            *up_since = repaired;
            repairs.push(Reverse((since_start(repaired), host)));
        }
    }
    if lost > 0 {
        warn(format!(
            "left out {} ({}) that found no host up; more `hosts` or a shorter `down` keeps them",
            words::count(lost, "failure"),
            readable::share(lost as f64 / inside.len() as f64)
        ));
    }
    let finish = |(mut timeline, up_since): (TimelineBuilder, f64)| {
        timeline.up(up_since, f64::INFINITY);
        timeline.finish()
    };
    Ok(Trace::of_numbered_hosts(name, timelines.into_iter().map(finish), window, None))
}
