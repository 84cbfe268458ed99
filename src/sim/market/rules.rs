//! How users value a provider and bid for it, and what the winner pays.

use super::bank::{amount, cents};
use super::floor::{Bidder, Floor};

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

impl Rules {
    /// Nobody values a job at more than it has. `given` is the script's value, or the uniform draw for a group's.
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
    pub(super) fn bid(&self, value: f64, bidders: u32) -> f64 {
        let (reserve, n) = (amount(cents(self.reserve)), f64::from(bidders));
        if self.bidding == Bidding::Truthful || self.price == Price::Second || value <= reserve {
            value
        } else if reserve == 0.0 {
            value * (n - 1.0) / n
        } else {
            reserve.max(value * (n - 1.0 + (reserve / value).powi(bidders as i32)) / n)
        }
    }
}
