//! A sheet of an Excel workbook.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use csv::StringRecord;

use super::dialect::{self, Dialect};
use crate::context::{Result, bail, ensure, error, interrupt, warn, words};
use crate::data::{DAY, Value};
use crate::formats::paths::host_named_by;
use crate::formats::rows::{Row, Rows};
use crate::formats::{ColumnRef, TextOptions, unpack};

type Book = Xlsx<BufReader<File>>;

pub struct Sheet {
    path: PathBuf,
    name: String,
    dialect: Dialect,
}

fn decoding<T, E: std::fmt::Display>(path: &Path, work: impl FnOnce() -> std::result::Result<T, E>) -> Result<T> {
    super::decoding(path, "an .xlsx workbook", work)
}

fn open_book(path: &Path) -> Result<Book> {
    let file = BufReader::new(unpack::seekable(path)?);
    decoding(path, || Xlsx::new(file))
}

/// The sizes that an archive declares need not be true, so its parts are unpacked once to nowhere.
fn check_size(path: &Path) -> Result<()> {
    let file = unpack::seekable(path)?;
    let mut room = unpack::most_unpacked(file.metadata().map_or(0, |metadata| metadata.len()));
    let mut archive = decoding(path, || zip::ZipArchive::new(BufReader::new(file)))?;
    for part in 0..archive.len() {
        room -= decoding(path, || io::copy(&mut archive.by_index(part)?.take(room), &mut io::sink()))?;
        if room == 0 {
            return Err(unpack::fault(path, &unpack::grows_too_much()));
        }
    }
    Ok(())
}

impl Sheet {
    /// Without `sheet`, it is the only one with data, or the only one with the columns that are wanted.
    pub fn open(path: &Path, options: &TextOptions, known: &dyn Fn(&str) -> bool) -> Result<Self> {
        check_size(path)?;
        let mut book = open_book(path)?;
        let mut all = book.sheets_metadata().to_vec();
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
            each_row(path, &mut book, name, usize::MAX, &mut |number, cells| {
                if number > options.skip_lines.unwrap_or(0) {
                    first_rows.push((number, cells.to_vec()));
                }
                Ok(first_rows.len() < dialect::ENOUGH_LINES)
            })?;
            if !first_rows.is_empty() {
                let dialect =
                    dialect::of_cells(first_rows, options, known).map_err(|fault| fault.at(path.display()))?;
                sheets.push(Self { path: path.into(), name: name.into(), dialect });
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

/// Calls `visit` with each row that holds anything, and its number from 1. A merged cell fills its rows,
/// and below `preamble` its columns too; above, it is a title.
fn each_row(
    path: &Path,
    book: &mut Book,
    sheet: &str,
    preamble: usize,
    visit: &mut dyn FnMut(usize, &[String]) -> Result<bool>,
) -> Result<()> {
    const MOST_COLUMNS: u32 = 16_384;
    let merged = decoding(path, || book.merge_cells_by_sheet_name(sheet))?;
    let corners: HashMap<(u32, u32), (u32, u32)> = merged.iter().map(|area| (area.start, area.end)).collect();
    let mut reader = decoding(path, || book.worksheet_cells_reader(sheet))?;
    let (mut row, mut cells, mut carried) = (0, Vec::new(), Vec::<(u32, usize, String)>::new());
    let put = |cells: &mut Vec<String>, column: usize, text: String| {
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    };
    loop {
        let cell = decoding(path, || reader.next_cell_with_formula())?;
        if cell.as_ref().is_none_or(|cell| cell.pos.0 != row) && !cells.is_empty() {
            carried.retain(|(last, ..)| *last >= row);
            carried.iter().for_each(|(_, column, text)| put(&mut cells, *column, text.clone()));
            interrupt::check()?;
            if !visit(row as usize + 1, &cells)? {
                return Ok(());
            }
            cells.clear();
        }
        let Some(cell) = cell else { return Ok(()) };
        row = cell.pos.0;
        let place = || format!("{}, sheet `{}`, row {}", path.display(), words::shorten(sheet), u64::from(row) + 1);
        ensure!(cell.pos.1 < MOST_COLUMNS, "{}: a cell lies beyond a sheet's last column", place());
        ensure!(
            cell.formula.is_none() || cell.value != DataRef::Empty,
            "{}: a formula has never been calculated; open the workbook in a spreadsheet program and save it",
            place()
        );
        let text = decoding(path, || Ok::<_, String>(text_of(cell.value)))?;
        if !text.is_empty() {
            if let Some(&(last_row, last_column)) = corners.get(&cell.pos) {
                let last_column = if row as usize >= preamble { last_column.min(MOST_COLUMNS) } else { cell.pos.1 };
                carried.extend((cell.pos.1..=last_column).map(|column| (last_row, column as usize, text.clone())));
                ensure!(carried.len() <= MOST_COLUMNS as usize, "{}: merged cells overlap", place());
            }
            put(&mut cells, cell.pos.1 as usize, text);
        }
    }
}

fn text_of(value: DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(whole) => whole.to_string(),
        DataRef::Float(number) => Value::from(number).plain_text(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::SharedString(text) => text.trim().into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.trim().into(),
        DataRef::DateTime(stamp) => date_text(&stamp),
        DataRef::Error(fault) => fault.to_string(),
    }
}

/// A date and a time of day may each stand alone, to be joined later. Elapsed hours are spelt as the sheet shows them.
fn date_text(stamp: &ExcelDateTime) -> String {
    if stamp.is_duration() {
        let (sign, seconds) =
            (if stamp.as_f64() < 0.0 { "-" } else { "" }, (stamp.as_f64().abs() * DAY).round() as u64);
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = stamp.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let clock =
        format!("{hour:02}:{minute:02}:{second:02}{}", if milli == 0 { String::new() } else { format!(".{milli:03}") });
    match clock.as_str() {
        _ if stamp.as_f64() < 1.0 => clock,
        "00:00:00" => date,
        _ => format!("{date} {clock}"),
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

    fn place(&self, number: usize) -> String {
        format!("{}, row {number}", self.name())
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        let (width, mut cells) = (self.header().len(), StringRecord::new());
        each_row(&self.path, &mut open_book(&self.path)?, &self.name, self.dialect.preamble, &mut |number, texts| {
            cells.clear();
            cells.extend(
                texts.iter().skip(self.dialect.margin).map(String::as_str).chain(std::iter::repeat("")).take(width),
            );
            let is_data =
                number > self.dialect.preamble && !cells.as_slice().is_empty() && !self.dialect.repeats_header(&cells);
            Ok(!is_data || visit(Row::of_values(number, &cells))?)
        })
    }
}
