//! The folder that a run leaves behind. It appears whole or not at all.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::html::{self, Attachment};
use super::{Claim, Report};
use crate::context::{Error, Result, bail, ensure, error, interrupt};
use crate::data::{Record, Value};

/// The version of `run.json` and `results.json`.
const FORMAT: u32 = 1;
const MANIFEST: &str = "run.json";
const RESULTS: &str = "results.json";
const PAGE: &str = "report.html";

#[derive(Debug)]
pub enum RunFolder {
    /// An earlier run there is replaced; other files are left alone.
    Chosen(PathBuf),
    /// A new folder under `runs`.
    Fresh,
}

/// The part of `run.json` that says which files are ours to replace.
#[derive(Deserialize)]
struct Manifest {
    #[serde(rename = "availab")]
    _version: String,
    files: Vec<PathBuf>,
}

impl RunFolder {
    /// Finds out before the run, where possible, that it could not be stored.
    pub fn check(&self) -> Result<()> {
        let Self::Chosen(folder) = self else { return Ok(()) };
        let nearest = folder.ancestors().find(|path| path.exists());
        if let Some(file) = nearest.filter(|path| !path.is_dir()) {
            bail!("cannot write the run to {}: {} is not a folder", folder.display(), file.display());
        }
        replaceable(folder, [MANIFEST, RESULTS, PAGE].into_iter()).map(drop)
    }

    /// Returns the path of the report.
    pub fn write(&self, report: &Report) -> Result<PathBuf> {
        let files = files_of(report)?;
        let folder = match self {
            Self::Chosen(folder) => folder.clone(),
            Self::Fresh => fresh_name(&report.study),
        };
        let outdated = replaceable(&folder, files.iter().map(|(name, _)| name.as_str()))?;
        interrupt::check()?;
        store(&folder, &files, &outdated).map_err(|cause| Error::io("write the run to", &folder, &cause))?;
        Ok(folder.join(PAGE))
    }
}

fn fresh_name(study: &str) -> PathBuf {
    let stem = Path::new(study).file_stem().unwrap_or_default().to_string_lossy();
    let name = format!("{stem}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"));
    let mut folder = Path::new("runs").join(&name);
    for attempt in 2.. {
        // Making the folder claims its name against a run that ends in the same second.
        match fs::create_dir_all("runs").and_then(|()| fs::create_dir(&folder)) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists && folder.exists() => {
                folder.set_file_name(format!("{name}-{attempt}"))
            }
            _ => break,
        }
    }
    folder
}

/// The manifest comes last, since it marks the run as complete.
fn files_of(report: &Report) -> Result<Vec<Attachment>> {
    let pretty = |value: serde_json::Value| {
        serde_json::to_string_pretty(&value).map(|text| (text + "\n").into_bytes()).map_err(|cause| error!("{cause}"))
    };
    let (page, mut files) = html::render(report)?;
    let claims: Vec<Value> = report.claims().iter().map(Claim::record).map(Value::Record).collect();
    let results = json!({
        "format": FORMAT,
        "records": Value::Record(report.records().collect()),
        "claims": claims,
        "findings": report.findings(),
        "warnings": report.warnings(),
    });
    files.extend([(PAGE.into(), page.into_bytes()), (RESULTS.into(), pretty(results)?)]);

    let parameters: Record =
        report.parameters().map(|parameter| (parameter.name.as_str(), parameter.value.clone())).collect();
    let manifest = json!({
        "format": FORMAT,
        "availab": env!("CARGO_PKG_VERSION"),
        "study": report.study,
        "seed": report.seed,
        "parameters": Value::Record(parameters),
        "finished": jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "files": files.iter().map(|(name, _)| name).collect::<Vec<_>>(),
    });
    files.push((MANIFEST.into(), pretty(manifest)?));
    Ok(files)
}

/// The files of an earlier run in `folder`. Refuses to write over any other.
fn replaceable<'a>(folder: &Path, new_files: impl Iterator<Item = &'a str>) -> Result<Vec<PathBuf>> {
    let manifest =
        fs::read(folder.join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok());
    let mut ours: Vec<PathBuf> =
        manifest.map_or_else(Vec::new, |manifest| [vec![MANIFEST.into()], manifest.files].concat());
    ours.retain(|file| file.components().all(|part| matches!(part, Component::Normal(_))));
    for name in new_files {
        let path = folder.join(name);
        ensure!(
            !path.exists() || ours.iter().any(|file| file == Path::new(name)),
            "{} exists and is not from an earlier run; choose another folder with --out",
            path.display()
        );
    }
    Ok(ours)
}

/// Writes everything to a hidden folder first, so that a full disk leaves nothing half-made.
fn store(folder: &Path, files: &[Attachment], outdated: &[PathBuf]) -> io::Result<()> {
    let exists = folder.exists();
    let home = if exists {
        folder
    } else {
        folder.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
    };
    fs::create_dir_all(home)?;
    let hidden = tempfile::Builder::new().prefix(".availab-").tempdir_in(home)?;
    let staged = hidden.path().join("run");
    let make_parent = |path: PathBuf| path.parent().map_or(Ok(()), fs::create_dir_all).map(|()| path);
    for (name, bytes) in files {
        fs::write(make_parent(staged.join(name))?, bytes)?;
    }
    if !exists {
        return fs::rename(staged, folder);
    }
    let targets = files.iter().map(|(name, _)| make_parent(folder.join(name))).collect::<io::Result<Vec<_>>>()?;
    for ((name, _), target) in files.iter().zip(&targets) {
        fs::rename(staged.join(name), target)?;
    }
    outdated
        .iter()
        .map(|file| folder.join(file))
        .filter(|file| !targets.contains(file) && file.is_file())
        .try_for_each(fs::remove_file)
}
