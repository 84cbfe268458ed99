//! What a trace loses in a layout that cannot hold all of it.

use super::to_rows::covering_rows;
use crate::trace::{Interval, Layout, State, Trace};

/// What a layout holds, whatever the trace. The rest is lost if the trace has it.
#[derive(Clone, Copy)]
pub struct Keeps {
    /// The only state that has rows, if the others go without.
    pub listed: Option<State>,
    pub window: bool,
    /// False if times are counted from the window's start.
    pub origin: bool,
    pub unknown_time: bool,
    pub hosts_without_rows: bool,
    pub instant_outages: bool,
    pub instant_uptimes: bool,
    pub causes: bool,
    pub attributes: bool,
    pub attribute_names: bool,
    pub is_respelt: fn(&str) -> bool,
}

impl Keeps {
    pub const NOTHING: Self = Self {
        listed: None,
        window: false,
        origin: true,
        unknown_time: false,
        hosts_without_rows: false,
        instant_outages: false,
        instant_uptimes: false,
        causes: false,
        attributes: false,
        attribute_names: true,
        is_respelt: |_| false,
    };

    /// `None` for intervals, which keep everything.
    pub fn in_rows(trace: &Trace, layout: Layout) -> Option<Self> {
        let described = Self { causes: true, attributes: true, ..Self::NOTHING };
        match layout {
            Layout::Outages => Some(Self { listed: Some(State::Down), instant_outages: true, ..described }),
            Layout::Sessions => Some(Self {
                listed: Some(State::Up),
                instant_uptimes: true,
                causes: !has_causes_without_uptime(trace),
                ..described
            }),
            Layout::Events => Some(Self { unknown_time: true, hosts_without_rows: true, ..described }),
            _ => None,
        }
    }

    pub fn lost_of(&self, trace: &Trace) -> Vec<&'static str> {
        let window = trace.window();
        let hosts = || trace.hosts().iter().map(|host| covering_rows(trace, host));
        let any_row = |test: &dyn Fn(&Interval) -> bool| hosts().any(|rows| rows.iter().any(test));
        let is_listed = |row: &Interval| self.listed.map_or(row.state != State::Unknown, |state| state == row.state);
        // A reader takes the window from the first and last time that it sees.
        let marks_end = |row: &Interval| {
            is_listed(row) && row.end == window.to && (self.listed != Some(State::Down) || row.end_seen)
        };
        let shows_window = any_row(&|row| is_listed(row) && row.start == window.from)
            && any_row(&marks_end)
            && (self.listed.is_some() || !self.hosts_without_rows);
        let is_instant = |row: &Interval| {
            row.length() == 0.0 && !if row.state == State::Down { self.instant_outages } else { self.instant_uptimes }
        };
        // From time 0, an outage at the start is one that was found so.
        let is_misjudged =
            |row: &Interval| row.state == State::Down && row.start_seen == (!self.origin && row.start == window.from);
        let hides_end = |rows: Vec<Interval>| {
            let is_followed_by_up = |index: usize| rows.get(index + 1).is_some_and(|next| next.state == State::Up);
            rows.iter()
                .enumerate()
                .any(|(index, row)| row.state == State::Down && row.end_seen && !is_followed_by_up(index))
        };
        let attribute_values = trace
            .attributes()
            .columns()
            .flat_map(|(_, column)| column.cells())
            .filter(|_| self.attributes)
            .map(|cell| cell.plain_text());
        let mut texts = trace
            .hosts()
            .iter()
            .map(|host| &host.name)
            .chain(trace.causes().iter().filter(|_| self.causes))
            .map(ToString::to_string)
            .chain(attribute_values);
        let losses = [
            ("the window", !self.window && !shows_window),
            ("the time at which it starts, which becomes 0", !self.origin && window.from != 0.0),
            (
                "unknown time",
                !self.unknown_time
                    && any_row(&|row| {
                        row.state == State::Unknown && (self.listed != Some(State::Up) || row.start > window.from)
                    }),
            ),
            ("the hosts that have no row", !self.hosts_without_rows && hosts().any(|rows| !rows.iter().any(is_listed))),
            (
                "downtime before a host's first session",
                self.listed == Some(State::Up)
                    && hosts().any(|rows| {
                        rows.iter().take_while(|row| row.state != State::Up).any(|row| row.state == State::Down)
                    }),
            ),
            ("intervals of no length", any_row(&is_instant)),
            ("which outages were seen to start", any_row(&is_misjudged)),
            (
                "which outages were seen to end",
                self.listed != Some(State::Down) && self.origin && hosts().any(hides_end),
            ),
            ("causes", !self.causes && !trace.causes().is_empty()),
            ("attributes", !self.attributes && trace.attributes().names().next().is_some()),
            ("the spelling of some names", !self.attribute_names || texts.any(|text| (self.is_respelt)(&text))),
        ];
        losses.into_iter().filter(|(_, is_lost)| *is_lost).map(|(what, _)| what).collect()
    }
}

/// Some layouts record a cause as the reason why the uptime before it ended.
pub fn has_causes_without_uptime(trace: &Trace) -> bool {
    trace.hosts().iter().any(|host| {
        let rows = covering_rows(trace, host);
        let follows_uptime = |index: usize| index.checked_sub(1).is_some_and(|before| rows[before].state == State::Up);
        rows.iter()
            .enumerate()
            .any(|(index, row)| row.state == State::Down && trace.cause_of(row).is_some() && !follows_uptime(index))
    })
}
