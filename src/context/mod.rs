//! Errors, warnings, progress and cancellation, which every layer reports through.

mod error;
mod error_kind;
pub mod interrupt;
pub mod panics;
mod place;
pub mod progress;
pub mod warnings;
pub mod words;

pub use error::{Error, Result};
pub(crate) use error::{Excerpt, bail, ensure, error};
pub use error_kind::ErrorKind;
pub use place::Place;
pub use warnings::warn;
