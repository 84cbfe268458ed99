//! What one host's rows mean under each layout.

use super::cadence::Cadence;
use super::timeline::{Timeline, TimelineBuilder};
use super::{CauseId, Interval, State};

const FOREVER: f64 = f64::INFINITY;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Intervals,
    Outages,
    Sessions,
    Events,
    Faults,
    Probes,
    /// Outages of no length, since the log has no repairs.
    Failures,
    /// A unit's one life, from age 0 until it failed (down) or was last seen working (up).
    Lifetimes,
}

impl Layout {
    /// Whether a row has a start and an end.
    pub fn has_spans(self) -> bool {
        matches!(self, Self::Intervals | Self::Outages | Self::Sessions)
    }

    pub fn is_up_without_rows(self) -> bool {
        matches!(self, Self::Outages | Self::Faults | Self::Failures)
    }

    /// Whether intervals in this state stand for rows, rather than for the time between them.
    pub fn lists(self, state: State) -> bool {
        match self {
            Self::Sessions | Self::Lifetimes => state == State::Up,
            _ => state == State::Down || !self.is_up_without_rows(),
        }
    }
}

/// What building a timeline came across.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Remarks {
    /// Faults that closed without having opened.
    pub stray_closings: usize,
    /// Whether most probes came too late to continue the one before.
    pub is_mostly_late: bool,
}

/// One row of a log. Rows that mark an instant end where they start.
pub type Entry = Interval;

impl Entry {
    #[inline]
    pub const fn span(start: f64, end: f64, state: State) -> Self {
        Self { start, end, state, start_seen: true, end_seen: false, cause: CauseId::NONE }
    }
}

/// Sorts by every field, so that the order of the rows in the file cannot matter.
pub(super) fn sort(entries: &mut [Entry]) {
    // Most logs are a few sorted runs, which the stable sort merges in linear time.
    entries.sort_by(|a, b| {
        let rest = |entry: &Entry| (entry.state, entry.cause, entry.start_seen, entry.end_seen);
        a.start.total_cmp(&b.start).then(a.end.total_cmp(&b.end)).then_with(|| rest(a).cmp(&rest(b)))
    });
}

/// Takes sorted entries. Only probes have a cadence.
pub(super) fn timeline(layout: Layout, entries: &[Entry], cadence: Option<Cadence>) -> (Timeline, Remarks) {
    let mut builder = TimelineBuilder::with_room(entries.len());
    let always_up = Entry::span(-FOREVER, FOREVER, State::Up);
    let in_state = |state| entries.iter().copied().filter(move |entry| entry.state == state);
    let mut remarks = Remarks::default();
    match layout {
        Layout::Intervals if alternate(entries) => entries.iter().for_each(|&entry| builder.add(entry)),
        Layout::Intervals => {
            let ups = known_parts(in_state(State::Up).collect(), in_state(State::Unknown));
            overlay(&mut builder, &ups, &Vec::from_iter(in_state(State::Down)));
        }
        Layout::Outages | Layout::Failures => {
            let ups =
                known_parts([always_up].into_iter().chain(in_state(State::Up)).collect(), in_state(State::Unknown));
            let outages = in_state(State::Down).map(|outage| Entry { end_seen: true, ..outage });
            overlay(&mut builder, &ups, &Vec::from_iter(outages));
        }
        Layout::Sessions => sessions(&mut builder, entries),
        Layout::Events | Layout::Probes => remarks.is_mostly_late = instants(&mut builder, entries, cadence),
        Layout::Faults => overlay(&mut builder, &[always_up], &open_faults(entries, &mut remarks.stray_closings)),
        Layout::Lifetimes => entries.iter().take(1).for_each(|life| lifetime(&mut builder, life)),
    }
    (builder.finish(), remarks)
}

fn lifetime(builder: &mut TimelineBuilder, life: &Entry) {
    builder.up(life.start, life.end);
    if life.state == State::Down {
        builder.down(Entry { start: life.end, ..*life });
    }
}

/// The parts of the uptimes that no row calls unknown, such as a row of maintenance. Both are sorted, and so is this.
fn known_parts(ups: Vec<Entry>, unknown: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut unknown = unknown.filter(|entry| entry.length() > 0.0).peekable();
    if unknown.peek().is_none() {
        return ups;
    }
    let (mut parts, mut settled) = (Vec::new(), -FOREVER);
    for up in ups {
        if up.length() == 0.0 {
            parts.push(up);
            continue;
        }
        settled = settled.max(up.start);
        while let Some(hole) = unknown.next_if(|hole| hole.start < up.end) {
            parts.extend((settled < hole.start).then_some(Entry { start: settled, end: hole.start, ..up }));
            settled = settled.max(hole.end);
        }
        parts.extend((settled < up.end).then_some(Entry { start: settled, ..up }));
        settled = settled.max(up.end);
    }
    sort(&mut parts);
    parts
}

/// As in most logs: no row is an instant, overlaps another or continues it, so there is nothing to settle.
fn alternate(entries: &[Entry]) -> bool {
    entries.iter().all(|entry| entry.start < entry.end)
        && entries.is_sorted_by(|a, b| a.end <= b.start && a.state != b.state)
}

/// Lays outages over uptimes: where both are claimed, down wins.
fn overlay(builder: &mut TimelineBuilder, ups: &[Entry], downs: &[Entry]) {
    let blips: Vec<f64> = ups.iter().filter(|up| up.length() == 0.0).map(|up| up.start).collect();
    let mut ups = ups.iter().peekable();
    // How far the uptimes that began so far reach.
    let mut up_until = -FOREVER;
    let mut gap_start = -FOREVER;
    for outage in merge_outages(downs, &blips).into_iter().map(Some).chain([None]) {
        let gap_end = outage.map_or(FOREVER, |outage| outage.start);
        if up_until > gap_start || gap_start == gap_end && gap_end.is_finite() {
            builder.up(gap_start, up_until.clamp(gap_start, gap_end));
        }
        while let Some(up) = ups.next_if(|up| up.start <= gap_end) {
            let (start, end) = (up.start.max(gap_start), up.end.min(gap_end));
            if start < end || (up.length() == 0.0 && up.start >= gap_start) {
                builder.up(start, end);
            }
            up_until = up_until.max(up.end);
        }
        let Some(outage) = outage else { break };
        builder.down(outage);
        gap_start = outage.end;
    }
}

/// Joins outages that touch or overlap, unless an uptime of no length (a blip) lies between them.
fn merge_outages(downs: &[Entry], blips: &[f64]) -> Vec<Entry> {
    let mut merged: Vec<Entry> = Vec::new();
    let mut last_split = f64::NAN;
    for &next in downs {
        let Some(current) = merged.last_mut().filter(|current| next.start <= current.end) else {
            merged.push(next);
            continue;
        };
        let repeats = (current.start, current.end) == (next.start, next.end);
        let has_blip = || blips.get(blips.partition_point(|&blip| blip < next.start)) == Some(&next.start);
        if next.start == current.end && !repeats && next.start != last_split && has_blip() {
            last_split = next.start;
            merged.push(next);
        } else {
            current.cause = if current.cause == CauseId::NONE { next.cause } else { current.cause };
            if next.end >= current.end {
                (current.end, current.end_seen) = (next.end, next.end_seen);
            }
        }
    }
    merged
}

/// A session's cause is why it ended.
fn sessions(builder: &mut TimelineBuilder, entries: &[Entry]) {
    let Some(mut latest) = entries.first() else { return };
    let away = |last: &Entry, until: f64| Entry { cause: last.cause, ..Entry::span(last.end, until, State::Down) };
    for session in entries {
        if session.start > latest.end {
            builder.down(away(latest, session.start));
        }
        builder.up(session.start, session.end);
        if session.end > latest.end {
            latest = session;
        }
    }
    if latest.end < FOREVER {
        builder.down(away(latest, FOREVER));
    }
}

/// Events hold until the next; probes, which have a cadence, only if the next comes in time. Says whether most did not.
fn instants(builder: &mut TimelineBuilder, entries: &[Entry], cadence: Option<Cadence>) -> bool {
    let reports: Vec<Entry> = entries.chunk_by(|a, b| a.start == b.start).map(|simultaneous| simultaneous[0]).collect();
    let nexts = || reports.iter().skip(1).map(|next| next.start);
    let ends = cadence.map_or_else(|| nexts().chain([FOREVER]).collect(), |cadence| cadence.ends(&reports));
    let mut watched_until = f64::NAN;
    for (report, &end) in reports.iter().zip(&ends) {
        builder.add(Entry { end, start_seen: cadence.is_none() || watched_until == report.start, ..*report });
        watched_until = if report.state == State::Unknown { f64::NAN } else { end };
    }
    reports.len() > 2 && 2 * nexts().zip(&ends).filter(|(next, end)| next > end).count() > reports.len()
}

/// The stretches during which more faults have opened than closed.
fn open_faults(entries: &[Entry], stray_closings: &mut usize) -> Vec<Entry> {
    let mut outages: Vec<Entry> = Vec::new();
    let mut open = 0_usize;
    for entry in entries {
        match (entry.state, outages.last_mut()) {
            (State::Down, _) if open == 0 => {
                outages.push(Entry { end: FOREVER, ..*entry });
                open = 1;
            }
            (State::Down, _) => open += 1,
            (State::Up, Some(outage)) if open > 0 => {
                open -= 1;
                if open == 0 {
                    outage.end = entry.start;
                }
            }
            (State::Up, _) => *stray_closings += 1,
            (State::Unknown, _) => {}
        }
    }
    outages
}
