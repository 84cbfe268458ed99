use std::collections::HashSet;
use std::sync::Arc;

use super::{Column, MOST_VALUES, Record, Text, Unit, Value, Vector, check_size};
use crate::context::{Result, bail, ensure, error, words};

/// Named columns of equal length. It is immutable, and cheap to clone.
#[derive(Debug, Clone, Default)]
pub struct Table(Arc<Vec<(Text, Column)>>);

impl Table {
    pub(crate) fn new(columns: Vec<(Text, Column)>) -> Result<Self> {
        let mut seen = HashSet::new();
        for (name, column) in &columns {
            let (first_name, first) = &columns[0];
            ensure!(seen.insert(name), "two columns are named `{}`", words::shorten(name));
            ensure!(
                column.len() == first.len(),
                "column `{name}` has {} but `{first_name}` has {}",
                words::count(column.len(), "value"),
                first.len()
            );
        }
        Ok(Self(Arc::new(columns)))
    }

    /// For columns that an operator made, whose names differ and whose lengths agree.
    pub(crate) fn of<'a>(columns: impl IntoIterator<Item = (&'a str, Column)>) -> Self {
        Self(Arc::new(columns.into_iter().map(|(name, column)| (name.into(), column)).collect()))
    }

    /// A table with a column for each field that any row has.
    pub fn from_rows(rows: &[Record]) -> Self {
        let mut seen = HashSet::new();
        let names: Vec<&str> = rows.iter().flat_map(Record::names).filter(|name| seen.insert(*name)).collect();
        Self::with_columns(&names, rows)
    }

    /// Has these columns even when there are no rows.
    pub(crate) fn with_columns(names: &[&str], rows: &[Record]) -> Self {
        Self::of(names.iter().map(|&name| {
            let cells = rows.iter().map(|row| row.get(name).cloned().unwrap_or(Value::Missing));
            (name, Column::from_values(cells.collect()))
        }))
    }

    /// The rows of several tables in turn. A table that lacks a column has missing cells in it.
    pub(crate) fn stacked(tables: &[Self]) -> Result<Self> {
        let mut seen = HashSet::new();
        let names: Vec<&str> = tables.iter().flat_map(Self::names).filter(|name| seen.insert(*name)).collect();
        check_size(
            tables.iter().map(|table| table.len() as f64).sum::<f64>() * names.len() as f64,
            MOST_VALUES,
            "cells",
        )?;
        let stack = |name: &str| {
            let cells = tables.iter().flat_map(|table| {
                let column = table.find(name);
                (0..table.len()).map(move |row| column.map_or(Value::Missing, |column| column.get(row)))
            });
            Column::from_values(cells.collect())
        };
        Ok(Self::of(names.iter().map(|&name| (name, stack(name)))))
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.0.first().map_or(0, |(_, column)| column.len())
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = (&str, &Column)> {
        self.0.iter().map(|(name, column)| (name.as_ref(), column))
    }

    /// The names of the columns, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns().map(|(name, _)| name)
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Column> {
        self.columns().find(|(candidate, _)| *candidate == name).map(|(_, column)| column)
    }

    pub(crate) fn column(&self, name: &str) -> Result<&Column> {
        self.find(name).ok_or_else(|| error!("{}", words::unknown("column", name, self.names())))
    }

    /// A column of numbers. It is an error if there is no such column, or if it holds anything else.
    pub fn numbers(&self, name: &str) -> Result<Vector> {
        match self.column(name)? {
            Column::Numbers(values) => Ok(values.clone()),
            Column::Flags(flags) => Ok(flags.to_vector()),
            _ => bail!("column `{name}` does not hold numbers"),
        }
    }

    /// A row, counted from 0.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    pub fn row(&self, index: usize) -> Record {
        self.0.iter().map(|(name, column)| (name.clone(), column.get(index))).collect()
    }

    pub(crate) fn pick(&self, rows: &[usize]) -> Self {
        Self::of(self.columns().map(|(name, column)| (name, column.pick(rows))))
    }

    pub(crate) fn head(&self, rows: usize) -> Self {
        self.pick(&Vec::from_iter(0..rows.min(self.len())))
    }

    pub(crate) fn select(&self, names: &[String]) -> Result<Self> {
        let columns = names.iter().map(|name| Ok((name.as_str().into(), self.column(name)?.clone())));
        Self::new(columns.collect::<Result<_>>()?)
    }

    /// Adds a column at the right, or replaces the one of that name.
    pub(crate) fn with_column(&self, name: &str, column: Column) -> Result<Self> {
        ensure!(
            self.0.is_empty() || column.len() == self.len(),
            "column `{name}` has {} but the table has {}",
            words::count(column.len(), "value"),
            words::count(self.len(), "row")
        );
        let mut columns = self.0.to_vec();
        match columns.iter_mut().find(|(existing, _)| **existing == *name) {
            Some((_, existing)) => *existing = column,
            None => columns.push((name.into(), column)),
        }
        Ok(Self(Arc::new(columns)))
    }

    pub(crate) fn with_unit(&self, name: &str, unit: Unit) -> Result<Self> {
        self.with_column(name, Column::Numbers(self.numbers(name)?.with_unit(unit)))
    }

    /// Takes pairs of an old and a new name.
    pub(crate) fn renamed(&self, changes: &[(String, String)]) -> Result<Self> {
        for (old, _) in changes {
            self.column(old)?;
        }
        let renamed = self.columns().map(|(name, column)| {
            let change = changes.iter().find(|(old, _)| old == name);
            (change.map_or(name, |(_, new)| new).into(), column.clone())
        });
        Self::new(renamed.collect())
    }

    /// A stable sort by the first column named, with ties broken by the next.
    pub(crate) fn sorted(&self, by: &[String], descending: bool) -> Result<Self> {
        let keys = by.iter().map(|name| self.column(name)).collect::<Result<Vec<_>>>()?;
        let mut rows = Vec::from_iter(0..self.len());
        rows.sort_by(|&a, &b| {
            let mut orders = keys.iter().map(|key| key.compare(a, b, descending));
            orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
        });
        Ok(self.pick(&rows))
    }
}
