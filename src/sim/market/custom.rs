//! Puts a market's questions to a script's rules.

use std::sync::{Arc, Mutex};

use super::bank::Cents;
use super::floor::{Floor, Sale};
use super::question::Question;
use super::view::MarketView;
use crate::context::Result;
use crate::data::Vector;
use crate::stats::{Rng, Stream};

pub trait CustomRules {
    /// Must give a finite number of at least 0 for each item of the view.
    fn answer(&mut self, view: MarketView) -> Result<Vector>;

    /// Must give what [`MarketView::sales`] does.
    fn sell(&mut self, view: MarketView) -> Result<Vec<Sale>>;
}

pub struct Script<'a> {
    rules: &'a mut dyn CustomRules,
    /// By question. The users' three rules share a stream, which no other rule disturbs.
    draws: [Arc<Mutex<Rng>>; 6],
}

impl<'a> Script<'a> {
    /// The stream is the auctioneer's, which takes its generators 0, 1 and 6.
    pub fn new(rules: &'a mut dyn CustomRules, stream: Stream) -> Self {
        let [users, reluctance, reserve, mechanism] = [2, 3, 4, 5].map(|index| Arc::new(Mutex::new(stream.rng(index))));
        Self { rules, draws: [reluctance, reserve, users.clone(), users.clone(), users, mechanism] }
    }

    pub fn view(&self, question: Question, floor: &Arc<Floor>) -> MarketView {
        MarketView::new(question, floor.clone(), self.draws[question as usize].clone())
    }

    pub fn ask(&mut self, question: Question, floor: &Arc<Floor>) -> Result<Vector> {
        let view = self.view(question, floor);
        self.rules.answer(view)
    }

    pub fn ask_for_sales(&mut self, floor: &Arc<Floor>, bids: &[Cents], lottery: Vec<f64>) -> Result<Vec<Sale>> {
        let view = self.view(Question::Mechanism, floor).with_bids(bids, lottery);
        self.rules.sell(view)
    }
}
