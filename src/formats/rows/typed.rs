//! Cells whose type is known, as it is in Parquet and in a table. Their numbers and times reach a reader as they are.
//! They are spelt out only for a reader that wants a name, or that has a fault to report.

use jiff::SignedDuration;
use jiff::civil::DateTime;

use crate::data::Value;

#[derive(Debug, Clone, Copy)]
#[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "a table has plain numbers only"))]
pub enum Typed {
    Whole(i64),
    /// It is finite.
    Number(f64),
    /// The time since the start of 1970.
    Time(SignedDuration, Clock),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "a table has plain numbers only"))]
pub enum Clock {
    Utc,
    /// The option `timezone` applies.
    Local,
    /// The same, with no time of day.
    DateOnly,
}

impl Typed {
    #[inline]
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Number(number) => Some(number),
            Self::Time(..) => None,
        }
    }

    pub(super) fn text(self) -> String {
        match self {
            Self::Whole(whole) => whole.to_string(),
            Self::Number(number) => Value::from(number).plain_text(),
            Self::Time(since_epoch, clock) => match (clock_reading(since_epoch), clock) {
                (Some(reading), Clock::Utc) => format!("{reading}Z"),
                (Some(reading), Clock::Local) => reading.to_string(),
                (Some(reading), Clock::DateOnly) => reading.date().to_string(),
                // DuckDB and PostgreSQL spell infinity as the furthest time.
                (None, _) => if since_epoch.is_negative() { "-inf" } else { "inf" }.into(),
            },
        }
    }
}

pub fn clock_reading(since_epoch: SignedDuration) -> Option<DateTime> {
    jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0).checked_add(since_epoch).ok()
}

#[derive(Debug)]
pub enum Cell {
    Missing,
    Typed(Typed),
    /// What no type here can hold, such as a whole number of 128 bits.
    Text(Box<str>),
}

impl Cell {
    pub fn of_number(number: f64) -> Self {
        match number {
            _ if number.is_finite() => Self::Typed(Typed::Number(number)),
            _ if number.is_nan() => Self::Missing,
            _ => Self::Text(number.to_string().into()),
        }
    }
}
