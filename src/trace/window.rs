use crate::context::{Result, ensure};
use crate::data::{Unit, readable};

/// The half-open stretch of time that was watched.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Window {
    pub from: f64,
    pub to: f64,
    /// Set when `to` is merely the last time in a log, so that a failure logged then still counts.
    pub includes_end: bool,
}

impl Window {
    pub fn new(from: f64, to: f64) -> Result<Self> {
        ensure!(
            from < to && (to - from).is_finite(),
            "the window must be finite and `from` before `to`, but it runs from {} to {}",
            readable::instant(from),
            readable::instant(to)
        );
        Ok(Self { from, to, includes_end: false })
    }

    pub fn length(self) -> f64 {
        self.to - self.from
    }

    pub fn time_unit(self) -> Unit {
        if [self.from, self.to].into_iter().all(readable::is_calendar_time) { Unit::Date } else { Unit::Seconds }
    }

    /// "over 3 days", and between which dates if it has any.
    pub fn describe(self) -> String {
        let span = readable::duration(self.length());
        match self.time_unit() {
            Unit::Date => format!("over {span}, from {} to {} UTC", readable::date(self.from), readable::date(self.to)),
            _ => format!("over {span}"),
        }
    }

    /// The part of this window that lies in `outer`. It may be empty.
    pub fn within(self, outer: Self) -> Self {
        let (from, to) = (self.from.max(outer.from), self.to.min(outer.to));
        let includes_end = self.includes_end && self.to <= outer.to && from <= to;
        Self { from, to: to.max(from), includes_end }
    }
}
