//! A fleet model as JSON: `format`, and the fields of `fleet_model`, with each table as an array of rows.

use std::path::Path;

use serde_json::Value as Json;

use super::distribution::distribution;
use super::versioned;
use crate::context::{Result, bail};
use crate::data::{Record, Value};
use crate::model::fleet::FleetModel;

const FORMAT: u64 = 1;

pub fn write_fleet_model(model: &FleetModel, path: &Path) -> Result<()> {
    versioned::write(&model.fields(), FORMAT, path)
}

pub fn read_fleet_model(path: &Path) -> Result<FleetModel> {
    versioned::read(path, FORMAT, |file| {
        let (Some(fields), Some(causes)) = (file.as_object(), file["causes"].as_array()) else {
            bail!(WrongFormat, "a fleet model needs `hosts`, `rates` and `causes`")
        };
        let fields = fields.iter().filter(|(name, _)| *name != "format");
        let fields = Record::from_iter(fields.map(|(name, value)| (name.as_str(), Value::from_json(value))));
        FleetModel::from_fields(&fields.with("causes", causes.iter().map(cause).collect::<Result<Vec<_>>>()?))
    })
}

fn cause(row: &Json) -> Result<Value> {
    Ok(match Value::from_json(row) {
        Value::Record(fields) if row["repair"].is_object() => {
            let repair = distribution(&row["repair"]).map_err(|fault| fault.at("a `repair` in `causes`"))?;
            fields.with("repair", Value::object(repair)).into()
        }
        other => other,
    })
}
