//! Times that lie decades from the rest, as a reset clock or a placeholder leaves them.

use std::collections::BTreeMap;

use crate::context::words;
use crate::data::{YEAR, readable};

pub(super) const FAR_APART: f64 = 10.0 * YEAR;

/// Some times, and what names the rows of the first and the last.
#[derive(Debug, Clone)]
struct Group<Row> {
    count: usize,
    first: (f64, Row),
    last: (f64, Row),
}

impl<Row> Group<Row> {
    fn absorb(&mut self, other: Self) {
        self.count += other.count;
        if other.first.0 < self.first.0 {
            self.first = other.first;
        }
        if other.last.0 > self.last.0 {
            self.last = other.last;
        }
    }
}

/// Times, counted by the year.
#[derive(Debug, Clone)]
pub struct Years<Row>(BTreeMap<i64, Group<Row>>);

impl<Row> Default for Years<Row> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Row: Copy> Years<Row> {
    pub fn add(&mut self, time: f64, row: Row) {
        self.add_group(Group { count: 1, first: (time, row), last: (time, row) });
    }

    fn add_group(&mut self, group: Group<Row>) {
        let year = self.0.entry((group.first.0 / YEAR).floor() as i64);
        year.and_modify(|own| own.absorb(group.clone())).or_insert(group);
    }

    pub(super) fn absorb<Other: Copy>(&mut self, other: &Years<Other>, row: impl Fn(Other) -> Row) {
        for Group { count, first, last } in other.0.values() {
            self.add_group(Group { count: *count, first: (first.0, row(first.1)), last: (last.0, row(last.1)) });
        }
    }

    /// The row of the furthest stray time, and a warning. Most times must lie together, and the strays further from
    /// them than they span.
    pub fn doubt(&self) -> Option<(Row, String)> {
        let mut eras: Vec<Group<Row>> = Vec::new();
        for year in self.0.values().cloned() {
            match eras.last_mut().filter(|era| year.first.0 - era.last.0 < FAR_APART) {
                Some(era) => era.absorb(year),
                None => eras.push(year),
            }
        }
        let total: usize = eras.iter().map(|era| era.count).sum();
        let main = eras.iter().find(|era| 2 * era.count > total)?;
        let (from, to) = (main.first.0, main.last.0);
        let distance = |time: f64| (from - time).max(time - to);
        let strays = || eras.iter().filter(|era| distance(era.first.0).min(distance(era.last.0)) > to - from);
        let (time, row) =
            strays().flat_map(|era| [era.first, era.last]).max_by(|a, b| distance(a.0).total_cmp(&distance(b.0)))?;
        let shown = if readable::is_calendar_time(from) { readable::date } else { readable::instant };
        let count = strays().map(|era| era.count).sum();
        let warning = format!(
            "the time {} lies {} from the rest, which run from {} to {}.{} A clock that was reset or a placeholder \
             does that, and distorts every result. Correct or remove such rows",
            shown(time),
            readable::duration(distance(time)),
            shown(from),
            shown(to),
            if count > 1 {
                format!(" In all, {} lie that far away.", words::count(count, "time"))
            } else {
                String::new()
            },
        );
        Some((row, warning))
    }
}
