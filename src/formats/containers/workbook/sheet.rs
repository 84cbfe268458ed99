//! The sheet of a workbook that holds the rows.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use calamine::{SheetType, SheetVisible};
use csv::StringRecord;

use super::book::Book;
use crate::context::{Place, Result, bail, error, warn, words};
use crate::formats::containers::dialect::{self, Dialect};
use crate::formats::containers::host_named_by;
use crate::formats::rows::options::{ColumnRef, TextOptions};
use crate::formats::rows::row::{Cells, Row, Rows};

pub struct Sheet {
    path: PathBuf,
    book: Rc<RefCell<Book>>,
    name: String,
    dialect: Dialect,
}

impl Sheet {
    /// Without `sheet`, it is the only one with data, or the only one with the columns that are wanted.
    pub fn open(path: &Path, options: &TextOptions, known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let book = Rc::new(RefCell::new(Book::open(path)?));
        let mut all = book.borrow().sheets();
        all.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        let names = || all.iter().map(|sheet| sheet.name.as_str());
        let wanted: Vec<&str> = match &options.sheet {
            None => all
                .iter()
                .filter(|sheet| sheet.visible == SheetVisible::Visible)
                .map(|sheet| sheet.name.as_str())
                .collect(),
            Some(given) => {
                let named = |text: &str| names().find(|name| name.trim().to_lowercase() == text.trim().to_lowercase());
                let (found, text) = match given {
                    ColumnRef::Name(name) => (named(name), name.clone()),
                    ColumnRef::Index(index) => (named(&index.to_string()).or(names().nth(*index)), index.to_string()),
                };
                vec![found.ok_or_else(|| error!("{}: {}", path.display(), words::unknown("sheet", &text, names())))?]
            }
        };
        let mut sheets = Vec::new();
        for name in wanted {
            let mut first_rows = Vec::new();
            book.borrow_mut().each_row(name, usize::MAX, &mut |number, cells| {
                if number > options.skip_lines.unwrap_or(0) {
                    first_rows.push((number, cells.to_vec()));
                }
                Ok(first_rows.len() < dialect::ENOUGH_LINES)
            })?;
            if !first_rows.is_empty() {
                let dialect =
                    dialect::of_cells(first_rows, options, known).map_err(|fault| fault.at(path.display()))?;
                sheets.push(Self { path: path.into(), book: book.clone(), name: name.into(), dialect });
            }
        }
        let has_wanted = |sheet: &Self| sheet.dialect.header.iter().filter(|name| known(name)).count() > 1;
        if let [chosen] = sheets.iter().filter(|sheet| has_wanted(sheet)).collect::<Vec<_>>()[..] {
            let tables: Vec<&String> = sheets
                .iter()
                .filter(|sheet| !has_wanted(sheet) && sheet.header().len() > 1)
                .map(|sheet| &sheet.name)
                .collect();
            if !tables.is_empty() {
                warn(format!(
                    "{} was read, and not {}; `sheet: {:?}` confirms that",
                    chosen.name(),
                    words::list(tables),
                    chosen.name
                ));
            }
        }
        if sheets.iter().any(has_wanted) {
            sheets.retain(has_wanted);
        }
        if let [first, _, ..] = &sheets[..] {
            let names = words::list(sheets.iter().map(|sheet| &sheet.name));
            bail!(
                "{}: each of the sheets {names} could hold the rows; choose one, as in `sheet: {:?}`",
                path.display(),
                first.name
            );
        }
        sheets.pop().ok_or_else(|| error!("{}: the file is empty: it has no rows", path.display()))
    }
}

impl Rows for Sheet {
    fn name(&self) -> String {
        format!("{}, sheet `{}`", self.path.display(), words::shorten(&self.name))
    }

    fn host_name(&self) -> String {
        host_named_by(&self.path)
    }

    fn header(&self) -> &[String] {
        &self.dialect.header
    }

    fn place(&self, number: usize) -> Place {
        Place::in_file(&self.path, &format!("sheet `{}`, row", words::shorten(&self.name)), number)
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        let (width, mut cells) = (self.header().len(), StringRecord::new());
        self.book.borrow_mut().each_row(&self.name, self.dialect.preamble, &mut |number, texts| {
            cells.clear();
            cells.extend(
                texts.iter().skip(self.dialect.margin).map(String::as_str).chain(std::iter::repeat("")).take(width),
            );
            let is_data = number > self.dialect.preamble
                && !cells.as_slice().is_empty()
                && !self.dialect.repeats_header(Cells::Record(&cells));
            Ok(!is_data || visit(Row::of_values(number, &cells))?)
        })
    }
}
