//! The mean number of failures of a unit up to each time, with Lawless and Nadeau's (1995) robust variance.

use rayon::slice::ParallelSliceMut;

use super::cluster_sums::ClusterSums;
use super::curve::{Curve, Estimate, Kind};
use crate::context::{Result, ensure};

/// In this order at one instant, so that a unit is in service whenever it fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Enters,
    Fails,
    Leaves,
}

#[derive(Debug, Clone, Copy)]
pub struct Event {
    pub time: f64,
    pub unit: u32,
    pub change: Change,
}

/// The places in a unit's sums. While it is in service, what was expected of it is yet to be taken from `EXCESS`.
const EXCESS: usize = 0;
const IN_SERVICE: usize = 1;

/// The units are numbered from 0, with none left out.
pub fn mean_cumulative(mut events: Vec<Event>, level: f64) -> Result<Curve> {
    ensure!(!events.is_empty(), TooLittleData, "no host was ever in service");
    events.par_sort_by(|a, b| a.time.total_cmp(&b.time).then(a.change.cmp(&b.change)));
    let units = events.iter().map(|event| event.unit as usize + 1).max().unwrap_or(0);
    let mut sums = ClusterSums::new(units, 2);
    let (mut in_service, mut mean, mut expected, mut steps) = (0.0, 0.0, 0.0, Vec::new());
    for alike in events.chunk_by(|a, b| (a.time, a.change) == (b.time, b.change)) {
        let (Event { time, change, .. }, count) = (alike[0], alike.len() as f64);
        if change == Change::Fails {
            mean += count / in_service;
            expected += count / (in_service * in_service);
            alike.iter().for_each(|event| sums.add(event.unit as usize, EXCESS, 1.0 / in_service));
            steps.push(Estimate { time, value: mean, se: sums.squares(&[1.0, -expected]).sqrt() });
            continue;
        }
        let sign = if change == Change::Enters { 1.0 } else { -1.0 };
        for event in alike {
            sums.add(event.unit as usize, IN_SERVICE, sign);
            sums.add(event.unit as usize, EXCESS, sign * expected);
        }
        in_service += sign * count;
    }
    Curve::new(Kind::MeanCumulative, &steps, events[events.len() - 1].time, Some(units), level)
}
