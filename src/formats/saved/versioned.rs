//! Values that users save and load: a JSON object whose `format` is its version.

use std::path::Path;

use serde_json::Value as Json;

use crate::context::{Result, ensure, error};
use crate::data::{Record, Value};
use crate::formats::files::atomic::{extension, write_bytes};
use crate::formats::files::faults::reading;
use crate::formats::files::text_file::TextFile;

pub fn write(fields: &Record, format: u64, path: &Path) -> Result<()> {
    ensure!(extension(path) == "json", "{} would be JSON, so its name must end in .json", path.display());
    let version = [("format", Value::count(format as usize))];
    let file: Record = version.into_iter().chain(fields.iter().map(|(name, value)| (name, value.clone()))).collect();
    let text = serde_json::to_string_pretty(&Value::Record(file)).map_err(|cause| error!("{cause}"))?;
    write_bytes(path, (text + "\n").as_bytes())
}

pub fn read<T>(path: &Path, newest: u64, value: impl Fn(&Json) -> Result<T>) -> Result<T> {
    reading(path, || {
        let text = std::io::BufReader::new(TextFile::new(path, None).open()?);
        let file: Json = serde_json::from_reader(text)
            .map_err(|cause| error!(WrongFormat, "{} is not JSON: {cause}", path.display()))?;
        check_format(&file, newest).and_then(|()| value(&file)).map_err(|fault| fault.at(path.display()))
    })
}

fn check_format(file: &Json, newest: u64) -> Result<()> {
    // A value cut from `results.json` has no version; it has the same fields.
    let format = file.get("format").map_or(Some(newest), Json::as_u64).filter(|&format| format > 0);
    let format = format.ok_or_else(|| error!("its `format` is {}, not a version number", file["format"]))?;
    ensure!(
        format <= newest,
        NewerFormat,
        "it is of format {format}, from a newer availab; this one reads up to format {newest}"
    );
    Ok(())
}
