//! The Rhai engine, its bindings, help and diagnostics.

mod argument;
mod assist;
mod bindings;
mod call;
mod callback;
mod captured;
mod convert;
mod copies;
mod diagnostics;
pub mod embedded;
mod engine;
mod fault;
mod file;
mod function;
pub mod help;
mod language;
mod lint;
mod lookup_places;
mod modules;
mod option;
mod outline;
mod own_calls;
mod receivers;
mod session;
mod sources;
mod task;
pub mod tokens;
mod transcript;

pub use convert::code;
pub use file::Script;
pub use session::{Session, Setup};

pub use transcript::{Outcome, Transcript};

/// Rhai recurses on the machine's stack, so every thread that runs a script needs a deep one.
pub const STACK_SIZE: usize = 64 << 20;
