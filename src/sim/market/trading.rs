//! The steps of a market. In each: due jobs complete, providers leave and fail theirs, budgets are replenished,
//! reluctant providers withdraw their offers, auctions are held, and the books are read.

use std::sync::Arc;

use super::accounts::{Accounts, Contract};
use super::auction::Auctioneer;
use super::bank::{Bank, amount, cents};
use super::churn::Presence;
use super::custom::{CustomRules, Script};
use super::floor::{Floor, Offer, Sale, User};
use super::history::{GroupRow, History, StepRow};
use super::job_log::JobLog;
use super::queues::Queues;
use super::reluctance::Gaps;
use super::{Departure, Market};
use crate::context::Result;
use crate::context::progress::Progress;
use crate::data::Record;
use crate::stats::Stream;

struct Provider {
    presence: Presence,
    contract: Option<Contract>,
}

struct Trading<'a> {
    market: &'a Market,
    floor: Arc<Floor>,
    queues: Queues,
    providers: Vec<Provider>,
    /// For each group, its jobs in progress.
    running: Vec<usize>,
    /// The contracts that the accounts have yet to record, each with its provider.
    unrecorded: Vec<(usize, Contract)>,
    history: History,
    job_log: Option<JobLog>,
}

pub fn run(market: &Market, custom: &mut dyn CustomRules, stream: Stream) -> Result<Record> {
    let mut trading = Trading::open(market, stream)?;
    let mut script = Script::new(custom, stream.child(2));
    let mut auctioneer = Auctioneer::new(market.rules, stream.child(2));
    let mut gaps = market.reluctance.as_ref().map(|rule| Gaps::new(rule, market.speeds.len(), stream.child(4)));
    let progress = Progress::start("trading", market.steps as u64);
    for step in 0..market.steps {
        progress.advance(1)?;
        let mut row = trading.settle(step);
        trading.replenish(step);
        if let Some(gaps) = &mut gaps {
            row.withholding = gaps.withhold(&mut trading.floor, &mut script)?;
        }
        let sales = auctioneer.sell(&mut trading.floor, &mut script)?;
        (row.sales, row.prices) = (sales.len(), sales.iter().map(|sale| sale.price).sum());
        trading.start(&sales);
        trading.read_books(row);
    }
    Ok(trading.into_record())
}

impl<'a> Trading<'a> {
    fn open(market: &'a Market, stream: Stream) -> Result<Self> {
        let queues = Queues::draw(market, stream.child(0))?;
        let user = |user: usize| User {
            group: (user * market.factors.len() / market.users) as u32,
            work: queues.untried(user).iter().copied().map(u64::from).sum(),
            next_length: queues.next_length(user),
        };
        let queued: Vec<u32> = (0..market.users).map(|user| queues.untried(user).len() as u32).collect();
        let floor = Floor {
            period: market.period,
            factors: market.factors.clone(),
            bank: Bank::new(market.users),
            accounts: Accounts::new(&queued, market.speeds.len()),
            users: (0..market.users).map(user).collect(),
            queued,
            ..Floor::default()
        };
        let churn = stream.child(1);
        let provider =
            |provider| Provider { presence: Presence::first(&market.churn, provider, churn), contract: None };
        let providers = (0..market.speeds.len()).map(provider).collect();
        Ok(Self {
            market,
            floor: Arc::new(floor),
            providers,
            running: vec![0; market.factors.len()],
            unrecorded: Vec::new(),
            history: History::new(queues.jobs()),
            job_log: market.logs_jobs.then(|| JobLog::new(&queues, market.users)).transpose()?,
            queues,
        })
    }

    /// Ends jobs, moves providers, and lists those that have their CPU on offer.
    fn settle(&mut self, step: usize) -> StepRow {
        let (floor, mut row) = (Arc::make_mut(&mut self.floor), StepRow::default());
        floor.step = step;
        floor.offers.clear();
        for (index, Provider { presence, contract }) in self.providers.iter_mut().enumerate() {
            if let Some(done) = contract.take_if(|contract| contract.due() <= step) {
                floor.bank.pay(done.cost());
                self.unrecorded.push((index, done));
                self.running[done.group as usize] -= 1;
                (row.completed, row.revenue) = (row.completed + 1, row.revenue + done.cost());
            }
            if presence.stay.end <= step {
                presence.advance(&self.market.churn, index);
                row.departures += 1;
                if let Some(failed) = contract.take_if(|_| self.market.departure == Departure::Abrupt) {
                    let (user, job) = (failed.user as usize, failed.job.failed_after(step - failed.start));
                    floor.bank.refund(user, failed.cost());
                    floor.accounts.fail(index, &failed);
                    self.running[failed.group as usize] -= 1;
                    self.queues.put_back(user, job);
                    if let Some(log) = &mut self.job_log {
                        log.fail(job);
                    }
                    let state = &mut floor.users[user];
                    (state.work, state.next_length) = (state.work + u64::from(job.length), job.length);
                    floor.queued[user] += 1;
                    self.history.count_resubmission(job.failures as usize);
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
                    reserve: 0,
                    bidders: 0,
                });
            }
        }
        floor.accounts.complete(&self.unrecorded);
        self.unrecorded.clear();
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
            let user = sale.bidder.user as usize;
            Some((self.queues.take(user)?, self.queues.next_length(user)))
        };
        let jobs: Vec<_> = sales.iter().map(take).collect();
        let floor = Arc::make_mut(&mut self.floor);
        floor.offers.iter().for_each(|offer| floor.accounts.providers[offer.provider].idle += 1);
        for (&Sale { bidder, price, value }, taken) in sales.iter().zip(jobs) {
            let (user, Some((job, next_length))) = (bidder.user as usize, taken) else { continue };
            let state = &mut floor.users[user];
            (state.work, state.next_length) = (state.work - u64::from(job.length), next_length);
            let (group, start, duration) = (state.group, floor.step, bidder.duration);
            let contract = Contract { user: bidder.user, group, job, start, duration, price, value };
            let provider = floor.offer(bidder).provider;
            floor.queued[user] -= 1;
            self.running[group as usize] += 1;
            floor.bank.hold(user, contract.cost());
            self.unrecorded.push((provider, contract));
            if let Some(log) = &mut self.job_log {
                log.start(provider, contract);
            }
            self.providers[provider].contract = Some(contract);
        }
        floor.accounts.sell(&self.unrecorded);
        self.unrecorded.clear();
    }

    fn read_books(&mut self, row: StepRow) {
        let Floor { users, queued, bank, factors, prices, .. } = Arc::make_mut(&mut self.floor);
        prices.extend((row.sales > 0).then(|| amount(row.prices) / row.sales as f64));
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

    fn into_record(self) -> Record {
        let Floor { accounts, users, bank, .. } = &*self.floor;
        let record = self
            .history
            .into_record(self.market, accounts)
            .with("by_user", accounts.user_table(users.iter().map(|user| user.group), &bank.balances))
            .with("by_provider", accounts.provider_table(&self.market.speeds));
        match self.job_log {
            Some(log) => record.with("by_job", log.table(users, self.market.steps)),
            None => record,
        }
    }
}
