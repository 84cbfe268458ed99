//! From named columns to the numbers that a regression takes.

use crate::context::{Result, bail, ensure, warn, words};
use crate::data::{Column, MOST_VALUES, Table, Value, check_size};

const MOST_TERMS: usize = 1000;

/// The names of the columns that a model uses.
#[derive(Debug)]
pub struct Formula {
    pub response: String,
    pub terms: Vec<String>,
    /// Columns of numbers that are labels.
    pub factors: Vec<String>,
    /// Rows that share a value here may depend on each other.
    pub cluster: Option<String>,
}

#[derive(Debug)]
pub struct Design {
    /// The rows of the table that have every value.
    pub rows: Vec<usize>,
    pub response: Vec<f64>,
    pub terms: Vec<(String, Vec<f64>)>,
    /// Positions among `rows`.
    pub clusters: Option<Vec<Vec<usize>>>,
}

impl Formula {
    pub(super) fn design(&self, table: &Table) -> Result<Design> {
        if let Some(stray) = self.factors.iter().find(|factor| !self.terms.contains(factor)) {
            bail!("`{}` is in `factors` but not in `terms`", words::shorten(stray));
        }
        let rows = self.complete_rows(table)?;
        let table = table.pick(&rows);
        let mut terms = Vec::new();
        for name in &self.terms {
            let column = table.column(name)?;
            if matches!(column, Column::Numbers(_) | Column::Flags(_)) && !self.factors.contains(name) {
                terms.push((name.clone(), finite(&table, name)?));
                continue;
            }
            let mut levels = table.groups(std::slice::from_ref(name))?;
            ensure!(
                levels.len() > 1,
                TooLittleData,
                "`{name}` has one value in all rows, so it has no effect to estimate"
            );
            check_size((terms.len() + levels.len() - 1) as f64, MOST_TERMS, "terms")?;
            check_size((terms.len() + levels.len()) as f64 * table.len() as f64, MOST_VALUES, "cells")?;
            levels.sort_by(|a, b| column.compare(a[0], b[0], false));
            for level in &levels[1..] {
                let mut indicator = vec![0.0; table.len()];
                level.iter().for_each(|&row| indicator[row] = 1.0);
                terms.push((format!("{name}={}", column.get(level[0]).plain_text()), indicator));
            }
        }
        let clusters = self.cluster.as_ref().map(|name| table.groups(std::slice::from_ref(name))).transpose()?;
        Ok(Design { response: finite(&table, &self.response)?, rows, terms, clusters })
    }

    fn complete_rows(&self, table: &Table) -> Result<Vec<usize>> {
        let mut rows = Vec::from_iter(0..table.len());
        for name in [&self.response].into_iter().chain(&self.terms).chain(&self.cluster) {
            let (column, before) = (table.column(name)?, rows.len());
            rows.retain(|&row| !matches!(column.get(row), Value::Missing));
            ensure!(!rows.is_empty(), TooLittleData, "no row has a value for `{name}` and for the other columns");
            if rows.len() < before {
                warn(format!("left out {} with no value for `{name}`", words::count(before - rows.len(), "row")));
            }
        }
        Ok(rows)
    }
}

fn finite(table: &Table, name: &str) -> Result<Vec<f64>> {
    let values = table.numbers(name)?;
    ensure!(values.iter().all(|x| x.abs() < 1e150), "`{name}` holds a value that is infinite, or too large to square");
    Ok(values.to_vec())
}
