//! Counts rows, and applies the `bad_rows` option.

use super::row::{Row, Rows};
use crate::context::{Error, Place, Result, warn, words};

#[derive(Debug, Default)]
pub struct Tally {
    skip_bad_rows: bool,
    pub rows: usize,
    pub skipped: usize,
    first_fault: Option<Error>,
}

impl Tally {
    pub fn new(skip_bad_rows: bool) -> Self {
        Self { skip_bad_rows, ..Self::default() }
    }

    pub fn count(&mut self, outcome: Result<()>, place: impl FnOnce() -> Place) -> Result<()> {
        self.rows += 1;
        match outcome {
            Err(fault) if fault.is_cancelled() => Err(fault),
            Err(fault) if self.skip_bad_rows => {
                self.skipped += 1;
                self.first_fault.get_or_insert_with(|| fault.at_row(place()));
                Ok(())
            }
            Err(fault) => Err(fault
                .at_row(place())
                .reworded(|cause| format!("{cause}\nTo leave such rows out, give `bad_rows: \"skip\"`."))),
            Ok(()) => Ok(()),
        }
    }

    /// Reads the rows of a log whose recorder may have been killed in the last one, and cut a number short.
    pub fn scan_log(&mut self, rows: &dyn Rows, last_row: usize, mut add: impl FnMut(Row) -> Result<()>) -> Result<()> {
        rows.scan(&mut |row| {
            if row.number == last_row && row.cells.len() < rows.header().len() && self.rows > 0 {
                warn(format!("{}: the last row is cut short, and was left out", rows.place(row.number)));
                return Ok(false);
            }
            self.count(add(row), || rows.place(row.number)).map(|()| true)
        })
    }

    pub fn finish(&self) -> Result<()> {
        if let Some(first) = &self.first_fault {
            if self.skipped == self.rows {
                return Err(first.clone().at("no row could be read; the first fault"));
            }
            warn(format!(
                "skipped {} of {}; the first: {first}",
                words::count(self.skipped, "bad row"),
                words::grouped(&self.rows.to_string())
            ));
        }
        Ok(())
    }
}
