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
    pub(crate) fn diff(&self, first: &Path, second: &Path, comparison: &Comparison, as_json: bool) -> Result<String> {
        let report = |subjects, [first, second]: &[StoredRun; 2], remark: Option<String>| {
            let difference = Difference::between(first, second, comparison.tolerance);
            if as_json {
                return difference.as_json().to_string();
            }
            Vec::from_iter(describe(subjects, &difference, comparison).into_iter().chain(remark)).join("\n\n")
        };
        self.attempt(|| match (Stored::at(first)?, Stored::at(second)?) {
            (Stored::Run(first), Stored::Run(second)) => {
                Ok(report("runs", &[StoredRun::open(&first)?, StoredRun::open(&second)?], None))
            }
            (Stored::Sweep(first), Stored::Sweep(second)) => {
                let (shared, remark) = sweep::shared_runs(&first, &second)?;
                Ok(report("sweeps", &shared, Some(remark)))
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

fn describe(subjects: &str, difference: &Difference, comparison: &Comparison) -> Vec<String> {
    let style = comparison.style(["first", "second"]);
    let mut parts = style.causes(difference);
    let has_causes = !parts.is_empty();
    parts.extend(style.effects(difference));
    parts.extend(match (has_causes, difference.changes_results()) {
        (false, false) => Some(format!("The {subjects} have the same scripts, inputs, parameters, seed and results.")),
        (true, false) => Some("The results are the same.".into()),
        (false, true) => Some("The scripts, inputs, parameters and seed are the same, yet the results differ.".into()),
        (true, true) => None,
    });
    parts
}
