//! How far apart two samples are: by a statistic of their CDFs, or by a user's own function.

use crate::context::Result;
use crate::stats::hypothesis::Metric;

pub type OwnDistance<'a> = &'a mut dyn FnMut(&[f64], &[f64]) -> Result<f64>;

pub enum Distance<'a> {
    Statistic(Metric),
    /// It is called from one thread, in a fixed order.
    Own(OwnDistance<'a>),
}

impl Distance<'_> {
    /// Takes sorted samples.
    pub fn between(&mut self, xs: &[f64], ys: &[f64]) -> Result<f64> {
        match self {
            Self::Statistic(metric) => Ok(metric.between(xs, ys)),
            Self::Own(distance) => distance(xs, ys),
        }
    }
}
