//! A column of durations: numbers in some unit, or lengths spelt out.

use super::options::TraceOptions;
use crate::context::{Result, bail, error, warn, words};
use crate::data::{HOUR, MINUTE};
use crate::formats::cells::spelt_durations;
use crate::formats::cells::spreadsheet::{is_lost_value, lost_value};
use crate::formats::rows::column_names::unit_of_lengths;
use crate::formats::rows::row::Rows;
use crate::formats::rows::times::{TimeReader, means_not_ended};

#[derive(Debug, Clone)]
pub struct LengthReader {
    /// Seconds per unit of a number, if anything says.
    unit: Option<f64>,
    /// Set if only the column's name does.
    unit_in_name: Option<&'static str>,
    saw_numbers: bool,
}

impl LengthReader {
    pub fn new(rows: &dyn Rows, column: usize, options: &TraceOptions) -> Self {
        let sure = if rows.is_duration(column) { Some(1.0) } else { options.duration_unit };
        let named = unit_of_lengths(&rows.header()[column]).filter(|_| sure.is_none());
        let unit = sure.or(named.map(|(_, seconds)| seconds)).or(options.times.unit);
        Self { unit, unit_in_name: named.map(|(name, _)| name), saw_numbers: false }
    }

    /// In seconds, and infinite for what has not ended.
    pub fn read(&mut self, text: &str, times: &mut TimeReader, semicolons: bool) -> Result<f64> {
        if let Some(number) = times.amount(text, semicolons) {
            return self
                .of_number(number)
                .ok_or_else(|| error!("`{}` is not a length of time from 0 up", words::shorten(text)));
        }
        match (text.matches(':').count(), self.unit) {
            _ if means_not_ended(text) => Ok(f64::INFINITY),
            _ if is_lost_value(text) => Err(lost_value(text)),
            (1, Some(HOUR)) => spelt_durations::parse(&format!("{text}:00")),
            (1, Some(MINUTE)) => Ok(spelt_durations::parse(&format!("{text}:00"))? / 60.0),
            (1, _) => bail!(
                "`{}` could be hours and minutes, or minutes and seconds; give `duration_unit: \"h\"` or \
                 `duration_unit: \"min\"`",
                words::shorten(text)
            ),
            _ => spelt_durations::parse(text),
        }
    }

    /// In seconds, if it can be a length.
    pub fn of_number(&mut self, number: f64) -> Option<f64> {
        let is_length = (0.0..1e30).contains(&number);
        self.saw_numbers |= is_length;
        is_length.then(|| spelt_durations::in_seconds(number, self.unit.unwrap_or(1.0)))
    }

    pub fn absorb(&mut self, other: &Self) {
        self.saw_numbers |= other.saw_numbers;
    }

    /// Checks the unit of numbers, once the times beside them have been read.
    pub fn check_unit(&self, column: &str, times: &TimeReader, options: &TraceOptions) -> Result<()> {
        let column = words::shorten(column);
        let of_times = options.times.unit.or(times.saw_numbers().then_some(1.0));
        match (self.unit_in_name, of_times) {
            _ if !self.saw_numbers => {}
            (Some(name), Some(of_times)) if Some(of_times) != self.unit => bail!(
                "the name of column `{column}` suggests another unit than the times' \"{}\"; give `duration_unit: \
                 \"{name}\"`, or whichever is right",
                options.times.named_unit().0
            ),
            (_, None) if self.unit.is_none() => warn(format!(
                "the numbers in column `{column}` were read as seconds; if they are minutes, hours or days, give \
                 `unit: \"min\"`, `unit: \"h\"` or `unit: \"d\"`, and if not, `unit: \"s\"`"
            )),
            _ => {}
        }
        Ok(())
    }
}

/// To 15 digits, so that a row from 0.1 for 0.2 ends where one from 0.3 starts.
pub fn without_noise(time: f64) -> f64 {
    if time.fract() == 0.0 || !time.is_finite() { time } else { format!("{time:.14e}").parse().unwrap_or(time) }
}
