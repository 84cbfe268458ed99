//! From named columns to the numbers that a regression takes.

use std::ops::Range;

use super::labels::Labels;
use crate::context::{Result, bail, ensure, warn, words};
use crate::data::{Column, MOST_VALUES, Table, Value, Vector, check_size};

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
    pub response: Vector,
    pub terms: Vec<(String, Vector)>,
    pub predictors: Vec<Predictor>,
    pub clusters: Option<Labels>,
}

/// A column of the table, and the terms that it became.
#[derive(Debug)]
pub struct Predictor {
    pub name: String,
    /// The values of a factor. The first has no term.
    pub levels: Option<Vec<String>>,
    pub terms: Range<usize>,
}

impl Predictor {
    /// What its terms are in a row that has this value.
    pub fn encode(&self, value: &Value) -> Result<Vec<f64>> {
        let name = &self.name;
        match (&self.levels, value) {
            (Some(levels), _) => {
                let text = value.plain_text();
                let known = levels.iter().map(String::as_str);
                ensure!(levels.contains(&text), "{}", words::unknown(&format!("`{name}` called"), &text, known));
                Ok(levels[1..].iter().map(|level| f64::from(*level == text)).collect())
            }
            (None, Value::Number(x, _)) if x.is_finite() => Ok(vec![*x]),
            (None, Value::Flag(flag)) => Ok(vec![f64::from(*flag)]),
            (None, _) => bail!("`{name}` must be a finite number, not {}", words::shorten(&value.brief())),
        }
    }
}

impl Formula {
    pub(super) fn design(&self, table: &Table) -> Result<Design> {
        self.design_of(table, self.complete_rows(table, &[])?)
    }

    pub(super) fn design_of(&self, table: &Table, rows: Vec<usize>) -> Result<Design> {
        if let Some(stray) = self.factors.iter().find(|factor| !self.terms.contains(factor)) {
            bail!("`{}` is in `factors` but not in `terms`", words::shorten(stray));
        }
        let (mut terms, mut predictors) = (Vec::new(), Vec::new());
        for name in &self.terms {
            let first = terms.len();
            let is_numeric = matches!(table.column(name)?, Column::Numbers(_) | Column::Flags(_));
            if is_numeric && !self.factors.contains(name) {
                terms.push((name.clone(), finite(table, name, &rows)?));
                predictors.push(Predictor { name: name.clone(), levels: None, terms: first..terms.len() });
                continue;
            }
            let labels = Labels::of(table.column(name)?, &rows).sorted();
            let count = labels.count();
            ensure!(count > 1, TooLittleData, "`{name}` has one value in all rows, so it has no effect to estimate");
            check_size((terms.len() + count - 1) as f64, MOST_TERMS, "terms")?;
            check_size((terms.len() + count) as f64 * rows.len() as f64, MOST_VALUES, "cells")?;
            let levels = labels.names();
            for (level, text) in (0..).zip(&levels).skip(1) {
                let indicator = labels.of_row.iter().map(|&own| f64::from(own == level)).collect();
                terms.push((format!("{name}={text}"), indicator));
            }
            predictors.push(Predictor { name: name.clone(), levels: Some(levels), terms: first..terms.len() });
        }
        let clusters = self.cluster.as_ref().map(|name| table.column(name)).transpose()?;
        let clusters = clusters.map(|column| Labels::of(column, &rows));
        Ok(Design { response: finite(table, &self.response, &rows)?, rows, terms, predictors, clusters })
    }

    /// The rows that have a value in each of the formula's columns, and in the `others`.
    pub(super) fn complete_rows(&self, table: &Table, others: &[&String]) -> Result<Vec<usize>> {
        let mut rows = Vec::from_iter(0..table.len());
        for name in [&self.response].into_iter().chain(&self.terms).chain(&self.cluster).chain(others.iter().copied()) {
            let before = rows.len();
            match table.column(name)? {
                Column::Numbers(values) if any(values, f64::is_nan) => rows.retain(|&row| !values[row].is_nan()),
                Column::Numbers(_) | Column::Flags(_) => {}
                Column::Texts(texts) => rows.retain(|&row| !texts[row].is_empty()),
                Column::Mixed(cells) => rows.retain(|&row| !matches!(cells[row], Value::Missing)),
            }
            ensure!(!rows.is_empty(), TooLittleData, "no row has a value for `{name}` and for the other columns");
            if rows.len() < before {
                warn(format!("left out {} with no value for `{name}`", words::count(before - rows.len(), "row")));
            }
        }
        Ok(rows)
    }
}

/// Without an early exit, so that it is vectorised.
fn any(values: &[f64], holds: impl Fn(f64) -> bool) -> bool {
    values.iter().fold(false, |found, &x| found | holds(x))
}

/// Flags beside missing cells count as numbers too.
pub(super) fn numbers(table: &Table, name: &str) -> Result<Vector> {
    let Column::Mixed(cells) = table.column(name)? else { return table.numbers(name) };
    let read = |cell: &Value| match cell {
        Value::Flag(flag) => Some(f64::from(*flag)),
        Value::Missing => Some(f64::NAN),
        _ => None,
    };
    cells.iter().map(read).collect::<Option<Vector>>().map_or_else(|| table.numbers(name), Ok)
}

pub(super) fn finite(table: &Table, name: &str, rows: &[usize]) -> Result<Vector> {
    let all = numbers(table, name)?;
    let values = if rows.len() == all.len() { all } else { all.pick(rows) };
    ensure!(!any(&values, |x| x.abs() >= 1e150), "`{name}` holds a value that is infinite, or too large to square");
    Ok(values)
}
