//! Synthetic traces from a fleet model.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::simulation::{HostState, Layout, Mood, Simulation, gamma_draw};
use super::urn::Urn;
use super::{FleetModel, terms};
use crate::context::Result;
use crate::data::{Table, Text, check_size};
use crate::stats::distributions::Equilibrium;
use crate::stats::{Rng, Stream};
use crate::trace::{CauseId, Interval, MOST_HOSTS, State, Trace, Window};

/// What to generate.
#[derive(Debug)]
pub struct Synthetic {
    /// What each host's name starts with.
    pub name: String,
    pub hosts: usize,
    pub window: Window,
}

impl FleetModel {
    /// The rows of a table of attributes, in the order of the shocks' groups.
    pub(super) fn in_order_of_groups(&self, attributes: &Table, mut rows: Vec<usize>) -> Vec<usize> {
        if let Some(groups) = self.shocks.group.as_ref().and_then(|name| attributes.find(name)) {
            rows.sort_by(|&a, &b| groups.compare(a, b, false));
        }
        rows
    }

    /// Each site has the model's attributes, and one that is not full has an even sample of them.
    fn attributes_for(&self, hosts: usize) -> Table {
        let rows = self.in_order_of_groups(&self.attributes, (0..self.attributes.len()).collect());
        // A stride through the rows could fall in step with a pattern in them, such as a slot's number.
        let scramble = |host: usize| (host as f64 * (std::f64::consts::SQRT_2 - 1.0) + 0.5).fract();
        let row_of = |host: usize| {
            let (size, place) = (self.hosts.min(hosts - host / self.hosts * self.hosts), host % self.hosts);
            rows.get(((place as f64 + scramble(place)) * rows.len() as f64 / size as f64) as usize).copied()
        };
        self.attributes.pick(&Vec::from_iter((0..hosts).filter_map(row_of)))
    }

    /// A trace that opens after the model's log did has hosts that have been through as much of it, so that fewer are
    /// not yet seen to fail.
    fn with_warm_up(&self, window: Window) -> Window {
        let has_memory = self.baseline.rates.windows(2).any(|pair| pair[0] != pair[1]);
        let warm_up = (window.from - self.window.from).clamp(0.0, self.window.length());
        if has_memory { Window { from: window.from - warm_up, ..window } } else { window }
    }

    pub fn generate(&self, Synthetic { name, hosts, window }: Synthetic, stream: Stream) -> Result<Trace> {
        check_size(hosts as f64, MOST_HOSTS, "hosts")?;
        let (attributes, rng) = (self.attributes_for(hosts), &mut stream.rng(0));
        let state = |effect: f64| {
            let lemon = self.lemons.choose(rng).filter(|_| rng.random::<f64>() < self.lemon_share);
            HostState {
                factor: effect * lemon.copied().unwrap_or_else(|| gamma_draw(1.0, self.frailty, rng)),
                repaired: None,
            }
        };
        let mut states = Vec::from_iter(terms::factors(&self.effects, &attributes, hosts)?.into_iter().map(state));
        let mut names =
            Vec::from_iter(self.causes.iter().map(|cause| cause.name.clone()).filter(|name| !name.is_empty()));
        names.sort();
        let id_of = |name: &Text| names.binary_search(name).map_or(CauseId::NONE, CauseId::at);
        let ids = Vec::from_iter(self.causes.iter().map(|cause| id_of(&cause.name)));
        let outage = |start, end, cause: usize| Interval {
            cause: ids[cause],
            end_seen: true,
            ..Interval::span(start, end, State::Down)
        };

        let (mut outages, simulated) = (vec![Vec::new(); hosts], self.with_warm_up(window));
        let mut note = |host: usize, [start, end]: [f64; 2], cause| {
            if start >= window.from || end > window.from {
                let start_seen = start >= window.from;
                outages[host].push(Interval { start_seen, ..outage(start.max(window.from), end, cause) });
            }
        };
        for (host, cause, left) in self.outages_at_start(hosts, rng)? {
            states[host].repaired = Some(simulated.from + left);
            note(host, [f64::NEG_INFINITY, simulated.from + left], cause);
        }
        let mood = Mood { mean: 0.0, variance: self.fluctuation.variance };
        let layout = Layout::new(self, &attributes, hosts);
        Simulation::new(self, &layout, states, simulated, stream.rng(1), note).run(mood, 1.0)?;
        Ok(Trace::of_outages(&name, outages, names.into(), attributes, window))
    }

    /// The hosts that are down as a trace opens, each with its cause and the time that is left of its repair.
    fn outages_at_start(&self, hosts: usize, rng: &mut Rng) -> Result<Vec<(usize, usize, f64)>> {
        if self.down_at_start == 0.0 {
            return Ok(Vec::new());
        }
        let downtime = Urn::new(self.causes.iter().map(|cause| cause.share * cause.repair.mean()));
        let lasting =
            self.causes.iter().map(|cause| (cause.repair.mean() > 0.0).then(|| Equilibrium::of(&cause.repair)));
        let rests = lasting.map(Option::transpose).collect::<Result<Vec<_>>>()?;
        let outage = |host| {
            let cause = downtime.draw(rng).filter(|_| rng.random::<f64>() < self.down_at_start)?;
            Some((host, cause, rests[cause].as_ref()?.draw(rng)))
        };
        Ok((0..hosts).filter_map(outage).collect())
    }
}
