//! Jobs, each a bag of tasks.

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::context::progress::Progress;
use crate::context::{Result, bail, ensure};
use crate::data::{Column, Object, Table, Unit, check_size};
use crate::stats::{Distribution, Rng, Stream, describe};

const MOST_JOBS: usize = 100_000_000;
const MOST_TASKS: usize = 1_000_000_000_000;

#[derive(Debug, Clone, Copy)]
pub struct Job {
    pub arrival: f64,
    pub tasks: u64,
    runtime: Runtime,
}

#[derive(Debug, Clone, Copy)]
enum Runtime {
    Each(f64),
    /// The seed of its tasks' run times, so that they are the same wherever and whenever the job runs.
    Drawn(u64),
}

#[derive(Debug)]
pub struct Workload {
    pub jobs: Vec<Job>,
    /// `None` where a table gives the run times.
    pub runtime: Option<Distribution>,
    /// The time over which the jobs arrive, with one gap for each: a table's first job has none before it.
    pub span: f64,
    /// A table is all the jobs that there are, where distributions would go on.
    pub is_table: bool,
    /// What a broker may assume: from the distributions, or else from the table.
    pub arrival_rate: f64,
    pub mean_runtime: f64,
    pub mean_work: f64,
}

fn require_lengths(name: &str, distribution: &Distribution) -> Result<()> {
    ensure!(
        distribution.support().0 >= 0.0,
        "`{name}` is {}, which can be negative; use `truncated(distribution, 0, infinity())`",
        distribution.describe()
    );
    Ok(())
}

fn task_count(draw: f64) -> u64 {
    draw.round().max(1.0) as u64
}

impl Workload {
    pub fn from_distributions(
        count: usize,
        arrivals: &Distribution,
        tasks: &Distribution,
        runtime: &Distribution,
        stream: Stream,
    ) -> Result<Self> {
        check_size(count as f64, MOST_JOBS, "jobs")?;
        require_lengths("arrivals", arrivals)?;
        require_lengths("runtime", runtime)?;
        let [mut gaps, mut sizes, mut seeds] = [0, 1, 2].map(|purpose| stream.rng(purpose));
        let mut arrival = 0.0;
        let job = |_| {
            arrival += arrivals.draw(&mut gaps);
            Job { arrival, tasks: task_count(tasks.draw(&mut sizes)), runtime: Runtime::Drawn(seeds.random()) }
        };
        let jobs = (0..count).map(job).collect();
        ensure!(arrival.is_finite(), "the arrival times overflow");
        let mean_work = mean_task_count(tasks) * runtime.mean();
        Self {
            jobs,
            runtime: Some(runtime.clone()),
            span: arrival,
            is_table: false,
            arrival_rate: 1.0 / arrivals.mean(),
            mean_runtime: runtime.mean(),
            mean_work,
        }
        .checked()
    }

    /// Takes the columns `arrival`, `tasks` and, unless there is a distribution for it, `runtime`. Time starts at the
    /// first arrival.
    pub fn from_table(table: &Table, runtime: Option<&Distribution>, stream: Stream) -> Result<Self> {
        let (arrivals, tasks) = (table.numbers("arrival")?, table.numbers("tasks")?);
        ensure!(
            runtime.is_none() || table.find("runtime").is_none(),
            "run times are given both as a column and as the option `runtime`"
        );
        let runtimes = runtime.map_or_else(
            || table.numbers("runtime").map(Some),
            |distribution| require_lengths("runtime", distribution).map(|()| None),
        )?;
        let mut seeds = stream.rng(2);
        let mut jobs = Vec::with_capacity(table.len());
        for row in 0..table.len() {
            let each = runtimes.as_ref().map(|runtimes| runtimes[row]);
            if !(arrivals[row].is_finite()
                && [tasks[row], each.unwrap_or(0.0)].iter().all(|x| x.is_finite() && *x >= 0.0))
            {
                bail!("job {row} has a missing, infinite or negative value");
            }
            ensure!(
                row == 0 || arrivals[row] >= arrivals[row - 1],
                "job {row} arrives before the one above it; use `jobs.sorted(\"arrival\")`"
            );
            jobs.push(Job {
                arrival: arrivals[row] - arrivals[0],
                tasks: task_count(tasks[row]),
                runtime: each.map_or_else(|| Runtime::Drawn(seeds.random()), Runtime::Each),
            });
        }
        let Some(last) = jobs.last() else { bail!("the table has no jobs") };
        let count = jobs.len() as f64;
        let expected = |job: &Job| {
            job.tasks as f64
                * if let Runtime::Each(each) = job.runtime { each } else { runtime.map_or(0.0, Distribution::mean) }
        };
        let (work, all_tasks) =
            jobs.iter().fold((0.0, 0.0), |(work, tasks), job| (work + expected(job), tasks + job.tasks as f64));
        Self {
            span: last.arrival * (count / (count - 1.0)),
            is_table: true,
            arrival_rate: (count - 1.0) / last.arrival,
            jobs,
            runtime: runtime.cloned(),
            mean_runtime: work / all_tasks,
            mean_work: work / count,
        }
        .checked()
    }

    fn checked(self) -> Result<Self> {
        check_size(self.jobs.iter().map(|job| job.tasks as f64).sum(), MOST_TASKS, "tasks")?;
        Ok(self)
    }

    /// Calls `run` with each task's run time, and returns their sum.
    #[inline]
    pub fn each_task(&self, job: &Job, mut run: impl FnMut(f64) -> Result<()>) -> Result<f64> {
        const AT_ONCE: usize = 256;
        let (mut rng, each) = match job.runtime {
            Runtime::Drawn(seed) => (Some(Rng::seed_from_u64(seed)), 0.0),
            Runtime::Each(each) => (None, each),
        };
        let (mut work, mut room) = (0.0, vec![each; AT_ONCE.min(job.tasks as usize)]);
        for done in (0..job.tasks).step_by(AT_ONCE) {
            let runtimes = &mut room[..(job.tasks - done).min(AT_ONCE as u64) as usize];
            if let Some((rng, distribution)) = rng.as_mut().zip(self.runtime.as_ref()) {
                distribution.fill(runtimes, rng);
            }
            for &runtime in &*runtimes {
                work += runtime;
                run(runtime)?;
            }
            if done > 0 && done.is_multiple_of(1 << 16) {
                crate::context::interrupt::check()?;
            }
        }
        Ok(work)
    }

    pub fn work(&self, job: &Job) -> Result<f64> {
        if let Runtime::Each(each) = job.runtime {
            Ok(job.tasks as f64 * each)
        } else {
            self.each_task(job, |_| Ok(()))
        }
    }

    /// Each job's `runtime` is the mean over its tasks.
    pub fn table(&self) -> Result<Table> {
        let progress = Progress::start("drawing tasks", self.jobs.len() as u64);
        let mean_runtime =
            |job: &Job| progress.advance(1).and_then(|()| self.work(job)).map(|work| work / job.tasks as f64);
        let runtimes: Vec<f64> = self.jobs.par_iter().map(mean_runtime).collect::<Result<_>>()?;
        Ok(Table::of([
            ("arrival", Column::numbers(self.jobs.iter().map(|job| job.arrival), Unit::Seconds)),
            ("tasks", Column::numbers(self.jobs.iter().map(|job| job.tasks as f64), Unit::Count)),
            ("runtime", Column::numbers(runtimes, Unit::Seconds)),
        ]))
    }
}

/// The mean after rounding and raising to 1, which for small counts is far from the distribution's own.
fn mean_task_count(tasks: &Distribution) -> f64 {
    const SUMMED: u32 = 2000;
    let at_least: Vec<f64> = (2..=SUMMED).map(|count| tasks.sf((f64::from(count) - 0.5).next_down())).collect();
    let beyond = f64::from(SUMMED);
    let rest = if tasks.support().0 >= 0.0 && tasks.mean().is_normal() {
        tasks.mean() * tasks.equilibrium_sf(beyond)
    } else {
        tasks
            .residual(beyond)
            .map_or(0.0, |rest| if tasks.sf(beyond) > 0.0 { tasks.sf(beyond) * rest.mean() } else { 0.0 })
    };
    1.0 + describe::sum(&at_least) + rest
}
