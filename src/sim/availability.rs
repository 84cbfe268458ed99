//! A host's availability as every simulator sees it: uptimes, and the changes between them. A host can be used only
//! in an uptime, so unknown time is as good as downtime.

use crate::context::warn;
use crate::data::readable;
use crate::trace::{Host, State, Trace, Window};

#[derive(Debug, Clone, Copy)]
pub struct Uptime {
    pub from: f64,
    pub until: f64,
}

impl Uptime {
    pub fn of_host(host: &Host) -> impl Iterator<Item = Self> + '_ {
        host.intervals().filter(|interval| interval.state == State::Up).map(|up| Self { from: up.start, until: up.end })
    }

    pub fn length(self) -> f64 {
        self.until - self.from
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// It is up at the start, or after unknown time with no outage in it.
    Appears,
    Repaired,
    /// The host may be out of view already, since a log can leave a gap between an uptime and its failure.
    Fails,
    /// Its uptime ends, but no failure was seen.
    Vanishes,
}

impl Turn {
    pub fn is_up(self) -> bool {
        matches!(self, Self::Appears | Self::Repaired)
    }
}

/// It is packed, since a replay's largest array holds these.
#[derive(Debug, Clone, Copy)]
#[repr(Rust, packed)]
pub struct Change {
    pub time: f64,
    pub host: u32,
    pub turn: Turn,
}

impl Change {
    /// In order of time. Those of one instant are in the order of the hosts, and each host's in its own order.
    ///
    /// Sorting is much of a replay's time. Dealing the changes into short periods first makes it several times as fast.
    pub fn all_of(trace: &Trace) -> Vec<Self> {
        const MOST_PERIODS_IN_CACHE: usize = 1 << 17;
        let (window, flips) = (trace.window(), trace.flips());
        let hosts = || trace.hosts().iter().zip(flips.iter().copied());
        let periods = hosts().map(|(host, flips)| flips.map_or_else(|| host.stored_changes(), <[f64]>::len));
        let periods = (periods.sum::<usize>() + 1).min(MOST_PERIODS_IN_CACHE);
        let scale = periods as f64 / window.length();
        let period_of = |time: f64| (((time - window.from) * scale) as i64 as usize).min(periods - 1);
        let (mut starts, mut count) = (vec![0_u32; periods], 0);
        hosts().for_each(|host| each_turn(host, window, |time, _| starts[period_of(time)] += 1));
        starts.iter_mut().for_each(|start| (*start, count) = (count, count + *start));
        let mut sorted = vec![Self { time: 0.0, host: 0, turn: Turn::Appears }; count as usize];
        for (position, host) in hosts().enumerate() {
            each_turn(host, window, |time, turn| {
                let place = &mut starts[period_of(time)];
                sorted[*place as usize] = Self { time, host: position as u32, turn };
                *place += 1;
            });
        }
        // Each start has moved on to its period's end. Most periods are in order already.
        for at in 1..sorted.len() {
            if sorted[at].time < sorted[at - 1].time {
                let period = period_of(sorted[at].time);
                let start = period.checked_sub(1).map_or(0, |before| starts[before]);
                sorted[start as usize..starts[period] as usize]
                    .sort_by(|a, b| f64::total_cmp(&{ a.time }, &{ b.time }));
            }
        }
        sorted
    }
}

#[inline(always)]
fn each_turn((host, flips): (&Host, Option<&[f64]>), window: Window, mut visit: impl FnMut(f64, Turn)) {
    if let Some(flips) = flips {
        visit(window.from, Turn::Appears);
        return flips.iter().enumerate().for_each(|(at, &time)| visit(time, [Turn::Fails, Turn::Repaired][at % 2]));
    }
    let (mut up_until, mut was_down) = (None, false);
    for interval in host.intervals() {
        if let Some(end) = up_until.take().filter(|&end| !interval.is_failure() || end < interval.start) {
            visit(end, Turn::Vanishes);
        }
        if interval.state == State::Up {
            visit(interval.start, if was_down { Turn::Repaired } else { Turn::Appears });
            up_until = Some(interval.end);
        } else if interval.is_failure() {
            visit(interval.start, Turn::Fails);
        }
        was_down = interval.state == State::Down;
    }
    if let Some(end) = up_until.filter(|&end| end < window.to) {
        visit(end, Turn::Vanishes);
    }
}

/// Hosts that enter a log late, or leave it early, can keep a job waiting for years.
pub fn warn_of_unknown_time(trace: &Trace, changes: &[Change]) {
    const WORTH_TELLING: f64 = 0.001;
    let window = trace.window();
    let tells_of_a_gap =
        |change: &Change| change.time > window.from && matches!(change.turn, Turn::Appears | Turn::Vanishes);
    if !changes.iter().any(tells_of_a_gap) {
        return;
    }
    let known: f64 = trace.hosts().iter().flat_map(Host::intervals).map(|interval| interval.length()).sum();
    let unknown = 1.0 - known / (trace.hosts().len() as f64 * window.length());
    if unknown > WORTH_TELLING {
        warn(format!(
            "{} of the hosts' time is unknown, and no job can use a host then; `window` and `select` cut a trace \
             down to the part that was watched",
            readable::share(unknown)
        ));
    }
}
