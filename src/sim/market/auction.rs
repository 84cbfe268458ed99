//! One step's auctions: providers set their reserves, each user picks a provider, values it and bids, and the mechanism
//! decides the sales.

use std::sync::Arc;

use rand::RngExt;
use rand_distr::weighted::WeightedIndex;

use super::bank::{Cents, cents};
use super::custom::Script;
use super::entrants::Entrants;
use super::floor::{Bidder, Floor, Offer, Sale};
use super::question::Question;
use super::rules::{Bidding, Mechanism, Reserve, Rules, Valuation};
use crate::context::Result;
use crate::data::Vector;
use crate::stats::{Rng, Stream};

#[derive(Debug, Clone, Copy)]
struct Auction {
    /// An index among the bidders.
    leader: Option<u32>,
    highest: Cents,
    second: Cents,
    tied: u32,
}

const NO_BID: Cents = -1;

pub struct Auctioneer {
    rules: Rules,
    /// Each has a stream of its own, so that a change of one rule leaves the others' draws alone.
    entrants: Entrants,
    ties: Rng,
    lottery: Rng,
    auctions: Vec<Auction>,
}

impl Auctioneer {
    pub fn new(rules: Rules, stream: Stream) -> Self {
        Self {
            rules,
            entrants: Entrants::new(stream.rng(0)),
            ties: stream.rng(1),
            lottery: stream.rng(6),
            auctions: Vec::new(),
        }
    }

    /// The floor is shared only while a script looks at it, so changing it copies nothing.
    pub fn sell(&mut self, floor: &mut Arc<Floor>, script: &mut Script) -> Result<Vec<Sale>> {
        self.set_reserves(floor, script)?;
        self.gather_bidders(floor, script)?;
        if floor.bidders.is_empty() {
            return Ok(Vec::new());
        }
        self.find_values(floor, script)?;
        let bids = self.collect_bids(floor, script)?;
        self.find_leaders(floor, &bids);
        if self.rules.mechanism == Mechanism::Custom {
            let lottery = self.draw_lottery(floor, &bids);
            return script.ask_for_sales(floor, &bids, lottery);
        }
        let sale = |(auction, offer): (&Auction, &Offer)| {
            let leader = auction.leader? as usize;
            let is_first = self.rules.mechanism == Mechanism::FirstPrice;
            let price = if is_first { auction.highest } else { auction.second.max(offer.reserve) };
            Some(Sale { bidder: floor.bidders[leader], price, value: floor.job_value(leader) })
        };
        Ok(self.auctions.iter().zip(&floor.offers).filter_map(sale).collect())
    }

    fn set_reserves(&self, floor: &mut Arc<Floor>, script: &mut Script) -> Result<()> {
        let is_asked = self.rules.reserve == Reserve::Custom && !floor.offers.is_empty();
        let given = if is_asked { script.ask(Question::Reserve, floor)? } else { Vector::default() };
        let floor = Arc::make_mut(floor);
        for index in 0..floor.offers.len() {
            let reserve = self.rules.reserve(floor, floor.offers[index], given.get(index).copied().unwrap_or_default());
            floor.offers[index].reserve = cents(reserve);
        }
        Ok(())
    }

    /// No bid is more than its user can pay for the whole job.
    fn collect_bids(&self, floor: &Arc<Floor>, script: &mut Script) -> Result<Vec<Cents>> {
        let scripted = (self.rules.bidding == Bidding::Custom).then(|| script.ask(Question::Bid, floor)).transpose()?;
        let bid = |(index, &bidder): (usize, &Bidder)| {
            let wished = scripted
                .as_ref()
                .map_or_else(|| self.rules.bid(floor.values[index], floor.offer(bidder)), |bids| bids[index]);
            let (balance, duration) = (floor.bank.balances[bidder.user as usize], Cents::from(bidder.duration));
            if cents(wished).saturating_mul(duration) > balance { balance / duration } else { cents(wished) }
        };
        Ok(floor.bidders.iter().enumerate().map(bid).collect())
    }

    fn find_leaders(&mut self, floor: &Floor, bids: &[Cents]) {
        self.auctions.clear();
        self.auctions.resize(floor.offers.len(), Auction { leader: None, highest: NO_BID, second: NO_BID, tied: 0 });
        for (bidder, &bid) in floor.bidders.iter().zip(bids) {
            let auction = &mut self.auctions[bidder.offer as usize];
            (auction.highest, auction.second) =
                (auction.highest.max(bid), auction.second.max(auction.highest.min(bid)));
        }
        // Only a tie for the lead takes a draw, so bidders who cannot win leave no mark.
        for (index, (&bidder, &bid)) in (0..).zip(floor.bidders.iter().zip(bids)) {
            let auction = &mut self.auctions[bidder.offer as usize];
            if bid == auction.highest && bid >= floor.offer(bidder).reserve {
                auction.tied += 1;
                if auction.tied == 1 || self.ties.random_range(0..auction.tied) == 0 {
                    auction.leader = Some(index);
                }
            }
        }
    }

    /// A uniform number for each bid, by which a script breaks ties as the built-in auctions do: of the bids tied for
    /// a lead, the leader gets the largest. The leader was drawn uniformly, so the numbers stay independent.
    fn draw_lottery(&mut self, floor: &Floor, bids: &[Cents]) -> Vec<f64> {
        let mut lottery: Vec<f64> = bids.iter().map(|_| self.lottery.random()).collect();
        let leaders = || self.auctions.iter().map(|auction| auction.leader.map(|leader| leader as usize));
        let mut luckiest: Vec<Option<usize>> = leaders().collect();
        for (index, bidder) in floor.bidders.iter().enumerate() {
            if let Some(best) = &mut luckiest[bidder.offer as usize]
                && bids[index] == bids[*best]
                && lottery[index] > lottery[*best]
            {
                *best = index;
            }
        }
        for (leader, best) in leaders().flatten().zip(luckiest.into_iter().flatten()) {
            lottery.swap(leader, best);
        }
        lottery
    }

    /// Each user with a job and money goes to one offer.
    fn gather_bidders(&mut self, floor: &mut Arc<Floor>, script: &mut Script) -> Result<()> {
        let own = Arc::make_mut(floor);
        own.bidders.clear();
        own.values.clear();
        if floor.offers.is_empty() {
            return Ok(());
        }
        let mut weighted = None;
        if self.rules.has_appeal {
            let weights = script.ask(Question::Appeal, floor)?;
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

    fn find_values(&self, floor: &mut Arc<Floor>, script: &mut Script) -> Result<()> {
        let given = match self.rules.valuation {
            Valuation::Custom => script.ask(Question::Valuation, floor)?,
            Valuation::ByGroup(_) => script.view(Question::Valuation, floor).random(),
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
