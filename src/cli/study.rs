//! Runs a study and stores its report.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Stop;
use super::arguments::Common;
use super::console::{self, Console};
use crate::context::words;
use crate::report::{Report, RunFolder};
use crate::script::{Script, Session, Setting, Setup};

pub fn run(
    script: &Script,
    settings: BTreeMap<String, Setting>,
    console: Console,
    common: &Common,
) -> Result<Session, Stop> {
    let folder = common.out.clone().map_or(RunFolder::Fresh, RunFolder::Chosen);
    folder.check()?;
    let set_names: Vec<String> = settings.keys().cloned().collect();
    let console = if common.quiet && console != Console::Findings { Console::Warnings } else { console };
    let mut session =
        Session::new(Setup { seed: common.seed, settings, observer: Box::new(move |event| console.event(event)) });
    if let Some(declared) = session.declared_parameters(script) {
        check_settings(&set_names, declared.iter().map(String::as_str).collect())?;
    }
    session.run(script)?;

    let report = Report { study: script.name().into(), seed: common.seed, events: session.take_events() };
    check_settings(&set_names, report.parameters().map(|parameter| parameter.name.as_str()).collect())?;
    let page = folder.write(&report)?;
    if common.quiet {
        console::line(&page.display().to_string())?;
    } else {
        console::conclusion(&report, &page, console == Console::Study)?;
    }
    Ok(session)
}

/// Stores what a session has said so far.
pub fn store(name: &str, session: &Session, common: &Common, folder: &RunFolder) -> Result<PathBuf, Stop> {
    Ok(folder.write(&Report { study: name.into(), seed: common.seed, events: session.take_events() })?)
}

/// A misspelt name would otherwise run the default in silence.
fn check_settings(set_names: &[String], declared: Vec<&str>) -> Result<(), Stop> {
    match set_names.iter().find(|name| !declared.contains(&name.as_str())) {
        Some(name) => Err(Stop::WrongUsage(words::unknown("parameter", name, declared))),
        None => Ok(()),
    }
}
