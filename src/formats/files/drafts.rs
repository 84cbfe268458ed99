//! Hidden files and folders in which output is prepared. Each is locked while in use, so that a later process can tell
//! those that a killed one left, and remove them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use tempfile::{NamedTempFile, TempDir};

use super::ledger::sha256;
use crate::context::{Result, error};

const STEM: &str = ".availab-";
const TAG_LENGTH: usize = 8;
const RANDOM_LENGTH: usize = 6;
const LOCK: &str = "lock";

/// It names this machine, since on some cluster file systems a lock is seen on one machine only.
static PREFIX: LazyLock<String> =
    LazyLock::new(|| format!("{STEM}{}-", &sha256(gethostname::gethostname().as_encoded_bytes())[..TAG_LENGTH]));

fn builder() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(&*PREFIX).rand_bytes(RANDOM_LENGTH);
    builder
}

/// An ordinary new file, since a temporary one could be read by its owner alone.
pub fn file_in(folder: &Path) -> io::Result<NamedTempFile> {
    // A sweep writes thousands of files to one folder, which each thread therefore searches once.
    thread_local! {
        static SEARCHED: RefCell<BTreeSet<PathBuf>> = const { RefCell::new(BTreeSet::new()) };
    }
    fs::create_dir_all(folder)?;
    if SEARCHED.with_borrow_mut(|searched| searched.insert(folder.into())) {
        clear_abandoned(folder);
    }
    // A file system without locks is no reason to refuse.
    builder().make_in(folder, |path| File::create_new(path)).inspect(|file| _ = file.as_file().try_lock())
}

/// A folder among the system's temporary ones, for output that nobody keeps.
pub fn scratch_folder() -> Result<TempDir> {
    tempfile::tempdir().map_err(|cause| error!(System, "cannot make a temporary folder: {cause}"))
}

pub struct DraftFolder {
    // Closed first, since a network file system cannot remove a folder with an open file.
    _lock: File,
    folder: TempDir,
}

impl DraftFolder {
    pub fn within(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        clear_abandoned(parent);
        let folder = builder().tempdir_in(parent)?;
        let unlocked = folder.path().join("unlocked");
        let lock = File::create_new(&unlocked)?;
        lock.try_lock().ok();
        fs::rename(unlocked, folder.path().join(LOCK))?;
        Ok(Self { _lock: lock, folder })
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

/// What cannot be removed is left for another time.
pub fn clear_abandoned(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten().filter(|entry| is_abandoned(entry) == Some(true)) {
        fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path())).ok();
    }
}

fn is_abandoned(entry: &fs::DirEntry) -> Option<bool> {
    const SURELY_DEAD: Duration = Duration::from_hours(7 * 24);
    // A draft is locked in the instant after it is made, and before anything is written to it.
    const SURELY_LOCKED: Duration = Duration::from_secs(60);
    let (name, path) = (entry.file_name().into_string().ok()?, entry.path());
    let rest = name.strip_prefix(STEM)?;
    let about = entry.metadata().ok()?;
    let age = about.modified().ok()?.elapsed().unwrap_or_default();
    let Some((tag, random)) = rest.split_once('-') else {
        // Version 0.1 had neither tags nor locks.
        let parts: Vec<_> = path.read_dir().ok()?.flatten().map(|part| part.file_name()).collect();
        return Some(rest.len() == RANDOM_LENGTH && parts == ["run"]);
    };
    let is_draft = tag.len() == TAG_LENGTH && random.len() == RANDOM_LENGTH && hex::decode(tag).is_ok();
    let is_checkable = name.starts_with(&*PREFIX) || age > SURELY_DEAD;
    let lock = if about.is_dir() { path.join(LOCK) } else { path };
    let is_free = match File::options().write(true).open(lock) {
        Ok(lock) => (about.is_dir() || about.len() > 0 || age > SURELY_LOCKED) && lock.try_lock().is_ok(),
        Err(_) => about.is_dir() && age > SURELY_LOCKED,
    };
    Some(is_draft && is_checkable && is_free)
}

/// Gives two folders each other's names in one step. Few network file systems can.
pub fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    cfg_select! {
        any(target_os = "linux", target_os = "macos") => {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            Ok(renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE)?)
        }
        _ => {
            Err(io::Error::other(format!("{} and {} cannot be exchanged here", first.display(), second.display())))
        }
    }
}
