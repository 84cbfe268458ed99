//! Rows of a table that share a key: grouping and joining.

use rustc_hash::FxHashMap;

use super::{Column, MOST_VALUES, Table, Text, check_size};
use crate::context::{Result, ensure};

impl Table {
    /// The rows of each distinct combination of these columns, in order of first appearance.
    pub(crate) fn groups(&self, by: &[String]) -> Result<Vec<Vec<usize>>> {
        let mut position = FxHashMap::default();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (row, key) in self.keys(by)?.enumerate() {
            let group = *position.entry(key).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[group].push(row);
        }
        Ok(groups)
    }

    /// Pairs each row with every row of `other` that has the same key; also counts the rows without one.
    pub(crate) fn join(&self, other: &Self, on: &[String]) -> Result<(Self, usize)> {
        let mut matches: FxHashMap<Vec<Text>, Vec<usize>> = FxHashMap::default();
        for (row, key) in other.keys(on)?.enumerate() {
            matches.entry(key).or_default().push(row);
        }
        let partners: Vec<&[usize]> =
            self.keys(on)?.map(|key| matches.get(&key).map_or(&[][..], Vec::as_slice)).collect();
        let width = self.names().count() + other.names().count();
        check_size(partners.iter().map(|rows| (rows.len() * width) as f64).sum(), MOST_VALUES, "joined cells")?;
        let pairs = partners.iter().enumerate().flat_map(|(left, rows)| rows.iter().map(move |&right| (left, right)));
        let (left, right): (Vec<usize>, Vec<usize>) = pairs.unzip();

        let mut joined = self.pick(&left);
        for (name, column) in other.columns().filter(|(name, _)| !on.iter().any(|key| key == name)) {
            ensure!(joined.find(name).is_none(), "both tables have a column `{name}`; `rename` one or join on it too");
            joined = joined.with_column(name, column.pick(&right))?;
        }
        Ok((joined, partners.iter().filter(|rows| rows.is_empty()).count()))
    }

    fn keys(&self, names: &[String]) -> Result<impl Iterator<Item = Vec<Text>>> {
        let columns: Vec<&Column> = names.iter().map(|name| self.column(name)).collect::<Result<_>>()?;
        let spelt = |column: &Column, row: usize| match column {
            Column::Texts(texts) => texts[row].clone(),
            other => other.get(row).plain_text().into(),
        };
        Ok((0..self.len()).map(move |row| columns.iter().map(|column| spelt(column, row)).collect()))
    }
}
