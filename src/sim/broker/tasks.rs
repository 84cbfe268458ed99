//! One cluster's tasks on the event core, where they can be placed by a rule, saved, moved and copied.

use std::collections::{BTreeSet, VecDeque};

use super::attempts::{Ending, PastAttempt};
use super::service::{AfterOutage, Copying, Served, TaskRules};
use super::workload::Workload;
use crate::context::{Result, ensure};
use crate::data::{Record, Unit, Value, Vector, check_size, readable};
use crate::sim::availability::Turn;
use crate::sim::events::{Event, Events};
use crate::sim::pool::{Pool, Wanted};
use crate::sim::recovery::Spent;
use crate::sim::scoring::{Scoring, best_first};
use crate::stats::Rng;

/// Of one task, or of all the tasks on a hundred nodes.
const MOST_FAILURES_IN_A_ROW: usize = 100_000;
const MOST_REFUSALS: u32 = 100_000;
const MOST_ATTEMPTS: usize = 20_000_000;

#[derive(Debug, Clone, Copy)]
pub enum Step {
    /// On this node. It is void unless the node has had just this many stops.
    AttemptEnds(u32, u32),
    /// Of the task in this slot.
    FailureIsDetected(u32),
}

struct OwnJob {
    number: usize,
    served: Served,
    queued_tasks: u64,
}

#[derive(Debug, Clone, Copy)]
struct Queued {
    /// Its position among this cluster's jobs.
    job: u32,
    number: u32,
    work: f64,
    /// Of a task that has come back.
    slot: Option<u32>,
}

#[derive(Debug)]
struct Task {
    about: Queued,
    began: f64,
    saved: f64,
    /// By all its attempts that have ended.
    done: f64,
    nodes: Vec<u32>,
    /// Attempts that have failed, but still count as copies.
    undetected: usize,
    failures: usize,
    is_finished: bool,
    /// Its count of copies in `copyable`, if it is there.
    listed_with: Option<usize>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Attempt {
    slot: u32,
    is_copy: bool,
    began: f64,
    /// `None` while its node is down.
    running_since: Option<f64>,
    /// The work that was left when it began, and when it last started running.
    owed: f64,
    left: f64,
    stops: u32,
}

pub struct Tasks<'a> {
    cluster: usize,
    after_outage: AfterOutage,
    rules: &'a TaskRules,
    own_copying: Option<&'a dyn Scoring>,
    events: Events<'a, Step>,
    pub pool: Pool<'a>,
    rng: Rng,
    last_arrival: f64,
    jobs: Vec<OwnJob>,
    queue: VecDeque<Queued>,
    /// The jobs that have a task in the queue, and the work of those tasks.
    pub queued_jobs: usize,
    pub backlog: f64,
    tasks: Vec<Task>,
    free_slots: Vec<u32>,
    /// The tasks that may have another copy: their copies, job, number and slot.
    copyable: BTreeSet<(usize, u32, u32, u32)>,
    /// By node.
    attempts: Vec<Attempt>,
    unfinished: u64,
    /// Decisions in a row at which the rule took no node, while no task was under way.
    refusals: u32,
    /// Failures since any task last finished or saved.
    fruitless: usize,
    taken: Vec<u32>,
    pub past: Vec<PastAttempt>,
}

impl<'a> Tasks<'a> {
    pub fn new(
        cluster: usize,
        (after_outage, rules): (AfterOutage, &'a TaskRules),
        own_copying: Option<&'a dyn Scoring>,
        events: Events<'a, Step>,
        pool: Pool<'a>,
        rng: Rng,
    ) -> Self {
        Self {
            attempts: vec![Attempt::default(); pool.roster.hosts],
            cluster,
            after_outage,
            rules,
            own_copying,
            events,
            pool,
            rng,
            last_arrival: 0.0,
            jobs: Vec::new(),
            queue: VecDeque::new(),
            queued_jobs: 0,
            backlog: 0.0,
            tasks: Vec::new(),
            free_slots: Vec::new(),
            copyable: BTreeSet::new(),
            unfinished: 0,
            refusals: 0,
            fruitless: 0,
            taken: Vec::new(),
            past: Vec::new(),
        }
    }

    /// Runs up to the arrival of a job, which may or may not come here.
    pub fn advance(&mut self, until: f64) -> Result<()> {
        // Nodes were kept from copying at the instant of the last arrival, in case a new task needed them.
        if !self.copyable.is_empty() && self.last_arrival < until {
            self.events.decide_at(self.last_arrival);
        }
        self.last_arrival = until;
        while let Some(event) = self.events.next(until)? {
            self.handle(event, until)?;
        }
        Ok(())
    }

    /// Takes the job of this number, which arrives now.
    pub fn add(&mut self, workload: &Workload, number: usize) -> Result<()> {
        let (job, position) = (&workload.jobs[number], self.jobs.len() as u32);
        let served = Served { dispatch: [f64::INFINITY, job.arrival], finish: job.arrival, ..Served::default() };
        self.jobs.push(OwnJob { number, served, queued_tasks: job.tasks });
        let mut count = 0;
        let work = workload.each_task(job, |work| {
            ensure!(work.is_finite(), "a task's run time overflows");
            self.queue.push_back(Queued { job: position, number: count, work, slot: None });
            count += 1;
            Ok(())
        })?;
        self.jobs[position as usize].served.work = work;
        (self.queued_jobs, self.backlog) = (self.queued_jobs + 1, self.backlog + work);
        self.unfinished += job.tasks;
        self.events.decide_at(job.arrival);
        Ok(())
    }

    /// Runs until every job is done, and returns what became of each.
    pub fn finish(&mut self) -> Result<Vec<Served>> {
        self.events.decide_at(self.last_arrival);
        while self.unfinished > 0 {
            let event = self.events.next(f64::INFINITY)?;
            ensure!(
                event.is_some(),
                "the run cannot end, since `pick` leaves out every node of cluster {}",
                self.cluster
            );
            event.map_or(Ok(()), |event| self.handle(event, f64::INFINITY))?;
        }
        Ok(self.jobs.iter().map(|job| job.served).collect())
    }

    fn handle(&mut self, event: Event<Step>, next_arrival: f64) -> Result<()> {
        let now = self.events.now();
        match event {
            Event::Step(Step::AttemptEnds(node, stops)) if self.attempts[node as usize].stops == stops => {
                self.complete(node, now)
            }
            Event::Step(Step::FailureIsDetected(slot)) => {
                self.detect(slot);
                Ok(())
            }
            Event::Host(host, turn) => self.meet(host, turn, now),
            Event::Decide => {
                self.dispatch(now)?;
                let may_copy = self.queue.is_empty() && now < next_arrival && !self.copyable.is_empty();
                if may_copy && self.pool.free_hosts() > 0 { self.copy(now) } else { Ok(()) }
            }
            Event::Step(_) | Event::HoldEnds(_) | Event::Arrival(_) => Ok(()),
        }
    }

    fn take_node(&mut self, task: Queued, left: f64, now: f64) -> Result<Option<u32>> {
        let job = self.jobs[task.job as usize].number;
        let about = || {
            let about = Record::new().with("work", Value::seconds(left)).with("job", Value::count(job));
            about.with("cluster", Value::count(self.cluster))
        };
        self.pool.take(Wanted { least: 1, most: 1, holder: 0 }, now, about, &mut self.taken)?;
        Ok(self.taken.pop())
    }

    fn dispatch(&mut self, now: f64) -> Result<()> {
        while let Some(&next) = self.queue.front() {
            let left = next.work - next.slot.map_or(0.0, |slot| self.tasks[slot as usize].saved);
            let Some(node) = self.take_node(next, left, now)? else {
                let is_stuck = self.pool.free_hosts() > 0 && self.unfinished == self.queue.len() as u64;
                self.refusals = if is_stuck { self.refusals + 1 } else { self.refusals };
                ensure!(
                    self.refusals < MOST_REFUSALS,
                    PastLimit,
                    "the run cannot end, since `pick` left out every node of cluster {} 100,000 times in a row",
                    self.cluster
                );
                return Ok(());
            };
            self.queue.pop_front();
            let job = &mut self.jobs[next.job as usize];
            job.queued_tasks -= 1;
            self.queued_jobs -= usize::from(job.queued_tasks == 0);
            self.backlog = if self.queue.is_empty() { 0.0 } else { (self.backlog - left).max(0.0) };
            if next.slot.is_none() {
                job.served.dispatch = [job.served.dispatch[0].min(now), now];
            }
            let slot = next.slot.unwrap_or_else(|| self.open(next, now));
            self.refusals = 0;
            self.begin(slot, node, false, now)?;
        }
        Ok(())
    }

    /// Finds a slot for a task that starts for the first time.
    fn open(&mut self, about: Queued, began: f64) -> u32 {
        let (saved, done, nodes) = (0.0, 0.0, Vec::new());
        let task = Task {
            about,
            began,
            saved,
            done,
            nodes,
            undetected: 0,
            failures: 0,
            is_finished: false,
            listed_with: None,
        };
        let Some(slot) = self.free_slots.pop() else {
            self.tasks.push(task);
            return self.tasks.len() as u32 - 1;
        };
        self.tasks[slot as usize] = task;
        slot
    }

    fn copy(&mut self, now: f64) -> Result<()> {
        let Some(rule) = self.own_copying else {
            while let Some(&(.., slot)) = self.copyable.first() {
                if !self.try_copy(slot, now)? {
                    break;
                }
            }
            return Ok(());
        };
        let slots = Vec::from_iter(self.copyable.iter().map(|&(.., slot)| slot));
        let scores = rule.scores(self.view_of(&slots, now), slots.len(), Value::seconds(now))?;
        let mut has_copied = false;
        for at in best_first(&scores) {
            if self.pool.free_hosts() == 0 {
                return Ok(());
            }
            has_copied |= self.try_copy(slots[at], now)?;
        }
        if has_copied {
            self.events.decide_at(now);
        }
        Ok(())
    }

    /// A copy starts from the latest checkpoint of any other.
    fn try_copy(&mut self, slot: u32, now: f64) -> Result<bool> {
        let task = &self.tasks[slot as usize];
        let saved_by = |&node: &u32| task.about.work - self.attempts[node as usize].owed + self.spent(node, now).saved;
        let saved = task.nodes.iter().map(saved_by).fold(task.saved, f64::max);
        let (about, saved) = (task.about, if self.rules.checkpoints.are_taken() { saved } else { 0.0 });
        let Some(node) = self.take_node(about, about.work - saved, now)? else { return Ok(false) };
        self.tasks[slot as usize].saved = saved;
        self.begin(slot, node, true, now).map(|()| true)
    }

    fn view_of(&self, slots: &[u32], now: f64) -> Record {
        let tasks = || slots.iter().map(|&slot| &self.tasks[slot as usize]);
        let column = |unit, read: &dyn Fn(&Task) -> f64| Vector::new(tasks().map(read).collect(), unit);
        let best_speed = |task: &Task| task.nodes.iter().map(|&node| self.pool.roster.speed(node)).fold(0.0, f64::max);
        Record::new()
            .with("time", Value::seconds(now))
            .with("idle", Value::count(self.pool.free_hosts()))
            .with("job", column(Unit::Integer, &|task| self.jobs[task.about.job as usize].number as f64))
            .with("work", column(Unit::Seconds, &|task| task.about.work))
            .with("age", column(Unit::Seconds, &|task| now - task.began))
            .with("copies", column(Unit::Count, &|task| (task.nodes.len() + task.undetected) as f64))
            .with("speed", column(Unit::Plain, &best_speed))
            .with("stalled", Value::Mask(tasks().map(|task| self.is_stalled(task)).collect()))
    }

    fn is_stalled(&self, task: &Task) -> bool {
        task.undetected == 0 && task.nodes.iter().all(|&node| self.attempts[node as usize].running_since.is_none())
    }

    /// Keeps `copyable` true to the task, and frees the slot of one that nothing refers to any more.
    fn relist(&mut self, slot: u32) {
        let task = &self.tasks[slot as usize];
        let copies = task.nodes.len() + task.undetected;
        let is_wanted = self.rules.copying == Copying::FewestCopies || self.is_stalled(task);
        let listing = (!task.is_finished && (1..self.rules.replicas).contains(&copies) && is_wanted).then_some(copies);
        let key = |copies| (copies, task.about.job, task.about.number, slot);
        if listing != task.listed_with {
            task.listed_with.map(|copies| self.copyable.remove(&key(copies)));
            self.copyable.extend(listing.map(key));
        }
        if task.is_finished && copies == 0 {
            self.free_slots.push(slot);
        }
        self.tasks[slot as usize].listed_with = listing;
    }

    fn begin(&mut self, slot: u32, node: u32, is_copy: bool, now: f64) -> Result<()> {
        let (task, attempt) = (&mut self.tasks[slot as usize], &mut self.attempts[node as usize]);
        let owed = task.about.work - task.saved;
        *attempt = Attempt { slot, is_copy, began: now, running_since: None, owed, left: owed, stops: attempt.stops };
        task.nodes.push(node);
        self.run(node, now)
    }

    fn run(&mut self, node: u32, now: f64) -> Result<()> {
        let (attempt, speed) = (&mut self.attempts[node as usize], self.pool.roster.speed(node));
        attempt.running_since = Some(now);
        let end = now + self.rules.checkpoints.at_speed(speed).length(attempt.left / speed);
        ensure!(end.is_finite(), "a task's run time overflows");
        self.events.schedule(end, Step::AttemptEnds(node, attempt.stops));
        let slot = attempt.slot;
        self.relist(slot);
        Ok(())
    }

    /// Since the attempt last started running, in seconds of work, but for `saved_after`.
    fn spent(&self, node: u32, now: f64) -> Spent {
        let (attempt, speed) = (&self.attempts[node as usize], self.pool.roster.speed(node));
        let running = attempt.running_since.map_or(0.0, |since| now - since);
        let spent = self.rules.checkpoints.at_speed(speed).spent(running, attempt.left / speed);
        Spent { saved: speed * spent.saved, unsaved: speed * spent.unsaved, saving: speed * spent.saving, ..spent }
    }

    fn stop(&mut self, node: u32) {
        let attempt = &mut self.attempts[node as usize];
        (attempt.running_since, attempt.stops) = (None, attempt.stops.wrapping_add(1));
    }

    /// Accounts for an attempt that ends. Its node stays with the task.
    fn close(&mut self, node: u32, ending: Ending, now: f64) -> Result<()> {
        let (attempt, spent) = (self.attempts[node as usize], self.spent(node, now));
        let task = &mut self.tasks[attempt.slot as usize];
        let partly = attempt.owed - attempt.left + spent.saved + spent.unsaved;
        let work = if ending == Ending::Finished { attempt.owed } else { partly };
        task.done += work;
        task.saved = task.saved.max(task.about.work - attempt.owed + spent.saved);
        let job = &mut self.jobs[task.about.job as usize];
        if !attempt.is_copy {
            job.served.lost += spent.saving + if ending == Ending::Failed { spent.unsaved } else { 0.0 };
        }
        match ending {
            Ending::Finished => {}
            Ending::Failed => self.pool.waste(Some(node), [attempt.began + spent.saved_after, now]),
            Ending::Cancelled => self.pool.waste(Some(node), [attempt.began, now]),
        }
        if self.rules.keeps_attempts {
            check_size(self.past.len() as f64, MOST_ATTEMPTS, "attempts in a table")?;
            let (job, task, span) = (job.number, task.about.number.into(), [attempt.began, now]);
            let (cluster, is_copy) = (self.cluster, attempt.is_copy);
            self.past.push(PastAttempt { job, task, cluster, node, is_copy, span, work, ending });
        }
        self.stop(node);
        Ok(())
    }

    fn complete(&mut self, winner: u32, now: f64) -> Result<()> {
        let slot = self.attempts[winner as usize].slot;
        for node in std::mem::take(&mut self.tasks[slot as usize].nodes) {
            // A copy that waits to start over has been closed already.
            if self.after_outage == AfterOutage::Resume || self.attempts[node as usize].running_since.is_some() {
                self.close(node, if node == winner { Ending::Finished } else { Ending::Cancelled }, now)?;
            }
            self.pool.release(node, now);
        }
        let task = &mut self.tasks[slot as usize];
        let served = &mut self.jobs[task.about.job as usize].served;
        (served.finish, served.wasted) = (now, served.wasted + (task.done - task.about.work).max(0.0));
        (task.is_finished, self.unfinished, self.fruitless) = (true, self.unfinished - 1, 0);
        self.relist(slot);
        Ok(())
    }

    fn meet(&mut self, node: u32, turn: Turn, now: f64) -> Result<()> {
        self.pool.apply(node, turn, &mut self.events);
        if self.pool.holder(node).is_none() {
            return Ok(());
        }
        let slot = self.attempts[node as usize].slot;
        if turn.is_up() {
            if self.after_outage == AfterOutage::Restart {
                let (task, attempt) = (&self.tasks[slot as usize], &mut self.attempts[node as usize]);
                let owed = task.about.work - task.saved;
                (attempt.began, attempt.owed, attempt.left) = (now, owed, owed);
            }
            return self.run(node, now);
        }
        if self.after_outage == AfterOutage::Resume {
            let done = self.spent(node, now).unsaved;
            let left = &mut self.attempts[node as usize].left;
            *left = (*left - done).max(0.0);
            self.stop(node);
        } else {
            self.fail(node, now)?;
        }
        self.relist(slot);
        Ok(())
    }

    fn fail(&mut self, node: u32, now: f64) -> Result<()> {
        let slot = self.attempts[node as usize].slot;
        let saved_before = self.tasks[slot as usize].saved;
        self.close(node, Ending::Failed, now)?;
        let task = &mut self.tasks[slot as usize];
        (task.failures, self.fruitless) =
            if task.saved > saved_before { (0, 0) } else { (task.failures + 1, self.fruitless + 1) };
        ensure!(
            task.failures.max(self.fruitless / (1 + self.attempts.len() / 100)) < MOST_FAILURES_IN_A_ROW,
            PastLimit,
            "the run cannot end, since a task of {} keeps failing and uptimes are too short for it; let it save more \
             often with `every` and `cost`",
            readable::duration(task.about.work)
        );
        if self.after_outage == AfterOutage::Migrate {
            task.nodes.retain(|&other| other != node);
            task.undetected += 1;
            self.pool.release(node, now);
            self.events.schedule(now + self.rules.detect.draw(&mut self.rng), Step::FailureIsDetected(slot));
        }
        Ok(())
    }

    fn detect(&mut self, slot: u32) {
        let task = &mut self.tasks[slot as usize];
        task.undetected -= 1;
        if !task.is_finished && task.undetected == 0 && task.nodes.is_empty() {
            self.queue.push_front(Queued { slot: Some(slot), ..task.about });
            let job = &mut self.jobs[task.about.job as usize];
            self.queued_jobs += usize::from(job.queued_tasks == 0);
            job.queued_tasks += 1;
            self.backlog += task.about.work - task.saved;
        }
        self.relist(slot);
    }
}
