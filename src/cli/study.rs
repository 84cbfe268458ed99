//! `availab run` and `availab eval`.

use std::path::PathBuf;

use super::automation::{self, Automation};
use super::common::Common;
use super::console::{self, Console};
use crate::context::Result;
use crate::report::{Event, RunFolder};
use crate::script::{Script, Workbench};
use crate::study::Settings;

pub fn typed(settings: &[(String, String)]) -> Settings {
    settings.iter().cloned().collect()
}

const HOW_TO_WRITE_A_CONDITION: &str = "A condition of --fail-if could not be judged. Shares run from 0 to 1, and \
    times are seconds. A missing figure is (), so write `(median_repair ?? 0) > hours(8)` where that can happen.";

/// How a command ended that met no fault.
#[derive(Debug, Clone, Copy)]
pub enum Ending {
    Fine,
    CheckFailed,
}

impl Ending {
    fn of(events: &[Event]) -> Self {
        if events.iter().any(|event| matches!(event, Event::Check(_, false))) { Self::CheckFailed } else { Self::Fine }
    }
}

/// Leaves the workbench with the study's variables, and returns the path of the report.
pub fn run(
    bench: &mut Workbench,
    script: &Script,
    settings: Settings,
    console: Console,
    automation: &Automation,
    common: &Common,
) -> Result<(PathBuf, Ending)> {
    let console = match console {
        Console::Study if common.quiet => Console::Warnings,
        Console::Study if automation.json => Console::Aside,
        _ => console,
    };
    console.listen_to(bench);
    let folder = common.out.clone().map_or(RunFolder::Fresh, RunFolder::Chosen);
    bench.check_folder(&folder)?;
    let (mut run, _) = bench.run_and_stay(script, settings)?;
    run.report.is_for_paper = common.paper;
    let said = run.events().len();
    // A condition that cannot be judged is a fault, but no reason to lose the report.
    let judged = automation.fail_if.iter().try_for_each(|condition| bench.fail_if(&mut run, condition));
    run.events()[said..].iter().for_each(|check| console.event(check));
    let page = bench.store(&run, &folder)?;
    if automation.json {
        automation::print_results(&run.report, &page)?;
    } else if common.quiet {
        console::line(&page.display().to_string())?;
    } else {
        console::conclusion(&run.report, &page, console == Console::Study)?;
    }
    judged.inspect_err(|_| console::aside(HOW_TO_WRITE_A_CONDITION))?;
    automation.write_metrics(bench, &run.report)?;
    Ok((page, Ending::of(run.events())))
}

/// It has a folder only if one is asked for.
pub fn evaluate(bench: &mut Workbench, code: &str, as_json: bool, common: &Common) -> Result<Ending> {
    let console = match (common.quiet, as_json) {
        (true, _) => Console::Warnings,
        (_, true) => Console::Aside,
        _ => Console::Everything,
    };
    console.listen_to(bench);
    let script = Script::inline("<eval>", code);
    let (value, ending) = if let Some(folder) = &common.out {
        let (mut run, value) = bench.run_and_stay(&script, Settings::new())?;
        (run.report.study, run.report.is_for_paper) = ("eval".into(), common.paper);
        bench.store(&run, &RunFolder::Chosen(folder.clone()))?;
        (value, Ending::of(run.events()))
    } else {
        bench.evaluate(&script, &Settings::new()).map(|(value, events)| (value, Ending::of(&events)))?
    };
    let value = console::unitless(value);
    if as_json { console::json(&value) } else { console::value(value) }.map(|()| ending)
}
