//! One model of a fleet's failures, which can be read, simulated and used to forecast.
//!
//! A host's hazard is the product of a baseline that steps with the time since its last repair, the effects of its
//! attributes, its own frailty, and a factor of the calendar that all hosts share. Shocks come on top of that.

mod calendar;
mod causes;
mod draw;
mod estimates;
mod fields;
mod fit;
mod forecast;
mod given;
mod hazard;
mod history;
mod shocks;
mod simulation;
mod terms;
mod urn;

pub use self::draw::Synthetic;
pub use self::fit::{Choices, Wanted, fit_fleet};
pub use self::forecast::Outlook;
use crate::context::words;
use crate::data::{Object, Table, Text, Value};
use crate::stats::Distribution;
use crate::trace::Window;

#[derive(Debug, Clone)]
pub struct FleetModel {
    /// How many hosts the log watched on average. Shocks have the sizes that they had in a fleet so large.
    pub hosts: usize,
    /// The time that the trend runs over.
    pub window: Window,
    baseline: Baseline,
    effects: Vec<Effect>,
    /// The attributes that generated hosts get, in the shares that the rows have.
    attributes: Table,
    /// The variance of a host's own factor, which is gamma with mean 1.
    frailty: f64,
    /// The factors of hosts far beyond that distribution. One of them goes to this share of the hosts.
    lemons: Vec<f64>,
    lemon_share: f64,
    /// The hazard at the window's end over that at its start.
    trend: f64,
    fluctuation: Fluctuation,
    causes: Vec<Cause>,
    shocks: Shocks,
    down_at_start: f64,
    fit: Option<Evidence>,
}

#[derive(Debug, Clone)]
struct Baseline {
    /// The times since a repair at which the hazard changes.
    steps: Vec<f64>,
    /// In failures a second: before the first step, after each one, and last for hosts not yet seen to fail.
    rates: Vec<f64>,
}

#[derive(Debug, Clone)]
struct Effect {
    attribute: Text,
    applies: Applies,
    ratio: f64,
}

#[derive(Debug, Clone, PartialEq)]
enum Applies {
    ToValue(Text),
    /// Once for each unit by which the attribute exceeds this.
    PerUnitAbove(f64),
}

/// Busy and quiet periods: the logarithm of the fleet's hazard wanders as an Ornstein-Uhlenbeck process.
#[derive(Debug, Clone, Copy)]
struct Fluctuation {
    variance: f64,
    /// The time in which its autocorrelation falls to 1/e.
    time: f64,
}

#[derive(Debug, Clone)]
struct Cause {
    /// Empty for failures with no cause.
    name: Text,
    share: f64,
    /// Its share under each rate of the baseline, or nothing if that makes no difference.
    shares: Vec<f64>,
    repair: Distribution,
}

#[derive(Debug, Clone, Default)]
struct Shocks {
    kinds: Vec<Shock>,
    /// The attribute within whose groups the local ones stay.
    group: Option<Text>,
    /// The share of the victims that are drawn by their hazards. The others are drawn blindly.
    aim: f64,
    /// Whether a host that comes back from one counts as just repaired.
    are_repairs: bool,
    /// Failures at most this far apart were taken to be of one shock.
    within: f64,
}

#[derive(Debug, Clone, Copy)]
struct Shock {
    rate: f64,
    hosts: usize,
    /// A position among the model's causes.
    cause: usize,
    /// From its first failure to its last.
    spread: f64,
    is_local: bool,
    /// The share of its hosts that return together, after the time `repair`.
    together: f64,
    repair: f64,
}

/// What a fit says about its own estimates.
#[derive(Debug, Clone, Default)]
struct Evidence {
    failures: usize,
    level: f64,
    margins: Margins,
    /// Each part that the model lacks, and why.
    left_out: Vec<[String; 2]>,
}

/// How far each confidence interval reaches to either side, on a logarithmic scale.
#[derive(Debug, Clone, Default)]
struct Margins {
    rates: Vec<f64>,
    effects: Vec<f64>,
    frailty: f64,
    trend: f64,
    shocks: f64,
}

impl Baseline {
    fn unseen(&self) -> usize {
        self.steps.len() + 1
    }

    /// The position of the rate for a time since the last repair, or for a host that has had none.
    fn class_at(&self, age: Option<f64>) -> usize {
        age.map_or(self.unseen(), |age| self.steps.partition_point(|&step| step <= age))
    }
}

impl Shocks {
    /// Failures a second, in a fleet of the model's size.
    fn victim_rate(&self) -> f64 {
        self.kinds.iter().map(|shock| shock.rate * shock.hosts as f64).sum()
    }

    fn rate(&self) -> f64 {
        self.kinds.iter().map(|shock| shock.rate).sum()
    }
}

impl FleetModel {
    /// The trend's factor is 1 in the middle of the window, and stays as it is beyond either end.
    fn trend_at(&self, time: f64) -> f64 {
        self.trend.powf(((time - self.window.from) / self.window.length()).clamp(0.0, 1.0) - 0.5)
    }
}

impl Object for FleetModel {
    fn describe(&self) -> String {
        let source = self.fit.as_ref().map(|fit| format!(", fitted to {}", words::count(fit.failures, "failure")));
        format!("fleet model of {}{}", words::count(self.hosts, "host"), source.unwrap_or_default())
    }

    fn contents(&self) -> Value {
        self.fields().into()
    }
}
