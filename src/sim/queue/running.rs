//! The jobs that are running, as a scheduler knows them, and the hosts that they leave free.

#[derive(Debug, Clone, Copy)]
pub struct RunningJob {
    pub expected_end: f64,
    job: u32,
    pub hosts: u32,
}

/// When a job that does not fit could start, and the hosts that it would leave over.
#[derive(Debug, Clone, Copy)]
pub struct Reservation {
    pub start: f64,
    pub left_over: u32,
}

impl Reservation {
    /// EASY's rule: a job may start if it fits now and does not delay the one that has the reservation. It then uses
    /// up what it needs of the hosts left over.
    #[inline(always)]
    pub fn admits(&mut self, hosts: u32, expected_end: f64, free: u32) -> bool {
        let outlasting = if expected_end <= self.start { 0 } else { hosts };
        let may_start = (hosts <= free) & (outlasting <= self.left_over);
        if may_start {
            self.left_over -= outlasting;
        }
        may_start
    }
}

#[derive(Debug)]
pub struct Running {
    /// From the last expected end to the first, since most jobs are short and then move few others.
    jobs: Vec<RunningJob>,
    pub free: u32,
}

/// A job of no length still needs its hosts for a moment.
#[inline(always)]
pub fn planned_length(estimate: f64) -> f64 {
    const MOMENT: f64 = 1e-3;
    if estimate > 0.0 { estimate } else { MOMENT }
}

/// Keeps items in order from the latest time to the earliest.
#[inline(always)]
pub fn insert_from_the_back<T: Copy>(items: &mut Vec<T>, new: T, time: impl Fn(&T) -> f64) {
    items.push(new);
    let mut slots = items.iter_mut().rev();
    let mut hole = slots.next().expect("it was just pushed");
    for slot in slots.take_while(|slot| time(slot) < time(&new)) {
        *hole = *slot;
        hole = slot;
    }
    *hole = new;
}

impl Running {
    pub fn new(free: u32) -> Self {
        Self { jobs: Vec::new(), free }
    }

    /// Each job's expected end and its hosts, from the first to end.
    pub fn ends(&self) -> impl Iterator<Item = (f64, u32)> + '_ {
        self.jobs.iter().rev().map(|job| (job.expected_end, job.hosts))
    }

    #[inline(always)]
    pub fn hold(&mut self, job: u32, hosts: u32, expected_end: f64) {
        insert_from_the_back(&mut self.jobs, RunningJob { expected_end, job, hosts }, |job| job.expected_end);
        self.free -= hosts;
    }

    #[inline(always)]
    pub fn release(&mut self, job: u32) -> RunningJob {
        let mut lifted = self.jobs.pop().expect("the job is running");
        let mut others = self.jobs.iter_mut();
        while lifted.job != job {
            std::mem::swap(&mut lifted, others.next_back().expect("the job is running"));
        }
        self.free += lifted.hosts;
        lifted
    }

    /// `None` while fewer hosts than that can be used at all.
    #[inline(always)]
    pub fn reservation_for(&self, hosts: u32) -> Option<Reservation> {
        let mut free = self.free;
        let enough = self.jobs.iter().rposition(|job| {
            free += job.hosts;
            free >= hosts
        })?;
        let start = self.jobs[enough].expected_end;
        let ending_too = self.jobs[..enough].iter().rev().take_while(|job| job.expected_end == start);
        Some(Reservation { start, left_over: free - hosts + ending_too.map(|job| job.hosts).sum::<u32>() })
    }
}
