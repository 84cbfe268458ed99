//! k-means over CDFs. A centroid is a sample too: evenly spaced quantiles of its members' pooled values.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::distance::{Distance, OwnDistance};
use crate::context::{Result, ensure, interrupt};
use crate::stats::describe;
use crate::stats::hypothesis::{Metric, SampleBatch};

/// The values of so many hosts stay in the processor's cache.
const BATCH: usize = 1024;

/// All hosts' values in one order, so that no step has to sort a cluster's.
struct Pool {
    values: Vec<f64>,
    /// The host of each value.
    hosts: Vec<u32>,
    sizes: Vec<usize>,
    median_size: usize,
}

impl Pool {
    fn of(sorted: &[Vec<f64>]) -> Self {
        let sizes: Vec<usize> = sorted.iter().map(Vec::len).collect();
        let mut all = Vec::with_capacity(sizes.iter().sum());
        (0..).zip(sorted).for_each(|(host, own)| all.extend(own.iter().map(|&x| (x, host))));
        all.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let ((values, hosts), median_size) =
            (all.into_iter().unzip(), *sizes.clone().select_nth_unstable(sorted.len() / 2).1);
        Self { values, hosts, sizes, median_size }
    }

    /// Takes labels without gaps. One pass counts each cluster's values, and picks those next to its quantiles.
    fn centroids(&self, labels: &[usize]) -> Vec<Vec<f64>> {
        let mut sizes = vec![0; labels.iter().max().map_or(0, |last| last + 1)];
        labels.iter().zip(&self.sizes).for_each(|(&label, size)| sizes[label] += size);
        let positions = |size: usize| {
            (0..self.median_size).map(move |rank| (rank as f64 + 0.5) / self.median_size as f64 * (size - 1) as f64)
        };
        let neighbours = |&size: &usize| {
            let mut wanted = Vec::from_iter(positions(size).flat_map(|at| [at.floor() as usize, at.ceil() as usize]));
            wanted.sort_unstable();
            wanted.dedup();
            wanted
        };
        let wanted: Vec<Vec<usize>> = sizes.iter().map(neighbours).collect();
        let mut picked = vec![Vec::new(); sizes.len()];
        let mut until_next: Vec<usize> = wanted.iter().map(|ranks| ranks[0] + 1).collect();
        let labels: Vec<u32> = labels.iter().map(|&label| label as u32).collect();
        for (index, &host) in self.hosts.iter().enumerate() {
            let label = labels[host as usize] as usize;
            until_next[label] -= 1;
            if until_next[label] == 0 {
                let ranks = &wanted[label][picked[label].len()..];
                picked[label].push(self.values[index]);
                until_next[label] = ranks.get(1).map_or(usize::MAX, |next| next - ranks[0]);
            }
        }
        let centroid = |label: usize| {
            let at_rank = |rank: usize| picked[label][wanted[label].partition_point(|&other| other < rank)];
            positions(sizes[label]).map(|position| describe::interpolated(position, at_rank)).collect()
        };
        (0..sizes.len()).map(centroid).collect()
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
    let batches: Vec<_> = sorted.par_chunks(BATCH).map(SampleBatch::of).collect();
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
        let distances = metric.between_all(hosts, batch.as_ref(), centres);
        let (mut labels, mut least) = (vec![0; hosts.len()], distances[0].clone());
        for (label, distances) in distances.iter().enumerate().skip(1) {
            for ((nearest, least), &distance) in labels.iter_mut().zip(&mut least).zip(distances) {
                (*nearest, *least) =
                    std::hint::select_unpredictable(distance < *least, (label, distance), (*nearest, *least));
            }
        }
        labels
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
    let mut used = Vec::from_iter(labels.iter().copied().collect::<FxHashSet<_>>());
    used.sort_unstable();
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
