//! Rows with no end, which later rows of their host contradict.

use std::borrow::Cow;

use super::State;
use super::layouts::{self, Entry, Layout};

/// What becomes of them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unclosed {
    Keep,
    Drop,
    /// Each ends after this many seconds, or at its host's next row if that comes first.
    CloseAfter(f64),
}

/// A host's sorted rows as spans, in the layouts that have any.
fn spans(layout: Layout, entries: &[Entry]) -> Cow<'_, [Entry]> {
    match layout {
        Layout::Intervals | Layout::Outages | Layout::Sessions => entries.into(),
        Layout::Faults => paired(entries).into(),
        Layout::Events | Layout::Probes | Layout::Failures | Layout::Lifetimes => Cow::default(),
    }
}

/// Each closing ends the latest fault that is open.
fn paired(entries: &[Entry]) -> Vec<Entry> {
    let (mut faults, mut open) = (Vec::new(), Vec::new());
    for entry in entries {
        if entry.state == State::Down {
            open.push(faults.len());
            faults.push(Entry { end: f64::INFINITY, ..*entry });
        } else if let Some(latest) = open.pop_if(|_| entry.state == State::Up) {
            faults[latest].end = entry.start;
        }
    }
    faults
}

/// Each open span's index, with the start of the next row that it hides. Outages may lie within an open uptime.
fn contradicted(spans: &[Entry]) -> Vec<(usize, f64)> {
    let Some(first_open) = spans.iter().position(|span| span.end == f64::INFINITY) else { return Vec::new() };
    let starts = |is_hidden: fn(&&Entry) -> bool| -> Vec<f64> {
        spans[first_open..].iter().filter(is_hidden).map(|span| span.start).collect()
    };
    let (any, ups) = (starts(|span| span.state != State::Unknown), starts(|span| span.state == State::Up));
    let next = |(index, span): (usize, &Entry)| {
        let later = if span.state == State::Up { &ups } else { &any };
        Some((index, *later.get(later.partition_point(|&start| start <= span.start))?))
    };
    let is_open = |(_, span): &(usize, &Entry)| span.end == f64::INFINITY;
    spans.iter().enumerate().filter(is_open).filter_map(next).collect()
}

/// As the reader pushed them.
pub(super) fn find(layout: Layout, entries: &[Entry]) -> Vec<Entry> {
    let spans = spans(layout, entries);
    let as_read = |span: Entry| if layout == Layout::Faults { Entry { end: span.start, ..span } } else { span };
    contradicted(&spans).into_iter().map(|(index, _)| as_read(spans[index])).collect()
}

/// A host's rows under the rule, and the layout that they are then in. `None` if it changes nothing.
pub(super) fn mended(layout: Layout, entries: &[Entry], rule: Unclosed) -> Option<(Layout, Vec<Entry>)> {
    let spans = spans(layout, entries);
    let open = Some(contradicted(&spans)).filter(|open| !open.is_empty() && rule != Unclosed::Keep)?;
    let mut spans = spans.into_owned();
    for (index, next) in open {
        let Unclosed::CloseAfter(length) = rule else {
            spans[index].end = f64::NAN;
            continue;
        };
        spans[index].end = next.min(spans[index].start + length);
        // An uptime of no length keeps the next outage a failure of its own.
        if spans[index].state == State::Down && spans[index].end == next {
            spans.push(Entry::span(next, next, State::Up));
        }
    }
    spans.retain(|span| !span.end.is_nan());
    layouts::sort(&mut spans);
    Some((if layout == Layout::Faults { Layout::Outages } else { layout }, spans))
}
