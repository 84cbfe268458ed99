//! Money, in whole cents so that none is ever lost to rounding.

use crate::context::{Result, ensure};
use crate::data::readable;

pub type Cents = i64;

/// Rounds down, except that 0.29 is 29 cents, though in binary it is a little less.
pub fn cents(amount: f64) -> Cents {
    (amount * 100.0 * (1.0 + 4.0 * f64::EPSILON)) as Cents
}

pub fn amount(cents: Cents) -> f64 {
    cents as f64 / 100.0
}

/// Results are floats, which hold every cent up to here.
pub fn check_room(issued: f64) -> Result<()> {
    const MOST: f64 = 1e13;
    ensure!(
        issued <= MOST,
        "the bank could issue {} in all; the limit is {}",
        readable::number(issued),
        readable::number(MOST)
    );
    Ok(())
}

#[derive(Debug, Clone, Default)]
pub struct Bank {
    /// One for each user.
    pub balances: Vec<Cents>,
    pub issued: Cents,
    /// Paid for jobs in progress.
    pub escrow: Cents,
}

impl Bank {
    pub fn issue(&mut self, user: usize, sum: Cents) {
        self.balances[user] += sum;
        self.issued += sum;
    }

    pub fn hold(&mut self, user: usize, cost: Cents) {
        self.balances[user] -= cost;
        self.escrow += cost;
    }

    pub fn pay(&mut self, cost: Cents) {
        self.escrow -= cost;
    }

    pub fn refund(&mut self, user: usize, cost: Cents) {
        self.hold(user, -cost);
    }
}
