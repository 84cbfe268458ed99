//! Finds a column by its option, or else by its name.

use super::column_names::{ATTRIBUTE_PREFIX, END, HOST, Role, START, TIME, key};
use super::options::ColumnRef;
use super::row::Rows;
use crate::context::{Result, bail, error, words};

pub struct Finder<'a> {
    pub rows: &'a dyn Rows,
    pub keys: Vec<String>,
}

impl<'a> Finder<'a> {
    pub fn new(rows: &'a dyn Rows) -> Self {
        Self { rows, keys: rows.header().iter().map(|name| key(name).0).collect() }
    }

    /// Reading only the date of a time split over two columns would misplace every row.
    pub fn check_whole_time(&self, given: &Option<ColumnRef>) -> Result<()> {
        if given.is_none() && ["date", "time"].iter().all(|name| self.keys.iter().any(|key| key == name)) {
            bail!(
                "there are both a date and a time column; give both in the `time` option, date first, or else the \
                 one that holds the whole instant"
            );
        }
        Ok(())
    }

    pub fn candidates(&self, role: Role) -> Vec<usize> {
        let is_attribute = |column: usize| self.rows.header()[column].starts_with(ATTRIBUTE_PREFIX);
        let named = |names: &[&str]| -> Vec<usize> {
            (0..self.keys.len())
                .filter(|&column| names.contains(&self.keys[column].as_str()) && !is_attribute(column))
                .collect()
        };
        // Nested JSON has `host.name`, which otherwise would pass for an attribute.
        let nested = (0..self.keys.len())
            .filter(|&column| role == HOST && is_attribute(column) && role.contains(&self.keys[column].as_str()));
        [named(&role[..1]), named(role), nested.collect()]
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    pub fn has(&self, role: Role, given: &Option<ColumnRef>) -> bool {
        given.is_some() || !self.candidates(role).is_empty()
    }

    pub fn find(&self, role: Role, given: Option<&ColumnRef>) -> Result<Option<usize>> {
        if let Some(given) = given {
            return self.rows.position(given).map(Some);
        }
        match self.candidates(role)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => bail!(
                "each of {} could be the {}; choose one with the `{}` option{}",
                self.names(several.iter().copied()),
                role[0],
                role[0],
                if [START, END, TIME].contains(&role) {
                    ", or give both, date first, if they are a date and its time of day"
                } else {
                    ""
                }
            ),
        }
    }

    pub fn require(&self, role: Role, given: &Option<ColumnRef>) -> Result<Option<usize>> {
        let missing = || {
            error!(
                "no column is named like `{0}`; choose one of {1} with the `{0}` option",
                role[0],
                words::list(self.rows.header())
            )
        };
        self.find(role, given.as_ref())?.ok_or_else(missing).map(Some)
    }

    pub fn all(&self, given: &[ColumnRef]) -> Result<Vec<usize>> {
        given.iter().map(|column| self.rows.position(column)).collect()
    }

    pub fn names(&self, columns: impl Iterator<Item = usize>) -> String {
        words::list(columns.map(|column| &self.rows.header()[column]))
    }

    /// The cells of the first rows, by column, for what names alone cannot settle.
    pub fn first_cells(&self) -> Result<Vec<Vec<String>>> {
        const ENOUGH_CELLS: usize = 100_000;
        let enough_rows = (ENOUGH_CELLS / self.keys.len().max(1)).clamp(1, 100);
        let (mut columns, mut rows) = (vec![Vec::new(); self.keys.len()], 0);
        self.rows.scan(&mut |row| {
            for (column, cells) in columns.iter_mut().enumerate() {
                cells.push(row.get(column).unwrap_or_default().to_owned());
            }
            rows += 1;
            Ok(rows < enough_rows)
        })?;
        Ok(columns)
    }
}
