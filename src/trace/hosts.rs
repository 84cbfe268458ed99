//! A trace's hosts, with what has been worked out from them. A study asks one trace the same few things many times.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::Host;
use super::summary::Totals;
use crate::data::{Table, Vector};
use crate::stats::dispersion::HostScatter;

/// Other hosts, or another window, make a new list, which remembers nothing.
#[derive(Debug, Clone)]
pub(super) struct Hosts(Arc<(Vec<Host>, Known)>);

#[derive(Debug, Default)]
pub(super) struct Known {
    pub totals: Remembered<Arc<[Totals]>>,
    pub failure_times: Remembered<Vector>,
    pub counts_at_changes: Remembered<Table>,
    pub scatter_of_counts: Remembered<Option<HostScatter>>,
}

#[derive(Debug)]
pub(super) struct Remembered<T>(OnceLock<T>);

impl<T> Default for Remembered<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T: Clone> Remembered<T> {
    /// No lock is held during the work. A thread that waits in a parallel loop takes on other tasks, which may ask too.
    pub fn or_work_out(&self, work: impl FnOnce() -> T) -> T {
        self.0.get().cloned().unwrap_or_else(|| {
            let value = work();
            self.0.get_or_init(|| value).clone()
        })
    }
}

impl Hosts {
    pub fn known(&self) -> &Known {
        &self.0.1
    }
}

impl Deref for Hosts {
    type Target = [Host];

    #[inline]
    fn deref(&self) -> &[Host] {
        &self.0.0
    }
}

impl From<Vec<Host>> for Hosts {
    fn from(hosts: Vec<Host>) -> Self {
        Self(Arc::new((hosts, Known::default())))
    }
}

impl FromIterator<Host> for Hosts {
    fn from_iter<I: IntoIterator<Item = Host>>(hosts: I) -> Self {
        Vec::from_iter(hosts).into()
    }
}
