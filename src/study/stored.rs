//! Finds what a folder holds, and where the files are that it was made from.

use std::path::{Path, PathBuf};

use crate::context::{Error, ErrorKind, Result, bail, ensure, words};
use crate::formats::on_disk;
use crate::report::stored::{MANIFEST, SWEEP_PLAN};

#[derive(Debug)]
pub enum Stored {
    Run(PathBuf),
    Sweep(PathBuf),
}

impl Stored {
    /// Takes the folder, or one of its files.
    pub fn at(path: &Path) -> Result<Self> {
        let about = on_disk(path).metadata();
        let about = about.map_err(|cause| Error::io("open the run", path, &cause).with_kind(ErrorKind::BadInput))?;
        let folder = if about.is_dir() { path } else { crate::formats::folder_of(path) };
        match [MANIFEST, SWEEP_PLAN].map(|mark| on_disk(folder).join(mark).exists()) {
            [true, _] => Ok(Self::Run(folder.into())),
            [_, true] => Ok(Self::Sweep(folder.into())),
            _ => bail!(
                WrongFormat,
                "{} is not the folder of a run or a sweep: it has no {MANIFEST} or {SWEEP_PLAN}",
                folder.display()
            ),
        }
    }
}

/// The first of these folders from which all the paths lead to something. `subject` is what read them.
pub fn home_among(homes: impl IntoIterator<Item = PathBuf>, paths: &[&str], subject: &str) -> Result<PathBuf> {
    let missing_in = |home: &Path| paths.iter().filter(|path| !on_disk(home).join(path).exists()).collect::<Vec<_>>();
    let homes = homes.into_iter().filter(|home| on_disk(home).is_dir());
    let home = homes.min_by_key(|home| missing_in(home).len()).unwrap_or_else(|| ".".into());
    let missing = missing_in(&home);
    ensure!(
        missing.is_empty(),
        BadInput,
        "the {subject} read {}, which cannot be found; if the data has moved, run verify where {} to it",
        words::list(&missing),
        if missing.len() == 1 { "that path leads" } else { "those paths lead" }
    );
    Ok(home)
}
