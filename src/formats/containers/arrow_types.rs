//! What Parquet cannot say of a column of whole numbers, and pandas and Polars store beside it in an Arrow schema.

use std::collections::HashMap;

use base64::Engine;
use parquet::file::metadata::FileMetaData;
use polars_arrow_format::ipc::planus::{self, ReadAsRoot};
use polars_arrow_format::ipc::{FieldRef, MessageHeaderRef, MessageRef, TimeUnit, TypeRef};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    /// A length of time, in units of this many decimal places of a second.
    Duration(i32),
    /// The number of one of pandas' periods, which is no time.
    Period,
}

/// By the dotted name of the column.
pub fn meanings(file: &FileMetaData) -> Result<HashMap<String, Meaning>, Box<dyn std::error::Error>> {
    const FRAME: usize = 8;
    let mut found = HashMap::new();
    let mut pairs = file.key_value_metadata().into_iter().flatten();
    let Some(encoded) = pairs.find(|pair| pair.key == "ARROW:schema").and_then(|pair| pair.value.as_ref()) else {
        return Ok(found);
    };
    let bytes = base64::engine::general_purpose::STANDARD.decode(encoded)?;
    let message = MessageRef::read_as_root(bytes.strip_prefix(&[0xff; 4]).and(bytes.get(FRAME..)).unwrap_or(&bytes))?;
    if let Some(MessageHeaderRef::Schema(schema)) = message.header()? {
        // Offsets may lead in a circle, so no more fields are visited than the bytes could hold.
        let mut pending: Vec<(String, planus::Result<FieldRef>)> =
            schema.fields()?.into_iter().flatten().map(|field| (String::new(), field)).collect();
        for _ in 0..bytes.len() / FRAME {
            let Some((parent, field)) = pending.pop() else { break };
            let field = field?;
            let name = parent + field.name()?.unwrap_or_default();
            found.extend(meaning(field)?.map(|meaning| (name.clone(), meaning)));
            pending.extend(
                field
                    .children()?
                    .into_iter()
                    .flatten()
                    .take(bytes.len().saturating_sub(pending.len()))
                    .map(|child| (format!("{name}."), child)),
            );
        }
    }
    Ok(found)
}

fn meaning(field: FieldRef) -> planus::Result<Option<Meaning>> {
    for pair in field.custom_metadata()?.into_iter().flatten() {
        if pair?.value()? == Some("pandas.period") {
            return Ok(Some(Meaning::Period));
        }
    }
    let Some(TypeRef::Duration(duration)) = field.type_()? else { return Ok(None) };
    Ok(Some(Meaning::Duration(match duration.unit()? {
        TimeUnit::Second => 0,
        TimeUnit::Millisecond => 3,
        TimeUnit::Microsecond => 6,
        TimeUnit::Nanosecond => 9,
    })))
}
