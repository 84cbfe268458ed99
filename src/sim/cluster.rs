//! Nodes that fail alike.

use std::sync::Arc;

use super::Behaviour;
use super::pool::Roster;

#[derive(Debug)]
pub struct Cluster {
    pub nodes: usize,
    pub behaviour: Behaviour,
    pub roster: Roster,
    capacity: f64,
}

impl Cluster {
    pub fn new(behaviour: Behaviour, roster: Roster) -> Self {
        Self { nodes: roster.hosts, capacity: roster.hosts as f64 * behaviour.availability(), behaviour, roster }
    }

    /// Each node's seconds of work for a second of uptime.
    pub fn with_speeds(mut self, speeds: Arc<[f64]>) -> Self {
        self.capacity =
            speeds.iter().enumerate().map(|(node, speed)| speed * self.behaviour.availability_of(node)).sum();
        self.roster.speeds = Some(speeds);
        self
    }

    pub fn mean_nodes_up(&self) -> f64 {
        self.nodes as f64 * self.behaviour.availability()
    }

    /// The mean seconds of work that it can do in a second.
    pub fn capacity(&self) -> f64 {
        self.capacity
    }
}
