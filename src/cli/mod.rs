//! The commands. Nothing outside this folder prints.

mod address_space;
mod arguments;
mod automation;
mod collect;
mod common;
mod console;
mod manual;
mod operations;
mod progress;
mod reader_flags;
mod repeat;
mod repl;
mod study;
mod sweep;
mod traces;
mod watch;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use arguments::{Arguments, Command};
use common::Common;
use console::Console;
use repl::Repl;
use study::Ending;

use crate::context::{Error, ErrorKind, Result, error, panics};
use crate::script::Workbench;
use crate::study::Settings;
use crate::study::sweep::granted_cpus;

/// Runs the `availab` command with this process's arguments.
///
/// The exit status is 0, 1 for a fault in a script or its input, 2 for wrong usage, 3 for a failed check, or 130 after
/// Ctrl-C. Unlike a [`Workbench`], this takes the process over: it prints, handles Ctrl-C, and wraps the panic hook.
pub fn main() -> ExitCode {
    ExitCode::from(run(std::env::args_os().collect()))
}

/// The same in a process whose own program is an interpreter. The first argument starts this command again.
#[cfg(feature = "python")]
pub fn run_installed(arguments: Vec<OsString>) -> u8 {
    arguments.first().into_iter().for_each(|program| crate::study::sweep::use_program(program.into()));
    run(arguments)
}

fn run(arguments: Vec<OsString>) -> u8 {
    let Arguments { common, command } = Arguments::read(&arguments);
    let work = AssertUnwindSafe(|| execute(prepare(&common)?, command, common));
    let fault = match catch_unwind(work).unwrap_or_else(|_| Err(Error::after_panic())) {
        Ok(Ending::Fine) => return 0,
        Ok(Ending::CheckFailed) => return 3,
        Err(fault) => fault,
    };
    console::failure(&fault);
    match fault.kind() {
        ErrorKind::Cancelled => 130,
        _ if fault.is_wrong_usage() => 2,
        _ => 1,
    }
}

fn prepare(common: &Common) -> Result<Workbench> {
    let granted = || {
        let most = granted_cpus().into_iter().chain(address_space::most_threads()).min()?;
        Some(most.min(std::thread::available_parallelism().ok()?.get()))
    };
    let threads = common.threads.map(usize::from).or_else(granted).unwrap_or(0);
    let builder = Workbench::builder().seed(common.seed.unwrap_or(1)).threads(threads);
    let bench = if common.quiet { builder } else { builder.meters(progress::bars()) }.build()?;

    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panics::is_expected() {
            report(panic)
        }
    }));
    // A second Ctrl-C ends work that is not polling for the first.
    let (canceller, clean_up) = (bench.canceller(), bench.clean_up());
    let on_interrupt = move || {
        if canceller.is_set() {
            clean_up();
            std::process::exit(130);
        }
        canceller.cancel();
    };
    ctrlc::set_handler(on_interrupt).map_err(|cause| error!(System, "cannot listen for Ctrl-C: {cause}"))?;
    Ok(bench)
}

fn execute(mut bench: Workbench, command: Option<Command>, common: Common) -> Result<Ending> {
    let Some(command) = command else { return Repl::new(bench).run().map(|()| Ending::Fine) };
    let done = match command {
        Command::Eval { code, json } => return study::evaluate(&mut bench, &code, json, &common),
        Command::Sweep(arguments) => sweep::run(&bench, arguments, &common),
        Command::SweepRun => sweep::serve_run(&bench),
        Command::SweepTask { submission } => bench.serve_sweep_task(&submission, &progress::listener(false)),
        Command::Verify(arguments) => repeat::verify(&bench, &arguments, &common),
        Command::Diff(arguments) => repeat::diff(&bench, &arguments),
        Command::Run { study: Some(study), settings, watch: true, help: false, .. } => {
            let script = bench.study(&study)?;
            watch::run(&mut bench, script, &settings, common)
        }
        Command::Run { study: Some(study), settings, interactive, automation, help: false, .. } => {
            let (script, typed) = (bench.study(&study)?, study::typed(&settings));
            let (page, ending) = study::run(&mut bench, &script, typed, Console::Study, &automation, &common)?;
            if !interactive {
                return Ok(ending);
            }
            Repl::after(&script, bench, settings, page).run()
        }
        Command::Run { study, .. } => manual::run_help(&bench, study.as_deref()),
        Command::Analyze(arguments) => {
            return traces::run_on_trace(&mut bench, "analyze", &arguments, Settings::new(), &common);
        }
        Command::Review(arguments) => return operations::review(&mut bench, &arguments, &common),
        Command::Plan(arguments) => return operations::plan(&mut bench, &arguments, &common),
        Command::Convert(arguments) => traces::convert(&mut bench, &arguments, &common),
        Command::Monitor(arguments) => bench.attempt(|| collect::monitor(arguments, common.quiet)),
        Command::Measure(arguments) => bench.attempt(|| collect::measure(arguments, common.quiet)),
        Command::New { study, file } => bench.attempt(|| manual::new(&study, file)),
        Command::Doc(arguments) => manual::doc(&arguments),
        Command::Completions { shell } => manual::completions(shell),
    };
    done.map(|()| Ending::Fine)
}
