//! One run of a sweep, in a process of its own, so that one which exhausts memory or crashes takes no other with it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::folder::{Failed, Finished};
use super::inputs::Seen;
use crate::context::{Result, error};
use crate::formats::ledger::LedgerRules;
use crate::report::stored::{Recipe, Results, VERSION};
use crate::script::Workbench;
use crate::study::run::repeat;

/// The hidden command that serves a request.
pub const COMMAND: &str = "sweep-run";

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub recipe: Recipe,
    pub writes_to: PathBuf,
}

pub type Reply = std::result::Result<(Finished, Vec<Seen>), Failed>;

impl Workbench {
    /// Does the run that a line of JSON asks for, and answers with another.
    pub(crate) fn serve_sweep_run(&self, request: &str) -> Result<String> {
        let request = serde_json::from_str(request).map_err(|cause| error!("cannot read the request: {cause}"))?;
        serde_json::to_string(&self.attempt(|| carry_out(request))?).map_err(|cause| error!(Internal, "{cause}"))
    }
}

fn carry_out(Request { recipe, writes_to }: Request) -> Result<Reply> {
    let rules = LedgerRules { writes_to: Some(writes_to), refuses_pipes: true };
    let (outcome, account) = repeat(&recipe, rules);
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
