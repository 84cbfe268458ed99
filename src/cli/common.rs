//! The flags that every command takes.

use std::path::PathBuf;

use clap::{Args, value_parser};

#[derive(Debug, Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// The seed of every random draw [default: 1]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u64).range(..=i64::MAX as u64))]
    pub seed: Option<u64>,
    /// How many threads to use, which changes no result [default: all cores, or those that Slurm granted]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The folder for the report and results [default: a new one under runs/]
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Also write each table as LaTeX and each figure as PDF, in the run's folder
    #[arg(long, global = true)]
    pub paper: bool,
    /// Print only warnings, errors and the final result
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

pub fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().into(), value.into()))
}
