use std::sync::Arc;

use super::{Text, Value};

/// Named fields in a fixed order: the result of a fit, a test or a summary.
#[derive(Debug, Clone, Default)]
pub struct Record(Arc<Vec<(Text, Value)>>);

impl Record {
    /// A record with no fields.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field, or replaces the one of that name.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        let fields = Arc::make_mut(&mut self.0);
        match fields.iter_mut().find(|(existing, _)| **existing == *name) {
            Some((_, existing)) => *existing = value.into(),
            None => fields.push((name.into(), value.into())),
        }
        self
    }

    /// The field of this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(field, _)| *field == name).map(|(_, value)| value)
    }

    pub(crate) fn number(&self, name: &str) -> Option<f64> {
        if let Some(&Value::Number(x, _)) = self.get(name) { Some(x) } else { None }
    }

    /// Each field with its name, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_ref(), value))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }
}

/// The names must differ.
impl<N: Into<Text>> FromIterator<(N, Value)> for Record {
    fn from_iter<I: IntoIterator<Item = (N, Value)>>(fields: I) -> Self {
        Self(Arc::new(fields.into_iter().map(|(name, value)| (name.into(), value)).collect()))
    }
}
