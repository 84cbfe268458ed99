//! The libraries that read binary files panic on some damage, which is a fault of the input like any other.

use std::fmt::Display;
use std::path::Path;

use crate::context::{Result, error, panics};

pub fn decoding<T, E: Display>(
    path: &Path,
    format: &str,
    work: impl FnOnce() -> std::result::Result<T, E>,
) -> Result<T> {
    let cause = match panics::expecting(work) {
        Some(Ok(value)) => return Ok(value),
        Some(Err(cause)) => cause.to_string().chars().take(200).collect(),
        None => "its parts contradict each other".to_owned(),
    };
    Err(error!("{} is damaged or incomplete as {format}: {cause}", path.display()))
}
