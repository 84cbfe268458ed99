//! Checks that the sales which a script's mechanism names can all take place.

use super::bank::{Cents, amount, cents};
use super::floor::{Floor, Sale};
use super::view::MarketView;
use crate::context::{Result, bail, ensure, words};

impl MarketView {
    /// The sales in the order of their providers, so that the order of the answer changes no result.
    pub fn sales(&self, users: &[f64], providers: &[f64], prices: &[f64]) -> Result<Vec<Sale>> {
        ensure!(
            users.len() == providers.len() && users.len() == prices.len(),
            "the mechanism gave {}, {} and {}, but each sale needs one of each",
            words::count(users.len(), "user"),
            words::count(providers.len(), "provider"),
            words::count(prices.len(), "price")
        );
        let floor = &*self.floor;
        let (mut has_won, mut sales) = (vec![false; floor.bidders.len()], vec![None; floor.offers.len()]);
        for ((&user, &provider), &price) in users.iter().zip(providers).zip(prices) {
            ensure!(
                !user.is_nan() && !provider.is_nan(),
                "the mechanism gave a sale whose user or provider is missing"
            );
            // Adding 0 turns −0 into 0.
            let find_user = floor.bidders.binary_search_by(|bidder| f64::from(bidder.user).total_cmp(&(user + 0.0)));
            let Ok(index) = find_user else { bail!("the mechanism sold to user {user}, who made no bid in this step") };
            let Ok(offer) = floor.offers.binary_search_by(|offer| (offer.provider as f64).total_cmp(&(provider + 0.0)))
            else {
                bail!("the mechanism sold provider {provider}, which is not on offer in this step")
            };
            ensure!(!has_won[index], "the mechanism let user {user} win twice, but a user bids for one job in a step");
            ensure!(sales[offer].is_none(), "the mechanism sold provider {provider} twice, but it has one CPU");
            (has_won[index], sales[offer]) = (true, Some(priced(floor, index, offer, price)?));
        }
        Ok(sales.into_iter().flatten().collect())
    }
}

/// The offer need not be the one that the bidder at `index` chose, and the job's duration follows the offer's speed.
fn priced(floor: &Floor, index: usize, offer: usize, price: f64) -> Result<Sale> {
    let bidder = floor.bidder(floor.bidders[index].user, offer as u32);
    let (user, offer) = (bidder.user, floor.offer(bidder));
    ensure!(!price.is_nan(), "the mechanism's price for user {user} is missing or not a number");
    ensure!(price >= 0.0, "the mechanism's price for user {user} is {price}, but a price cannot be negative");
    ensure!(
        cents(price).saturating_mul(Cents::from(bidder.duration)) <= floor.bank.balances[user as usize],
        "the mechanism charged user {user} a price of {price} for {}, which is beyond its balance of {}",
        words::count(bidder.duration as usize, "step"),
        floor.balance(bidder)
    );
    ensure!(
        cents(price) >= offer.reserve,
        "the mechanism sold provider {} at {price}, which is below its reserve of {}",
        offer.provider,
        amount(offer.reserve)
    );
    Ok(Sale { bidder, price: cents(price), value: floor.job_value(index) })
}
