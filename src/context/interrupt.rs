//! Cancellation. Each workbench has a flag, which its threads know, and which scripts and long native loops poll.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Error, Result};

/// Stops one [`Workbench`](crate::Workbench), from any thread.
///
/// ```
/// use availab::{ErrorKind, Workbench};
///
/// let mut bench = Workbench::builder().build()?;
/// let canceller = bench.canceller();
/// std::thread::spawn(move || canceller.cancel());
///
/// assert_eq!(bench.eval("loop {}").unwrap_err().kind(), ErrorKind::Cancelled);
/// assert_eq!(bench.eval("1 + 1")?.as_number(), Some(2.0));
/// # Ok::<(), availab::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Canceller(Arc<AtomicBool>);

thread_local! {
    static OWN: OnceCell<Canceller> = const { OnceCell::new() };
}

impl Canceller {
    /// Makes the `eval`, `run` or `save` in progress fail, or else the next one. After that the workbench can be used
    /// again.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Withdraws a cancellation that came too late for the call that it was meant for.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_set() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Makes it the flag that this thread polls.
    pub(crate) fn attach(&self) {
        OWN.with(|own| _ = own.set(self.clone()));
    }
}

pub fn requested() -> bool {
    OWN.with(|own| own.get().is_some_and(Canceller::is_set))
}

pub fn check() -> Result<()> {
    if requested() { Err(Error::cancelled()) } else { Ok(()) }
}
