//! Money, in whole cents so that none is ever lost to rounding.

use crate::context::{Result, ensure};
use crate::data::readable;

pub type Cents = i64;

/// Rounds down, except that 0.29 is 29 cents, though in binary it is a little less.
#[inline]
pub fn cents(amount: f64) -> Cents {
    (amount * 100.0 * (1.0 + 4.0 * f64::EPSILON)) as Cents
}

#[inline]
pub fn amount(cents: Cents) -> f64 {
    cents as f64 / 100.0
}

/// Results are floats, which hold every cent up to here.
pub fn check_room(issued: f64) -> Result<()> {
    const MOST: f64 = 1e13;
    ensure!(
        issued <= MOST,
        PastLimit,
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
    /// The least balance, unless it may have risen.
    least: Option<Cents>,
}

impl Bank {
    pub fn new(users: usize) -> Self {
        Self { balances: vec![0; users], ..Self::default() }
    }

    fn credit(&mut self, user: usize, sum: Cents) {
        let before = self.balances[user];
        self.balances[user] += sum;
        self.least = self.least.filter(|&least| sum <= 0 || before > least).map(|least| least.min(before + sum));
    }

    pub fn least_balance(&mut self) -> Cents {
        *self.least.get_or_insert_with(|| self.balances.iter().copied().min().unwrap_or(0))
    }

    pub fn issue(&mut self, user: usize, sum: Cents) {
        self.credit(user, sum);
        self.issued += sum;
    }

    pub fn hold(&mut self, user: usize, cost: Cents) {
        self.credit(user, -cost);
        self.escrow += cost;
    }

    pub fn pay(&mut self, cost: Cents) {
        self.escrow -= cost;
    }

    pub fn refund(&mut self, user: usize, cost: Cents) {
        self.hold(user, -cost);
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_least_balance_follows_every_change() {
        let (mut rng, mut bank) = (crate::stats::Stream::new(1).rng(0), Bank::new(5));
        for _ in 0..1000 {
            [Bank::issue, Bank::hold, Bank::refund][rng.random_range(0..3)](
                &mut bank,
                rng.random_range(0..5),
                rng.random_range(0..4),
            );
            assert_eq!(Some(bank.least_balance()), bank.balances.iter().copied().min());
        }
    }
}
