use std::cmp::Ordering;
use std::sync::Arc;

use super::{Mask, Text, Unit, Value, Vector};

#[derive(Debug, Clone)]
pub enum Column {
    Numbers(Vector),
    Flags(Mask),
    Texts(Arc<[Text]>),
    /// Distributions, lists, or cells of more than one type.
    Mixed(Arc<[Value]>),
}

impl Column {
    pub fn numbers(values: impl IntoIterator<Item = f64>, unit: Unit) -> Self {
        Self::Numbers(Vector::new(values.into_iter().collect(), unit))
    }

    pub fn texts<T: Into<Text>>(texts: impl IntoIterator<Item = T>) -> Self {
        Self::Texts(texts.into_iter().map(Into::into).collect())
    }

    /// The narrowest column that holds these cells.
    pub fn from_values(cells: Vec<Value>) -> Self {
        fn all<T, C: FromIterator<T>>(cells: &[Value], read: impl Fn(&Value) -> Option<T>) -> Option<C> {
            cells.iter().map(read).collect()
        }
        let number = |cell: &Value| match cell {
            Value::Number(x, _) => Some(*x),
            Value::Missing => Some(f64::NAN),
            _ => None,
        };
        if let Some(values) = all(&cells, number) {
            Self::Numbers(Vector::new(values, shared_unit(&cells)))
        } else if let Some(flags) = all(&cells, |cell| if let Value::Flag(flag) = cell { Some(*flag) } else { None }) {
            Self::Flags(flags)
        } else if let Some(texts) =
            all(&cells, |cell| if let Value::Text(text) = cell { Some(text.clone()) } else { None })
        {
            Self::Texts(texts)
        } else {
            Self::Mixed(cells.into())
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(values) => values.len(),
            Self::Flags(flags) => flags.len(),
            Self::Texts(texts) => texts.len(),
            Self::Mixed(cells) => cells.len(),
        }
    }

    pub fn get(&self, row: usize) -> Value {
        match self {
            Self::Numbers(values) => Value::measured(values[row], values.unit),
            Self::Flags(flags) => Value::Flag(flags[row]),
            Self::Texts(texts) => Value::Text(texts[row].clone()),
            Self::Mixed(cells) => cells[row].clone(),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = Value> + '_ {
        (0..self.len()).map(|row| self.get(row))
    }

    /// As a script sees it.
    pub fn into_value(self) -> Value {
        match self {
            Self::Numbers(numbers) => Value::Vector(numbers),
            Self::Flags(flags) => Value::Mask(flags),
            other => Value::List(other.cells().collect()),
        }
    }

    pub fn pick(&self, rows: &[usize]) -> Self {
        match self {
            Self::Numbers(values) => Self::Numbers(values.pick(rows)),
            Self::Flags(flags) => Self::Flags(rows.iter().map(|&i| flags[i]).collect()),
            Self::Texts(texts) => Self::Texts(rows.iter().map(|&i| texts[i].clone()).collect()),
            Self::Mixed(cells) => Self::Mixed(rows.iter().map(|&i| cells[i].clone()).collect()),
        }
    }

    /// Orders two rows. Missing values come last in either direction.
    pub fn compare(&self, a: usize, b: usize, descending: bool) -> Ordering {
        let order = match (self.get(a), self.get(b)) {
            (Value::Missing, Value::Missing) => return Ordering::Equal,
            (Value::Missing, _) => return Ordering::Greater,
            (_, Value::Missing) => return Ordering::Less,
            (Value::Number(x, _), Value::Number(y, _)) => (x + 0.0).total_cmp(&(y + 0.0)),
            (Value::Number(..), _) => Ordering::Less,
            (_, Value::Number(..)) => Ordering::Greater,
            (Value::Text(x), Value::Text(y)) => x.cmp(&y),
            (x, y) => x.plain_text().cmp(&y.plain_text()),
        };
        if descending { order.reverse() } else { order }
    }
}

fn shared_unit(cells: &[Value]) -> Unit {
    let mut units = cells.iter().filter_map(|cell| if let Value::Number(_, unit) = cell { Some(*unit) } else { None });
    let first = units.next().unwrap_or_default();
    if units.all(|unit| unit == first) { first } else { Unit::Plain }
}
