//! The usual replay of a log: hosts that never fail, no checkpoints, and FCFS or EASY in order of arrival. Each job
//! runs once, so all that is known of it is known when it starts.

use super::jobs::Job;
use super::outcomes::Outcomes;
use super::running::{Reservation, Running, insert_from_the_back, planned_length};
use super::sieve::Sieve;
use crate::context::{Result, ensure, interrupt};

struct Cluster<'a> {
    jobs: &'a [Job],
    backfills: bool,
    starts: &'a mut [f64],
    /// The first job that waits, or else the next to arrive.
    head: usize,
    waiting: Sieve,
    running: Running,
    /// Each running job's real end, from the last to the first. Most jobs are short, so this is faster than a heap.
    ends: Vec<(f64, u32)>,
}

/// Returns the time at which the last job ended.
pub fn run(jobs: &[Job], hosts: u32, backfills: bool, outcomes: &mut Outcomes) -> Result<f64> {
    let Outcomes { start: starts, end: ends, wait: waits, time, .. } = outcomes;
    let waiting = Sieve::new(jobs, |job| (job.hosts, planned_length(job.estimate)));
    let cluster = Cluster { jobs, backfills, starts, head: 0, waiting, running: Running::new(hosts), ends: Vec::new() };
    let last_end = cluster.run()?;
    ensure!(last_end.is_finite(), "the times of the jobs overflow");
    let (mut useful, mut waiting) = (0.0, 0.0);
    for (((job, &start), end), wait) in jobs.iter().zip(&*starts).zip(ends).zip(waits) {
        (*end, *wait) = (start + job.runtime, start - job.arrival);
        useful += f64::from(job.hosts) * (*end - start);
        waiting += f64::from(job.hosts) * *wait;
    }
    (time.useful, time.waiting) = (useful, waiting);
    Ok(last_end)
}

impl Cluster<'_> {
    /// Jobs start only after the last event of an instant.
    fn run(mut self) -> Result<f64> {
        // The head's reservation, while no job has ended since it was made. The jobs that it kept waiting must wait on.
        let mut reserved = None;
        for (job, &Job { arrival, hosts, estimate, .. }) in self.jobs.iter().enumerate() {
            if job.is_multiple_of(1 << 10) {
                interrupt::check()?;
            }
            while let Some(now) = self.end_next_jobs(arrival) {
                reserved = if (self.head < job) & (now < arrival) { self.start_jobs(job, now) } else { None };
            }
            let ends_instant = self.jobs.get(job + 1).is_none_or(|next| next.arrival > arrival);
            if ends_instant & (self.head == job) & (hosts <= self.running.free) {
                self.start(job, arrival);
                self.head += 1;
            } else if let Some(reservation) = reserved.as_mut().filter(|_| ends_instant) {
                match reservation.admits(hosts, arrival + planned_length(estimate), self.running.free) {
                    true => self.start(job, arrival),
                    false => self.waiting.toggle(job),
                }
            } else {
                self.waiting.toggle(job);
                reserved = if ends_instant { self.start_jobs(job + 1, arrival) } else { None };
            }
        }
        let mut last_end = 0.0;
        while let Some(now) = self.end_next_jobs(f64::INFINITY) {
            interrupt::check()?;
            self.start_jobs(self.jobs.len(), now);
            last_end = now;
        }
        Ok(last_end)
    }

    /// Ends the jobs of the next instant at which any end, unless that is after `until`.
    #[inline(always)]
    fn end_next_jobs(&mut self, until: f64) -> Option<f64> {
        let (now, job) = self.ends.pop_if(|end| end.0 <= until)?;
        self.running.release(job);
        while let Some((_, job)) = self.ends.pop_if(|end| end.0 == now) {
            self.running.release(job);
        }
        Some(now)
    }

    /// Starts what it can of the jobs that have `arrived`, and returns the reservation of the first that it cannot.
    #[inline(always)]
    fn start_jobs(&mut self, arrived: usize, now: f64) -> Option<Reservation> {
        while self.jobs[..arrived].get(self.head)?.hosts <= self.running.free {
            self.waiting.toggle(self.head);
            self.start(self.head, now);
            self.head = self.waiting.next_waiting(self.head, arrived).unwrap_or(arrived);
        }
        if !self.backfills {
            return None;
        }
        let (mut reservation, mut from) = (self.running.reservation_for(self.jobs[self.head].hosts)?, self.head + 1);
        while let Some(job) = self.waiting.next_likely(from, arrived, now, self.running.free, reservation) {
            let Job { hosts, estimate, .. } = self.jobs[job];
            if reservation.admits(hosts, now + planned_length(estimate), self.running.free) {
                self.waiting.toggle(job);
                self.start(job, now);
            }
            from = job + 1;
        }
        Some(reservation)
    }

    #[inline(always)]
    fn start(&mut self, job: usize, now: f64) {
        let Job { hosts, runtime, estimate, .. } = self.jobs[job];
        self.starts[job] = now;
        self.running.hold(job as u32, hosts, now + planned_length(estimate));
        insert_from_the_back(&mut self.ends, (now + runtime, job as u32), |end| end.0);
    }
}
