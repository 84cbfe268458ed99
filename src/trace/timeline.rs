//! One host's changes of state, each stored once: nine bytes, and four more if there are causes.

use std::ops::Range;

use super::Window;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    // In this order, the first of two reports for one instant wins.
    Down,
    Up,
    Unknown,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Down => "down",
            Self::Up => "up",
            Self::Unknown => "unknown",
        }
    }
}

/// A position in a trace's list of causes. [`CauseId::NONE`] sorts last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CauseId(u32);

impl CauseId {
    pub const NONE: Self = Self(u32::MAX);

    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> Option<usize> {
        (self != Self::NONE).then_some(self.0 as usize)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub start: f64,
    pub end: f64,
    pub state: State,
    pub start_seen: bool,
    pub end_seen: bool,
    /// Of a down interval, why it began; of an up interval, why it ended.
    pub cause: CauseId,
}

impl Interval {
    #[inline(always)]
    pub fn length(&self) -> f64 {
        self.end - self.start
    }

    #[inline(always)]
    pub fn is_failure(&self) -> bool {
        self.state == State::Down && self.start_seen
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Change {
    Up,
    Failed,
    FoundDown,
    Lost,
    /// The repair was seen, and nothing after it.
    RepairedThenLost,
}

impl Change {
    #[inline(always)]
    fn state(self) -> State {
        match self {
            Self::Up => State::Up,
            Self::Failed | Self::FoundDown => State::Down,
            Self::Lost | Self::RepairedThenLost => State::Unknown,
        }
    }
}

/// Each change holds until the next; the last one is to the unknown state. Times may be infinite,
/// since a timeline is only ever read through a window.
#[derive(Debug, Clone, Default)]
pub(super) struct Timeline {
    times: Vec<f64>,
    changes: Vec<Change>,
    /// No longer than is needed to reach the last change with a cause.
    causes: Vec<CauseId>,
}

impl Timeline {
    #[inline]
    pub fn len(&self) -> usize {
        self.times.len()
    }

    #[inline(always)]
    fn cause(&self, index: usize) -> CauseId {
        self.causes.get(index).copied().unwrap_or(CauseId::NONE)
    }

    /// How many up or down intervals it has in all, of the states that `is_counted` takes.
    pub fn count(&self, is_counted: impl Fn(State) -> bool) -> usize {
        let is_real =
            |ends: &[f64], state| state != State::Unknown && ends[0] < f64::INFINITY && ends[1] > f64::NEG_INFINITY;
        let all = self.times.windows(2).zip(&self.changes);
        all.filter(|(ends, change)| is_real(ends, change.state()) && is_counted(change.state())).count()
    }

    /// When outages were first seen, where the host had last been seen up.
    pub fn outages_after_lost_uptimes(&self) -> impl Iterator<Item = f64> {
        let is_one = |(changes, _): &(&[Change], _)| **changes == [Change::Up, Change::Lost, Change::FoundDown];
        self.changes.windows(3).zip(self.times.iter().skip(2)).filter(is_one).map(|(_, time)| *time)
    }

    /// Whether some stretch in this state is no longer than `longest`, inside any window or not.
    pub fn has_short(&self, state: State, longest: f64) -> bool {
        let stretches = self.times.iter().zip(self.times.iter().skip(1)).zip(&self.changes);
        stretches
            .fold(false, |any, ((start, end), change)| any | ((end - start <= longest) & (change.state() == state)))
    }

    /// Reads a little of each place in memory that it takes up, if it is short.
    #[inline]
    pub fn touch(&self) -> u64 {
        let bits = |time: Option<&f64>| time.map_or(0, |time| time.to_bits());
        bits(self.times.first()) ^ bits(self.times.last()) ^ self.changes.first().map_or(0, |&change| change as u64)
    }

    /// For a timeline that is up as the window opens and then only fails and is repaired, as most are: when it does so.
    #[inline]
    pub fn flips(&self, window: Window) -> Option<&[f64]> {
        let (first, end) = match self.times[..] {
            // Most timelines just fill the window, and need no search.
            [opens, second, .., last_but_one, closes]
                if (opens <= window.from)
                    & (window.from < second)
                    & (last_but_one < window.to)
                    & (window.to <= closes) =>
            {
                (1, self.len() - 1)
            }
            _ => (
                self.times.partition_point(|&time| time <= window.from),
                self.times.partition_point(|&time| time < window.to),
            ),
        };
        let opens_up =
            first > 0 && self.changes[first - 1] == Change::Up && (first == 1 || self.times[first - 1] < window.from);
        let closes_quietly = *self.times.get(end)? > window.to || end + 1 == self.len();
        let only_flips =
            self.changes.get(first..end)?.iter().all(|change| matches!(change, Change::Up | Change::Failed));
        (opens_up && closes_quietly && only_flips).then(|| &self.times[first..end])
    }

    #[inline]
    pub fn intervals(&self, window: Window) -> Intervals<'_> {
        let opens_in_first = self.times.get(1).is_none_or(|&second| second >= window.from);
        let first = if opens_in_first { 0 } else { self.times.partition_point(|&time| time < window.from) - 1 };
        let last = count_leading(&self.times, |time| time <= window.to).min(self.len().saturating_sub(1));
        Intervals { timeline: self, window, indices: first..last, follows_outage: false }
    }

    #[inline(always)]
    fn cut(&self, index: usize, window: Window, follows_outage: bool) -> Option<Interval> {
        let (began, ended) = (self.times[index], self.times[index + 1]);
        let (change, next) = (self.changes[index], self.changes[index + 1]);
        // No time is NaN, and `max` and `min` would spend longer on that than on the rest.
        let start = if began > window.from { began } else { window.from };
        let (end, state) = (if ended < window.to { ended } else { window.to }, change.state());
        let inside = if began == window.to {
            window.includes_end && (state == State::Down || began == ended)
        } else {
            start < end || (began == ended && began >= window.from)
        };
        let (start_seen, end_seen, cause) = match state {
            State::Up => (follows_outage, ended < window.to && next.state() == State::Down, self.cause(index + 1)),
            State::Down => (
                change == Change::Failed && began >= window.from,
                ended <= window.to && matches!(next, Change::Up | Change::RepairedThenLost),
                self.cause(index),
            ),
            State::Unknown => return None,
        };
        inside.then_some(Interval { start, end, state, start_seen, end_seen, cause })
    }
}

/// How many of the sorted `times` are early. Mostly all are, or all but the last, and a search would wait for memory.
#[inline(always)]
fn count_leading(times: &[f64], is_early: impl Fn(f64) -> bool) -> usize {
    match *times {
        [.., last_but_one, last] if is_early(last_but_one) => times.len() - usize::from(!is_early(last)),
        _ => times.partition_point(|&time| is_early(time)),
    }
}

/// A timeline's up and down intervals, cut to a window.
#[derive(Debug, Clone)]
pub(super) struct Intervals<'a> {
    timeline: &'a Timeline,
    window: Window,
    indices: Range<usize>,
    follows_outage: bool,
}

impl Intervals<'_> {
    #[inline(always)]
    fn at(&mut self, index: usize) -> Option<Interval> {
        let interval = self.timeline.cut(index, self.window, self.follows_outage);
        self.follows_outage = interval.is_some_and(|interval| interval.state == State::Down);
        interval
    }
}

impl Iterator for Intervals<'_> {
    type Item = Interval;

    #[inline(always)]
    fn next(&mut self) -> Option<Interval> {
        loop {
            let index = self.indices.next()?;
            if let Some(interval) = self.at(index) {
                return Some(interval);
            }
        }
    }

    /// Most intervals touch neither end of the window. They need no cutting, and get a loop of their own.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Interval) -> B>(mut self, mut so_far: B, mut add: F) -> B {
        let Timeline { times, changes, .. } = self.timeline;
        while let Some(index) = self.indices.next() {
            if let Some(interval) = self.at(index) {
                so_far = add(so_far, interval);
            }
            let Range { start: first, end: last } = self.indices;
            if first >= last || times[first] <= self.window.from || times[first + 1] >= self.window.to {
                continue;
            }
            let inner = count_leading(&times[first + 1..=last], |time| time < self.window.to);
            let (mut start, mut change) = (times[first], changes[first]);
            for ((index, &end), &next) in (first..).zip(&times[first + 1..][..inner]).zip(&changes[first + 1..]) {
                let state = change.state();
                let (start_seen, end_seen, cause) = match state {
                    State::Up => (self.follows_outage, next.state() == State::Down, index + 1),
                    _ => (change == Change::Failed, matches!(next, Change::Up | Change::RepairedThenLost), index),
                };
                if state != State::Unknown {
                    let cause = self.timeline.cause(cause);
                    so_far = add(so_far, Interval { start, end, state, start_seen, end_seen, cause });
                }
                (start, change, self.follows_outage) = (end, next, state == State::Down);
            }
            self.indices.start += inner;
        }
        so_far
    }
}

/// Takes intervals in order of time. It joins those of one state that touch and marks gaps unknown.
#[derive(Debug, Default)]
pub(super) struct TimelineBuilder {
    timeline: Timeline,
    end: f64,
    repaired: bool,
}

impl TimelineBuilder {
    pub fn of(intervals: impl IntoIterator<Item = Interval>) -> Timeline {
        let intervals = intervals.into_iter();
        let mut builder = Self::with_room(intervals.size_hint().0);
        intervals.for_each(|interval| builder.add(interval));
        builder.finish()
    }

    pub fn with_room(intervals: usize) -> Self {
        let (times, changes) = (Vec::with_capacity(intervals + 1), Vec::with_capacity(intervals + 1));
        Self { timeline: Timeline { times, changes, causes: Vec::new() }, ..Self::default() }
    }

    #[inline(always)]
    pub fn up(&mut self, start: f64, end: f64) {
        self.append(start, end, Change::Up, CauseId::NONE);
        self.repaired = false;
    }

    /// `end_seen` matters only if unknown time follows: an uptime that follows shows the end itself.
    #[inline(always)]
    pub fn down(&mut self, outage: Interval) {
        let change = if outage.start_seen { Change::Failed } else { Change::FoundDown };
        self.append(outage.start, outage.end, change, outage.cause);
        self.repaired = outage.end_seen;
    }

    #[inline(always)]
    pub fn add(&mut self, interval: Interval) {
        match interval.state {
            State::Up => self.up(interval.start, interval.end),
            State::Down => self.down(interval),
            State::Unknown => {}
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.timeline.len()
    }

    pub fn finish(mut self) -> Timeline {
        self.lose_sight();
        // A copy has no spare room, which the allocator may keep when a vector is shrunk.
        self.timeline.clone()
    }

    #[inline(always)]
    fn append(&mut self, start: f64, end: f64, change: Change, cause: CauseId) {
        if start > self.end {
            self.lose_sight();
        }
        if self.timeline.changes.last().is_some_and(|last| last.state() == change.state()) {
            self.end = self.end.max(end);
        } else {
            self.push(start, change);
            self.end = end;
        }
        let last = self.len() - 1;
        if cause != CauseId::NONE && self.timeline.causes.len() <= last {
            self.timeline.causes.resize(last, CauseId::NONE);
            self.timeline.causes.push(cause);
        }
    }

    #[inline(never)]
    fn lose_sight(&mut self) {
        if self.len() > 0 {
            self.push(self.end, if self.repaired { Change::RepairedThenLost } else { Change::Lost });
        }
    }

    #[inline(always)]
    fn push(&mut self, time: f64, change: Change) {
        self.timeline.times.push(time);
        self.timeline.changes.push(change);
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn one_pass_over_the_intervals_gives_what_asking_for_each_does() {
        let mut rng = crate::stats::Stream::new(1).rng(0);
        for _ in 0..3000 {
            let (mut builder, mut now) = (TimelineBuilder::default(), 0.0);
            for _ in 0..rng.random_range(0..12) {
                let (start, state) = (now, [State::Down, State::Up, State::Unknown][rng.random_range(0..5) / 2]);
                now += f64::from(rng.random_range(0..3));
                let (start_seen, end_seen, cause) = (rng.random(), rng.random(), CauseId::at(rng.random_range(0..3)));
                builder.add(Interval { start, end: now, state, start_seen, end_seen, cause });
            }
            let (timeline, from) = (builder.finish(), f64::from(rng.random_range(-1..5)));
            let window = Window { from, to: from + f64::from(rng.random_range(0..12)), includes_end: rng.random() };
            let (mut intervals, mut in_one_pass) = (timeline.intervals(window), Vec::new());
            intervals.clone().for_each(|interval| in_one_pass.push(interval));
            assert_eq!(in_one_pass, Vec::from_iter(std::iter::from_fn(|| intervals.next())));
        }
    }
}
