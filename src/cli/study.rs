//! Runs a study and stores its report.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Stop;
use super::arguments::Common;
use super::console::{self, Console};
use crate::context::words;
use crate::report::{Report, RunFolder};
use crate::script::{Script, Session, Setting};

pub fn typed(settings: &[(String, String)]) -> BTreeMap<String, Setting> {
    settings.iter().map(|(name, text)| (name.clone(), Setting::Typed(text.clone()))).collect()
}

/// Returns the session as the study left it, and the path of the report.
pub fn attempt(
    script: &Script,
    settings: BTreeMap<String, Setting>,
    console: Console,
    common: &Common,
) -> (Session, Result<PathBuf, Stop>) {
    let set_names: Vec<String> = settings.keys().cloned().collect();
    let console = if common.quiet && console != Console::Findings { Console::Warnings } else { console };
    let mut session = console.session(common.seed, settings);
    let outcome = run(&mut session, script, &set_names, console, common);
    (session, outcome)
}

fn run(
    session: &mut Session,
    script: &Script,
    set_names: &[String],
    console: Console,
    common: &Common,
) -> Result<PathBuf, Stop> {
    let folder = common.out.clone().map_or(RunFolder::Fresh, RunFolder::Chosen);
    folder.check()?;
    let parameters = script.parameters();
    if parameters.are_all_known {
        check_settings(set_names, parameters.declared.iter().map(|parameter| parameter.name.as_str()).collect())?;
    }
    session.run(script)?;

    let report = Report {
        study: script.name().into(),
        seed: common.seed,
        is_for_paper: common.paper,
        events: session.take_events(),
    };
    check_settings(set_names, report.parameters().map(|parameter| parameter.name.as_str()).collect())?;
    let page = folder.write(&report)?;
    if common.quiet {
        console::line(&page.display().to_string())?;
    } else {
        console::conclusion(&report, &page, console == Console::Study)?;
    }
    Ok(page)
}

/// Stores what a session has said so far.
pub fn store(name: &str, session: &Session, common: &Common, folder: &RunFolder) -> Result<PathBuf, Stop> {
    Ok(folder.write(&Report {
        study: name.into(),
        seed: common.seed,
        is_for_paper: common.paper,
        events: session.take_events(),
    })?)
}

/// A misspelt name would otherwise run the default in silence.
fn check_settings(set_names: &[String], declared: Vec<&str>) -> Result<(), Stop> {
    match set_names.iter().find(|name| !declared.contains(&name.as_str())) {
        Some(name) => Err(Stop::WrongUsage(words::unknown("parameter", name, declared))),
        None => Ok(()),
    }
}
