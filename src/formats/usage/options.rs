//! What a user can say about a file of samples.

use crate::formats::rows::choice::RowChoice;
use crate::formats::rows::options::{ColumnRef, TextOptions, TimeOptions};
use crate::trace::usage::Sampling;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UsageLayout {
    /// A row for each probe, and a column for each resource.
    Long,
    /// A row for each round, and a column for each host.
    Wide,
    /// A row for each value, with a column that names its resource.
    Tidy,
    Prometheus,
}

impl UsageLayout {
    pub const NAMES: [(&'static str, Self); 5] = [
        ("long", Self::Long),
        ("wide", Self::Wide),
        ("matrix", Self::Wide),
        ("tidy", Self::Tidy),
        ("prometheus", Self::Prometheus),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, layout)| *layout == self).map_or("", |(name, _)| name)
    }
}

#[derive(Debug, Clone)]
pub enum CapacitySource {
    Column(ColumnRef),
    Fixed(f64),
    /// A whole number: the index of a column if one could be meant, and otherwise the capacity itself.
    Whole(usize),
}

/// A resource is the sum of some columns, or what that leaves of a capacity.
#[derive(Debug, Clone)]
pub struct ResourceSource {
    pub name: String,
    pub columns: Vec<ColumnRef>,
    pub capacity: Option<CapacitySource>,
}

#[derive(Debug, Clone, Default)]
pub struct UsageOptions {
    pub layout: Option<UsageLayout>,
    /// An empty list says that each file is one host.
    pub host: Option<Vec<ColumnRef>>,
    pub time: Option<ColumnRef>,
    /// The time of day, where it has a column of its own.
    pub clock: Option<ColumnRef>,
    pub resources: Option<Vec<ResourceSource>>,
    pub choice: RowChoice,
    pub skip_bad_rows: bool,
    pub text: TextOptions,
    pub times: TimeOptions,
    pub sampling: Sampling,
}
