//! Rows of cells under a header, wherever they come from.

use csv::StringRecord;

use super::batch::Batch;
use super::options::ColumnRef;
use super::typed::Typed;
use crate::context::{Error, Place, Result, bail, ensure, error, warn, words};
use crate::data::invisible;
use crate::formats::cells::spreadsheet::{is_lost_value, lost_value, unguarded};
use crate::formats::files::paths;
use crate::trace::Years;

pub trait Rows {
    /// Names the file in messages. The defaults here are for rows that are in no file.
    fn name(&self) -> String {
        "the rows".into()
    }

    /// The name of the host, if these rows are all about one.
    fn host_name(&self) -> String {
        "host".into()
    }

    fn header(&self) -> &[String];

    fn place(&self, number: usize) -> Place {
        Place::called(format!("row {number}"))
    }

    /// Whether the separator suggests a locale that writes decimal commas.
    fn has_semicolons(&self) -> bool {
        false
    }

    /// Whether the file says that a column is text, however it looks.
    fn is_text(&self, _column: usize) -> bool {
        false
    }

    /// Whether the file says that a column holds lengths of time, which are then spelt in seconds.
    fn is_duration(&self, _column: usize) -> bool {
        false
    }

    /// Calls `visit` with each row, from the first, until it returns false.
    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()>;

    /// The rows for several threads to share, where the file allows that and is large enough to gain by it.
    fn shares(&self) -> Option<Box<dyn Shares + '_>> {
        None
    }

    /// Letter case and padding do not matter, unless they tell two columns apart.
    fn position(&self, column: &ColumnRef) -> Result<usize> {
        let header = self.header();
        let name = match column {
            ColumnRef::Index(index) if *index < header.len() => return Ok(*index),
            ColumnRef::Index(index) => {
                bail!("there is no column {index}: they count from 0 to {}", header.len().saturating_sub(1))
            }
            ColumnRef::Name(name) => name.trim(),
        };
        let matching =
            |same: &dyn Fn(&str) -> bool| (0..header.len()).filter(|&index| same(&header[index])).collect::<Vec<_>>();
        let mut found = matching(&|candidate| candidate == name);
        if found.is_empty() {
            found = matching(&|candidate| candidate.to_lowercase() == name.to_lowercase());
        }
        ensure!(found.len() <= 1, "{} columns are named `{name}`; choose one by its index", found.len());
        found.pop().ok_or_else(|| error!("{}", words::unknown("column", name, header.iter().map(String::as_str))))
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Share<'a> {
    Row(Row<'a>),
    /// Each of its rows is as wide as the header, and holds data.
    Batch(&'a Batch<'a>),
}

/// The rows of one source, for several threads to share.
pub trait Shares: Sync {
    /// Calls `visit` with rows that no other thread has taken. A fault, which stops every thread, may come only from
    /// how the rows were shared out: a scan in order tells.
    fn scan(&self, visit: &mut dyn FnMut(Share) -> Result<()>) -> Result<()>;
}

/// Each file's host, for files that are about one: its name, or its path where names repeat.
pub fn own_hosts(sources: &[&dyn Rows]) -> Vec<String> {
    paths::distinct(sources.iter().map(|rows| (rows.host_name(), rows.name())))
}

/// Each time comes with its file and its row's number.
pub fn warn_of_stray_times(years: &Years<(&dyn Rows, usize)>) {
    if let Some(((rows, number), warning)) = years.doubt() {
        warn(format!("{}: {warning}", rows.place(number)));
    }
}

/// Narrower than for numbers, since `nat` and `none` are fair names.
#[inline]
pub fn is_blank(name: &str) -> bool {
    matches!(name, "" | "NA" | "N/A" | "#N/A" | "NULL" | "null" | "NaN")
}

#[derive(Debug, Clone, Copy)]
pub enum Cells<'a> {
    Record(&'a StringRecord),
    /// One row of a batch.
    Batch(&'a Batch<'a>, usize),
    /// With more cells after them.
    Extended(&'a (Cells<'a>, &'a [String])),
    /// A line that could not be cut into cells, with the reason.
    Broken(&'a str),
}

impl<'a> Cells<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Record(record) => record.len(),
            Self::Batch(batch, _) => batch.columns.len(),
            Self::Extended((own, added)) => own.len() + added.len(),
            Self::Broken(_) => 0,
        }
    }

    #[inline(always)]
    pub fn get(self, column: usize) -> Option<&'a str> {
        match self {
            Self::Record(record) => record.get(column),
            _ => self.get_uncut(column),
        }
    }

    /// Kept apart, so that the path for delimited text stays short enough to inline.
    #[inline(never)]
    fn get_uncut(self, column: usize) -> Option<&'a str> {
        match self {
            Self::Batch(batch, row) => Some(batch.columns.get(column)?.text(row)),
            Self::Extended((own, added)) => own.get(column).or_else(|| Some(added.get(column - own.len())?.as_str())),
            _ => None,
        }
    }

    /// The cells beyond the first few.
    pub fn after(self, columns: usize) -> impl Iterator<Item = &'a str> {
        (columns..self.len()).filter_map(move |column| self.get(column))
    }

    pub fn iter(self) -> impl Iterator<Item = &'a str> {
        self.after(0)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    /// The line of a file, or the index of a table's row.
    pub number: usize,
    pub cells: Cells<'a>,
    pub is_delimited: bool,
}

impl<'a> Row<'a> {
    /// Cells that were not cut from a line of text.
    pub fn of_values(number: usize, cells: &'a StringRecord) -> Self {
        Self { number, cells: Cells::Record(cells), is_delimited: false }
    }

    /// The cell's value, if its file gives it a type.
    #[inline(always)]
    pub fn typed(&self, column: usize) -> Option<Typed> {
        match self.cells {
            Cells::Batch(batch, row) | Cells::Extended(&(Cells::Batch(batch, row), _)) => {
                batch.columns.get(column)?.typed(row)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn number_in(&self, column: usize) -> Option<f64> {
        self.typed(column)?.number()
    }

    /// The text of a cell that has no type. Only such a cell says anything of the file's spelling.
    pub fn untyped(&self, column: usize) -> Option<&'a str> {
        if self.typed(column).is_none() { self.get(column) } else { None }
    }

    /// Trimmed; `None` if the row is too short.
    #[inline(always)]
    pub fn get(&self, column: usize) -> Option<&'a str> {
        Some(bare(self.cells.get(column)?, self.is_delimited))
    }

    #[inline(always)]
    pub fn cell(&self, column: usize, header: &[String]) -> Result<&'a str> {
        if let Some(cell) = self.get(column) { Ok(cell) } else { Err(self.ends_before(&header[column])) }
    }

    #[cold]
    fn ends_before(&self, column: &str) -> Error {
        if let Cells::Broken(why) = self.cells {
            return error!("{why}");
        }
        error!(
            "the row has {} and ends before column `{}`",
            words::count(self.cells.len(), "cell"),
            words::shorten(column)
        )
    }

    /// The host that these columns name. Several are joined in `name`, and with none it is `name` as it stands.
    #[inline(always)]
    pub fn host<'name>(&self, columns: &[usize], header: &[String], name: &'name mut String) -> Result<&'name str>
    where
        'a: 'name,
    {
        for (index, &column) in columns.iter().enumerate() {
            let part = self.cell(column, header)?;
            ensure!(!is_blank(part), "column `{}`: the host is missing", words::shorten(&header[column]));
            ensure!(!is_lost_value(part), "column `{}`: {}", words::shorten(&header[column]), lost_value(part));
            ensure!(
                !part.starts_with("[\""),
                "column `{}`: this is a list of hosts; give each a row of its own",
                words::shorten(&header[column])
            );
            match (columns.len(), index) {
                (1, _) => return Ok(part),
                (_, 0) => name.clear(),
                _ => name.push('/'),
            }
            name.push_str(&part.replace('/', "\\/"));
        }
        Ok(name)
    }

    /// Extra cells mean that a separator inside a value has shifted the ones after it.
    #[inline(always)]
    pub fn check_width(&self, header: &[String]) -> Result<()> {
        if let Cells::Broken(why) = self.cells {
            bail!("{why}");
        }
        ensure!(
            self.cells.len() <= header.len() || self.cells.after(header.len()).all(|cell| cell.trim().is_empty()),
            "the row has {} cells but the header has {}; a value that holds the separator needs quotes",
            self.cells.len(),
            header.len()
        );
        Ok(())
    }
}

impl Batch<'_> {
    #[inline]
    pub fn row(&self, index: usize) -> Row<'_> {
        Row { number: self.numbers.start + index, cells: Cells::Batch(self, index), is_delimited: self.is_delimited }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len()).map(|index| self.row(index))
    }

    /// Calls `visit` with each row that is not empty until it returns false, and says whether to go on.
    pub fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<bool> {
        for row in (0..self.len()).filter(|&row| self.is_filled(row)) {
            if !visit(self.row(row))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Hands over all the rows at once, unless some are empty and must be left out.
    pub fn share(&self, visit: &mut dyn FnMut(Share) -> Result<()>) -> Result<()> {
        if !self.has_empty_rows() {
            return visit(Share::Batch(self));
        }
        self.scan(&mut |row| visit(Share::Row(row)).map(|()| true)).map(drop)
    }
}

/// A cell without its padding, and without the quotes that delimited text can leave on it.
#[inline(always)]
pub fn bare(raw: &str, is_delimited: bool) -> &str {
    if is_delimited { cleaned(raw) } else { invisible::trimmed(raw) }
}

#[inline(always)]
pub fn cleaned(raw: &str) -> &str {
    // Blanks and both quotes sort before the bracket.
    if matches!(raw.as_bytes(), [b'('..=b'~', .., b'('..=b'~']) { raw } else { unwrapped(raw) }
}

fn unwrapped(raw: &str) -> &str {
    let cell = invisible::trimmed(raw);
    // The csv crate sees a quote only at the very start of a cell.
    let quoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| !raw.starts_with('"'));
    unguarded(quoted.map_or(cell, invisible::trimmed))
}
