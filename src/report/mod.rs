//! Plots, terminal and HTML output, the run folder, and what differs between two runs.

mod claim;
pub mod difference;
mod difference_json;
mod difference_text;
mod document;
mod error_text;
mod fonts;
pub mod html;
mod main_changes;
mod metrics;
pub mod plot;
mod replacement;
mod run_folder;
pub mod stored;
pub mod text;

pub use claim::{Basis, Claim};
pub use difference_text::DifferenceStyle;
pub use document::{Event, Parameter, Report, Shown};
pub use metrics::Gauge;
pub use run_folder::{PAGE, RunFolder};
pub use stored::{Origin, ScriptCopy, is_inside};
