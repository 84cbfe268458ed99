//! The commands. Nothing outside this folder prints.

mod arguments;
mod collect;
mod console;
mod manual;
mod progress;
mod reader_flags;
mod repeat;
mod repl;
mod study;
mod sweep;
mod traces;
mod watch;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use console::Console;
use repl::Repl;

use crate::context::{ErrorKind, Result, error, interrupt};
use crate::script::{STACK_SIZE, Script};

/// Runs the `availab` command with this process's arguments.
///
/// The exit status is 0, 1 for a fault in a script or its input, 2 for wrong usage, or 130 after Ctrl-C.
pub fn main() -> ExitCode {
    let arguments = Arguments::read();
    let outcome = prepare(&arguments).and_then(|()| {
        let worker = std::thread::Builder::new().stack_size(4 * STACK_SIZE).spawn(move || execute(arguments));
        worker
            .map_err(|cause| error!("cannot start a thread: {cause}"))?
            .join()
            .unwrap_or_else(|_| Err(error!("availab met an internal error, shown above; please report it").into()))
    });
    crate::formats::forget_piped_input();
    let Err(fault) = outcome else { return ExitCode::SUCCESS };
    let status = match fault.kind() {
        ErrorKind::Cancelled => 130,
        _ if fault.is_wrong_usage() => 2,
        _ => 1,
    };
    console::failure(&fault);
    ExitCode::from(status)
}

fn prepare(arguments: &Arguments) -> Result<()> {
    let granted = || Some(sweep::slurm::granted_cpus()?.min(std::thread::available_parallelism().ok()?.get()));
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.common.threads.map(usize::from).or_else(granted).unwrap_or(0))
        .stack_size(STACK_SIZE);
    threads.build_global().map_err(|cause| error!("cannot start the threads: {cause}"))?;
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::context::panics::is_expected() {
            report(panic)
        }
    }));
    // A second Ctrl-C ends work that is not polling for the first.
    let on_interrupt = || {
        if interrupt::request() {
            crate::formats::forget_piped_input();
            std::process::exit(130);
        }
    };
    ctrlc::set_handler(on_interrupt).map_err(|cause| error!("cannot listen for Ctrl-C: {cause}"))?;
    if !arguments.common.quiet {
        progress::draw_on_terminal();
    }
    Ok(())
}

fn execute(Arguments { common, command }: Arguments) -> Result<()> {
    match command {
        None => Repl::new(common.seed()).run(),
        Some(Command::Eval { code, json }) => study::evaluate(&code, json, &common),
        Some(Command::Sweep(arguments)) => sweep::run(&arguments, &common),
        Some(Command::SweepRun) => sweep::worker::serve(),
        Some(Command::SweepTask { submission }) => Ok(sweep::array::serve(&submission)?),
        Some(Command::Verify(arguments)) => repeat::verify(&arguments, &common),
        Some(Command::Diff(arguments)) => Ok(repeat::diff(&arguments)?),
        Some(Command::Run { study: Some(study), settings, interactive, watch, help: false }) => {
            let script = Script::study(&study)?;
            if watch {
                return watch::run(script, &settings, common);
            }
            let (session, outcome) = study::attempt(&script, study::typed(&settings), Console::Study, &common);
            let page = outcome?;
            if interactive { Repl::after(&script, session, common.seed(), settings, page).run() } else { Ok(()) }
        }
        Some(Command::Run { study, .. }) => Ok(manual::run_help(study.as_deref())?),
        Some(Command::Analyze(arguments)) => traces::analyze(&arguments, &common),
        Some(Command::Convert(arguments)) => traces::convert(&arguments, &common),
        Some(Command::Monitor(arguments)) => Ok(collect::monitor(arguments, common.quiet)?),
        Some(Command::Measure(arguments)) => Ok(collect::measure(arguments, common.quiet)?),
        Some(Command::New { study, file }) => manual::new(&study, file),
        Some(Command::Doc(arguments)) => Ok(manual::doc(&arguments)?),
        Some(Command::Completions { shell }) => Ok(manual::completions(shell)?),
    }
}
