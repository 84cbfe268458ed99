//! The usual replay of a log: hosts that never fail, no checkpoints, and FCFS or EASY in order of arrival. Each job
//! runs once, so all that is known of it is known when it starts.

use super::jobs::Job;
use super::outcomes::Outcomes;
use super::schedule::{Schedule, Waiting, insert_from_the_back};
use crate::context::{Result, ensure, interrupt};

/// Returns the time at which the last job ended.
pub fn run(jobs: &[Job], mut schedule: Schedule, outcomes: &mut Outcomes) -> Result<f64> {
    // Each running job's end, from the last to the first. Most jobs are short, so this is faster than a heap.
    let mut ends: Vec<(f64, u32)> = Vec::new();
    let next_end = |ends: &[(f64, u32)]| ends.last().map_or(f64::INFINITY, |end| end.0);
    let (mut arrived, mut now, mut started) = (0, 0.0, Vec::new());
    let arrival = |job: usize| jobs.get(job).map_or(f64::INFINITY, |job| job.arrival);
    for event in 0..2 * jobs.len() {
        if event.is_multiple_of(1 << 10) {
            interrupt::check()?;
        }
        if let Some((end, job)) = ends.pop_if(|end| end.0 <= arrival(arrived)) {
            now = end;
            schedule.release(job, now);
        } else {
            now = arrival(arrived);
            schedule.add(Waiting::new(arrived, jobs[arrived].hosts, jobs[arrived].estimate));
            arrived += 1;
        }
        if (arrival(arrived) == now) | (next_end(&ends) == now) | schedule.waiting.is_empty() {
            continue;
        }
        schedule.start_jobs(now, &mut started)?;
        for job in started.drain(..).map(|waiting| waiting.job as usize) {
            let Job { hosts, arrival, runtime, .. } = jobs[job];
            let end = now + runtime;
            (outcomes.start[job], outcomes.end[job], outcomes.wait[job]) = (now, end, now - arrival);
            outcomes.time.useful += f64::from(hosts) * (end - now);
            outcomes.time.waiting += f64::from(hosts) * (now - arrival);
            ensure!(end.is_finite(), "the times of the jobs overflow");
            insert_from_the_back(&mut ends, (end, job as u32), |end| end.0);
        }
    }
    Ok(now)
}
