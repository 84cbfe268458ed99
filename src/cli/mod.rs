//! The commands. Nothing outside this folder prints.

mod analyze;
mod arguments;
mod collect;
mod console;
mod progress;
mod repl;
mod study;

use std::path::Path;
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use console::Console;

use crate::context::{Error, error, interrupt, words};
use crate::script::embedded::STUDIES;
use crate::script::{Failure, STACK_SIZE, Script, Session, Setup, help};

/// Why a command ended early.
enum Stop {
    Failed(Failure),
    WrongUsage(String),
}

impl<F: Into<Failure>> From<F> for Stop {
    fn from(failure: F) -> Self {
        Self::Failed(failure.into())
    }
}

/// Runs the `availab` command with this process's arguments.
///
/// The exit status is 0, 1 for a fault in a script or its input, 2 for wrong usage, or 130 after Ctrl-C.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = prepare(&arguments).and_then(|()| {
        let worker = std::thread::Builder::new().stack_size(4 * STACK_SIZE).spawn(move || execute(arguments));
        worker
            .map_err(|cause| error!("cannot start a thread: {cause}"))?
            .join()
            .unwrap_or_else(|_| Err(error!("availab met an internal error, shown above; please report it").into()))
    });
    let (failure, status) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Stop::WrongUsage(message)) => (Error::Invalid(message).into(), 2),
        Err(Stop::Failed(failure)) if failure.interrupted => (failure, 130),
        Err(Stop::Failed(failure)) => (failure, 1),
    };
    console::failure(&failure);
    ExitCode::from(status)
}

fn prepare(arguments: &Arguments) -> Result<(), Stop> {
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.common.threads.map_or(0, usize::from))
        .stack_size(STACK_SIZE);
    threads.build_global().map_err(|cause| error!("cannot start the threads: {cause}"))?;
    // A second Ctrl-C ends work that is not polling for the first.
    let on_interrupt = || {
        if interrupt::request() {
            std::process::exit(130);
        }
    };
    ctrlc::set_handler(on_interrupt).map_err(|cause| error!("cannot listen for Ctrl-C: {cause}"))?;
    if !arguments.common.quiet {
        progress::draw_on_terminal();
    }
    Ok(())
}

fn execute(Arguments { common, command }: Arguments) -> Result<(), Stop> {
    let session = |console: Console| {
        Session::new(Setup {
            seed: common.seed,
            settings: Default::default(),
            observer: Box::new(move |event| console.event(event)),
        })
    };
    match command {
        None => repl::run(session(Console::Everything)),
        Some(Command::Eval { code, json }) => {
            let console = if common.quiet {
                Console::Warnings
            } else if json {
                Console::Aside
            } else {
                Console::Everything
            };
            let mut session = session(console);
            let value = session.run(&Script::inline("<eval>", &code))?;
            if let Some(folder) = &common.out {
                study::store("eval", &session, &common, &crate::report::RunFolder::Chosen(folder.clone()))?;
            }
            Ok(if json { console::json(&value) } else { console::value(value) }?)
        }
        Some(Command::Run { study, settings, interactive }) => {
            let settings =
                settings.into_iter().map(|(name, text)| (name, crate::script::Setting::Typed(text))).collect();
            let session = study::run(&Script::study(&study)?, settings, Console::Study, &common)?;
            if interactive { repl::run(session) } else { Ok(()) }
        }
        Some(Command::Analyze { more_files, .. }) if !more_files.is_empty() => {
            Err(Stop::WrongUsage("analyze takes one path; to read several files, give their folder, or a pattern in quotes such as 'logs/*.csv'".into()))
        }
        Some(Command::Analyze { file, reader, .. }) => analyze::run(&file, &reader, &common),
        Some(Command::Monitor(arguments)) => Ok(collect::monitor(arguments, common.quiet)?),
        Some(Command::Measure(arguments)) => Ok(collect::measure(arguments, common.quiet)?),
        Some(Command::New { study, file }) => {
            new_study(&study, &file.unwrap_or_else(|| format!("{study}.rhai").into()))
        }
        Some(Command::Doc { name }) => {
            Ok(console::line(&name.map_or_else(|| Ok(help::index()), |name| help::about(&name))?)?)
        }
    }
}

fn new_study(study: &str, file: &Path) -> Result<(), Stop> {
    let text = STUDIES
        .text(study)
        .ok_or_else(|| Stop::WrongUsage(words::unknown("built-in study", study, STUDIES.names())))?;
    if file.exists() {
        return Err(error!("{} exists already; name another file", file.display()).into());
    }
    crate::formats::write_bytes(file, text.as_bytes())?;
    Ok(console::line(&format!("Wrote {0}. Edit it, then run it with `availab run {0}`.", file.display()))?)
}
