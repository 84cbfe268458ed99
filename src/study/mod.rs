//! Running a study, verifying and comparing what it stored, and sweeping its parameters.

mod conditions;
mod diff;
mod news;
mod run;
mod stored;
pub mod sweep;
mod verdict;
mod verify;

pub use news::{Listener, News};
pub use run::{DEFAULTS, Run, Settings};
pub use verdict::{Comparison, Verdict};
