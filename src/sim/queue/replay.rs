//! A queue in the event core, for all that the fast path leaves out.

use super::jobs::Jobs;
use super::outcomes::Outcomes;
use super::schedule::{Schedule, Waiting};
use super::{JobQueue, Priority};
use crate::context::{Result, ensure};
use crate::data::Table;
use crate::sim::availability::{Change, Turn, warn_of_unknown_time};
use crate::sim::events::{Event, Events};
use crate::sim::pool::{Pool, Wanted};
use crate::sim::recovery::Stint;
use crate::sim::scoring::{OwnRules, best_first};
use crate::stats::{Rng, Stream};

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
    jobs: &'a Jobs,
    progress: Vec<Progress>,
    events: Events<'a, Step>,
    schedule: Schedule,
    /// Only where it matters which hosts a job has, with those of each job.
    pool: Option<(Pool<'a>, Vec<Vec<u32>>)>,
    /// For the delays of detection and of restarts.
    rngs: [Rng; 2],
    ended: usize,
    outcomes: &'a mut Outcomes,
}

/// Returns the time at which the last job or the trace ended, and the timeline if one is kept.
pub fn run(
    queue: &JobQueue,
    jobs: &Jobs,
    schedule: Schedule,
    rules: OwnRules,
    stream: Stream,
    outcomes: &mut Outcomes,
) -> Result<(f64, Option<Table>)> {
    let trace = queue.trace.as_ref();
    let changes = trace.map_or_else(Vec::new, Change::all_of);
    trace.inspect(|trace| warn_of_unknown_time(trace, &changes));
    let mut events = trace.map_or_else(Events::new, |trace| Events::replaying(&changes, trace.window()));
    let mut pool = queue
        .tells_hosts_apart(rules)
        .then(|| Pool::new(&queue.roster, jobs.clock, queue.hosts, rules.pick, stream.child(0)));
    if let Some(pool) = pool.as_mut().filter(|_| trace.is_none()) {
        (0..queue.roster.hosts as u32).for_each(|host| pool.apply(host, Turn::Appears, &mut events));
    }
    let mut run = Run {
        queue,
        rules,
        jobs,
        progress: vec![Progress::default(); jobs.all.len()],
        pool: pool.map(|pool| (pool, vec![Vec::new(); jobs.all.len()])),
        events: events.with_arrivals(jobs.all.iter().map(|job| job.arrival).collect()),
        schedule,
        rngs: [0, 1].map(|delay| stream.child(1).rng(delay)),
        ended: 0,
        outcomes,
    };
    let end = run.until(trace.map_or(f64::INFINITY, |trace| trace.window().length()))?;
    Ok((end, run.pool.map(|(pool, _)| pool.timeline(end)).transpose()?.flatten()))
}

impl Run<'_> {
    /// Returns the time at which the last job or the trace ended.
    fn until(&mut self, end: f64) -> Result<f64> {
        let mut started = Vec::new();
        while let Some(event) = self.events.next(end)? {
            let now = self.events.now();
            match event {
                Event::Step(Step::JobEnds(job, interruptions)) => {
                    if self.outcomes.interruptions[job as usize] == f64::from(interruptions) {
                        self.finish(job as usize, now);
                    }
                    if self.ended == self.jobs.all.len() {
                        return Ok(now);
                    }
                }
                Event::Step(Step::FailureIsDetected(job)) => self.return_to_queue(job as usize, now),
                Event::Host(host, turn) => self.meet(host, turn, now),
                Event::HoldEnds(host) => self.pool.iter_mut().for_each(|(pool, _)| pool.refresh(host, now)),
                Event::Arrival(job) => {
                    let job = job as usize;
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
        let (about, progress) = (&self.jobs.all[job], &self.progress[job]);
        let length = progress.restart + self.queue.recovery.checkpoints.length(about.estimate - progress.saved);
        Waiting::new(job, about.hosts, length)
    }

    fn decide(&mut self, now: f64, started: &mut Vec<Waiting>) -> Result<()> {
        if let Some((pool, _)) = &self.pool {
            self.schedule.set_free(pool.free_hosts() as u32);
        }
        if self.schedule.waiting.is_empty() {
            return Ok(());
        }
        self.rank(now)?;
        started.clear();
        self.schedule.start_jobs(now, started)?;
        for promise in self.schedule.promised.iter().filter(|job| job.reserved.is_finite()) {
            let first = &mut self.outcomes.reserved[promise.job as usize];
            *first = if first.is_nan() { promise.reserved } else { *first };
        }
        started.iter().try_for_each(|job| self.start(job, now))
    }

    fn rank(&mut self, now: f64) -> Result<()> {
        let (priority, free) = (self.queue.priority, self.schedule.free());
        // The order matters only if some job could start.
        if self.queue.is_by_arrival(self.rules) || self.schedule.waiting.iter().all(|job| job.hosts > free) {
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
            Some(rule) => rule.scores(
                self.jobs.view(waiting, &self.outcomes.interruptions, now, free as usize),
                waiting.len(),
                self.jobs.clock.value(now),
            )?,
            None => waiting.iter().map(built_in).collect(),
        };
        let mut order = best_first(&scores);
        order.extend((0..scores.len()).filter(|&at| scores[at] == f64::INFINITY));
        self.schedule.reorder(&order);
        Ok(())
    }

    fn start(&mut self, waiting: &Waiting, now: f64) -> Result<()> {
        let (job, hosts) = (waiting.job as usize, waiting.hosts as usize);
        if let Some((pool, held)) = &mut self.pool {
            let wanted = Wanted { least: hosts, most: hosts, holder: waiting.job };
            ensure!(
                pool.take(wanted, now, || self.jobs.about(waiting), &mut held[job])?.is_some(),
                "`pick` gave so many hosts a score of infinity that a job could not start; the scheduler counts on \
                 every free host, so give the worst a high score instead"
            );
        }
        self.turn_to(job, Phase::Running, now, false);
        let (about, progress) = (&self.jobs.all[job], &mut self.progress[job]);
        self.outcomes.start[job] = self.outcomes.start[job].min(now);
        progress.expected_end = now + waiting.length;
        let length = progress.restart + self.queue.recovery.checkpoints.length(about.runtime - progress.saved);
        let end = (now + length).min(progress.expected_end);
        self.events.schedule(end, Step::JobEnds(waiting.job, self.outcomes.interruptions[job] as u32));
        Ok(())
    }

    fn finish(&mut self, job: usize, now: f64) {
        self.turn_to(job, Phase::Absent, now, true);
        self.release(job, now);
        (self.outcomes.end[job], self.ended) = (now, self.ended + 1);
    }

    fn release(&mut self, job: usize, now: f64) {
        self.schedule.release(job as u32, now);
        if let Some((pool, held)) = &mut self.pool {
            for host in std::mem::take(&mut held[job]) {
                pool.release(host, now);
            }
        }
    }

    fn meet(&mut self, host: u32, turn: Turn, now: f64) {
        let Some((pool, _)) = &mut self.pool else { return };
        pool.apply(host, turn, &mut self.events);
        let Some(job) = pool.holder(host).map(|job| job as usize) else { return };
        let Progress { phase, expected_end, .. } = self.progress[job];
        let is_news = phase == Phase::Running;
        let detected = if is_news { now + self.queue.recovery.detect.draw(&mut self.rngs[0]) } else { expected_end };
        self.turn_to(job, Phase::Detecting, now, false);
        if let Some((pool, held)) = &mut self.pool {
            held[job].retain(|&other| other != host);
            pool.release(host, now);
        }
        self.schedule.lose_host(job as u32, detected);
        self.progress[job].expected_end = detected;
        if is_news {
            self.outcomes.interruptions[job] += 1.0;
            self.events.schedule(detected, Step::FailureIsDetected(job as u32));
        }
    }

    fn return_to_queue(&mut self, job: usize, now: f64) {
        self.turn_to(job, Phase::Waiting, now, false);
        self.release(job, now);
        self.progress[job].restart = self.queue.recovery.restart.draw(&mut self.rngs[1]);
        self.schedule.put_back(self.waiting(job));
    }

    /// Accounts for the job's phase that ends, in seconds of each host that the job needs.
    fn turn_to(&mut self, job: usize, next: Phase, now: f64, keeps_unsaved: bool) {
        let (about, progress) = (&self.jobs.all[job], &mut self.progress[job]);
        let (phase, since) =
            (std::mem::replace(&mut progress.phase, next), std::mem::replace(&mut progress.since, now));
        let (hosts, length) = (about.hosts as f64, now - since);
        let mut wasted = [[since, now], [now, now]];
        match phase {
            Phase::Absent => {}
            Phase::Waiting => {
                self.outcomes.wait[job] += length;
                self.outcomes.time.waiting += hosts * length;
            }
            Phase::Detecting => self.outcomes.time.detecting += hosts * length,
            Phase::Running => {
                let (checkpoints, work) = (self.queue.recovery.checkpoints, about.runtime - progress.saved);
                let stint = Stint::new(checkpoints, [since, now], progress.restart, work, keeps_unsaved);
                progress.saved += stint.spent.saved;
                self.outcomes.time.add(&stint, hosts, 1.0);
                wasted = stint.wasted();
            }
        }
        let is_noted = self.queue.hosts.keeps_timeline && matches!(phase, Phase::Running | Phase::Detecting);
        if let Some((pool, held)) = self.pool.as_mut().filter(|_| is_noted) {
            held[job].iter().for_each(|&host| wasted.into_iter().for_each(|span| pool.waste(Some(host), span)));
        }
    }
}
