//! The order of day and month, and the decimal mark, which only a whole column can show.

use super::options::TimeOptions;
use super::row::{Row, Rows};
use crate::context::{Place, Result};
use crate::formats::cells::dates::{DateOrder, OrderEvidence};
use crate::formats::cells::numbers::{Decimal, DecimalEvidence};

/// The choices that no single cell can settle.
#[derive(Debug, Clone, Copy)]
pub struct Conventions {
    pub order: DateOrder,
    pub decimal: Decimal,
}

#[derive(Debug, Default)]
pub struct Evidence {
    order: OrderEvidence,
    decimal: DecimalEvidence,
}

impl Evidence {
    pub fn observe(&mut self, text: &str, semicolons: bool, place: impl Fn() -> Place) {
        self.order.observe(text, &place);
        self.decimal.observe(text, semicolons, &place);
    }

    pub fn observe_cell(&mut self, rows: &dyn Rows, row: Row, column: Option<usize>, options: &TimeOptions) {
        if let Some(text) = column.and_then(|column| row.untyped(column)).filter(|_| options.format.is_none()) {
            self.observe(text, rows.has_semicolons(), || rows.place(row.number));
        }
    }

    /// Also decides the decimal mark of the values beside the times. Each settles what the other leaves open.
    pub fn decide_with_values(
        &self,
        values: &DecimalEvidence,
        given: Option<Decimal>,
    ) -> Result<(Conventions, Decimal)> {
        let of_times = self.decimal.proven().or(values.proven());
        Ok((
            self.decide(given.or(of_times.filter(|_| self.decimal.decide(of_times).is_ok())))?,
            given.map_or_else(|| values.decide(self.decimal.proven()), Ok)?,
        ))
    }

    pub fn decide(&self, decimal: Option<Decimal>) -> Result<Conventions> {
        Ok(Conventions { order: self.order.decide()?, decimal: decimal.map_or_else(|| self.decimal.decide(None), Ok)? })
    }
}
