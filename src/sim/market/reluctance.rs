//! The gap between the end of a provider's job and its next offer.

use std::sync::Arc;

use super::custom::Script;
use super::floor::Floor;
use super::question::Question;
use crate::context::Result;
use crate::data::Vector;
use crate::stats::{Distribution, Rng, Stream};

/// The length of a gap, in steps.
#[derive(Debug)]
pub enum Reluctance {
    Drawn(Distribution),
    Custom,
}

impl Reluctance {
    pub(super) fn distribution(&self) -> Option<&Distribution> {
        if let Self::Drawn(distribution) = self { Some(distribution) } else { None }
    }
}

pub struct Gaps<'a> {
    reluctance: &'a Reluctance,
    /// For each provider, the step from which it sells again.
    ends: Vec<usize>,
    rng: Rng,
}

impl<'a> Gaps<'a> {
    pub fn new(reluctance: &'a Reluctance, providers: usize, stream: Stream) -> Self {
        Self { reluctance, ends: vec![0; providers], rng: stream.rng(0) }
    }

    /// Takes the offers of the providers that are in a gap off the floor, and counts them.
    pub fn withhold(&mut self, floor: &mut Arc<Floor>, script: &mut Script) -> Result<usize> {
        // The rule sees only the providers that have just completed a job.
        let Floor { offers, accounts, step, .. } = Arc::make_mut(floor);
        let free = offers.clone();
        offers.retain(|offer| accounts.providers[offer.provider].last_completion == Some(*step));
        let lengths: Vector = match self.reluctance {
            Reluctance::Custom if offers.is_empty() => Vector::default(),
            Reluctance::Custom => script.ask(Question::Reluctance, floor)?,
            Reluctance::Drawn(lengths) => offers.iter().map(|_| lengths.draw(&mut self.rng)).collect(),
        };

        let Floor { offers, accounts, step, .. } = Arc::make_mut(floor);
        for (offer, length) in offers.drain(..).zip(lengths.iter()) {
            self.ends[offer.provider] = step.saturating_add(length.round() as usize);
        }
        for &offer in &free {
            if self.ends[offer.provider] <= *step {
                offers.push(offer);
            } else {
                accounts.providers[offer.provider].withheld += 1;
            }
        }
        Ok(free.len() - offers.len())
    }
}
