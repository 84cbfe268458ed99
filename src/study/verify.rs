//! Repeats a stored run or sweep, and compares the results.

use std::path::Path;

use super::news::{Listener, News};
use super::run::repeat;
use super::stored::{Stored, home_among};
use super::verdict::{Comparison, Repeated, Verdict};
use crate::context::{Result, bail};
use crate::formats::ledger::{Input, LedgerRules};
use crate::formats::{drafts, within};
use crate::report::difference::change_on_disk;
use crate::report::stored::StoredRun;
use crate::script::Workbench;

impl Workbench {
    /// Writes nothing but temporary files.
    pub(crate) fn verify(&self, path: &Path, comparison: &Comparison, tell: Listener) -> Result<Verdict> {
        self.attempt(|| match Stored::at(path)? {
            Stored::Run(folder) => verify_run(&folder, comparison, tell),
            Stored::Sweep(folder) => super::sweep::verify(&folder, comparison, &self.threads.environment, tell),
        })
    }
}

fn verify_run(folder: &Path, comparison: &Comparison, tell: Listener) -> Result<Verdict> {
    let stored = StoredRun::open(folder)?;
    let manifest = &stored.manifest;
    if let Some(edited) = manifest.recipe.edited_script() {
        bail!(
            BadInput,
            "{} was edited after the run, so it is no longer what ran",
            folder.join(&edited.copy).display()
        );
    }
    let altered = manifest.altered_files(folder);
    let files = manifest.inputs.iter().filter(|input| !input.is_piped());
    let paths: Vec<&str> = files.map(|input| input.path.as_str()).collect();
    let home = home_among([folder.join(&manifest.started_in), ".".into()], &paths, "run")?;
    let unhashed = "It is of format 1, which lists no hashes, so its report, tables and figures were not checked.";
    let remarks = Vec::from_iter(manifest.hashes.is_empty().then(|| unhashed.into()));

    within(&home, || {
        let scratch = drafts::scratch_folder()?;
        let rules = LedgerRules { writes_to: Some(scratch.path().into()), ..LedgerRules::default() };
        let now = match repeat(&manifest.recipe, rules) {
            (Ok(report), account) => StoredRun::of(&report, manifest.recipe.clone(), account.inputs),
            (Err(fault), _) if fault.is_cancelled() => return Err(fault),
            (Err(fault), account) => {
                tell(News::Error(&fault));
                let is_new = |input: &&Input| manifest.inputs.iter().all(|old| old.path != input.path);
                let new = account.inputs.iter().filter(is_new).map(|input| format!("{} is new", input.path));
                let changes = manifest.inputs.iter().filter_map(change_on_disk).chain(new).take(20);
                bail!(
                    BadInput,
                    "the run no longer finishes{}",
                    changes.map(|change| format!("\n{change}")).collect::<String>()
                );
            }
        };
        Ok(Repeated { subject: "run", stored: &stored, now: &now, runs: 0, altered, remarks }.judge(comparison))
    })
}
