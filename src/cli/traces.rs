//! The commands that read a trace as their flags say.

use std::path::Path;

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueHint};

use super::automation::Automation;
use super::common::Common;
use super::console::{self, Console};
use super::reader_flags::{ReaderFlags, as_flags};
use super::study::{self, Ending};
use crate::context::{Error, Result, error};
use crate::formats::written_layouts;
use crate::script::{Script, Workbench, code_for};
use crate::study::Settings;

#[derive(Debug, Args)]
pub struct TraceStudy {
    /// A file, a folder, a pattern in quotes, or - for standard input
    #[arg(value_hint = ValueHint::AnyPath)]
    file: String,
    #[arg(hide = true)]
    more_files: Vec<String>,
    /// Change a parameter of the report; `availab run COMMAND --help` lists them
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = super::common::setting)]
    settings: Vec<(String, String)>,
    #[command(flatten)]
    pub automation: Automation,
    #[command(flatten)]
    reader: ReaderFlags,
}

#[derive(Debug, Args)]
pub struct ConvertArguments {
    /// A file, a folder, a pattern in quotes, or - for standard input
    #[arg(value_name = "IN", value_hint = ValueHint::AnyPath)]
    input: String,
    /// A .csv, .csv.gz, .csv.zst, .parquet or .avt file; for fta and simgrid, a folder
    #[arg(value_name = "OUT", value_hint = ValueHint::AnyPath)]
    output: String,
    #[arg(hide = true)]
    more_files: Vec<String>,
    /// The layout to write [default: intervals, which loses nothing; avt for an .avt file]
    #[arg(long = "as", value_name = "LAYOUT", ignore_case = true, value_parser = written_layout_names())]
    written_layout: Option<String>,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reader: ReaderFlags,
}

fn written_layout_names() -> PossibleValuesParser {
    PossibleValuesParser::new(written_layouts().into_iter().map(|(name, _)| name))
}

/// The parameters `input` and `read`.
fn reading(path: &str, more_files: &[String], flags: &ReaderFlags) -> Result<Settings> {
    if path.is_empty() {
        return Err(error!("the file's name is empty").in_usage());
    }
    if !more_files.is_empty() {
        return Err(error!(
            "the input is one path; to read several files, give their folder, or a pattern in quotes such as \
             'logs/*.csv'"
        )
        .in_usage());
    }
    Ok([("input".into(), path.into()), ("read".into(), code_for(&flags.options()?.into()))].into())
}

fn in_flags(fault: Error) -> Error {
    if fault.is_wrong_usage() { fault } else { fault.reworded(as_flags) }
}

/// Runs a built-in study. `of_flags` are the parameters that the command's own flags set.
pub fn run_on_trace(
    bench: &mut Workbench,
    name: &str,
    arguments: &TraceStudy,
    of_flags: Settings,
    common: &Common,
) -> Result<Ending> {
    let mut settings = reading(&arguments.file, &arguments.more_files, &arguments.reader)?;
    if let Some((name, _)) = arguments.settings.iter().find(|(name, _)| settings.contains_key(name)) {
        return Err(error!("`{name}` comes from the file and its flags, so --set cannot change it").in_usage());
    }
    settings.extend(of_flags.into_iter().chain(study::typed(&arguments.settings)));
    let script = bench.study(name)?;
    let ran = study::run(bench, &script, settings, Console::Findings, &arguments.automation, common);
    ran.map(|(_, ending)| ending).map_err(in_flags)
}

pub fn convert(bench: &mut Workbench, arguments: &ConvertArguments, common: &Common) -> Result<()> {
    const SCRIPT: &str = r#"
        let t = read_trace(param("input", "", ""), param("read", #{}, ""));
        let output = param("output", "", "");
        write_trace(t, output, #{ layout: param("layout", (), "") });
        let r = t.reading;
        `Read ${format_count(r.rows, "row")} as ${r.layout} `
            + `(${format_number(r.merged)} merged into others, ${format_number(r.skipped)} skipped). Times: ${r.times}.`
            + "\n" + `Wrote ${output}: a ${t}, with ${format_count(t.summary().failures, "failure")}.`
    "#;
    let mut settings = reading(&arguments.input, &arguments.more_files, &arguments.reader)?;
    let [input, output] = [&arguments.input, &arguments.output].map(|path| Path::new(path).canonicalize().ok());
    if input.is_some() && input == output {
        return Err(error!("OUT is the input itself; name another").in_usage());
    }
    // A shell turns `convert *.csv` into two names, of which the second is someone's log.
    if Path::new(&arguments.output).exists() && !arguments.force {
        return Err(error!("{} exists already; give --force to replace it", arguments.output));
    }
    settings.insert("output".into(), arguments.output.clone());
    settings.extend(arguments.written_layout.clone().map(|layout| ("layout".into(), code_for(&layout.into()))));
    Console::Findings.listen_to(bench);
    let (summary, _) = bench.evaluate(&Script::built_in("convert", SCRIPT), &settings).map_err(in_flags)?;
    if common.quiet { Ok(()) } else { console::value(summary) }
}
