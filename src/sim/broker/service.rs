//! How a cluster serves its tasks, and what it reports of each job.

use crate::sim::pool::Pick;
use crate::sim::recovery::Checkpoints;
use crate::stats::Distribution;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Service {
    /// Each task runs on a node.
    Pinned(AfterOutage),
    /// The cluster is one server as fast as its mean number of nodes up.
    Fluid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AfterOutage {
    Resume,
    Restart,
    Migrate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Copying {
    FewestCopies,
    /// Only tasks whose copies are all on nodes that are down.
    Stalled,
}

/// What the fast path cannot do. Without these, nothing that comes later can change a task's fate.
#[derive(Debug, Clone)]
pub struct TaskRules {
    pub pick: Pick,
    pub detect: Distribution,
    pub checkpoints: Checkpoints,
    pub replicas: usize,
    pub copying: Copying,
    pub keeps_attempts: bool,
    pub keeps_timeline: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Served {
    /// When its first and its last task left the queue.
    pub dispatch: [f64; 2],
    pub finish: f64,
    pub work: f64,
    /// What restarts and saves added to the load. Copies are left out, since they only take nodes that are idle.
    pub lost: f64,
    /// Work that was done more than once, by copies too.
    pub wasted: f64,
}
