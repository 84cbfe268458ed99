//! A batch queue: jobs that each need some hosts at once, on a cluster that may fail.

mod jobs;
mod plan;
mod schedule;

use self::jobs::Jobs;
pub use self::schedule::Backfilling;
use self::schedule::{Schedule, Waiting};
use super::availability::{Change, Turn, warn_of_unknown_time};
use super::events::{Event, Events};
use super::pool::{HostRules, Pool, Roster, Wanted};
use super::recovery::{Recovery, TimeUse};
use super::scoring::{OwnRules, best_first, warn_of_hidden};
use crate::context::{Result, ensure, warn, words};
use crate::data::{Record, Table, Unit, Value};
use crate::stats::{Rng, Stream};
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

#[derive(Debug, Clone, Copy)]
enum Step {
    /// Void unless the job has had just this many interruptions.
    JobEnds(u32, u32),
    FailureIsDetected(u32),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Absent,
    Waiting,
    Running,
    Detecting,
}

#[derive(Debug, Clone, Copy, Default)]
struct Progress {
    phase: Phase,
    since: f64,
    saved: f64,
    restart: f64,
    expected_end: f64,
}

struct Run<'a> {
    queue: &'a JobQueue,
    rules: OwnRules<'a>,
    jobs: Jobs,
    progress: Vec<Progress>,
    events: Events<'a, Step>,
    schedule: Schedule,
    /// Only where it matters which hosts a job has, with those of each job.
    pool: Option<(Pool<'a>, Vec<Vec<u32>>)>,
    /// For the delays of detection and of restarts.
    rngs: [Rng; 2],
    ended: usize,
    time: TimeUse,
}

impl JobQueue {
    pub fn simulate(&self, table: &Table, rules: OwnRules, stream: Stream) -> Result<Record> {
        let jobs = Jobs::of(table, self.roster.hosts, self.trace.as_ref())?;
        let changes = self.trace.as_ref().map_or_else(Vec::new, Change::all_of);
        if let Some(trace) = &self.trace {
            warn_of_unknown_time(trace, &changes);
        }
        if rules.order.is_some() {
            warn_of_hidden(table, &["time", "free", "waited", "estimate"], "priority");
        }
        let mut events =
            self.trace.as_ref().map_or_else(Events::new, |trace| Events::replaying(&changes, trace.window()));
        let has_pool = self.trace.is_some() || self.hosts.keeps_timeline || rules.pick.is_some();
        let mut pool = has_pool.then(|| Pool::new(&self.roster, jobs.clock, self.hosts, rules.pick, stream.child(0)));
        if let Some(pool) = pool.as_mut().filter(|_| self.trace.is_none()) {
            for host in 0..self.roster.hosts as u32 {
                pool.apply(Change { time: 0.0, host, turn: Turn::Appears }, &mut events);
            }
        }
        let mut run = Run {
            queue: self,
            rules,
            progress: vec![Progress::default(); jobs.all.len()],
            pool: pool.map(|pool| (pool, vec![Vec::new(); jobs.all.len()])),
            events: events.with_arrivals(jobs.all.iter().map(|job| job.arrival).collect()),
            jobs,
            schedule: Schedule::new(self.backfilling, self.roster.hosts),
            rngs: [0, 1].map(|delay| stream.child(1).rng(delay)),
            ended: 0,
            time: TimeUse::default(),
        };
        let end = run.until(self.trace.as_ref().map_or(f64::INFINITY, |trace| trace.window().length()))?;
        run.result(end)
    }
}

impl Run<'_> {
    /// Returns the time at which the last job or the trace ended.
    fn until(&mut self, end: f64) -> Result<f64> {
        let mut started = Vec::new();
        while let Some(event) = self.events.next(end)? {
            let now = self.events.now();
            match event {
                Event::Step(Step::JobEnds(job, interruptions)) => {
                    if self.jobs.all[job as usize].interruptions == interruptions {
                        self.finish(job as usize, now);
                    }
                    if self.ended == self.jobs.all.len() {
                        return Ok(now);
                    }
                }
                Event::Step(Step::FailureIsDetected(job)) => self.return_to_queue(job as usize, now),
                Event::Host(change) => self.meet(change, now),
                Event::HoldEnds(host) => self.pool.iter_mut().for_each(|(pool, _)| pool.refresh(host, now)),
                Event::Arrival(job) => {
                    self.turn_to(job, Phase::Waiting, now, false);
                    self.schedule.add(self.waiting(job));
                }
                Event::Decide => self.decide(now, &mut started)?,
            }
        }
        ensure!(end.is_finite(), "the times of the jobs overflow");
        (0..self.jobs.all.len()).for_each(|job| self.turn_to(job, Phase::Absent, end, true));
        Ok(end)
    }

    fn waiting(&self, job: usize) -> Waiting {
        // A job of no length still needs its hosts for a moment.
        const MOMENT: f64 = 1e-3;
        let (about, progress) = (&self.jobs.all[job], &self.progress[job]);
        let length = progress.restart + self.queue.recovery.checkpoints.length(about.estimate - progress.saved);
        Waiting { job, hosts: about.hosts, length: if length > 0.0 { length } else { MOMENT }, reserved: f64::INFINITY }
    }

    fn decide(&mut self, now: f64, started: &mut Vec<Waiting>) -> Result<()> {
        if let Some((pool, _)) = &self.pool {
            self.schedule.set_free(pool.free_hosts());
        }
        if self.schedule.waiting.is_empty() {
            return Ok(());
        }
        self.rank(now)?;
        started.clear();
        self.schedule.start_jobs(now, started)?;
        if self.queue.backfilling == Backfilling::Conservative {
            for waiting in self.schedule.waiting.iter().chain(&*started).filter(|job| job.reserved.is_finite()) {
                let first = &mut self.jobs.all[waiting.job].reserved;
                *first = if first.is_nan() { waiting.reserved } else { *first };
            }
        }
        started.iter().try_for_each(|job| self.start(job, now))
    }

    fn rank(&mut self, now: f64) -> Result<()> {
        let (priority, free) = (self.queue.priority, self.schedule.free);
        let is_by_arrival = priority == Priority::Arrival && self.rules.order.is_none();
        // The order matters only if some job could start.
        if is_by_arrival || self.schedule.waiting.iter().all(|job| job.hosts > free) {
            return Ok(());
        }
        let waiting = self.schedule.waiting.make_contiguous();
        waiting.sort_by_key(|job| job.job);
        let built_in = |job: &Waiting| match priority {
            Priority::Arrival => 0.0,
            Priority::Shortest => job.length,
            Priority::Narrowest => job.hosts as f64,
            Priority::Widest => -(job.hosts as f64),
        };
        let scores = match self.rules.order {
            Some(rule) => rule.scores(self.jobs.view(waiting, now, free), waiting.len(), self.jobs.clock.value(now))?,
            None => waiting.iter().map(built_in).collect(),
        };
        let mut order = best_first(&scores);
        order.extend((0..scores.len()).filter(|&at| scores[at] == f64::INFINITY));
        self.schedule.reorder(&order);
        Ok(())
    }

    fn start(&mut self, waiting: &Waiting, now: f64) -> Result<()> {
        let job = waiting.job;
        if let Some((pool, held)) = &mut self.pool {
            let wanted = Wanted { least: waiting.hosts, most: waiting.hosts, holder: job as u32 };
            ensure!(
                pool.take(wanted, now, || self.jobs.about(waiting), &mut held[job])?.is_some(),
                "`pick` gave so many hosts a score of infinity that a job could not start; the scheduler counts on \
                 every free host, so give the worst a high score instead"
            );
        }
        self.turn_to(job, Phase::Running, now, false);
        let (about, progress) = (&mut self.jobs.all[job], &mut self.progress[job]);
        about.start = about.start.min(now);
        progress.expected_end = now + waiting.length;
        let length = progress.restart + self.queue.recovery.checkpoints.length(about.runtime - progress.saved);
        let end = (now + length).min(progress.expected_end);
        self.events.schedule(end, Event::Step(Step::JobEnds(job as u32, about.interruptions)));
        Ok(())
    }

    fn finish(&mut self, job: usize, now: f64) {
        self.turn_to(job, Phase::Absent, now, true);
        self.release(job, now);
        (self.jobs.all[job].end, self.ended) = (now, self.ended + 1);
    }

    fn release(&mut self, job: usize, now: f64) {
        self.schedule.release(job, self.progress[job].expected_end, now);
        if let Some((pool, held)) = &mut self.pool {
            for host in std::mem::take(&mut held[job]) {
                pool.release(host, now);
            }
        }
    }

    fn meet(&mut self, change: Change, now: f64) {
        let Some((pool, _)) = &mut self.pool else { return };
        pool.apply(change, &mut self.events);
        let Some(job) = pool.holder(change.host).map(|job| job as usize) else { return };
        let Progress { phase, expected_end, .. } = self.progress[job];
        let is_news = phase == Phase::Running;
        let detected = if is_news { now + self.queue.recovery.detect.draw(&mut self.rngs[0]) } else { expected_end };
        self.turn_to(job, Phase::Detecting, now, false);
        if let Some((pool, held)) = &mut self.pool {
            held[job].retain(|&host| host != change.host);
            pool.release(change.host, now);
        }
        self.schedule.lose_host(job, expected_end, detected);
        self.progress[job].expected_end = detected;
        if is_news {
            self.jobs.all[job].interruptions += 1;
            self.events.schedule(detected, Event::Step(Step::FailureIsDetected(job as u32)));
        }
    }

    fn return_to_queue(&mut self, job: usize, now: f64) {
        self.turn_to(job, Phase::Waiting, now, false);
        self.release(job, now);
        self.progress[job].restart = self.queue.recovery.restart.draw(&mut self.rngs[1]);
        self.schedule.put_back(self.waiting(job));
    }

    /// Accounts for the job's phase that ends, in seconds of each host that the job needs.
    #[inline(always)]
    fn turn_to(&mut self, job: usize, next: Phase, now: f64, keeps_unsaved: bool) {
        let (about, progress) = (&mut self.jobs.all[job], &mut self.progress[job]);
        let (phase, since) =
            (std::mem::replace(&mut progress.phase, next), std::mem::replace(&mut progress.since, now));
        let (hosts, length) = (about.hosts as f64, now - since);
        let mut wasted = [[since, now], [now, now]];
        match phase {
            Phase::Absent => {}
            Phase::Waiting => {
                about.wait += length;
                self.time.waiting += hosts * length;
            }
            Phase::Detecting => self.time.detecting += hosts * length,
            Phase::Running => {
                let restarting = progress.restart.min(length);
                let spent = self.queue.recovery.checkpoints.spent(length - restarting, about.runtime - progress.saved);
                progress.saved += spent.saved;
                self.time.useful += hosts * spent.saved;
                *(if keeps_unsaved { &mut self.time.useful } else { &mut self.time.lost }) += hosts * spent.unsaved;
                self.time.saving += hosts * spent.saving;
                self.time.restarting += hosts * restarting;
                let lost_from = if keeps_unsaved { now } else { since + restarting + spent.saved_after };
                wasted = [[since, since + restarting], [lost_from, now]];
            }
        }
        let is_noted = self.queue.hosts.keeps_timeline && matches!(phase, Phase::Running | Phase::Detecting);
        if let Some((pool, held)) = self.pool.as_mut().filter(|_| is_noted) {
            held[job].iter().for_each(|&host| wasted.into_iter().for_each(|span| pool.waste(Some(host), span)));
        }
    }

    fn result(&self, end: f64) -> Result<Record> {
        let arrived = &self.jobs.all[..self.jobs.all.partition_point(|job| job.arrival <= end)];
        let unfinished = self.jobs.all.len() - self.ended;
        if unfinished > 0 {
            warn(format!(
                "the trace ended before {} of the {} did. Those that had arrived count up to then, so `mean_wait` \
                 and `bounded_slowdown` may be too low",
                words::grouped(&unfinished.to_string()),
                words::count(self.jobs.all.len(), "job")
            ));
        }
        let mean = |of: &dyn Fn(&jobs::Job) -> f64| arrived.iter().map(of).sum::<f64>() / arrived.len() as f64;
        let (time, elapsed) = (self.time, end - arrived[0].arrival);
        let share = |seconds: f64| Value::measured(seconds / (self.queue.roster.hosts as f64 * elapsed), Unit::Share);
        let result = Record::new()
            .with("mean_wait", Value::seconds(mean(&|job| job.wait)))
            .with("bounded_slowdown", mean(&|job| job.bounded_slowdown(end)))
            .with("utilisation", share(time.useful + time.lost + time.saving + time.restarting))
            .with("goodput", share(time.useful))
            .with("elapsed", Value::seconds(elapsed))
            .with("interruptions", Value::count(arrived.iter().map(|job| job.interruptions as usize).sum()))
            .with("unfinished", Value::count(unfinished))
            .with("time", time.record())
            .with("jobs", self.jobs.outcomes(self.queue.backfilling == Backfilling::Conservative)?);
        let timeline = self.pool.as_ref().map(|(pool, _)| pool.timeline(end)).transpose()?.flatten();
        Ok(timeline.into_iter().fold(result, |result, table| result.with("timeline", table)))
    }
}
