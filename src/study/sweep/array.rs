//! Does the runs of a sweep as a Slurm job array.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::folder::{self, SLURM, State, Sweep};
use super::pool::{self, FailureLog};
use super::slurm::{self, Job, Queue};
use crate::context::{Error, Result, ensure, error, interrupt, words};
use crate::formats::ledger::sha256;
use crate::formats::{here, on_disk, within, write_bytes};
use crate::script::Workbench;
use crate::study::news::{Count, Listener, News};

/// The hidden command that each task runs.
pub const COMMAND: &str = "sweep-task";

const LAST_JOB: &str = "job.json";

/// The same for every sweep: what to run comes as arguments, and the parameters in a file.
const SCRIPT: &str = "#!/bin/sh\nexec \"$@\"\n";

#[derive(Debug, Clone)]
pub struct ArrayOptions {
    /// The most tasks in all, and at a time.
    pub tasks: Option<u32>,
    pub at_once: Option<u32>,
    /// For each task.
    pub threads: Option<u16>,
    pub sbatch: Vec<String>,
}

/// All that a task needs, so that editing the study does not affect a job in the queue.
#[derive(Serialize, Deserialize)]
struct Submission {
    sweep: Sweep,
    started_in: PathBuf,
    runs: Vec<usize>,
    tasks: usize,
    threads: Option<u16>,
}

pub struct Array<'a> {
    sweep: &'a Sweep,
    /// Where the script, the submissions and the logs are.
    home: PathBuf,
    tell: Listener<'a>,
}

impl<'a> Array<'a> {
    pub fn of(sweep: &'a Sweep, tell: Listener<'a>) -> Result<Self> {
        let whole = on_disk(&sweep.folder).canonicalize().map_err(|cause| Error::io("find", &sweep.folder, &cause))?;
        Ok(Self { sweep, home: whole.join(SLURM), tell })
    }

    fn script(&self) -> PathBuf {
        self.home.join("job.sh")
    }

    fn say(&self, text: &str) {
        (self.tell)(News::Remark(text));
    }

    /// A job goes on when the command that submitted it is killed. This waits for such a job, or cancels it.
    pub fn settle_earlier_job(&self, is_outdated: bool) -> Result<()> {
        let Ok(job) = folder::read::<Job>(&self.home.join(LAST_JOB)) else { return Ok(()) };
        if !job.queue(&self.script())?.is_live() {
            return Ok(());
        }
        if is_outdated {
            self.say(&format!("Cancelling job {}, which belongs to the discarded sweep.", job.id));
            return job.cancel();
        }
        self.say(&format!("Job {} is still at work on this sweep; waiting for it.", job.id));
        self.wait(&job, &Vec::from_iter(0..self.sweep.plan.runs())).map(drop)
    }

    pub fn run(&self, runs: Vec<usize>, options: &ArrayOptions) -> Result<()> {
        const USUAL_TASKS: usize = 1000;
        let wanted = options.tasks.map_or(USUAL_TASKS, |tasks| tasks as usize);
        let tasks = runs.len().min(wanted).min(slurm::array_limit(&options.sbatch)?);
        runs.iter().try_for_each(|&run| self.sweep.forget(run))?;
        let submission = Submission {
            sweep: Sweep { folder: self.sweep.folder.clone(), plan: self.sweep.plan.clone() },
            started_in: here().map_err(|cause| error!("cannot find the current folder: {cause}"))?,
            runs,
            tasks,
            threads: options.threads,
        };
        let job = self.submit(&submission, options)?;
        let runs = submission.runs;
        self.say(&format!(
            "Submitted job {}, an array of {} for {}. Ctrl-C cancels it.",
            job.id,
            words::count(tasks, "task"),
            words::count(runs.len(), "run")
        ));
        let queue = self.wait(&job, &runs)?;
        let states = self.sweep.states()?;
        let missing = runs.iter().filter(|&&run| states[run] == State::Waiting).count();
        let tasks = Some(queue.describe()).filter(|tasks| !tasks.is_empty()).map(|tasks| format!(" (tasks: {tasks})"));
        ensure!(
            missing == 0,
            "job {} ended without {} of its {}{}\nThe same command submits what is missing. Unless you moved them, \
             the logs are in {}.",
            job.id,
            missing,
            words::count(runs.len(), "run"),
            tasks.unwrap_or_default(),
            self.sweep.folder.join(SLURM).display()
        );
        Ok(())
    }

    fn submit(&self, submission: &Submission, options: &ArrayOptions) -> Result<Job> {
        let bytes = folder::versioned(submission)?;
        let file = self.home.join(format!("tasks-{}.json", &sha256(&bytes)[..12]));
        write_bytes(&file, &bytes)?;
        write_bytes(&self.script(), SCRIPT.as_bytes())?;

        let mut words: Vec<OsString> = vec!["--job-name=availab".into()];
        // To sbatch, `%` starts a placeholder, and a backslash anywhere turns them all off.
        let home = self.home.to_string_lossy().replace('%', "%%");
        words.extend((!home.contains('\\')).then(|| format!("--output={home}/%A_%a.log").into()));
        words.extend(options.sbatch.iter().filter_map(|option| slurm::without_quiet(option)).map(Into::into));
        let at_once = options.at_once.map(|most| format!("%{most}")).unwrap_or_default();
        words.push(format!("--array=0-{}{at_once}", submission.tasks - 1).into());
        words.extend([self.script().into(), pool::program()?.into(), COMMAND.into(), file.into()]);
        let job = Job::submit(words, self.tell)?;
        // After Ctrl-C this is refused, and the job must not be left behind.
        write_bytes(&self.home.join(LAST_JOB), &folder::versioned(&job)?).inspect_err(|_| self.cancel(&job))?;
        Ok(job)
    }

    fn cancel(&self, job: &Job) {
        match job.cancel() {
            Ok(()) => self.say(&format!("Cancelled job {}.", job.id)),
            Err(fault) => (self.tell)(News::Warning(&format!("job {} may still be running: {fault}", job.id))),
        }
    }

    /// Asks ever less often, since all of a cluster's users share its controller.
    fn wait(&self, job: &Job, runs: &[usize]) -> Result<Queue> {
        const LONGEST_PAUSE: Duration = Duration::from_secs(30);
        let (tally, mut log) = (Count::start(runs.len(), self.tell), FailureLog::default());
        let (started, mut told, mut is_unreachable) = (Instant::now(), std::collections::HashSet::new(), false);
        loop {
            let queue = job.queue(&self.script());
            let states = self.sweep.states()?;
            for &run in runs.iter().filter(|&&run| states[run] == State::Failed && told.insert(run)) {
                self.sweep.failure(run).iter().for_each(|failed| log.tell(self.sweep, run, failed, self.tell));
            }
            let done = runs.iter().filter(|&&run| states[run] != State::Waiting).count();
            match queue {
                Ok(queue) if !queue.is_live() => return Ok(queue),
                Ok(queue) => {
                    is_unreachable = false;
                    tally.show(done, &format!("tasks: {}", queue.describe()));
                }
                Err(fault) if !std::mem::replace(&mut is_unreachable, true) => {
                    (self.tell)(News::Warning(&format!("{fault}; still waiting")))
                }
                Err(_) => {}
            }
            let next = Instant::now() + (started.elapsed() / 10).clamp(Duration::from_secs(1), LONGEST_PAUSE);
            while Instant::now() < next {
                interrupt::check().inspect_err(|_| self.cancel(job))?;
                std::thread::sleep(Duration::from_millis(50));
            }
        }
    }
}

impl Workbench {
    /// One task of the array, which takes every nth run of a submission.
    pub(crate) fn serve_sweep_task(&self, file: &Path, tell: Listener) -> Result<()> {
        let task = std::env::var("SLURM_ARRAY_TASK_ID").ok().and_then(|task| task.parse().ok());
        let task: usize = task.ok_or_else(|| error!("this command is for the tasks of `availab sweep --slurm`"))?;
        let Submission { sweep, started_in, runs, tasks, threads } = self.attempt(|| folder::read(file))?;
        let work = || {
            // Slurm may start a task again after a node's failure.
            let own = runs.into_iter().skip(task).step_by(tasks.max(1));
            let own: Vec<usize> = own.filter(|&run| !sweep.has_finished(run)).collect();
            let threads = rayon::current_num_threads().min(threads.map_or(usize::MAX, usize::from));
            let (count, cores) = (words::count(own.len(), "run"), words::count(threads, "thread"));
            tell(News::Notice(&format!("Task {task}: {count} on {cores}.")));
            pool::run(&sweep, &own, threads, &self.threads.environment, tell)
        };
        let failures = self.attempt(|| within(&started_in, work))?;
        ensure!(failures == 0, "{} failed", words::count(failures, "run"));
        Ok(())
    }
}
