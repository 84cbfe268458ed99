//! Deals out the numbers of a source's parts, such as the row groups of a Parquet file, to the threads that read it.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::context::Result;

pub struct Parts {
    count: usize,
    next: AtomicUsize,
}

impl Parts {
    pub fn new(count: usize) -> Self {
        Self { count, next: AtomicUsize::new(0) }
    }

    /// Calls `read` with each part that no other thread has taken. After a fault, no thread gets another.
    pub fn take_each(&self, read: impl FnMut(usize) -> Result<()>) -> Result<()> {
        let taken = std::iter::repeat_with(|| self.next.fetch_add(1, Ordering::Relaxed));
        let outcome = taken.take_while(|&part| part < self.count).try_for_each(read);
        outcome.inspect_err(|_| self.next.store(self.count, Ordering::Relaxed))
    }
}
