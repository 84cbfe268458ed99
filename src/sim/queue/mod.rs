//! A batch queue: jobs that each need some hosts at once, on a cluster that may fail.

mod fast_path;
mod jobs;
mod outcomes;
mod plan;
mod replay;
mod running;
mod schedule;
mod sieve;

use self::jobs::Jobs;
use self::outcomes::Outcomes;
pub use self::schedule::Backfilling;
use self::schedule::Schedule;
use super::pool::{HostRules, Roster};
use super::recovery::Recovery;
use super::scoring::{OwnRules, warn_of_hidden};
use crate::context::Result;
use crate::data::{Record, Table};
use crate::stats::Stream;
use crate::trace::Trace;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    Arrival,
    Shortest,
    Narrowest,
    Widest,
}

#[derive(Debug)]
pub struct JobQueue {
    pub roster: Roster,
    /// Without one, no host fails.
    pub trace: Option<Trace>,
    pub backfilling: Backfilling,
    pub priority: Priority,
    pub recovery: Recovery,
    pub hosts: HostRules,
}

impl JobQueue {
    pub fn simulate(&self, table: &Table, rules: OwnRules, stream: Stream) -> Result<Record> {
        let jobs = Jobs::of(table, self.roster.hosts, self.trace.as_ref())?;
        if rules.order.is_some() {
            warn_of_hidden(table, &["time", "free", "waited", "estimate"], "priority");
        }
        let has_reservations = self.backfilling == Backfilling::Conservative;
        let mut outcomes = Outcomes::new(jobs.all.len(), has_reservations);
        let hosts = self.roster.hosts as u32;
        let is_usual =
            self.is_by_arrival(rules) && !self.tells_hosts_apart(rules) && !self.recovery.checkpoints.are_taken();
        let (end, timeline) = if is_usual && !has_reservations {
            (fast_path::run(&jobs.all, hosts, self.backfilling == Backfilling::Easy, &mut outcomes)?, None)
        } else {
            replay::run(self, &jobs, Schedule::new(self.backfilling, hosts), rules, stream, &mut outcomes)?
        };
        let result = outcomes.record(&jobs, self.roster.hosts, end)?;
        Ok(timeline.into_iter().fold(result, |result, table| result.with("timeline", table)))
    }

    fn is_by_arrival(&self, rules: OwnRules) -> bool {
        self.priority == Priority::Arrival && rules.order.is_none()
    }

    /// Whether it matters which hosts a job has.
    fn tells_hosts_apart(&self, rules: OwnRules) -> bool {
        self.trace.is_some() || self.hosts.keeps_timeline || rules.pick.is_some()
    }
}
