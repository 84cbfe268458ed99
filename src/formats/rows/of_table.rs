//! A script's table as rows.

use super::row::{Row, Rows};
use super::typed::{Batch, BatchColumn, Cell};
use crate::context::{Place, Result, interrupt};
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
    fn name(&self) -> String {
        "the rows".into()
    }

    fn host_name(&self) -> String {
        "host".into()
    }

    fn header(&self) -> &[String] {
        &self.header
    }

    fn place(&self, number: usize) -> Place {
        Place::called(format!("row {number}"))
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
            let batch = Batch(self.table.columns().map(part).collect());
            for (index, number) in rows.enumerate() {
                if !visit(Row::of_batch(number, &batch, index))? {
                    return Ok(());
                }
            }
            interrupt::check()?;
        }
        Ok(())
    }
}
