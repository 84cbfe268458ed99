//! Hierarchical clustering: distances between all hosts, a tree of merges, and cuts through it.

use std::sync::Arc;

use kodama::Method;
use rayon::prelude::*;

use super::distance::Distance;
use crate::context::progress::Progress;
use crate::context::{Result, bail, ensure};
use crate::data::{Column, Object, Record, Table, Text, Unit, Value, Vector, readable};
use crate::stats::hypothesis::SampleBatch;

/// Their distances take 400 MB, and the linkage a copy.
pub const MOST_HOSTS: usize = 10_000;

pub const LINKAGES: [(&str, Method); 3] =
    [("average", Method::Average), ("complete", Method::Complete), ("single", Method::Single)];

#[derive(Debug, Clone)]
pub struct Distances {
    pub hosts: Arc<[Text]>,
    /// The upper triangle, row by row.
    pub values: Vector,
}

impl Distances {
    pub fn between(hosts: Arc<[Text]>, sorted: &[Vec<f64>], distance: &mut Distance) -> Result<Self> {
        const BATCH: usize = 256;
        let Distance::Statistic(metric) = *distance else {
            return Self::of_pairs(hosts, |i, j| distance.between(&sorted[i], &sorted[j]));
        };
        let n = check_count(sorted.len())?;
        let progress = Progress::start("measuring distances", (n * n / 2) as u64);
        let batches: Vec<_> = sorted.par_chunks(BATCH).map(SampleBatch::of).collect();
        let rows_from = |first: usize| {
            let others = &sorted[first..n.min(first + SampleBatch::OTHERS_AT_ONCE)];
            let mut rows = vec![Vec::new(); others.len()];
            for (start, batch) in (0..).step_by(BATCH).zip(&batches).skip(first / BATCH) {
                let from = if batch.is_some() { start } else { start.max(first) };
                let found = metric.between_all(&sorted[from..n.min(start + BATCH)], batch.as_ref(), others);
                for ((i, row), distances) in (first..).zip(&mut rows).zip(found) {
                    row.extend(distances.iter().skip((i + 1).saturating_sub(from)));
                }
            }
            progress.advance((others.len() * (n - first)) as u64).map(|()| rows.concat())
        };
        let firsts = (0..n).into_par_iter().step_by(SampleBatch::OTHERS_AT_ONCE);
        let rows: Vec<Vec<f64>> = firsts.map(rows_from).collect::<Result<_>>()?;
        Ok(Self { hosts, values: rows.concat().into() })
    }

    /// Asks for each pair in turn, the lower index first.
    pub fn of_pairs(hosts: Arc<[Text]>, mut distance: impl FnMut(usize, usize) -> Result<f64>) -> Result<Self> {
        let n = check_count(hosts.len())?;
        let progress = Progress::start("measuring distances", (n * n / 2) as u64);
        let mut values = Vec::with_capacity(n * n.saturating_sub(1) / 2);
        for i in 0..n {
            (i + 1..n).try_for_each(|j| distance(i, j).map(|value| values.push(value)))?;
            progress.advance((n - i) as u64)?;
        }
        Ok(Self { hosts, values: values.into() })
    }

    /// From the upper triangle, row by row, as SciPy's `pdist` gives it.
    pub fn of_triangle(values: Vector) -> Result<Self> {
        let n = check_count((2.0 * values.len() as f64).sqrt() as usize + 1)?;
        ensure!(
            n * (n - 1) / 2 == values.len(),
            "{} distances are no upper triangle of a matrix; n hosts have n (n − 1) / 2",
            values.len()
        );
        if let Some(index) = values.iter().position(|&value| !is_distance(value)) {
            bail!("distances must be finite and at least 0, but item {index} is {}", values[index]);
        }
        Ok(Self { hosts: numbered(n), values })
    }

    pub fn of_square(rows: &[Vector]) -> Result<Self> {
        let n = rows.len();
        for (i, row) in rows.iter().enumerate() {
            ensure!(row.len() == n, "a matrix of distances must be square, but it is {n} by {}", row.len());
            ensure!(row[i] == 0.0, "the distance from host {i} to itself must be 0, not {}", row[i]);
        }
        Self::of_pairs(numbered(n), |i, j| {
            let (there, back) = (rows[i][j], rows[j][i]);
            ensure!(is_distance(there), "the distance between hosts {i} and {j} must be finite and at least 0");
            ensure!(
                (there - back).abs() <= 1e-9 * there,
                "the matrix must be symmetric, but it has {there} and {back} between hosts {i} and {j}"
            );
            Ok(there)
        })
    }

    pub fn tree(&self, method: Method) -> Result<Tree> {
        ensure!(self.hosts.len() >= 2, TooLittleData, "a tree needs at least 2 hosts");
        let dendrogram = kodama::linkage(&mut self.values.to_vec(), self.hosts.len(), method);
        Ok(Tree(
            dendrogram
                .steps()
                .iter()
                .map(|step| Merge {
                    parts: [step.cluster1, step.cluster2],
                    height: step.dissimilarity,
                    size: step.size,
                })
                .collect(),
        ))
    }
}

/// A larger one could overflow in a mean.
pub fn is_distance(value: f64) -> bool {
    (0.0..1e300).contains(&value)
}

/// Names for hosts that have none.
pub fn numbered(count: usize) -> Arc<[Text]> {
    (0..count).map(|index| index.to_string().into()).collect()
}

fn check_count(hosts: usize) -> Result<usize> {
    ensure!(
        hosts <= MOST_HOSTS,
        PastLimit,
        "{} hosts are too many for a distance matrix; the limit is 10,000, so cluster a subset or use k-means",
        readable::number(hosts as f64)
    );
    Ok(hosts)
}

impl Object for Distances {
    fn describe(&self) -> String {
        format!("distances between {}", crate::context::words::count(self.hosts.len(), "host"))
    }

    fn contents(&self) -> Value {
        Record::new()
            .with("hosts", self.hosts.iter().cloned().map(Value::Text).collect::<Vec<_>>())
            .with("values", self.values.clone())
            .into()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Merge {
    /// Hosts count from 0, and merge i makes the cluster numbered hosts + i.
    pub parts: [usize; 2],
    pub height: f64,
    pub size: usize,
}

/// Merges in order of height.
#[derive(Debug)]
pub struct Tree(pub Vec<Merge>);

impl Tree {
    pub fn leaves(&self) -> usize {
        self.0.len() + 1
    }

    pub fn table(&self) -> Table {
        let column = |unit, read: fn(&Merge) -> f64| Column::numbers(self.0.iter().map(read), unit);
        Table::of([
            ("left", column(Unit::Integer, |merge| merge.parts[0] as f64)),
            ("right", column(Unit::Integer, |merge| merge.parts[1] as f64)),
            ("height", column(Unit::Plain, |merge| merge.height)),
            ("size", column(Unit::Count, |merge| merge.size as f64)),
        ])
    }

    pub fn from_table(table: &Table) -> Result<Self> {
        let (left, right, heights) = (table.numbers("left")?, table.numbers("right")?, table.numbers("height")?);
        // A cluster's size, until it has been merged.
        let mut sizes = vec![Some(1); table.len() + 1];
        let mut merges = Vec::new();
        for row in 0..table.len() {
            let parts = [left[row], right[row]]
                .map(|part| if part >= 0.0 && part.fract() == 0.0 { part as usize } else { usize::MAX });
            let [Some(a), Some(b)] = parts.map(|part| sizes.get_mut(part).and_then(Option::take)) else {
                bail!(
                    "row {row} merges a cluster that does not exist then, so this is not a whole table from `linkage`"
                );
            };
            sizes.push(Some(a + b));
            merges.push(Merge { parts, height: heights[row], size: a + b });
        }
        Ok(Self(merges))
    }

    pub fn clusters_at(&self, height: f64) -> usize {
        self.leaves() - self.0.iter().take_while(|merge| merge.height <= height).count()
    }

    /// Each host's cluster when the last k − 1 merges are undone, numbered by first appearance.
    pub fn cut(&self, k: usize) -> Result<Vec<usize>> {
        let n = self.leaves();
        ensure!((1..=n).contains(&k), TooLittleData, "{n} hosts cannot form {k} clusters");
        let mut roots = Vec::from_iter(0..2 * n - k);
        for (index, merge) in self.0[..n - k].iter().enumerate().rev() {
            merge.parts.iter().for_each(|&part| roots[part] = roots[n + index]);
        }
        let mut numbers = std::collections::HashMap::new();
        let number = |&root: &usize| {
            let next = numbers.len();
            *numbers.entry(root).or_insert(next)
        };
        Ok(roots[..n].iter().map(number).collect())
    }
}
