//! The Ctrl-C flag. Scripts and long native loops poll it.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Error, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Asks running work to stop, and says whether that had been asked already.
pub fn request() -> bool {
    REQUESTED.swap(true, Ordering::Relaxed)
}

pub fn clear() {
    REQUESTED.store(false, Ordering::Relaxed);
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

pub fn check() -> Result<()> {
    if requested() { Err(Error::cancelled()) } else { Ok(()) }
}
