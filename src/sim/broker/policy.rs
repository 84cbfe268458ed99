//! How a broker chooses a cluster.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rand::RngExt;
use rand_distr::weighted::WeightedIndex;

use crate::context::{Result, error};
use crate::data::{Object, Record, Unit, Value, Vector};
use crate::model::routing::Billiard;
use crate::stats::Rng;

/// What the broker knows as a job arrives. The vectors have a value for each cluster.
#[derive(Debug, Clone)]
pub struct BrokerView {
    /// The job's number, from 0.
    pub job: usize,
    /// When it arrives, in seconds.
    pub time: f64,
    /// How many tasks it has.
    pub tasks: u64,
    /// The mean number of nodes that are up.
    pub capacity: Vector,
    /// The jobs that have not been fully dispatched.
    pub queued: Vector,
    /// The work of those jobs, in seconds.
    pub backlog: Vector,
    /// The jobs sent there so far.
    pub routed: Vector,
    pub(super) rng: Arc<Mutex<Rng>>,
}

impl BrokerView {
    /// A uniform draw from 0 to 1, from the policy's own stream.
    pub fn random(&self) -> f64 {
        self.rng.lock().unwrap_or_else(PoisonError::into_inner).random()
    }

    pub(crate) fn record(&self) -> Record {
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

/// A rule that sends each job to a cluster. See [`Workbench::register_policy`](crate::Workbench::register_policy).
pub trait BrokerPolicy {
    /// The index of the job's cluster, from 0. An error ends the simulation.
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

type MakePolicy = Arc<dyn Fn() -> Box<dyn BrokerPolicy> + Send + Sync>;

/// The policies that an embedding program has named. Copies share them.
#[derive(Clone, Default)]
pub struct Policies(Arc<Mutex<BTreeMap<String, MakePolicy>>>);

impl Policies {
    fn all(&self) -> MutexGuard<'_, BTreeMap<String, MakePolicy>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, name: &str, make: MakePolicy) {
        self.all().insert(name.to_lowercase(), make);
    }

    pub fn names(&self) -> Vec<String> {
        self.all().keys().cloned().collect()
    }

    /// A policy that has seen no job yet.
    pub fn start(&self, name: &str) -> Option<Box<dyn BrokerPolicy>> {
        let make = self.all().get(&name.to_lowercase()).cloned();
        make.map(|make| make())
    }
}
