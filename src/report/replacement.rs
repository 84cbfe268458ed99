//! Puts a run's files in place of an earlier run's, so that a kill at any moment leaves no mixture of the two.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::html::Attachment;
use super::stored::MANIFEST;
use crate::formats::drafts::{self, DraftFolder};
use crate::formats::{folder_of, here};

/// A folder that holds more of the user's things is not worth mirroring.
const MOST_OTHER_FILES: usize = 10_000;

pub struct Replacement<'a> {
    /// The manifest is the last.
    pub files: &'a [Attachment],
    pub outdated: &'a [PathBuf],
    /// Stands for the manifest while files are moved one by one. It lists those of both runs.
    pub interim_manifest: &'a [u8],
}

fn with_parent(path: PathBuf) -> io::Result<PathBuf> {
    fs::create_dir_all(folder_of(&path)).map(|()| path)
}

impl Replacement<'_> {
    pub fn store(&self, folder: &Path) -> io::Result<()> {
        if !folder.exists() {
            return fs::rename(self.draft_in(folder_of(folder))?.join("run"), folder);
        }
        let folder = folder.canonicalize()?;
        drafts::clear_abandoned(&folder);
        let is_in_use =
            [here(), std::env::current_dir()].into_iter().flatten().any(|current| current.starts_with(&folder));
        if is_in_use || self.swap_into(&folder).is_err() {
            self.move_into(&folder, &self.draft_in(&folder)?)?;
        }
        Ok(())
    }

    /// Everything is written to a hidden folder first, so that a full disk leaves nothing half-made.
    fn draft_in(&self, parent: &Path) -> io::Result<DraftFolder> {
        let draft = DraftFolder::within(parent)?;
        fs::write(draft.join("interim"), self.interim_manifest)?;
        for (name, bytes) in self.files {
            fs::write(with_parent(draft.join("run").join(name))?, bytes)?;
        }
        Ok(draft)
    }

    /// A stand-in, with the new run and links to the user's other files, takes the folder's name in one step. The
    /// folder itself is then brought up to date out of sight, and takes its name back: it may be some shell's current
    /// one.
    fn swap_into(&self, folder: &Path) -> io::Result<()> {
        let draft = self.draft_in(folder_of(folder))?;
        let other = draft.join("stand-in");
        for (name, _) in self.files {
            fs::hard_link(draft.join("run").join(name), with_parent(other.join(name))?)?;
        }
        link_others(folder, &other, &self.outdated.iter().map(PathBuf::as_path).collect())?;
        drafts::exchange(&other, folder)?;
        // The run is stored by now, whatever becomes of this.
        self.move_into(&other, &draft).and_then(|()| drafts::exchange(&other, folder)).ok();
        Ok(())
    }

    /// The old files go before the first new one comes, and until the end the manifest says that the run is unfinished.
    fn move_into(&self, folder: &Path, draft: &DraftFolder) -> io::Result<()> {
        let targets =
            self.files.iter().map(|(name, _)| with_parent(folder.join(name))).collect::<io::Result<Vec<_>>>()?;
        fs::rename(draft.join("interim"), folder.join(MANIFEST))?;
        let old = self.outdated.iter().filter(|file| *file != MANIFEST).map(|file| folder.join(file));
        old.filter(|file| file.is_file()).try_for_each(fs::remove_file)?;
        self.files
            .iter()
            .zip(targets)
            .try_for_each(|((name, _), target)| fs::rename(draft.join("run").join(name), target))
    }
}

fn link_others(folder: &Path, mirror: &Path, ours: &HashSet<&Path>) -> io::Result<()> {
    let (mut pending, mut count) = (vec![PathBuf::new()], 0);
    while let Some(inner) = pending.pop() {
        fs::create_dir_all(mirror.join(&inner))?;
        fs::set_permissions(mirror.join(&inner), folder.join(&inner).metadata()?.permissions())?;
        for entry in folder.join(&inner).read_dir()? {
            let entry = entry?;
            let name = inner.join(entry.file_name());
            if ours.contains(name.as_path()) {
                continue;
            }
            count += 1;
            if count > MOST_OTHER_FILES {
                return Err(io::Error::other("the folder holds too many other files"));
            } else if entry.file_type()?.is_dir() {
                pending.push(name);
            } else {
                fs::hard_link(entry.path(), mirror.join(name))?;
            }
        }
    }
    Ok(())
}
