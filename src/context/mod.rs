//! Errors, warnings, progress and cancellation, which every layer reports through.

mod error;
pub mod interrupt;
pub mod progress;
pub mod warnings;
pub mod words;

pub use error::{Error, Result};
pub(crate) use error::{bail, ensure, error};
pub use warnings::warn;
