//! The folder of a sweep. Each file appears whole, and any number of processes may share it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::inputs::Seen;
use super::plan::{FORMAT, Plan};
use crate::context::{Error, ErrorKind, Result, bail, ensure, error};
use crate::data::flatten::Units;
use crate::formats::ledger::sha256;
use crate::formats::{on_disk, read_saved, write_bytes, write_once};
use crate::report::html::Attachment;
use crate::report::stored::{SWEEP_PLAN, pretty};
use crate::report::{PAGE, is_inside};
use crate::study::Settings;

const OUTPUTS: &str = "outputs.json";
const POINTS: &str = "points";
const INPUTS: &str = "inputs";
const FILES: &str = "files";
const SOURCE: &str = "source";
pub const SLURM: &str = "slurm";
pub const RESULTS: &str = "results.csv";
pub const SUMMARY: &str = "summary.csv";

#[derive(Debug, Serialize, Deserialize)]
pub struct Finished {
    pub availab: String,
    pub seed: u64,
    pub settings: Settings,
    pub parameters: Map<String, Json>,
    pub records: Map<String, Json>,
    pub record_units: Units,
    pub claims: Vec<Json>,
    pub findings: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failed {
    pub error: String,
    /// The error with its lines of source.
    pub in_full: String,
}

impl Failed {
    pub fn plainly(error: String) -> Self {
        Self { in_full: format!("error: {error}"), error }
    }
}

#[derive(Serialize, Deserialize)]
struct Outputs {
    files: Vec<String>,
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    read_saved(path, FORMAT, |file| T::deserialize(file).map_err(|cause| error!("it is damaged: {cause}")))
}

fn read_seen(path: &Path) -> Result<Seen> {
    /// An enum alone would not pass over the file's `format`.
    #[derive(Deserialize)]
    struct Stored {
        #[serde(flatten)]
        seen: Seen,
    }
    read(path).map(|stored: Stored| stored.seen)
}

pub fn versioned(contents: &impl Serialize) -> Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Versioned<T> {
        format: u64,
        #[serde(flatten)]
        contents: T,
    }
    pretty(&Versioned { format: FORMAT, contents })
}

fn remove(path: &Path) -> Result<()> {
    let target = on_disk(path);
    match if target.is_dir() { fs::remove_dir_all(target) } else { fs::remove_file(target) } {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io("remove", path, &cause)),
        _ => Ok(()),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Waiting,
    Failed,
    Finished,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Sweep {
    pub folder: PathBuf,
    pub plan: Plan,
}

impl Sweep {
    /// Begins a sweep or goes on with one, and says whether an earlier one was discarded.
    pub fn open(folder: PathBuf, plan: Plan, restarts: bool) -> Result<(Self, bool)> {
        let mut sweep = Self { folder, plan };
        let ours = [OUTPUTS, POINTS, INPUTS, FILES, SOURCE, SLURM, RESULTS, SUMMARY, PAGE, "tables", "figures"];
        // Looked for before the plan, which another shard writes before anything else.
        let taken = ours.iter().map(|name| sweep.folder.join(name)).find(|path| on_disk(path).exists());
        let file = sweep.folder.join(SWEEP_PLAN);
        let mut is_discarded = false;
        if on_disk(&file).exists() {
            let earlier: Plan = read(&file)?;
            let conflict = match sweep.plan.conflict_with(&sweep.with_results_only(&earlier)?) {
                None if !restarts => sweep.changed_input()?,
                conflict => conflict,
            };
            is_discarded = restarts || conflict.is_some();
            if let Some(conflict) = conflict.filter(|_| !restarts) {
                ensure!(
                    sweep.names_in(POINTS)?.iter().all(|name| name.ends_with(".failed.json")),
                    "the sweep in {} cannot go on: {conflict}\nGive --restart to discard its runs, or another \
                     folder with --out.",
                    sweep.folder.display()
                );
            }
            if is_discarded || (&earlier.axes, earlier.reps) != (&sweep.plan.axes, sweep.plan.reps) {
                sweep.replace_outputs(&[])?;
            }
            if is_discarded {
                sweep.discard(&earlier)?;
            } else {
                sweep.plan.recipe.scripts = earlier.recipe.scripts;
            }
        } else if let Some(taken) = taken {
            bail!("{} exists and is not from a sweep; choose another folder with --out", taken.display());
        }
        write_bytes(&file, &pretty(&sweep.plan)?)?;
        for script in sweep.plan.recipe.scripts.iter().filter(|script| is_inside(&script.copy)) {
            write_once(&sweep.folder.join(&script.copy), script.text.as_bytes())?;
        }
        Ok((sweep, is_discarded))
    }

    /// A sweep that is only to be read.
    pub fn stored(folder: &Path) -> Result<Self> {
        let plan: Plan = read(&folder.join(SWEEP_PLAN))?;
        plan.check().map_err(|fault| fault.at(folder.join(SWEEP_PLAN).display()))?;
        Ok(Self { folder: folder.into(), plan })
    }

    /// The plan without the values at which no run has finished, such as a mistyped one.
    fn with_results_only(&self, plan: &Plan) -> Result<Plan> {
        let (names, mut plan) = (self.names_in(POINTS)?, plan.clone());
        let finished = (0..plan.runs()).filter(|&run| names.contains(&format!("{}.json", plan.key(run))));
        let used: HashSet<(String, String)> = finished.flat_map(|run| plan.settings(run)).collect();
        for axis in &mut plan.axes {
            axis.values.retain(|value| used.contains(&(axis.name.clone(), value.clone())));
        }
        Ok(plan)
    }

    fn discard(&self, earlier: &Plan) -> Result<()> {
        for part in [POINTS, INPUTS, FILES] {
            self.names_in(part)?.iter().try_for_each(|name| remove(&self.folder.join(part).join(name)))?;
        }
        let copies = earlier.recipe.scripts.iter().filter(|script| is_inside(&script.copy));
        copies
            .map(|script| self.folder.join(&script.copy))
            .filter(|copy| on_disk(copy).is_file())
            .try_for_each(|copy| remove(&copy))
    }

    /// The sweep's own entries, which are named by hashes.
    fn names_in(&self, part: &str) -> Result<HashSet<String>> {
        let folder = self.folder.join(part);
        let list =
            || on_disk(&folder).read_dir()?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect();
        let mut names: HashSet<String> = match list() {
            Err::<_, io::Error>(cause) if cause.kind() == io::ErrorKind::NotFound => HashSet::new(),
            listed => listed.map_err(|cause| Error::cannot_read(&folder, &cause))?,
        };
        names.retain(|name| name.bytes().take_while(u8::is_ascii_hexdigit).count() == 20);
        Ok(names)
    }

    pub fn inputs(&self) -> Result<Vec<Seen>> {
        let names = self.names_in(INPUTS)?;
        let all = names.iter().map(|name| read_seen(&self.folder.join(INPUTS).join(name)));
        let mut all = all.collect::<Result<Vec<_>>>()?;
        all.sort_by(|a, b| a.path().cmp(b.path()));
        all.dedup();
        Ok(all)
    }

    fn changed_input(&self) -> Result<Option<String>> {
        let inputs = self.inputs()?;
        if let Some(pair) = inputs.windows(2).find(|pair| pair[0].path() == pair[1].path()) {
            return Ok(Some(format!("its shards read different versions of {}", pair[0].path())));
        }
        let change = inputs.iter().find_map(Seen::change_on_disk);
        crate::context::interrupt::check().map(|()| change)
    }

    pub fn states(&self) -> Result<Vec<State>> {
        let names = self.names_in(POINTS)?;
        let state = |run| match self.plan.key(run) {
            key if names.contains(&format!("{key}.json")) => State::Finished,
            key if names.contains(&format!("{key}.failed.json")) => State::Failed,
            _ => State::Waiting,
        };
        Ok((0..self.plan.runs()).map(state).collect())
    }

    fn point_file(&self, run: usize, ending: &str) -> PathBuf {
        self.folder.join(POINTS).join(format!("{}.{ending}", self.plan.key(run)))
    }

    pub fn has_finished(&self, run: usize) -> bool {
        on_disk(self.point_file(run, "json")).exists()
    }

    /// Where the files that a run writes go, inside the sweep's folder.
    pub fn files_of(&self, run: usize) -> String {
        format!("{FILES}/{}", self.plan.key(run))
    }

    /// Clears what an attempt that did not finish has left.
    pub fn forget(&self, run: usize) -> Result<()> {
        remove(&self.point_file(run, "failed.json"))?;
        remove(&self.folder.join(self.files_of(run)))
    }

    /// Refuses a run that read anything other than the runs before it did.
    pub fn store(&self, run: usize, finished: &Finished, inputs: &[Seen]) -> Result<()> {
        for seen in inputs {
            let named_by = |bytes: &[u8]| self.folder.join(INPUTS).join(format!("{}.json", &sha256(bytes)[..20]));
            let (file, contents) = (named_by(seen.path().as_bytes()), versioned(seen)?);
            write_once(&file, &contents)?;
            if let Some(change) = read_seen(&file)?.change_to(seen) {
                bail!(
                    "the sweep cannot go on: {change}\nIts runs so far are kept; restore the input to resume, or \
                     give --restart."
                );
            }
            // This copy is still there after the folder of a shard that read something else is copied over it.
            write_once(&named_by(&contents), &contents)?;
        }
        write_once(&self.point_file(run, "json"), &versioned(finished)?)
    }

    pub fn store_failure(&self, run: usize, failed: &Failed) -> Result<()> {
        write_bytes(&self.point_file(run, "failed.json"), &versioned(failed)?)
    }

    pub fn finished(&self, run: usize) -> Result<Finished> {
        read(&self.point_file(run, "json")).map_err(|fault| match fault.kind() {
            ErrorKind::NewerFormat => fault,
            _ => fault.reworded(|cause| format!("{cause}; delete that file, and the sweep does the run again")),
        })
    }

    pub fn failure(&self, run: usize) -> Result<Failed> {
        read(&self.point_file(run, "failed.json"))
    }

    /// Writes the tables and the report, and removes those of an earlier time that are not among them.
    pub fn replace_outputs(&self, files: &[Attachment]) -> Result<()> {
        let list = self.folder.join(OUTPUTS);
        let earlier = read(&list).map_or_else(|_| Vec::new(), |outputs: Outputs| outputs.files);
        let names: Vec<String> = files.iter().map(|(name, _)| name.clone()).collect();
        let outdated = earlier.iter().filter(|name| is_inside(name) && !names.contains(name));
        outdated
            .map(|name| self.folder.join(name))
            .filter(|file| on_disk(file).is_file())
            .try_for_each(|file| remove(&file))?;
        write_bytes(&list, &versioned(&Outputs { files: names })?)?;
        files.iter().try_for_each(|(name, bytes)| write_bytes(&self.folder.join(name), bytes))
    }
}
