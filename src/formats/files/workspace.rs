//! What the threads of one workbench share about files.

use std::path::Path;

use super::folder::Folder;
use super::ledger::SharedLedger;
use super::pipes::Pipes;
use crate::context::Result;

#[derive(Clone, Default)]
pub struct Workspace {
    folder: Folder,
    ledger: SharedLedger,
    pipes: Pipes,
}

impl Workspace {
    pub fn at(path: &Path) -> Result<Self> {
        Ok(Self { folder: Folder::at(path)?, ..Self::default() })
    }

    /// Makes this thread one of them.
    pub fn attach(&self) {
        self.folder.attach();
        self.ledger.attach();
        self.pipes.attach();
    }

    /// Removes the copies of piped input now, since the process may end before the last thread lets go of them.
    pub fn clean_up(&self) {
        self.pipes.forget();
    }
}
