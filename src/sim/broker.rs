//! A broker that routes each job, whole, to one of several clusters.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use rand::RngExt;
use rayon::prelude::*;

use super::behaviour::check_failures;
use super::policy::Soonest;
use super::scheduler::{Scheduler, Served};
use super::steady_state::{BrokerRun, Spread};
use super::{BrokerPolicy, BrokerView, BuiltInPolicy, Cluster, Service, Workload};
use crate::context::progress::Progress;
use crate::context::{Result, ensure};
use crate::data::{Record, Unit, Value, Vector};
use crate::model::routing::optimal_split;
use crate::stats::{Stream, describe};

const FEWEST_JOBS: usize = 10;

pub enum Routing<'a> {
    /// Bernoulli and Billiard can be given their shares.
    BuiltIn(BuiltInPolicy, Option<Vec<f64>>),
    Custom(&'a mut dyn BrokerPolicy),
}

#[derive(Debug)]
pub struct Broker {
    pub clusters: Vec<Cluster>,
    pub workload: Workload,
    pub service: Service,
    /// Hosts and the policy each have a stream of their own, apart from the workload's.
    pub host_stream: Stream,
    pub policy_stream: Stream,
}

/// Each job's cluster and what became of it there.
type Outcomes = Vec<(usize, Served)>;

impl Broker {
    pub fn simulate(&self, routing: Routing, level: f64) -> Result<Record> {
        ensure!(!self.clusters.is_empty(), "there must be at least one cluster");
        ensure!(self.workload.jobs.len() >= FEWEST_JOBS, "it needs at least {FEWEST_JOBS} jobs");
        if self.service != Service::Fluid {
            check_failures(self.expected_failures())?;
        }
        let (outcomes, spread) = match routing {
            Routing::Custom(policy) => (self.route_in_turn(policy)?, Spread::Unknown),
            Routing::BuiltIn(BuiltInPolicy::ShortestQueue, _) => {
                (self.route_in_turn(&mut Soonest { mean_runtime: None })?, Spread::Balanced)
            }
            Routing::BuiltIn(BuiltInPolicy::LeastWork, _) => {
                (self.route_in_turn(&mut Soonest { mean_runtime: Some(self.workload.mean_runtime) })?, Spread::Balanced)
            }
            Routing::BuiltIn(policy, given) => {
                let shares = given.map_or_else(|| self.shares(policy), Ok)?;
                ensure!(
                    shares.len() == self.clusters.len(),
                    "there are {} shares for {} clusters",
                    shares.len(),
                    self.clusters.len()
                );
                let routes = policy.blind_routes(&shares, self.workload.jobs.len(), &mut self.policy_stream.rng(0))?;
                (self.serve_apart(&routes)?, Spread::Shares(shares))
            }
        };
        self.result(&outcomes, spread, level)
    }

    /// Nodes fail while they work, and those that get any task are also followed while they wait.
    fn expected_failures(&self) -> f64 {
        let (workload, capacity) = (&self.workload, describe::sum(&self.capacities()));
        let tasks: f64 = workload.jobs.iter().map(|job| job.tasks as f64).sum();
        let of_cluster = |cluster: &Cluster| {
            let share = cluster.capacity() / capacity;
            let working = share * workload.jobs.len() as f64 * workload.mean_work;
            let waiting = cluster.capacity().min(share * tasks) * workload.span;
            // Tasks whose mean is infinite still end.
            let uptime = if working.is_finite() { working.max(waiting) } else { waiting };
            uptime * cluster.behaviour.failure_rate()
        };
        self.clusters.iter().map(of_cluster).sum()
    }

    fn capacities(&self) -> Vector {
        self.clusters.iter().map(Cluster::capacity).collect()
    }

    /// Beyond the total capacity no split is stable, and the clusters share by their size.
    fn shares(&self, policy: BuiltInPolicy) -> Result<Vec<f64>> {
        if matches!(policy, BuiltInPolicy::Random | BuiltInPolicy::RoundRobin) {
            return Ok(vec![1.0; self.clusters.len()]);
        }
        let (capacities, demand) = (self.capacities(), self.workload.arrival_rate * self.workload.mean_work);
        if demand < capacities.iter().sum() { optimal_split(&capacities, demand) } else { Ok(capacities.to_vec()) }
    }

    fn scheduler(&self, cluster: usize) -> Scheduler<'_> {
        // Aligned clusters share a starting point, so that sites cut from one trace still fail together.
        let phase = self.host_stream.rng(0).random();
        Scheduler::new(&self.clusters[cluster], self.service, self.host_stream.child(cluster), phase)
    }

    fn serve(&self, scheduler: &mut Scheduler, job: usize, progress: &Progress) -> Result<Served> {
        const BATCH: usize = 64;
        if job.is_multiple_of(BATCH) || self.workload.jobs[job].tasks > 1000 {
            progress.advance(if job.is_multiple_of(BATCH) { BATCH as u64 } else { 0 })?;
        }
        scheduler.serve(&self.workload, &self.workload.jobs[job]).map_err(|fault| fault.at(format_args!("job {job}")))
    }

    /// With the routes known, the clusters are independent and run in parallel.
    fn serve_apart(&self, routes: &[usize]) -> Result<Outcomes> {
        let progress = Progress::start("simulating jobs", routes.len() as u64);
        let mut own_jobs = vec![Vec::new(); self.clusters.len()];
        routes.iter().enumerate().for_each(|(job, &cluster)| own_jobs[cluster].push(job));
        let run = |(cluster, jobs): (usize, &Vec<usize>)| {
            let mut scheduler = self.scheduler(cluster);
            jobs.iter().map(|&job| self.serve(&mut scheduler, job, &progress)).collect::<Result<Vec<_>>>()
        };
        // The busiest cluster takes longest, so it starts first.
        let mut queue = Vec::from_iter(own_jobs.iter().enumerate());
        queue.sort_by_key(|(_, jobs)| std::cmp::Reverse(jobs.len()));
        let mut served: Vec<_> = queue.into_iter().par_bridge().map(|own| (own.0, run(own))).collect();
        served.sort_by_key(|(cluster, _)| *cluster);
        let mut served =
            served.into_iter().map(|(_, served)| served.map(Vec::into_iter)).collect::<Result<Vec<_>>>()?;
        Ok(routes.iter().map(|&cluster| (cluster, served[cluster].next().unwrap_or_default())).collect())
    }

    fn route_in_turn(&self, policy: &mut dyn BrokerPolicy) -> Result<Outcomes> {
        let progress = Progress::start("simulating jobs", self.workload.jobs.len() as u64);
        let mut schedulers: Vec<Scheduler> = (0..self.clusters.len()).map(|cluster| self.scheduler(cluster)).collect();
        let mut queues = vec![Queue::default(); self.clusters.len()];
        let (capacity, rng) = (self.capacities(), Arc::new(Mutex::new(self.policy_stream.rng(0))));
        let route = |(index, job): (usize, &super::workload::Job)| {
            queues.iter_mut().for_each(|queue| queue.advance(job.arrival));
            let of_queues = |unit, read: &dyn Fn(&Queue) -> f64| Vector::new(queues.iter().map(read).collect(), unit);
            let cluster = policy.choose(BrokerView {
                job: index,
                time: job.arrival,
                tasks: job.tasks,
                capacity: capacity.clone(),
                queued: of_queues(Unit::Count, &|queue| queue.waiting.len() as f64),
                backlog: of_queues(Unit::Seconds, &|queue| queue.backlog(job.arrival)),
                routed: of_queues(Unit::Count, &|queue| queue.routed),
                rng: rng.clone(),
            })?;
            let last = self.clusters.len() - 1;
            ensure!(
                cluster <= last,
                "the policy returned {cluster} for job {index}, not a cluster's index from 0 to {last}"
            );
            let served = self.serve(&mut schedulers[cluster], index, &progress)?;
            queues[cluster].add(served);
            Ok((cluster, served))
        };
        self.workload.jobs.iter().enumerate().map(route).collect()
    }

    fn result(&self, outcomes: &Outcomes, spread: Spread, level: f64) -> Result<Record> {
        let since_arrival = |instant: fn(&Served) -> f64| {
            Vector::new(
                outcomes
                    .iter()
                    .zip(&self.workload.jobs)
                    .map(|((_, served), job)| instant(served) - job.arrival)
                    .collect(),
                Unit::Seconds,
            )
        };
        let times = since_arrival(|served| served.finish);
        let (mut routed, mut taken) = (vec![0.0; self.clusters.len()], vec![0.0; self.clusters.len()]);
        for (cluster, served) in outcomes {
            routed[*cluster] += 1.0;
            taken[*cluster] += served.work + served.lost;
        }
        let (capacities, span) = (self.capacities(), self.workload.span);
        let load_of = |(&taken, capacity): (&f64, &f64)| if taken > 0.0 { taken / (capacity * span) } else { 0.0 };
        let load: Vec<f64> = taken.iter().zip(capacities.iter()).map(load_of).collect();

        let (clusters, workload, capacities) = (&self.clusters, &self.workload, &self.capacities());
        let run = BrokerRun { clusters, capacities, workload, service: self.service, outcomes, spread };
        let verdict = run.verdict(&times, &load, level)?;
        Ok(Record::new()
            .with("mean", Value::seconds(verdict.steady.mean))
            .with("ci", Vector::new(verdict.ci.unwrap_or([0.0, f64::INFINITY]).to_vec(), Unit::Seconds))
            .with("stable", verdict.is_stable)
            .with("too_short", verdict.is_stable && verdict.ci.is_none())
            .with("warm_up", Value::count(verdict.steady.warm_up))
            .with("batches", Value::count(verdict.steady.batches.len()))
            .with("times", times)
            .with("waits", since_arrival(|served| served.dispatch[0]))
            .with("routed", Vector::new(routed, Unit::Count))
            .with("capacity", capacities.clone())
            .with("load", Vector::new(load, Unit::Share)))
    }
}

/// The jobs of one cluster that still have a task in its queue.
#[derive(Debug, Clone, Default)]
struct Queue {
    waiting: VecDeque<Served>,
    work: f64,
    routed: f64,
}

impl Queue {
    fn add(&mut self, served: Served) {
        self.waiting.push_back(served);
        (self.work, self.routed) = (self.work + served.work, self.routed + 1.0);
    }

    fn advance(&mut self, now: f64) {
        while let Some(gone) = self.waiting.pop_front_if(|served| served.dispatch[1] <= now) {
            self.work = if self.waiting.is_empty() { 0.0 } else { self.work - gone.work };
        }
    }

    /// The job at the head is taken to leave the queue at an even pace, which under fluid service it does.
    fn backlog(&self, now: f64) -> f64 {
        let gone = |head: &Served| head.work * (now - head.dispatch[0]) / (head.dispatch[1] - head.dispatch[0]);
        (self.work - self.waiting.front().filter(|head| head.dispatch[0] < now).map_or(0.0, gone)).max(0.0)
    }
}
