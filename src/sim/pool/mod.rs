//! The hosts of a running simulation: which are up, which are held out, who holds the rest, and which to take next.
//! It learns of each change as it happens, so no rule can see the future.

mod free_lots;
mod roster;
mod timeline;

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::SliceRandom;

use self::free_lots::FreeLots;
pub use self::free_lots::Pick;
pub use self::roster::{Clock, Roster};
use self::timeline::{Doing, Timeline};
use super::availability::Turn;
use super::events::Events;
use super::scoring::{self, Scoring};
use crate::context::Result;
use crate::data::{Record, Table, Unit, Vector, prefetch};
use crate::stats::{Rng, Stream};

#[derive(Debug, Clone, Copy)]
pub struct HostRules {
    pub pick: Pick,
    pub breaks_ties_by_name: bool,
    pub probation: f64,
    pub quarantine: Option<Quarantine>,
    pub keeps_timeline: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Quarantine {
    pub failures: usize,
    pub within: f64,
    pub duration: f64,
}

/// A request for hosts, which is met only if it gets at least `least`.
#[derive(Debug, Clone, Copy)]
pub struct Wanted {
    pub least: usize,
    pub most: usize,
    pub holder: u32,
}

#[derive(Debug, Clone, Copy, Default)]
struct Host {
    is_up: bool,
    /// Up, and not held out.
    is_usable: bool,
    is_held_out: bool,
    owes_quarantine: bool,
    held_out_until: f64,
}

#[derive(Debug, Clone, Copy)]
struct Lot {
    unusable_hosts: u32,
    failures: u32,
    holder: Option<u32>,
    up_since: f64,
}

pub struct Pool<'a> {
    pub roster: &'a Roster,
    pub clock: Clock,
    rules: HostRules,
    own_pick: Option<&'a dyn Scoring>,
    hosts: Vec<Host>,
    /// Each host's latest failures, if there is a quarantine.
    recent_failures: Vec<VecDeque<f64>>,
    lots: Vec<Lot>,
    free: FreeLots,
    free_hosts: usize,
    /// How many hosts are up but held out, and the ends less the starts of all such spells so far.
    held_out: (f64, f64),
    rng: Rng,
    timeline: Option<Timeline>,
}

impl<'a> Pool<'a> {
    /// No host is up until a change says so.
    pub fn new(
        roster: &'a Roster,
        clock: Clock,
        rules: HostRules,
        own_pick: Option<&'a dyn Scoring>,
        stream: Stream,
    ) -> Self {
        if own_pick.is_some() {
            scoring::warn_of_hidden(&roster.attributes, &["time", "up_for", "failures", "random", "needed"], "pick");
        }
        let mut ranks = Vec::from_iter(0..roster.lots() as u32);
        let new_lot =
            |&lot: &u32| Lot { unusable_hosts: roster.size(lot) as u32, failures: 0, holder: None, up_since: 0.0 };
        let lots = ranks.iter().map(new_lot).collect();
        if !rules.breaks_ties_by_name {
            ranks.shuffle(&mut stream.rng(0));
        }
        Self {
            roster,
            clock,
            rules,
            own_pick,
            hosts: vec![Host::default(); roster.hosts],
            recent_failures: vec![VecDeque::new(); if rules.quarantine.is_some() { roster.hosts } else { 0 }],
            lots,
            free: FreeLots::new(if own_pick.is_some() { Pick::First } else { rules.pick }, &ranks),
            free_hosts: 0,
            held_out: (0.0, 0.0),
            rng: stream.rng(1),
            timeline: rules.keeps_timeline.then(|| Timeline::new(roster.hosts)),
        }
    }

    /// The host-seconds that hosts have been up, but on probation or in quarantine.
    pub fn time_held_out(&self, now: f64) -> f64 {
        self.held_out.0 * now + self.held_out.1
    }

    pub fn free_hosts(&self) -> usize {
        self.free_hosts
    }

    pub fn holder(&self, host: u32) -> Option<u32> {
        self.lots[self.roster.lot_of(host) as usize].holder
    }

    /// A host that goes down stays with its holder until it is released.
    #[inline]
    pub fn apply<S: Copy>(&mut self, host: u32, turn: Turn, events: &mut Events<S>) {
        if let Some(hosts) = events.hosts_ahead() {
            prefetch(hosts.map(|host| {
                let lot = self.roster.lot_of(host);
                let Lot { failures, up_since, .. } = self.lots[lot as usize];
                u64::from(self.hosts[host as usize].is_up)
                    ^ u64::from(failures)
                    ^ up_since.to_bits()
                    ^ self.free.touch(lot)
            }));
        }
        let (now, lot) = (events.now(), self.roster.lot_of(host) as usize);
        let state = &mut self.hosts[host as usize];
        state.is_up = turn.is_up();
        if turn == Turn::Fails {
            self.lots[lot].failures = self.lots[lot].failures.saturating_add(1);
            if let Some(quarantine) = self.rules.quarantine {
                let recent = &mut self.recent_failures[host as usize];
                while recent.pop_front_if(|&mut time| now - time >= quarantine.within).is_some() {}
                recent.push_back(now);
                state.owes_quarantine |= recent.len() >= quarantine.failures;
            }
        }
        if turn == Turn::Repaired {
            let quarantine = self.rules.quarantine.filter(|_| std::mem::take(&mut state.owes_quarantine));
            let hold = self.rules.probation.max(quarantine.map_or(0.0, |quarantine| quarantine.duration));
            if hold > 0.0 && now + hold > state.held_out_until {
                state.held_out_until = now + hold;
                events.end_hold(now + hold, host);
            }
        }
        if turn.is_up() {
            self.lots[lot].up_since = now;
        }
        self.refresh(host, now);
    }

    /// Takes note of whether the host can be used now.
    #[inline(always)]
    pub fn refresh(&mut self, host: u32, now: f64) {
        let (state, lot) = (&mut self.hosts[host as usize], self.roster.lot_of(host));
        let is_usable = state.is_up && state.held_out_until <= now;
        let is_held_out = state.is_up & !is_usable;
        if std::mem::replace(&mut state.is_held_out, is_held_out) != is_held_out {
            let change = if is_held_out { 1.0 } else { -1.0 };
            self.held_out = (self.held_out.0 + change, self.held_out.1 - change * now);
        }
        if std::mem::replace(&mut state.is_usable, is_usable) != is_usable {
            let was_free = self.is_free(lot);
            let unusable = &mut self.lots[lot as usize].unusable_hosts;
            *unusable = if is_usable { *unusable - 1 } else { *unusable + 1 };
            if was_free {
                self.free.remove(lot);
                self.free_hosts -= self.roster.size(lot);
            }
            self.offer(lot, now);
        }
        self.mark(lot, now);
    }

    fn is_free(&self, lot: u32) -> bool {
        let lot = &self.lots[lot as usize];
        lot.unusable_hosts == 0 && lot.holder.is_none()
    }

    #[inline(always)]
    fn offer(&mut self, lot: u32, now: f64) {
        if !self.is_free(lot) {
            return;
        }
        // Times and speeds are at least 0, so their bits sort as they do.
        let key = match self.free.pick {
            Pick::First | Pick::Random => 0,
            Pick::LongestUp => self.lots[lot as usize].up_since.to_bits(),
            Pick::FewestFailures => self.lots[lot as usize].failures.into(),
            Pick::Fastest => !self.roster.speed(lot).to_bits(),
            Pick::LongestIdle => now.to_bits(),
        };
        self.free.add(lot, key);
        self.free_hosts += self.roster.size(lot);
    }

    /// Gives back the lot of a host that is held, and returns how many hosts that is.
    #[inline]
    pub fn release(&mut self, host: u32, now: f64) -> usize {
        let lot = self.roster.lot_of(host);
        self.lots[lot as usize].holder = None;
        self.offer(lot, now);
        self.mark(lot, now);
        self.roster.size(lot)
    }

    /// Adds the lots that it takes to `taken`, and returns how many hosts they have, or `None` if there are too few.
    /// `about` is what a closure is told of the request.
    #[inline]
    pub fn take(
        &mut self,
        wanted: Wanted,
        now: f64,
        about: impl FnOnce() -> Record,
        taken: &mut Vec<u32>,
    ) -> Result<Option<usize>> {
        if self.free_hosts < wanted.least {
            if self.free_hosts == 0 {
                // The turn of the nodes that are down passes.
                self.free.take_best(&mut self.rng);
            }
            return Ok(None);
        }
        let mut chosen = None;
        if let Some(rule) = self.own_pick.filter(|_| wanted.most > 0 && self.free_hosts > 0) {
            let lots = self.ranked_by(rule, now, about())?;
            if lots.iter().map(|&lot| self.roster.size(lot)).sum::<usize>() < wanted.least {
                return Ok(None);
            }
            chosen = Some(lots.into_iter());
        }
        let mut hosts = 0;
        while hosts < wanted.most {
            let next = match &mut chosen {
                Some(lots) => lots.next().inspect(|&lot| self.free.remove(lot)),
                None => self.free.take_best(&mut self.rng),
            };
            let Some(lot) = next else { break };
            self.lots[lot as usize].holder = Some(wanted.holder);
            self.mark(lot, now);
            hosts += self.roster.size(lot);
            taken.push(lot);
        }
        self.free_hosts -= hosts;
        Ok(Some(hosts))
    }

    fn ranked_by(&mut self, rule: &dyn Scoring, now: f64, about: Record) -> Result<Vec<u32>> {
        let free = self.free.in_order();
        let random = Vector::from_iter(free.iter().map(|_| self.rng.random::<f64>()));
        let column = |unit, read: &dyn Fn(usize) -> f64| Vector::new(free.iter().map(|&lot| read(lot)).collect(), unit);
        let mut view = about
            .with("time", self.clock.value(now))
            .with("host", self.roster.lot_names(&free).into_value())
            .with("up_for", column(Unit::Seconds, &|lot| now - self.lots[lot].up_since))
            .with("failures", column(Unit::Count, &|lot| self.lots[lot].failures.into()))
            .with("random", random);
        if self.roster.speeds.is_some() {
            view = view.with("speed", column(Unit::Plain, &|lot| self.roster.speed(lot as u32)));
        }
        if self.roster.is_in_groups() {
            view = view.with("size", column(Unit::Count, &|lot| self.roster.size(lot as u32) as f64));
        }
        let view = scoring::with_rows(view, &self.roster.attributes, &free);
        let scores = rule.scores(view, free.len(), self.clock.value(now))?;
        Ok(scoring::best_first(&scores).into_iter().map(|at| free[at] as u32).collect())
    }

    #[inline]
    fn mark(&mut self, lot: u32, now: f64) {
        if self.timeline.is_some() {
            self.mark_timeline(lot, now);
        }
    }

    #[cold]
    fn mark_timeline(&mut self, lot: u32, now: f64) {
        let Some(timeline) = &mut self.timeline else { return };
        for host in self.roster.members(lot) {
            let doing = match self.hosts[host] {
                Host { is_up: false, .. } => Doing::Down,
                _ if self.lots[lot as usize].holder.is_some() => Doing::Working,
                Host { is_usable: false, .. } => Doing::HeldOut,
                _ => Doing::Idle,
            };
            timeline.mark(host, now, doing);
        }
    }

    /// Notes that the work of a host, or of all hosts, came to nothing between two times.
    #[inline]
    pub fn waste(&mut self, host: Option<u32>, span: [f64; 2]) {
        if let Some(timeline) = &mut self.timeline {
            timeline.waste(host, span);
        }
    }

    pub fn timeline(&self, end: f64) -> Result<Option<Table>> {
        self.timeline.as_ref().map(|timeline| timeline.table(self.roster, self.clock, end)).transpose()
    }
}
