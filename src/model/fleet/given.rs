//! Reading the fields of a model, as a script or a file gives them.

use crate::context::{Result, bail, error, words};
use crate::data::{Record, Table, Text, Value};

/// What a number must be, and that in words.
pub type Rule = (fn(f64) -> bool, &'static str);

pub const FINITE: Rule = (f64::is_finite, "a finite number");
pub const NOT_NEGATIVE: Rule = (|x| x.is_finite() && x >= 0.0, "a finite number of at least 0");
pub const POSITIVE: Rule = (|x| x.is_finite() && x > 0.0, "a finite number above 0");
pub const SHARE: Rule = (|x| (0.0..=1.0).contains(&x), "a share from 0 to 1");
pub const WHOLE: Rule = (|x| x >= 1.0 && x.fract() == 0.0, "a whole number of at least 1");

/// Fields from a script or a file. One that is missing counts as left out.
pub struct Given(Record);

impl Given {
    pub fn among(fields: &Record, known: &[&str]) -> Result<Self> {
        match fields.names().find(|name| !known.contains(name)) {
            Some(stray) => bail!("{}", words::unknown("field", stray, known.iter().copied())),
            None => Ok(Self(fields.clone())),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| !matches!(value, Value::Missing))
    }

    fn checked(name: &str, value: &Value, (holds, wanted): Rule) -> Result<f64> {
        match *value {
            Value::Number(x, _) if holds(x) => Ok(x),
            _ => bail!("`{name}` must be {wanted}, not {}", words::shorten(&value.brief())),
        }
    }

    pub fn number(&self, name: &str, default: Option<f64>, rule: Rule) -> Result<f64> {
        self.get(name).map_or_else(
            || default.ok_or_else(|| error!("`{name}` is missing")),
            |value| Self::checked(name, value, rule),
        )
    }

    pub fn numbers(&self, name: &str, rule: Rule) -> Result<Vec<f64>> {
        match self.get(name) {
            Some(Value::Vector(values)) => values.iter().map(|&x| Self::checked(name, &x.into(), rule)).collect(),
            Some(Value::List(values)) => values.iter().map(|value| Self::checked(name, value, rule)).collect(),
            other => other.into_iter().map(|value| Self::checked(name, value, rule)).collect(),
        }
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        match self.get(name) {
            None => Ok(default),
            Some(&Value::Flag(flag)) => Ok(flag),
            Some(other) => bail!("`{name}` must be true or false, not {}", words::shorten(&other.brief())),
        }
    }

    pub fn text(&self, name: &str) -> Result<Option<Text>> {
        match self.get(name) {
            None => Ok(None),
            Some(word @ (Value::Text(_) | Value::Number(..) | Value::Flag(_))) => Ok(Some(word.plain_text().into())),
            Some(other) => bail!("`{name}` must be text or a number, not {}", words::shorten(&other.brief())),
        }
    }

    pub fn inner(&self, name: &str, known: &[&str]) -> Result<Option<Self>> {
        match self.get(name) {
            None => Ok(None),
            Some(Value::Record(fields)) => Self::among(fields, known).map(Some),
            Some(other) => bail!("`{name}` must be a map, not {}", words::shorten(&other.brief())),
        }
    }

    pub fn table(&self, name: &str) -> Result<Table> {
        let wrong = || error!("`{name}` must be a table or an array of maps");
        let row = |row: &Value| if let Value::Record(row) = row { Ok(row.clone()) } else { Err(wrong()) };
        match self.get(name) {
            None => Ok(Table::default()),
            Some(Value::Table(table)) => Ok(table.clone()),
            Some(Value::List(rows)) => Ok(Table::from_rows(&rows.iter().map(row).collect::<Result<Vec<_>>>()?)),
            Some(_) => Err(wrong()),
        }
    }

    pub fn each<T>(&self, name: &str, known: &[&str], read: impl Fn(&Self) -> Result<T>) -> Result<Vec<T>> {
        let table = self.table(name)?;
        let of_row = |row| Self::among(&table.row(row), known).and_then(|given| read(&given));
        (0..table.len())
            .map(|row| of_row(row).map_err(|fault| fault.at(format_args!("row {row} of `{name}`"))))
            .collect()
    }
}
