//! Lengths of time as people and programs spell them.

use jiff::{Span, SpanRelativeTo};

use super::numbers;
use crate::context::{Result, ensure, error, words};
use crate::data::{DAY, HOUR, MINUTE, YEAR};

/// Each unit in seconds, with its spellings, of which the first is the one that options take.
const UNITS: [(f64, &[&str]); 10] = [
    (1e-9, &["ns", "nanoseconds"]),
    (1e-6, &["us", "µs", "μs", "usec", "microseconds"]),
    (1e-3, &["ms", "msec", "millis", "milliseconds"]),
    (1.0, &["s", "sec", "secs", "second", "seconds"]),
    (MINUTE, &["min", "mins", "minute", "minutes"]),
    (HOUR, &["h", "hr", "hrs", "hour", "hours"]),
    (DAY, &["d", "day", "days"]),
    (7.0 * DAY, &["w", "week", "weeks"]),
    (YEAR / 12.0, &["mo", "month", "months"]),
    (YEAR, &["y", "yr", "yrs", "year", "years"]),
];

/// The usual spelling of the unit that a word in lower case names, and its seconds.
pub fn unit_named(word: &str) -> Option<(&'static str, f64)> {
    UNITS.iter().find(|(_, spellings)| spellings.contains(&word)).map(|(seconds, spellings)| (spellings[0], *seconds))
}

/// So many of a unit, in seconds.
#[inline]
pub fn in_seconds(number: f64, unit: f64) -> f64 {
    // A thousandth has no exact float, but a thousand has.
    if unit < 1.0 { number / unit.recip().round() } else { number * unit }
}

/// The seconds in `1h 4m`, `15 hrs, 38 mins`, `2.5 days`, `26:00:30`, Slurm's `1-02:00:30` or ISO 8601's `P1DT2H`.
pub fn parse(text: &str) -> Result<f64> {
    let shown = || words::shorten(text);
    let is_iso = text.starts_with(['P', 'p']);
    // To Zabbix that is a month, and to others a minute.
    let starts_with_capital_m = text.split_whitespace().next().and_then(|first| first.strip_suffix('M'));
    ensure!(
        is_iso || starts_with_capital_m.and_then(numbers::plain).is_none(),
        "the M in `{}` could be minutes or months; give the length in other units",
        shown()
    );
    let lower = text.to_lowercase().replace(" and ", " ").replace(['\u{a0}', '\u{202f}'], " ");
    let seconds = in_one_unit(&lower).or_else(|| on_a_clock(&lower)).or_else(|| in_several_units(&lower));
    let seconds = seconds.ok_or_else(|| error!("`{}` is not a length of time such as 1h 4m or 01:04:00", shown()))?;
    ensure!(seconds >= 0.0 && seconds.is_finite(), "`{}` is not a length of time from 0 up", shown());
    Ok(seconds)
}

/// jiff takes no fraction of a day, and no month or year without a date to count from.
fn in_one_unit(text: &str) -> Option<f64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let word = &text[number.len()..];
    let (_, unit) = unit_named(if word == "m" { "min" } else { word })?;
    Some(in_seconds(numbers::plain(number.trim_end())?, unit))
}

/// Hours, minutes and seconds, after the days as Slurm (`1-`), .NET (`1.`), pandas or Python write them.
fn on_a_clock(text: &str) -> Option<f64> {
    let [before, minutes, seconds] = text.splitn(3, ':').collect::<Vec<_>>()[..] else { return None };
    let (days, hours) = before.rsplit_once(['-', '.', ' ']).unwrap_or(("0", before));
    let days = days.trim_end_matches(',');
    let whole = |digits: &str| digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+')).map(f64::from);
    let days = whole(days).map(|days| days * DAY).or_else(|| in_one_unit(days).filter(|&days| days >= 0.0))?;
    let below_sixty = |part: &str, value: Option<f64>| {
        value.filter(|value| (0.0..60.0).contains(value) && part.bytes().take_while(u8::is_ascii_digit).count() == 2)
    };
    let minutes = below_sixty(minutes, whole(minutes))?;
    Some(days + whole(hours)? * HOUR + minutes * MINUTE + below_sixty(seconds, numbers::plain(seconds))?)
}

fn in_several_units(text: &str) -> Option<f64> {
    // jiff would take the comma in `1,200 s` for a decimal mark, and 90 minutes on a clock.
    let has_grouped_digits =
        text.split(',').skip(1).any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() == 3);
    if has_grouped_digits || text.contains(':') {
        return None;
    }
    Some(text.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_spelling() {
        for text in [
            "26:00:30",
            "1-02:00:30",
            "1.02:00:30",
            "1 day, 2:00:30",
            "1 days 02:00:30.000",
            "1d 2h 30s",
            "26h0m30s",
            "26 hrs, 30 secs",
            "1 Day 2 Hours and 30 Seconds",
            "P1DT2H30S",
            "PT26H00M30S",
            "1560.5 min",
            "93630000ms",
        ] {
            assert_eq!(parse(text).unwrap(), 93_630.0, "{text}");
        }
        assert_eq!(
            ["1.5 days", "2w", "5m", "1,5 h"].map(|text| parse(text).unwrap()),
            [129_600.0, 1_209_600.0, 300.0, 5400.0]
        );
    }

    #[test]
    fn refuses_what_has_no_one_length() {
        for text in ["1:30", "1M", "1M 2d", "P1M", "1,200 s", "-5m", "-01:00:00", "2h ago", "1:75:00", "5", "soon", ""]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
