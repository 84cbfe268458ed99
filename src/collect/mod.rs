//! Live measurement, appended to files that the readers take as they are.

mod exporter;
mod exposition;
mod log_file;
mod measure;
mod monitor;
mod poller;

pub use exporter::Target;
pub use measure::Measure;
pub use monitor::{Monitor, News};
