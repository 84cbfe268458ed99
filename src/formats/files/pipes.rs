//! Piped input. Readers go over their input more than once, so it is first copied to a file.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::TempPath;

use super::folder::on_disk;
use crate::context::{Error, Result, ensure, interrupt};

/// Standard input, or a shell's `<(...)`.
pub fn is_piped(path: &Path) -> bool {
    path == "-" || path == "/dev/stdin" || path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

/// The copy of each pipe that a workbench has read.
#[derive(Clone, Default)]
pub struct Pipes(Arc<Mutex<HashMap<PathBuf, TempPath>>>);

thread_local! {
    static OWN: OnceCell<Pipes> = const { OnceCell::new() };
}

impl Pipes {
    pub fn attach(&self) {
        OWN.with(|own| _ = own.set(self.clone()));
    }

    pub fn forget(&self) {
        self.0.try_lock().iter_mut().for_each(|copies| copies.clear());
    }
}

/// Where a path's bytes can be read from the start. The ledger does not hear of it.
pub fn original_at(path: &Path) -> Result<PathBuf> {
    let cannot_read = |cause| interrupt::check().err().unwrap_or_else(|| Error::cannot_read(path, &cause));
    if !is_piped(path) {
        ensure!(
            on_disk(path).metadata().map_err(cannot_read)?.is_file(),
            "{} is not a regular file; pipe it in, and read \"-\"",
            path.display()
        );
        return Ok(on_disk(path));
    }
    let pipes = OWN.with(|own| own.get_or_init(Pipes::default).clone());
    let mut spooled = pipes.0.lock().unwrap_or_else(PoisonError::into_inner);
    if !spooled.contains_key(path) {
        ensure!(path != "-" || !io::stdin().is_terminal(), "\"-\" means standard input, but nothing is piped in");
        spooled.insert(path.into(), spool(path).map_err(cannot_read)?);
    }
    Ok(spooled[path].to_path_buf())
}

fn spool(path: &Path) -> io::Result<TempPath> {
    const CHUNK: u64 = 1 << 20;
    const MOST_CHUNKS: usize = 64 << 10;
    let mut pipe: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut copy = tempfile::Builder::new().prefix("availab-").tempfile()?;
    for _ in 0..MOST_CHUNKS {
        interrupt::check().map_err(io::Error::other)?;
        if io::copy(&mut pipe.by_ref().take(CHUNK), &mut copy)? == 0 {
            return Ok(copy.into_temp_path());
        }
    }
    Err(io::Error::other("it is longer than the limit of 64 GiB for a pipe; save it to a file"))
}
