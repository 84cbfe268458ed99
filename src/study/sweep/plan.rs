//! The runs of a sweep, in grid order: the first axis changes slowest, and the replication fastest.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::axis::{Axis, MOST_RUNS};
use crate::context::{Result, ensure, words};
use crate::data::check_size;
use crate::formats::ledger::sha256;
use crate::report::stored::{Recipe, VERSION};
use crate::report::{Origin, ScriptCopy};
use crate::stats::Stream;
use crate::study::Settings;

/// The version of every file in a sweep's folder.
pub const FORMAT: u64 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    format: u64,
    availab: String,
    pub axes: Vec<Axis>,
    pub reps: usize,
    /// What all runs share.
    #[serde(flatten)]
    pub recipe: Recipe,
}

impl Plan {
    pub fn new(recipe: Recipe, axes: Vec<Axis>, reps: usize) -> Result<Self> {
        let plan = Self { format: FORMAT, availab: VERSION.into(), axes, reps, recipe };
        plan.check().map(|()| plan)
    }

    pub fn check(&self) -> Result<()> {
        let runs = self.axes.iter().map(|axis| axis.values.len() as f64).product::<f64>() * self.reps as f64;
        ensure!(runs > 0.0 && !self.recipe.scripts.is_empty(), BadInput, "it is damaged: it has no script, or no runs");
        check_size(runs, MOST_RUNS, "runs")
    }

    pub fn study(&self) -> &str {
        self.recipe.scripts.first().map_or("", |script| &script.name)
    }

    pub fn points(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    pub fn runs(&self) -> usize {
        self.points() * self.reps
    }

    /// How many points lie between two that differ by one step along an axis.
    pub fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(|axis| axis.values.len()).product()
    }

    /// Which of an axis's values a point has.
    pub fn position(&self, point: usize, axis: usize) -> usize {
        point / self.stride(axis) % self.axes[axis].values.len()
    }

    pub fn varied(&self, run: usize) -> impl Iterator<Item = (&String, &String)> {
        let point = run / self.reps;
        self.axes.iter().enumerate().map(move |(at, axis)| (&axis.name, &axis.values[self.position(point, at)]))
    }

    pub fn settings(&self, run: usize) -> Settings {
        self.recipe.settings.iter().chain(self.varied(run)).map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    /// The first replication is the plain run. The others are drawn, so that sweeps of neighbouring seeds share
    /// none, and have no more digits than a spreadsheet keeps.
    pub fn seed(&self, run: usize) -> u64 {
        match run % self.reps {
            0 => self.recipe.seed,
            rep => Stream::new(self.recipe.seed).child(rep).seed() >> 4,
        }
    }

    /// Names a run by all that decides its results but its inputs, so that no other run can pass for it.
    pub fn key(&self, run: usize) -> String {
        let scripts: Vec<&str> = self.recipe.scripts.iter().map(|script| script.sha256.as_str()).collect();
        sha256(json!([scripts, self.settings(run), self.seed(run)]).to_string())[..20].into()
    }

    pub fn describe(&self, run: usize) -> String {
        let varied = self.varied(run).map(|(name, value)| format!("{name}={}", words::shorten(value)));
        varied
            .chain((self.reps > 1 || self.axes.is_empty()).then(|| format!("rep {}", run % self.reps)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The command that does one run alone.
    pub fn command(&self, run: usize) -> String {
        let mut words = vec!["availab".into(), "run".into(), self.study().to_owned()];
        words.extend(self.settings(run).iter().flat_map(|(name, value)| ["--set".into(), format!("{name}={value}")]));
        words.extend(["--seed".into(), self.seed(run).to_string()]);
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }

    /// The same command finds the same folder, also with more replications.
    pub fn usual_folder(&self) -> PathBuf {
        let axes: Vec<_> = self.axes.iter().map(|axis| (&axis.name, &axis.values)).collect();
        let study = path_clean::clean(self.study());
        let hash = sha256(json!([study.to_string_lossy(), axes, self.recipe.settings, self.recipe.seed]).to_string());
        Path::new("runs").join(format!("{}-sweep-{}", study.file_stem().unwrap_or_default().display(), &hash[..8]))
    }

    /// Why this cannot go on from an earlier plan. It may add values and replications, and nothing else.
    pub fn conflict_with(&self, earlier: &Self) -> Option<String> {
        let (now, then) = (&self.recipe, &earlier.recipe);
        if let Some(script) = changed_script(&now.scripts, &then.scripts) {
            return Some(script);
        }
        if now.seed != then.seed {
            return Some(format!("its seed is {}", then.seed));
        }
        let mut names = now.settings.keys().chain(then.settings.keys());
        if let Some(name) = names.find(|name| now.settings.get(*name) != then.settings.get(*name)) {
            let unset = || format!("it has no --set for `{name}`");
            return Some(then.settings.get(name).map_or_else(unset, |value| format!("it has --set {name}={value}")));
        }
        let varied = words::list(earlier.axes.iter().map(|axis| &axis.name));
        let other_axes = || Some(format!("it varies {}", if varied.is_empty() { "nothing" } else { &varied }));
        if self.axes.len() != earlier.axes.len() {
            return other_axes();
        }
        for old in &earlier.axes {
            let Some(new) = self.axes.iter().find(|new| new.name == old.name) else { return other_axes() };
            let kept: std::collections::HashSet<&String> = new.values.iter().collect();
            if let Some(dropped) = old.values.iter().find(|value| !kept.contains(value)) {
                return Some(format!("it also has {}={dropped}, and a sweep can only grow", old.name));
            }
        }
        (self.reps < earlier.reps).then(|| format!("it has --reps {}, and a sweep can only grow", earlier.reps))
    }
}

/// Built-in scripts are not compared: a sweep goes on with its own copies of them, whichever availab resumes it.
fn changed_script(now: &[ScriptCopy], then: &[ScriptCopy]) -> Option<String> {
    let (study, old_study) = (now.first()?, then.first()?);
    let is_built_in = study.origin == Origin::BuiltIn && old_study.origin == Origin::BuiltIn;
    let is_same = if is_built_in { study.name == old_study.name } else { study.sha256 == old_study.sha256 };
    if !is_same && path_clean::clean(&study.name) != path_clean::clean(&old_study.name) {
        return Some(format!("its study is {}", old_study.name));
    }
    let is_kept = |old: &&ScriptCopy| now.iter().any(|new| new.copy == old.copy && new.sha256 == old.sha256);
    let import = then[1..].iter().filter(|old| old.origin == Origin::File).find(|old| !is_kept(old));
    let changed = if is_same { import? } else { old_study };
    Some(format!("{} has changed since it began (the sweep's copy is {})", changed.name, changed.copy))
}
