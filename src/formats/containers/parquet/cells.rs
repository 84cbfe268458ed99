//! What each of Parquet's types becomes.

use csv::{ByteRecord, StringRecord};
use jiff::SignedDuration;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as PhysicalType};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::ColumnDescPtr;

use super::arrow_types::Meaning;
use super::coded_texts::CodedTexts;
use crate::formats::rows::batch::BatchColumn;
use crate::formats::rows::typed::{Cell, Clock, Typed};

pub type Decoded<T> = Result<T, ParquetError>;

pub struct FileColumn {
    /// The file's own number for it.
    pub number: usize,
    pub column: ColumnDescPtr,
    pub meaning: Option<Meaning>,
}

/// How far a column has been read in one row group.
pub enum Cursor {
    Values(ColumnReader),
    Codes(CodedTexts),
}

impl FileColumn {
    pub fn is_text(&self) -> bool {
        self.column.converted_type() == ConvertedType::UTF8
    }

    /// Codes are quicker only if the whole group is read.
    pub fn open(&self, group: &dyn RowGroupReader, reads_all: bool) -> Decoded<Cursor> {
        if reads_all
            && self.is_text()
            && self.column.physical_type() == PhysicalType::BYTE_ARRAY
            && let Some(coded) = CodedTexts::open(&self.column, group.get_column_page_reader(self.number)?)?
        {
            return Ok(Cursor::Codes(coded));
        }
        group.get_column_reader(self.number).map(Cursor::Values)
    }

    /// The next `rows` of it.
    pub fn read<'a>(&self, cursor: &'a mut Cursor, rows: usize) -> Decoded<BatchColumn<'a>> {
        let CodedTexts { texts, codes } = match cursor {
            Cursor::Values(reader) => return self.read_values(reader, rows),
            Cursor::Codes(coded) => coded,
        };
        let (stored, of_null) = (self.stored(codes, rows)?, texts.len() as i32 - 1);
        let codes = match stored.has_nulls() {
            true => stored.by_row().map(|code| code.copied().unwrap_or(of_null)).collect(),
            false => stored.values,
        };
        Ok(BatchColumn::Coded { texts, codes })
    }

    fn read_values(&self, reader: &mut ColumnReader, rows: usize) -> Decoded<BatchColumn<'static>> {
        match reader {
            ColumnReader::BoolColumnReader(reader) => {
                self.texts(reader, rows, |&flag| if flag { b"true" } else { b"false" })
            }
            ColumnReader::Int32ColumnReader(reader) => {
                self.cells(reader, rows, |&whole| Ok(self.of_whole(whole.into(), 32)))
            }
            ColumnReader::Int64ColumnReader(reader) if self.has_plain_numbers() => {
                let stored = self.stored(reader, rows)?;
                if !stored.has_nulls() {
                    return Ok(BatchColumn::Wholes(stored.values, Default::default()));
                }
                let cell = |whole: Option<&i64>| whole.map_or(Cell::Missing, |&whole| Cell::Typed(Typed::Whole(whole)));
                Ok(BatchColumn::of(stored.by_row().map(cell).collect()))
            }
            ColumnReader::Int64ColumnReader(reader) => self.cells(reader, rows, |&whole| Ok(self.of_whole(whole, 64))),
            ColumnReader::Int96ColumnReader(reader) => {
                let is_utc = self.meaning == Some(Meaning::Instant);
                self.cells(reader, rows, |stamp| Ok(time(SignedDuration::from_micros(stamp.to_micros()), is_utc)))
            }
            // Whoever stored 0.1 in 32 bits meant 0.1, and not the 0.10000000149 that widening it would give.
            ColumnReader::FloatColumnReader(reader) => {
                self.cells(reader, rows, |x| Ok(Cell::of_number(x.to_string().parse().unwrap_or(f64::NAN))))
            }
            ColumnReader::DoubleColumnReader(reader) => self.cells(reader, rows, |&x| Ok(Cell::of_number(x))),
            ColumnReader::ByteArrayColumnReader(reader) if self.is_text() => {
                self.texts(reader, rows, |bytes| bytes.data())
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                self.cells(reader, rows, |bytes| self.of_bytes(bytes.data()))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                self.cells(reader, rows, |bytes| self.of_bytes(bytes.data()))
            }
        }
    }

    fn has_plain_numbers(&self) -> bool {
        self.meaning.is_none()
            && self.column.logical_type_ref().is_none()
            && self.column.converted_type() == ConvertedType::NONE
    }

    fn stored<T: DataType>(&self, reader: &mut ColumnReaderImpl<T>, rows: usize) -> Decoded<Stored<T::T>> {
        let (mut levels, mut values) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        if reader.read_records(rows, Some(&mut levels), None, &mut values)?.0 != rows {
            return Err(ParquetError::General("a column lacks some rows".into()));
        }
        Ok(Stored { rows, values, levels, level_of_values: self.column.max_def_level() })
    }

    fn texts<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        text: impl Fn(&T::T) -> &[u8],
    ) -> Decoded<BatchColumn<'static>> {
        let mut texts = ByteRecord::with_capacity(16 * rows, rows);
        self.stored(reader, rows)?.by_row().for_each(|value| texts.push_field(value.map_or(b"", &text)));
        StringRecord::from_byte_record(texts).map(BatchColumn::Texts).map_err(|_| not_utf8())
    }

    fn cells<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        cell: impl Fn(&T::T) -> Decoded<Cell>,
    ) -> Decoded<BatchColumn<'static>> {
        let mut cells = Vec::with_capacity(rows);
        for value in self.stored(reader, rows)?.by_row() {
            cells.push(value.map_or(Ok(Cell::Missing), &cell)?);
        }
        Ok(BatchColumn::of(cells))
    }

    /// Older files have only the converted type, in which a timestamp is in UTC.
    fn of_whole(&self, whole: i64, bits: u32) -> Cell {
        let length = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => SignedDuration::from_millis(whole),
            TimeUnit::MICROS => SignedDuration::from_micros(whole),
            TimeUnit::NANOS => SignedDuration::from_nanos(whole),
        };
        let time_of_day = |unit| text(jiff::civil::Time::midnight().wrapping_add(length(unit)));
        match (self.meaning.filter(|_| bits == 64), self.column.logical_type_ref(), self.column.converted_type()) {
            (Some(Meaning::Duration(9)), ..) if whole % 1_000_000_000 == 0 => {
                decimal((whole / 1_000_000_000).into(), 0)
            }
            (Some(Meaning::Duration(places)), ..) => decimal(whole.into(), places),
            (Some(Meaning::Period), ..) => text(format_args!("period {whole}")),
            // DuckDB's infinities. In nanoseconds they would pass for the years 2262 and 1677.
            (_, Some(LogicalType::Timestamp(_)), _) if whole == i64::MAX => text("inf"),
            (_, Some(LogicalType::Timestamp(_)), _) if whole <= -i64::MAX => text("-inf"),
            (_, Some(LogicalType::Timestamp(stamp)), _) => time(length(&stamp.unit), stamp.is_adjusted_to_u_t_c),
            (_, Some(LogicalType::Time(time)), _) => time_of_day(&time.unit),
            (.., ConvertedType::TIMESTAMP_MILLIS) => time(length(&TimeUnit::MILLIS), true),
            (.., ConvertedType::TIMESTAMP_MICROS) => time(length(&TimeUnit::MICROS), true),
            (.., ConvertedType::TIME_MILLIS) => time_of_day(&TimeUnit::MILLIS),
            (.., ConvertedType::TIME_MICROS) => time_of_day(&TimeUnit::MICROS),
            (.., ConvertedType::DATE) => {
                Cell::Typed(Typed::Time(SignedDuration::from_hours(24 * whole), Clock::DateOnly))
            }
            (.., ConvertedType::DECIMAL) => decimal(whole.into(), self.column.type_scale()),
            (.., ConvertedType::UINT_32 | ConvertedType::UINT_64) => {
                decimal((whole as u64 & (u64::MAX >> (64 - bits))).into(), 0)
            }
            _ => Cell::Typed(Typed::Whole(whole)),
        }
    }

    /// Bytes that are not text, such as a UUID, are spelt in hexadecimal.
    fn of_bytes(&self, bytes: &[u8]) -> Decoded<Cell> {
        let is_unread = |what| {
            Err(ParquetError::General(format!("column `{}` holds {what}, which are not read", self.column.name())))
        };
        if let (Some(Meaning::WideInteger { is_signed }), Ok(wide)) = (self.meaning, bytes.try_into()) {
            return Ok(if is_signed { text(i128::from_le_bytes(wide)) } else { text(u128::from_le_bytes(wide)) });
        }
        match (self.column.logical_type_ref(), self.column.converted_type(), str::from_utf8(bytes)) {
            (_, ConvertedType::DECIMAL, _) if bytes.len() > 16 => is_unread("decimals of over 38 digits"),
            (_, ConvertedType::DECIMAL, _) => {
                let sign = if bytes.first().is_some_and(|&first| first >= 0x80) { -1 } else { 0 };
                Ok(decimal(
                    bytes.iter().fold(sign, |whole, &byte| whole << 8 | i128::from(byte)),
                    self.column.type_scale(),
                ))
            }
            (Some(LogicalType::Float16), ..) => is_unread("16-bit floats"),
            (_, ConvertedType::INTERVAL, _) => {
                let parts = bytes.as_chunks().0.iter().map(|part| i128::from(u32::from_le_bytes(*part)));
                Ok(match parts.collect::<Vec<_>>()[..] {
                    [0, days, milliseconds] => decimal(days * 86_400_000 + milliseconds, 3),
                    _ => text("some months"),
                })
            }
            (_, ConvertedType::UTF8, _) => utf8(bytes).map(text),
            (Some(LogicalType::Uuid), ..) | (.., Err(_)) => Ok(text(hex::encode(bytes))),
            (.., Ok(own)) => Ok(text(own)),
        }
    }
}

/// Some rows of a column, whose nulls are not among the values.
struct Stored<T> {
    rows: usize,
    values: Vec<T>,
    /// One for each row, unless the column can have no nulls.
    levels: Vec<i16>,
    level_of_values: i16,
}

impl<T> Stored<T> {
    fn has_nulls(&self) -> bool {
        self.values.len() != self.rows
    }

    fn by_row(&self) -> impl Iterator<Item = Option<&T>> {
        let is_null = |row| self.levels.get(row).is_some_and(|&level| level != self.level_of_values);
        let mut values = self.values.iter();
        (0..self.rows).map(move |row| if is_null(row) { None } else { values.next() })
    }
}

fn utf8(bytes: &[u8]) -> Decoded<&str> {
    str::from_utf8(bytes).map_err(|_| not_utf8())
}

fn not_utf8() -> ParquetError {
    ParquetError::General("a text is not UTF-8".into())
}

fn text(value: impl ToString) -> Cell {
    Cell::Text(value.to_string().into())
}

fn time(since_epoch: SignedDuration, is_utc: bool) -> Cell {
    Cell::Typed(Typed::Time(since_epoch, if is_utc { Clock::Utc } else { Clock::Local }))
}

/// `unscaled` with its last `places` digits after the point, as the nearest float.
fn decimal(unscaled: i128, places: i32) -> Cell {
    match places {
        0 => unscaled.try_into().map_or_else(|_| text(unscaled), |whole| Cell::Typed(Typed::Whole(whole))),
        // Both numbers are exact here, so the division is the only rounding.
        1..=18 if unscaled.unsigned_abs() <= 1 << 53 => {
            Cell::of_number(unscaled as f64 / 10_i64.pow(places as u32) as f64)
        }
        _ => Cell::of_number(format!("{unscaled}e{}", -i64::from(places)).parse().unwrap_or(f64::NAN)),
    }
}
