//! Sweeps under `verify` and `diff`. Their runs are laid side by side as one, each result under its run's name.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::folder::{RESULTS, SUMMARY, State, Sweep};
use super::gather::Gathered;
use super::inputs::Seen;
use super::pool;
use super::summary::Summary;
use crate::context::{Result, bail, ensure, interrupt, words};
use crate::formats::ledger::Input;
use crate::formats::{csv_bytes, drafts, on_disk, within};
use crate::report::stored::{SWEEP_PLAN, StoredRun, VERSION};
use crate::report::{Report, is_inside};
use crate::script::Environment;
use crate::study::Listener;
use crate::study::stored::home_among;
use crate::study::verdict::{Comparison, Repeated, Verdict};

/// Does each finished run again, into a temporary folder.
pub fn verify(folder: &Path, comparison: &Comparison, environment: &Environment, tell: Listener) -> Result<Verdict> {
    let sweep = Sweep::stored(folder)?;
    if let Some(edited) = sweep.plan.recipe.edited_script() {
        bail!(
            BadInput,
            "{} was edited in {}, so it is no longer what ran",
            edited.name,
            folder.join(SWEEP_PLAN).display()
        );
    }
    let states = sweep.states()?;
    let runs: Vec<usize> = (0..states.len()).filter(|&run| states[run] == State::Finished).collect();
    ensure!(
        !runs.is_empty(),
        BadInput,
        "no run of the sweep in {} has finished, so there is nothing to verify",
        folder.display()
    );
    let named: Vec<(usize, String)> = runs.iter().map(|&run| (run, sweep.plan.describe(run))).collect();
    let stored = as_one_run(&sweep, &named)?;
    let is_comparable = stored.manifest.availab == VERSION && !states.contains(&State::Waiting);
    let mut altered = if is_comparable { altered_tables(&sweep, &states)? } else { Vec::new() };
    altered.extend(altered_copies(&sweep));
    let mut remarks = Vec::new();
    if runs.len() < states.len() {
        let rest = words::count(states.len() - runs.len(), "run");
        remarks.push(format!("It left {rest} failed or not done. Only the finished ones were repeated."));
    }
    if !is_comparable {
        remarks.push(format!("Its {RESULTS} and {SUMMARY} were not checked against its runs."));
    }

    // A sweep does not note where it was started, but its folder is usually inside that one.
    let around = (1..=on_disk(folder).canonicalize().map_or(0, |whole| whole.components().count()))
        .map(|levels| folder.join(PathBuf::from_iter(std::iter::repeat_n("..", levels))));
    let paths: Vec<&str> = stored.manifest.inputs.iter().map(|input| input.path.as_str()).collect();
    let mut homes: Vec<PathBuf> = std::iter::once(".".into()).chain(around).collect();
    // Of the folders that have files of those names, one that has the very same files is the likeliest.
    homes.sort_by_cached_key(|home| !within(home, || Ok(are_unchanged(&stored.manifest.inputs))).unwrap_or(false));
    within(&home_among(homes, &paths, "sweep")?, || {
        let scratch = drafts::scratch_folder()?;
        let again = Sweep { folder: scratch.path().into(), plan: sweep.plan.clone() };
        pool::run(&again, &runs, rayon::current_num_threads(), environment, tell)?;
        let now = as_one_run(&again, &named)?;
        Ok(Repeated { subject: "sweep", stored: &stored, now: &now, runs: runs.len(), altered, remarks }
            .judge(comparison))
    })
}

/// By their sizes alone, which costs no reading.
fn are_unchanged(inputs: &[Input]) -> bool {
    inputs.iter().all(|input| on_disk(&input.path).metadata().is_ok_and(|file| file.len() == input.bytes))
}

/// The runs use the texts in the plan, but people read the copies beside it.
fn altered_copies(sweep: &Sweep) -> impl Iterator<Item = String> {
    let copies = sweep.plan.recipe.scripts.iter().filter(|script| is_inside(&script.copy));
    copies.filter_map(|script| match std::fs::read(on_disk(&sweep.folder).join(&script.copy)) {
        Ok(text) => (text != script.text.as_bytes()).then(|| format!("{} is not the script that ran.", script.copy)),
        Err(_) => Some(format!("{} is missing, or cannot be read.", script.copy)),
    })
}

/// A sentence for each table that is not what the stored runs give.
fn altered_tables(sweep: &Sweep, states: &[State]) -> Result<Vec<String>> {
    let gathered = Gathered::from(sweep, states)?;
    let tables = [(RESULTS, gathered.table(sweep)?), (SUMMARY, Summary::of(sweep, &gathered).table(sweep, &gathered)?)];
    let mut altered = Vec::new();
    for (name, table) in tables {
        match std::fs::read(on_disk(&sweep.folder).join(name)) {
            Ok(bytes) if bytes == csv_bytes(&table)? => {}
            Ok(_) => altered.push(format!("{name} is not what the stored runs give.")),
            Err(_) => altered.push(format!("{name} is missing, or cannot be read.")),
        }
    }
    Ok(altered)
}

/// The runs that both sweeps have, at the same values and replication, and a sentence that counts them.
pub fn shared_runs(first: &Path, second: &Path) -> Result<([StoredRun; 2], String)> {
    let sweeps = [Sweep::stored(first)?, Sweep::stored(second)?];
    let [ours, theirs] = [ended_runs(&sweeps[0])?, ended_runs(&sweeps[1])?];
    let by_place: HashMap<&Place, usize> = theirs.iter().map(|(run, place)| (place, *run)).collect();
    let pairs: Vec<[usize; 2]> = ours.iter().filter_map(|(run, place)| Some([*run, *by_place.get(place)?])).collect();
    ensure!(
        !pairs.is_empty(),
        "the sweeps have no run in common; runs are compared where the same parameters were varied and have the \
         same values"
    );
    let side = |side: usize| {
        let named: Vec<(usize, String)> =
            pairs.iter().map(|pair| (pair[side], sweeps[0].plan.describe(pair[0]))).collect();
        as_one_run(&sweeps[side], &named)
    };
    let only = [("first", ours.len()), ("second", theirs.len())].into_iter().filter(|(_, all)| *all > pairs.len());
    let only: String = only
        .map(|(which, all)| format!(" The {which} has {} more.", words::grouped(&(all - pairs.len()).to_string())))
        .collect();
    Ok(([side(0)?, side(1)?], format!("Compared {} that both sweeps have.{only}", words::count(pairs.len(), "run"))))
}

/// A run's varied values and its replication, which do not depend on the order of the grid.
type Place<'a> = (BTreeMap<&'a String, &'a String>, usize);

fn ended_runs(sweep: &Sweep) -> Result<Vec<(usize, Place<'_>)>> {
    let ended = sweep.states()?.into_iter().enumerate().filter(|(_, state)| *state != State::Waiting);
    Ok(ended.map(|(run, _)| (run, (sweep.plan.varied(run).collect(), run % sweep.plan.reps))).collect())
}

/// `runs` have ended, and each comes with the name that its results go under.
fn as_one_run(sweep: &Sweep, runs: &[(usize, String)]) -> Result<StoredRun> {
    let plan = &sweep.plan;
    let file = |seen| if let Seen::File(input) = seen { Some(input) } else { None };
    let report = Report { study: plan.study().into(), seed: plan.recipe.seed, is_for_paper: false, events: Vec::new() };
    let mut all = StoredRun::of(&report, plan.recipe.clone(), sweep.inputs()?.into_iter().filter_map(file).collect());
    let mut versions = BTreeSet::new();
    for (run, name) in runs {
        interrupt::check()?;
        let under = |text: &str| format!("{name}: {text}");
        if !sweep.has_finished(*run) {
            all.results.warnings.push(under(&format!("the run failed: {}", sweep.failure(*run)?.error)));
            continue;
        }
        let finished = sweep.finished(*run)?;
        for (parameter, value) in finished.parameters {
            if plan.axes.iter().all(|axis| axis.name != parameter) {
                all.manifest.parameters.entry(parameter).or_insert(value);
            }
        }
        all.results.records.extend(finished.records.into_iter().map(|(record, value)| (under(&record), value)));
        all.display.record_units.extend(finished.record_units.into_iter().map(|(field, unit)| (under(&field), unit)));
        for mut claim in finished.claims {
            claim.get_mut("claim").into_iter().for_each(|text| *text = under(text.as_str().unwrap_or_default()).into());
            all.results.claims.push(claim);
        }
        all.results.findings.extend(finished.findings.iter().map(|finding| under(finding)));
        all.results.warnings.extend(finished.warnings.iter().map(|warning| under(warning)));
        versions.insert(finished.availab);
    }
    if !versions.is_empty() {
        all.manifest.availab = Vec::from_iter(versions).join(" and ");
    }
    Ok(all)
}
