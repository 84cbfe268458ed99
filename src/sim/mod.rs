//! Simulators of work on hosts that come and go.

mod aligned;
mod behaviour;
mod broker;
pub mod checkpoint_replay;
mod cluster;
mod divisible_job;
mod loser_tree;
pub mod market;
mod placement;
mod policy;
mod replay;
mod scheduler;
mod steady_state;
mod strikes;
mod task_replay;
mod uptime;
mod workload;

pub use behaviour::Behaviour;
pub use broker::{Broker, Routing};
pub use cluster::Cluster;
pub use divisible_job::{DivisibleJob, Split};
pub use placement::Placement;
pub use policy::{BrokerPolicy, BrokerView, BuiltInPolicy, Policies};
pub use scheduler::{AfterOutage, Service};
pub use task_replay::{OnFailure, Tasks};
pub use workload::Workload;

/// Each takes about 100 bytes.
pub const MOST_NODES: usize = 1 << 24;
