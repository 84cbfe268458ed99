//! One run of a sweep, in a process of its own, so that one which exhausts memory or crashes takes no other with it.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::folder::{Failed, Finished, Seen};
use crate::cli::console::{self, Console};
use crate::cli::study;
use crate::context::{Result, error};
use crate::formats::ledger::Rules;
use crate::report::stored::{Recipe, Results, VERSION};

/// The hidden command that serves a request.
pub const COMMAND: &str = "sweep-run";

/// A line of JSON on standard input, which then stays open for as long as the run is wanted.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub recipe: Recipe,
    pub writes_to: PathBuf,
}

pub type Reply = std::result::Result<(Finished, Vec<Seen>), Failed>;

pub fn serve() -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(|cause| error!("cannot read the request: {cause}"))?;
    let request = serde_json::from_str(&line).map_err(|cause| error!("cannot read the request: {cause}"))?;
    // The pipe closes however the sweep ends, so no run outlives it.
    std::thread::spawn(|| {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        std::process::exit(130)
    });
    let reply = carry_out(request)?;
    Ok(console::line(&serde_json::to_string(&reply).map_err(|cause| error!("{cause}"))?)?)
}

fn carry_out(Request { recipe, writes_to }: Request) -> Result<Reply> {
    let rules = Rules { writes_to: Some(writes_to), refuses_pipes: true };
    let (outcome, account) = study::repeat(&recipe, Console::Silent, rules);
    let report = match outcome {
        Ok(report) => report,
        Err(failure) if failure.is_cancelled() => return Err(failure),
        Err(failure) => return Ok(Err(Failed { error: failure.message().into(), in_full: failure.render(false) })),
    };
    if let Some(input) = account.unsteady.first() {
        return Ok(Err(Failed::plainly(format!("{input} changed during the run"))));
    }
    let Results { records, claims, findings, warnings, .. } = report.results();
    let finished = Finished {
        availab: VERSION.into(),
        seed: recipe.seed,
        settings: recipe.settings,
        parameters: report.parameter_values(),
        records,
        record_units: report.record_units(),
        claims,
        findings,
        warnings,
    };
    let absent = account.absent.into_iter().map(|path| Seen::Absent { path });
    let files = account.inputs.into_iter().map(Seen::File).chain(absent);
    Ok(Ok((finished, account.listings.into_iter().map(Seen::Listing).chain(files).collect())))
}
