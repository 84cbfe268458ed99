//! What users know as they choose and bid, and a script's view of it.

use std::sync::{Arc, Mutex, PoisonError};

use rand::RngExt;

use super::bank::{Bank, amount};
use crate::data::{Object, Record, Unit, Value, Vector};
use crate::stats::Rng;

#[derive(Debug, Clone, Copy, Default)]
pub struct User {
    pub group: u32,
    /// The total length of the jobs in its queue, and the length of the first.
    pub work: u64,
    pub next_length: u32,
}

/// A provider that is free and takes part.
#[derive(Debug, Clone, Copy)]
pub struct Offer {
    pub provider: usize,
    pub speed: f64,
    pub age: usize,
    pub bidders: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Bidder {
    pub user: u32,
    pub offer: u32,
    /// The steps that its next job would take there.
    pub duration: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Floor {
    pub step: usize,
    pub period: usize,
    pub factors: Vec<f64>,
    pub bank: Bank,
    pub users: Vec<User>,
    /// How many jobs each user has. Every step reads them all, so they lie together.
    pub queued: Vec<u32>,
    pub offers: Vec<Offer>,
    pub bidders: Vec<Bidder>,
    /// For each bidder, once they are known.
    pub values: Vec<f64>,
}

/// Its vectors are made only when a script reads them.
#[derive(Debug, Clone)]
pub struct MarketView {
    pub(super) floor: Arc<Floor>,
    /// Whether it is of the offers, and not of the bidders.
    pub(super) of_offers: bool,
    pub(super) rng: Arc<Mutex<Rng>>,
}

type Field<T> = (&'static str, Unit, fn(&Floor, T) -> f64);

const OFFER_FIELDS: [Field<Offer>; 3] = [
    ("provider", Unit::Integer, |_, offer| offer.provider as f64),
    ("speed", Unit::Plain, |_, offer| offer.speed),
    ("age", Unit::Count, |_, offer| offer.age as f64),
];

const BIDDER_FIELDS: [Field<Bidder>; 8] = [
    ("user", Unit::Integer, |_, bidder| bidder.user.into()),
    ("group", Unit::Integer, |floor, bidder| floor.user(bidder).group.into()),
    ("factor", Unit::Plain, Floor::factor),
    ("balance", Unit::Plain, Floor::balance),
    ("queued", Unit::Count, |floor, bidder| floor.queued[bidder.user as usize].into()),
    ("queued_work", Unit::Count, |floor, bidder| floor.user(bidder).work as f64),
    ("duration", Unit::Count, |_, bidder| bidder.duration.into()),
    ("bidders", Unit::Count, |floor, bidder| floor.offer(bidder).bidders.into()),
];

impl Floor {
    pub fn user(&self, bidder: Bidder) -> User {
        self.users[bidder.user as usize]
    }

    pub fn offer(&self, bidder: Bidder) -> Offer {
        self.offers[bidder.offer as usize]
    }

    pub fn balance(&self, bidder: Bidder) -> f64 {
        amount(self.bank.balances[bidder.user as usize])
    }

    pub fn factor(&self, bidder: Bidder) -> f64 {
        self.factors[self.user(bidder).group as usize]
    }
}

impl MarketView {
    pub fn step(&self) -> usize {
        self.floor.step
    }

    pub fn size(&self) -> usize {
        if self.of_offers { self.floor.offers.len() } else { self.floor.bidders.len() }
    }

    /// A uniform draw for each item, from the rules' own stream.
    pub fn random(&self) -> Vector {
        let mut rng = self.rng.lock().unwrap_or_else(PoisonError::into_inner);
        (0..self.size()).map(|_| rng.random::<f64>()).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let of_bidders =
            BIDDER_FIELDS.iter().map(|field| field.0).chain((!self.floor.values.is_empty()).then_some("value"));
        ["step", "period"]
            .into_iter()
            .chain(OFFER_FIELDS.map(|field| field.0))
            .chain(of_bidders.filter(|_| !self.of_offers))
    }

    pub fn field(&self, name: &str) -> Option<Value> {
        let floor = &*self.floor;
        let each_bidder = |unit, read: &dyn Fn(Bidder) -> f64| {
            Vector::new(floor.bidders.iter().map(|&bidder| read(bidder)).collect(), unit)
        };
        let vector = match name {
            _ if !self.names().any(|own| own == name) => return None,
            "step" => return Some(Value::count(floor.step)),
            "period" => return Some(Value::count(floor.period)),
            "value" => floor.values.clone().into(),
            _ => match OFFER_FIELDS.iter().find(|field| field.0 == name) {
                Some(&(_, unit, read)) if self.of_offers => {
                    Vector::new(floor.offers.iter().map(|&offer| read(floor, offer)).collect(), unit)
                }
                Some(&(_, unit, read)) => each_bidder(unit, &|bidder| read(floor, floor.offer(bidder))),
                None => BIDDER_FIELDS
                    .iter()
                    .find(|field| field.0 == name)
                    .map(|&(_, unit, read)| each_bidder(unit, &|bidder| read(floor, bidder)))?,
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
