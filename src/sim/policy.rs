//! How a broker chooses a cluster.

use std::sync::{Arc, Mutex, PoisonError};

use rand::RngExt;
use rand_distr::weighted::WeightedIndex;

use crate::context::{Result, error};
use crate::data::{Object, Record, Unit, Value, Vector};
use crate::model::routing::Billiard;
use crate::stats::Rng;

/// What the broker knows as a job arrives. The vectors have a value per cluster.
#[derive(Debug, Clone)]
pub struct BrokerView {
    pub job: usize,
    pub time: f64,
    pub tasks: u64,
    pub capacity: Vector,
    pub queued: Vector,
    pub backlog: Vector,
    pub routed: Vector,
    pub(super) rng: Arc<Mutex<Rng>>,
}

impl BrokerView {
    /// A uniform draw from the policy's own stream.
    pub fn random(&self) -> f64 {
        self.rng.lock().unwrap_or_else(PoisonError::into_inner).random()
    }

    pub fn record(&self) -> Record {
        let fields = [
            ("job", Value::count(self.job)),
            ("time", Value::seconds(self.time)),
            ("tasks", Value::Number(self.tasks as f64, Unit::Count)),
            ("capacity", self.capacity.clone().into()),
            ("queued", self.queued.clone().into()),
            ("backlog", self.backlog.clone().into()),
            ("routed", self.routed.clone().into()),
        ];
        fields.into_iter().collect()
    }
}

impl Object for BrokerView {
    fn describe(&self) -> String {
        self.contents().brief()
    }

    fn contents(&self) -> Value {
        self.record().into()
    }
}

pub trait BrokerPolicy {
    /// Must return a cluster's index.
    fn choose(&mut self, view: BrokerView) -> Result<usize>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuiltInPolicy {
    Random,
    RoundRobin,
    Bernoulli,
    Billiard,
    ShortestQueue,
    LeastWork,
}

impl BuiltInPolicy {
    pub const NAMES: [(&'static str, Self); 6] = [
        ("random", Self::Random),
        ("round_robin", Self::RoundRobin),
        ("bernoulli", Self::Bernoulli),
        ("billiard", Self::Billiard),
        ("shortest_queue", Self::ShortestQueue),
        ("least_work", Self::LeastWork),
    ];

    /// Every job's cluster, for the policies that ignore the queues.
    pub(super) fn blind_routes(self, shares: &[f64], jobs: usize, rng: &mut Rng) -> Result<Vec<usize>> {
        let mut billiard = Billiard::new(shares)?;
        let weighted = WeightedIndex::new(shares).map_err(|cause| error!("{cause}"))?;
        let route = |job: usize| match self {
            Self::RoundRobin => job % shares.len(),
            Self::Billiard => billiard.next_index(),
            _ => rng.sample(&weighted),
        };
        Ok((0..jobs).map(route).collect())
    }
}

/// The cluster that would be through its queue and this job soonest, counted in jobs or, given the
/// mean run time of a task, in work. Of equal ones, the first.
pub(super) struct Soonest {
    pub mean_runtime: Option<f64>,
}

impl BrokerPolicy for Soonest {
    fn choose(&mut self, view: BrokerView) -> Result<usize> {
        let (ahead, own) =
            self.mean_runtime.map_or((&view.queued, 1.0), |runtime| (&view.backlog, view.tasks as f64 * runtime));
        let delay = |cluster: &usize| (ahead[*cluster] + own) / view.capacity[*cluster];
        Ok((0..ahead.len()).min_by(|a, b| delay(a).total_cmp(&delay(b))).unwrap_or_default())
    }
}
