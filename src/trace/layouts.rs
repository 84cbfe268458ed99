//! What one host's rows mean under each layout.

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
}

/// One row of a log. Rows that mark an instant end where they start.
pub type Entry = Interval;

impl Entry {
    pub fn span(start: f64, end: f64, state: State) -> Self {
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

/// Takes sorted entries. Also counts the faults that closed without having opened.
pub(super) fn timeline(layout: Layout, entries: &[Entry], step: f64) -> (Timeline, usize) {
    let mut builder = TimelineBuilder::with_room(entries.len());
    let always_up = [Entry::span(-FOREVER, FOREVER, State::Up)];
    let mut stray_closings = 0;
    match layout {
        Layout::Intervals if alternate(entries) => entries.iter().for_each(|&entry| builder.add(entry)),
        Layout::Intervals => {
            let (ups, downs): (Vec<Entry>, Vec<Entry>) = entries
                .iter()
                .filter(|entry| entry.state != State::Unknown)
                .partition(|entry| entry.state == State::Up);
            overlay(&mut builder, &ups, &downs);
        }
        Layout::Outages => overlay(&mut builder, &always_up, entries),
        Layout::Sessions => sessions(&mut builder, entries),
        Layout::Events => instants(&mut builder, entries, None),
        Layout::Probes => instants(&mut builder, entries, Some(step)),
        Layout::Faults => overlay(&mut builder, &always_up, &open_faults(entries, &mut stray_closings)),
    }
    (builder.finish(), stray_closings)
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

/// Events hold until the next; probes, which have a `step`, only if the next comes in time.
fn instants(builder: &mut TimelineBuilder, entries: &[Entry], step: Option<f64>) {
    let mut reports = entries.chunk_by(|a, b| a.start == b.start).map(|simultaneous| simultaneous[0]).peekable();
    let mut watched_until = f64::NAN;
    while let Some(report) = reports.next() {
        let next = reports.peek().map_or(FOREVER, |next| next.start);
        let end = match step {
            Some(step) if next - report.start > 1.5 * step => report.start + step,
            _ => next,
        };
        builder.add(Entry { end, start_seen: step.is_none() || watched_until == report.start, ..report });
        watched_until = if report.state == State::Unknown { f64::NAN } else { end };
    }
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
