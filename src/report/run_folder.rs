//! The folder that a run leaves behind. It appears whole or not at all.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use super::Report;
use super::html::{self, Attachment};
use super::stored::{MANIFEST, RESULTS, SHOWN, SWEEP_PLAN, StoredRun, pretty};
use crate::context::{Error, Result, bail, ensure, interrupt};

pub const PAGE: &str = "report.html";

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
        ensure!(
            !folder.join(SWEEP_PLAN).exists(),
            "{} holds a sweep; choose another folder with --out",
            folder.display()
        );
        replaceable(folder, [MANIFEST, RESULTS, SHOWN, PAGE].into_iter()).map(drop)
    }

    /// Returns the path of the report.
    pub fn write(&self, report: &Report, run: StoredRun) -> Result<PathBuf> {
        let StoredRun { mut manifest, results, display } = run;
        let (page, mut files) = html::render(report)?;
        files.extend([
            (PAGE.into(), page.into_bytes()),
            (RESULTS.into(), pretty(&results)?),
            (SHOWN.into(), pretty(&display)?),
        ]);
        let scripts = manifest.recipe.scripts.iter_mut();
        files.extend(scripts.map(|script| (script.copy.clone(), std::mem::take(&mut script.text).into_bytes())));

        let folder = match self {
            Self::Chosen(folder) => folder.clone(),
            Self::Fresh => fresh_name(&report.study),
        };
        manifest.started_in = way_back(&folder).unwrap_or(manifest.started_in);
        manifest.files = files.iter().map(|(name, _)| name.clone()).collect();
        // It comes last, since it marks the run as complete.
        files.push((MANIFEST.into(), pretty(&manifest)?));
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

/// The way from a folder, which need not exist yet, to the current one. It holds when both are moved together.
fn way_back(folder: &Path) -> Option<String> {
    let folder = std::path::absolute(folder).ok()?;
    let (real, rest) =
        folder.ancestors().find_map(|start| Some((start.canonicalize().ok()?, folder.strip_prefix(start).ok()?)))?;
    let way = pathdiff::diff_paths(Path::new(".").canonicalize().ok()?, path_clean::clean(real.join(rest)))?;
    Some(path_clean::clean(way).display().to_string())
}

/// Whether a path from a stored file stays within that file's folder.
pub fn is_inside(path: impl AsRef<Path>) -> bool {
    path.as_ref().components().all(|part| matches!(part, Component::Normal(_)))
}

/// The files of an earlier run in `folder`. Refuses to write over any other.
fn replaceable<'a>(folder: &Path, new_files: impl Iterator<Item = &'a str>) -> Result<Vec<PathBuf>> {
    let manifest =
        fs::read(folder.join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok());
    let mut ours: Vec<PathBuf> =
        manifest.map_or_else(Vec::new, |manifest| [vec![MANIFEST.into()], manifest.files].concat());
    ours.retain(|file| is_inside(file));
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
