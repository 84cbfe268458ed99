//! Quick readings of times as programs write them: whole numbers and ISO dates. Each leaves any other cell, and the
//! wording of any fault, to the general reading.

use super::{TimeReader, means_not_ended};
use crate::formats::cells::{dates, numbers};
use crate::formats::rows::batch::{BatchColumn, RawText};

/// The bytes in `2024-03-13T`.
const DAY_LENGTH: usize = 11;

impl TimeReader<'_> {
    fn holds_numbers(&self) -> bool {
        self.numbers > self.numbers_like_dates && self.options.format.is_none()
    }

    #[inline(always)]
    pub(super) fn whole_number(&mut self, text: &str) -> Option<f64> {
        let number = self.holds_numbers().then(|| numbers::digits(text.as_bytes()))??;
        self.numbers += 1;
        Some(self.in_seconds(number as f64))
    }

    #[inline(never)]
    pub(super) fn iso_date(&mut self, text: &str) -> Option<f64> {
        let stamp = dates::parse_iso(text).filter(|_| self.options.format.is_none())?;
        self.second_pass = 0.0;
        let time = self.instant(stamp, true, text).ok()?;
        if let Some((day, seconds)) = self.day_and_seconds(RawText::of(text)).filter(|_| !means_not_ended(text)) {
            self.midnights.note(day, time - seconds);
        }
        Some(time)
    }

    /// The two parts of a date in UTC to the whole second. Only the second part is checked.
    #[inline(always)]
    fn day_and_seconds<'t>(&self, text: RawText<'t>) -> Option<(RawText<'t>, f64)> {
        let (&clock, zone) = text.bytes().get(DAY_LENGTH..)?.split_first_chunk()?;
        let is_utc = if zone.is_empty() { self.options.zone.is_none() } else { zone == b"Z" || zone == b"+00:00" };
        Some((RawText { length: DAY_LENGTH, ..text }, dates::seconds_of_day(clock).filter(|_| is_utc)?))
    }

    /// A time for each of a column's `rows`, or NaN where the cell is not like those before it.
    pub fn read_usual(&mut self, column: Option<&BatchColumn>, rows: usize) -> Vec<f64> {
        match column {
            Some(BatchColumn::Wholes(wholes, _)) if self.holds_numbers() => {
                self.counted_in_seconds(wholes.iter().map(|&whole| whole as f64).collect())
            }
            None | Some(BatchColumn::Wholes(..) | BatchColumn::Cells(..)) => vec![f64::NAN; rows],
            Some(texts) if self.holds_numbers() => self.counted_in_seconds(texts.map_texts(
                rows,
                #[inline(always)]
                |text| numbers::digits(text.bytes()).map_or(f64::NAN, |whole| whole as f64),
            )),
            Some(texts) => self.dates_of_known_days(texts, rows),
        }
    }

    fn counted_in_seconds(&mut self, mut numbers: Vec<f64>) -> Vec<f64> {
        self.numbers += numbers.iter().filter(|number| !number.is_nan()).count();
        if self.options.unit.is_some() {
            numbers.iter_mut().for_each(|number| *number = self.in_seconds(*number));
        }
        numbers
    }

    fn dates_of_known_days(&mut self, texts: &BatchColumn, rows: usize) -> Vec<f64> {
        let mut has_local_dates = false;
        let times = texts.map_texts(
            rows,
            #[inline(always)]
            |text| {
                let Some((day, seconds)) = self.day_and_seconds(text) else { return f64::NAN };
                let Some(midnight) = self.midnights.get(day) else { return f64::NAN };
                has_local_dates |= text.length == DAY_LENGTH + 8;
                midnight + seconds
            },
        );
        self.local_dates |= has_local_dates;
        times
    }
}
