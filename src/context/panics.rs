//! Panics that are caught and reported as errors. Whoever owns the panic hook may keep quiet about them.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static IS_EXPECTED: Cell<bool> = const { Cell::new(false) };
}

/// `None` if the work panicked.
pub fn expecting<T>(work: impl FnOnce() -> T) -> Option<T> {
    let before = IS_EXPECTED.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_EXPECTED.set(before);
    outcome.ok()
}

pub fn is_expected() -> bool {
    IS_EXPECTED.get()
}
