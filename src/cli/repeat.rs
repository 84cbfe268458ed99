//! `availab verify` and `availab diff`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::arguments::Common;
use super::console::{self, Console};
use super::study;
use crate::context::{Error, Result, bail, ensure, error, words};
use crate::formats::ledger::{Input, Rules, sha256};
use crate::report::difference::{Difference, describe_change};
use crate::report::stored::{Manifest, StoredRun};
use crate::report::{DifferenceStyle, Origin};
use crate::script::Script;

#[derive(Debug, Args)]
pub struct Comparison {
    /// Count numbers as equal within this share of their size, such as 1e-9
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    tolerance: f64,
    /// List every change, however many
    #[arg(long)]
    all: bool,
}

fn share(text: &str) -> std::result::Result<f64, String> {
    text.parse().ok().filter(|share| (0.0..1.0).contains(share)).ok_or("give a number from 0 to below 1".into())
}

impl Comparison {
    fn style(&self, headings: [&'static str; 2]) -> DifferenceStyle {
        DifferenceStyle { headings, lists_all: self.all, width: console::screen().width }
    }
}

#[derive(Debug, Args)]
pub struct DiffArguments {
    /// The folder of a run
    #[arg(value_name = "RUN", value_hint = ValueHint::DirPath)]
    first: PathBuf,
    /// The folder of another
    #[arg(value_name = "RUN", value_hint = ValueHint::DirPath)]
    second: PathBuf,
    #[command(flatten)]
    comparison: Comparison,
}

#[derive(Debug, Args)]
pub struct VerifyArguments {
    /// The folder of a run
    #[arg(value_hint = ValueHint::DirPath)]
    run: PathBuf,
    #[command(flatten)]
    comparison: Comparison,
}

pub fn diff(arguments: &DiffArguments) -> Result<()> {
    let (first, second) = (StoredRun::open(&arguments.first)?.0, StoredRun::open(&arguments.second)?.0);
    let difference = Difference::between(&first, &second, arguments.comparison.tolerance);
    let style = arguments.comparison.style(["first", "second"]);
    let mut parts = style.causes(&difference);
    let has_causes = !parts.is_empty();
    parts.extend(style.effects(&difference));
    parts.extend(match (has_causes, difference.changes_results()) {
        (false, false) => Some("The runs have the same scripts, inputs, parameters, seed and results.".into()),
        (true, false) => Some("The results are the same.".into()),
        (false, true) => Some("The scripts, inputs, parameters and seed are the same, yet the results differ.".into()),
        (true, true) => None,
    });
    console::line(&parts.join("\n\n"))
}

pub fn verify(arguments: &VerifyArguments, common: &Common) -> Result<()> {
    if common.out.is_some() || common.paper || common.seed.is_some() {
        let message =
            "verify takes the run's own seed and writes nothing, so it has no use for --seed, --out or --paper";
        return Err(error!("{}", message).in_usage());
    }
    let (stored, folder) = StoredRun::open(&arguments.run)?;
    let manifest = &stored.manifest;
    if let Some(edited) = manifest.recipe.scripts.iter().find(|script| sha256(&script.text) != script.sha256) {
        bail!("{} was edited after the run, so it is no longer what ran", folder.join(&edited.copy).display());
    }
    let altered = manifest.altered_files(&folder);
    let home = home_of(manifest, &folder)?;
    std::env::set_current_dir(&home).map_err(|cause| Error::io("enter", &home, &cause))?;

    let scratch = tempfile::tempdir().map_err(|cause| error!("cannot make a temporary folder: {cause}"))?;
    let rules = Rules { writes_to: Some(scratch.path().into()), ..Rules::default() };
    let repeated = match study::repeat(&manifest.recipe, Console::Silent, rules) {
        (Ok(report), account) => StoredRun::of(&report, manifest.recipe.clone(), account.inputs),
        (Err(failure), _) if failure.is_cancelled() => return Err(failure),
        (Err(stop), account) => {
            console::failure(&stop);
            let is_new = |input: &&Input| manifest.inputs.iter().all(|old| old.path != input.path);
            let new = account.inputs.iter().filter(is_new).map(|input| format!("{} is new", input.path));
            let changes = manifest.inputs.iter().filter_map(changed).chain(new).take(20);
            bail!("the run no longer finishes{}", changes.map(|change| format!("\n{change}")).collect::<String>());
        }
    };
    Ok(judge(&stored, &repeated, &altered, &arguments.comparison, common.quiet)?)
}

/// How an input differs from the file that is there now.
pub fn changed(input: &Input) -> Option<String> {
    Input::at(Path::new(&input.path)).map_or_else(|fault| Some(fault.to_string()), |now| describe_change(input, &now))
}

/// The folder that the run's paths start from: where it was started, or else the current one.
fn home_of(manifest: &Manifest, folder: &Path) -> Result<PathBuf> {
    let missing_in = |home: &Path| {
        let files = manifest.inputs.iter().filter(|input| !input.is_piped());
        files.map(|input| &input.path).filter(|path| !home.join(path).exists()).collect::<Vec<_>>()
    };
    let homes = [folder.join(&manifest.started_in), ".".into()].into_iter().filter(|home| home.is_dir());
    let home = homes.min_by_key(|home| missing_in(home).len()).unwrap_or_else(|| ".".into());
    let missing = missing_in(&home);
    ensure!(
        missing.is_empty(),
        "the run read {}, which cannot be found; if the data has moved, run verify where {} to it",
        words::list(&missing),
        if missing.len() == 1 { "that path leads" } else { "those paths lead" }
    );
    Ok(home)
}

fn judge(
    stored: &StoredRun,
    repeated: &StoredRun,
    altered: &[String],
    comparison: &Comparison,
    is_quiet: bool,
) -> Result<()> {
    let mut difference = Difference::between(stored, repeated, comparison.tolerance);
    let mut remarks = Vec::new();
    let (then, now) = (&stored.manifest.availab, &repeated.manifest.availab);
    if then != now {
        remarks.push(format!("The run was made by availab {then}; this is {now}."));
        let new_fields = if difference.inputs.is_empty() { difference.drop_new_fields() } else { 0 };
        remarks.extend((new_fields > 0).then(|| format!("It gives {} more.", words::count(new_fields, "field"))));
    }
    if comparison.tolerance > 0.0 && !difference.hashed.is_empty() {
        let count = std::mem::take(&mut difference.hashed).len();
        remarks.push(format!(
            "Figures and large shown values are kept as hashes, which allow no tolerance; {count} of them differ, \
             and are not counted."
        ));
    }
    for copy in stored.manifest.recipe.scripts.iter().filter(|copy| copy.origin == Origin::File) {
        if Script::from_copy(copy).changed().is_some() {
            remarks.push(format!("{} has been edited since; the run's own copy was used.", copy.name));
        }
    }
    if stored.manifest.hashes.is_empty() {
        remarks.push(
            "It is of format 1, which lists no hashes, so its report, tables and figures were not checked.".into(),
        );
    }
    remarks.extend((!altered.is_empty()).then(|| crate::report::text::safe(&altered.join("\n"))));
    difference.setup.clear();
    let style = comparison.style(["stored", "now"]);
    let changes = [style.causes(&difference), style.effects(&difference)].concat();
    if !changes.is_empty() {
        console::line(&([changes, remarks].concat().join("\n\n") + "\n"))?;
        let inputs = match &difference.inputs[..] {
            [] => "its inputs are the same".into(),
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first}, and {} more of its inputs differ", rest.len()),
        };
        let results = if difference.changes_results() { "gives other results;" } else { "gives the same results, but" };
        bail!("the run {results} {inputs}");
    }
    if !altered.is_empty() {
        console::line(&(remarks.join("\n\n") + "\n"))?;
        bail!("the run gives the same results, but {} of its files changed after it was stored", altered.len());
    }

    let (results, display) = (&stored.results, &stored.display);
    let sentences = results.findings.len() + display.notes.len();
    let counts = [
        (results.records.len(), "record"),
        (results.claims.len(), "claim"),
        (display.shown.len(), "shown item"),
        (sentences, "sentence"),
    ];
    let compared: Vec<String> =
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| words::count(count, noun)).collect();
    if compared.is_empty() {
        console::warning(
            "the run recorded and showed nothing, so there were no results to compare; `print` is not stored",
        );
    }
    let within =
        if comparison.tolerance > 0.0 { format!(", within {:e}", comparison.tolerance) } else { String::new() };
    let inputs = match stored.manifest.inputs.len() {
        0 => String::new(),
        count => format!(", from {}", words::count(count, "unchanged input file")),
    };
    let compared = if compared.is_empty() { "none".into() } else { compared.join(", ") };
    let verdict = format!("Verified: the run gives the same results{within} ({compared}){inputs}.");
    let lines = remarks.into_iter().filter(|_| !is_quiet).chain([verdict]);
    console::line(&crate::report::text::safe(&lines.collect::<Vec<_>>().join("\n")))
}
