//! The single values inside a nested one, each under a name such as `fits[weibull].aic`.

use std::collections::{BTreeMap, HashSet};

use super::{Unit, Value};

#[derive(Debug, Clone)]
pub struct FlatField {
    pub name: String,
    /// The name with empty brackets, which the items of a sequence share.
    pub kind: String,
    /// One number, text or flag; or a whole sequence that was too long to take apart.
    pub value: Value,
}

/// The unit of each kind of field, which JSON has no room for.
pub type Units = BTreeMap<String, String>;

impl FlatField {
    pub fn is_single(&self) -> bool {
        matches!(self.value, Value::Missing | Value::Flag(_) | Value::Number(..) | Value::Text(_))
    }

    pub fn measured_in(mut self, units: &Units) -> Self {
        if let (Value::Number(_, unit), Some(name)) = (&mut self.value, units.get(&self.kind)) {
            *unit = Unit::NAMES.iter().find(|(known, _)| known == name).map_or(*unit, |(_, unit)| *unit);
        }
        self
    }
}

pub fn flatten(name: &str, value: &Value, most_items: usize) -> Vec<FlatField> {
    let mut found = Vec::new();
    gather(FlatField { name: name.into(), kind: name.into(), value: value.clone() }, most_items, &mut found);
    found
}

fn gather(whole: FlatField, most_items: usize, found: &mut Vec<FlatField>) {
    let items: Vec<Value> = match &whole.value {
        Value::Object(object) => return gather(FlatField { value: object.contents(), ..whole }, most_items, found),
        Value::Record(record) => {
            for (field, value) in record.iter() {
                let [name, kind] = [&whole.name, &whole.kind].map(|start| format!("{start}.{field}"));
                gather(FlatField { name, kind, value: value.clone() }, most_items, found);
            }
            return;
        }
        Value::Vector(xs) if xs.len() <= most_items => xs.iter().map(|&x| Value::Number(x, xs.unit)).collect(),
        Value::Mask(flags) if flags.len() <= most_items => flags.iter().map(|&flag| flag.into()).collect(),
        Value::List(items) if items.len() <= most_items => items.to_vec(),
        Value::Table(table) if table.len() <= most_items => (0..table.len()).map(|row| table.row(row).into()).collect(),
        _ => return found.push(whole),
    };
    let keys = key_fields(&items);
    for (index, item) in items.iter().enumerate() {
        let (label, value) = match item {
            Value::Record(row) if !keys.is_empty() && row.names().count() > keys.len() => {
                let rest = row.iter().filter(|(field, _)| !keys.contains(field));
                (label(item, &keys), Value::Record(rest.map(|(field, value)| (field, value.clone())).collect()))
            }
            _ => (index.to_string(), item.clone()),
        };
        let (name, kind) = (format!("{}[{label}]", whole.name), format!("{}[]", whole.kind));
        gather(FlatField { name, kind, value }, most_items, found);
    }
}

fn text_in<'a>(row: &'a Value, field: &str) -> Option<&'a str> {
    let Value::Record(row) = row else { return None };
    if let Value::Text(text) = row.get(field)? { Some(text) } else { None }
}

fn label(row: &Value, keys: &[&str]) -> String {
    keys.iter().filter_map(|key| text_in(row, key)).collect::<Vec<_>>().join(", ")
}

/// The fewest leading columns of text that tell the rows apart. A ranked table changes its order from run to run,
/// so its rows must go by name.
fn key_fields(rows: &[Value]) -> Vec<&str> {
    let Some(Value::Record(first)) = rows.first() else { return Vec::new() };
    let texts: Vec<&str> = first.names().filter(|field| rows.iter().all(|row| text_in(row, field).is_some())).collect();
    let tells_apart =
        |keys: &&[&str]| rows.iter().map(|row| label(row, keys)).collect::<HashSet<_>>().len() == rows.len();
    (1..=texts.len()).map(|count| &texts[..count]).find(tells_apart).unwrap_or_default().to_vec()
}

pub fn units_of<'a>(values: impl IntoIterator<Item = (&'a str, &'a Value)>) -> Units {
    const MOST_ITEMS: usize = 1000;
    let mut units = BTreeMap::new();
    for flat in values.into_iter().flat_map(|(name, value)| flatten(name, value, MOST_ITEMS)) {
        let (kind, unit) = match flat.value {
            Value::Number(_, unit) => (flat.kind, unit),
            Value::Vector(xs) => (flat.kind + "[]", xs.unit),
            _ => continue,
        };
        let shared = units.entry(kind).or_insert(unit);
        if *shared != unit {
            *shared = Unit::Plain;
        }
    }
    let name_of = |unit| Unit::NAMES.iter().find(|(_, known)| *known == unit && unit != Unit::Plain);
    units.into_iter().filter_map(|(kind, unit)| Some((kind, name_of(unit)?.0.into()))).collect()
}
