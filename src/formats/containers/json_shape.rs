//! Where in a JSON document its records are.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

/// Notes the path of each array of objects that is not inside an array. It holds none of the data.
pub struct Search<'a> {
    pub path: Vec<String>,
    pub found: &'a mut Vec<Vec<String>>,
}

macro_rules! scalars_give {
    ($value:expr; $($method:ident($($type:ty)?)),+) => {
        $(fn $method<E: Error>(self $(, _: $type)?) -> Result<Self::Value, E> {
            Ok($value)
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

    scalars_give!(false; visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<bool, A::Error> {
        while let Some(key) = map.next_key()? {
            map.next_value_seed(Search { path: [&self.path[..], &[key]].concat(), found: &mut *self.found })?;
        }
        Ok(true)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<bool, A::Error> {
        const MOST_FOUND: usize = 100;
        let first = items.next_element_seed(Search { path: Vec::new(), found: &mut Vec::new() })?;
        if first == Some(true) && self.found.len() < MOST_FOUND {
            self.found.push(self.path);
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

/// The records of a document that is laid out by column or by index, as pandas and R write a table.
pub fn transposed(document: &Value) -> Option<Vec<Value>> {
    let fields = document.as_object().filter(|fields| !fields.is_empty())?;
    let is_index = |key: &String| key.parse::<i64>().is_ok();
    if let (Some(Value::Array(names)), Some(Value::Array(rows))) = (fields.get("columns"), fields.get("data")) {
        let name = |name: &Value| name.as_str().map_or_else(|| name.to_string(), Into::into);
        let record = |row: &Value| {
            let cells = row.as_array().filter(|cells| cells.len() == names.len())?;
            Some(names.iter().map(name).zip(cells.iter().cloned()).collect())
        };
        return rows.iter().map(record).collect();
    }
    let record = |cell: &dyn Fn(&Value) -> Option<Value>| {
        fields.iter().map(|(name, column)| Some((name.clone(), cell(column)?))).collect::<Option<Value>>()
    };
    match fields.values().next()? {
        Value::Array(first) if fields.values().all(|column| column.as_array().map(Vec::len) == Some(first.len())) => {
            (0..first.len()).map(|row| record(&|column| column.get(row).cloned())).collect()
        }
        Value::Object(first)
            if first.keys().all(is_index)
                && fields.values().all(|column| column.as_object().map(|cells| cells.len()) == Some(first.len())) =>
        {
            first.keys().map(|row| record(&|column| column.get(row).cloned())).collect()
        }
        Value::Object(_) if fields.keys().all(is_index) => Some(fields.values().cloned().collect()),
        _ => None,
    }
}
