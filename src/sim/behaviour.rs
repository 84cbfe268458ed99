//! When nodes are up. Each node has its own generator, so its failures do not depend on the work it gets.

use rand::{RngExt, SeedableRng};

use super::aligned::Aligned;
use super::availability::Uptime;
use super::replay::{Cursor, Replay};
use crate::context::{Result, ensure, interrupt};
use crate::data::check_size;
use crate::stats::distributions::Equilibrium;
use crate::stats::{Distribution, Rng};
use crate::trace::Trace;

#[derive(Debug)]
pub enum Behaviour {
    AlwaysUp,
    Distributions(Box<Alternation>),
    Trace(Replay),
    Aligned(Aligned),
}

#[derive(Debug)]
pub struct Alternation {
    up: Distribution,
    down: Distribution,
    first_up: Equilibrium,
    /// `None` where outages have no length.
    first_down: Option<Equilibrium>,
    availability: f64,
}

impl Behaviour {
    pub fn of_distributions(up: Distribution, down: Distribution) -> Result<Self> {
        down.require_lengths().map_err(|fault| fault.at("down"))?;
        let first_up = Equilibrium::of(&up).map_err(|fault| fault.at("up"))?;
        let first_down =
            (down.mean() > 0.0).then(|| Equilibrium::of(&down)).transpose().map_err(|fault| fault.at("down"))?;
        let availability = up.mean() / (up.mean() + down.mean());
        Ok(Self::Distributions(Box::new(Alternation { up, down, first_up, first_down, availability })))
    }

    pub fn of_trace(trace: &Trace) -> Result<Self> {
        Ok(Replay::of(trace)?.map_or(Self::AlwaysUp, Self::Trace))
    }

    pub fn aligned(trace: &Trace, nodes: usize) -> Result<Self> {
        Aligned::of(trace, nodes).map(Self::Aligned)
    }

    /// A node's mean number of failures in a second of uptime.
    pub fn failure_rate(&self) -> f64 {
        match self {
            Self::AlwaysUp => 0.0,
            Self::Distributions(distributions) => distributions.up.mean().recip(),
            Self::Trace(replay) => replay.failure_rate,
            Self::Aligned(aligned) => aligned.failure_rate(),
        }
    }

    /// The distribution of a node's repair times, if it fails at all.
    pub fn repairs(&self) -> Option<&Distribution> {
        match self {
            Self::AlwaysUp => None,
            Self::Distributions(distributions) => Some(&distributions.down),
            Self::Trace(replay) => replay.repairs.as_ref(),
            Self::Aligned(aligned) => aligned.repairs.as_ref(),
        }
    }

    pub fn availability_of(&self, node: usize) -> f64 {
        if let Self::Aligned(aligned) = self { aligned.availability_of(node) } else { self.availability() }
    }

    pub fn availability(&self) -> f64 {
        match self {
            Self::AlwaysUp => 1.0,
            Self::Distributions(distributions) => distributions.availability,
            Self::Trace(replay) => replay.availability,
            Self::Aligned(aligned) => aligned.availability,
        }
    }
}

/// Refuses a simulation that would not end within about an hour.
pub fn check_failures(expected: f64) -> Result<()> {
    const MOST_FAILURES: usize = 50_000_000_000;
    check_size(expected.round(), MOST_FAILURES, "simulated failures").map_err(|fault| {
        fault.reworded(|limit| format!("{limit}. Work and uptimes are both in seconds, so check their units"))
    })
}

/// The nodes of one cluster, each advanced only when it is asked about.
pub struct Nodes<'a> {
    behaviour: &'a Behaviour,
    states: Vec<(Rng, Cursor)>,
    /// Where an aligned replay starts, as a share of its trace.
    phase: f64,
    cycles: u32,
    /// Cycles in a row that did not move the clock.
    stalled: u32,
}

impl<'a> Nodes<'a> {
    /// Starts each node in equilibrium, and gives its first uptime.
    pub fn start(behaviour: &'a Behaviour, count: usize, seeds: &mut Rng, phase: f64) -> (Self, Vec<Uptime>) {
        let mut states: Vec<(Rng, Cursor)> =
            (0..count).map(|_| (Rng::seed_from_u64(seeds.random()), Cursor::default())).collect();
        let first = |(node, (rng, cursor)): (usize, &mut (Rng, Cursor))| match behaviour {
            Behaviour::AlwaysUp => (0.0, f64::INFINITY),
            Behaviour::Trace(replay) => replay.start(cursor, rng),
            Behaviour::Aligned(aligned) => {
                cursor.next = aligned.first(node, phase);
                let Uptime { from, until } = aligned.uptime(node, cursor.next, phase);
                (from, until)
            }
            Behaviour::Distributions(distributions) => match &distributions.first_down {
                Some(first_down) if rng.random::<f64>() >= distributions.availability => {
                    let from = first_down.draw(rng);
                    (from, from + distributions.up.draw(rng))
                }
                _ => (0.0, distributions.first_up.draw(rng)),
            },
        };
        let uptimes = states.iter_mut().enumerate().map(first).map(|(from, until)| Uptime { from, until }).collect();
        (Self { behaviour, states, phase, cycles: 0, stalled: 0 }, uptimes)
    }

    /// The uptime after the one that ends at `failure`.
    pub fn after(&mut self, node: usize, failure: f64) -> Result<Uptime> {
        const MOST_STALLED: u32 = 10_000_000;
        let (rng, cursor) = &mut self.states[node];
        let following = |down: f64, up: f64| Uptime { from: failure + down, until: failure + down + up };
        let uptime = match self.behaviour {
            Behaviour::AlwaysUp => following(0.0, f64::INFINITY),
            Behaviour::Distributions(distributions) => {
                following(distributions.down.draw(rng), distributions.up.draw(rng))
            }
            Behaviour::Trace(replay) => {
                following(replay.stretch(cursor, false, rng), replay.stretch(cursor, true, rng))
            }
            Behaviour::Aligned(aligned) => {
                cursor.next += 1;
                aligned.uptime(node, cursor.next, self.phase)
            }
        };
        self.stalled = if uptime.until > uptime.from { 0 } else { self.stalled + 1 };
        self.cycles = self.cycles.wrapping_add(1);
        if self.cycles.is_multiple_of(1 << 16) {
            interrupt::check()?;
            ensure!(
                self.stalled < MOST_STALLED,
                PastLimit,
                "ten million uptimes in a row were too short to move the clock at {failure:e} s"
            );
        }
        Ok(uptime)
    }
}
