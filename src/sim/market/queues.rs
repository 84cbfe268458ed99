//! Each user's queue of jobs. All jobs arrive at step 0, and one that fails returns to the head of its queue.

use std::ops::Range;

use super::{MOST_JOBS, Market};
use crate::context::Result;
use crate::data::check_size;
use crate::stats::Stream;

#[derive(Debug, Clone, Copy)]
pub struct Job {
    pub id: u32,
    pub length: u32,
    pub failures: u32,
    /// The steps that it ran in attempts that failed.
    pub lost: u32,
}

impl Job {
    pub fn untried(id: u32, length: u32) -> Self {
        Self { id, length, failures: 0, lost: 0 }
    }

    pub fn failed_after(self, steps: usize) -> Self {
        Self { failures: self.failures + 1, lost: self.lost + steps as u32, ..self }
    }

    /// The steps that it spent in the queue before this one.
    pub fn wait_until(self, step: usize) -> usize {
        step - self.lost as usize
    }
}

struct Queue {
    /// Their ids.
    untried: Range<u32>,
    /// With the next one last.
    failed: Vec<Job>,
}

pub struct Queues {
    /// By id. Most jobs are never tried, so a length is all that they take.
    lengths: Vec<u32>,
    queues: Vec<Queue>,
}

impl Queues {
    pub fn draw(market: &Market, stream: Stream) -> Result<Self> {
        let rng = &mut stream.rng(0);
        let (mut lengths, mut queues) = (Vec::new(), Vec::with_capacity(market.users));
        for _ in 0..market.users {
            let (first, count) = (lengths.len(), market.jobs.draw(rng).round());
            check_size(first as f64 + count, MOST_JOBS, "jobs")?;
            lengths.extend((0..count as usize).map(|_| ((market.length.draw(rng) + 0.5) as u32).max(1)));
            // The job drawn last runs first.
            lengths[first..].reverse();
            queues.push(Queue { untried: first as u32..lengths.len() as u32, failed: Vec::new() });
        }
        Ok(Self { lengths, queues })
    }

    pub fn jobs(&self) -> usize {
        self.lengths.len()
    }

    /// The lengths of a user's jobs that have never started.
    pub fn untried(&self, user: usize) -> &[u32] {
        let ids = &self.queues[user].untried;
        &self.lengths[ids.start as usize..ids.end as usize]
    }

    /// It is 0 for an empty queue.
    pub fn next_length(&self, user: usize) -> u32 {
        self.queues[user].failed.last().map(|job| &job.length).or(self.untried(user).first()).copied().unwrap_or(0)
    }

    pub fn take(&mut self, user: usize) -> Option<Job> {
        let Queue { untried, failed } = &mut self.queues[user];
        failed.pop().or_else(|| untried.next().map(|id| Job::untried(id, self.lengths[id as usize])))
    }

    pub fn put_back(&mut self, user: usize, job: Job) {
        self.queues[user].failed.push(job);
    }
}
