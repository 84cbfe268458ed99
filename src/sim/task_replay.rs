//! Tasks of one size, run one after another on each host of a work trace.

use rayon::prelude::*;

use crate::context::{Result, ensure, interrupt};
use crate::data::{Record, Unit, Value};
use crate::trace::State;
use crate::trace::work::WorkTrace;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnFailure {
    /// The host starts a new task when it is back.
    Restart,
    /// The lost task keeps its place until it would have ended.
    Timeout,
}

#[derive(Debug, Clone, Copy)]
pub struct Tasks {
    /// In operations.
    pub size: f64,
    /// Seconds before each task starts.
    pub overhead: f64,
    pub on_failure: OnFailure,
}

#[derive(Debug, Default)]
struct Worker {
    /// What is left of the overhead, and then of the task.
    waiting: f64,
    left: f64,
    is_lost: bool,
    completed: f64,
    failed: f64,
}

impl Tasks {
    pub fn replay(&self, work: &WorkTrace) -> Result<Record> {
        let deliveries = work.deliveries();
        let operations: f64 = deliveries.iter().map(|delivery| delivery.operations).sum();
        ensure!((operations / self.size).is_finite(), "the size is too small to count the tasks");
        let of_host = |host| interrupt::check().map(|()| self.run(work, host));
        let workers: Vec<Worker> = (0..deliveries.len()).into_par_iter().map(of_host).collect::<Result<_>>()?;
        let [completed, failed] =
            workers.iter().fold([0.0; 2], |sum, worker| [sum[0] + worker.completed, sum[1] + worker.failed]);
        let watched = workers.iter().zip(&deliveries).filter(|(_, delivery)| delivery.known > 0.0);
        Ok(Record::new()
            .with(
                "work_rate",
                watched.map(|(worker, delivery)| worker.completed * self.size / delivery.known).sum::<f64>(),
            )
            .with("completed", Value::Number(completed, Unit::Count))
            .with("failed", Value::Number(failed, Unit::Count))
            .with("failure_rate", Value::measured(failed / (completed + failed), Unit::Share))
            .with("useful", Value::measured(completed * self.size / operations, Unit::Share)))
    }

    fn run(&self, work: &WorkTrace, host: usize) -> Worker {
        let mut worker = Worker { waiting: self.overhead, left: self.size, ..Worker::default() };
        for interval in work.trace().hosts()[host].intervals() {
            if interval.state == State::Down {
                if self.on_failure == OnFailure::Timeout {
                    worker.waiting = (worker.waiting - interval.length()).max(0.0);
                }
                continue;
            }
            work.pieces(host, interval).for_each(|(seconds, rate)| self.advance(&mut worker, seconds, rate));
            let was_running = worker.left < self.size;
            worker.failed += f64::from(was_running && !worker.is_lost);
            match self.on_failure {
                OnFailure::Restart => (worker.waiting, worker.left) = (self.overhead, self.size),
                OnFailure::Timeout => worker.is_lost = was_running,
            }
        }
        worker
    }

    /// Takes the same time however many tasks fit into the stretch. One that ends with it is done.
    fn advance(&self, worker: &mut Worker, seconds: f64, rate: f64) {
        let waited = worker.waiting.min(seconds);
        let seconds = seconds - waited;
        worker.waiting -= waited;
        if seconds * rate < worker.left {
            worker.left -= seconds * rate;
            return;
        }
        let (rest, cycle) = ((seconds - worker.left / rate).max(0.0), self.overhead + self.size / rate);
        let whole = (rest / cycle).floor();
        worker.completed += whole + f64::from(!std::mem::take(&mut worker.is_lost));
        let rest = (rest - whole * cycle).max(0.0);
        worker.waiting = (self.overhead - rest).max(0.0);
        worker.left = (self.size - (rest - self.overhead).max(0.0) * rate).max(f64::MIN_POSITIVE);
    }
}
