//! Piped input. Readers go over their input more than once, so it is first copied to a file.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use tempfile::TempPath;

use crate::context::{Error, Result, ensure, interrupt};

/// Standard input, or a shell's `<(...)`.
pub fn is_piped(path: &Path) -> bool {
    path == "-" || path == "/dev/stdin" || path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

/// Readers go over their input more than once, which a pipe does not allow.
static SPOOLED: LazyLock<Mutex<HashMap<PathBuf, TempPath>>> = LazyLock::new(Mutex::default);

/// The same, unknown to the ledger.
pub fn original_at(path: &Path) -> Result<PathBuf> {
    let cannot_read = |cause| interrupt::check().err().unwrap_or_else(|| Error::cannot_read(path, &cause));
    if !is_piped(path) {
        ensure!(
            path.metadata().map_err(cannot_read)?.is_file(),
            "{} is not a regular file; pipe it in, and read \"-\"",
            path.display()
        );
        return Ok(path.into());
    }
    let mut spooled = SPOOLED.lock().unwrap_or_else(PoisonError::into_inner);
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

/// Removes the copies of piped input. Statics are never dropped, so this is called before leaving.
pub fn forget_piped_input() {
    SPOOLED.try_lock().iter_mut().for_each(|spooled| spooled.clear());
}
