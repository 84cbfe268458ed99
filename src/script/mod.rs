//! The Rhai engine, its bindings, help and diagnostics.

mod argument;
mod bindings;
mod call;
mod callback;
mod convert;
mod diagnostics;
pub mod embedded;
mod engine;
mod function;
pub mod help;
mod language;
mod lint;
mod modules;
mod session;
mod sources;
mod task;

pub use bindings::READ_TRACE_OPTIONS;
pub use diagnostics::Failure;
pub use session::{Script, Session, Setup};
pub use task::Setting;

/// Rhai recurses on the machine's stack, so every thread that runs a script needs a deep one.
pub const STACK_SIZE: usize = 64 << 20;
