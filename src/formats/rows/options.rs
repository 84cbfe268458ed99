//! What a user can say about a file.

use encoding_rs::Encoding;
use jiff::tz::TimeZone;

use crate::context::{Result, bail, error};
use crate::data::{DAY, HOUR, MINUTE};
use crate::formats::cells::numbers::Decimal;

/// Each unit of numeric times, in seconds.
pub const TIME_UNITS: [(&str, f64); 7] =
    [("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3), ("s", 1.0), ("min", MINUTE), ("h", HOUR), ("d", DAY)];

/// How text is cut into cells. What is `None` is taken from the file.
#[derive(Debug, Clone, Default)]
pub struct TextOptions {
    pub encoding: Option<&'static Encoding>,
    pub separator: Option<u8>,
    pub header: Option<bool>,
    pub skip_lines: Option<usize>,
    pub decimal: Option<Decimal>,
    pub sheet: Option<ColumnRef>,
    /// The dotted path of the array of rows in a JSON document.
    pub records: Option<String>,
    /// For text whose writer takes a quote for any other character.
    pub has_no_quoting: bool,
}

impl TextOptions {
    pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        encoding.ok_or_else(|| {
            error!("`{label}` is not an encoding; examples are \"utf-8\", \"windows-1252\" and \"utf-16le\"")
        })
    }

    pub fn separator_named(text: &str) -> Result<u8> {
        match text.as_bytes() {
            b"tab" | b"\\t" => Ok(b'\t'),
            [byte] if !b"\"\r\n".contains(byte) => Ok(*byte),
            _ => bail!("the separator must be one ASCII character or \"tab\", not {text:?}"),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct TimeOptions {
    /// Seconds per unit of a numeric time.
    pub unit: Option<f64>,
    pub format: Option<String>,
    pub zone: Option<TimeZone>,
}

impl TimeOptions {
    /// The name and the seconds of the unit of numeric times.
    pub fn named_unit(&self) -> (&'static str, f64) {
        TIME_UNITS.into_iter().find(|(_, seconds)| Some(*seconds) == self.unit).unwrap_or(("s", 1.0))
    }

    pub fn zone_name(&self) -> &str {
        self.zone.as_ref().and_then(|zone| zone.iana_name()).unwrap_or("UTC")
    }

    pub fn zone_named(name: &str) -> Result<TimeZone> {
        TimeZone::get(name)
            .map_err(|_| error!("`{name}` is not a time zone; use an IANA name such as \"Europe/Paris\""))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum ColumnRef {
    Name(String),
    Index(usize),
}
