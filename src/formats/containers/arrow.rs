//! Rows that another program holds in memory as Arrow, such as a data frame. They are read where they are.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, RecordBatch, RecordBatchReader};
use arrow_schema::{DataType, IntervalUnit, TimeUnit};
use jiff::SignedDuration;
use rustc_hash::FxHashMap;

use crate::context::progress::Progress;
use crate::context::{Result, bail, error, interrupt, words};
use crate::data::{Column, MOST_VALUES, Table, Text, Unit, Value, check_size};
use crate::formats::containers::parts::Parts;
use crate::formats::rows::batch::{Batch, BatchColumn};
use crate::formats::rows::row::{Row, Rows, Share, Shares};
use crate::formats::rows::typed::{Cell, Clock, Typed};

#[derive(Debug, Clone)]
pub struct Frame {
    header: Vec<String>,
    types: Vec<DataType>,
    /// Pieces that stay in the processor's cache, each with the number of rows before it.
    pieces: Arc<[(usize, RecordBatch)]>,
}

enum Datum<'a> {
    Missing,
    Flag(bool),
    Typed(Typed),
    Text(&'a str),
    /// A time of day, or a number too long for a float.
    Spelt(String),
    List(ArrayRef),
}

type Reader<'a> = Box<dyn Fn(usize) -> Datum<'a> + 'a>;

impl Frame {
    pub fn read(stream: impl RecordBatchReader) -> Result<Self> {
        let schema = stream.schema();
        // A table that was made from a frame of pandas may have the numbers of its rows, or periods as serial numbers.
        let is_data = |&column: &usize| !schema.field(column).name().starts_with("__index_level_");
        let kept = Vec::from_iter((0..schema.fields().len()).filter(is_data));
        if let Some(field) = schema.fields().iter().find(|field| field.extension_type_name() == Some("pandas.period")) {
            bail!(BadInput, "column `{}` holds periods; make dates of them", words::shorten(field.name()));
        }
        super::check_columns(kept.len())?;
        let (mut pieces, mut rows, size) = (Vec::new(), 0, Batch::rows_for(kept.len()));
        for batch in stream {
            let batch = batch.and_then(|batch| batch.project(&kept));
            let batch = batch.map_err(|cause| error!(BadInput, "cannot read the data frame: {cause}"))?;
            let piece = |first: usize| (rows + first, batch.slice(first, size.min(batch.num_rows() - first)));
            pieces.extend((0..batch.num_rows()).step_by(size).map(piece));
            rows += batch.num_rows();
            check_size(rows as f64, MOST_VALUES, "rows")?;
        }
        let fields = kept.iter().map(|&column| schema.field(column));
        let (header, types) = fields.map(|field| (field.name().clone(), plain_type(field.data_type()).clone())).unzip();
        Ok(Self { header, types, pieces: pieces.into() })
    }

    fn len(&self) -> usize {
        self.pieces.last().map_or(0, |(before, piece)| before + piece.num_rows())
    }

    /// Dates become Unix seconds, and one without a time zone is taken to be in UTC.
    pub fn table(&self) -> Result<Table> {
        check_size(self.len() as f64 * self.header.len() as f64, MOST_VALUES, "cells")?;
        let column = |(at, name): (usize, &String)| {
            let arrays = Vec::from_iter(self.pieces.iter().map(|(_, piece)| piece.column(at)));
            let column = column_of(&arrays, &self.types[at]);
            Ok((name.as_str().into(), column.map_err(|fault| fault.at(format!("column `{}`", words::shorten(name))))?))
        };
        Table::new(self.header.iter().enumerate().map(column).collect::<Result<_>>()?)
    }

    fn batch(&self, piece: usize) -> Batch<'_> {
        let (before, piece) = &self.pieces[piece];
        let columns = piece.columns().iter().map(|array| cells_of(array)).collect();
        Batch::of_values(*before..before + piece.num_rows(), columns)
    }

    fn progress(&self) -> Progress {
        Progress::start("reading the rows", self.pieces.len() as u64)
    }
}

impl Rows for Frame {
    fn header(&self) -> &[String] {
        &self.header
    }

    fn is_text(&self, column: usize) -> bool {
        self.types[column].is_string()
    }

    fn is_duration(&self, column: usize) -> bool {
        unit_of(&self.types[column]) == Some(Unit::Seconds)
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        let progress = self.progress();
        for piece in 0..self.pieces.len() {
            if !self.batch(piece).scan(visit)? {
                break;
            }
            progress.advance(1)?;
        }
        Ok(())
    }

    fn shares(&self) -> Option<Box<dyn Shares + '_>> {
        const FEWEST_PIECES: usize = 8;
        let shared = || SharedPieces(self, Parts::new(self.pieces.len()), self.progress());
        (self.pieces.len() >= FEWEST_PIECES).then(|| Box::new(shared()) as Box<dyn Shares>)
    }
}

struct SharedPieces<'a>(&'a Frame, Parts, Progress);

impl Shares for SharedPieces<'_> {
    fn scan(&self, visit: &mut dyn FnMut(Share) -> Result<()>) -> Result<()> {
        let Self(frame, pieces, progress) = self;
        pieces.take_each(|piece| frame.batch(piece).share(visit).and(progress.advance(1)))
    }
}

/// For categories, the type of their values.
fn plain_type(data_type: &DataType) -> &DataType {
    if let DataType::Dictionary(_, values) = data_type { values } else { data_type }
}

/// `None` for what is no number.
fn unit_of(data_type: &DataType) -> Option<Unit> {
    match data_type {
        DataType::Timestamp(..) | DataType::Date32 | DataType::Date64 => Some(Unit::Date),
        DataType::Duration(_) | DataType::Interval(_) => Some(Unit::Seconds),
        other if other.is_integer() => Some(Unit::Integer),
        other => other.is_numeric().then_some(Unit::Plain),
    }
}

fn each<'a, T: ArrowPrimitiveType>(array: &'a dyn Array, read: impl Fn(T::Native) -> Datum<'a> + 'a) -> Reader<'a> {
    let values = array.as_primitive::<T>().values();
    Box::new(move |row| read(values[row]))
}

fn whole<'a>(value: impl TryInto<i64> + ToString + Copy) -> Datum<'a> {
    value.try_into().map_or_else(|_| Datum::Spelt(value.to_string()), |whole| Datum::Typed(Typed::Whole(whole)))
}

fn number<'a>(value: f64) -> Datum<'a> {
    match Cell::of_number(value) {
        Cell::Missing => Datum::Missing,
        Cell::Typed(typed) => Datum::Typed(typed),
        Cell::Text(infinite) => Datum::Spelt(infinite.into()),
    }
}

fn length(count: i64, unit: TimeUnit) -> SignedDuration {
    match unit {
        TimeUnit::Second => SignedDuration::from_secs(count),
        TimeUnit::Millisecond => SignedDuration::from_millis(count),
        TimeUnit::Microsecond => SignedDuration::from_micros(count),
        TimeUnit::Nanosecond => SignedDuration::from_nanos(count),
    }
}

/// The counts in a column of times, whatever their unit.
fn counts<'a>(array: &dyn Array, read: impl Fn(i64) -> Datum<'a> + 'a) -> Reader<'a> {
    let data = array.to_data();
    Box::new(move |row| read(data.buffer::<i64>(0)[row]))
}

fn values_of(array: &dyn Array) -> Result<Reader<'_>> {
    let instant = |since, clock| Datum::Typed(Typed::Time(since, clock));
    let clock = |since| Datum::Spelt(jiff::civil::Time::midnight().wrapping_add(since).to_string());
    Ok(match *array.data_type() {
        DataType::Null => Box::new(|_| Datum::Missing),
        DataType::Boolean => Box::new(move |row| Datum::Flag(array.as_boolean().value(row))),
        DataType::Int8 => each::<Int8Type>(array, whole),
        DataType::Int16 => each::<Int16Type>(array, whole),
        DataType::Int32 => each::<Int32Type>(array, whole),
        DataType::Int64 => each::<Int64Type>(array, whole),
        DataType::UInt8 => each::<UInt8Type>(array, whole),
        DataType::UInt16 => each::<UInt16Type>(array, whole),
        DataType::UInt32 => each::<UInt32Type>(array, whole),
        DataType::UInt64 => each::<UInt64Type>(array, whole),
        // Whoever stored 0.1 in 32 bits meant 0.1, and not the 0.10000000149 that widening it would give.
        DataType::Float32 => each::<Float32Type>(array, |x| number(x.to_string().parse().unwrap_or(f64::NAN))),
        DataType::Float64 => each::<Float64Type>(array, number),
        DataType::Decimal128(_, 0) => each::<Decimal128Type>(array, whole),
        DataType::Decimal128(_, places) => each::<Decimal128Type>(array, move |digits| {
            number(format!("{digits}e{}", -i32::from(places)).parse().unwrap_or(f64::NAN))
        }),
        DataType::Utf8 => texts(array.as_string::<i32>()),
        DataType::LargeUtf8 => texts(array.as_string::<i64>()),
        DataType::Utf8View => texts(array.as_string_view()),
        DataType::Timestamp(unit, ref zone) => {
            let clock = if zone.as_ref().is_some_and(|zone| !zone.is_empty()) { Clock::Utc } else { Clock::Local };
            counts(array, move |count| instant(length(count, unit), clock))
        }
        DataType::Date32 => each::<Date32Type>(array, move |days| {
            instant(SignedDuration::from_hours(24 * i64::from(days)), Clock::DateOnly)
        }),
        DataType::Date64 => counts(array, move |count| instant(SignedDuration::from_millis(count), Clock::DateOnly)),
        DataType::Duration(unit) => counts(array, move |count| number(length(count, unit).as_secs_f64())),
        DataType::Interval(IntervalUnit::MonthDayNano) => {
            each::<IntervalMonthDayNanoType>(array, |span| match span.months {
                0 => number(86_400.0 * f64::from(span.days) + span.nanoseconds as f64 / 1e9),
                months => Datum::Spelt(format!("{months} months")),
            })
        }
        DataType::Time32(TimeUnit::Second) => {
            each::<Time32SecondType>(array, move |count| clock(SignedDuration::from_secs(count.into())))
        }
        DataType::Time32(_) => {
            each::<Time32MillisecondType>(array, move |count| clock(SignedDuration::from_millis(count.into())))
        }
        DataType::Time64(unit) => counts(array, move |count| clock(length(count, unit))),
        DataType::List(_) => Box::new(move |row| Datum::List(array.as_list::<i32>().value(row))),
        DataType::LargeList(_) => Box::new(move |row| Datum::List(array.as_list::<i64>().value(row))),
        DataType::Dictionary(..) if array.as_any_dictionary().values().is_empty() => Box::new(|_| Datum::Missing),
        DataType::Dictionary(..) => {
            let categories = array.as_any_dictionary();
            let (keys, value) = (categories.normalized_keys(), reader(categories.values())?);
            Box::new(move |row| value(keys[row]))
        }
        ref other => bail!(BadInput, "values of the type {other} are not read; drop the column, or make it text"),
    })
}

fn texts<'a>(array: impl arrow_array::ArrayAccessor<Item = &'a str> + 'a) -> Reader<'a> {
    Box::new(move |row| Datum::Text(array.value(row)))
}

fn reader(array: &dyn Array) -> Result<Reader<'_>> {
    let value = values_of(array)?;
    let Some(nulls) = array.nulls().filter(|nulls| nulls.null_count() > 0) else { return Ok(value) };
    Ok(Box::new(move |row| if nulls.is_null(row) { Datum::Missing } else { value(row) }))
}

/// A cell of a type that cannot be read names that type, so it is a fault only in a column that is needed.
fn cells_of(array: &dyn Array) -> BatchColumn<'_> {
    fn slices<'a>(texts: impl Iterator<Item = Option<&'a str>>) -> BatchColumn<'a> {
        BatchColumn::Slices(texts.map(Option::unwrap_or_default).collect())
    }
    // The usual columns of a log are worth a loop of their own.
    match array.data_type() {
        DataType::LargeUtf8 => return slices(array.as_string::<i64>().iter()),
        DataType::Utf8View => return slices(array.as_string_view().iter()),
        DataType::Int64 if array.null_count() == 0 => {
            return BatchColumn::Wholes(array.as_primitive::<Int64Type>().values().to_vec(), Default::default());
        }
        _ => {}
    }
    let unread = || format!("a value of the type {}", array.data_type());
    let datum = reader(array).unwrap_or_else(|_| Box::new(move |_| Datum::Spelt(unread())));
    if plain_type(array.data_type()).is_string() {
        return slices((0..array.len()).map(|row| if let Datum::Text(text) = datum(row) { Some(text) } else { None }));
    }
    let cell = |row| match datum(row) {
        Datum::Missing => Cell::Missing,
        Datum::Typed(typed) => Cell::Typed(typed),
        Datum::Flag(flag) => Cell::Text(flag.to_string().into()),
        Datum::Text(text) => Cell::Text(text.into()),
        Datum::Spelt(text) => Cell::Text(text.into()),
        // A reader of hosts knows a list by its start, and asks for a row for each item.
        Datum::List(_) => Cell::Text("[\"a list\"]".into()),
    };
    BatchColumn::of((0..array.len()).map(cell).collect())
}

/// `None` if a float cannot hold it exactly.
fn as_float(datum: &Datum) -> Option<f64> {
    match datum {
        Datum::Missing => Some(f64::NAN),
        Datum::Typed(Typed::Whole(whole)) => (whole.unsigned_abs() <= 1 << 53).then_some(*whole as f64),
        Datum::Typed(Typed::Number(number)) => Some(*number),
        Datum::Typed(Typed::Time(since, _)) => Some(since.as_secs_f64()),
        Datum::Spelt(text) => text.parse().ok().filter(|number: &f64| number.is_infinite()),
        _ => None,
    }
}

/// Whole numbers too long for a float, as identifiers often are, become text.
fn column_of(arrays: &[&ArrayRef], data_type: &DataType) -> Result<Column> {
    let readers = arrays.iter().map(|array| Ok((reader(*array)?, array.len()))).collect::<Result<Vec<_>>>()?;
    let data = || readers.iter().flat_map(|(datum, rows)| (0..*rows).map(datum));
    let numbers =
        unit_of(data_type).and_then(|unit| Some((data().map(|one| as_float(&one)).collect::<Option<Vec<_>>>()?, unit)));
    if let Some((values, unit)) = numbers {
        return Ok(Column::numbers(values, unit));
    }
    let mut known: FxHashMap<&str, Text> = FxHashMap::default();
    let value = |datum| {
        Ok(match datum {
            Datum::Missing => Value::Missing,
            Datum::Flag(flag) => flag.into(),
            Datum::Typed(Typed::Whole(whole)) => whole.to_string().into(),
            Datum::Typed(_) => as_float(&datum).into(),
            Datum::Text(text) => known.entry(text).or_insert_with(|| text.into()).clone().into(),
            Datum::Spelt(text) => text.into(),
            Datum::List(items) => column_of(&[&items], plain_type(items.data_type()))?.into_value(),
        })
    };
    interrupt::check()?;
    Ok(match data().map(value).collect::<Result<Vec<_>>>()? {
        none if none.is_empty() && data_type.is_string() => Column::Texts([].into()),
        cells => Column::from_values(cells),
    })
}
