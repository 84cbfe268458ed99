//! Tests of hypotheses. All are two-sided and have no continuity correction.

mod anderson_darling;
#[cfg(test)]
mod calibration;
mod cramer_von_mises;
mod goodness;
mod kolmogorov;
mod log_rank;
mod means;
mod pairs;
mod randomness;
mod refit;
mod sample_batch;
mod trend;
mod two_sample;

pub use goodness::{Statistic, mean_p_value, test_against};
pub use log_rank::log_rank;
pub use means::{compare, mean_interval, share_interval, student_critical, student_p_value};
pub use randomness::{kendall, runs, runs_up_down};
pub use refit::test_with_refits;
pub use sample_batch::SampleBatch;
pub use trend::{Period, trend};
pub use two_sample::{Metric, ks_two_sample};

use crate::data::Record;
use crate::stats::special::normal_sf;

#[derive(Debug, Clone, Copy)]
pub struct Test {
    pub statistic: f64,
    pub p_value: f64,
}

impl Test {
    fn new(statistic: f64, p_value: f64) -> Self {
        Self { statistic, p_value: p_value.clamp(0.0, 1.0) }
    }

    fn of_z(z: f64) -> Self {
        Self::new(z, 2.0 * normal_sf(z.abs()))
    }

    pub fn record(self) -> Record {
        Record::new().with("statistic", self.statistic).with("p_value", self.p_value)
    }
}
