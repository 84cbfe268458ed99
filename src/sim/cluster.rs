//! Nodes that behave alike.

use super::Behaviour;

#[derive(Debug)]
pub struct Cluster {
    pub nodes: usize,
    pub behaviour: Behaviour,
}

impl Cluster {
    /// The mean number of nodes up.
    pub fn capacity(&self) -> f64 {
        self.nodes as f64 * self.behaviour.availability()
    }
}
