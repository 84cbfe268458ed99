//! The cells of a workbook as text, from .xlsx, .xls or .ods.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use calamine::{Data, DataRef, Dimensions, ExcelDateTime, Ods, Reader, Sheets, Xls, XlsError, Xlsx};

use crate::context::{Result, bail, ensure, interrupt, words};
use crate::data::{DAY, Value};
use crate::formats::cells::spelt_durations;
use crate::formats::containers::binary;
use crate::formats::files::unpack;

pub struct Book {
    path: PathBuf,
    sheets: Sheets<BufReader<File>>,
}

struct Cell {
    /// Its row and its column, from 0.
    position: (u32, u32),
    text: String,
    is_uncalculated: bool,
}

type Visit<'a> = &'a mut dyn FnMut(usize, &[String]) -> Result<bool>;

fn decoding<T, E: std::fmt::Display>(path: &Path, work: impl FnOnce() -> std::result::Result<T, E>) -> Result<T> {
    binary::decoding(path, "a workbook", work)
}

impl Book {
    pub fn open(path: &Path) -> Result<Self> {
        let mut start = Vec::new();
        unpack::bytes(path)?.take(1).read_to_end(&mut start).map_err(|cause| unpack::fault(path, &cause))?;
        let file = || unpack::seekable(path).map(BufReader::new);
        let sheets = if start == [0xd0] {
            let file = file()?;
            // An .xlsx with a password is stored in the old format's wrapping.
            match decoding(path, || Ok::<_, XlsError>(Xls::new(file)))? {
                Ok(book) => Sheets::Xls(book),
                Err(cause) => bail!(
                    "{} has a password or is damaged ({}); save it as plain .xlsx or CSV",
                    path.display(),
                    words::shorten(&cause.to_string())
                ),
            }
        } else {
            let (is_ods, file) = (checked_archive(path)?.index_for_name("content.xml").is_some(), file()?);
            if is_ods {
                Sheets::Ods(decoding(path, || Ods::new(file))?)
            } else {
                Sheets::Xlsx(decoding(path, || Xlsx::new(file))?)
            }
        };
        Ok(Self { path: path.into(), sheets })
    }

    pub fn sheets(&self) -> Vec<calamine::Sheet> {
        self.sheets.sheets_metadata().to_vec()
    }

    /// Calls `visit` with each row that holds anything, and its number from 1. A merged cell fills its rows,
    /// and below `preamble` its columns too; above, it is a title.
    pub fn each_row(&mut self, sheet: &str, preamble: usize, visit: Visit) -> Result<()> {
        let path = &self.path;
        let merged = match &mut self.sheets {
            Sheets::Xlsx(book) => decoding(path, || book.merge_cells_by_sheet_name(sheet))?,
            Sheets::Xls(book) => decoding(path, || book.merge_cells_by_sheet_name(sheet))?,
            _ => Vec::new(),
        };
        let name = format!("{}, sheet `{}`", path.display(), words::shorten(sheet));
        // Only .xlsx can be streamed.
        if let Sheets::Xlsx(book) = &mut self.sheets {
            let mut reader = decoding(path, || book.worksheet_cells_reader(sheet))?;
            let next = || {
                let cell = reader.next_cell_with_formula()?;
                Ok::<_, calamine::XlsxError>(cell.map(|cell| Cell {
                    position: cell.pos,
                    is_uncalculated: cell.formula.is_some() && cell.value == DataRef::Empty,
                    text: text_of(&cell.value.into()),
                }))
            };
            return gather_rows(path, &name, &merged, preamble, next, visit);
        }
        let range = decoding(path, || self.sheets.worksheet_range(sheet))?;
        let (top, left) = range.start().unwrap_or_default();
        let mut cells = range.used_cells().map(|(row, column, value)| Cell {
            position: (top + row as u32, left + column as u32),
            is_uncalculated: false,
            text: text_of(value),
        });
        gather_rows(path, &name, &merged, preamble, || Ok::<_, String>(cells.next()), visit)
    }
}

/// The sizes that an archive declares need not be true, so its parts are unpacked once to nowhere.
fn checked_archive(path: &Path) -> Result<zip::ZipArchive<BufReader<File>>> {
    let file = unpack::seekable(path)?;
    let mut room = unpack::most_unpacked(file.metadata().map_or(0, |metadata| metadata.len()));
    let mut archive = decoding(path, || zip::ZipArchive::new(BufReader::new(file)))?;
    for part in 0..archive.len() {
        room -= decoding(path, || io::copy(&mut archive.by_index(part)?.take(room), &mut io::sink()))?;
        if room == 0 {
            return Err(unpack::fault(path, &unpack::grows_too_much()));
        }
    }
    Ok(archive)
}

fn gather_rows<E: std::fmt::Display>(
    path: &Path,
    sheet: &str,
    merged: &[Dimensions],
    preamble: usize,
    mut next_cell: impl FnMut() -> std::result::Result<Option<Cell>, E>,
    visit: Visit,
) -> Result<()> {
    const MOST_COLUMNS: u32 = 16_384;
    let corners: HashMap<(u32, u32), (u32, u32)> = merged.iter().map(|area| (area.start, area.end)).collect();
    let (mut row, mut cells, mut carried) = (0, Vec::new(), Vec::<(u32, usize, String)>::new());
    let put = |cells: &mut Vec<String>, column: usize, text: String| {
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    };
    loop {
        let cell = decoding(path, &mut next_cell)?;
        if cell.as_ref().is_none_or(|cell| cell.position.0 != row) && !cells.is_empty() {
            carried.retain(|(last, ..)| *last >= row);
            carried.iter().for_each(|(_, column, text)| put(&mut cells, *column, text.clone()));
            interrupt::check()?;
            if !visit(row as usize + 1, &cells)? {
                return Ok(());
            }
            cells.clear();
        }
        let Some(Cell { position, text, is_uncalculated }) = cell else { return Ok(()) };
        let column = position.1;
        row = position.0;
        let place = || format!("{sheet}, row {}", u64::from(row) + 1);
        ensure!(column < MOST_COLUMNS, "{}: a cell lies beyond a sheet's last column", place());
        ensure!(
            !is_uncalculated,
            "{}: a formula has never been calculated; open the workbook in a spreadsheet program and save it",
            place()
        );
        if !text.is_empty() {
            if let Some(&(last_row, last_column)) = corners.get(&position) {
                let last_column = if row as usize >= preamble { last_column.min(MOST_COLUMNS) } else { column };
                carried.extend((column..=last_column).map(|column| (last_row, column as usize, text.clone())));
                ensure!(carried.len() <= MOST_COLUMNS as usize, "{}: merged cells overlap", place());
            }
            put(&mut cells, column as usize, text);
        }
    }
}

fn text_of(value: &Data) -> String {
    match value {
        Data::Empty => String::new(),
        Data::Int(whole) => whole.to_string(),
        Data::Float(number) => Value::from(*number).plain_text(),
        Data::Bool(flag) => flag.to_string(),
        Data::String(text) | Data::DateTimeIso(text) => text.trim().into(),
        // OpenDocument stores a time of day so too.
        Data::DurationIso(text) => spelt_durations::parse(text).map_or_else(|_| text.clone(), elapsed_text),
        Data::DateTime(stamp) => date_text(stamp),
        Data::Error(fault) => fault.to_string(),
    }
}

/// Elapsed hours are spelt as the sheet shows them.
fn elapsed_text(seconds: f64) -> String {
    let (sign, seconds) = (if seconds < 0.0 { "-" } else { "" }, seconds.abs().round() as u64);
    format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// A date and a time of day may each stand alone, to be joined later.
fn date_text(stamp: &ExcelDateTime) -> String {
    if stamp.is_duration() {
        return elapsed_text(stamp.as_f64() * DAY);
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
