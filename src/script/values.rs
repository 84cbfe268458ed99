//! How an embedding program reads and makes values.

use std::fmt;

use crate::data::{Table, Unit, Value, Vector};
use crate::report::plot::Figure;
use crate::script::convert::ToDynamic;
use crate::script::{convert, language};
use crate::stats::Distribution;
use crate::trace::Trace;

impl Value {
    /// A number, whatever its unit. Times are in seconds.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(x, _) = self { Some(*x) } else { None }
    }

    /// True or false.
    pub fn as_flag(&self) -> Option<bool> {
        if let Self::Flag(flag) = self { Some(*flag) } else { None }
    }

    /// Text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The numbers of a vector. A script's array is a [`List`](Self::List), until it is passed to `vector`.
    pub fn as_numbers(&self) -> Option<&[f64]> {
        if let Self::Vector(xs) = self { Some(xs) } else { None }
    }

    /// A table.
    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// A trace.
    pub fn as_trace(&self) -> Option<&Trace> {
        self.as_object()
    }

    /// A probability distribution. A fit serves for the one that it found.
    pub fn as_distribution(&self) -> Option<&Distribution> {
        if let Self::Record(fit) = self { fit.get("dist")?.as_object() } else { self.as_object() }
    }

    /// A figure.
    pub fn as_figure(&self) -> Option<&Figure> {
        self.as_object()
    }

    /// What `value.name` gives in a script: a field of a map, a result, a trace and so on, or a column of a table.
    pub fn get(&self, name: &str) -> Option<Self> {
        match self {
            Self::Record(record) => record.get(name).cloned(),
            _ => convert::to_answer(&language::field(&self.clone().to_dynamic(), name).ok()?).ok(),
        }
    }
}

/// One line for people, with numbers rounded and long sequences cut. Serialize the value for every digit.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.brief())
    }
}

impl From<i32> for Value {
    fn from(whole: i32) -> Self {
        Self::Number(whole.into(), Unit::Integer)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::count(count)
    }
}

impl From<Vec<f64>> for Value {
    fn from(numbers: Vec<f64>) -> Self {
        Vector::from(numbers).into()
    }
}

impl From<Trace> for Value {
    fn from(trace: Trace) -> Self {
        Self::object(trace)
    }
}

impl From<Distribution> for Value {
    fn from(distribution: Distribution) -> Self {
        Self::object(distribution)
    }
}
