//! What long work has to say before it ends. The front end decides how to show it.

use crate::context::Error;

#[derive(Debug)]
pub enum News<'a> {
    /// How the work is going, which a quiet front end leaves out.
    Remark(&'a str),
    /// What the user should see in any case.
    Notice(&'a str),
    Warning(&'a str),
    /// An error that is not the one that the work ends with.
    Error(&'a Error),
    /// So many runs are about to be done or waited for.
    Counting(usize),
    Counted {
        done: usize,
        remark: &'a str,
    },
    CountEnded,
}

pub type Listener<'a> = &'a (dyn Fn(News) + Sync);

/// Tells the listener of the runs as they end.
pub(super) struct Count<'a>(Listener<'a>);

impl<'a> Count<'a> {
    pub fn start(total: usize, tell: Listener<'a>) -> Self {
        tell(News::Counting(total));
        Self(tell)
    }

    pub fn show(&self, done: usize, remark: &str) {
        self.0(News::Counted { done, remark });
    }
}

impl Drop for Count<'_> {
    fn drop(&mut self) {
        self.0(News::CountEnded);
    }
}
