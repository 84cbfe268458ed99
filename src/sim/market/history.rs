//! What happened in each step, and the result that scripts get.

use super::Market;
use super::accounts::Accounts;
use super::bank::{Cents, amount};
use crate::data::{Column, Record, Table, Unit, Value};

#[derive(Debug, Clone, Copy, Default)]
pub struct StepRow {
    pub participating: usize,
    pub withholding: usize,
    pub departures: usize,
    pub failures: usize,
    pub completed: usize,
    pub sales: usize,
    /// The sum of the sales' prices.
    pub prices: Cents,
    pub revenue: Cents,
    pub escrow: Cents,
    pub issued: Cents,
    pub least_balance: Cents,
}

#[derive(Debug, Clone, Copy)]
pub struct GroupRow {
    pub running: usize,
    pub queued: usize,
    pub balance: Cents,
}

#[derive(Debug)]
pub struct History {
    jobs: usize,
    steps: Vec<StepRow>,
    /// Each step's groups in turn.
    groups: Vec<GroupRow>,
    /// How many jobs were resubmitted at least once, twice and so on.
    resubmitted: Vec<usize>,
}

impl History {
    pub fn new(jobs: usize) -> Self {
        Self { jobs, steps: Vec::new(), groups: Vec::new(), resubmitted: Vec::new() }
    }

    pub fn add(&mut self, step: StepRow, groups: Vec<GroupRow>) {
        self.steps.push(step);
        self.groups.extend(groups);
    }

    pub fn count_resubmission(&mut self, times: usize) {
        self.resubmitted.resize(self.resubmitted.len().max(times), 0);
        self.resubmitted[times - 1] += 1;
    }

    pub fn into_record(self, market: &Market, accounts: &Accounts) -> Record {
        let total = |read: fn(&StepRow) -> usize| self.steps.iter().map(read).sum::<usize>();
        let money = |read: fn(&StepRow) -> Cents| amount(self.steps.iter().map(read).sum());
        let resubmissions = Table::of([
            ("times", Column::numbers((1..=self.resubmitted.len()).map(|times| times as f64), Unit::Count)),
            ("jobs", Column::numbers(self.resubmitted.iter().map(|&jobs| jobs as f64), Unit::Count)),
        ]);
        Record::new()
            .with(
                "participation",
                Value::Number(
                    total(|row| row.participating) as f64 / (market.steps * market.speeds.len()) as f64,
                    Unit::Share,
                ),
            )
            .with("departures", Value::count(total(|row| row.departures)))
            .with("failures", Value::count(total(|row| row.failures)))
            .with("completed", Value::count(total(|row| row.completed)))
            .with("jobs", Value::count(self.jobs))
            .with("revenue", money(|row| row.revenue))
            .with("price", Value::measured(money(|row| row.prices) / total(|row| row.sales) as f64, Unit::Plain))
            .with("welfare", accounts.welfare())
            .with("fairness", Value::measured(accounts.fairness(), Unit::Plain))
            .with("mean_wait", Value::measured(accounts.mean_wait(), Unit::Plain))
            .with("resubmissions", resubmissions)
            .with("steps", self.step_table(market))
            .with("groups", self.group_table(market))
    }

    fn step_table(&self, market: &Market) -> Table {
        let each = |unit, read: &dyn Fn(&StepRow) -> f64| Column::numbers(self.steps.iter().map(read), unit);
        let by_step = || self.groups.chunks(market.factors.len());
        let of_groups = |read: fn(&GroupRow) -> usize| {
            Column::numbers(by_step().map(|groups| groups.iter().map(read).sum::<usize>() as f64), Unit::Count)
        };
        Table::of([
            ("step", Column::numbers((0..self.steps.len()).map(|step| step as f64), Unit::Integer)),
            ("participating", each(Unit::Count, &|row| row.participating as f64)),
            ("participation", each(Unit::Share, &|row| row.participating as f64 / market.speeds.len() as f64)),
            ("departures", each(Unit::Count, &|row| row.departures as f64)),
            ("failures", each(Unit::Count, &|row| row.failures as f64)),
            ("completed", each(Unit::Count, &|row| row.completed as f64)),
            ("sales", each(Unit::Count, &|row| row.sales as f64)),
            ("price", each(Unit::Plain, &|row| amount(row.prices) / row.sales as f64)),
            ("revenue", each(Unit::Plain, &|row| amount(row.revenue))),
            ("running", of_groups(|group| group.running)),
            ("queued", of_groups(|group| group.queued)),
            (
                "balances",
                Column::numbers(
                    by_step().map(|groups| amount(groups.iter().map(|group| group.balance).sum())),
                    Unit::Plain,
                ),
            ),
            ("least_balance", each(Unit::Plain, &|row| amount(row.least_balance))),
            ("escrow", each(Unit::Plain, &|row| amount(row.escrow))),
            ("issued", each(Unit::Plain, &|row| amount(row.issued))),
            ("withholding", each(Unit::Count, &|row| row.withholding as f64)),
        ])
    }

    fn group_table(&self, market: &Market) -> Table {
        let count = market.factors.len();
        let by_position = |unit, read: &dyn Fn(usize) -> f64| Column::numbers((0..self.groups.len()).map(read), unit);
        let running: Vec<usize> =
            self.groups.chunks(count).map(|groups| groups.iter().map(|group| group.running).sum()).collect();
        Table::of([
            ("step", by_position(Unit::Integer, &|row| (row / count) as f64)),
            ("group", by_position(Unit::Integer, &|row| (row % count) as f64)),
            ("factor", by_position(Unit::Plain, &|row| market.factors[row % count])),
            (
                "cpu_share",
                by_position(Unit::Share, &|row| self.groups[row].running as f64 / running[row / count] as f64),
            ),
            ("running", by_position(Unit::Count, &|row| self.groups[row].running as f64)),
            ("queued", by_position(Unit::Count, &|row| self.groups[row].queued as f64)),
            ("balance", by_position(Unit::Plain, &|row| amount(self.groups[row].balance))),
        ])
    }
}
