//! What providers ask, how users value a provider and bid for it, and what the winner pays.

use super::bank::amount;
use super::floor::{Bidder, Floor, Offer};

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
    Custom,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bidding {
    /// What is best against bidders whose values are independent and uniform.
    Equilibrium,
    Truthful,
    Custom,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mechanism {
    FirstPrice,
    SecondPrice,
    Custom,
}

/// The least price for a step that a provider accepts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reserve {
    Fixed(f64),
    /// The price of its last sale, less a tenth for each step that it has gone unsold since.
    Declining,
    Custom,
}

#[derive(Debug, Clone, Copy)]
pub struct Rules {
    pub valuation: Valuation,
    pub bidding: Bidding,
    /// Whether a script weighs the providers; otherwise users pick among them alike.
    pub has_appeal: bool,
    pub mechanism: Mechanism,
    pub reserve: Reserve,
}

impl Rules {
    /// `given` is the script's reserve.
    pub(super) fn reserve(&self, floor: &Floor, offer: Offer, given: f64) -> f64 {
        match self.reserve {
            Reserve::Fixed(reserve) => reserve,
            Reserve::Declining => {
                let account = floor.provider_account(offer);
                amount(account.last_price) * 0.9_f64.powf(account.idle as f64)
            }
            Reserve::Custom => given,
        }
    }

    /// Nobody values a job at more than it has. `given` is the script's value, or the uniform draw for a group's.
    #[inline]
    pub(super) fn value(&self, floor: &Floor, bidder: Bidder, given: f64) -> f64 {
        let (balance, duration) = (floor.balance(bidder), f64::from(bidder.duration));
        match self.valuation {
            Valuation::PerPeriod => balance / duration.max(floor.period as f64),
            Valuation::PerQueuedWork => balance / duration.max(floor.user(bidder).work as f64),
            Valuation::PerJob => balance / duration,
            Valuation::ByGroup(usual) => (floor.factor(bidder) * usual * (0.9 + 0.2 * given)).min(balance / duration),
            Valuation::Custom => given.min(balance / duration),
        }
    }

    /// At the first price, b = v − (vⁿ − rⁿ) / (n vⁿ⁻¹) for a reserve r, which without one is (n − 1) / n of v.
    #[inline]
    pub(super) fn bid(&self, value: f64, offer: Offer) -> f64 {
        let (reserve, n) = (amount(offer.reserve), f64::from(offer.bidders));
        if self.bidding == Bidding::Truthful || self.mechanism != Mechanism::FirstPrice || value <= reserve {
            value
        } else if reserve == 0.0 {
            value * (n - 1.0) / n
        } else {
            reserve.max(value * (n - 1.0 + (reserve / value).powi(offer.bidders as i32)) / n)
        }
    }
}
