//! What a script's rule sees of the market.

use std::sync::{Arc, Mutex, PoisonError};

use rand::RngExt;

use super::bank::{Cents, amount};
use super::floor::{Bidder, Floor, Offer};
use super::question::Question;
use crate::data::{Column, Object, Record, Table, Unit, Value, Vector};
use crate::stats::Rng;

/// Its vectors are made only when a script reads them.
#[derive(Debug, Clone)]
pub struct MarketView {
    pub(super) floor: Arc<Floor>,
    question: Question,
    rng: Arc<Mutex<Rng>>,
    /// The mechanism's tables.
    book: Record,
}

type Field<T> = (&'static str, Unit, fn(&Floor, T) -> f64);

/// The reserve is last, because the rules that come before it do not see it.
const OFFER_FIELDS: [Field<Offer>; 10] = [
    ("provider", Unit::Integer, |_, offer| offer.provider as f64),
    ("speed", Unit::Plain, |_, offer| offer.speed),
    ("age", Unit::Count, |_, offer| offer.age as f64),
    ("reputation", Unit::Plain, |floor, offer| floor.provider_account(offer).reputation()),
    ("provider_completed", Unit::Count, |floor, offer| floor.provider_account(offer).completed.into()),
    ("provider_failures", Unit::Count, |floor, offer| floor.provider_account(offer).failures.into()),
    ("provider_revenue", Unit::Plain, |floor, offer| amount(floor.provider_account(offer).revenue)),
    ("last_sale_price", Unit::Plain, |floor, offer| amount(floor.provider_account(offer).last_price)),
    ("idle", Unit::Count, |floor, offer| floor.provider_account(offer).idle as f64),
    ("reserve", Unit::Plain, |_, offer| amount(offer.reserve)),
];

const BIDDER_FIELDS: [Field<Bidder>; 13] = [
    ("user", Unit::Integer, |_, bidder| bidder.user.into()),
    ("group", Unit::Integer, |floor, bidder| floor.user(bidder).group.into()),
    ("factor", Unit::Plain, Floor::factor),
    ("balance", Unit::Plain, Floor::balance),
    ("queued", Unit::Count, |floor, bidder| floor.queued[bidder.user as usize].into()),
    ("queued_work", Unit::Count, |floor, bidder| floor.user(bidder).work as f64),
    ("length", Unit::Count, |floor, bidder| floor.user(bidder).next_length.into()),
    ("duration", Unit::Count, |_, bidder| bidder.duration.into()),
    ("bidders", Unit::Count, |floor, bidder| floor.offer(bidder).bidders.into()),
    ("wins", Unit::Count, |floor, bidder| floor.user_account(bidder).wins.into()),
    ("since_win", Unit::Count, |floor, bidder| (floor.step - floor.user_account(bidder).last_win) as f64),
    ("last_win_price", Unit::Plain, |floor, bidder| amount(floor.user_account(bidder).last_price)),
    ("spent", Unit::Plain, |floor, bidder| amount(floor.user_account(bidder).spent)),
];

fn of_offers(floor: &Floor, &(_, unit, read): &Field<Offer>) -> Vector {
    Vector::new(floor.offers.iter().map(|&offer| read(floor, offer)).collect(), unit)
}

fn of_chosen_offers(floor: &Floor, field: &Field<Offer>) -> Vector {
    let values = of_offers(floor, field);
    Vector::new(floor.bidders.iter().map(|bidder| values[bidder.offer as usize]).collect(), values.unit)
}

fn of_bidders(floor: &Floor, &(_, unit, read): &Field<Bidder>) -> Vector {
    Vector::new(floor.bidders.iter().map(|&bidder| read(floor, bidder)).collect(), unit)
}

fn table(columns: impl Iterator<Item = (&'static str, Vector)>) -> Table {
    Table::of(columns.map(|(name, values)| (name, Column::Numbers(values))))
}

impl MarketView {
    pub(super) fn new(question: Question, floor: Arc<Floor>, rng: Arc<Mutex<Rng>>) -> Self {
        Self { floor, question, rng, book: Record::new() }
    }

    /// The bidders' values are private, so the mechanism does not see them.
    pub(super) fn with_bids(self, bids: &[Cents], lottery: Vec<f64>) -> Self {
        let floor = &*self.floor;
        let bids = [("bid", bids.iter().copied().map(amount).collect()), ("lottery", lottery.into())]
            .into_iter()
            .chain(BIDDER_FIELDS.iter().map(|field| (field.0, of_bidders(floor, field))))
            .chain(OFFER_FIELDS.iter().map(|field| (field.0, of_chosen_offers(floor, field))));
        let bidders = Vector::new(floor.offers.iter().map(|offer| offer.bidders.into()).collect(), Unit::Count);
        let offers = OFFER_FIELDS
            .iter()
            .map(|field| (field.0, of_offers(floor, field)))
            .chain([("bidders", bidders), ("lottery", self.draw(floor.offers.len()))]);
        Self { book: Record::new().with("bids", table(bids)).with("offers", table(offers)), ..self }
    }

    pub fn question(&self) -> Question {
        self.question
    }

    pub fn step(&self) -> usize {
        self.floor.step
    }

    pub fn size(&self) -> usize {
        if self.question.is_of_offers() { self.floor.offers.len() } else { self.floor.bidders.len() }
    }

    /// A uniform draw for each item, from the rule's own stream.
    pub fn random(&self) -> Vector {
        self.draw(self.size())
    }

    fn draw(&self, count: usize) -> Vector {
        let mut rng = self.rng.lock().unwrap_or_else(PoisonError::into_inner);
        (0..count).map(|_| rng.random::<f64>()).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let (offer_fields, bidder_fields, others): (usize, usize, &[&str]) = match self.question {
            Question::Reluctance | Question::Reserve => (OFFER_FIELDS.len() - 1, 0, &[]),
            Question::Appeal => (OFFER_FIELDS.len(), 0, &[]),
            Question::Valuation => (OFFER_FIELDS.len(), BIDDER_FIELDS.len(), &[]),
            Question::Bid => (OFFER_FIELDS.len(), BIDDER_FIELDS.len(), &["value"]),
            Question::Mechanism => (0, 0, &["bids", "offers"]),
        };
        ["step", "period", "prices", "last_price"]
            .into_iter()
            .chain(OFFER_FIELDS.into_iter().take(offer_fields).map(|field| field.0))
            .chain(BIDDER_FIELDS.into_iter().take(bidder_fields).map(|field| field.0))
            .chain(others.iter().copied())
    }

    pub fn field(&self, name: &str) -> Option<Value> {
        let floor = &*self.floor;
        let vector = match name {
            _ if !self.names().any(|own| own == name) => return None,
            "step" => return Some(Value::count(floor.step)),
            "period" => return Some(Value::count(floor.period)),
            "last_price" => return Some(floor.prices.last().copied().unwrap_or(0.0).into()),
            "bids" | "offers" => return self.book.get(name).cloned(),
            "prices" => floor.prices.clone().into(),
            "value" => floor.values.clone().into(),
            _ => match OFFER_FIELDS.iter().find(|field| field.0 == name) {
                Some(field) if self.question.is_of_offers() => of_offers(floor, field),
                Some(field) => of_chosen_offers(floor, field),
                None => of_bidders(floor, BIDDER_FIELDS.iter().find(|field| field.0 == name)?),
            },
        };
        Some(vector.into())
    }
}

impl Object for MarketView {
    fn describe(&self) -> String {
        self.contents().brief()
    }

    fn contents(&self) -> Value {
        self.names().map(|name| (name, self.field(name).into())).collect::<Record>().into()
    }
}
