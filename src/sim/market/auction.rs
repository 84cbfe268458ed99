//! One step's auctions: each user picks a provider, values it and bids, and each provider sells to the highest.

use std::sync::{Arc, Mutex};

use rand::RngExt;
use rand_distr::weighted::WeightedIndex;

use super::bank::{Cents, amount, cents};
use super::floor::{Bidder, Floor, MarketView};
use crate::context::Result;
use crate::data::Vector;
use crate::stats::{Rng, Stream};

/// What a step of a provider is worth to a user.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Valuation {
    /// Its balance, spread over the steps between replenishments.
    PerPeriod,
    /// Its group's factor times this, within a tenth either way.
    ByGroup(f64),
    PerQueuedWork,
    /// Its whole balance on its next job.
    PerJob,
    Script,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bidding {
    /// What is best against bidders whose values are independent and uniform.
    Equilibrium,
    Truthful,
    Script,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Price {
    First,
    Second,
}

#[derive(Debug, Clone, Copy)]
pub struct Rules {
    pub valuation: Valuation,
    pub bidding: Bidding,
    /// Whether a script weighs the providers; otherwise users pick among them alike.
    pub has_appeal: bool,
    pub price: Price,
    pub reserve: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Appeal,
    Valuation,
    Bid,
}

pub trait Script {
    /// Must give a finite number of at least 0 for each item of the view.
    fn answer(&mut self, question: Question, view: MarketView) -> Result<Vector>;
}

#[derive(Debug, Clone, Copy)]
pub struct Sale {
    pub bidder: Bidder,
    /// For each step.
    pub price: Cents,
}

#[derive(Debug, Clone, Copy, Default)]
struct Auction {
    leader: Option<Bidder>,
    highest: Cents,
    second: Cents,
    tied: u32,
}

pub struct Auctioneer<'a> {
    rules: Rules,
    script: &'a mut dyn Script,
    /// Each has a stream of its own, so that a change of one rule leaves the others' draws alone.
    choices: Rng,
    ties: Rng,
    draws: Arc<Mutex<Rng>>,
    auctions: Vec<Auction>,
}

impl<'a> Auctioneer<'a> {
    pub fn new(rules: Rules, script: &'a mut dyn Script, stream: Stream) -> Self {
        Self {
            rules,
            script,
            choices: stream.rng(0),
            ties: stream.rng(1),
            draws: Arc::new(Mutex::new(stream.rng(2))),
            auctions: Vec::new(),
        }
    }

    /// The floor is shared only while a script looks at it, so changing it copies nothing.
    pub fn sell(&mut self, floor: &mut Arc<Floor>) -> Result<Vec<Sale>> {
        self.gather_bidders(floor)?;
        if floor.bidders.is_empty() {
            return Ok(Vec::new());
        }
        self.find_values(floor)?;
        let scripted = (self.rules.bidding == Bidding::Script).then(|| self.ask(Question::Bid, floor)).transpose()?;
        let reserve = cents(self.rules.reserve);
        self.auctions.clear();
        self.auctions.resize(floor.offers.len(), Auction::default());
        for (index, &bidder) in floor.bidders.iter().enumerate() {
            let wished = scripted
                .as_ref()
                .map_or_else(|| self.bid(floor.values[index], floor.offer(bidder).bidders), |bids| bids[index]);
            let (mut bid, auction) = (cents(wished), &mut self.auctions[bidder.offer as usize]);
            let (balance, duration) = (floor.bank.balances[bidder.user as usize], Cents::from(bidder.duration));
            if bid.saturating_mul(duration) > balance {
                bid = balance / duration;
            }
            if bid < reserve {
                continue;
            }
            if auction.leader.is_none() || bid > auction.highest {
                *auction = Auction { leader: Some(bidder), highest: bid, second: auction.highest, tied: 1 };
            } else {
                auction.second = auction.second.max(bid);
                if bid == auction.highest {
                    auction.tied += 1;
                    auction.leader =
                        if self.ties.random_range(0..auction.tied) == 0 { Some(bidder) } else { auction.leader };
                }
            }
        }
        let price = |auction: &Auction| {
            if self.rules.price == Price::First { auction.highest } else { auction.second.max(reserve) }
        };
        Ok(self
            .auctions
            .iter()
            .filter_map(|auction| Some(Sale { bidder: auction.leader?, price: price(auction) }))
            .collect())
    }

    fn ask(&mut self, question: Question, floor: &Arc<Floor>) -> Result<Vector> {
        let view =
            MarketView { floor: floor.clone(), of_offers: question == Question::Appeal, rng: self.draws.clone() };
        self.script.answer(question, view)
    }

    /// Each user with a job and money goes to one offer.
    fn gather_bidders(&mut self, floor: &mut Arc<Floor>) -> Result<()> {
        let own = Arc::make_mut(floor);
        own.bidders.clear();
        own.values.clear();
        if floor.offers.is_empty() {
            return Ok(());
        }
        let mut weighted = None;
        if self.rules.has_appeal {
            let weights = self.ask(Question::Appeal, floor)?;
            let heaviest = weights.iter().copied().fold(0.0, f64::max);
            // If nothing appeals, nobody bids.
            let Ok(weights) = WeightedIndex::new(weights.iter().map(|weight| weight / heaviest)) else { return Ok(()) };
            weighted = Some(weights);
        }
        let Floor { users, bank, offers, bidders, .. } = Arc::make_mut(floor);
        for (user, (state, &balance)) in users.iter().zip(&bank.balances).enumerate() {
            if state.queued == 0 || balance == 0 {
                continue;
            }
            let offer = match &weighted {
                Some(weights) => self.choices.sample(weights),
                None => self.choices.random_range(0..offers.len() as u32) as usize,
            };
            offers[offer].bidders += 1;
            // 2.1 / 0.7 is three steps, however it rounds.
            let steps = f64::from(state.next_length) / offers[offer].speed * (1.0 - 4.0 * f64::EPSILON);
            bidders.push(Bidder { user: user as u32, offer: offer as u32, duration: (steps as u32).saturating_add(1) });
        }
        Ok(())
    }

    /// Nobody values a job at more than it has.
    fn find_values(&mut self, floor: &mut Arc<Floor>) -> Result<()> {
        let given = match self.rules.valuation {
            Valuation::Script => self.ask(Question::Valuation, floor)?,
            Valuation::ByGroup(_) => {
                MarketView { floor: floor.clone(), of_offers: false, rng: self.draws.clone() }.random()
            }
            _ => Vector::default(),
        };
        let floor = Arc::make_mut(floor);
        let mut values = std::mem::take(&mut floor.values);
        values.extend(floor.bidders.iter().enumerate().map(|(index, &bidder)| {
            let (balance, duration) = (floor.balance(bidder), f64::from(bidder.duration));
            match self.rules.valuation {
                Valuation::PerPeriod => balance / duration.max(floor.period as f64),
                Valuation::PerQueuedWork => balance / duration.max(floor.user(bidder).work as f64),
                Valuation::PerJob => balance / duration,
                Valuation::ByGroup(usual) => {
                    (floor.factor(bidder) * usual * (0.9 + 0.2 * given[index])).min(balance / duration)
                }
                Valuation::Script => given[index].min(balance / duration),
            }
        }));
        floor.values = values;
        Ok(())
    }

    /// At the first price, b = v − (vⁿ − rⁿ) / (n vⁿ⁻¹) for a reserve r, which without one is (n − 1) / n of v.
    fn bid(&self, value: f64, bidders: u32) -> f64 {
        let (reserve, n) = (amount(cents(self.rules.reserve)), f64::from(bidders));
        if self.rules.bidding == Bidding::Truthful || self.rules.price == Price::Second || value <= reserve {
            value
        } else if reserve == 0.0 {
            value * (n - 1.0) / n
        } else {
            reserve.max(value * (n - 1.0 + (reserve / value).powi(bidders as i32)) / n)
        }
    }
}
