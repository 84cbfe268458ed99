//! `availab run --watch`: runs a script again whenever it or one of its imports changes.

use std::time::Duration;

use super::arguments::Common;
use super::console::{self, Console};
use super::study;
use crate::context::{Result, error, interrupt};
use crate::script::Script;

/// Every run goes to the first one's folder, so that a browser needs only to reload.
pub fn run(mut script: Script, settings: &[(String, String)], mut common: Common) -> Result<()> {
    if script.is_built_in() {
        let name = script.name();
        return Err(error!("a built-in study cannot change; copy it with `availab new {name}`, and watch {name}.rhai")
            .in_usage());
    }
    loop {
        let (session, outcome) = study::attempt(&script, study::typed(settings), Console::Study, &common);
        match outcome {
            Ok(page) => common.out = page.parent().map(Into::into),
            Err(failure) if failure.is_cancelled() => return Err(failure),
            Err(stop) => console::failure(&stop),
        }
        console::aside(&format!("\nWatching {} and its imports; Ctrl-C stops.", script.name()));
        if !wait_for_change(&[session.scripts(), vec![script.clone()]].concat()) {
            return Ok(());
        }
        console::aside(&format!(
            "\n──── Changed; running again at {} ────\n",
            jiff::Timestamp::now().strftime("%H:%M:%S UTC")
        ));
        script = script.changed().unwrap_or(script);
    }
}

/// Compares texts, not times, so it also sees a change made during the run. False after Ctrl-C.
fn wait_for_change(scripts: &[Script]) -> bool {
    const PAUSE: Duration = Duration::from_millis(150);
    while !interrupt::requested() {
        let changed: Vec<Script> = scripts.iter().filter_map(Script::changed).collect();
        std::thread::sleep(PAUSE);
        // An editor may still have been writing.
        if !changed.is_empty() && changed.iter().all(|script| script.changed().is_none()) {
            return true;
        }
    }
    false
}
