//! Spark, DuckDB and pandas leave a column out of the files, and name their folders after it: `host=a/part-0.parquet`.

use std::path::Path;

use csv::StringRecord;
use percent_encoding::percent_decode_str;

use crate::context::{Place, Result};
use crate::formats::files::paths::partition_of;
use crate::formats::rows::row::{Cells, Row, Rows};

struct Partitioned {
    rows: Box<dyn Rows>,
    header: Vec<String>,
    values: Vec<String>,
}

/// The rows with a column for each such folder above their file.
pub fn with_folders(rows: Box<dyn Rows>, file: &Path) -> Box<dyn Rows> {
    let (mut header, mut values) = (rows.header().to_vec(), Vec::new());
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    for (key, value) in file.ancestors().skip(1).filter_map(partition_of) {
        if !header.contains(&decoded(key)) {
            header.push(decoded(key));
            values.push(if value == "__HIVE_DEFAULT_PARTITION__" { String::new() } else { decoded(value) });
        }
    }
    if values.is_empty() { rows } else { Box::new(Partitioned { rows, header, values }) }
}

impl Rows for Partitioned {
    fn name(&self) -> String {
        self.rows.name()
    }

    fn host_name(&self) -> String {
        self.rows.host_name()
    }

    fn header(&self) -> &[String] {
        &self.header
    }

    fn place(&self, number: usize) -> Place {
        self.rows.place(number)
    }

    fn has_semicolons(&self) -> bool {
        self.rows.has_semicolons()
    }

    fn is_text(&self, column: usize) -> bool {
        column < self.rows.header().len() && self.rows.is_text(column)
    }

    fn is_duration(&self, column: usize) -> bool {
        column < self.rows.header().len() && self.rows.is_duration(column)
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        let (width, mut cells) = (self.rows.header().len(), StringRecord::new());
        self.rows.scan(&mut |row| {
            // A row of the wrong width must stay so.
            if row.cells.len() < width {
                return visit(row);
            }
            if row.cells.len() == width {
                return visit(Row { cells: Cells::Extended(&(row.cells, &self.values)), ..row });
            }
            let added = self.values.iter().map(String::as_str);
            cells.clear();
            cells.extend(row.cells.iter().take(width).chain(added).chain(row.cells.iter().skip(width)));
            visit(Row { cells: Cells::Record(&cells), ..row })
        })
    }
}
