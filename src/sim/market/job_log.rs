//! What became of each job, for the table `by_job`.

use super::MOST_ROWS;
use super::accounts::Contract;
use super::bank::amount;
use super::floor::User;
use super::queues::{Job, Queues};
use crate::context::Result;
use crate::data::{Column, Table, Text, Unit, check_size};

struct Entry {
    user: usize,
    job: Job,
    /// The provider and the contract of its last attempt, unless that failed.
    attempt: Option<(usize, Contract)>,
}

/// By the job's id.
pub struct JobLog(Vec<Entry>);

impl JobLog {
    pub fn new(queues: &Queues, users: usize) -> Result<Self> {
        check_size(queues.jobs() as f64, MOST_ROWS, "rows of `by_job`")?;
        let jobs = (0..users).flat_map(|user| queues.untried(user).iter().map(move |&length| (user, length)));
        let entry = |(id, (user, length))| Entry { user, job: Job::untried(id, length), attempt: None };
        Ok(Self((0..).zip(jobs).map(entry).collect()))
    }

    pub fn start(&mut self, provider: usize, contract: Contract) {
        self.0[contract.job.id as usize].attempt = Some((provider, contract));
    }

    pub fn fail(&mut self, job: Job) {
        let entry = &mut self.0[job.id as usize];
        (entry.job, entry.attempt) = (job, None);
    }

    pub fn table(&self, users: &[User], steps: usize) -> Table {
        let each = |unit, read: &dyn Fn(&Entry) -> f64| Column::numbers(self.0.iter().map(read), unit);
        let of_attempt = |unit, read: &dyn Fn(usize, Contract) -> f64| {
            each(unit, &|entry| entry.attempt.map_or(f64::NAN, |(provider, contract)| read(provider, contract)))
        };
        let [queued, running, completed] = ["queued", "running", "completed"].map(Text::from);
        let state = |entry: &Entry| match entry.attempt {
            None => queued.clone(),
            Some((_, contract)) if contract.due() < steps => completed.clone(),
            Some(_) => running.clone(),
        };
        let wait = |entry: &Entry| entry.job.wait_until(entry.attempt.map_or(steps, |(_, contract)| contract.start));
        let end = |_, contract: Contract| if contract.due() < steps { contract.due() as f64 } else { f64::NAN };
        Table::of([
            ("job", each(Unit::Integer, &|entry| entry.job.id.into())),
            ("user", each(Unit::Integer, &|entry| entry.user as f64)),
            ("group", each(Unit::Integer, &|entry| users[entry.user].group.into())),
            ("length", each(Unit::Count, &|entry| entry.job.length.into())),
            ("state", Column::texts(self.0.iter().map(state))),
            ("wait", each(Unit::Count, &|entry| wait(entry) as f64)),
            ("failures", each(Unit::Count, &|entry| entry.job.failures.into())),
            ("provider", of_attempt(Unit::Integer, &|provider, _| provider as f64)),
            ("start", of_attempt(Unit::Integer, &|_, contract| contract.start as f64)),
            ("end", of_attempt(Unit::Integer, &end)),
            ("price", of_attempt(Unit::Plain, &|_, contract| amount(contract.price))),
            ("cost", of_attempt(Unit::Plain, &|_, contract| amount(contract.cost()))),
            ("value", of_attempt(Unit::Plain, &|_, contract| contract.value)),
        ])
    }
}
