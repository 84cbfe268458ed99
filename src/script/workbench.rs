//! The core that any front end holds.

use std::fmt;
use std::sync::Arc;

use super::Script;
use super::native_function::NativeFunction;
use super::session::{Session, Setup};
use super::threads::Threads;
use crate::context::interrupt::Canceller;
use crate::context::{Result, ensure};
use crate::data::Value;
use crate::report::Event;
use crate::sim::BrokerPolicy;

/// Runs Rhai code and studies, with all of availab's functions.
///
/// A workbench has its own folder, threads, variables and random streams, so several can work at once in one process.
/// It prints nothing, and installs no signal handler, panic hook or allocator.
///
/// ```
/// use availab::Workbench;
///
/// let mut bench = Workbench::builder().seed(7).build()?;
/// bench.set("uptimes", vec![10.0, 20.0, 60.0])?;
/// bench.eval(r#"let fitted = fit(uptimes, "exponential");"#)?;
///
/// let fitted = bench.eval("fitted.dist")?;
/// assert_eq!(fitted.as_distribution().map(|distribution| distribution.mean()), Some(30.0));
/// # Ok::<(), availab::Error>(())
/// ```
pub struct Workbench {
    pub(crate) threads: Threads,
    pub(crate) setup: Setup,
    /// Made when first needed, since a study has one of its own.
    session: Option<Session>,
    entries: usize,
}

impl Workbench {
    pub(super) fn new(threads: Threads, setup: Setup) -> Self {
        Self { threads, setup, session: None, entries: 0 }
    }

    /// Runs some code and gives the value of its last statement.
    ///
    /// Variables, functions and imports stay for later calls. Code that fails leaves them, and the random streams, as
    /// they were. A number comes with the unit that its function gave it.
    pub fn eval(&mut self, code: &str) -> Result<Value> {
        let script = self.next_entry(code);
        self.try_in_session(|session| {
            let outcome = session.run(&script);
            session.take_events();
            outcome
        })
    }

    /// Gives a variable a value, for [`eval`](Self::eval) to use. A [`Record`](crate::Record) arrives as a result,
    /// whose fields a script can read but not change.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        ensure!(rhai::is_valid_function_name(name), "`{name}` cannot be the name of a variable");
        let value = value.into();
        self.in_session(|session| session.set(name, value));
        Ok(())
    }

    /// Adds a function, which code and studies can then call. It fails if the signature is not well formed.
    ///
    /// It takes the place of a built-in function of the same name, so that no function of a later release can break
    /// your program. Only a built-in one that is for a particular type, as `len` is for arrays, still comes first for
    /// that type.
    pub fn register(&mut self, function: NativeFunction) -> Result<()> {
        function.check()?;
        self.session.iter_mut().for_each(|session| session.register(&function));
        self.setup.functions.push(function);
        Ok(())
    }

    /// Adds a name that `simulate_broker` takes as its `policy`. Each simulation calls `start` for a policy of its own.
    /// It takes the place of a built-in policy of the same name.
    ///
    /// ```
    /// use availab::{BrokerPolicy, BrokerView, Workbench};
    ///
    /// struct Last;
    ///
    /// impl BrokerPolicy for Last {
    ///     fn choose(&mut self, view: BrokerView) -> availab::Result<usize> {
    ///         Ok(view.capacity.len() - 1)
    ///     }
    /// }
    ///
    /// let mut bench = Workbench::builder().build()?;
    /// bench.register_policy("last", || Last);
    /// let routed = bench.eval(r#"
    ///     let queue = #{ clusters: [#{ nodes: 1 }, #{ nodes: 1 }], arrivals: 2, tasks: 1, runtime: 1, jobs: 200 };
    ///     simulate_broker(queue + #{ policy: "last" }).routed
    /// "#)?;
    /// assert_eq!(routed.as_numbers(), Some(&[0.0, 200.0][..]));
    /// # Ok::<(), availab::Error>(())
    /// ```
    pub fn register_policy<P: BrokerPolicy + 'static>(
        &mut self,
        name: &str,
        start: impl Fn() -> P + Send + Sync + 'static,
    ) {
        self.setup.policies.add(name, Arc::new(move || Box::new(start())));
    }

    /// A handle with which another thread can stop this workbench.
    pub fn canceller(&self) -> Canceller {
        self.threads.environment.canceller.clone()
    }

    /// Replaces the listener, for the present session and for later ones.
    pub(crate) fn on_event(&mut self, hear: impl Fn(&Event) + Send + Sync + 'static) {
        self.setup.observer = Arc::new(hear);
        self.session.iter().for_each(|session| session.set_observer(self.setup.observer.clone()));
    }

    /// What a process must do before it exits without dropping the workbench.
    pub(crate) fn clean_up(&self) -> impl Fn() + Send + use<> {
        let workspace = self.threads.environment.workspace.clone();
        move || workspace.clean_up()
    }

    /// Does native work with this workbench's folder, threads and cancellation.
    pub(crate) fn attempt<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.threads.attempt(work)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.setup.seed
    }

    /// Code under a name of its own, by which a later error can quote it.
    pub(crate) fn next_entry(&mut self, code: &str) -> Script {
        self.entries += 1;
        Script::inline(&format!("<entry {}>", self.entries), code)
    }

    /// `None` forgets the variables, functions and imports, and starts the random streams over.
    pub(crate) fn replace_session(&mut self, session: Option<Session>) {
        let old = std::mem::replace(&mut self.session, session);
        self.entries = 0;
        old.into_iter().for_each(|old| self.threads.run(|| drop(old)));
    }

    pub(super) fn in_session<T: Send>(&mut self, work: impl FnOnce(&mut Session) -> T + Send) -> T {
        self.threads.run(|| work(self.session.get_or_insert_with(|| Session::new(self.setup.clone()))))
    }

    pub(super) fn try_in_session<T: Send>(&mut self, work: impl FnOnce(&mut Session) -> Result<T> + Send) -> Result<T> {
        self.threads.attempt(|| work(self.session.get_or_insert_with(|| Session::new(self.setup.clone()))))
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        self.replace_session(None);
        self.clean_up()();
    }
}

impl fmt::Debug for Workbench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workbench").field("seed", &self.seed()).finish_non_exhaustive()
    }
}
