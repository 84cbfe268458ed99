//! The types of value that a function is meant to be called on, as in `trace.summary()`. Completion offers it for
//! those.

use std::any::TypeId;

use rhai::{Array, INT};

use crate::data::{Durations, HostSamples, Mask, Record, Table, Vector};
use crate::model::fleet::FleetModel;
use crate::model::hierarchy::Distances;
use crate::report::plot::Figure;
use crate::sim::BrokerView;
use crate::sim::market::MarketView;
use crate::stats::curve::Curve;
use crate::stats::regression::Regression;
use crate::stats::{Distribution, KaplanMeier};
use crate::trace::Trace;
use crate::trace::usage::Usage;
use crate::trace::work::WorkTrace;

pub type Receivers = &'static [TypeId];

pub const NUMBER: Receivers = &[TypeId::of::<INT>(), TypeId::of::<f64>()];
pub const NUMBERS: Receivers = &[TypeId::of::<INT>(), TypeId::of::<f64>(), TypeId::of::<Vector>()];
pub const VECTOR: Receivers = &[TypeId::of::<Vector>()];
pub const SAMPLE: Receivers = &[TypeId::of::<Vector>(), TypeId::of::<Durations>(), TypeId::of::<Array>()];
pub const ARRAY: Receivers = &[TypeId::of::<Array>()];
pub const MASK: Receivers = &[TypeId::of::<Mask>()];
pub const RESULT: Receivers = &[TypeId::of::<Record>()];
pub const TABLE: Receivers = &[TypeId::of::<Table>()];
pub const HOST_SAMPLES: Receivers = &[TypeId::of::<HostSamples>()];
pub const DISTANCES: Receivers = &[TypeId::of::<Distances>()];
pub const DISTRIBUTION: Receivers = &[TypeId::of::<Distribution>()];
pub const CURVE: Receivers = &[TypeId::of::<KaplanMeier>()];
pub const ESTIMATED_CURVE: Receivers = &[TypeId::of::<Curve>()];
pub const REGRESSION: Receivers = &[TypeId::of::<Regression>()];
pub const TRACE: Receivers = &[TypeId::of::<Trace>()];
pub const USAGE: Receivers = &[TypeId::of::<Usage>()];
pub const WORK_TRACE: Receivers = &[TypeId::of::<WorkTrace>()];
pub const ANY_TRACE: Receivers = &[TypeId::of::<Trace>(), TypeId::of::<Usage>(), TypeId::of::<WorkTrace>()];
pub const FLEET_MODEL: Receivers = &[TypeId::of::<FleetModel>()];
pub const FIGURE: Receivers = &[TypeId::of::<Figure>()];
pub const VIEW: Receivers = &[TypeId::of::<BrokerView>(), TypeId::of::<MarketView>()];
