//! Plots, terminal and HTML output, and the run folder.

mod claim;
mod document;
mod fonts;
mod html;
pub mod plot;
mod run_folder;
pub mod text;

pub use claim::{Basis, Claim};
pub use document::{Event, Parameter, Report, Shown};
pub use run_folder::RunFolder;
