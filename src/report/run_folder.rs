//! The folder that a run leaves behind. It appears whole or not at all.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::html::{self, Attachment};
use super::replacement::Replacement;
use super::stored::{
    MANIFEST, MANIFEST_FORMAT, RESULTS, SHOWN, SWEEP_PLAN, ScriptCopy, StoredRun, VERSION, is_inside, pretty,
};
use super::{Origin, Report};
use crate::context::{Error, Result, bail, ensure, interrupt};
use crate::formats::ledger::sha256;
use crate::formats::on_disk;

pub const PAGE: &str = "report.html";

#[derive(Debug)]
pub enum RunFolder {
    /// An earlier run there is replaced; other files are left alone.
    Chosen(PathBuf),
    /// A new folder under `runs`.
    Fresh,
}

/// The part of `run.json` that says which files are ours to replace.
#[derive(Default, Serialize, Deserialize)]
struct Contents {
    #[serde(default)]
    format: u64,
    availab: String,
    files: Vec<PathBuf>,
    #[serde(default)]
    scripts: Vec<ScriptCopy>,
    #[serde(default)]
    is_unfinished: bool,
}

impl Contents {
    /// Nothing, if the folder holds no run.
    fn of(folder: &Path) -> Self {
        let stored =
            fs::read(on_disk(folder).join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let Some(mut contents) = stored else { return Self::default() };
        contents.files.retain(|file| is_inside(file));
        contents.files.push(MANIFEST.into());
        contents
    }

    /// Refuses to write over what is not the earlier run's, or has been edited since.
    fn check_replaceable<'a>(&self, folder: &Path, new_files: impl Iterator<Item = &'a str>) -> Result<()> {
        for name in new_files {
            let path = folder.join(name);
            ensure!(
                !on_disk(&path).exists() || self.files.iter().any(|file| file == Path::new(name)),
                "{} exists and is not from an earlier run; choose another folder with --out",
                path.display()
            );
        }
        for script in self.scripts.iter().filter(|script| is_inside(&script.copy)) {
            let path = folder.join(&script.copy);
            ensure!(
                fs::read(on_disk(&path)).ok().is_none_or(|text| sha256(text) == script.sha256),
                "{} was edited after the earlier run, and this one would overwrite it; move it out of the folder, \
                 or choose another with --out",
                path.display()
            );
        }
        Ok(())
    }

    /// Refuses to remove a file that the new run needs or made. One that it writes again unchanged is safe.
    fn check_spared(&self, folder: &Path, used: &[(PathBuf, &str)], new_files: &[Attachment]) -> Result<()> {
        let Ok(folder) = on_disk(folder).canonicalize() else { return Ok(()) };
        for (path, how) in used {
            let Some(name) =
                on_disk(path).canonicalize().ok().and_then(|path| Some(path.strip_prefix(&folder).ok()?.to_owned()))
            else {
                continue;
            };
            let is_rewritten = |(new, bytes): &Attachment| {
                Path::new(new) == name && fs::read(on_disk(path)).is_ok_and(|old| old == *bytes)
            };
            ensure!(
                !self.files.contains(&name) || new_files.iter().any(is_rewritten),
                "this run {how} {}, which belongs to the earlier run in that folder and would be lost with it; \
                 choose another folder with --out",
                path.display()
            );
        }
        Ok(())
    }
}

impl RunFolder {
    /// Finds out before the run, where possible, that it could not be stored.
    pub fn check(&self) -> Result<()> {
        let Self::Chosen(folder) = self else { return Ok(()) };
        let nearest = folder.ancestors().find(|path| on_disk(path).exists());
        if let Some(file) = nearest.filter(|path| !on_disk(path).is_dir()) {
            bail!("cannot write the run to {}: {} is not a folder", folder.display(), file.display());
        }
        ensure!(
            !on_disk(folder).join(SWEEP_PLAN).exists(),
            "{} holds a sweep; choose another folder with --out",
            folder.display()
        );
        Contents::of(folder).check_replaceable(folder, [MANIFEST, RESULTS, SHOWN, PAGE].into_iter())
    }

    /// `written` has the files that the script wrote itself. Returns the path of the report.
    pub fn write(&self, report: &Report, run: StoredRun, written: &[PathBuf]) -> Result<PathBuf> {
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
        manifest.hashes = files.iter().map(|(name, bytes)| (name.clone(), sha256(bytes))).collect();
        // It comes last, since it marks the run as complete.
        files.push((MANIFEST.into(), pretty(&manifest)?));

        let scripts = manifest.recipe.scripts.iter().filter(|script| script.origin == Origin::File);
        let read = manifest.inputs.iter().map(|input| &input.path).chain(scripts.map(|script| &script.name));
        let used: Vec<(PathBuf, &str)> =
            read.map(|path| (path.into(), "read")).chain(written.iter().map(|path| (path.clone(), "wrote"))).collect();
        // Of two runs that end together in one folder, the second waits.
        let _lock = fs::File::open(on_disk(&folder)).inspect(|folder| _ = folder.lock());
        let earlier = Contents::of(&folder);
        earlier.check_replaceable(&folder, files.iter().map(|(name, _)| name.as_str()))?;
        earlier.check_spared(&folder, &used, &files)?;
        interrupt::check()?;

        let both = BTreeSet::from_iter(earlier.files.iter().cloned().chain(manifest.files.iter().map(Into::into)));
        let interim = Contents {
            format: MANIFEST_FORMAT,
            availab: VERSION.into(),
            files: Vec::from_iter(both),
            scripts: Vec::new(),
            is_unfinished: true,
        };
        let replacement = Replacement { files: &files, outdated: &earlier.files, interim_manifest: &pretty(&interim)? };
        replacement.store(&on_disk(&folder)).map_err(|cause| Error::io("write the run to", &folder, &cause))?;
        Ok(folder.join(PAGE))
    }
}

fn fresh_name(study: &str) -> PathBuf {
    let stem = Path::new(study).file_stem().unwrap_or_default().to_string_lossy();
    let name = format!("{stem}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"));
    let mut folder = Path::new("runs").join(&name);
    for attempt in 2.. {
        // Making the folder claims its name against a run that ends in the same second.
        match fs::create_dir_all(on_disk("runs")).and_then(|()| fs::create_dir(on_disk(&folder))) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists && on_disk(&folder).exists() => {
                folder.set_file_name(format!("{name}-{attempt}"))
            }
            _ => break,
        }
    }
    folder
}

/// The way from a folder, which need not exist yet, to the workbench's. It holds when both are moved together.
fn way_back(folder: &Path) -> Option<String> {
    let folder = std::path::absolute(on_disk(folder)).ok()?;
    let (real, rest) =
        folder.ancestors().find_map(|start| Some((start.canonicalize().ok()?, folder.strip_prefix(start).ok()?)))?;
    let way = pathdiff::diff_paths(on_disk(".").canonicalize().ok()?, path_clean::clean(real.join(rest)))?;
    Some(path_clean::clean(way).display().to_string())
}
