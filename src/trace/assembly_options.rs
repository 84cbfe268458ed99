//! What a user says of a log, beyond its rows.

use super::{BareBounds, Fleet, Unclosed};

/// What the rows themselves do not say.
#[derive(Debug, Clone, Default)]
pub struct Assembly {
    pub from: Option<f64>,
    pub to: Option<f64>,
    pub bare_bounds: BareBounds,
    pub step: Option<f64>,
    pub fleet: Option<Fleet>,
    pub unclosed: Option<Unclosed>,
}
