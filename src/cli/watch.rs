//! `availab run --watch`: runs a script again whenever it or one of its imports changes.

use std::time::Duration;

use super::automation::Automation;
use super::common::Common;
use super::console::{self, Console};
use super::study;
use crate::context::interrupt::Canceller;
use crate::context::{Result, error};
use crate::script::{Script, Workbench};

/// Every run goes to the first one's folder, so that a browser needs only to reload.
pub fn run(bench: &mut Workbench, mut script: Script, settings: &[(String, String)], mut common: Common) -> Result<()> {
    if script.is_built_in() {
        let name = script.name();
        return Err(error!("a built-in study cannot change; copy it with `availab new {name}`, and watch {name}.rhai")
            .in_usage());
    }
    loop {
        match study::run(bench, &script, study::typed(settings), Console::Study, &Automation::default(), &common) {
            Ok((page, _)) => common.out = page.parent().map(Into::into),
            Err(failure) if failure.is_cancelled() => return Err(failure),
            Err(failure) => console::failure(&failure),
        }
        console::aside(&format!("\nWatching {} and its imports; Ctrl-C stops.", script.name()));
        let scripts = [bench.scripts(), vec![script.clone()]].concat();
        if !wait_for_change(&scripts, &bench.canceller()) {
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
fn wait_for_change(scripts: &[Script], canceller: &Canceller) -> bool {
    const PAUSE: Duration = Duration::from_millis(150);
    while !canceller.is_set() {
        let changed: Vec<Script> = scripts.iter().filter_map(Script::changed).collect();
        std::thread::sleep(PAUSE);
        // An editor may still have been writing.
        if !changed.is_empty() && changed.iter().all(|script| script.changed().is_none()) {
            return true;
        }
    }
    false
}
