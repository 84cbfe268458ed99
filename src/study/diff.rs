//! What differs between two stored runs, or between two sweeps.

use std::path::Path;

use super::stored::Stored;
use super::sweep;
use super::verdict::Comparison;
use crate::context::{Result, bail};
use crate::report::difference::Difference;
use crate::report::stored::StoredRun;
use crate::script::Workbench;

impl Workbench {
    pub(crate) fn diff(&self, first: &Path, second: &Path, comparison: &Comparison) -> Result<String> {
        self.attempt(|| match (Stored::at(first)?, Stored::at(second)?) {
            (Stored::Run(first), Stored::Run(second)) => {
                Ok(describe("runs", &[StoredRun::open(&first)?, StoredRun::open(&second)?], comparison).join("\n\n"))
            }
            (Stored::Sweep(first), Stored::Sweep(second)) => {
                let (shared, remark) = sweep::shared_runs(&first, &second)?;
                Ok([describe("sweeps", &shared, comparison), vec![remark]].concat().join("\n\n"))
            }
            (Stored::Run(run), Stored::Sweep(sweep)) | (Stored::Sweep(sweep), Stored::Run(run)) => {
                bail!(
                    "{} is a sweep and {} is a single run; give two runs or two sweeps",
                    sweep.display(),
                    run.display()
                )
            }
        })
    }
}

fn describe(subjects: &str, [first, second]: &[StoredRun; 2], comparison: &Comparison) -> Vec<String> {
    let difference = Difference::between(first, second, comparison.tolerance);
    let style = comparison.style(["first", "second"]);
    let mut parts = style.causes(&difference);
    let has_causes = !parts.is_empty();
    parts.extend(style.effects(&difference));
    parts.extend(match (has_causes, difference.changes_results()) {
        (false, false) => Some(format!("The {subjects} have the same scripts, inputs, parameters, seed and results.")),
        (true, false) => Some("The results are the same.".into()),
        (false, true) => Some("The scripts, inputs, parameters and seed are the same, yet the results differ.".into()),
        (true, true) => None,
    });
    parts
}
