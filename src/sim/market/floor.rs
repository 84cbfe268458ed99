//! The state of the market that users and providers act on. It holds nothing about the future.

use super::accounts::{Accounts, ProviderAccount, UserAccount};
use super::bank::{Bank, Cents, amount};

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
    pub reserve: Cents,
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
    pub accounts: Accounts,
    /// The mean price of each earlier step that had a sale.
    pub prices: Vec<f64>,
    pub users: Vec<User>,
    /// How many jobs each user has. Every step reads them all, so they lie together.
    pub queued: Vec<u32>,
    /// In the order of their providers.
    pub offers: Vec<Offer>,
    /// In the order of their users.
    pub bidders: Vec<Bidder>,
    /// For each bidder, once they are known.
    pub values: Vec<f64>,
}

#[derive(Debug, Clone, Copy)]
pub struct Sale {
    pub bidder: Bidder,
    /// For each step.
    pub price: Cents,
    /// What the whole job is worth to its user.
    pub value: f64,
}

impl Floor {
    #[inline]
    pub fn bidder(&self, user: u32, offer: u32) -> Bidder {
        // 2.1 / 0.7 is three steps, however it rounds.
        let steps = f64::from(self.users[user as usize].next_length) / self.offers[offer as usize].speed
            * (1.0 - 4.0 * f64::EPSILON);
        Bidder { user, offer, duration: (steps as u32).saturating_add(1) }
    }

    /// What its job is worth to the bidder at this index, whichever provider runs it.
    #[inline]
    pub fn job_value(&self, index: usize) -> f64 {
        self.values[index] * f64::from(self.bidders[index].duration)
    }

    pub fn user_account(&self, bidder: Bidder) -> &UserAccount {
        &self.accounts.users[bidder.user as usize]
    }

    pub fn provider_account(&self, offer: Offer) -> &ProviderAccount {
        &self.accounts.providers[offer.provider]
    }

    #[inline]
    pub fn user(&self, bidder: Bidder) -> User {
        self.users[bidder.user as usize]
    }

    #[inline]
    pub fn offer(&self, bidder: Bidder) -> Offer {
        self.offers[bidder.offer as usize]
    }

    #[inline]
    pub fn balance(&self, bidder: Bidder) -> f64 {
        amount(self.bank.balances[bidder.user as usize])
    }

    pub fn factor(&self, bidder: Bidder) -> f64 {
        self.factors[self.user(bidder).group as usize]
    }
}
