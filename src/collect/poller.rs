//! Fetches from many node exporters at once, within this machine's limit on open files.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use ureq::Agent;

use super::exporter::{Counters, Loss, Target};
use crate::context::{Result, error, interrupt};

type Fetched = std::result::Result<Counters, Loss>;

/// Raises the limit on open files as far as is allowed, and leaves a quarter of it for looking up names and the like.
pub fn most_connections() -> usize {
    cfg_select! {
        unix => {
            use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
            // macOS refuses more than this, whatever it says its maximum is.
            const ENOUGH: u64 = 10_240;
            let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
            let wanted = maximum.unwrap_or(ENOUGH).min(ENOUGH).max(current.unwrap_or(0));
            setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum }).ok();
            let files = getrlimit(Resource::Nofile).current.unwrap_or(ENOUGH) as usize;
            (files.saturating_sub(8) / 4 * 3).max(1)
        }
        _ => {
            usize::MAX
        }
    }
}

pub struct Poller {
    pub agent: Agent,
    pub targets: Arc<[Target]>,
    pub at_once: usize,
}

impl Poller {
    /// Where the limit allows, each node has a thread, so that a slow one delays no other.
    pub fn fetch_all(&self) -> Result<Vec<Fetched>> {
        let next = Arc::new(AtomicUsize::new(self.at_once));
        let start = |first: usize| {
            let (agent, targets, next) = (self.agent.clone(), self.targets.clone(), next.clone());
            let work = move || {
                let later = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let turns = std::iter::once(first).chain(later).take_while(|&index| index < targets.len());
                turns.map(|index| (index, targets[index].fetch(&agent))).collect::<Vec<_>>()
            };
            std::thread::Builder::new().spawn(work).map_err(|cause| error!(System, "cannot start a thread: {cause}"))
        };
        let threads = (0..self.at_once).map(start).collect::<Result<Vec<_>>>()?;
        while !threads.iter().all(JoinHandle::is_finished) {
            interrupt::check()?;
            std::thread::sleep(Duration::from_millis(5));
        }
        let unreadable = |_| Err(Loss { status: "no metrics".into(), detail: "its reply could not be read".into() });
        let mut all: Vec<Fetched> = self.targets.iter().map(unreadable).collect();
        for (index, fetched) in threads.into_iter().flat_map(|thread| thread.join().unwrap_or_default()) {
            all[index] = fetched;
        }
        Ok(all)
    }
}
