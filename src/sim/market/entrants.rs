//! Who bids for each offer.
//!
//! Most bidders cannot win or set the price. Where a cheap ceiling on their value shows that, they count as rivals
//! and are left off the floor, which changes no result.

use super::bank::cents;
use super::floor::{Floor, User};
use super::rules::{Bidding, Mechanism, Rules, Valuation};
use crate::stats::Rng;

/// A ceiling's leading bits, which sort as it does.
type Level = u32;

/// A level above the number of its user.
type Rank = u64;

/// In cents. No ceiling is so small that its level is 0, which stands for a user who stays away.
fn level_of(ceiling: f64) -> Level {
    (ceiling.to_bits() >> 32) as Level
}

#[derive(Debug, Clone, Copy, Default)]
struct Rivals {
    count: u32,
    first: Rank,
    second: Rank,
}

pub struct Entrants {
    choices: Rng,
    /// By user, each with its offer.
    levels: Vec<(Level, u32)>,
    /// By offer.
    rivals: Vec<Rivals>,
}

impl Entrants {
    pub fn new(choices: Rng) -> Self {
        Self { choices, levels: Vec::new(), rivals: Vec::new() }
    }

    /// Sends each user with a job and money to the offer that `choose` gives.
    pub fn gather(&mut self, floor: &mut Floor, rules: Rules, choose: impl Fn(&mut Rng) -> u32) {
        let (period, fastest) = (floor.period as f64, floor.offers.iter().map(|offer| offer.speed).fold(0.0, f64::max));
        match rules.valuation {
            Valuation::PerQueuedWork => self.enter(floor, rules.mechanism, choose, |user| 1.0 / user.work as f64),
            Valuation::PerJob => self.enter(floor, rules.mechanism, choose, |user| {
                (fastest / f64::from(user.next_length)).max(1.0 / f64::from(u32::MAX))
            }),
            _ => self.enter(floor, rules.mechanism, choose, move |_| 1.0 / period),
        }
        floor.offers.iter_mut().zip(&self.rivals).for_each(|(offer, rivals)| offer.bidders = rivals.count);

        let has_ceilings =
            rules.bidding != Bidding::Custom && !matches!(rules.valuation, Valuation::Custom | Valuation::ByGroup(_));
        let least = |offer| has_ceilings.then(|| self.least_level(floor, rules, offer)).flatten().unwrap_or(0).max(1);
        let least: Vec<Level> = (0..floor.offers.len() as u32).map(least).collect();
        for (user, &(level, offer)) in (0..).zip(&self.levels) {
            if level >= least[offer as usize] {
                floor.bidders.push(floor.bidder(user, offer));
            }
        }
    }

    /// A step is worth at most this `share` of a user's balance.
    #[inline(never)]
    fn enter(
        &mut self,
        floor: &Floor,
        mechanism: Mechanism,
        choose: impl Fn(&mut Rng) -> u32,
        share: impl Fn(&User) -> f64,
    ) {
        self.rivals.clear();
        self.rivals.resize(floor.offers.len(), Rivals::default());
        self.levels.resize(floor.users.len(), (0, 0));
        // As locals, these stay in registers.
        let (all_rivals, mut choices) = (&mut self.rivals[..], self.choices.clone());
        let users = floor.users.iter().zip(&floor.queued).zip(&floor.bank.balances).zip(&mut self.levels);
        for (user, (((state, &queued), &balance), entry)) in users.enumerate() {
            if queued == 0 || balance == 0 {
                *entry = (0, 0);
                continue;
            }
            let (level, offer) = (level_of(balance as f64 * share(state)), choose(&mut choices));
            let (rank, Rivals { count, first, second }) =
                (Rank::from(level) << 32 | user as Rank, &mut all_rivals[offer as usize]);
            if mechanism == Mechanism::SecondPrice {
                *second = rank.min(*first).max(*second);
            }
            (*count, *first) = (*count + 1, rank.max(*first));
            *entry = (level, offer);
        }
        self.choices = choices;
    }

    /// Below this level, a bid is surely lower than the one that sets the price.
    fn least_level(&self, floor: &Floor, rules: Rules, offer: u32) -> Option<Level> {
        let Rivals { count, first, second } = self.rivals[offer as usize];
        let value_of = |rank| rules.value(floor, floor.bidder(rank as u32, offer), 0.0);
        let to_beat = match rules.mechanism {
            _ if count <= 2 => return None,
            Mechanism::FirstPrice => value_of(first),
            Mechanism::SecondPrice => value_of(first).min(value_of(second)),
            Mechanism::Custom => return None,
        };
        // Bids rise with values, but are cut to cents, and may lose one more to the balance.
        let losing = to_beat * (1.0 - 1e-9) - 0.1;
        let bid = |value| cents(rules.bid(value, floor.offers[offer as usize]));
        let loses = losing > 0.0 && bid(losing) + 2 < bid(to_beat);
        loses.then(|| level_of(100.0 * losing))
    }
}
