//! k-means over CDFs. A centroid is a sample too: evenly spaced quantiles of its members' pooled values.

use rayon::prelude::*;

use crate::context::{Result, ensure, interrupt};
use crate::stats::describe;
use crate::stats::hypothesis::Metric;

/// One for each label in use, in order of label, with as many values as the median host has.
pub fn centroids(sorted: &[Vec<f64>], labels: &[usize]) -> Result<Vec<Vec<f64>>> {
    ensure!(labels.len() == sorted.len(), "there are {} labels for {} hosts", labels.len(), sorted.len());
    let sizes = describe::sorted(&sorted.iter().map(|values| values.len() as f64).collect::<Vec<_>>());
    let size = sizes[sizes.len() / 2];
    let mut pools = std::collections::BTreeMap::<usize, Vec<f64>>::new();
    labels.iter().zip(sorted).for_each(|(&label, values)| pools.entry(label).or_default().extend(values));
    let centroid = |mut pool: Vec<f64>| {
        pool.sort_unstable_by(f64::total_cmp);
        (0..size as usize).map(|rank| describe::quantile_of_sorted(&pool, (rank as f64 + 0.5) / size)).collect()
    };
    Ok(Vec::from_iter(pools.into_values()).into_par_iter().map(centroid).collect())
}

#[derive(Debug)]
pub struct Partition {
    pub labels: Vec<usize>,
    pub centroids: Vec<Vec<f64>>,
    /// Centroids of quantiles need not lower the distances, so the labels can cycle for ever.
    pub converged: bool,
}

/// Takes sorted centroids. A cluster that loses every member is dropped, and the rest are numbered by rising median.
pub fn kmeans(sorted: &[Vec<f64>], mut centres: Vec<Vec<f64>>, metric: Metric, most_steps: usize) -> Result<Partition> {
    ensure!(
        !centres.is_empty() && centres.iter().all(|centre| !centre.is_empty()),
        "it needs at least one centroid, and none may be empty"
    );
    let (mut labels, mut converged) = (Vec::new(), false);
    for _ in 0..most_steps {
        interrupt::check()?;
        let nearest = |values: &Vec<f64>| {
            let distances = centres.iter().map(|centre| metric.between(values, centre)).enumerate();
            distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
        };
        let next = compacted(sorted.par_iter().map(nearest).collect());
        converged = next == labels;
        labels = next;
        if converged {
            break;
        }
        centres = centroids(sorted, &labels)?;
    }
    let labels = by_rising_median(sorted, &labels)?;
    Ok(Partition { centroids: centroids(sorted, &labels)?, labels, converged })
}

/// The same partition, numbered from 0 without gaps.
pub fn compacted(labels: Vec<usize>) -> Vec<usize> {
    let used = Vec::from_iter(std::collections::BTreeSet::from_iter(labels.iter().copied()));
    labels.iter().map(|label| used.partition_point(|other| other < label)).collect()
}

/// Takes labels without gaps.
pub fn by_rising_median(sorted: &[Vec<f64>], labels: &[usize]) -> Result<Vec<usize>> {
    let medians: Vec<f64> =
        centroids(sorted, labels)?.iter().map(|centre| describe::quantile_of_sorted(centre, 0.5)).collect();
    let rank =
        |label: usize| (0..medians.len()).filter(|&other| (medians[other], other) < (medians[label], label)).count();
    let ranks: Vec<usize> = (0..medians.len()).map(rank).collect();
    Ok(labels.iter().map(|&label| ranks[label]).collect())
}

/// The least distance between two centroids, and the largest mean distance of a cluster's members to its own.
pub fn separation_and_spread(sorted: &[Vec<f64>], labels: &[usize], metric: Metric) -> Result<(f64, f64)> {
    let labels = compacted(labels.into());
    let centres = centroids(sorted, &labels)?;
    ensure!(centres.len() >= 2, "the Dunn index needs at least 2 clusters");
    let pairs = (0..centres.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    let separation = pairs.map(|(i, j)| metric.between(&centres[i], &centres[j])).fold(f64::INFINITY, f64::min);
    let mut totals = vec![(0.0, 0.0); centres.len()];
    for (values, &label) in sorted.iter().zip(&labels) {
        totals[label] = (totals[label].0 + metric.between(values, &centres[label]), totals[label].1 + 1.0);
    }
    Ok((separation, totals.iter().map(|(sum, members)| sum / members).fold(0.0, f64::max)))
}

/// Clusters that coincide score 0, however tight they are.
pub fn dunn_index((separation, spread): (f64, f64)) -> f64 {
    if separation == 0.0 { 0.0 } else { separation / spread }
}
