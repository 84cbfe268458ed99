//! Runs a study and stores its report.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::arguments::Common;
use super::console::{self, Console};
use crate::context::{Result, error, words};
use crate::formats::ledger::{self, Account, Rules};
use crate::report::stored::{Recipe, StoredRun};
use crate::report::{Report, RunFolder};
use crate::script::{Script, Session};

/// Each parameter's value, as typed.
pub type Settings = BTreeMap<String, String>;

pub fn typed(settings: &[(String, String)]) -> Settings {
    settings.iter().cloned().collect()
}

/// Returns the session as the study left it, and the path of the report.
pub fn attempt(script: &Script, settings: Settings, console: Console, common: &Common) -> (Session, Result<PathBuf>) {
    let console = if common.quiet && console != Console::Findings { Console::Warnings } else { console };
    let mut session = console.session(common.seed(), settings.clone());
    let folder = common.out.clone().map_or(RunFolder::Fresh, RunFolder::Chosen);
    let mut run = || {
        folder.check()?;
        let (report, account) =
            ledger::keep(Rules::default(), || carry_out(&mut session, script, &settings, common.seed()));
        let report = Report { is_for_paper: common.paper, ..report? };
        let page = store(&report, recipe(script, &session, settings.clone(), common.seed()), account, &folder)?;
        if common.quiet {
            console::line(&page.display().to_string())?;
        } else {
            console::conclusion(&report, &page, console == Console::Study)?;
        }
        Ok(page)
    };
    let outcome = run();
    (session, outcome)
}

/// Runs the copies of a study and its imports.
pub fn repeat(recipe: &Recipe, console: Console, rules: Rules) -> (Result<Report>, Account) {
    let mut session = console.session(recipe.seed, recipe.settings.clone());
    session.import_from(&recipe.scripts);
    let script = Script::from_copy(&recipe.scripts[0]);
    ledger::keep(rules, || carry_out(&mut session, &script, &recipe.settings, recipe.seed))
}

fn carry_out(session: &mut Session, script: &Script, settings: &Settings, seed: u64) -> Result<Report> {
    check_names(script, settings.keys())?;
    session.run(script)?;
    let report = Report { study: script.name().into(), seed, is_for_paper: false, events: session.take_events() };
    check_against(settings.keys(), report.parameters().map(|parameter| parameter.name.as_str()).collect())?;
    Ok(report)
}

/// `availab eval`, which has a folder only if one is asked for.
pub fn evaluate(code: &str, as_json: bool, common: &Common) -> Result<()> {
    let console = match (common.quiet, as_json) {
        (true, _) => Console::Warnings,
        (_, true) => Console::Aside,
        _ => Console::Everything,
    };
    let (script, seed) = (Script::inline("<eval>", code), common.seed());
    let mut session = console.session(seed, Settings::new());
    let value = if let Some(folder) = &common.out {
        let (value, account) = ledger::keep(Rules::default(), || session.run(&script));
        let value = value?;
        let report = Report { study: "eval".into(), seed, is_for_paper: common.paper, events: session.take_events() };
        store(&report, recipe(&script, &session, Settings::new(), seed), account, &RunFolder::Chosen(folder.clone()))?;
        value
    } else {
        session.run(&script)?
    };
    Ok(if as_json { console::json(&value) } else { console::value(value) }?)
}

fn recipe(script: &Script, session: &Session, settings: Settings, seed: u64) -> Recipe {
    Recipe { seed, settings, scripts: script.copies_with(session.scripts()) }
}

fn store(report: &Report, recipe: Recipe, account: Account, folder: &RunFolder) -> Result<PathBuf> {
    for input in &account.unsteady {
        console::warning(&format!("{input} changed during the run, which therefore cannot be repeated"));
    }
    Ok(folder.write(report, StoredRun::of(report, recipe, account.inputs), &account.written)?)
}

/// Refuses a misspelt name before the run, where the script's text tells all its parameters.
pub fn check_names<'a>(script: &Script, names: impl Iterator<Item = &'a String>) -> Result<()> {
    let parameters = script.parameters();
    if !parameters.are_all_known {
        return Ok(());
    }
    check_against(names, parameters.declared.iter().map(|parameter| parameter.name.as_str()).collect())
}

/// A misspelt name would otherwise run the default in silence.
fn check_against<'a>(mut names: impl Iterator<Item = &'a String>, declared: Vec<&str>) -> Result<()> {
    match names.find(|name| !declared.contains(&name.as_str())) {
        Some(name) => Err(error!("{}", words::unknown("parameter", name, declared)).in_usage()),
        None => Ok(()),
    }
}
