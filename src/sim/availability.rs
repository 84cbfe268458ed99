//! A host's availability as every simulator sees it: uptimes, and the changes between them. A host can be used only
//! in an uptime, so unknown time is as good as downtime.

use std::ops::Range;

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
    pub fn all_of(trace: &Trace) -> Vec<Self> {
        // Smaller traces fit in the processor's caches, and are sorted before a second thread would be of use.
        const FEWEST_HOSTS_TO_SHARE: usize = 50_000;
        let count = trace.hosts().len();
        if count < FEWEST_HOSTS_TO_SHARE || rayon::current_num_threads() == 1 {
            return Self::of_hosts(trace, 0..count, false);
        }
        let (first, second) = rayon::join(
            || Self::of_hosts(trace, 0..count / 2, true),
            || Self::of_hosts(trace, count / 2..count, false),
        );
        Self::merged(first, &second)
    }

    /// It fills `first` from the back, which needs less fresh memory than a third array.
    fn merged(mut first: Vec<Self>, second: &[Self]) -> Vec<Self> {
        let (mut in_first, mut in_second) = (first.len(), second.len());
        first.extend_from_slice(second);
        while in_first > 0 && in_second > 0 {
            let is_first_later = first[in_first - 1].time > second[in_second - 1].time;
            let later = std::hint::select_unpredictable(is_first_later, &first[in_first - 1], &second[in_second - 1]);
            first[in_first + in_second - 1] = *later;
            in_first -= usize::from(is_first_later);
            in_second -= usize::from(!is_first_later);
        }
        first[..in_second].copy_from_slice(&second[..in_second]);
        first
    }

    /// Sorting is much of a replay's time. Dealing the changes into short periods first makes it several times as fast.
    fn of_hosts(trace: &Trace, positions: Range<usize>, is_first_half: bool) -> Vec<Self> {
        const MOST_PERIODS_IN_CACHE: usize = 1 << 17;
        let (window, flips) = (trace.window(), trace.flips(positions.clone()));
        let hosts = || trace.hosts()[positions.clone()].iter().zip(flips.iter().copied());
        let periods = hosts().map(|(host, flips)| flips.map_or_else(|| host.stored_changes(), <[f64]>::len));
        let periods = (periods.sum::<usize>() + 1).min(MOST_PERIODS_IN_CACHE);
        let scale = periods as f64 / window.length();
        let period_of = |time: f64| (((time - window.from) * scale) as i64 as usize).min(periods - 1);
        let (mut starts, mut count) = (vec![0_u32; periods], 0);
        hosts().for_each(|host| each_turn(host, window, |time, _| starts[period_of(time)] += 1));
        starts.iter_mut().for_each(|start| (*start, count) = (count, count + *start));
        // A first half keeps room for the second. Memory that is never touched costs nothing.
        let mut sorted = Vec::with_capacity(count as usize * if is_first_half { 5 } else { 2 } / 2);
        sorted.resize(count as usize, Self { time: 0.0, host: 0, turn: Turn::Appears });
        for (position, host) in positions.clone().zip(hosts()) {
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
    host.intervals().for_each(
        #[inline(always)]
        |interval| {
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
        },
    );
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
