//! A cluster as the broker sees it, on the fast path or on the event core.

use rand::RngExt;

use super::attempts::PastAttempt;
use super::fast_path::Scheduler;
use super::service::{Served, Service};
use super::tasks::Tasks;
use super::{Broker, Workload};
use crate::context::Result;
use crate::data::{Column, Table};
use crate::sim::OwnRules;
use crate::sim::behaviour::Nodes;
use crate::sim::events::Events;
use crate::sim::pool::{Clock, HostRules, Pool};

pub enum Site<'a> {
    Fast(Scheduler<'a>, Queue),
    /// With the cluster's number, if there are several.
    OnEvents(Box<Tasks<'a>>, Option<usize>),
}

pub struct Closed {
    /// In the order in which the jobs came.
    pub served: Vec<Served>,
    pub attempts: Vec<PastAttempt>,
    pub timeline: Option<Table>,
}

impl<'a> Site<'a> {
    pub fn new(broker: &'a Broker, index: usize, own: OwnRules<'a>) -> Self {
        // Aligned clusters share a starting point, so that sites cut from one trace still fail together.
        let phase = broker.host_stream.rng(0).random();
        let (cluster, stream) = (&broker.clusters[index], broker.host_stream.child(index));
        let (Service::Pinned(after_outage), Some(rules)) = (broker.service, &broker.tasks) else {
            return Self::Fast(Scheduler::new(cluster, broker.service, stream, phase), Queue::default());
        };
        let (nodes, uptimes) = Nodes::start(&cluster.behaviour, cluster.nodes, &mut stream.rng(0), phase);
        let (pick, keeps_timeline, draws) = (rules.pick, rules.keeps_timeline, broker.rule_stream.child(index));
        let hosts = HostRules { pick, breaks_ties_by_name: true, probation: 0.0, quarantine: None, keeps_timeline };
        let pool = Pool::new(&cluster.roster, Clock::FROM_ZERO, hosts, own.pick, draws.child(0));
        let events = Events::drawing(nodes, uptimes);
        let tasks = Tasks::new(index, (after_outage, rules), own.order, events, pool, draws.child(1).rng(0));
        Self::OnEvents(Box::new(tasks), (broker.clusters.len() > 1).then_some(index))
    }

    /// Runs up to the arrival of a job.
    pub fn advance(&mut self, now: f64) -> Result<()> {
        match self {
            Self::Fast(_, queue) => queue.advance(now),
            Self::OnEvents(tasks, _) => tasks.advance(now)?,
        }
        Ok(())
    }

    pub fn add(&mut self, workload: &Workload, job: usize) -> Result<()> {
        match self {
            Self::Fast(scheduler, queue) => {
                scheduler.serve(workload, &workload.jobs[job]).map(|served| queue.add(served))
            }
            Self::OnEvents(tasks, _) => tasks.add(workload, job),
        }
        .map_err(|fault| fault.at(format_args!("job {job}")))
    }

    /// The jobs that have a task in the queue.
    pub fn queued_jobs(&self) -> usize {
        match self {
            Self::Fast(_, queue) => queue.waiting().len(),
            Self::OnEvents(tasks, _) => tasks.queued_jobs,
        }
    }

    pub fn backlog(&self, now: f64) -> f64 {
        match self {
            Self::Fast(_, queue) => queue.backlog(now),
            Self::OnEvents(tasks, _) => tasks.backlog,
        }
    }

    /// Runs until its jobs are done.
    pub fn close(self) -> Result<Closed> {
        let (mut tasks, number) = match self {
            Self::Fast(_, queue) => return Ok(Closed { served: queue.all, attempts: Vec::new(), timeline: None }),
            Self::OnEvents(tasks, number) => (tasks, number),
        };
        let served = tasks.finish()?;
        let mut timeline = tasks.pool.timeline(served.iter().map(|job| job.finish).fold(0.0, f64::max))?;
        if let (Some(spells), Some(number)) = (&mut timeline, number) {
            let names = spells.column("host")?.cells().map(|host| format!("{number}:{}", host.plain_text()));
            *spells = spells.with_column("host", Column::texts(names))?;
        }
        Ok(Closed { served, attempts: tasks.past, timeline })
    }
}

/// The jobs of a cluster on the fast path, whose fates are known as they arrive.
#[derive(Debug, Default)]
pub struct Queue {
    all: Vec<Served>,
    /// How many have no task left in the queue, and the work of the rest.
    gone: usize,
    work: f64,
}

impl Queue {
    fn waiting(&self) -> &[Served] {
        &self.all[self.gone..]
    }

    fn add(&mut self, served: Served) {
        self.all.push(served);
        self.work += served.work;
    }

    fn advance(&mut self, now: f64) {
        while let Some(&head) = self.waiting().first().filter(|served| served.dispatch[1] <= now) {
            self.gone += 1;
            self.work = if self.waiting().is_empty() { 0.0 } else { self.work - head.work };
        }
    }

    /// The job at the head is taken to leave the queue at an even pace, which under fluid service it does.
    fn backlog(&self, now: f64) -> f64 {
        let gone = |head: &Served| head.work * (now - head.dispatch[0]) / (head.dispatch[1] - head.dispatch[0]);
        (self.work - self.waiting().first().filter(|head| head.dispatch[0] < now).map_or(0.0, gone)).max(0.0)
    }
}
