//! A column of times: numbers in some unit, or dates in some zone, but never both.

use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::{AmbiguousOffset, Offset};

use super::dates::{self, DateOrder, OrderEvidence, Stamp};
use super::numbers::{self, Decimal, DecimalEvidence};
use super::rows::{Row, Rows};
use super::{TIME_UNITS, TimeOptions};
use crate::context::{Error, Result, bail, ensure, error, warn, words};
use crate::data::{DAY, Value, readable};

/// The choices that no single cell can settle.
#[derive(Debug, Clone, Copy)]
pub struct Conventions {
    order: DateOrder,
    decimal: Decimal,
}

#[derive(Debug, Default)]
pub struct Evidence {
    order: OrderEvidence,
    decimal: DecimalEvidence,
}

impl Evidence {
    pub fn observe(&mut self, text: &str, semicolons: bool, place: impl Fn() -> String) {
        self.order.observe(text, &place);
        self.decimal.observe(text, semicolons, &place);
    }

    pub fn observe_cell(&mut self, rows: &dyn Rows, row: Row, column: Option<usize>, options: &TimeOptions) {
        if let Some(text) = column.and_then(|column| row.get(column)).filter(|_| options.format.is_none()) {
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

#[derive(Debug, Clone)]
pub struct TimeReader<'a> {
    options: &'a TimeOptions,
    conventions: Option<Conventions>,
    /// Set on meeting a cell that needs conventions, while there are none. The reading so far is then void.
    pub needs_conventions: bool,
    numbers: usize,
    numbers_like_dates: usize,
    dates: usize,
    ordered_dates: bool,
    local_dates: bool,
    repeated_clock_times: usize,
    /// How much later the last time read would be on its second pass, if the clocks went back over it.
    second_pass: f64,
}

impl<'a> TimeReader<'a> {
    pub fn new(options: &'a TimeOptions, conventions: Option<Conventions>) -> Self {
        Self {
            options,
            conventions,
            needs_conventions: false,
            numbers: 0,
            numbers_like_dates: 0,
            dates: 0,
            ordered_dates: false,
            local_dates: false,
            repeated_clock_times: 0,
            second_pass: 0.0,
        }
    }

    pub fn afresh(&self) -> Self {
        Self::new(self.options, self.conventions)
    }

    /// As if it had also read the other's times. `None` if they mix numbers and dates.
    pub fn joined(self, other: &Self) -> Option<Self> {
        let both = Self {
            numbers: self.numbers + other.numbers,
            numbers_like_dates: self.numbers_like_dates + other.numbers_like_dates,
            dates: self.dates + other.dates,
            ordered_dates: self.ordered_dates || other.ordered_dates,
            local_dates: self.local_dates || other.local_dates,
            repeated_clock_times: self.repeated_clock_times + other.repeated_clock_times,
            ..self
        };
        (both.numbers == 0 || both.dates == 0).then_some(both)
    }

    /// The commonest time by far: digits alone, in a column that is known to hold numbers.
    #[inline(always)]
    fn whole_number(&self, text: &str) -> Option<f64> {
        if self.numbers == self.numbers_like_dates || self.options.format.is_some() {
            return None;
        }
        Some(self.in_seconds(atoi_simd::parse_pos::<i64, false>(text.as_bytes()).ok()? as f64))
    }

    #[inline(always)]
    pub fn read(&mut self, text: &str, semicolons: bool) -> Result<f64> {
        self.whole_number(text).map_or_else(|| self.read_any(text, semicolons), Ok)
    }

    fn read_any(&mut self, text: &str, semicolons: bool) -> Result<f64> {
        self.second_pass = 0.0;
        ensure!(!text.is_empty(), "the time is missing");
        if let Some(format) = &self.options.format {
            let stamp = formatted(format, text).map_err(|cause| {
                error!("`{}` does not match the time_format \"{format}\": {cause}", words::shorten(text))
            })?;
            return self.date(stamp, text);
        }
        let Some(Conventions { order, decimal }) = self.conventions else {
            if let Some(number) = numbers::plain(text).filter(|_| !(semicolons && text.contains('.'))) {
                return self.number(number, text);
            }
            self.needs_conventions |= dates::needs_order(text) || (!text.contains(':') && numbers::is_number(text));
            return self.date(dates::parse(text, DateOrder::Dmy).ok_or_else(|| not_a_time(text))?, text);
        };
        match decimal.parse(text) {
            Some(number) => self.number(number, text),
            None => {
                self.ordered_dates |= dates::needs_order(text);
                self.date(dates::parse(text, order).ok_or_else(|| not_a_time(text))?, text)
            }
        }
    }

    /// Reads a row's time, joined with its time of day if that has a column of its own.
    pub fn read_cell(&mut self, rows: &dyn Rows, row: Row, column: usize, clock: Option<usize>) -> Result<f64> {
        let (header, semicolons) = (rows.header(), rows.has_semicolons());
        let date = row.cell(column, header)?;
        let time = match clock {
            Some(clock) => self.read(format!("{date} {}", row.cell(clock, header)?).trim(), semicolons),
            None => self.read(date, semicolons),
        };
        time.map_err(|fault| fault.at(format_args!("column `{}`", words::shorten(&header[column]))))
    }

    /// Reads the end of an interval; none means that it has not ended.
    #[inline(always)]
    pub fn read_end(&mut self, text: &str, start: f64, semicolons: bool) -> Result<f64> {
        self.whole_number(text)
            .filter(|&end| end >= start)
            .map_or_else(|| self.read_any_end(text, start, semicolons), Ok)
    }

    fn read_any_end(&mut self, text: &str, start: f64, semicolons: bool) -> Result<f64> {
        if numbers::is_missing(text)
            || ["9999-12-31", "0001-01-01"].iter().any(|never| text.starts_with(never))
            || ["unknown", "ongoing", "inf"].iter().any(|word| text.eq_ignore_ascii_case(word))
        {
            return Ok(f64::INFINITY);
        }
        let mut end = self.read(text, semicolons)?;
        if end < start {
            end += self.second_pass;
        }
        let shown = |time| {
            if self.dates > 0 {
                format!("{} UTC", readable::date(time))
            } else {
                readable::exact(time / self.options.unit.unwrap_or(1.0))
            }
        };
        ensure!(start <= end, "the end ({}) is before the start ({})", shown(end), shown(start));
        Ok(end)
    }

    /// For formats whose times are numbers as a program writes them.
    pub fn read_plain(&mut self, text: &str) -> Result<f64> {
        self.number(
            numbers::plain(text).ok_or_else(|| error!("the time `{}` is not a number", words::shorten(text)))?,
            text,
        )
    }

    pub fn read_plain_end(&mut self, text: &str, start: f64) -> Result<f64> {
        ensure!(
            numbers::is_missing(text) || numbers::plain(text).is_some(),
            "the time `{}` is not a number",
            words::shorten(text)
        );
        self.read_end(text, start, false)
    }

    fn number(&mut self, number: f64, text: &str) -> Result<f64> {
        const LATEST: f64 = 1e30;
        ensure!(self.dates == 0, "`{}` is a number, but the times before it are dates", words::shorten(text));
        ensure!(number.abs() < LATEST, "`{}` is too large for a time", words::shorten(text));
        if self.numbers == self.numbers_like_dates && is_compact_date(text) {
            self.numbers_like_dates += 1;
        }
        self.numbers += 1;
        Ok(self.in_seconds(number))
    }

    #[inline]
    fn in_seconds(&self, number: f64) -> f64 {
        match self.options.unit {
            // A thousandth has no exact float, but a thousand has.
            Some(unit) if unit < 1.0 => number / unit.recip().round(),
            unit => number * unit.unwrap_or(1.0),
        }
    }

    fn date(&mut self, (clock, offset): Stamp, text: &str) -> Result<f64> {
        ensure!(self.numbers == 0, "`{}` is a date, but the times before it are numbers", words::shorten(text));
        self.local_dates |= offset.is_none();
        let offset = match (offset, &self.options.zone) {
            (Some(offset), _) => offset,
            (None, None) => Offset::UTC,
            (None, Some(zone)) => match zone.to_ambiguous_timestamp(clock).offset() {
                AmbiguousOffset::Unambiguous { offset } => offset,
                AmbiguousOffset::Gap { .. } => {
                    bail!("`{}` does not exist in that time zone: the clocks skipped it", words::shorten(text))
                }
                AmbiguousOffset::Fold { before, after } => {
                    self.repeated_clock_times += 1;
                    self.second_pass = f64::from(before.seconds() - after.seconds());
                    before
                }
            },
        };
        let instant = offset.to_timestamp(clock).map_err(|_| not_a_time(text))?;
        self.dates += 1;
        Ok(instant.as_second() as f64 + f64::from(instant.subsec_nanosecond()) / 1e9)
    }

    pub fn saw_numbers(&self) -> bool {
        self.numbers > 0
    }

    /// Checks what only the whole column shows, and says how it was read.
    pub fn finish(&self) -> Result<String> {
        if self.repeated_clock_times > 0 {
            let times = words::count(self.repeated_clock_times, "time");
            warn(format!(
                "{times} fell in an hour that the clocks repeated; each was read as the first pass, unless that put an end before its start"
            ));
        }
        if self.dates == 0 {
            ensure!(
                self.numbers == 0 || self.numbers_like_dates < self.numbers || self.options.unit.is_some(),
                "every time looks like a date without separators; give `time_format`, such as \"%Y%m%d\" or \"%Y%m%d%H%M%S\", or `unit: \"s\"` if they are seconds"
            );
            let unit = TIME_UNITS
                .iter()
                .find(|(_, seconds)| Some(*seconds) == self.options.unit)
                .map_or("s", |(name, _)| name);
            return Ok(format!("numbers, in {unit}"));
        }
        let order = self
            .conventions
            .filter(|_| self.ordered_dates)
            .map(|conventions| format!(", {}", conventions.order.name()));
        let zone = self.options.zone_name();
        let zone = if self.local_dates { format!("taken as {zone}") } else { "with their own offsets".into() };
        Ok(format!("dates{}, {zone}", order.unwrap_or_default()))
    }
}

fn not_a_time(text: &str) -> Error {
    if text.contains(':') && text.len() < 12 && dates::looks_like_date(&format!("2000-01-01 {text}")) {
        return error!("`{text}` is a time of day alone; give the column of its date too, first, in the same option");
    }
    if let Some((_, zone)) = text
        .rsplit_once(' ')
        .filter(|(date, zone)| zone.bytes().all(|byte| byte.is_ascii_uppercase()) && dates::looks_like_date(date))
    {
        return error!(
            "`{}` names its zone by letters, which can mean several; give `timezone`, and a `time_format` that ends in {zone}",
            words::shorten(text)
        );
    }
    error!(
        "`{}` is not a number or a date that can be read; for an unusual spelling give `time_format`",
        words::shorten(text)
    )
}

fn formatted(format: &str, text: &str) -> std::result::Result<Stamp, Box<dyn std::error::Error>> {
    if format == "serial" {
        // Spreadsheets count days on the local clock, and keep times to the millisecond.
        let days = numbers::plain(&text.replace(',', ".")).ok_or("it is not a number of days")?;
        let since_epoch = jiff::SignedDuration::from_millis((days * DAY * 1e3).round() as i64);
        return Ok((jiff::civil::date(1899, 12, 30).at(0, 0, 0, 0).checked_add(since_epoch)?, None));
    }
    let fields = BrokenDownTime::parse(format, text)?;
    if fields.timestamp().is_some() || fields.iana_time_zone().is_some() {
        let instant =
            fields.timestamp().map_or_else(|| fields.to_zoned_datetime().map(|zoned| zoned.timestamp()), Ok)?;
        return Ok((Offset::UTC.to_datetime(instant), Some(Offset::UTC)));
    }
    Ok((fields.to_datetime()?, fields.offset()))
}

/// `20240313`, with or without the hour, minute and second.
fn is_compact_date(text: &str) -> bool {
    matches!(text.len(), 8 | 12 | 14)
        && (text.starts_with("19") || text.starts_with("20"))
        && text.get(..8).is_some_and(|date| jiff::civil::Date::strptime("%Y%m%d", date).is_ok())
}

/// Seconds for each value: numbers stay as they are, dates are read together, and missing ones are NaN.
pub fn parse_instants(values: &[Value], options: &TimeOptions) -> Result<Vec<f64>> {
    let mut evidence = Evidence::default();
    for (index, value) in values.iter().enumerate().filter(|_| options.format.is_none()) {
        if let Value::Text(text) = value {
            evidence.observe(text.trim(), false, || {
                if values.len() == 1 { "the date".into() } else { format!("item {index}") }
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
