//! The steps of a market. In each: due jobs complete, providers leave and fail theirs, budgets are replenished,
//! auctions are held, and the books are read.

use std::sync::Arc;

use super::auction::{Auctioneer, CustomRules, Sale};
use super::bank::{Bank, Cents, cents};
use super::churn::Presence;
use super::floor::{Floor, Offer, User};
use super::history::{GroupRow, History, StepRow};
use super::{Departure, MOST_JOBS, Market};
use crate::context::Result;
use crate::context::progress::Progress;
use crate::data::{Record, check_size};
use crate::stats::Stream;

#[derive(Debug, Clone, Copy)]
struct Job {
    length: u32,
    failures: u32,
}

#[derive(Debug, Clone, Copy)]
struct Contract {
    user: usize,
    group: usize,
    job: Job,
    due: usize,
    cost: Cents,
}

struct Provider {
    presence: Presence,
    contract: Option<Contract>,
}

struct Trading<'a> {
    market: &'a Market,
    floor: Arc<Floor>,
    /// For each user, with the next job last.
    queues: Vec<Vec<Job>>,
    providers: Vec<Provider>,
    /// For each group, its jobs in progress.
    running: Vec<usize>,
    history: History,
}

pub fn run(market: &Market, custom: &mut dyn CustomRules, stream: Stream) -> Result<Record> {
    let mut trading = Trading::open(market, stream)?;
    let mut auctioneer = Auctioneer::new(market.rules, custom, stream.child(2));
    let progress = Progress::start("trading", market.steps as u64);
    for step in 0..market.steps {
        progress.advance(1)?;
        let mut row = trading.settle(step);
        trading.replenish(step);
        let sales = auctioneer.sell(&mut trading.floor)?;
        (row.sales, row.prices) = (sales.len(), sales.iter().map(|sale| sale.price).sum());
        trading.start(&sales);
        trading.read_books(row);
    }
    Ok(trading.history.into_record(market))
}

impl<'a> Trading<'a> {
    fn open(market: &'a Market, stream: Stream) -> Result<Self> {
        let (rng, mut jobs) = (&mut stream.child(0).rng(0), 0.0);
        let mut queues = Vec::with_capacity(market.users);
        for _ in 0..market.users {
            let count = market.jobs.draw(rng).round();
            jobs += count;
            check_size(jobs, MOST_JOBS, "jobs")?;
            let job = |_| Job { length: ((market.length.draw(rng) + 0.5) as u32).max(1), failures: 0 };
            queues.push((0..count as usize).map(job).collect::<Vec<_>>());
        }
        let user = |(user, queue): (usize, &Vec<Job>)| User {
            group: (user * market.factors.len() / market.users) as u32,

            work: queue.iter().map(|job| u64::from(job.length)).sum(),
            next_length: queue.last().map_or(0, |job| job.length),
        };
        let floor = Floor {
            period: market.period,
            factors: market.factors.clone(),
            bank: Bank::new(market.users),
            users: queues.iter().enumerate().map(user).collect(),
            queued: queues.iter().map(|queue| queue.len() as u32).collect(),
            ..Floor::default()
        };
        let churn = stream.child(1);
        let provider =
            |provider| Provider { presence: Presence::first(&market.churn, provider, churn), contract: None };
        let providers = (0..market.speeds.len()).map(provider).collect();
        Ok(Self {
            market,
            floor: Arc::new(floor),
            queues,
            providers,
            running: vec![0; market.factors.len()],
            history: History::new(jobs as usize),
        })
    }

    /// Ends jobs, moves providers, and lists those that have their CPU on offer.
    fn settle(&mut self, step: usize) -> StepRow {
        let (floor, mut row) = (Arc::make_mut(&mut self.floor), StepRow::default());
        floor.step = step;
        floor.offers.clear();
        for (index, Provider { presence, contract }) in self.providers.iter_mut().enumerate() {
            if let Some(done) = contract.take_if(|contract| contract.due <= step) {
                floor.bank.pay(done.cost);
                self.running[done.group] -= 1;
                (row.completed, row.revenue) = (row.completed + 1, row.revenue + done.cost);
            }
            if presence.stay.end <= step {
                presence.advance(&self.market.churn, index);
                row.departures += 1;
                if let Some(Contract { user, group, job, cost, .. }) =
                    contract.take_if(|_| self.market.departure == Departure::Abrupt)
                {
                    floor.bank.refund(user, cost);
                    self.running[group] -= 1;
                    self.queues[user].push(Job { failures: job.failures + 1, ..job });
                    let state = &mut floor.users[user];
                    (state.work, state.next_length) = (state.work + u64::from(job.length), job.length);
                    floor.queued[user] += 1;
                    self.history.count_resubmission(job.failures as usize + 1);
                    row.failures += 1;
                }
            }
            let is_present = presence.stay.contains(&step);
            row.participating += usize::from(is_present || contract.is_some());
            if is_present && contract.is_none() {
                floor.offers.push(Offer {
                    provider: index,
                    speed: self.market.speeds[index],
                    age: step - presence.stay.start,
                    bidders: 0,
                });
            }
        }
        row
    }

    fn replenish(&mut self, step: usize) {
        if step.is_multiple_of(self.market.period) {
            let Floor { users, bank, factors, .. } = Arc::make_mut(&mut self.floor);
            let sum = if step == 0 { self.market.budget } else { self.market.replenishment };
            users
                .iter()
                .enumerate()
                .for_each(|(user, state)| bank.issue(user, cents(sum * factors[state.group as usize])));
        }
    }

    fn start(&mut self, sales: &[Sale]) {
        // The queues are far apart in memory. In a loop of their own, the processor fetches many at once.
        let take = |sale: &Sale| {
            let queue = &mut self.queues[sale.bidder.user as usize];
            Some((queue.pop()?, queue.last().map_or(0, |job| job.length)))
        };
        let jobs: Vec<_> = sales.iter().map(take).collect();
        let floor = Arc::make_mut(&mut self.floor);
        for (&Sale { bidder, price }, taken) in sales.iter().zip(jobs) {
            let (user, Some((job, next_length))) = (bidder.user as usize, taken) else { continue };
            let state = &mut floor.users[user];
            (state.work, state.next_length) = (state.work - u64::from(job.length), next_length);
            let (group, cost) = (state.group as usize, price * Cents::from(bidder.duration));
            floor.queued[user] -= 1;
            self.running[group] += 1;
            floor.bank.hold(user, cost);
            let due = floor.step + bidder.duration as usize;
            self.providers[floor.offer(bidder).provider].contract = Some(Contract { user, group, job, due, cost });
        }
    }

    fn read_books(&mut self, row: StepRow) {
        let Floor { users, queued, bank, factors, .. } = Arc::make_mut(&mut self.floor);
        // Groups are blocks of users.
        let first_of = |group: usize| (group * users.len()).div_ceil(factors.len());
        let group = |group: usize| {
            let members = first_of(group)..first_of(group + 1);
            let queued = queued[members.clone()].iter().sum::<u32>() as usize;
            GroupRow { queued, balance: bank.balances[members].iter().sum(), running: self.running[group] }
        };
        let groups = (0..factors.len()).map(group).collect();
        let least_balance = bank.least_balance();
        self.history.add(StepRow { escrow: bank.escrow, issued: bank.issued, least_balance, ..row }, groups);
    }
}
