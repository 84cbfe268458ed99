//! Distances between CDFs grow with the sample, so hosts are compared on samples of one size.

use rayon::prelude::*;

use crate::context::{Result, ensure, words};
use crate::data::{Durations, HostSamples};
use crate::stats::{Stream, describe};

/// `size` complete values of each host that has as many, drawn without replacement.
pub fn subsample(samples: &HostSamples, size: usize, stream: Stream) -> Result<HostSamples> {
    let draw = |(host, sample): (usize, &Durations)| {
        let complete = sample.complete();
        let picked = (complete.len() >= size)
            .then(|| rand::seq::index::sample(&mut stream.rng(host), complete.len(), size).into_vec())?;
        Some((
            samples.hosts[host].clone(),
            Durations::from_pairs(picked.into_iter().map(|index| (complete[index], false)), sample.unit()),
        ))
    };
    let (hosts, drawn): (Vec<_>, Vec<_>) = samples.samples.par_iter().enumerate().filter_map(draw).unzip();
    ensure!(
        !hosts.is_empty(),
        TooLittleData,
        "none of the {} has {size} complete values",
        words::count(samples.hosts.len(), "host")
    );
    Ok(HostSamples { hosts: hosts.into(), samples: drawn.into() })
}

/// Each host's complete values, sorted, as distances take them.
pub fn sorted_values(samples: &HostSamples) -> Result<Vec<Vec<f64>>> {
    let sorted: Vec<Vec<f64>> = samples.samples.iter().map(|sample| describe::sorted(&sample.complete())).collect();
    ensure!(!sorted.is_empty(), TooLittleData, "there are no hosts");
    let empty = sorted.iter().filter(|values| values.is_empty()).count();
    ensure!(
        empty == 0,
        TooLittleData,
        "there is no complete value for {}; `subsample` keeps the hosts that have enough",
        words::count(empty, "host")
    );
    Ok(sorted)
}
