//! Tables as Parquet.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use crate::data::{Column, Table, Value};

pub fn write(parts: impl Iterator<Item = Table>, is_complete: bool, out: &mut (dyn Write + Send)) -> io::Result<()> {
    let mut parts = parts.peekable();
    let write = || {
        let first = parts.peek().cloned().unwrap_or_default();
        let fields = first.columns().map(|(name, column)| field(name, column, is_complete).map(Arc::new));
        let schema = Type::group_type_builder("schema").with_fields(fields.collect::<Result<_>>()?).build()?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let mut file = SerializedFileWriter::new(out, schema.into(), properties.into())?;
        for part in parts.filter(|part| !part.is_empty()) {
            let mut group = file.next_row_group()?;
            for (_, column) in part.columns() {
                let Some(mut writer) = group.next_column()? else { break };
                write_column(writer.untyped(), column)?;
                writer.close()?;
            }
            group.close()?;
        }
        file.close().map(drop)
    };
    write().map_err(io::Error::other)
}

fn field(name: &str, column: &Column, is_complete: bool) -> Result<Type> {
    let is_whole = |x: &f64| x.is_nan() || (x.fract() == 0.0 && x.abs() < 9e18);
    let physical = match column {
        Column::Numbers(values) if values.unit.is_whole() && values.iter().all(is_whole) => Physical::INT64,
        Column::Numbers(_) => Physical::DOUBLE,
        _ if column.len() > 0 && column.cells().all(|cell| matches!(cell, Value::Flag(_) | Value::Missing)) => {
            Physical::BOOLEAN
        }
        _ => Physical::BYTE_ARRAY,
    };
    Type::primitive_type_builder(name, physical)
        .with_repetition(if is_complete { Repetition::REQUIRED } else { Repetition::OPTIONAL })
        .with_logical_type((physical == Physical::BYTE_ARRAY).then_some(LogicalType::String))
        .build()
}

fn write_column(writer: &mut ColumnWriter, column: &Column) -> Result<usize> {
    let is_present =
        |cell: &Value| !matches!(cell, Value::Missing) && !matches!(cell, Value::Number(x, _) if x.is_nan());
    let levels: Vec<i16> = column.cells().map(|cell| is_present(&cell).into()).collect();
    let (levels, cells) = (Some(&levels[..]), column.cells().filter(is_present));
    let number = |cell| if let Value::Number(x, _) = cell { x } else { f64::NAN };
    match writer {
        ColumnWriter::BoolColumnWriter(writer) => {
            writer.write_batch(&Vec::from_iter(cells.map(|cell| matches!(cell, Value::Flag(true)))), levels, None)
        }
        ColumnWriter::Int64ColumnWriter(writer) => {
            writer.write_batch(&Vec::from_iter(cells.map(|cell| number(cell) as i64)), levels, None)
        }
        ColumnWriter::DoubleColumnWriter(writer) => {
            writer.write_batch(&Vec::from_iter(cells.map(number)), levels, None)
        }
        ColumnWriter::ByteArrayColumnWriter(writer) => writer.write_batch(
            &Vec::from_iter(cells.map(|cell| ByteArray::from(cell.plain_text().into_bytes()))),
            levels,
            None,
        ),
        _ => Err(parquet::errors::ParquetError::General("no column has this type".into())),
    }
}
