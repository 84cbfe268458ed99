//! Which waiting jobs to start. It knows only their estimates, and how many hosts are free.

use std::collections::VecDeque;

use super::plan::Plan;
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
    pub job: usize,
    pub hosts: usize,
    /// By its estimate, with its restart and its saves.
    pub length: f64,
    /// The start that conservative backfilling has reserved, or infinity.
    pub reserved: f64,
}

#[derive(Debug, Clone, Copy)]
struct Running {
    expected_end: f64,
    job: usize,
    hosts: usize,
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
    /// In order of expected end.
    running: Vec<Running>,
    pub free: usize,
    plan: Plan,
    upset: Upset,
    /// Under EASY, if nothing but arrivals has happened since it last ran: the reservation, and how many jobs it
    /// passed over. They cannot start now either.
    settled: Option<(Reservation, usize)>,
}

/// When the first job that does not fit could start, and the hosts that it would leave over.
#[derive(Debug, Clone, Copy)]
struct Reservation {
    start: f64,
    left_over: usize,
}

impl Schedule {
    pub fn new(backfilling: Backfilling, free: usize) -> Self {
        let (waiting, running) = (VecDeque::new(), Vec::new());
        Self { backfilling, waiting, running, free, plan: Plan::default(), upset: Upset::Loss, settled: None }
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

    pub fn set_free(&mut self, free: usize) {
        if free != self.free {
            self.upset = self.upset.max(if free < self.free { Upset::Loss } else { Upset::Gain });
            self.free = free;
        }
    }

    fn position(&self, expected_end: f64, job: usize) -> usize {
        // Times are at least 0, so their bits sort as they do.
        let key = |end: f64, job: usize| u128::from(end.to_bits()) << 64 | job as u128;
        self.running.partition_point(|other| key(other.expected_end, other.job) < key(expected_end, job))
    }

    fn hold(&mut self, job: usize, hosts: usize, expected_end: f64) {
        self.running.insert(self.position(expected_end, job), Running { expected_end, job, hosts });
        self.free -= hosts;
    }

    pub fn release(&mut self, job: usize, expected_end: f64, now: f64) {
        self.free += self.running.remove(self.position(expected_end, job)).hosts;
        self.settled = None;
        if now < expected_end {
            self.upset = self.upset.max(Upset::Gain);
        }
    }

    /// A running job has lost a host, and keeps the others until `new_end`.
    pub fn lose_host(&mut self, job: usize, expected_end: f64, new_end: f64) {
        let hosts = self.running.remove(self.position(expected_end, job)).hosts - 1;
        self.free += hosts;
        self.hold(job, hosts, new_end);
        self.upset = Upset::Loss;
    }

    /// Takes the jobs that start now out of the queue, and adds them to `started`.
    pub fn start_jobs(&mut self, now: f64, started: &mut Vec<Waiting>) -> Result<()> {
        if self.backfilling == Backfilling::Conservative {
            self.make_reservations(now)?;
            started.extend(self.waiting.iter().filter(|job| job.reserved <= now));
            self.waiting.retain(|job| job.reserved > now);
            started.iter().for_each(|job| self.hold(job.job, job.hosts, now + job.length));
            return Ok(());
        }
        let is_unchanged = std::mem::replace(&mut self.upset, Upset::Nothing) == Upset::Nothing;
        let settled = self.settled.filter(|_| is_unchanged).or_else(|| self.start_in_order(now, started));
        self.settled = settled.map(|(reservation, passed)| self.backfill(reservation, passed, now, started));
        Ok(())
    }

    fn start(&mut self, at: usize, now: f64, started: &mut Vec<Waiting>) {
        if let Some(job) = if at == 0 { self.waiting.pop_front() } else { self.waiting.remove(at) } {
            self.hold(job.job, job.hosts, now + job.length);
            started.push(job);
        }
    }

    /// Starts jobs until one does not fit. Under EASY, it returns that one's reservation and the position after it.
    fn start_in_order(&mut self, now: f64, started: &mut Vec<Waiting>) -> Option<(Reservation, usize)> {
        let mut at = 0;
        loop {
            let hosts = self.waiting.get(at)?.hosts;
            if hosts <= self.free {
                self.start(at, now, started);
            } else if self.backfilling == Backfilling::None || self.free == 0 {
                return None;
            } else if let Some(reservation) = self.reservation_for(hosts) {
                return Some((reservation, at + 1));
            } else {
                at += 1;
            }
        }
    }

    fn backfill(
        &mut self,
        mut reservation: Reservation,
        mut at: usize,
        now: f64,
        started: &mut Vec<Waiting>,
    ) -> (Reservation, usize) {
        while self.free > 0 {
            let (Reservation { start, left_over }, free) = (reservation, self.free);
            // Without short cuts this has one branch, which is seldom taken.
            let may_start =
                |job: &Waiting| (job.hosts <= free) & ((now + job.length <= start) | (job.hosts <= left_over));
            let Some(ahead) = self.waiting.range(at..).position(may_start) else { break };
            at += ahead;
            if now + self.waiting[at].length > start {
                reservation.left_over -= self.waiting[at].hosts;
            }
            self.start(at, now, started);
        }
        (reservation, self.waiting.len())
    }

    /// `None` while fewer hosts than that can be used at all.
    fn reservation_for(&self, hosts: usize) -> Option<Reservation> {
        let mut free = self.free;
        let enough = self.running.iter().position(|job| {
            free += job.hosts;
            free >= hosts
        })?;
        let start = self.running[enough].expected_end;
        let ending_too = self.running[enough + 1..].iter().take_while(|job| job.expected_end == start);
        Some(Reservation { start, left_over: free - hosts + ending_too.map(|job| job.hosts).sum::<usize>() })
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
            *plan = Plan::new(now, self.free, self.running.iter().map(|job| (job.expected_end, job.hosts)));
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
        waiting.iter_mut().filter(|job| job.reserved.is_infinite()).for_each(|job| place(plan, job));
        interrupt::check()
    }
}
