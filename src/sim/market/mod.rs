//! A market in which providers come and go, and auction their CPU to users in each step (Abdelkader and Arfa).

mod accounts;
mod auction;
mod bank;
mod churn;
mod custom;
mod entrants;
mod floor;
mod history;
mod job_log;
mod question;
mod queues;
mod reluctance;
mod rules;
mod sales;
mod trading;
mod view;

pub use churn::Churn;
pub use custom::CustomRules;
pub use floor::Sale;
pub use question::Question;
pub use reluctance::Reluctance;
pub use rules::{Bidding, Mechanism, Reserve, Rules, Valuation};
pub use view::MarketView;

use crate::context::{Result, ensure};
use crate::data::{Object, Record, check_size};
use crate::stats::{Distribution, Stream};

const MOST_TRADERS: usize = 5_000_000;
const MOST_JOBS: usize = 200_000_000;
const MOST_ROWS: usize = 20_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Departure {
    /// The job in progress fails.
    Abrupt,
    /// The provider finishes it first, and sells nothing more.
    Graceful,
}

#[derive(Debug)]
pub struct Market {
    /// One for each provider.
    pub speeds: Vec<f64>,
    pub churn: Churn,
    pub departure: Departure,
    pub reluctance: Option<Reluctance>,
    pub users: usize,
    /// Each group's multiple of the budget and of the replenishment.
    pub factors: Vec<f64>,
    pub budget: f64,
    pub replenishment: f64,
    /// Steps between replenishments.
    pub period: usize,
    pub jobs: Distribution,
    pub length: Distribution,
    pub rules: Rules,
    pub steps: usize,
    /// Whether the result has a row for each job.
    pub logs_jobs: bool,
}

impl Market {
    pub fn check_traders(count: usize, noun: &str) -> Result<usize> {
        check_size(count as f64, MOST_TRADERS, noun).map(|()| count)
    }

    pub fn simulate(&self, custom: &mut dyn CustomRules, stream: Stream) -> Result<Record> {
        self.check()?;
        trading::run(self, custom, stream)
    }

    fn check(&self) -> Result<()> {
        Self::check_traders(self.users, "users")?;
        ensure!(
            self.speeds.iter().all(|&speed| speed > 0.0 && speed.is_finite()),
            "every provider needs a speed above 0"
        );
        ensure!(
            !self.factors.is_empty() && self.factors.iter().all(|&factor| factor >= 0.0 && factor.is_finite()),
            "`groups` must hold a factor of at least 0 for each group"
        );
        ensure!(
            self.users >= self.factors.len(),
            "there are {} groups but only {} users; give fewer `groups`",
            self.factors.len(),
            self.users
        );
        check_size(self.steps as f64 * self.factors.len() as f64, MOST_ROWS, "steps of all groups")?;
        let gaps = self.reluctance.as_ref().and_then(Reluctance::distribution).map(|gaps| ("reluctance", gaps));
        for (name, distribution) in [("jobs", &self.jobs), ("length", &self.length)].into_iter().chain(gaps) {
            ensure!(distribution.support().0 >= 0.0, "`{name}` is {}, which can be negative", distribution.describe());
        }
        check_size((self.users as f64 * self.jobs.mean()).round(), MOST_JOBS, "jobs")?;
        let richest = self.factors.iter().copied().fold(0.0, f64::max);
        bank::check_room(
            self.users as f64 * richest * (self.budget + self.replenishment * (self.steps / self.period) as f64),
        )
    }
}
