//! Where in a JSON document its records are.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

const MOST_NOTED: usize = 100;

/// What lies outside a document's arrays, each with the keys that lead to it.
#[derive(Debug, Default)]
pub struct Outline {
    pub arrays_of_objects: Vec<Vec<String>>,
    pub empty_arrays: Vec<Vec<String>>,
    pub scalars: Vec<(Vec<String>, Value)>,
}

/// Fills an outline, holding none of the arrays' data.
pub struct Search<'a> {
    pub path: Vec<String>,
    pub found: &'a mut Outline,
}

macro_rules! note_scalars {
    ($($method:ident($type:ty)),+) => {
        $(fn $method<E: Error>(self, value: $type) -> Result<bool, E> {
            if self.found.scalars.len() < MOST_NOTED {
                self.found.scalars.push((self.path, value.into()));
            }
            Ok(false)
        })+
    };
}

impl<'de> DeserializeSeed<'de> for Search<'_> {
    /// Whether the value was an object.
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<bool, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    note_scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E: Error>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<bool, A::Error> {
        while let Some(key) = map.next_key()? {
            map.next_value_seed(Search { path: [&self.path[..], &[key]].concat(), found: &mut *self.found })?;
        }
        Ok(true)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<bool, A::Error> {
        let paths = match items.next_element_seed(Search { path: Vec::new(), found: &mut Outline::default() })? {
            Some(true) => Some(&mut self.found.arrays_of_objects),
            Some(false) => None,
            None => Some(&mut self.found.empty_arrays),
        };
        if let Some(paths) = paths.filter(|paths| paths.len() < MOST_NOTED) {
            paths.push(self.path);
        }
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(false)
    }
}

/// Hands over each item of the array at a path. An object at an empty path is itself the one item.
pub struct Stream<'a> {
    pub path: &'a [String],
    /// False ends the reading, with an error that the caller is to ignore.
    pub take: &'a mut dyn FnMut(Value) -> bool,
}

impl Stream<'_> {
    fn give<E: Error>(&mut self, record: Value) -> Result<(), E> {
        if (self.take)(record) { Ok(()) } else { Err(E::custom("stopped")) }
    }
}

impl<'de> DeserializeSeed<'de> for Stream<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Stream<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object, or an array of objects")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let Some((wanted, rest)) = self.path.split_first() else {
            return self.give(serde::Deserialize::deserialize(serde::de::value::MapAccessDeserializer::new(map))?);
        };
        let mut is_found = false;
        while let Some(key) = map.next_key::<String>()? {
            is_found |= key == *wanted;
            if key == *wanted {
                map.next_value_seed(Stream { path: rest, take: &mut *self.take })?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        if is_found { Ok(()) } else { Err(A::Error::custom(format!("there is no key `{wanted}`"))) }
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.give(item)?;
        }
        Ok(())
    }
}

/// The records of a table that is laid out by column or by index, as pandas and R write one. An index that is not a
/// count of the rows becomes a column. `is_column` knows the usual names of columns.
pub fn transposed(document: &Value, is_column: &dyn Fn(&str) -> bool) -> Option<Vec<Value>> {
    let fields = document.as_object().filter(|fields| !fields.is_empty())?;
    let is_count = |key: &String| key.parse::<i64>().is_ok();
    let text = |name: &Value| name.as_str().map_or_else(|| name.to_string(), Into::into);
    let indexed = |index: Option<String>, mut record: Value| {
        if let Some(index) = index.filter(|index| !is_count(index)) {
            record.as_object_mut()?.entry("index").or_insert(index.into());
        }
        Some(record)
    };
    if let (Some(Value::Array(names)), Some(Value::Array(rows))) = (fields.get("columns"), fields.get("data")) {
        let record = |(number, row): (usize, &Value)| {
            let cells = row.as_array().filter(|cells| cells.len() == names.len())?;
            indexed(
                fields.get("index").and_then(|index| index.get(number)).map(text),
                names.iter().map(text).zip(cells.iter().cloned()).collect(),
            )
        };
        return rows.iter().enumerate().map(record).collect();
    }
    let across = |cell: &dyn Fn(&Value) -> Option<Value>| {
        fields.iter().map(|(name, column)| Some((name.clone(), cell(column)?))).collect::<Option<Value>>()
    };
    let names_columns =
        |object: &serde_json::Map<String, Value>| object.keys().filter(|key| is_column(key)).count() > 1;
    match fields.values().next()? {
        Value::Array(first) if fields.values().all(|column| column.as_array().map(Vec::len) == Some(first.len())) => {
            (0..first.len()).map(|row| across(&|column| column.get(row).cloned())).collect()
        }
        Value::Object(first) if first.keys().all(is_count) || names_columns(fields) => {
            let is_even =
                fields.values().all(|column| column.as_object().map(|cells| cells.len()) == Some(first.len()));
            first
                .keys()
                .map(|row| indexed(Some(row.clone()), across(&|column| column.get(row).cloned()).filter(|_| is_even)?))
                .collect()
        }
        Value::Object(first) if fields.keys().all(is_count) || names_columns(first) => fields
            .iter()
            .map(|(key, record)| indexed(Some(key.clone()), Some(record.clone()).filter(Value::is_object)?))
            .collect(),
        _ => None,
    }
}
