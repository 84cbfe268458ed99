//! A fleet's failures, event by event. Shocks tie the hosts together, so all of them share one clock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rand::RngExt;
use rand_distr::{Exp1, Gamma, StandardNormal};

use super::history::Grid;
use super::urn::Urn;
use super::{FleetModel, Shock};
use crate::context::{Result, interrupt};
use crate::data::{Table, check_size};
use crate::stats::Rng;
use crate::trace::Window;

/// In place of a class.
const DOWN: usize = usize::MAX;
const MOST_FAILURES: usize = 50_000_000;

/// A host as a simulation starts.
#[derive(Debug, Clone, Copy)]
pub struct HostState {
    /// What its baseline is multiplied by.
    pub factor: f64,
    /// When its last outage ended or will end, if it has had one.
    pub repaired: Option<f64>,
}

/// A normal distribution of the logarithm of the fluctuating factor, about its long-run mean.
#[derive(Debug, Clone, Copy)]
pub struct Mood {
    pub mean: f64,
    pub variance: f64,
}

/// How far shocks reach. Hosts come in sites of the model's size, and in each site in the order of their groups.
pub struct Layout {
    hosts: usize,
    /// The first host of each group, and the number of hosts last.
    group_starts: Vec<usize>,
}

impl Layout {
    pub fn new(model: &FleetModel, attributes: &Table, hosts: usize) -> Self {
        let groups = model.shocks.group.as_ref().and_then(|name| attributes.find(name));
        let is_start = |&host: &usize| {
            host % model.hosts == 0 || groups.is_some_and(|groups| groups.compare(host - 1, host, false).is_ne())
        };
        Self { hosts, group_starts: (0..hosts).filter(is_start).chain([hosts]).collect() }
    }

    fn group_of(&self, host: usize) -> Range<usize> {
        let next = self.group_starts.partition_point(|&start| start <= host);
        self.group_starts[next - 1]..self.group_starts[next]
    }
}

/// A draw from the gamma distribution with this mean and this variance over its square.
pub fn gamma_draw(mean: f64, relative_variance: f64, rng: &mut Rng) -> f64 {
    match Gamma::new(1.0 / relative_variance, mean * relative_variance) {
        Ok(gamma) if relative_variance > 0.0 => rng.sample(gamma),
        _ => mean,
    }
}

impl FleetModel {
    /// Cells in which the calendar's factor can count as constant.
    pub(super) fn grid_over(&self, window: Window) -> Grid {
        let mut time = if self.trend == 1.0 { f64::INFINITY } else { self.window.length() / 50.0 };
        if self.fluctuation.variance > 0.0 {
            time = time.min(self.fluctuation.time);
        }
        Grid::over(window, (8.0 * window.length() / time).ceil().clamp(1.0, 1e6) as usize)
    }
}

pub struct Simulation<'a, Note> {
    model: &'a FleetModel,
    layout: &'a Layout,
    window: Window,
    hosts: Vec<HostState>,
    /// Each host's class while it is up.
    classes: Vec<usize>,
    /// When each host next returns or changes its class. An entry of `changes` for another time is void.
    due: Vec<f64>,
    /// As bits of the time since the window's start, which sort as the times do.
    changes: BinaryHeap<Reverse<(u64, u32)>>,
    hazards: Urn,
    /// It has 1 for each host that is up. It is kept only for shocks.
    up: Option<Urn>,
    shocks: Urn,
    /// For each class.
    causes: Vec<Urn>,
    failures: usize,
    rng: Rng,
    note: Note,
}

impl<'a, Note: FnMut(usize, [f64; 2], usize)> Simulation<'a, Note> {
    /// `note` is told of each failure: its host, its start and end, and its cause.
    pub fn new(
        model: &'a FleetModel,
        layout: &'a Layout,
        hosts: Vec<HostState>,
        window: Window,
        rng: Rng,
        note: Note,
    ) -> Self {
        let baseline = &model.baseline;
        let is_up = |host: &HostState| f64::from(host.repaired.is_none_or(|time| time <= window.from));
        let classes =
            Vec::from_iter(hosts.iter().map(|host| baseline.class_at(host.repaired.map(|time| window.from - time))));
        let hazards =
            hosts.iter().zip(&classes).map(|(host, &class)| is_up(host) * host.factor * baseline.rates[class]);
        let of_class =
            |class| Urn::new(model.causes.iter().map(|cause| cause.shares.get(class).copied().unwrap_or(cause.share)));
        let mut simulation = Self {
            model,
            layout,
            window,
            due: vec![f64::INFINITY; hosts.len()],
            changes: BinaryHeap::new(),
            hazards: Urn::new(hazards),
            up: (!model.shocks.kinds.is_empty()).then(|| Urn::new(hosts.iter().map(is_up))),
            shocks: Urn::new(model.shocks.kinds.iter().map(|shock| shock.rate)),
            causes: (0..baseline.rates.len()).map(of_class).collect(),
            failures: 0,
            hosts,
            classes,
            rng,
            note,
        };
        for host in 0..simulation.hosts.len() {
            match simulation.hosts[host].repaired {
                Some(time) if time > window.from => simulation.await_repair(host, time),
                _ => simulation.await_step(host),
            }
        }
        simulation
    }

    /// `level` multiplies every rate.
    pub fn run(mut self, mood: Mood, level: f64) -> Result<()> {
        let (model, grid) = (self.model, self.model.grid_over(self.window));
        let shock_rate = self.shocks.total() * self.layout.hosts.div_ceil(model.hosts) as f64;
        // No host fails less often than at its lowest rate, but for the time that it is down.
        let lowest = model.baseline.rates.iter().copied().fold(f64::INFINITY, f64::min);
        let repair = model.causes.iter().map(|cause| cause.repair.mean()).fold(0.0, f64::max);
        let least_rate: f64 = self.hosts.iter().map(|host| 1.0 / (1.0 / (host.factor * lowest) + repair)).sum();
        check_size((least_rate * self.window.length() / 2.0).round(), MOST_FAILURES, "failures")?;
        let memory = (-grid.width / model.fluctuation.time).exp();
        let renewal = (model.fluctuation.variance * (1.0 - memory * memory)).sqrt();
        let mut swing = mood.mean + mood.variance.sqrt() * self.rng.sample::<f64, _>(StandardNormal);
        // The hazard that is still to gather before the next event.
        let (mut now, mut left) = (self.window.from, self.rng.sample::<f64, _>(Exp1));
        for cell in 0..grid.cells {
            let factor = level * model.trend_at(grid.middle(cell)) * (swing - model.fluctuation.variance / 2.0).exp();
            let end = self.window.to.min(grid.from + (cell + 1) as f64 * grid.width);
            while now < end {
                let change =
                    self.changes.peek().map_or(f64::INFINITY, |next| self.window.from + f64::from_bits(next.0.0));
                let (until, rate) = (change.clamp(now, end), factor * (self.hazards.total() + shock_rate));
                if rate * (until - now) > left {
                    (now, left) = (now + left / rate, self.rng.sample(Exp1));
                    self.strike(now, factor * shock_rate / rate)?;
                    continue;
                }
                (left, now) = (left - rate * (until - now), until);
                if let Some(Reverse((time, host))) = (change <= end).then(|| self.changes.pop()).flatten() {
                    self.change(host as usize, f64::from_bits(time));
                }
            }
            swing = memory * swing + renewal * self.rng.sample::<f64, _>(StandardNormal);
        }
        Ok(())
    }

    fn expect_change(&mut self, host: usize, time: f64) {
        self.due[host] = (time - self.window.from).max(0.0);
        if time < self.window.to {
            self.changes.push(Reverse((self.due[host].to_bits(), host as u32)));
        }
    }

    fn await_repair(&mut self, host: usize, time: f64) {
        self.classes[host] = DOWN;
        self.expect_change(host, time);
    }

    fn await_step(&mut self, host: usize) {
        let step = self.hosts[host].repaired.zip(self.model.baseline.steps.get(self.classes[host]));
        self.expect_change(host, step.map_or(f64::INFINITY, |(repaired, step)| repaired + step));
    }

    fn change(&mut self, host: usize, time: f64) {
        if self.due[host] != time {
            return;
        }
        let was_down = self.classes[host] == DOWN;
        let age = self.hosts[host].repaired.map(|repaired| time - (repaired - self.window.from));
        self.classes[host] = if was_down { self.model.baseline.class_at(age) } else { self.classes[host] + 1 };
        self.hazards.set(host, self.hosts[host].factor * self.model.baseline.rates[self.classes[host]]);
        if let Some(up) = self.up.as_mut().filter(|_| was_down) {
            up.set(host, 1.0);
        }
        self.await_step(host);
    }

    fn strike(&mut self, now: f64, shock_share: f64) -> Result<()> {
        if self.rng.random::<f64>() < shock_share {
            let kind = self.shocks.draw(&mut self.rng);
            return kind.map_or(Ok(()), |kind| self.shock(now, self.model.shocks.kinds[kind]));
        }
        let Some(host) = self.hazards.draw(&mut self.rng) else { return Ok(()) };
        let cause = self.causes[self.classes[host]].draw(&mut self.rng).unwrap_or(0);
        self.fail(host, now, cause, None, true)
    }

    /// In a site that is not full, each victim's place may be empty. A local shock that is larger than the group that
    /// it starts in goes on outside it.
    fn shock(&mut self, now: f64, shock: Shock) -> Result<()> {
        let (size, hosts) = (self.model.hosts, self.layout.hosts);
        let first = size * self.rng.random_range(0..hosts.div_ceil(size));
        let site = first..hosts.min(first + size);
        let (filled, mut reach, mut struck) = (site.len() as f64 / size as f64, site.clone(), 0);
        for victim in 0..shock.hosts {
            let is_aimed = self.rng.random::<f64>() < self.model.shocks.aim;
            let urn = self.up.as_ref().filter(|_| !is_aimed).unwrap_or(&self.hazards);
            let is_there = self.rng.random::<f64>() < filled;
            let Some(host) = is_there.then(|| urn.draw_among(reach.clone(), &mut self.rng)).flatten() else { continue };
            struck += 1;
            if shock.is_local && struck == 1 {
                reach = self.layout.group_of(host);
            }
            if struck == reach.len() {
                reach = site.clone();
            }
            let start = now + shock.spread * victim as f64 / (shock.hosts - 1).max(1) as f64;
            let shares_repair = (victim as f64 + 0.5) < shock.together * shock.hosts as f64;
            self.fail(host, start, shock.cause, shares_repair.then_some(shock.repair), self.model.shocks.are_repairs)?;
        }
        Ok(())
    }

    fn fail(&mut self, host: usize, start: f64, cause: usize, repair: Option<f64>, is_repair: bool) -> Result<()> {
        let end = start + repair.unwrap_or_else(|| self.model.causes[cause].repair.draw(&mut self.rng));
        self.hazards.set(host, 0.0);
        self.up.iter_mut().for_each(|up| up.set(host, 0.0));
        self.await_repair(host, end);
        if is_repair {
            self.hosts[host].repaired = Some(end);
        }
        if start < self.window.to {
            (self.note)(host, [start, end], cause);
        }
        self.failures += 1;
        if self.failures.is_multiple_of(1 << 12) {
            interrupt::check()?;
            check_size(self.failures as f64, MOST_FAILURES, "failures")?;
        }
        Ok(())
    }
}
