//! Models of hosts and of the work that they do.

pub mod agreement;
pub mod basic_value;
pub mod blocks;
pub mod checkpoint;
pub mod clustering;
pub mod distance;
pub mod eligibility;
pub mod failure_model;
pub mod fleet;
pub mod group_rates;
pub mod hierarchy;
pub mod jobs;
mod kleinrock;
pub mod kmeans;
pub mod mixture;
mod mixture_hosts;
pub mod outliers;
pub mod prediction;
mod rolling_ranks;
pub mod routing;
pub mod screening;
pub mod simultaneity;
pub mod spares;
pub mod subsample;
pub mod task_failure;

pub use kleinrock::kleinrock;
