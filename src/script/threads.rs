//! The threads of one workbench. They alone know its cancel flag, its progress and its files, which is how native code
//! finds those without being handed them, and how two workbenches never meet.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::context::interrupt::Canceller;
use crate::context::progress::{self, Meters};
use crate::context::{Error, Result, error};
use crate::formats::Workspace;

#[derive(Clone)]
pub struct Environment {
    pub canceller: Canceller,
    pub meters: Option<Meters>,
    pub workspace: Workspace,
}

impl Environment {
    /// Makes this thread one of the workbench's, for the rest of its life.
    pub fn attach(&self) {
        self.canceller.attach();
        self.meters.iter().for_each(progress::attach);
        self.workspace.attach();
    }
}

pub struct Threads {
    pool: ThreadPool,
    pub environment: Environment,
}

impl Threads {
    /// A `count` of 0 gives a thread for each core.
    pub fn start(count: usize, stack_size: usize, environment: Environment) -> Result<Self> {
        let spawn = |thread: ThreadBuilder| {
            // The first runs the script itself, and drops its values, however deeply they are nested.
            let size = if thread.index() == 0 { stack_size.saturating_mul(4) } else { stack_size };
            let (builder, environment) = (std::thread::Builder::new().name("availab".into()), environment.clone());
            let work = move || {
                environment.attach();
                thread.run()
            };
            builder.stack_size(size).spawn(work).map(drop)
        };
        let pool = ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build();
        Ok(Self { pool: pool.map_err(|cause| error!(System, "cannot start the threads: {cause}"))?, environment })
    }

    /// Does the work on the first thread, from where its parallel loops spread to the others.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let (mut work, mut result) = (Some(work), None);
        self.run_on_first(&mut || result = work.take().map(|work| work()));
        result.expect("a pool has a first thread")
    }

    fn run_on_first(&self, work: &mut (dyn FnMut() + Send)) {
        if self.pool.current_thread_index().is_some() {
            return work();
        }
        let work = Mutex::new(work);
        self.pool.broadcast(|thread| {
            if thread.index() == 0 {
                work.lock().unwrap_or_else(PoisonError::into_inner)()
            }
        });
    }

    /// The same for work that can fail. A panic becomes an error, and a cancellation is over once it has been reported.
    pub fn attempt<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let canceller = &self.environment.canceller;
        let guarded = || catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::after_panic()));
        let outcome = canceller.check().and_then(|()| self.run(guarded));
        if outcome.as_ref().is_err_and(Error::is_cancelled) {
            canceller.reset();
        }
        outcome
    }
}
