//! A column of times: numbers in some unit, or dates in some zone, but never both.

mod usual;

use jiff::civil::Time;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::{AmbiguousOffset, Offset};

use super::conventions::Conventions;
use super::options::TimeOptions;
use super::row::{Row, Rows};
use super::spellings::Spellings;
use super::typed::{Clock, Typed, clock_reading};
use crate::context::{Error, Result, bail, ensure, error, warn, words};
use crate::data::{DAY, readable};
use crate::formats::cells::dates::{self, DateOrder, Stamp};
use crate::formats::cells::spreadsheet::{is_lost_value, lost_value};
use crate::formats::cells::{numbers, spelt_durations};

const LATEST: f64 = 1e30;

/// How a file's times were spelt.
#[derive(Debug)]
pub struct TimeSpelling {
    pub words: String,
    /// Whether they were bare numbers, whose unit the file does not say.
    pub are_numbers: bool,
}

impl From<&str> for TimeSpelling {
    fn from(words: &str) -> Self {
        Self { words: words.into(), are_numbers: false }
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
    /// Whether some of those have ten digits, as Unix times do too.
    has_dates_to_the_hour: bool,
    /// How many numbers are like `1.74E+09`, and the least of them as spelt.
    rounded: (usize, Option<String>),
    dates: usize,
    ordered_dates: bool,
    local_dates: bool,
    repeated_clock_times: usize,
    /// How much later the last time read would be on its second pass, if the clocks went back over it.
    second_pass: f64,
    /// When each day that has been met began in UTC, by its ISO date.
    midnights: Spellings<f64>,
}

impl<'a> TimeReader<'a> {
    pub fn new(options: &'a TimeOptions, conventions: Option<Conventions>) -> Self {
        Self {
            options,
            conventions,
            needs_conventions: false,
            numbers: 0,
            numbers_like_dates: 0,
            has_dates_to_the_hour: false,
            rounded: (0, None),
            dates: 0,
            ordered_dates: false,
            local_dates: false,
            repeated_clock_times: 0,
            second_pass: 0.0,
            midnights: Spellings::default(),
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
            has_dates_to_the_hour: self.has_dates_to_the_hour || other.has_dates_to_the_hour,
            rounded: (self.rounded.0 + other.rounded.0, self.rounded.1.iter().chain(&other.rounded.1).min().cloned()),
            dates: self.dates + other.dates,
            ordered_dates: self.ordered_dates || other.ordered_dates,
            local_dates: self.local_dates || other.local_dates,
            repeated_clock_times: self.repeated_clock_times + other.repeated_clock_times,
            ..self
        };
        (both.numbers == 0 || both.dates == 0).then_some(both)
    }

    #[inline(always)]
    pub fn read(&mut self, text: &str, semicolons: bool) -> Result<f64> {
        self.whole_number(text).or_else(|| self.iso_date(text)).map_or_else(|| self.read_any(text, semicolons), Ok)
    }

    /// `None` leaves the cell to be read as text, which words what is wrong with it or checks what is doubtful.
    #[inline(always)]
    pub fn read_typed(&mut self, value: Typed) -> Option<f64> {
        // The first and the last day of the calendar stand for no time at all.
        const ORDINARY_SECONDS: std::ops::Range<i64> = -62_000_000_000..253_000_000_000;
        self.second_pass = 0.0;
        if self.options.format.is_some() {
            return None;
        }
        let Typed::Time(since_epoch, clock) = value else {
            let number = value.number().filter(|number| self.dates == 0 && number.abs() < LATEST)?;
            let may_be_a_date = self.numbers == self.numbers_like_dates && number.fract() == 0.0;
            self.numbers += usize::from(!may_be_a_date);
            return (!may_be_a_date).then(|| self.in_seconds(number));
        };
        if self.numbers > 0 || !ORDINARY_SECONDS.contains(&since_epoch.as_secs()) {
            return None;
        }
        if clock != Clock::Utc && self.options.zone.is_some() {
            return self.instant((clock_reading(since_epoch)?, None), clock == Clock::Local, "").ok();
        }
        self.local_dates |= clock != Clock::Utc;
        self.dates += 1;
        Some(since_epoch.as_secs() as f64 + f64::from(since_epoch.subsec_nanos()) / 1e9)
    }

    #[inline(always)]
    pub fn read_typed_end(&mut self, value: Typed, start: f64) -> Option<f64> {
        let end = self.read_typed(value)?;
        Some(if end < start { end + self.second_pass } else { end }).filter(|&end| end >= start)
    }

    fn read_any(&mut self, text: &str, semicolons: bool) -> Result<f64> {
        self.second_pass = 0.0;
        ensure!(!text.is_empty(), "the time is missing");
        if is_lost_value(text) {
            return Err(lost_value(text));
        }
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
            return self.date(self.stamp(text, DateOrder::Dmy)?, text);
        };
        match decimal.parse(text) {
            Some(number) => self.number(number, text),
            None => {
                self.ordered_dates |= dates::needs_order(text);
                self.date(self.stamp(text, order)?, text)
            }
        }
    }

    fn stamp(&self, text: &str, order: DateOrder) -> Result<Stamp> {
        dates::parse(text, order).or_else(|| self.with_zone_letters(text, order)).ok_or_else(|| not_a_time(text))
    }

    /// Letters such as EST have one meaning within the zone that was given.
    fn with_zone_letters(&self, text: &str, order: DateOrder) -> Option<Stamp> {
        let (zone, (date, letters)) = self.options.zone.as_ref().zip(text.rsplit_once(' '))?;
        let (clock, _) = dates::parse(date, order).filter(|(_, offset)| offset.is_none())?;
        let passes = [zone.to_ambiguous_timestamp(clock).earlier(), zone.to_ambiguous_timestamp(clock).later()];
        let mut offsets = passes.into_iter().flatten().map(|instant| zone.to_offset_info(instant));
        Some((clock, Some(offsets.find(|offset| offset.abbreviation() == letters)?.offset())))
    }

    /// A number beside the times, such as a duration, which has their decimal mark.
    pub fn amount(&mut self, text: &str, semicolons: bool) -> Option<f64> {
        if let Some(conventions) = self.conventions {
            return conventions.decimal.parse(text);
        }
        let number = numbers::plain(text).filter(|_| !(semicolons && text.contains('.')));
        self.needs_conventions |= number.is_none() && numbers::is_number(text);
        number
    }

    /// Reads a row's time, joined with its time of day if that has a column of its own.
    pub fn read_cell(&mut self, rows: &dyn Rows, row: Row, column: usize, clock: Option<usize>) -> Result<f64> {
        if let Some(time) = row.typed(column).filter(|_| clock.is_none()).and_then(|value| self.read_typed(value)) {
            return Ok(time);
        }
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
        match self.whole_number(text) {
            Some(end) if end >= start => Ok(end),
            _ => self.read_any_end(text, start, semicolons),
        }
    }

    fn read_any_end(&mut self, text: &str, start: f64, semicolons: bool) -> Result<f64> {
        // Beside Unix times, Zabbix and others write 0 for an end that is yet to come.
        if means_not_ended(text) || (text == "0" && readable::is_calendar_time(start)) {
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
        ensure!(self.dates == 0, "`{}` is a number, but the times before it are dates", words::shorten(text));
        ensure!(number.abs() < LATEST, "`{}` is too large for a time", words::shorten(text));
        if self.numbers == self.numbers_like_dates && is_compact_date(text) {
            self.numbers_like_dates += 1;
            self.has_dates_to_the_hour |= text.len() == 10;
        }
        if number >= 1e8 && has_few_digits(text) {
            let (count, least) = &mut self.rounded;
            *count += 1;
            if least.as_deref().is_none_or(|least| text < least) {
                *least = Some(text.into());
            }
        }
        self.numbers += 1;
        Ok(self.in_seconds(number))
    }

    #[inline]
    fn in_seconds(&self, number: f64) -> f64 {
        self.options.unit.map_or(number, |unit| spelt_durations::in_seconds(number, unit))
    }

    fn date(&mut self, stamp: Stamp, text: &str) -> Result<f64> {
        self.instant(stamp, text.contains(':'), text)
    }

    #[inline(always)]
    fn instant(&mut self, (clock, offset): Stamp, has_time_of_day: bool, text: &str) -> Result<f64> {
        ensure!(self.numbers == 0, "`{}` is a date, but the times before it are numbers", words::shorten(text));
        self.local_dates |= offset.is_none();
        let offset = match (offset, &self.options.zone) {
            (Some(offset), _) => offset,
            (None, None) => Offset::UTC,
            (None, Some(zone)) => match zone.to_ambiguous_timestamp(clock).offset() {
                AmbiguousOffset::Unambiguous { offset } => offset,
                // A day whose midnight was skipped starts when the clocks jump.
                AmbiguousOffset::Gap { before, .. } if clock.time() == Time::midnight() && !has_time_of_day => before,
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
    pub fn finish(&self) -> Result<TimeSpelling> {
        if self.repeated_clock_times > 0 {
            let times = words::count(self.repeated_clock_times, "time");
            warn(format!(
                "{times} fell in an hour that the clocks repeated; each was read as the first pass, unless that put \
                 an end before its start"
            ));
        }
        if self.dates == 0 {
            self.check_numbers()?;
            return Ok(TimeSpelling {
                words: format!("numbers, in {}", self.options.named_unit().0),
                are_numbers: true,
            });
        }
        let order = self
            .conventions
            .filter(|_| self.ordered_dates)
            .map(|conventions| format!(", {}", conventions.order.name()));
        let zone = self.options.zone_name();
        let zone = if self.local_dates { format!("taken as {zone}") } else { "with their own offsets".into() };
        Ok(format!("dates{}, {zone}", order.unwrap_or_default()).as_str().into())
    }

    fn check_numbers(&self) -> Result<()> {
        if self.numbers > 0 && self.numbers_like_dates == self.numbers && self.options.unit.is_none() {
            ensure!(
                self.has_dates_to_the_hour,
                "every time looks like a date without separators; give `time_format`, such as \"%Y%m%d\" or \
                 \"%Y%m%d%H%M%S\", or `unit: \"s\"` if they are seconds"
            );
            warn(
                "the times were read as Unix seconds, but every one is also a date and an hour, like 2025030122. If \
                 that is what they are, give `time_format: \"%Y%m%d%H\"`; `unit: \"s\"` confirms the seconds",
            );
        }
        // R spells the odd round number so too, but in lower case.
        let (count, example) = &self.rounded;
        if let Some(example) = example.as_ref().filter(|example| example.contains('E') || 2 * count > self.numbers) {
            warn(format!(
                "a spreadsheet or a script seems to have rounded {} to a few digits, as in `{}`, so the real times \
                 are lost. Export the log again with every digit; in a spreadsheet, format the column as a number \
                 first",
                words::count(*count, "time"),
                words::shorten(example)
            ));
        }
        Ok(())
    }
}

/// What stands in place of the end, or the duration, of something that is still going on.
pub fn means_not_ended(text: &str) -> bool {
    // Most ends are dates of this century, which need none of the comparisons below.
    if text.starts_with("20") {
        return false;
    }
    numbers::is_missing(text)
        || ["9999-12-31", "0001-01-01", "0000-00-00"].iter().any(|never| text.starts_with(never))
        || ["unknown", "ongoing", "inf", "infinity"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether a number has an exponent, and no more digits than spreadsheets and `%g` keep.
fn has_few_digits(text: &str) -> bool {
    let is_short = |digits: &str| digits.bytes().filter(u8::is_ascii_digit).count() <= 6;
    text.split_once(['e', 'E']).is_some_and(|(digits, _)| is_short(digits))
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
            "`{}` names its zone by letters, which can mean several zones; give a `timezone` that goes by {zone} on \
             that date, such as \"America/New_York\" for EST and EDT",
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
    (matches!(text.len(), 8 | 12 | 14) || (text.len() == 10 && text.get(8..).is_some_and(|hour| hour < "24")))
        && (text.starts_with("19") || text.starts_with("20"))
        && text.get(..8).is_some_and(|date| jiff::civil::Date::strptime("%Y%m%d", date).is_ok())
}
