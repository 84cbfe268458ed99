//! Simulators of work on hosts that come and go.

mod aligned;
mod availability;
mod behaviour;
pub mod broker;
pub mod checkpoint_replay;
mod cluster;
mod divisible_job;
mod events;
mod loser_tree;
mod lowest_ranks;
pub mod market;
mod placement;
pub mod pool;
pub mod queue;
mod recovery;
mod replay;
mod scoring;
mod strikes;
mod task_replay;
mod training;

pub use availability::Uptime;
pub use behaviour::Behaviour;
pub use broker::{BrokerPolicy, BrokerView, Policies};
pub use cluster::Cluster;
pub use divisible_job::{DivisibleJob, Split};
pub use placement::Placement;
pub use recovery::{Checkpoints, Recovery};
pub use scoring::{OwnRules, Scoring};
pub use task_replay::{OnFailure, Tasks};
pub use training::Training;

/// Each takes 100 to 300 bytes.
pub const MOST_NODES: usize = 1 << 24;
