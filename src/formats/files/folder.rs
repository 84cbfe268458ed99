//! The folder that a workbench's relative paths start from.
//!
//! Paths are passed around, stored and shown as the user spelt them. Whatever touches the disk calls [`on_disk`] first.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use crate::context::{Error, ErrorKind, Result, ensure};

/// Empty where the workbench follows the process's current folder.
#[derive(Debug, Clone, Default)]
pub struct Folder(Arc<RwLock<PathBuf>>);

thread_local! {
    static OWN: OnceCell<Folder> = const { OnceCell::new() };
}

impl Folder {
    pub fn at(path: &Path) -> Result<Self> {
        Ok(Self(Arc::new(RwLock::new(resolved(path, path)?))))
    }

    pub fn attach(&self) {
        OWN.with(|own| _ = own.set(self.clone()));
    }

    fn replace(&self, path: PathBuf) -> PathBuf {
        std::mem::replace(&mut self.0.write().unwrap_or_else(PoisonError::into_inner), path)
    }
}

fn resolved(path: &Path, as_spelt: &Path) -> Result<PathBuf> {
    let whole = path
        .canonicalize()
        .map_err(|cause| Error::io("work in", as_spelt, &cause).with_kind(ErrorKind::BadArgument))?;
    ensure!(whole.is_dir(), "cannot work in {}: it is not a folder", as_spelt.display());
    Ok(whole)
}

fn own() -> Folder {
    OWN.with(|own| own.get_or_init(Folder::default).clone())
}

pub fn on_disk(path: impl AsRef<Path>) -> PathBuf {
    own().0.read().unwrap_or_else(PoisonError::into_inner).join(path)
}

/// The whole path of the folder.
pub fn here() -> io::Result<PathBuf> {
    Some(on_disk("")).filter(|folder| folder.is_absolute()).map_or_else(std::env::current_dir, Ok)
}

/// Does some work in another folder, on all the workbench's threads.
pub fn within<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    struct Return(PathBuf);
    impl Drop for Return {
        fn drop(&mut self) {
            own().replace(std::mem::take(&mut self.0));
        }
    }
    let _return = Return(own().replace(resolved(&on_disk(path), path)?));
    work()
}
