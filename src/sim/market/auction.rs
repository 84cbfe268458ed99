//! One step's auctions: each user picks a provider, values it and bids, and each provider sells to the highest.

use std::sync::{Arc, Mutex};

use rand::RngExt;
use rand_distr::weighted::WeightedIndex;

use super::bank::{Cents, cents};
use super::entrants::Entrants;
use super::floor::{Bidder, Floor, MarketView};
use super::rules::{Bidding, Price, Rules, Valuation};
use crate::context::Result;
use crate::data::Vector;
use crate::stats::{Rng, Stream};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Appeal,
    Valuation,
    Bid,
}

pub trait CustomRules {
    /// Must give a finite number of at least 0 for each item of the view.
    fn answer(&mut self, question: Question, view: MarketView) -> Result<Vector>;
}

#[derive(Debug, Clone, Copy)]
pub struct Sale {
    pub bidder: Bidder,
    /// For each step.
    pub price: Cents,
}

#[derive(Debug, Clone, Copy)]
struct Auction {
    leader: Option<Bidder>,
    highest: Cents,
    second: Cents,
    tied: u32,
}

const NO_BID: Cents = -1;

pub struct Auctioneer<'a> {
    rules: Rules,
    custom: &'a mut dyn CustomRules,
    /// Each has a stream of its own, so that a change of one rule leaves the others' draws alone.
    entrants: Entrants,
    ties: Rng,
    draws: Arc<Mutex<Rng>>,
    auctions: Vec<Auction>,
}

impl<'a> Auctioneer<'a> {
    pub fn new(rules: Rules, custom: &'a mut dyn CustomRules, stream: Stream) -> Self {
        Self {
            rules,
            custom,
            entrants: Entrants::new(stream.rng(0)),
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
        let scripted = (self.rules.bidding == Bidding::Custom).then(|| self.ask(Question::Bid, floor)).transpose()?;
        let reserve = cents(self.rules.reserve);
        self.auctions.clear();
        self.auctions.resize(floor.offers.len(), Auction { leader: None, highest: NO_BID, second: NO_BID, tied: 0 });
        let place_bid = |(index, &bidder): (usize, &Bidder)| {
            let wished = scripted
                .as_ref()
                .map_or_else(|| self.rules.bid(floor.values[index], floor.offer(bidder).bidders), |bids| bids[index]);
            let (balance, duration) = (floor.bank.balances[bidder.user as usize], Cents::from(bidder.duration));
            let bid = if cents(wished).saturating_mul(duration) > balance { balance / duration } else { cents(wished) };
            let auction = &mut self.auctions[bidder.offer as usize];
            (auction.highest, auction.second) =
                (auction.highest.max(bid), auction.second.max(auction.highest.min(bid)));
            bid
        };
        let bids: Vec<Cents> = floor.bidders.iter().enumerate().map(place_bid).collect();
        // Only a tie for the lead takes a draw, so bidders who cannot win leave no mark.
        for (&bidder, bid) in floor.bidders.iter().zip(bids) {
            let auction = &mut self.auctions[bidder.offer as usize];
            if bid == auction.highest && bid >= reserve {
                auction.tied += 1;
                if auction.tied == 1 || self.ties.random_range(0..auction.tied) == 0 {
                    auction.leader = Some(bidder);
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
        self.custom.answer(question, view)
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
        let floor = Arc::make_mut(floor);
        let offers = floor.offers.len() as u32;
        match weighted {
            Some(weights) => self.entrants.gather(floor, self.rules, |rng| rng.sample(&weights) as u32),
            None => self.entrants.gather(floor, self.rules, move |rng| rng.random_range(0..offers)),
        }

        Ok(())
    }

    fn find_values(&mut self, floor: &mut Arc<Floor>) -> Result<()> {
        let given = match self.rules.valuation {
            Valuation::Custom => self.ask(Question::Valuation, floor)?,
            Valuation::ByGroup(_) => {
                MarketView { floor: floor.clone(), of_offers: false, rng: self.draws.clone() }.random()
            }
            _ => Vector::default(),
        };
        let floor = Arc::make_mut(floor);
        let mut values = std::mem::take(&mut floor.values);
        let value = |(index, &bidder): (usize, &Bidder)| {
            self.rules.value(floor, bidder, given.get(index).copied().unwrap_or_default())
        };
        values.extend(floor.bidders.iter().enumerate().map(value));
        floor.values = values;
        Ok(())
    }
}
