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
        // A cast is several times as fast as `floor`, and numbers too large for it are whole already.
        if periods < 1e18 { (periods.max(0.0) as i64) as f64 } else { periods }
    }

    /// The first `running` seconds of doing `work`.
    #[inline(always)]
    pub fn spent(self, running: f64, work: f64) -> Spent {
        if !self.are_taken() {
            return Spent { saved: 0.0, unsaved: running, saving: 0.0, saved_after: 0.0 };
        }
        let (period, saves) = (self.every + self.cost, self.saves(work));
        let written = self.periods_in(running).min(saves);
        let safe = if self.background > 0.0 { self.periods_in(running - self.background).min(saves) } else { written };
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

/// A time for which a job ran without a break.
#[derive(Debug, Clone, Copy)]
pub struct Stint {
    pub from: f64,
    pub until: f64,
    pub restarting: f64,
    pub spent: Spent,
    /// Whether it ended so that the work since its last checkpoint counts.
    pub keeps_unsaved: bool,
}

impl Stint {
    /// The job first needs the time `restart`, and then does at most `work`.
    #[inline]
    pub fn new(
        checkpoints: Checkpoints,
        [from, until]: [f64; 2],
        restart: f64,
        work: f64,
        keeps_unsaved: bool,
    ) -> Self {
        let restarting = restart.min(until - from);
        Self { from, until, restarting, spent: checkpoints.spent(until - from - restarting, work), keeps_unsaved }
    }

    pub fn kept(&self) -> f64 {
        if self.keeps_unsaved { self.spent.saved + self.spent.unsaved } else { self.spent.saved }
    }

    pub fn lost(&self) -> f64 {
        if self.keeps_unsaved { 0.0 } else { self.spent.unsaved }
    }

    /// The spans in which the hosts' work came to nothing.
    pub fn wasted(&self) -> [[f64; 2]; 2] {
        let began = self.from + self.restarting;
        let lost_from = if self.keeps_unsaved { self.until } else { began + self.spent.saved_after };
        [[self.from, began], [lost_from, self.until]]
    }
}

impl TimeUse {
    /// Each second counts `weight` times, and of the work that was kept the share `pace` is useful.
    #[inline]
    pub fn add(&mut self, stint: &Stint, weight: f64, pace: f64) {
        self.useful += weight * pace * stint.kept();
        self.lost += weight * stint.lost();
        self.saving += weight * stint.spent.saving;
        self.restarting += weight * stint.restarting;
    }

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
