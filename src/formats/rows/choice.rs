//! The options `only` and `except`, which choose rows by their values.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::options::ColumnRef;
use super::row::{Row, Rows, Share, Shares};
use crate::context::{Place, Result, warn, words};
use crate::data::Value;
use crate::formats::cells::numbers;

/// Values of one column. Texts match whatever their letter case, and numbers however they are spelt.
#[derive(Debug, Clone)]
pub struct Values {
    column: String,
    spellings: Vec<String>,
    /// Each with its place among the spellings.
    texts: FxHashMap<String, usize>,
    numbers: FxHashMap<u64, usize>,
}

impl Values {
    pub fn new(column: &str, values: &[Value]) -> Self {
        let spellings: Vec<String> = values.iter().map(Value::plain_text).collect();
        let (mut texts, mut numbers) = (FxHashMap::default(), FxHashMap::default());
        for (index, value) in values.iter().enumerate() {
            match value {
                Value::Number(number, _) => numbers.insert((number + 0.0).to_bits(), index),
                _ => texts.insert(spellings[index].trim().to_lowercase(), index),
            };
        }
        Self { column: column.into(), spellings, texts, numbers }
    }

    fn find(&self, cell: &str) -> Option<usize> {
        let number = || numbers::plain(cell).and_then(|number| self.numbers.get(&(number + 0.0).to_bits()));
        self.texts.get(&cell.to_lowercase()).or_else(number).copied()
    }
}

#[derive(Debug, Clone, Default)]
pub struct RowChoice {
    /// A row must match all of these, and none of `except`.
    pub only: Vec<Values>,
    pub except: Vec<Values>,
}

impl RowChoice {
    /// Each column's values, and whether a row must have one.
    fn tests(&self) -> impl Iterator<Item = (&Values, bool)> {
        self.only.iter().map(|values| (values, true)).chain(self.except.iter().map(|values| (values, false)))
    }

    /// For rows that are no cells under a header. `cell` finds a value by its column's name.
    pub fn keeps<'a>(&self, cell: impl Fn(&str) -> &'a str) -> bool {
        self.tests().all(|(values, is_wanted)| values.find(cell(&values.column)).is_some() == is_wanted)
    }

    /// Calls `read` with the chosen rows of each source.
    pub fn apply<T>(&self, sources: &[&dyn Rows], read: impl FnOnce(&[&dyn Rows]) -> Result<T>) -> Result<T> {
        if self.tests().next().is_none() {
            return read(sources);
        }
        let mut chosen = Vec::new();
        for &rows in sources {
            let position = |(values, _): (&Values, bool)| rows.position(&ColumnRef::Name(values.column.clone()));
            let columns = self.tests().map(position).collect::<Result<_>>().map_err(|fault| fault.at(rows.name()))?;
            chosen.push(Chosen { rows, test: Test { choice: self, columns, width: rows.header().len() } });
        }
        for (index, (values, is_wanted)) in self.tests().enumerate() {
            warn_of_absent(values, if is_wanted { "only" } else { "except" }, &chosen, index)?;
        }
        read(&chosen.iter().map(|rows| rows as &dyn Rows).collect::<Vec<_>>())
    }
}

/// A misspelt value would otherwise choose other rows than were meant.
fn warn_of_absent(values: &Values, option: &str, sources: &[Chosen], test: usize) -> Result<()> {
    const MOST_NAMED: usize = 12;
    let mut absent: BTreeSet<usize> = values.texts.values().chain(values.numbers.values()).copied().collect();
    let mut present = BTreeSet::new();
    for Chosen { rows, test: Test { columns, .. } } in sources {
        rows.scan(&mut |row| {
            let cell = row.get(columns[test]).unwrap_or_default();
            values.find(cell).inspect(|found| _ = absent.remove(found));
            if present.len() <= MOST_NAMED {
                present.insert(cell.to_owned());
            }
            Ok(!absent.is_empty())
        })?;
    }
    if !absent.is_empty() {
        warn(format!(
            "the `{option}` option lists {}, which no row has in column `{}`{}",
            words::list(absent.into_iter().map(|index| &values.spellings[index])),
            words::shorten(&values.column),
            if present.len() > MOST_NAMED {
                String::new()
            } else {
                format!("; its values are {}", words::list(present))
            }
        ));
    }
    Ok(())
}

struct Test<'a> {
    choice: &'a RowChoice,
    columns: Vec<usize>,
    width: usize,
}

impl Test<'_> {
    /// A row whose cells are too few or have shifted is kept, so that its reader can say what is wrong with it.
    fn keeps(&self, row: Row) -> bool {
        let passes = |((values, is_wanted), &column): ((&Values, bool), &usize)| {
            row.get(column).is_none_or(|cell| values.find(cell).is_some() == is_wanted)
        };
        row.cells.after(self.width).any(|cell| !cell.trim().is_empty())
            || self.choice.tests().zip(&self.columns).all(passes)
    }
}

struct Chosen<'a> {
    rows: &'a dyn Rows,
    test: Test<'a>,
}

impl Rows for Chosen<'_> {
    fn name(&self) -> String {
        self.rows.name()
    }

    fn host_name(&self) -> String {
        self.rows.host_name()
    }

    fn header(&self) -> &[String] {
        self.rows.header()
    }

    fn place(&self, number: usize) -> Place {
        self.rows.place(number)
    }

    fn has_semicolons(&self) -> bool {
        self.rows.has_semicolons()
    }

    fn is_text(&self, column: usize) -> bool {
        self.rows.is_text(column)
    }

    fn is_duration(&self, column: usize) -> bool {
        self.rows.is_duration(column)
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        self.rows.scan(&mut |row| Ok(!self.test.keeps(row) || visit(row)?))
    }

    fn shares(&self) -> Option<Box<dyn Shares + '_>> {
        Some(Box::new(ChosenShares(self.rows.shares()?, &self.test)))
    }
}

struct ChosenShares<'a>(Box<dyn Shares + 'a>, &'a Test<'a>);

impl Shares for ChosenShares<'_> {
    fn scan(&self, visit: &mut dyn FnMut(Share) -> Result<()>) -> Result<()> {
        let mut visit_if_kept = |row: Row| if self.1.keeps(row) { visit(Share::Row(row)) } else { Ok(()) };
        self.0.scan(&mut |share| match share {
            Share::Row(row) => visit_if_kept(row),
            Share::Batch(batch) => batch.rows().try_for_each(&mut visit_if_kept),
        })
    }
}
