use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value as Json;

use super::{Mask, Record, Table, Unit, Vector, readable};
use crate::context::words;

pub type Text = Arc<str>;

const USUAL_ITEMS: usize = 12;

/// A value of a higher layer (a distribution, a trace) that tables and results can hold.
pub trait Object: Any + Debug + Send + Sync {
    /// One line for people.
    fn describe(&self) -> String;

    /// The plain data that stands for it in JSON.
    fn contents(&self) -> Value;
}

/// Anything that a script can give, show, record or keep in a table's cell. It is cheap to clone.
///
/// It serializes as `availab eval --json` writes it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Value {
    /// What a script writes as `()`.
    Missing,
    /// True or false.
    Flag(bool),
    /// A number, and what it measures.
    Number(f64, Unit),
    /// Text.
    Text(Text),
    /// Numbers with one unit.
    Vector(Vector),
    /// Flags, as comparisons of vectors give.
    Mask(Mask),
    /// A script's array.
    List(Arc<[Value]>),
    /// A script's map, or the result of a fit, a test or a summary.
    Record(Record),
    /// A table.
    Table(Table),
    /// A trace, a distribution, a figure or another of availab's own types, which `as_trace` and its kin read.
    #[doc(hidden)]
    Object(Arc<dyn Object>),
}

impl Value {
    pub(crate) fn object(object: impl Object) -> Self {
        Self::Object(Arc::new(object))
    }

    pub(crate) fn count(n: usize) -> Self {
        Self::Number(n as f64, Unit::Count)
    }

    /// A number, or `Missing` for NaN.
    pub(crate) fn measured(x: f64, unit: Unit) -> Self {
        if x.is_nan() { Self::Missing } else { Self::Number(x, unit) }
    }

    pub(crate) fn seconds(x: f64) -> Self {
        Self::measured(x, Unit::Seconds)
    }

    pub(crate) fn as_object<T: Object>(&self) -> Option<&T> {
        match self {
            Self::Object(object) => (object.as_ref() as &dyn Any).downcast_ref(),
            _ => None,
        }
    }

    /// One line, with long sequences cut.
    pub(crate) fn brief(&self) -> String {
        self.cut_to(USUAL_ITEMS)
    }

    /// The same with as many of a sequence's items as fit, but at least one.
    pub(crate) fn brief_within(&self, width: usize) -> String {
        let mut ever_shorter = (2..=USUAL_ITEMS).rev().map(|items| self.cut_to(items));
        ever_shorter.find(|text| text.chars().count() <= width).unwrap_or_else(|| self.cut_to(1))
    }

    fn cut_to(&self, items_shown: usize) -> String {
        match self {
            Self::Missing => readable::MISSING.into(),
            Self::Flag(flag) => flag.to_string(),
            Self::Number(x, unit) => readable::quantity(*x, *unit),
            Self::Text(text) => text.to_string(),
            Self::Vector(xs) => sequence(items_shown, xs.iter().map(|&x| Self::Number(x, xs.unit).as_item())),
            Self::Mask(flags) => sequence(items_shown, flags.iter().map(bool::to_string)),
            Self::List(items) => sequence(items_shown, items.iter().map(Self::as_item)),
            Self::Record(record) => {
                let fields = record.iter().map(|(name, value)| match value {
                    Self::Record(_) => format!("{name}: ({})", value.brief()),
                    Self::Vector(xs) => format!(
                        "{name}: {}",
                        sequence(items_shown, xs.iter().map(|&x| readable::quantity(x, xs.unit).replace(',', "")))
                    ),
                    _ => format!("{name}: {}", value.brief()),
                });
                fields.collect::<Vec<_>>().join(", ")
            }
            Self::Table(table) => {
                format!("table of {} ({})", words::count(table.len(), "row"), words::list(table.names()))
            }
            Self::Object(object) => object.describe(),
        }
    }

    /// Between commas, text needs quotes and numbers can have no commas of their own.
    fn as_item(&self) -> String {
        match self {
            Self::Number(x, Unit::Plain) => readable::significant(*x, 6).replace(',', ""),
            Self::Number(..) => self.brief().replace(',', ""),
            Self::Text(text) => format!("{text:?}"),
            Self::Record(_) => format!("({})", self.brief()),
            _ => self.brief(),
        }
    }

    /// The value as a name or a cell of a data file: every digit, and nothing for a missing value.
    pub(crate) fn plain_text(&self) -> String {
        match self {
            Self::Missing => String::new(),
            Self::Number(x, _) if x.is_nan() => String::new(),
            Self::Number(x, _) if *x != 0.0 && !(1e-5..1e16).contains(&x.abs()) => format!("{x:e}"),
            Self::Number(x, _) => x.to_string(),
            Self::Flag(_) | Self::Text(_) => self.brief(),
            _ => serde_json::to_string(self).unwrap_or_default(),
        }
    }
}

fn sequence(most: usize, items: impl ExactSizeIterator<Item = String>) -> String {
    let length = items.len();
    let shown = items.take(most).collect::<Vec<_>>().join(", ");
    if length > most {
        format!("[{shown}, … {} in all]", readable::number(length as f64))
    } else {
        format!("[{shown}]")
    }
}

/// JSON has no NaN or infinity; `serde_json` writes them as `null`.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Missing => out.serialize_none(),
            Self::Flag(flag) => out.serialize_bool(*flag),
            Self::Number(x, unit) if unit.is_whole() && x.fract() == 0.0 && x.abs() < 9e18 => {
                out.serialize_i64(*x as i64)
            }
            Self::Number(x, _) => out.serialize_f64(*x),
            Self::Text(text) => out.serialize_str(text),
            Self::Vector(xs) => out.collect_seq(xs.iter().map(|&x| Self::Number(x, xs.unit))),
            Self::Mask(flags) => out.collect_seq(flags.iter()),
            Self::List(items) => out.collect_seq(items.iter()),
            Self::Record(record) => {
                let mut map = out.serialize_map(None)?;
                record.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
                map.end()
            }
            Self::Table(table) => out.collect_seq((0..table.len()).map(|row| TableRow(table, row))),
            Self::Object(object) => object.contents().serialize(out),
        }
    }
}

/// It is written as a record is, without being made into one.
struct TableRow<'a>(&'a Table, usize);

impl Serialize for TableRow<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.columns().map(|(name, column)| (name, column.get(self.1))))
    }
}

impl Value {
    /// A table comes back as a list of records, and no number has a unit.
    pub(crate) fn from_json(json: &Json) -> Self {
        match json {
            Json::Null => Self::Missing,
            Json::Bool(flag) => Self::Flag(*flag),
            Json::Number(x) => {
                Self::Number(x.as_f64().unwrap_or(f64::NAN), if x.is_f64() { Unit::Plain } else { Unit::Integer })
            }
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::List(items.iter().map(Self::from_json).collect()),
            Json::Object(fields) => {
                Self::Record(fields.iter().map(|(name, value)| (name.as_str(), Self::from_json(value))).collect())
            }
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $make:expr),+ $(,)?) => {
        $(impl From<$source> for Value {
            fn from(source: $source) -> Self {
                $make(source)
            }
        })+
    };
}

value_from! {
    bool => Self::Flag,
    f64 => |x| Self::Number(x, Unit::Plain),
    &str => |text: &str| Self::Text(text.into()),
    String => |text: String| Self::Text(text.into()),
    Text => Self::Text,
    Vector => Self::Vector,
    Mask => Self::Mask,
    Vec<Value> => |items: Vec<Value>| Self::List(items.into()),
    Record => Self::Record,
    Table => Self::Table,
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Missing, Into::into)
    }
}
