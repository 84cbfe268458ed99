//! Warnings travel beside results, to whoever called [`collect`] on this thread.

use std::cell::RefCell;

thread_local! {
    static PENDING: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Call this from the thread that called the operator, never from inside a parallel loop.
pub fn warn(message: impl Into<String>) {
    PENDING.with_borrow_mut(|pending| pending.push(message.into()));
}

pub fn collect<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    let outer = PENDING.take();
    let result = work();
    (result, PENDING.replace(outer))
}
