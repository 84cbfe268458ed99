//! A number for each distinct value of a column: the levels of a factor, the strata or the clusters.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::data::Column;

#[derive(Debug)]
pub struct Labels {
    pub of_row: Vec<u32>,
    /// The value of each label.
    values: Column,
}

impl Labels {
    /// In order of first appearance among these rows.
    pub fn of(column: &Column, rows: &[usize]) -> Self {
        let (of_row, firsts) = match column {
            // Whole numbers differ only in their high bits, which this hash would hardly mix.
            Column::Numbers(values) => numbered(rows, |row| (values[row] + 0.0).to_bits().swap_bytes()),
            Column::Flags(flags) => numbered(rows, |row| flags[row]),
            Column::Texts(texts) => numbered(rows, |row| &*texts[row]),
            Column::Mixed(cells) => numbered(rows, |row| cells[row].plain_text()),
        };
        Self { of_row, values: column.pick(&firsts) }
    }

    pub fn sorted(self) -> Self {
        let mut order = Vec::from_iter(0..self.count());
        order.sort_by(|&a, &b| self.values.compare(a, b, false));
        let mut places = vec![0; order.len()];
        (0..).zip(&order).for_each(|(place, &label)| places[label] = place);
        let of_row = self.of_row.into_iter().map(|label| places[label as usize]).collect();
        Self { of_row, values: self.values.pick(&order) }
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn names(&self) -> Vec<String> {
        self.values.cells().map(|value| value.plain_text()).collect()
    }

    /// The rows of each label.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.count()];
        self.of_row.iter().enumerate().for_each(|(row, &label)| groups[label as usize].push(row));
        groups
    }
}

/// Each row's label, and each label's first row.
fn numbered<K: Hash + Eq>(rows: &[usize], key: impl Fn(usize) -> K) -> (Vec<u32>, Vec<usize>) {
    let (mut known, mut firsts) = (FxHashMap::default(), Vec::new());
    let label = |&row: &usize| {
        *known.entry(key(row)).or_insert_with(|| {
            firsts.push(row);
            firsts.len() as u32 - 1
        })
    };
    (rows.iter().map(label).collect(), firsts)
}
