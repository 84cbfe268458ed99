//! What each of Parquet's types becomes.

use csv::{ByteRecord, StringRecord};
use jiff::SignedDuration;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::schema::types::ColumnDescPtr;

use super::arrow_types::Meaning;
use crate::formats::rows::batch::BatchColumn;
use crate::formats::rows::typed::{Cell, Clock, Typed};

pub type Decoded<T> = Result<T, ParquetError>;

pub struct FileColumn {
    /// The file's own number for it.
    pub number: usize,
    pub column: ColumnDescPtr,
    pub meaning: Option<Meaning>,
}

impl FileColumn {
    /// The next `rows` of it.
    pub fn read(&self, reader: &mut ColumnReader, rows: usize) -> Decoded<BatchColumn<'static>> {
        match reader {
            ColumnReader::BoolColumnReader(reader) => {
                self.texts(reader, rows, |&flag| if flag { b"true" } else { b"false" })
            }
            ColumnReader::Int32ColumnReader(reader) => {
                self.cells(reader, rows, |&whole| Ok(self.of_whole(whole.into(), 32)))
            }
            ColumnReader::Int64ColumnReader(reader) if self.has_plain_numbers() => {
                self.cells(reader, rows, |&whole| Ok(Cell::Typed(Typed::Whole(whole))))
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
            ColumnReader::ByteArrayColumnReader(reader) if self.column.converted_type() == ConvertedType::UTF8 => {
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

    /// Calls `visit` for each row, with `None` for a null.
    fn each_value<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        mut visit: impl FnMut(Option<&T::T>) -> Decoded<()>,
    ) -> Decoded<()> {
        let (mut levels, mut values) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        if reader.read_records(rows, Some(&mut levels), None, &mut values)?.0 != rows {
            return Err(ParquetError::General("a column lacks some rows".into()));
        }
        let (mut values, present) = (values.iter(), self.column.max_def_level());
        let is_null = |row| levels.get(row).is_some_and(|&level| level != present);
        (0..rows).try_for_each(|row| visit(if is_null(row) { None } else { values.next() }))
    }

    fn texts<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        text: impl Fn(&T::T) -> &[u8],
    ) -> Decoded<BatchColumn<'static>> {
        let mut texts = ByteRecord::with_capacity(16 * rows, rows);
        self.each_value(reader, rows, |value| {
            texts.push_field(value.map_or(b"", &text));
            Ok(())
        })?;
        StringRecord::from_byte_record(texts).map(BatchColumn::Texts).map_err(|_| not_utf8())
    }

    fn cells<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        cell: impl Fn(&T::T) -> Decoded<Cell>,
    ) -> Decoded<BatchColumn<'static>> {
        let mut cells = Vec::with_capacity(rows);
        self.each_value(reader, rows, |value| value.map_or(Ok(Cell::Missing), &cell).map(|cell| cells.push(cell)))?;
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
