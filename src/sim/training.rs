//! One job that needs many hosts at once, replayed on a trace.

use super::availability::{Change, Turn, warn_of_unknown_time};
use super::events::{Event, Events};
use super::pool::{Clock, HostRules, Pool, Roster, Wanted};
use super::recovery::{Recovery, Stint, TimeUse};
use super::scoring::Scoring;
use crate::context::{Result, ensure, warn, words};
use crate::data::{Column, Record, Table, Text, Unit, Value};
use crate::stats::{Rng, Stream};
use crate::trace::Trace;

#[derive(Debug, Clone)]
pub struct Training {
    pub roster: Roster,
    pub nodes: usize,
    /// Given for an elastic job.
    pub min_nodes: Option<usize>,
    /// Infinite for a job that runs to the trace's end.
    pub work: f64,
    pub recovery: Recovery,
    pub hosts: HostRules,
    /// When to note the job's accounts, in seconds from the trace's start and in order.
    pub progress_at: Vec<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Happening {
    Start,
    Interruption,
    Growth,
    Finish,
}

const HAPPENINGS: [&str; 4] = ["start", "interruption", "growth", "finish"];

/// What happened to a job, as columns, which become its table of events without a copy.
#[derive(Debug)]
pub struct Log {
    pub what: Vec<Happening>,
    pub time: Vec<f64>,
    /// When the job had its hosts again, which is missing if it never did.
    pub resumed: Vec<f64>,
    /// What it held from then on.
    nodes: Vec<f64>,
    lost: Vec<f64>,
    /// The host of each interruption.
    culprits: Vec<u32>,
}

impl Log {
    fn with_room(rows: usize) -> Self {
        let [time, resumed, nodes, lost] = [(); 4].map(|()| Vec::with_capacity(rows));
        Self { what: Vec::with_capacity(rows), time, resumed, nodes, lost, culprits: Vec::with_capacity(rows) }
    }

    fn is_empty(&self) -> bool {
        self.what.is_empty()
    }

    #[inline]
    fn note(&mut self, what: Happening, time: f64, lost: f64) {
        self.what.push(what);
        self.time.push(time);
        self.resumed.push(f64::NAN);
        self.nodes.push(0.0);
        self.lost.push(lost);
    }

    fn resume(&mut self, time: f64, nodes: usize) {
        if let Some(last) = self.what.len().checked_sub(1) {
            (self.resumed[last], self.nodes[last]) = (time, nodes as f64);
        }
    }

    fn into_table(self, roster: &Roster, clock: Clock) -> Table {
        let (names, nobody) = (HAPPENINGS.map(Text::from), Text::from(""));
        let mut culprits = roster.host_names(&self.culprits);
        let host = |&what: &Happening| {
            let culprit = if what == Happening::Interruption { culprits.next() } else { None };
            culprit.unwrap_or_else(|| nobody.clone())
        };
        Table::of([
            ("time", clock.column(self.time)),
            ("event", Column::texts(self.what.iter().map(|&what| names[what as usize].clone()))),
            ("host", Column::texts(self.what.iter().map(host))),
            ("lost", Column::numbers(self.lost, Unit::Seconds)),
            ("resumed", clock.column(self.resumed)),
            ("nodes", Column::numbers(self.nodes, Unit::Count)),
        ])
    }
}

/// A step is void unless it carries the number of the present stint.
#[derive(Debug, Clone, Copy)]
enum Step {
    FailureIsDetected,
    CheckpointIsSafe(usize),
    WorkIsDone(usize),
    ProgressIsDue,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    Waiting,
    Detecting,
    /// It restarts, and then works and saves at a `pace` of at most 1.
    Running {
        restart: f64,
        pace: f64,
    },
    Finished,
}

struct Run<'a> {
    job: &'a Training,
    events: Events<'a, Step>,
    pool: Pool<'a>,
    /// For the delays of detection and of restarts.
    rngs: [Rng; 2],
    phase: Phase,
    since: f64,
    stint: usize,
    held: usize,
    /// The lots that it took last.
    taken: Vec<u32>,
    work_left: f64,
    /// When a job that is short of hosts will next look for more.
    may_grow_at: Option<f64>,
    time: TimeUse,
    shrunk: f64,
    /// The interruptions by hosts that only went out of view.
    unseen: usize,
    log: Log,
    progress: Vec<Record>,
}

impl Training {
    pub fn check(&self) -> Result<()> {
        let (nodes, hosts) = (words::count(self.nodes, "node"), words::count(self.roster.hosts, "host"));
        ensure!(self.nodes <= self.roster.hosts, "the job needs {nodes}, but the trace has only {hosts}");
        ensure!(self.min_nodes <= Some(self.nodes), "`min_nodes` must be at most the job's {nodes}");
        Ok(())
    }

    pub fn simulate(&self, trace: &Trace, own_pick: Option<&dyn Scoring>, stream: Stream) -> Result<Record> {
        self.check()?;
        let changes = Change::all_of(trace);
        warn_of_unknown_time(trace, &changes);
        let (result, log) = self.run(trace, &changes, own_pick, stream)?.result()?;
        // Fresh memory is slow, and the table can use what the run has given back.
        drop(changes);
        Ok(result.with("events", log.into_table(&self.roster, Clock::of_trace(trace))))
    }

    /// When the job started and stopped, in seconds from the trace's start.
    pub fn log(
        &self,
        trace: &Trace,
        changes: &[Change],
        own_pick: Option<&dyn Scoring>,
        stream: Stream,
    ) -> Result<Log> {
        Ok(self.run(trace, changes, own_pick, stream)?.log)
    }

    fn run<'a>(
        &'a self,
        trace: &Trace,
        changes: &'a [Change],
        own_pick: Option<&'a dyn Scoring>,
        stream: Stream,
    ) -> Result<Run<'a>> {
        let mut run = Run {
            job: self,
            events: Events::replaying(changes, trace.window()),
            pool: Pool::new(&self.roster, Clock::of_trace(trace), self.hosts, own_pick, stream.child(0)),
            rngs: [0, 1].map(|delay| stream.child(1).rng(delay)),
            phase: Phase::Waiting,
            since: 0.0,
            stint: 0,
            held: 0,
            taken: Vec::new(),
            work_left: self.work,
            may_grow_at: None,
            time: TimeUse::default(),
            shrunk: 0.0,
            unseen: 0,
            log: Log::with_room(changes.len().saturating_sub(self.roster.hosts) / 2 + 2),
            progress: Vec::new(),
        };
        self.progress_at.iter().for_each(|&time| run.events.schedule(time, Step::ProgressIsDue));
        run.until(trace.window().length()).map(|()| run)
    }
}

impl Run<'_> {
    fn until(&mut self, end: f64) -> Result<()> {
        while let Some(event) = self.events.next(end)? {
            let now = self.events.now();
            match event {
                Event::Step(Step::FailureIsDetected) => drop(self.turn_to(Phase::Waiting, now, false)),
                Event::Step(Step::WorkIsDone(stint)) if stint == self.stint => {
                    self.turn_to(Phase::Finished, now, true);
                    self.log.note(Happening::Finish, now, 0.0);
                    return Ok(());
                }
                Event::Step(Step::CheckpointIsSafe(stint)) if stint == self.stint => self.may_grow_at = Some(now),
                Event::Step(Step::ProgressIsDue) => self.note_progress(now),
                Event::Host(host, turn) => self.meet(host, turn, now),
                Event::HoldEnds(host) => self.pool.refresh(host, now),
                Event::Decide if self.phase == Phase::Waiting => self.try_to_start(now)?,
                Event::Decide if self.held < self.job.nodes => self.try_to_grow(now)?,
                Event::Step(_) | Event::Arrival(_) | Event::Decide => {}
            }
        }
        self.turn_to(Phase::Waiting, end, true);
        Ok(())
    }

    fn meet(&mut self, host: u32, turn: Turn, now: f64) {
        self.pool.apply(host, turn, &mut self.events);
        if self.pool.holder(host).is_none() {
            return;
        }
        self.held -= self.pool.release(host, now);
        if matches!(self.phase, Phase::Running { .. }) {
            let detect = self.job.recovery.detect.draw(&mut self.rngs[0]);
            let lost = self.turn_to(if detect > 0.0 { Phase::Detecting } else { Phase::Waiting }, now, false);
            self.log.note(Happening::Interruption, now, lost);
            self.log.culprits.push(host);
            self.unseen += usize::from(turn == Turn::Vanishes);
            if detect > 0.0 {
                self.events.schedule(now + detect, Step::FailureIsDetected);
            }
        }
    }

    /// Takes hosts until it holds `nodes`, if it can get to at least `least`.
    fn fill(&mut self, least: usize, now: f64) -> Result<bool> {
        let [least, most] = [least, self.job.nodes].map(|nodes| nodes.saturating_sub(self.held));
        let about = || Record::new().with("needed", Value::count(most));
        self.taken.clear();
        let hosts = self.pool.take(Wanted { least, most, holder: 0 }, now, about, &mut self.taken)?;
        self.held += hosts.unwrap_or(0);
        Ok(hosts.is_some())
    }

    fn try_to_start(&mut self, now: f64) -> Result<()> {
        if self.fill(self.job.min_nodes.unwrap_or(self.job.nodes), now)? {
            self.start(self.log.is_empty().then_some(Happening::Start), now);
        }
        Ok(())
    }

    /// Growing costs a restart, so an elastic job does it only at a checkpoint, and only to its full size.
    fn try_to_grow(&mut self, now: f64) -> Result<()> {
        let Phase::Running { restart, .. } = self.phase else { return Ok(()) };
        if self.may_grow_at.take_if(|&mut time| time == now).is_some() && self.fill(self.job.nodes, now)? {
            self.start(Some(Happening::Growth), now);
        } else if self.may_grow_at.is_none() && self.held + self.pool.free_hosts() >= self.job.nodes {
            let began = self.since + restart;
            let time = (began + self.job.recovery.checkpoints.next_safe(now - began)).max(now.next_up());
            self.may_grow_at = Some(time);
            self.events.schedule(time, Step::CheckpointIsSafe(self.stint));
        }
        Ok(())
    }

    /// `what` is `None` after an interruption.
    fn start(&mut self, what: Option<Happening>, now: f64) {
        let recovery = &self.job.recovery;
        let restart = if self.log.is_empty() { 0.0 } else { recovery.restart.draw(&mut self.rngs[1]) };
        let pace = (self.held as f64 / self.job.nodes as f64).min(1.0);
        let lost = self.turn_to(Phase::Running { restart, pace }, now, false);
        if let Some(what) = what {
            self.log.note(what, now, lost);
        }
        self.log.resume(now, self.held);
        let end = now + restart + recovery.checkpoints.length(self.work_left / pace);
        self.events.schedule(end, Step::WorkIsDone(self.stint));
    }

    /// Accounts for the phase that ends, and returns the seconds that it lost.
    #[inline(always)]
    fn turn_to(&mut self, next: Phase, now: f64, keeps_unsaved: bool) -> f64 {
        let (phase, since) = (std::mem::replace(&mut self.phase, next), std::mem::replace(&mut self.since, now));
        (self.stint, self.may_grow_at) = (self.stint + 1, None);
        let Phase::Running { restart, pace } = phase else {
            *(if phase == Phase::Detecting { &mut self.time.detecting } else { &mut self.time.waiting }) += now - since;
            self.pool.waste(None, [since, now]);
            return 0.0;
        };
        let stint =
            Stint::new(self.job.recovery.checkpoints, [since, now], restart, self.work_left / pace, keeps_unsaved);
        self.work_left -= stint.kept() * pace;
        self.shrunk += stint.kept() * (1.0 - pace);
        self.time.add(&stint, 1.0, pace);
        stint.wasted().into_iter().for_each(|span| self.pool.waste(None, span));
        stint.lost()
    }

    /// The accounts as they would be if the trace ended now.
    #[cold]
    fn note_progress(&mut self, now: f64) {
        let mut time = self.time;
        match self.phase {
            Phase::Running { restart, pace } => {
                let (checkpoints, work) = (self.job.recovery.checkpoints, self.work_left / pace);
                time.add(&Stint::new(checkpoints, [self.since, now], restart, work, true), 1.0, pace);
            }
            Phase::Detecting => time.detecting += now - self.since,
            Phase::Waiting | Phase::Finished => time.waiting += now - self.since,
        }
        let row = Record::new().with("time", self.pool.clock.value(now));
        let row = time.record().iter().fold(row, |row, (name, seconds)| row.with(name, seconds.clone()));
        let row = row.with("interruptions", Value::count(self.log.culprits.len()));
        self.progress.push(row.with("held_out", Value::seconds(self.pool.time_held_out(now))));
    }

    fn result(self) -> Result<(Record, Log)> {
        let (interruptions, unseen) = (self.log.culprits.len(), self.unseen);
        if self.log.is_empty() {
            warn("the job never started, since it could never have enough hosts at once");
        } else if unseen > 0 {
            warn(format!(
                "{} of the {} came from a host whose state became unknown, and not from a failure",
                words::grouped(&unseen.to_string()),
                words::count(interruptions, "interruption")
            ));
        }
        let time = self.time.record();
        let result = Record::new()
            .with("elapsed", Value::seconds(self.since))
            .with("finished", self.phase == Phase::Finished)
            .with("interruptions", Value::count(interruptions))
            .with("goodput", Value::measured(self.time.useful / self.since, Unit::Share))
            .with(
                "time",
                if self.job.min_nodes.is_some() { time.with("shrunk", Value::seconds(self.shrunk)) } else { time },
            );
        let result = if self.job.progress_at.is_empty() {
            result
        } else {
            result.with("progress", Table::from_rows(&self.progress))
        };
        let timeline = self.pool.timeline(self.since)?;
        Ok((timeline.into_iter().fold(result, |result, table| result.with("timeline", table)), self.log))
    }
}
