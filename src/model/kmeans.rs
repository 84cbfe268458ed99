//! k-means over CDFs. A centroid is a sample too: evenly spaced quantiles of its members' pooled values.

use rayon::prelude::*;

use super::distance::{Distance, OwnDistance};
use crate::context::{Result, ensure, interrupt};
use crate::stats::describe;
use crate::stats::hypothesis::{Metric, SampleBatch};

/// The values of so many hosts stay in the processor's cache.
const BATCH: usize = 512;

/// All hosts' values in one order, so that no step has to sort a cluster's.
struct Pool {
    /// Each with its host.
    values: Vec<(f64, usize)>,
    median_size: usize,
}

impl Pool {
    fn of(sorted: &[Vec<f64>]) -> Self {
        let mut sizes: Vec<usize> = sorted.iter().map(Vec::len).collect();
        let mut values = Vec::with_capacity(sizes.iter().sum());
        sorted.iter().enumerate().for_each(|(host, own)| values.extend(own.iter().map(|&x| (x, host))));
        values.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self { values, median_size: *sizes.select_nth_unstable(sorted.len() / 2).1 }
    }

    /// Takes labels without gaps.
    fn centroids(&self, labels: &[usize]) -> Vec<Vec<f64>> {
        let mut hosts = vec![0; labels.iter().max().map_or(0, |last| last + 1)];
        labels.iter().for_each(|&label| hosts[label] += 1);
        let mut clusters: Vec<Vec<f64>> =
            hosts.iter().map(|hosts| Vec::with_capacity(hosts * self.median_size)).collect();
        self.values.iter().for_each(|&(x, host)| clusters[labels[host]].push(x));
        let shares = (0..self.median_size).map(|rank| (rank as f64 + 0.5) / self.median_size as f64);
        clusters.iter().map(|own| shares.clone().map(|p| describe::quantile_of_sorted(own, p)).collect()).collect()
    }

    fn by_rising_median(&self, labels: &[usize]) -> Vec<usize> {
        let medians: Vec<f64> =
            self.centroids(labels).iter().map(|centre| describe::quantile_of_sorted(centre, 0.5)).collect();
        let rank = |label: usize| {
            (0..medians.len()).filter(|&other| (medians[other], other) < (medians[label], label)).count()
        };
        let ranks: Vec<usize> = (0..medians.len()).map(rank).collect();
        labels.iter().map(|&label| ranks[label]).collect()
    }
}

/// One for each label in use, in order of label, with as many values as the median host has.
pub fn centroids(sorted: &[Vec<f64>], labels: &[usize]) -> Result<Vec<Vec<f64>>> {
    ensure!(labels.len() == sorted.len(), "there are {} labels for {} hosts", labels.len(), sorted.len());
    Ok(Pool::of(sorted).centroids(&compacted(labels.into())))
}

#[derive(Debug)]
pub struct Partition {
    pub labels: Vec<usize>,
    pub centroids: Vec<Vec<f64>>,
    /// Centroids of quantiles need not lower the distances, so the labels can cycle for ever.
    pub converged: bool,
}

/// Takes sorted centroids. A cluster that loses every member is dropped, and the rest are numbered by rising median.
pub fn kmeans(
    sorted: &[Vec<f64>],
    mut centres: Vec<Vec<f64>>,
    distance: &mut Distance,
    most_steps: usize,
) -> Result<Partition> {
    ensure!(
        !centres.is_empty() && centres.iter().all(|centre| !centre.is_empty()),
        "it needs at least one centroid, and none may be empty"
    );
    let (pool, mut labels, mut converged) = (Pool::of(sorted), Vec::new(), false);
    let batch = |hosts: &[Vec<f64>]| {
        let is_even = hosts.len() >= hosts[0].len() && hosts.iter().all(|values| values.len() == hosts[0].len());
        is_even.then(|| SampleBatch::of(&Vec::from_iter(hosts.iter().map(Vec::as_slice))))
    };
    let batches: Vec<_> = sorted.par_chunks(BATCH).map(batch).collect();
    for _ in 0..most_steps {
        interrupt::check()?;
        let next = compacted(match distance {
            Distance::Statistic(metric) => nearest(sorted, &batches, &centres, *metric),
            Distance::Own(distance) => nearest_by_own(sorted, &centres, *distance)?,
        });
        converged = next == labels;
        labels = next;
        if converged {
            break;
        }
        centres = pool.centroids(&labels);
    }
    let labels = pool.by_rising_median(&labels);
    Ok(Partition { centroids: pool.centroids(&labels), labels, converged })
}

/// Each host's nearest centroid; of equal ones, the first.
fn nearest(sorted: &[Vec<f64>], batches: &[Option<SampleBatch>], centres: &[Vec<f64>], metric: Metric) -> Vec<usize> {
    let of_batch = |(hosts, batch): (&[Vec<f64>], &Option<SampleBatch>)| {
        let to_centre = |centre: &Vec<f64>| match batch {
            Some(batch) => batch.distances(metric, centre),
            None => hosts.iter().map(|values| metric.between(values, centre)).collect(),
        };
        let distances: Vec<Vec<f64>> = centres.iter().map(to_centre).collect();
        (0..hosts.len()).map(move |host| {
            (0..distances.len()).min_by(|&a, &b| distances[a][host].total_cmp(&distances[b][host])).unwrap_or_default()
        })
    };
    sorted.par_chunks(BATCH).zip(batches).flat_map_iter(of_batch).collect()
}

fn nearest_by_own(sorted: &[Vec<f64>], centres: &[Vec<f64>], distance: OwnDistance) -> Result<Vec<usize>> {
    let nearest = |values: &Vec<f64>| {
        let distances = centres.iter().map(|centre| distance(values, centre)).collect::<Result<Vec<f64>>>()?;
        Ok(describe::position(&distances, describe::min(&distances)))
    };
    sorted.iter().map(nearest).collect()
}

/// The same partition, numbered from 0 without gaps.
pub fn compacted(labels: Vec<usize>) -> Vec<usize> {
    let mut used = labels.clone();
    used.sort_unstable();
    used.dedup();
    labels.iter().map(|label| used.partition_point(|other| other < label)).collect()
}

/// Takes labels without gaps.
pub fn by_rising_median(sorted: &[Vec<f64>], labels: &[usize]) -> Vec<usize> {
    Pool::of(sorted).by_rising_median(labels)
}

/// The least distance between two centroids, and the largest mean distance of a cluster's members to its own.
pub fn separation_and_spread(sorted: &[Vec<f64>], labels: &[usize], distance: &mut Distance) -> Result<(f64, f64)> {
    let labels = compacted(labels.into());
    let centres = centroids(sorted, &labels)?;
    ensure!(centres.len() >= 2, "the Dunn index needs at least 2 clusters");
    let mut separation = f64::INFINITY;
    for (i, j) in (0..centres.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
        separation = separation.min(distance.between(&centres[i], &centres[j])?);
    }
    let mut totals = vec![(0.0, 0.0); centres.len()];
    for (values, &label) in sorted.iter().zip(&labels) {
        totals[label] = (totals[label].0 + distance.between(values, &centres[label])?, totals[label].1 + 1.0);
    }
    Ok((separation, totals.iter().map(|(sum, members)| sum / members).fold(0.0, f64::max)))
}

/// Clusters that coincide score 0, however tight they are.
pub fn dunn_index((separation, spread): (f64, f64)) -> f64 {
    if separation == 0.0 { 0.0 } else { separation / spread }
}
