//! Dates as people spell them. The order of day and month is decided over a whole column.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;

use super::numbers::Witness;
use crate::context::{Place, Result, error, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

const ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];

impl DateOrder {
    pub fn name(self) -> &'static str {
        ["day first", "month first", "year first"][self as usize]
    }
}

/// A clock reading, with its offset from UTC if the text gave one.
pub type Stamp = (DateTime, Option<Offset>);

/// Three numbers such as `03/04/2024` or `24-03-04`, which do not say what is what.
struct Unordered<'a> {
    numbers: [i16; 3],
    mark: char,
    long_year: bool,
    rest: &'a str,
}

impl<'a> Unordered<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let mark = text.chars().take(3).find(|c| !c.is_ascii_digit()).filter(|c| "/.-".contains(*c))?;
        let (first, rest) = text.split_once(mark)?;
        let (second, rest) = rest.split_once(mark)?;
        let (third, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let numbers = [first.parse().ok()?, second.parse().ok()?, third.parse().ok()?];
        (second.len() <= 2 && matches!(third.len(), 2 | 4)).then_some(Self {
            numbers,
            mark,
            long_year: third.len() == 4,
            rest,
        })
    }

    fn date(&self, order: DateOrder) -> Option<Date> {
        let [a, b, c] = self.numbers;
        let (year, month, day) = match order {
            DateOrder::Dmy => (c, b, a),
            DateOrder::Mdy => (c, a, b),
            DateOrder::Ymd if self.long_year || self.mark == '.' => return None,
            DateOrder::Ymd => (a, b, c),
        };
        // Two-digit years follow POSIX: 69 is 1969 and 68 is 2068.
        let century = if self.long_year {
            0
        } else if year < 69 {
            2000
        } else {
            1900
        };
        Date::new(century + year, month.try_into().ok()?, day.try_into().ok()?).ok()
    }

    fn time_format(&self, order: DateOrder) -> String {
        let year = if self.long_year { "%Y" } else { "%y" };
        let fields = [["%d", "%m", year], ["%m", "%d", year], [year, "%m", "%d"]][order as usize];
        let clock = clock_of(self.rest).map_or("", |(_, format, _)| format);
        format!("{} {clock}", fields.join(&self.mark.to_string())).trim_end().into()
    }
}

pub fn needs_order(text: &str) -> bool {
    Unordered::of(text).is_some()
}

pub fn looks_like_date(text: &str) -> bool {
    ORDERS.iter().any(|&order| parse(text, order).is_some())
}

/// The spelling that programs write, as in `2024-03-13T22:05:00.25+01:00`. Its digits have fixed places, so this is far
/// quicker than [`parse`], which reads it too.
#[inline(always)]
pub fn parse_iso(text: &str) -> Option<Stamp> {
    let (fixed, mut rest) = text.as_bytes().split_first_chunk::<19>()?;
    let &[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1, b'T' | b' ', h0, h1, b':', n0, n1, b':', s0, s1] = fixed else {
        return None;
    };
    let pair = |tens: u8, ones: u8| {
        (tens.is_ascii_digit() & ones.is_ascii_digit()).then(|| (10 * (tens - b'0') + (ones - b'0')) as i8)
    };
    let mut nanoseconds = 0;
    if let [b'.', after @ ..] = rest {
        let places =
            Some(after.iter().take_while(|byte| byte.is_ascii_digit()).count()).filter(|n| (1..=9).contains(n))?;
        let digits = after[..places].iter().fold(0, |number, digit| 10 * number + i32::from(digit - b'0'));
        (nanoseconds, rest) = (digits * 10_i32.pow(9 - places as u32), &after[places..]);
    }
    let offset = match *rest {
        [] => None,
        [b'Z'] => Some(Offset::UTC),
        [sign @ (b'+' | b'-'), h0 @ b'0'..=b'1', h1, b':', n0 @ b'0'..=b'5', n1] => {
            let seconds = 3600 * i32::from(pair(h0, h1)?) + 60 * i32::from(pair(n0, n1)?);
            Some(Offset::from_seconds(if sign == b'+' { seconds } else { -seconds }).ok()?)
        }
        _ => return None,
    };
    let year = Some(100 * i16::from(pair(y0, y1)?) + i16::from(pair(y2, y3)?)).filter(|&year| year >= 1000)?;
    let date = Date::new(year, pair(m0, m1)?, pair(d0, d1)?).ok()?;
    Some((date.to_datetime(Time::new(pair(h0, h1)?, pair(n0, n1)?, pair(s0, s1)?, nanoseconds).ok()?), offset))
}

/// The seconds since midnight in a time like `22:05:00`. Its eight bytes are checked and converted at once.
#[inline(always)]
pub fn seconds_of_day(clock: [u8; 8]) -> Option<f64> {
    const TOP_BITS: u64 = u64::from_le_bytes([128; 8]);
    let [least, most] = [*b"00:00:00", *b"29:59:59"].map(u64::from_le_bytes);
    let digits = u64::from_le_bytes(clock).wrapping_sub(least);
    let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8);
    let [hours, minutes, seconds] = [0, 24, 48].map(|shift| u32::from((pairs >> shift) as u8));
    let is_valid = (digits | (most - least).wrapping_sub(digits)) & TOP_BITS == 0 && hours < 24;
    is_valid.then(|| f64::from(3600 * hours + 60 * minutes + seconds))
}

/// `order` matters only to dates that are three numbers and do not start with a four-digit year.
pub fn parse(text: &str, order: DateOrder) -> Option<Stamp> {
    const DATES: [&str; 20] = [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y.%m.%d",
        "%d %B %Y",
        "%d %b %Y",
        "%d-%b-%Y",
        "%d/%b/%Y",
        "%B %d, %Y",
        "%b %d, %Y",
        "%B %d %Y",
        "%b %d %Y",
        "%a, %d %b %Y",
        "%a %d %b %Y",
        "%A, %B %d, %Y",
        "%A, %d %B %Y",
        "%Y-%b-%d",
        "%d-%b-%y",
        "%d/%b/%y",
        "%d %b %y",
        "%Y%m%d",
    ];
    const WHOLE: [&str; 3] = ["%a %b %d %H:%M:%S %Y", "%a %b %d %H:%M:%S UTC %Y", "%Y%m%dT%H%M%S"];
    if let Some(unordered) = Unordered::of(text) {
        return with_clock(unordered.date(order)?, unordered.rest);
    }
    if has_miscounted_digits(text) {
        return None;
    }
    let spelt = DATES.iter().find_map(|format| {
        let (fields, used) = BrokenDownTime::parse_prefix(format, text).ok()?;
        with_clock(fields.to_date().ok().filter(|date| date.year() >= 1000)?, text.get(used..)?)
    });
    spelt.or_else(|| {
        WHOLE.iter().find_map(|format| {
            let (fields, used) = BrokenDownTime::parse_prefix(format, text).ok()?;
            let offset = offset_of(text.get(used..)?)?.or(format.contains("UTC").then_some(Offset::UTC));
            Some((fields.to_datetime().ok().filter(|stamp| stamp.year() >= 1000)?, offset))
        })
    })
}

/// With a digit missing from `20240313T220500`, the fields would shift and still make a date.
fn has_miscounted_digits(text: &str) -> bool {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    match digits(text) {
        5..8 => true,
        8 => text[8..].strip_prefix(['T', 't']).is_some_and(|clock| {
            let count = digits(clock);
            count != 6 && !(count <= 2 && clock[count..].starts_with(':'))
        }),
        _ => false,
    }
}

fn with_clock(date: Date, rest: &str) -> Option<Stamp> {
    if let Some((time, _, offset)) = clock_of(rest) {
        return Some((date.to_datetime(time), offset));
    }
    // ISO 8601 may call the end of a day 24:00.
    let (lead, after) = rest.split_once("24:00").filter(|(lead, _)| !lead.contains(|c: char| c.is_ascii_digit()))?;
    let (_, _, offset) = clock_of(&format!("{lead}00:00{after}")).filter(|(time, ..)| *time == Time::midnight())?;
    Some((date.tomorrow().ok()?.to_datetime(Time::midnight()), offset))
}

/// What follows a date: the time of day, the format that read it, and the offset.
fn clock_of(text: &str) -> Option<(Time, &'static str, Option<Offset>)> {
    const CLOCKS: [&str; 6] = ["%H:%M:%S", "%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p", "%I %p"];
    let clock = text.trim_start_matches([' ', 'T', 't', ',', '_', ':', '\u{a0}']);
    if clock.is_empty() {
        return Some((Time::midnight(), "", None));
    }
    if clock.len() == text.len() {
        return None;
    }
    let plain;
    let clock = if clock.contains([',', '\u{a0}', '\u{202f}']) {
        plain = clock.replace(',', ".").replace(['\u{a0}', '\u{202f}'], " ");
        &plain
    } else {
        clock
    };
    CLOCKS.iter().find_map(|&format| {
        let (fields, used) = BrokenDownTime::parse_prefix(format, clock).ok()?;
        Some((fields.to_time().ok()?, format, offset_of(clock.get(used..)?)?))
    })
}

/// `Some(None)` for no offset. Names such as CST are refused, since each means several zones.
fn offset_of(text: &str) -> Option<Option<Offset>> {
    let text = without_zone_name(text.trim());
    if text.is_empty() {
        return Some(None);
    }
    let is_utc = |name: &&str| text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    let numeric = ["UTC", "GMT", "Z"].into_iter().find(is_utc).map_or(text, |name| &text[name.len()..]);
    if numeric.is_empty() {
        return Some(Some(Offset::UTC));
    }
    ["%:z", "%z", "%:::z"].iter().find_map(|format| BrokenDownTime::parse(format, numeric).ok()?.offset()).map(Some)
}

/// After the offset, Go writes the zone's letters and perhaps a monotonic clock, and JavaScript its name in brackets.
fn without_zone_name(text: &str) -> &str {
    let text = text.split_once(" m=").map_or(text, |(before, _)| before);
    let Some((offset, name)) = text.split_once(' ').filter(|(offset, _)| offset.contains(['+', '-'])) else {
        return text;
    };
    let has_letters = (3..=5).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    let repeats_offset = name.len() >= 3 && offset.starts_with(name);
    if has_letters || repeats_offset || (name.starts_with('(') && name.ends_with(')')) { offset } else { text }
}

#[derive(Debug, Default)]
pub struct OrderEvidence {
    /// For each order, the first date that rules it out.
    against: [Witness; 3],
    /// For each pair of orders, the first date that they read differently.
    differing: [[Witness; 3]; 3],
}

impl OrderEvidence {
    pub fn observe(&mut self, text: &str, place: impl Fn() -> Place) {
        let Some(unordered) = Unordered::of(text) else { return };
        let dates = ORDERS.map(|order| unordered.date(order));
        if dates == [None; 3] {
            return;
        }
        let witness = || (place(), text.to_owned());
        for (order, date) in dates.iter().enumerate() {
            if date.is_none() {
                self.against[order].get_or_insert_with(witness);
            }
            // Nobody who writes dots puts the month first.
            for other in (0..order).filter(|&other| dates[other] != *date && unordered.mark != '.') {
                self.differing[other][order].get_or_insert_with(witness);
            }
        }
    }

    pub fn decide(&self) -> Result<DateOrder> {
        let possible: Vec<DateOrder> =
            ORDERS.into_iter().filter(|&order| self.against[order as usize].is_none()).collect();
        let Some(&order) = possible.first() else {
            let [(place, text), (other_place, other)] =
                [0, 1].map(|order| self.against[order].clone().unwrap_or_default());
            return Err(error!(
                "`{}` cannot have the day first, but `{}` ({other_place}) cannot have the month first; correct the \
                 file or give `time_format`",
                words::shorten(&text),
                words::shorten(&other)
            )
            .at_row(place));
        };
        let doubt = possible[1..].iter().find_map(|&other| self.differing[order as usize][other as usize].as_ref());
        let Some((place, text)) = doubt else { return Ok(order) };
        let choice = |&order: &DateOrder| {
            Unordered::of(text).map(|date| format!("`time_format: \"{}\"` ({})", date.time_format(order), order.name()))
        };
        let choices: Vec<String> = possible.iter().filter_map(choice).collect();
        Err(error!(
            "day and month cannot be told apart in `{}` or in any other date; give {}",
            words::shorten(text),
            choices.join(" or ")
        )
        .at_row(place.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_of_day_is_read_as_jiff_reads_it() {
        for (at, byte) in (0..8).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            for mut clock in [*b"00:00:00", *b"19:34:07", *b"23:59:59"] {
                clock[at] = byte;
                let time = Time::strptime("%H:%M:%S", clock).ok().filter(|time| time.to_string().as_bytes() == clock);
                let expected = time.map(|time| time.duration_since(Time::midnight()).as_secs_f64());
                assert_eq!(seconds_of_day(clock), expected, "{clock:?}");
            }
        }
    }

    #[test]
    fn reads_the_usual_spellings() {
        let expected = jiff::civil::datetime(2024, 3, 13, 22, 5, 0, 0);
        for text in [
            "2024-03-13 22:05",
            "2024-03-13T22:05:00.000",
            "2024/3/13 22:05:00",
            "13.03.2024 22:05",
            "13/03/24, 22:05",
            "13 Mar 2024 10:05 PM",
            "13-MAR-2024 22:05",
            "13-Mar-24 22:05",
            "13/Mar/24 10:05 PM",
            "March 13, 2024 10:05:00 pm",
            "Wed Mar 13 22:05:00 2024",
            "20240313T220500",
            "2024-03-13 22:05:00,000",
            "13/03/2024 10:05\u{202f}PM",
        ] {
            assert_eq!(parse(text, DateOrder::Dmy), Some((expected, None)), "{text}");
        }
    }

    #[test]
    fn the_quick_reader_agrees_with_the_general_one_whatever_byte_is_changed() {
        for text in ["2024-02-29T23:59:59", "1999-12-31 00:00:00.123456789Z", "2024-03-13T22:05:00.5-03:30"] {
            assert!(parse_iso(text).is_some(), "{text}");
            for (at, other) in (0..text.len()).flat_map(|at| "0123569 T:+-.Zx".chars().map(move |other| (at, other))) {
                let changed = format!("{}{other}{}", &text[..at], &text[at + 1..]);
                let quick = parse_iso(&changed);
                assert!(quick.is_none() || quick == parse(&changed, DateOrder::Dmy), "{changed}");
            }
        }
    }

    #[test]
    fn reads_offsets() {
        let offset = |suffix: &str| {
            parse(&format!("2024-03-13 10:00:00{suffix}"), DateOrder::Dmy)
                .map(|(_, offset)| offset.map(Offset::seconds))
        };
        assert_eq!(["Z", " UTC", "+00"].map(offset), [Some(Some(0)); 3]);
        assert_eq!(["+05:30", " +0530", " GMT+05:30"].map(offset), [Some(Some(19_800)); 3]);
        assert_eq!(offset(" CST"), None);
        let named = [" -0300 -03", " -0300 BRT", " -0300 BRT m=+0.004", " GMT-0300 (Brasilia Standard Time)"];
        assert_eq!(named.map(offset), [Some(Some(-10_800)); 4]);
    }

    #[test]
    fn the_end_of_a_day_is_the_start_of_the_next() {
        let next = Some((jiff::civil::datetime(2025, 1, 1, 0, 0, 0, 0), None));
        for text in ["2024-12-31T24:00:00", "2024-12-31 24:00", "31/12/2024 24:00:00.000"] {
            assert_eq!(parse(text, DateOrder::Dmy), next, "{text}");
        }
        assert!(!looks_like_date("2024-12-31 24:00:01") && !looks_like_date("2024-12-31 24:30"));
    }

    #[test]
    fn midnight_and_noon_on_a_twelve_hour_clock() {
        let hour = |clock: &str| parse(&format!("2024-03-13 {clock}"), DateOrder::Dmy).map(|(stamp, _)| stamp.hour());
        assert_eq!(["12:30 AM", "12:30 PM", "1:30 PM"].map(hour), [Some(0), Some(12), Some(13)]);
    }

    #[test]
    fn refuses_dates_that_lack_a_digit() {
        for text in ["2024013T220500", "20240313T22050", "2024111 10:00", "Wed Mar 13 22:05:00 24"] {
            assert!(!looks_like_date(text), "{text}");
        }
        assert!(looks_like_date("20240313T22:05") && looks_like_date("20240313 22:05"));
    }

    #[test]
    fn refuses_impossible_dates() {
        for text in ["2024-02-30", "31/04/2024", "2024-03-13 25:00", "2024-03-1310:00", "soon", "5-Apr", "10:00"] {
            assert!(!looks_like_date(text), "{text}");
        }
    }
}
