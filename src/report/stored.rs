//! A run as data: the three JSON files of its folder.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Component, Path};

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use sha2::{Digest, Sha256};

use super::plot::Figure;
use super::{Event, Report};
use crate::context::{Error, Result, ensure, error};
use crate::data::flatten::{Units, units_of};
use crate::data::{Record, Value};
use crate::formats::ledger::{Input, sha256};
use crate::formats::{on_disk, read_saved};

/// The version of the results and of what was shown.
const FORMAT: u64 = 1;
/// Format 2 adds the hashes of the run's files.
pub(super) const MANIFEST_FORMAT: u64 = 2;
pub const MANIFEST: &str = "run.json";
pub const RESULTS: &str = "results.json";
pub const SHOWN: &str = "shown.json";
/// The file that marks a folder as a sweep's.
pub const SWEEP_PLAN: &str = "sweep.json";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    BuiltIn,
    File,
    /// Typed on the command line.
    Inline,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScriptCopy {
    /// What the run called it.
    pub name: String,
    pub origin: Origin,
    /// Where the copy is, in the run's folder.
    pub copy: String,
    pub sha256: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
}

/// What repeats a run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recipe {
    pub seed: u64,
    /// Each `--set`, as typed.
    pub settings: BTreeMap<String, String>,
    /// The study, then its imports.
    pub scripts: Vec<ScriptCopy>,
    /// Each `--fail-if`, as typed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fail_if: Vec<String>,
}

impl Recipe {
    /// A copy that is no longer what ran.
    pub fn edited_script(&self) -> Option<&ScriptCopy> {
        self.scripts.iter().find(|script| sha256(&script.text) != script.sha256)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    pub availab: String,
    pub study: String,
    #[serde(flatten)]
    pub recipe: Recipe,
    pub parameters: Map<String, Json>,
    pub inputs: Vec<Input>,
    /// The folder that the run was started in, seen from the run's own.
    pub started_in: String,
    pub finished: String,
    pub files: Vec<String>,
    /// Each file's SHA-256. Format 1 has none.
    #[serde(default)]
    pub hashes: BTreeMap<String, String>,
}

impl Manifest {
    /// A sentence for each of the run's files that is no longer as the run wrote it.
    pub fn altered_files(&self, folder: &Path) -> Vec<String> {
        let alteration = |(name, hash): (&String, &String)| match Input::at(&folder.join(name)) {
            Ok(now) => (now.sha256 != *hash).then(|| format!("{name} is not as the run wrote it.")),
            Err(_) => Some(format!("{name} is missing, or cannot be read.")),
        };
        self.hashes.iter().filter(|(name, _)| is_inside(name)).filter_map(alteration).collect()
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Results {
    format: u64,
    pub records: Map<String, Json>,
    pub claims: Vec<Json>,
    pub findings: Vec<String>,
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Check {
    pub check: String,
    pub passed: bool,
}

/// The rest of what a run said, kept so that two runs can be compared in full.
#[derive(Debug, Serialize, Deserialize)]
pub struct Display {
    format: u64,
    /// By title. A figure or a large value is a summary and a hash.
    pub shown: Map<String, Json>,
    pub notes: Vec<String>,
    pub record_units: Units,
    pub claim_units: Units,
    pub shown_units: Units,
}

#[derive(Debug)]
pub struct StoredRun {
    pub manifest: Manifest,
    pub results: Results,
    pub display: Display,
}

fn as_json(values: impl IntoIterator<Item = (impl Into<String>, Value)>) -> Map<String, Json> {
    values.into_iter().map(|(name, value)| (name.into(), json!(value))).collect()
}

impl Report {
    pub fn results(&self) -> Results {
        let texts = |texts: Vec<&str>| texts.into_iter().map(String::from).collect();
        Results {
            format: FORMAT,
            records: as_json(self.records()),
            claims: self.claims().iter().map(|claim| json!(Value::Record(claim.record()))).collect(),
            findings: texts(self.findings()),
            warnings: texts(self.warnings()),
            checks: self.checks().map(|(name, passed)| Check { check: name.into(), passed }).collect(),
        }
    }

    pub fn parameter_values(&self) -> Map<String, Json> {
        as_json(self.parameters().map(|parameter| (&parameter.name, parameter.value.clone())))
    }

    pub fn record_units(&self) -> Units {
        let records: Vec<(&str, Value)> = self.records().collect();
        units_of(records.iter().map(|(name, value)| (*name, value)))
    }

    fn display(&self) -> Display {
        let (mut items, mut notes) = (Vec::new(), Vec::new());
        let mut uses = BTreeMap::<String, usize>::new();
        for event in &self.events {
            match event {
                Event::Note(text) | Event::RankedFinding(text, _) => notes.push(text.clone()),
                Event::Show(item) => {
                    let figure = item.value.as_object::<Figure>();
                    let kind = match item.value {
                        _ if figure.is_some() => "figure",
                        Value::Table(_) => "table",
                        _ => "value",
                    };
                    let title = item.title.as_deref().or(figure.and_then(Figure::title));
                    let label = title.map_or_else(|| kind.into(), |title| format!("{kind} “{title}”"));
                    let count = uses.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
                    let label = if *count > 1 || title.is_none() { format!("{label} {count}") } else { label };
                    let value = item.data.clone().map_or_else(|| item.value.clone(), Value::Table);
                    items.push((label, value, if figure.is_some() { 0 } else { 20_000 }));
                }
                _ => {}
            }
        }
        let hashes: Vec<_> =
            items.par_iter().with_max_len(1).map(|(_, value, longest)| hash_if_long(value, *longest)).collect();
        let (mut shown, mut small) = (Map::new(), Vec::new());
        for ((label, value, _), hash) in items.into_iter().zip(hashes) {
            if hash.is_none() {
                small.push((label.clone(), value.clone()));
            }
            let hashed = |hash| json!({ "summary": value.brief(), "sha256": hash });
            shown.insert(label, hash.map_or_else(|| json!(value), hashed));
        }
        let claims: Record =
            self.claims().iter().map(|claim| (claim.name.as_str(), Value::Number(0.0, claim.unit))).collect();
        Display {
            format: FORMAT,
            shown,
            notes,
            record_units: self.record_units(),
            claim_units: units_of(claims.iter()),
            shown_units: units_of(small.iter().map(|(label, value)| (label.as_str(), value))),
        }
    }
}

/// The hash of a value's JSON, if that has more than `longest` bytes.
fn hash_if_long(value: &Value, longest: usize) -> Option<String> {
    struct Hashing(Sha256, usize);
    impl Write for Hashing {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.update(bytes);
            self.1 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut buffered = io::BufWriter::new(Hashing(Sha256::new(), 0));
    serde_json::to_writer(&mut buffered, value).ok()?;
    let hashing = buffered.into_inner().ok()?;
    (hashing.1 > longest).then(|| hex::encode(hashing.0.finalize()))
}

impl StoredRun {
    pub fn of(report: &Report, recipe: Recipe, inputs: Vec<Input>) -> Self {
        let manifest = Manifest {
            format: MANIFEST_FORMAT,
            availab: VERSION.into(),
            study: report.study.clone(),
            recipe,
            parameters: report.parameter_values(),
            inputs,
            started_in: ".".into(),
            finished: jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
            files: Vec::new(),
            hashes: BTreeMap::new(),
        };
        Self { manifest, results: report.results(), display: report.display() }
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let mut manifest: Manifest = read(&folder.join(MANIFEST), MANIFEST_FORMAT)?;
        ensure!(!manifest.recipe.scripts.is_empty(), BadInput, "{} names no script", folder.join(MANIFEST).display());
        for script in &mut manifest.recipe.scripts {
            ensure!(is_inside(&script.copy), BadInput, "the copy {} is outside the run's folder", script.copy);
            let copy = folder.join(&script.copy);
            script.text = std::fs::read_to_string(on_disk(&copy)).map_err(|cause| Error::cannot_read(&copy, &cause))?;
        }
        Ok(Self {
            manifest,
            results: read(&folder.join(RESULTS), FORMAT)?,
            display: read(&folder.join(SHOWN), FORMAT)?,
        })
    }
}

fn read<T: DeserializeOwned>(path: &Path, newest: u64) -> Result<T> {
    read_saved(path, newest, |file| {
        ensure!(file["is_unfinished"] != true, "the run was stopped while it was being stored; run it again");
        T::deserialize(file).map_err(|cause| error!("it is damaged: {cause}"))
    })
}

pub fn pretty(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_string_pretty(value).map(|text| (text + "\n").into_bytes()).map_err(|cause| error!("{cause}"))
}

/// Whether a path from a stored file stays within that file's folder.
pub fn is_inside(path: impl AsRef<Path>) -> bool {
    path.as_ref().components().all(|part| matches!(part, Component::Normal(_)))
}
