//! Parquet. Its columns are read in batches and spelt as text, so that one set of rules serves every kind of file.

use std::fs::File;
use std::path::{Path, PathBuf};

use csv::StringRecord;
use jiff::SignedDuration;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::arrow_types::{self, Meaning};
use super::host_named_by;
use crate::context::progress::Progress;
use crate::context::{Place, Result, ensure, warn, words};
use crate::data::Value;
use crate::formats::files::paths::lowercase_name;
use crate::formats::files::unpack;
use crate::formats::rows::row::{Row, Rows};

pub struct Parquet {
    path: PathBuf,
    header: Vec<String>,
    /// One for each column of the header.
    read_columns: Vec<FileColumn>,
}

struct FileColumn {
    /// The file's own number for it.
    number: usize,
    column: ColumnDescPtr,
    meaning: Option<Meaning>,
}

type Decoded<T> = std::result::Result<T, ParquetError>;

fn decoding<T>(path: &Path, work: impl FnOnce() -> Decoded<T>) -> Result<T> {
    super::decoding(path, "Parquet", work)
}

fn open_file(path: &Path) -> Result<SerializedFileReader<File>> {
    let file = unpack::seekable(path)?;
    let room = unpack::most_unpacked(file.metadata().map_or(0, |metadata| metadata.len()));
    let reader = decoding(path, || SerializedFileReader::new(file))?;
    // A run of equal values takes no room at all until it is decoded.
    let chunks = reader
        .metadata()
        .row_groups()
        .iter()
        .flat_map(|group| group.columns().iter().map(|chunk| (chunk, group.num_rows())));
    let size: f64 = chunks.map(|(chunk, rows)| chunk.uncompressed_size().max(rows) as f64).sum();
    if size > room as f64 { Err(unpack::fault(path, &unpack::grows_too_much())) } else { Ok(reader) }
}

impl Parquet {
    pub fn open(path: &Path) -> Result<Self> {
        let reader = open_file(path)?;
        let columns = reader.metadata().file_metadata().schema_descr().columns();
        super::check_columns(columns.len()).map_err(|fault| fault.at(path.display()))?;
        let (read_columns, lists): (Vec<usize>, Vec<usize>) =
            (0..columns.len()).partition(|&stored| columns[stored].max_rep_level() == 0);
        let mut lists: Vec<&String> =
            lists.iter().filter_map(|&stored| columns[stored].path().parts().first()).collect();
        lists.dedup();
        if !lists.is_empty() {
            warn(format!("{}: columns of lists or maps are not read: {}", path.display(), words::list(lists)));
        }
        let header = read_columns.iter().map(|&stored| columns[stored].path().string().trim().into()).collect();
        let meanings = super::decoding(path, "Parquet", || arrow_types::meanings(reader.metadata().file_metadata()))?;
        let stored = |number: usize| FileColumn {
            number,
            column: columns[number].clone(),
            meaning: meanings.get(&columns[number].path().string()).copied(),
        };
        Ok(Self { path: path.into(), header, read_columns: read_columns.into_iter().map(stored).collect() })
    }
}

impl Rows for Parquet {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn host_name(&self) -> String {
        host_named_by(&self.path)
    }

    fn header(&self) -> &[String] {
        &self.header
    }

    fn place(&self, number: usize) -> Place {
        Place::in_file(&self.path, "row", number)
    }

    fn is_text(&self, column: usize) -> bool {
        self.read_columns[column].column.converted_type() == ConvertedType::UTF8
    }

    fn is_duration(&self, column: usize) -> bool {
        let stored = &self.read_columns[column];
        matches!(stored.meaning, Some(Meaning::Duration(_)))
            || stored.column.converted_type() == ConvertedType::INTERVAL
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        const CELLS_IN_A_BATCH: usize = 1 << 15;
        let file = open_file(&self.path)?;
        let metadata = file.metadata().file_metadata();
        let progress = Progress::start(&format!("reading {}", lowercase_name(&self.path)), metadata.num_rows() as u64);
        let (mut number, mut cells, mut batch) =
            (0, StringRecord::new(), vec![StringRecord::new(); self.read_columns.len()]);
        for group in 0..file.num_row_groups() {
            let group = decoding(&self.path, || file.get_row_group(group))?;
            let open = |stored: &FileColumn| group.get_column_reader(stored.number);
            let mut columns: Vec<_> = decoding(&self.path, || self.read_columns.iter().map(open).collect())?;
            let mut left = group.metadata().num_rows().max(0) as usize;
            while left > 0 {
                let rows = left.min(CELLS_IN_A_BATCH.div_ceil(batch.len()));
                for ((reader, stored), texts) in columns.iter_mut().zip(&self.read_columns).zip(&mut batch) {
                    decoding(&self.path, || read_batch(reader, stored, rows, texts))?;
                    ensure!(
                        texts.len() == rows,
                        "{} is damaged or incomplete as Parquet: a column lacks some rows",
                        self.name()
                    );
                }
                for row in 0..rows {
                    number += 1;
                    cells.clear();
                    cells.extend(batch.iter().map(|texts| &texts[row]));
                    if !cells.as_slice().is_empty() && !visit(Row::of_values(number, &cells))? {
                        return Ok(());
                    }
                }
                left -= rows;
                progress.advance(rows as u64)?;
            }
        }
        Ok(())
    }
}

fn read_batch(reader: &mut ColumnReader, stored: &FileColumn, rows: usize, texts: &mut StringRecord) -> Decoded<()> {
    let column = &stored.column;
    let number = |x: f64| Value::from(x).plain_text();
    let batch = Batch { rows, present: column.max_def_level(), texts };
    match reader {
        ColumnReader::BoolColumnReader(reader) => batch.read(reader, |flag| Ok(flag.to_string())),
        ColumnReader::Int32ColumnReader(reader) => {
            batch.read(reader, |&whole| Ok(whole_text(whole.into(), 32, column)))
        }
        ColumnReader::Int64ColumnReader(reader) => batch.read(reader, |&whole| match stored.meaning {
            Some(Meaning::Duration(places)) => Ok(format!("{whole}e-{places}")),
            Some(Meaning::Period) => Ok(format!("period {whole}")),
            _ => Ok(whole_text(whole, 64, column)),
        }),
        ColumnReader::Int96ColumnReader(reader) => {
            let is_utc = stored.meaning == Some(Meaning::Instant);
            batch.read(reader, |stamp| Ok(stamp_text(SignedDuration::from_micros(stamp.to_micros()), is_utc)))
        }
        ColumnReader::FloatColumnReader(reader) => {
            batch.read(reader, |x| Ok(number(x.to_string().parse().unwrap_or(f64::NAN))))
        }
        ColumnReader::DoubleColumnReader(reader) => batch.read(reader, |&x| Ok(number(x))),
        ColumnReader::ByteArrayColumnReader(reader) => batch.read(reader, |bytes| bytes_text(bytes.data(), column)),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            batch.read(reader, |bytes| match (stored.meaning, bytes.data().try_into()) {
                (Some(Meaning::WideInteger { is_signed: true }), Ok(wide)) => Ok(i128::from_le_bytes(wide).to_string()),
                (Some(Meaning::WideInteger { .. }), Ok(wide)) => Ok(u128::from_le_bytes(wide).to_string()),
                _ => bytes_text(bytes.data(), column),
            })
        }
    }
}

struct Batch<'a> {
    rows: usize,
    /// The level of definition of a value that is not null.
    present: i16,
    texts: &'a mut StringRecord,
}

impl Batch<'_> {
    fn read<T: DataType>(
        self,
        reader: &mut ColumnReaderImpl<T>,
        spell: impl Fn(&T::T) -> Decoded<String>,
    ) -> Decoded<()> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        let (rows, ..) = reader.read_records(self.rows, Some(&mut levels), None, &mut values)?;
        let mut values = values.iter();
        self.texts.clear();
        for row in 0..rows {
            let value = if levels.get(row).is_none_or(|&level| level == self.present) { values.next() } else { None };
            self.texts.push_field(&value.map_or(Ok(String::new()), &spell)?);
        }
        Ok(())
    }
}

/// Older files have only the converted type, in which a timestamp is in UTC.
fn whole_text(whole: i64, bits: u32, column: &ColumnDescriptor) -> String {
    let length = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => SignedDuration::from_millis(whole),
        TimeUnit::MICROS => SignedDuration::from_micros(whole),
        TimeUnit::NANOS => SignedDuration::from_nanos(whole),
    };
    let clock = |unit| jiff::civil::Time::midnight().wrapping_add(length(unit)).to_string();
    match (column.logical_type_ref(), column.converted_type()) {
        // DuckDB's infinities. In nanoseconds they would pass for the years 2262 and 1677.
        (Some(LogicalType::Timestamp(_)), _) if whole == i64::MAX => "inf".into(),
        (Some(LogicalType::Timestamp(_)), _) if whole <= -i64::MAX => "-inf".into(),
        (Some(LogicalType::Timestamp(stamp)), _) => stamp_text(length(&stamp.unit), stamp.is_adjusted_to_u_t_c),
        (Some(LogicalType::Time(time)), _) => clock(&time.unit),
        (_, ConvertedType::TIMESTAMP_MILLIS) => stamp_text(length(&TimeUnit::MILLIS), true),
        (_, ConvertedType::TIMESTAMP_MICROS) => stamp_text(length(&TimeUnit::MICROS), true),
        (_, ConvertedType::TIME_MILLIS) => clock(&TimeUnit::MILLIS),
        (_, ConvertedType::TIME_MICROS) => clock(&TimeUnit::MICROS),
        (_, ConvertedType::DATE) => stamp_text(SignedDuration::from_hours(24 * whole), false).replace("T00:00:00", ""),
        (_, ConvertedType::DECIMAL) => decimal_text(whole.into(), column),
        (_, ConvertedType::UINT_32 | ConvertedType::UINT_64) => (whole as u64 & (u64::MAX >> (64 - bits))).to_string(),
        _ => whole.to_string(),
    }
}

/// A time that is not in UTC gets no offset, so that `timezone` applies to it.
fn stamp_text(since_epoch: SignedDuration, is_utc: bool) -> String {
    let clock = jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0).checked_add(since_epoch);
    // DuckDB and PostgreSQL spell infinity as the furthest time.
    let beyond = if since_epoch.is_negative() { "-inf" } else { "inf" };
    clock.map_or_else(|_| beyond.into(), |clock| format!("{clock}{}", if is_utc { "Z" } else { "" }))
}

fn decimal_text(unscaled: i128, column: &ColumnDescriptor) -> String {
    if column.type_scale() == 0 { unscaled.to_string() } else { format!("{unscaled}e{}", -column.type_scale()) }
}

/// Bytes that are not text, such as a UUID, are spelt in hexadecimal.
fn bytes_text(bytes: &[u8], column: &ColumnDescriptor) -> Decoded<String> {
    let is_unread =
        |what| Err(ParquetError::General(format!("column `{}` holds {what}, which are not read", column.name())));
    match (column.logical_type_ref(), column.converted_type(), str::from_utf8(bytes)) {
        (_, ConvertedType::DECIMAL, _) if bytes.len() > 16 => is_unread("decimals of over 38 digits"),
        (_, ConvertedType::DECIMAL, _) => {
            let sign = if bytes.first().is_some_and(|&first| first >= 0x80) { -1 } else { 0 };
            Ok(decimal_text(bytes.iter().fold(sign, |whole, &byte| whole << 8 | i128::from(byte)), column))
        }
        (Some(LogicalType::Float16), ..) => is_unread("16-bit floats"),
        (_, ConvertedType::INTERVAL, _) => Ok(
            match bytes.as_chunks().0.iter().map(|part| u64::from(u32::from_le_bytes(*part))).collect::<Vec<_>>()[..] {
                [0, days, milliseconds] => format!("{}e-3", days * 86_400_000 + milliseconds),
                _ => "some months".into(),
            },
        ),
        (_, ConvertedType::UTF8, Err(_)) => Err(ParquetError::General("a text is not UTF-8".into())),
        (Some(LogicalType::Uuid), ..) | (.., Err(_)) => Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect()),
        (.., Ok(text)) => Ok(text.into()),
    }
}
