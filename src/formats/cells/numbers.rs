//! Numbers as spreadsheets spell them. The decimal mark is decided over a whole column.

use crate::context::{Place, Result, error, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    pub const NAMES: [(&'static str, Self); 2] = [(".", Self::Point), (",", Self::Comma)];

    /// A finite number, with its thousands grouped in threes or not at all.
    pub fn parse(self, text: &str) -> Option<f64> {
        let (mark, other_mark) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        if let Some(number) = plain(text).filter(|_| self == Self::Point || !text.contains('.')) {
            return Some(number);
        }
        let (sign, unsigned) = match text.strip_prefix(['-', '−']) {
            Some(unsigned) => ("-", unsigned),
            None => ("", text.strip_prefix('+').unwrap_or(text)),
        };
        let (whole, fraction) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
        let groups: Vec<&str> = whole.split([other_mark, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
        let in_threes = (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        if unsigned.is_empty() || (groups.len() > 1 && !in_threes) {
            return None;
        }
        let digits = groups.concat();
        plain(&if fraction.is_empty() { format!("{sign}{digits}") } else { format!("{sign}{digits}.{fraction}") })
    }
}

/// Up to 18 digits and nothing else. Unix times are most of a log, so their last eight digits are read at once.
#[inline(always)]
pub fn digits(text: &[u8]) -> Option<i64> {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let one_by_one = |digits: &[u8]| {
        digits.iter().try_fold(0, |number, digit| digit.is_ascii_digit().then(|| 10 * number + i64::from(digit - b'0')))
    };
    let bytes = Some(text).filter(|bytes| (1..=18).contains(&bytes.len()))?;
    let Some((leading, &last)) = bytes.split_last_chunk::<8>() else { return one_by_one(bytes) };
    let ones = u64::from_le_bytes(last).wrapping_sub(u64::from(b'0') * EACH_BYTE);
    if (ones | ones.wrapping_add((128 - 10) * EACH_BYTE)) & (128 * EACH_BYTE) != 0 {
        return None;
    }
    let pairs = (10 * ones + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (100 * pairs + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(100_000_000 * one_by_one(leading)? + ((10_000 * fours + (fours >> 32)) & 0xffff_ffff) as i64)
}

/// A finite number as a program writes it.
pub fn plain(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn is_number(text: &str) -> bool {
    Decimal::Point.parse(text).or_else(|| Decimal::Comma.parse(text)).is_some()
}

/// The number in `3%` or `3,5 %`.
pub fn percentage(text: &str) -> Option<&str> {
    text.strip_suffix('%').map(str::trim_end).filter(|number| is_number(number))
}

pub fn is_missing(text: &str) -> bool {
    text.len() <= 4
        && ["", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-"]
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word))
}

/// Where a cell was found, and its text.
pub type Witness = Option<(Place, String)>;

#[derive(Debug, Clone, Default)]
pub struct DecimalEvidence {
    only_point: Witness,
    only_comma: Witness,
    either: Witness,
}

impl DecimalEvidence {
    /// `1.234` counts as doubtful only where semicolons suggest a locale with decimal commas.
    pub fn observe(&mut self, text: &str, semicolons: bool, place: impl FnOnce() -> Place) {
        if !text.contains([',', '.']) || (self.only_point.is_some() && plain(text).is_some() && !semicolons) {
            return;
        }
        let witness = match (Decimal::Point.parse(text), Decimal::Comma.parse(text)) {
            (Some(_), None) => &mut self.only_point,
            (None, Some(_)) => &mut self.only_comma,
            (Some(_), Some(_)) if semicolons || text.contains(',') => &mut self.either,
            _ => return,
        };
        witness.get_or_insert_with(|| (place(), words::shorten(text)));
    }

    /// The mark that these cells prove, if they prove one.
    pub fn proven(&self) -> Option<Decimal> {
        match (&self.only_point, &self.only_comma) {
            (Some(_), None) => Some(Decimal::Point),
            (None, Some(_)) => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// `elsewhere` is what the rest of the file proves.
    pub fn decide(&self, elsewhere: Option<Decimal>) -> Result<Decimal> {
        if let (Some((point_place, point)), Some((comma_place, comma))) = (&self.only_point, &self.only_comma) {
            return Err(error!(
                "`{comma}` has a decimal comma, but `{point}` ({point_place}) has a decimal point; give `decimal: \
                 \".\"` or `decimal: \",\"`"
            )
            .at_row(comma_place.clone()));
        }
        match (self.proven(), &self.either, elsewhere) {
            (Some(decimal), ..) | (None, Some(_), Some(decimal)) => Ok(decimal),
            (None, Some((place, text)), None) => Err(error!(
                "the mark in `{text}` could be a decimal mark or a thousands separator; give `decimal: \".\"` or \
                 `decimal: \",\"`"
            )
            .at_row(place.clone())),
            (None, None, _) => Ok(Decimal::Point),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_spelling() {
        let point = ["1234.5", "1,234.5", "1 234.5", "1'234.5", "1.2345e3", "+1234.50"];
        assert_eq!(point.map(|text| Decimal::Point.parse(text)), [Some(1234.5); 6]);
        let comma = ["1234,5", "1.234,5", "1\u{a0}234,5", "1,2345E+03"];
        assert_eq!(comma.map(|text| Decimal::Comma.parse(text)), [Some(1234.5); 4]);
        assert_eq!(Decimal::Point.parse("−3"), Some(-3.0));
    }

    #[test]
    fn refuses_what_is_no_number() {
        for text in ["", "-", "12,34.5", "10.0.0.1", "1 2", "inf", "nan", "1e999", "--1", "2024-01-01", "13.03.2024"] {
            assert!(!is_number(text), "{text}");
        }
    }

    #[test]
    fn digits_are_read_as_the_standard_library_reads_them() {
        for (length, other) in (1..=18).flat_map(|length| "09/:.- e\u{7f}é".chars().map(move |other| (length, other)))
        {
            let whole = &"998765432101234599"[..length];
            for text in (0..length).map(|at| format!("{}{other}{}", &whole[..at], &whole[at + 1..])) {
                assert_eq!(digits(text.as_bytes()), text.parse().ok().filter(|_| other.is_ascii_digit()), "{text}");
            }
        }
    }
}
