//! A script's table as rows.

use super::batch::{Batch, BatchColumn};
use super::row::{Row, Rows};
use super::typed::Cell;
use crate::context::{Result, interrupt};
use crate::data::{Column, Table};

pub struct TableRows<'a> {
    table: &'a Table,
    header: Vec<String>,
}

impl<'a> TableRows<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self { table, header: table.names().map(String::from).collect() }
    }
}

impl Rows for TableRows<'_> {
    fn header(&self) -> &[String] {
        &self.header
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        let (length, size) = (self.table.len(), Batch::rows_for(self.header.len()));
        for rows in (0..length).step_by(size).map(|first| first..length.min(first + size)) {
            let part = |(_, column): (&str, &Column)| match column {
                Column::Numbers(values) => {
                    BatchColumn::of(values[rows.clone()].iter().map(|&x| Cell::of_number(x)).collect())
                }
                _ => BatchColumn::Texts(rows.clone().map(|row| column.get(row).plain_text()).collect()),
            };
            let batch = Batch::of_values(rows.clone(), self.table.columns().map(part).collect());
            for row in batch.rows() {
                if !visit(row)? {
                    return Ok(());
                }
            }
            interrupt::check()?;
        }
        Ok(())
    }
}
