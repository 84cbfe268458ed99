//! `availab run` and `availab eval`.

use std::path::PathBuf;

use super::common::Common;
use super::console::{self, Console};
use crate::context::Result;
use crate::report::RunFolder;
use crate::script::{Script, Workbench};
use crate::study::Settings;

pub fn typed(settings: &[(String, String)]) -> Settings {
    settings.iter().cloned().collect()
}

/// Leaves the workbench with the study's variables, and returns the path of the report.
pub fn run(
    bench: &mut Workbench,
    script: &Script,
    settings: Settings,
    console: Console,
    common: &Common,
) -> Result<PathBuf> {
    let console = if common.quiet && console != Console::Findings { Console::Warnings } else { console };
    console.listen_to(bench);
    let folder = common.out.clone().map_or(RunFolder::Fresh, RunFolder::Chosen);
    bench.check_folder(&folder)?;
    let (mut run, _) = bench.run_and_stay(script, settings)?;
    run.report.is_for_paper = common.paper;
    let page = bench.store(&run, &folder)?;
    if common.quiet {
        console::line(&page.display().to_string())?;
    } else {
        console::conclusion(&run.report, &page, console == Console::Study)?;
    }
    Ok(page)
}

/// It has a folder only if one is asked for.
pub fn evaluate(bench: &mut Workbench, code: &str, as_json: bool, common: &Common) -> Result<()> {
    let console = match (common.quiet, as_json) {
        (true, _) => Console::Warnings,
        (_, true) => Console::Aside,
        _ => Console::Everything,
    };
    console.listen_to(bench);
    let script = Script::inline("<eval>", code);
    let value = if let Some(folder) = &common.out {
        let (mut run, value) = bench.run_and_stay(&script, Settings::new())?;
        (run.report.study, run.report.is_for_paper) = ("eval".into(), common.paper);
        bench.store(&run, &RunFolder::Chosen(folder.clone())).map(|_| value)?
    } else {
        bench.evaluate(&script, &Settings::new())?
    };
    let value = console::unitless(value);
    if as_json { console::json(&value) } else { console::value(value) }
}
