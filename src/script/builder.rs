//! How a workbench is set up.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::session::Setup;
use super::threads::{Environment, Threads};
use super::workbench::Workbench;
use crate::context::progress::{Meter, Meters};
use crate::context::{Result, ensure};
use crate::formats::Workspace;
use crate::report::Event;

/// The settings of a [`Workbench`] that is yet to be built. Each has a default.
#[must_use]
pub struct Builder {
    folder: Option<PathBuf>,
    threads: usize,
    stack_size: usize,
    meters: Option<Meters>,
    setup: Setup,
}

impl Workbench {
    /// Starts to set up a workbench.
    pub fn builder() -> Builder {
        Builder { folder: None, threads: 0, stack_size: 64 << 20, meters: None, setup: Setup::silent(1) }
    }
}

impl Builder {
    /// The folder that relative paths start from, which must exist. By default they follow the process's current
    /// folder.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// The seed of every random draw; the default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.setup.seed = seed;
        self
    }

    /// How many threads it has, which changes no result. The default, 0, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The bytes of stack for each thread; the one that runs scripts gets four times as many. The default, 64 MiB,
    /// allows the deepest recursion that a script may have. With less, such a script can overflow it and end the
    /// process.
    pub fn stack_size(self, stack_size: usize) -> Self {
        Self { stack_size, ..self }
    }

    /// Hears what scripts print, show, record and warn of, in order and as it happens. By default nobody does. A panic
    /// in it does not stop the script.
    pub fn on_event(mut self, hear: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        self.setup.observer = Arc::new(hear);
        self
    }

    /// Hears of long work: what it is, how many steps are done, and how many there are. It is called often and from
    /// several threads, so it should be quick.
    pub fn on_progress(self, hear: impl Fn(&str, u64, u64) + Send + Sync + 'static) -> Self {
        let hear = Arc::new(hear);
        self.meters(Arc::new(move |label, total| {
            Some(Box::new(Counter { label: label.into(), done: AtomicU64::new(0), total, hear: hear.clone() }))
        }))
    }

    pub(crate) fn meters(self, meters: Meters) -> Self {
        Self { meters: Some(meters), ..self }
    }

    /// Starts the workbench's threads, which end when it is dropped.
    pub fn build(self) -> Result<Workbench> {
        ensure!(
            i64::try_from(self.setup.seed).is_ok(),
            "the seed must be below 2^63, since scripts hold it as a whole number"
        );
        let workspace = self.folder.map_or_else(|| Ok(Workspace::default()), |folder| Workspace::at(&folder))?;
        let environment = Environment { canceller: Default::default(), meters: self.meters, workspace };
        Ok(Workbench::new(Threads::start(self.threads, self.stack_size, environment)?, self.setup))
    }
}

struct Counter<F> {
    label: String,
    done: AtomicU64,
    total: u64,
    hear: Arc<F>,
}

impl<F: Fn(&str, u64, u64) + Send + Sync> Meter for Counter<F> {
    fn advance(&self, steps: u64) {
        (self.hear)(&self.label, self.done.fetch_add(steps, Ordering::Relaxed) + steps, self.total);
    }
}
