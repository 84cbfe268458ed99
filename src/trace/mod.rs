//! Traces: for each host, when it was up, down or unknown.

mod assembly;
mod assembly_options;
mod assign;
mod attributes;
mod bounds;
mod bridge;
mod buckets;
mod cadence;
pub mod calendar;
pub mod calendar_periods;
mod checks;
mod combine;
mod decimals;
mod derive;
mod down_count;
mod failure_curves;
mod fleet;
mod generate;
mod hosts;
mod layouts;
mod lengths;
mod log;
mod names;
mod outages;
mod over_time;
mod rates;
mod regimes;
mod rotate;
mod scatter;
pub mod silence;
mod stray_times;
mod summary;
mod timeline;
mod unclosed;
mod uptime_table;
pub mod usage;
mod window;
pub mod work;

use std::sync::Arc;

pub use assembly_options::Assembly;
pub use assign::{Assignment, assign_failures};
pub use bounds::BareBounds;
pub use checks::Doubt;
pub use derive::Profile;
pub use fleet::{Fleet, FleetGroup};
pub use generate::{Lifetime, Population, generate};
use hosts::Hosts;
pub use layouts::{Entry, Layout};
pub use lengths::{Selection, UnseenStarts};
pub use log::Log;
pub use over_time::Activity;
pub use rates::RateInterval;
pub use regimes::Regimes;
pub use scatter::PERIODS;
pub use stray_times::Years;
pub use timeline::{CauseId, Interval, State};
use timeline::{Timeline, TimelineBuilder};
pub use unclosed::Unclosed;
pub use window::Window;

use crate::context::words;
use crate::data::{self, Object, Record, Table, Text, Unit, Value};

pub const MOST_HOSTS: usize = 20_000_000;
pub const MOST_ATTRIBUTES: usize = 1000;

#[derive(Debug, Clone)]
pub struct Host {
    pub name: Text,
    timeline: Arc<Timeline>,
    /// The part of the trace's window in which this host was watched.
    watched: Window,
    /// When the host was new, if that is known.
    entered_service: Option<f64>,
}

impl Host {
    /// At least as many as the changes of state in its window.
    pub(crate) fn stored_changes(&self) -> usize {
        self.timeline.len()
    }

    /// The up and down intervals, in order and cut to the window.
    #[inline]
    pub fn intervals(&self) -> impl Iterator<Item = Interval> + '_ {
        self.timeline.intervals(self.watched)
    }
}

/// For each host, when it was up, down or unknown. It is immutable, and cheap to clone.
#[derive(Debug, Clone)]
pub struct Trace {
    /// Sorted by name.
    hosts: Hosts,
    /// A row for each host, or no columns.
    attributes: Table,
    /// Sorted; a [`CauseId`] is a position here.
    causes: Arc<[Text]>,
    window: Window,
    /// The decimal places of a second that a log's times had, unless they were whole or had no such limit.
    decimals: Option<i32>,
    /// How the file was read, for traces that came from one.
    reading: Option<Record>,
}

impl Trace {
    /// Hosts and causes are sorted by name, and each host's intervals by time.
    pub(crate) fn of_intervals(hosts: Vec<(Text, Vec<Interval>)>, causes: Arc<[Text]>, window: Window) -> Self {
        let host = |(name, intervals): (Text, Vec<Interval>)| Host {
            name,
            timeline: Arc::new(TimelineBuilder::of(intervals)),
            watched: window,
            entered_service: None,
        };
        Self {
            hosts: hosts.into_iter().map(host).collect(),
            attributes: Table::default(),
            causes,
            window,
            decimals: None,
            reading: None,
        }
    }

    /// For generated hosts, whose names are a prefix and a number.
    fn of_numbered_hosts(
        prefix: &str,
        timelines: impl ExactSizeIterator<Item = Timeline>,
        window: Window,
        entered_service: Option<f64>,
    ) -> Self {
        let name = numbered_names(prefix, timelines.len());
        let host = |(index, timeline)| Host {
            name: name(index),
            timeline: Arc::new(timeline),
            watched: window,
            entered_service,
        };
        let hosts = timelines.enumerate().map(host).collect();
        Self { hosts, attributes: Table::default(), causes: Arc::default(), window, decimals: None, reading: None }
    }

    pub(crate) fn hosts(&self) -> &[Host] {
        &self.hosts
    }

    /// For each host that was watched throughout, and was up as the window opened: the times at which it failed and
    /// was repaired in turn.
    pub(crate) fn flips(&self, positions: std::ops::Range<usize>) -> Vec<Option<&[f64]>> {
        let mut flips = Vec::with_capacity(positions.len());
        for hosts in self.hosts[positions].chunks(128) {
            data::prefetch(hosts.iter().map(|host| host.timeline.len() as u64));
            data::prefetch(hosts.iter().map(|host| host.timeline.touch()));
            let of_host = hosts.iter().map(|host| (host.timeline.flips(self.window), host.watched == self.window));
            flips.extend(of_host.map(|(flips, is_watched)| flips.filter(|_| is_watched)));
        }
        flips
    }

    pub(crate) fn attributes(&self) -> &Table {
        &self.attributes
    }

    pub(crate) fn causes(&self) -> &[Text] {
        &self.causes
    }

    pub(crate) fn cause_of(&self, interval: &Interval) -> Option<&Text> {
        interval.cause.index().map(|index| &self.causes[index])
    }

    pub(crate) fn window(&self) -> Window {
        self.window
    }

    pub(crate) fn reading(&self) -> Option<&Record> {
        self.reading.as_ref()
    }

    pub(crate) fn with_reading(self, reading: impl Into<Option<Record>>) -> Self {
        Self { reading: reading.into(), ..self }
    }

    pub(crate) fn time_unit(&self) -> Unit {
        self.window.time_unit()
    }
}

/// The numbers are padded, so that the names sort as they do.
fn numbered_names(prefix: &str, count: usize) -> impl Fn(usize) -> Text {
    let width = count.saturating_sub(1).to_string().len();
    move |index| format!("{prefix}-{index:0width$}").into()
}

impl Object for Trace {
    fn describe(&self) -> String {
        format!("trace of {} {}", words::count(self.hosts.len(), "host"), self.window.describe())
    }

    fn contents(&self) -> Value {
        let instant = |time| Value::Number(time, self.time_unit());
        self.summary().with("from", instant(self.window.from)).with("to", instant(self.window.to)).into()
    }
}
