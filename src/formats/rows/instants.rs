//! Dates that a script gives.

use super::conventions::Evidence;
use super::options::TimeOptions;
use super::times::TimeReader;
use crate::context::{Place, Result, bail, words};
use crate::data::Value;
use crate::formats::cells::numbers;

/// Seconds for each value: numbers stay as they are, dates are read together, and missing ones are NaN.
pub fn parse_instants(values: &[Value], options: &TimeOptions) -> Result<Vec<f64>> {
    let mut evidence = Evidence::default();
    for (index, value) in values.iter().enumerate().filter(|_| options.format.is_none()) {
        if let Value::Text(text) = value {
            evidence.observe(text.trim(), false, || {
                Place::called(if values.len() == 1 { "the date".into() } else { format!("item {index}") })
            });
        }
    }
    let in_seconds = TimeOptions { unit: Some(1.0), ..options.clone() };
    let mut reader = TimeReader::new(&in_seconds, Some(evidence.decide(None)?));
    let instants = values.iter().map(|value| match value {
        Value::Number(seconds, _) => Ok(*seconds),
        Value::Missing => Ok(f64::NAN),
        Value::Text(text) if numbers::is_missing(text.trim()) => Ok(f64::NAN),
        Value::Text(text) if options.format.is_none() && numbers::is_number(text.trim()) => {
            bail!("`{}` is not a date; write a date as 2006-01-31, or seconds as a number", words::shorten(text))
        }
        Value::Text(text) => reader.read(text.trim(), false),
        other => bail!("{} is not a date or a number of seconds", other.brief()),
    });
    let instants = instants.collect::<Result<_>>()?;
    reader.finish()?;
    Ok(instants)
}
