//! Clustering by the distance between CDFs, from the subsamples to the choice of k, in one call.

use super::distance::Distance;
use super::hierarchy::Distances;
use super::kmeans::{self, by_rising_median, centroids, dunn_index, separation_and_spread};
use super::subsample::{sorted_values, subsample};
use crate::context::{Result, ensure, words};
use crate::data::{Column, HostSamples, Table, Text, Unit};
use crate::stats::Stream;

/// k-means starts from a tree of at most this many hosts.
const SEED_HOSTS: usize = 800;
pub const MOST_KMEANS_STEPS: usize = 60;

#[derive(Debug)]
pub struct ByDistance {
    pub refine_by_kmeans: bool,
    pub size: usize,
    pub k: Option<usize>,
    pub most: usize,
}

/// The hosts clustered, their labels by rising median, and the Dunn index of each k tried.
pub fn cluster(
    samples: &HostSamples,
    plan: &ByDistance,
    distance: &mut Distance,
    stream: Stream,
) -> Result<(Vec<Text>, Vec<usize>, Table)> {
    let drawn = subsample(samples, plan.size, stream.child(0))?;
    let sorted = sorted_values(&drawn)?;
    let (n, needed) = (sorted.len(), plan.k.unwrap_or(3).max(2));
    ensure!(
        n >= needed,
        TooLittleData,
        "only {n} of the {} have {} complete uptimes, and this needs {needed}",
        words::count(samples.hosts.len(), "host"),
        plan.size
    );

    let in_tree = if plan.refine_by_kmeans { n.min(SEED_HOSTS.max(needed)) } else { n };
    let mut picked = rand::seq::index::sample(&mut stream.rng(1), n, in_tree).into_vec();
    picked.sort_unstable();
    let leaves: Vec<Vec<f64>> = picked.iter().map(|&host| sorted[host].clone()).collect();
    let tree = Distances::between(drawn.pick(picked).hosts, &leaves, distance)?.tree(kodama::Method::Average)?;

    let mut tried = Vec::new();
    for k in plan.k.map_or(2..=plan.most.clamp(2, n - 1), |k| k..=k) {
        let cut = tree.cut(k)?;
        let labels = if plan.refine_by_kmeans {
            kmeans::kmeans(&sorted, centroids(&leaves, &cut)?, distance, MOST_KMEANS_STEPS)?.labels
        } else {
            by_rising_median(&sorted, &cut)
        };
        let has_several = labels.iter().any(|&label| label > 0);
        let dunn = if has_several { dunn_index(separation_and_spread(&sorted, &labels, distance)?) } else { 0.0 };
        tried.push((k, dunn, labels));
    }
    let scores = Table::of([
        ("k", Column::numbers(tried.iter().map(|(k, ..)| *k as f64), Unit::Count)),
        ("dunn", Column::numbers(tried.iter().map(|(_, dunn, _)| *dunn), Unit::Plain)),
    ]);
    let best = tried.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(.., labels)| labels);
    Ok((drawn.hosts.to_vec(), best.unwrap_or_default(), scores))
}
