//! Hierarchical clustering: distances between all hosts, a tree of merges, and cuts through it.

use std::sync::Arc;

use kodama::Method;
use rayon::prelude::*;

use crate::context::progress::Progress;
use crate::context::{Result, bail, ensure};
use crate::data::{Column, Object, Record, Table, Text, Unit, Value, Vector, readable};
use crate::stats::hypothesis::Metric;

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
    pub fn between(hosts: Arc<[Text]>, sorted: &[Vec<f64>], metric: Metric) -> Result<Self> {
        let n = sorted.len();
        ensure!(
            n <= MOST_HOSTS,
            PastLimit,
            "{} hosts are too many for a distance matrix; the limit is 10,000, so cluster a subset or use k-means",
            readable::number(n as f64)
        );
        let progress = Progress::start("measuring distances", (n * n / 2) as u64);
        let row = |i: usize| {
            progress
                .advance((n - i) as u64)
                .map(|()| sorted[i + 1..].iter().map(|other| metric.between(&sorted[i], other)).collect())
        };
        let rows: Vec<Vec<f64>> = (0..n).into_par_iter().map(row).collect::<Result<_>>()?;
        Ok(Self { hosts, values: rows.concat().into() })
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
