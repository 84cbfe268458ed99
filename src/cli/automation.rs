//! The flags for a run that nobody watches.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::console;
use crate::context::{Result, error};
use crate::formats::write_bytes;
use crate::report::Report;
use crate::script::Workbench;

#[derive(Debug, Default, Args)]
pub struct Automation {
    /// Print the results as JSON, and nothing else, on standard output
    #[arg(long, help_heading = HEADING)]
    pub json: bool,
    /// End with exit status 3 if this is true of the run's records, as in 'availability < 0.99'; may be repeated
    #[arg(long, value_name = "CONDITION", help_heading = HEADING)]
    pub fail_if: Vec<String>,
    /// Write the main figures and the checks to a .prom file, for the node exporter's textfile collector
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, value_parser = metrics_file)]
    #[arg(help_heading = HEADING)]
    pub prometheus: Option<PathBuf>,
}

const HEADING: &str = "For scheduled runs";

/// The collector reads no other files, and the ending keeps a slip of the hand from replacing a log.
fn metrics_file(text: &str) -> std::result::Result<PathBuf, String> {
    let path = Some(PathBuf::from(text)).filter(|path| path.extension().is_some_and(|ending| ending == "prom"));
    path.ok_or("the name must end in .prom, or the node exporter will not read the file".into())
}

impl Automation {
    pub fn write_metrics(&self, bench: &Workbench, report: &Report) -> Result<()> {
        let Some(path) = &self.prometheus else { return Ok(()) };
        if report.metrics().next().is_none() {
            console::warning("the study never calls `metric`, so the file has only its checks and the time of the run");
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let text = report.as_prometheus(&name, jiff::Timestamp::now().as_second() as f64)?;
        bench.attempt(|| write_bytes(path, text.as_bytes()))
    }
}

/// What `results.json` holds, and the path of the `report`.
pub fn print_results(report: &Report, page: &Path) -> Result<()> {
    let mut results = serde_json::to_value(report.results()).map_err(|cause| error!("cannot write JSON: {cause}"))?;
    results["report"] = page.display().to_string().into();
    if results.get("checks").is_none() {
        results["checks"] = serde_json::json!([]);
    }
    console::line(&results.to_string())
}
