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

#[derive(Debug, Clone, Copy)]
pub struct Change {
    pub time: f64,
    pub host: u32,
    pub turn: Turn,
}

impl Change {
    /// In order of time. Those of one instant are in the order of the hosts, and each host's in its own order.
    pub fn all_of(trace: &Trace) -> Vec<Self> {
        let window = trace.window();
        let mut changes = Vec::with_capacity(trace.hosts().iter().map(Host::stored_changes).sum());
        for (position, host) in trace.hosts().iter().enumerate() {
            let mut add = |time, turn| changes.push(Self { time, host: position as u32, turn });
            let (mut up_until, mut was_down) = (None, false);
            for interval in host.intervals() {
                if let Some(end) = up_until.take().filter(|&end| !interval.is_failure() || end < interval.start) {
                    add(end, Turn::Vanishes);
                }
                if interval.state == State::Up {
                    add(interval.start, if was_down { Turn::Repaired } else { Turn::Appears });
                    up_until = Some(interval.end);
                } else if interval.is_failure() {
                    add(interval.start, Turn::Fails);
                }
                was_down = interval.state == State::Down;
            }
            if let Some(end) = up_until.filter(|&end| end < window.to) {
                add(end, Turn::Vanishes);
            }
        }
        Self::sorted(&changes, window)
    }

    /// Sorting is much of a replay's time. Dealing the changes into short periods first makes it several times as fast.
    fn sorted(changes: &[Self], window: Window) -> Vec<Self> {
        let periods = changes.len() / 2 + 1;
        let scale = periods as f64 / window.length();
        let period_of = |change: &Self| (((change.time - window.from) * scale) as usize).min(periods - 1);
        let mut starts = vec![0_usize; periods + 1];
        changes.iter().for_each(|change| starts[period_of(change) + 1] += 1);
        (1..periods).for_each(|period| starts[period] += starts[period - 1]);
        let mut sorted = changes.to_vec();
        for change in changes {
            let place = &mut starts[period_of(change)];
            sorted[*place] = *change;
            *place += 1;
        }
        // Each start has moved on to its period's end.
        let mut start = 0;
        for &end in &starts[..periods] {
            sorted[start..end].sort_by(|a, b| a.time.total_cmp(&b.time));
            start = end;
        }
        sorted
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
