//! Checkpoints, the delays after a failure, and where a job's time goes.

use crate::data::{Record, Value};
use crate::stats::Distribution;

/// A job works for `every` seconds, then stops for `cost` to save. The last piece of its work needs no save.
#[derive(Debug, Clone, Copy)]
pub struct Checkpoints {
    pub every: f64,
    pub cost: f64,
    /// How long after a save, while the job works on, the checkpoint is safe.
    pub background: f64,
}

/// What some seconds of running were spent on.
#[derive(Debug, Clone, Copy)]
pub struct Spent {
    pub saved: f64,
    pub unsaved: f64,
    pub saving: f64,
    /// How long it had run when the last safe checkpoint was written.
    pub saved_after: f64,
}

/// A count of periods that is meant to be whole can miss by rounding.
const ROUNDING: f64 = 1e-9;

/// Nothing times infinity is nothing here.
fn times(count: f64, length: f64) -> f64 {
    if count > 0.0 && length > 0.0 { count * length } else { 0.0 }
}

impl Checkpoints {
    pub const NONE: Self = Self { every: f64::INFINITY, cost: 0.0, background: 0.0 };

    pub fn are_taken(self) -> bool {
        self.every.is_finite()
    }

    /// On a node that does `speed` seconds of work in a second.
    pub fn at_speed(self, speed: f64) -> Self {
        Self { every: self.every / speed, ..self }
    }

    /// The saves that some work needs.
    fn saves(self, work: f64) -> f64 {
        if work.is_infinite() {
            f64::INFINITY
        } else if work <= self.every {
            0.0
        } else {
            (work / self.every - ROUNDING).ceil() - 1.0
        }
    }

    /// How long some work takes if nothing fails.
    pub fn length(self, work: f64) -> f64 {
        work + times(self.saves(work), self.cost)
    }

    fn periods_in(self, running: f64) -> f64 {
        let periods = running / (self.every + self.cost) + ROUNDING;
        if periods < 1.0 { 0.0 } else { periods.floor() }
    }

    /// The first `running` seconds of doing `work`.
    pub fn spent(self, running: f64, work: f64) -> Spent {
        if !self.are_taken() {
            return Spent { saved: 0.0, unsaved: running, saving: 0.0, saved_after: 0.0 };
        }
        let (period, saves) = (self.every + self.cost, self.saves(work));
        let [written, safe] = [running, running - self.background].map(|time| self.periods_in(time).min(saves));
        let in_last_piece = (running - times(written, period)).clamp(0.0, self.every);
        let worked = (times(written, self.every) + in_last_piece).min(running);
        let saved = times(safe, self.every).min(worked);
        Spent { saved, unsaved: worked - saved, saving: running - worked, saved_after: times(safe, period) }
    }

    /// How long a job will have run when its next checkpoint is safe.
    pub fn next_safe(self, running: f64) -> f64 {
        (self.periods_in(running - self.background) + 1.0) * (self.every + self.cost) + self.background
    }
}

/// How a job that holds several hosts guards against a failure, and comes back from one.
#[derive(Debug, Clone)]
pub struct Recovery {
    pub checkpoints: Checkpoints,
    pub detect: Distribution,
    pub restart: Distribution,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct TimeUse {
    pub useful: f64,
    pub lost: f64,
    pub saving: f64,
    pub detecting: f64,
    pub waiting: f64,
    pub restarting: f64,
}

impl TimeUse {
    pub fn record(&self) -> Record {
        let parts = [
            ("useful", self.useful),
            ("lost", self.lost),
            ("saving", self.saving),
            ("detecting", self.detecting),
            ("waiting", self.waiting),
            ("restarting", self.restarting),
        ];
        parts.into_iter().map(|(name, seconds)| (name, Value::seconds(seconds))).collect()
    }
}
