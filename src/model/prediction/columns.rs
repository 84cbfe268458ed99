//! Predictions by column, from one host's to the tables of the result.

use rayon::prelude::*;

use super::Rule;
use crate::data::{Column, Table, Unit, Vector};

/// A row for each period that is predicted.
#[derive(Debug, Clone, Default)]
pub struct Predictions {
    pub times: Vec<f64>,
    pub current: Vec<f64>,
    pub observed: Vec<f64>,
    /// A column for each rule.
    pub capacities: Vec<Vec<f64>>,
}

impl Predictions {
    pub fn with_room(rows: usize, rules: usize) -> Self {
        let column = || Vec::with_capacity(rows);
        Self {
            times: column(),
            current: column(),
            observed: column(),
            capacities: (0..rules).map(|_| column()).collect(),
        }
    }

    /// One row, in which every rule predicts 0.
    pub fn of_nothing(time: f64, rules: usize) -> Self {
        Self {
            times: vec![time],
            current: vec![f64::NAN],
            observed: vec![f64::NAN],
            capacities: vec![vec![0.0]; rules],
        }
    }

    fn columns(&self) -> impl Iterator<Item = &Vec<f64>> {
        [&self.times, &self.current, &self.observed].into_iter().chain(&self.capacities)
    }

    fn columns_mut(&mut self) -> Vec<&mut Vec<f64>> {
        [&mut self.times, &mut self.current, &mut self.observed].into_iter().chain(&mut self.capacities).collect()
    }

    pub fn append<'a>(&mut self, others: impl Iterator<Item = &'a Self>) {
        let others = Vec::from_iter(others.map(|other| Vec::from_iter(other.columns())));
        let extend =
            |(index, column): (usize, &mut Vec<f64>)| others.iter().for_each(|other| column.extend(other[index]));
        self.columns_mut().into_par_iter().enumerate().for_each(extend);
    }

    /// Keeps the rows whose flags are set. Those beyond the flags go too.
    pub fn keep(&mut self, flags: &[bool]) {
        let keeps_all = !flags.contains(&false);
        for column in self.columns_mut() {
            column.truncate(flags.len());
            if !keeps_all {
                let mut flags = flags.iter();
                column.retain(|_| flags.next() == Some(&true));
            }
        }
    }

    /// A table for each confidence, which has `each` of the rules. It leaves out what was observed.
    pub(super) fn tables(self, hosts: Column, time: Unit, rules: &[Rule], each: usize) -> Vec<Table> {
        let (times, current) = (Column::Numbers(Vector::new(self.times, time)), Column::Numbers(self.current.into()));
        let shared = [("host", hosts), ("time", times), ("current", current)];
        let by_rule = rules.iter().zip(self.capacities).map(|(rule, all)| (rule.name, Column::Numbers(all.into())));
        Vec::from_iter(by_rule).chunks(each).map(|own| Table::of(shared.iter().chain(own).cloned())).collect()
    }
}
