//! Distributions, fits, tests, estimators and random streams.

pub mod bootstrap;
mod cluster_sums;
pub mod curve;
pub mod describe;
pub mod dispersion;
pub mod distributions;
pub mod families;
pub mod fit;
pub mod hypothesis;
pub mod incidence;
pub mod kaplan_meier;
pub mod mass_count;
pub mod mean_cumulative;
pub mod optimise;
mod phase_chain;
mod poisson;
pub mod reduce;
pub mod regression;
pub mod series;
pub mod special;
pub mod stratified;
mod stream;

pub use distributions::Distribution;
pub use kaplan_meier::KaplanMeier;
pub use poisson::{poisson_interval, upper_bound_of_sum};
pub use stream::{Rng, Stream};

/// The level of an interval of confidence unless the user gives another.
pub const DEFAULT_LEVEL: f64 = 0.95;
