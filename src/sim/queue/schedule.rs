//! Which waiting jobs to start. It knows only their estimates, and how many hosts are free.

use std::collections::VecDeque;

use super::plan::Plan;
use super::running::{Reservation, Running, RunningJob, planned_length};
use crate::context::{Result, interrupt};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backfilling {
    None,
    Easy,
    Conservative,
}

#[derive(Debug, Clone, Copy)]
pub struct Waiting {
    /// Jobs are numbered in order of arrival.
    pub job: u32,
    pub hosts: u32,
    /// By its estimate, with its restart and its saves.
    pub length: f64,
    /// The start that conservative backfilling has reserved, or infinity.
    pub reserved: f64,
}

impl Waiting {
    pub fn new(job: usize, hosts: u32, length: f64) -> Self {
        Self { job: job as u32, hosts, length: planned_length(length), reserved: f64::INFINITY }
    }
}

/// What has happened to the plan since the scheduler last ran, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Upset {
    Nothing,
    /// Hosts are free sooner than planned, so reservations can move forward.
    Gain,
    /// Reservations may no longer hold, and are made afresh.
    Loss,
}

pub struct Schedule {
    backfilling: Backfilling,
    pub waiting: VecDeque<Waiting>,
    running: Running,
    plan: Plan,
    /// The jobs that had no reservation before conservative backfilling last ran.
    pub promised: Vec<Waiting>,
    upset: Upset,
    /// Under EASY, if nothing but arrivals has happened since it last ran: the reservation, and how many jobs it
    /// passed over. They cannot start now either.
    settled: Option<(Reservation, usize)>,
}

impl Schedule {
    pub fn new(backfilling: Backfilling, free: u32) -> Self {
        let (waiting, running, promised, plan) = (VecDeque::new(), Running::new(free), Vec::new(), Plan::default());
        Self { backfilling, waiting, running, plan, promised, upset: Upset::Loss, settled: None }
    }

    pub fn add(&mut self, job: Waiting) {
        self.waiting.push_back(job);
    }

    /// A job that was interrupted goes ahead of those that arrived after it.
    pub fn put_back(&mut self, job: Waiting) {
        self.waiting.insert(self.waiting.partition_point(|ahead| ahead.job < job.job), job);
        self.upset = Upset::Loss;
    }

    /// `order` has the present position of each waiting job, from the new first to the new last.
    pub fn reorder(&mut self, order: &[usize]) {
        self.waiting = order.iter().map(|&at| self.waiting[at]).collect();
        self.upset = Upset::Loss;
    }

    pub fn free(&self) -> u32 {
        self.running.free
    }

    pub fn set_free(&mut self, free: u32) {
        if free != self.running.free {
            self.upset = self.upset.max(if free < self.running.free { Upset::Loss } else { Upset::Gain });
            self.running.free = free;
        }
    }

    #[inline(always)]
    pub fn release(&mut self, job: u32, now: f64) {
        let RunningJob { expected_end, .. } = self.running.release(job);
        self.settled = None;
        if now < expected_end {
            self.upset = self.upset.max(Upset::Gain);
        }
    }

    /// A running job has lost a host, and keeps the others until `new_end`.
    pub fn lose_host(&mut self, job: u32, new_end: f64) {
        let hosts = self.running.release(job).hosts - 1;
        // The lost host is not free.
        self.running.free -= 1;
        self.running.hold(job, hosts, new_end);
        self.upset = Upset::Loss;
    }

    /// Takes the jobs that start now out of the queue, and adds them to `started`.
    #[inline(always)]
    pub fn start_jobs(&mut self, now: f64, started: &mut Vec<Waiting>) -> Result<()> {
        if self.backfilling == Backfilling::Conservative {
            return self.start_reserved(now, started);
        }
        let is_unchanged = std::mem::replace(&mut self.upset, Upset::Nothing) == Upset::Nothing;
        if !is_unchanged || self.settled.is_none() {
            self.settled = self.start_in_order(now, started);
        }
        if let Some((reservation, passed)) = self.settled {
            self.settled = Some(self.backfill(reservation, passed, now, started));
        }
        Ok(())
    }

    #[inline(always)]
    fn start(&mut self, at: usize, now: f64, started: &mut Vec<Waiting>) {
        if let Some(job) = if at == 0 { self.waiting.pop_front() } else { self.waiting.remove(at) } {
            self.running.hold(job.job, job.hosts, now + job.length);
            started.push(job);
        }
    }

    /// Starts jobs until one does not fit. Under EASY, it returns that one's reservation and the position after it.
    #[inline(always)]
    fn start_in_order(&mut self, now: f64, started: &mut Vec<Waiting>) -> Option<(Reservation, usize)> {
        let mut at = 0;
        loop {
            let hosts = self.waiting.get(at)?.hosts;
            if hosts <= self.running.free {
                self.start(at, now, started);
            } else if self.backfilling == Backfilling::None || self.running.free == 0 || at + 1 == self.waiting.len() {
                return None;
            } else if let Some(reservation) = self.running.reservation_for(hosts) {
                return Some((reservation, at + 1));
            } else {
                at += 1;
            }
        }
    }

    #[inline(always)]
    fn backfill(
        &mut self,
        mut reservation: Reservation,
        mut at: usize,
        now: f64,
        started: &mut Vec<Waiting>,
    ) -> (Reservation, usize) {
        while self.running.free > 0 {
            let free = self.running.free;
            let may_start = |job: &Waiting| reservation.admits(job.hosts, now + job.length, free);
            let Some(ahead) = self.waiting.range(at..).position(may_start) else { break };
            at += ahead;
            self.start(at, now, started);
        }
        (reservation, self.waiting.len())
    }

    fn start_reserved(&mut self, now: f64, started: &mut Vec<Waiting>) -> Result<()> {
        self.make_reservations(now)?;
        started.extend(self.waiting.iter().filter(|job| job.reserved <= now));
        self.waiting.retain(|job| job.reserved > now);
        started.iter().for_each(|job| self.running.hold(job.job, job.hosts, now + job.length));
        Ok(())
    }

    fn make_reservations(&mut self, now: f64) -> Result<()> {
        let upset = std::mem::replace(&mut self.upset, Upset::Nothing);
        let (plan, waiting) = (&mut self.plan, self.waiting.make_contiguous());
        let place = |plan: &mut Plan, job: &mut Waiting| {
            job.reserved = plan.earliest(job.hosts, job.length);
            plan.reserve(job.reserved, job.length, job.hosts as i64);
        };
        if upset == Upset::Nothing {
            plan.advance(now);
        } else {
            *plan = Plan::new(now, self.running.free, self.running.ends());
        }
        if upset == Upset::Loss {
            waiting.iter_mut().for_each(|job| job.reserved = f64::INFINITY);
        } else if upset == Upset::Gain {
            waiting.iter().for_each(|job| plan.reserve(job.reserved, job.length, job.hosts as i64));
            let mut by_start = Vec::from_iter(waiting.iter_mut().filter(|job| job.reserved.is_finite()));
            by_start.sort_by(|a, b| a.reserved.total_cmp(&b.reserved));
            // Each job can have its old place back, so none moves to a later one.
            for job in by_start {
                plan.reserve(job.reserved, job.length, -(job.hosts as i64));
                place(plan, job);
            }
        }
        self.promised.clear();
        for job in waiting.iter_mut().filter(|job| job.reserved.is_infinite()) {
            place(plan, job);
            self.promised.push(*job);
        }
        interrupt::check()
    }
}
