//! The bank's record of each user and provider, and the reputation, welfare and fairness that follow from it.

use super::bank::{Cents, amount};
use super::queues::Job;
use crate::data::{Column, Table, Unit};

/// A job in progress.
#[derive(Debug, Clone, Copy)]
pub struct Contract {
    pub user: u32,
    pub group: u32,
    pub job: Job,
    pub start: usize,
    pub duration: u32,
    /// For each step.
    pub price: Cents,
    /// What the whole job is worth to its user.
    pub value: f64,
}

impl Contract {
    pub fn due(&self) -> usize {
        self.start + self.duration as usize
    }

    pub fn cost(&self) -> Cents {
        self.price * Cents::from(self.duration)
    }
}

/// It fills one cache line.
#[derive(Debug, Clone, Default)]
#[repr(align(64))]
pub struct UserAccount {
    jobs: u32,
    pub wins: u32,
    completed: u32,
    failures: u32,
    /// The step and the price of its last win, which are 0 before the first.
    pub last_win: usize,
    pub last_price: Cents,
    /// These four are sums over its completed jobs.
    pub spent: Cents,
    work: u64,
    wait: usize,
    value: f64,
}

#[derive(Debug, Clone, Default)]
pub struct ProviderAccount {
    sales: u32,
    pub completed: u32,
    pub failures: u32,
    pub revenue: Cents,
    pub last_price: Cents,
    pub last_completion: Option<usize>,
    /// The steps on offer since its last sale.
    pub idle: usize,
    /// The steps in which it was free but would not sell.
    pub withheld: usize,
}

impl ProviderAccount {
    /// The chance that it completes its next job, by Laplace's rule of succession.
    pub fn reputation(&self) -> f64 {
        (f64::from(self.completed) + 1.0) / (f64::from(self.completed) + f64::from(self.failures) + 2.0)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Accounts {
    pub users: Vec<UserAccount>,
    pub providers: Vec<ProviderAccount>,
}

impl Accounts {
    /// `jobs` has each user's number of jobs.
    pub fn new(jobs: &[u32], providers: usize) -> Self {
        Self {
            users: jobs.iter().map(|&jobs| UserAccount { jobs, ..UserAccount::default() }).collect(),
            providers: vec![ProviderAccount::default(); providers],
        }
    }

    fn parties(&mut self, provider: usize, contract: &Contract) -> (&mut UserAccount, &mut ProviderAccount) {
        (&mut self.users[contract.user as usize], &mut self.providers[provider])
    }

    /// Takes a step's contracts together, each with its provider. Users' accounts are far apart in memory, and in a
    /// loop of their own the processor fetches many at once.
    pub fn sell(&mut self, contracts: &[(usize, Contract)]) {
        for (provider, contract) in contracts {
            let (user, provider) = self.parties(*provider, contract);
            (user.wins, user.last_win, user.last_price) = (user.wins + 1, contract.start, contract.price);
            (provider.sales, provider.idle, provider.last_price) = (provider.sales + 1, 0, contract.price);
        }
    }

    pub fn complete(&mut self, contracts: &[(usize, Contract)]) {
        for (provider, contract) in contracts {
            let (user, provider) = self.parties(*provider, contract);
            user.completed += 1;
            user.spent += contract.cost();
            user.work += u64::from(contract.job.length);
            user.wait += contract.job.wait_until(contract.start);
            user.value += contract.value;
            provider.completed += 1;
            provider.revenue += contract.cost();
            provider.last_completion = Some(contract.due());
        }
    }

    pub fn fail(&mut self, provider: usize, contract: &Contract) {
        let (user, provider) = self.parties(provider, contract);
        user.failures += 1;
        provider.failures += 1;
    }

    fn total(&self, read: impl Fn(&UserAccount) -> f64) -> f64 {
        self.users.iter().map(read).sum()
    }

    /// Payments only move money between users and providers, so they do not count.
    pub fn welfare(&self) -> f64 {
        self.total(|user| user.value)
    }

    /// Jain's index of the completed work of the users who had a job. It is NaN if no job completed.
    pub fn fairness(&self) -> f64 {
        let count = self.total(|user| f64::from(user.jobs > 0));
        self.total(|user| user.work as f64).powi(2) / (count * self.total(|user| (user.work as f64).powi(2)))
    }

    /// It is NaN if no job completed.
    pub fn mean_wait(&self) -> f64 {
        self.total(|user| user.wait as f64) / self.total(|user| user.completed.into())
    }

    pub fn user_table(&self, groups: impl Iterator<Item = u32>, balances: &[Cents]) -> Table {
        let each = |unit, read: fn(&UserAccount) -> f64| Column::numbers(self.users.iter().map(read), unit);
        Table::of([
            ("user", Column::numbers((0..self.users.len()).map(|user| user as f64), Unit::Integer)),
            ("group", Column::numbers(groups.map(f64::from), Unit::Integer)),
            ("jobs", each(Unit::Count, |user| user.jobs.into())),
            ("wins", each(Unit::Count, |user| user.wins.into())),
            ("completed", each(Unit::Count, |user| user.completed.into())),
            ("failures", each(Unit::Count, |user| user.failures.into())),
            ("work", each(Unit::Count, |user| user.work as f64)),
            ("mean_wait", each(Unit::Plain, |user| user.wait as f64 / f64::from(user.completed))),
            ("value", each(Unit::Plain, |user| user.value)),
            ("spent", each(Unit::Plain, |user| amount(user.spent))),
            ("surplus", each(Unit::Plain, |user| user.value - amount(user.spent))),
            ("balance", Column::numbers(balances.iter().copied().map(amount), Unit::Plain)),
        ])
    }

    pub fn provider_table(&self, speeds: &[f64]) -> Table {
        let each = |unit, read: fn(&ProviderAccount) -> f64| Column::numbers(self.providers.iter().map(read), unit);
        Table::of([
            ("provider", Column::numbers((0..speeds.len()).map(|provider| provider as f64), Unit::Integer)),
            ("speed", Column::numbers(speeds.iter().copied(), Unit::Plain)),
            ("sales", each(Unit::Count, |provider| provider.sales.into())),
            ("completed", each(Unit::Count, |provider| provider.completed.into())),
            ("failures", each(Unit::Count, |provider| provider.failures.into())),
            ("reputation", each(Unit::Plain, ProviderAccount::reputation)),
            ("revenue", each(Unit::Plain, |provider| amount(provider.revenue))),
            ("withheld", each(Unit::Count, |provider| provider.withheld as f64)),
        ])
    }
}
