//! Shared shocks: failures of several hosts that come closer together than chance explains.

use std::collections::HashMap;

use statrs::distribution::{Binomial, DiscreteCDF};
use statrs::function::gamma::gamma_lr;

use super::Shock;
use super::history::{Failure, Grid};
use crate::context::{Result, error};
use crate::data::{DAY, MINUTE, Text};
use crate::model::basic_value::{Rule, basic_value};
use crate::stats::describe;
use crate::trace::{CauseId, Trace};

/// When failures count as one event.
#[derive(Debug, Clone, Copy)]
pub struct Closeness {
    pub within: f64,
    /// The grid that the times lie on, or 0.
    resolution: f64,
}

/// Five minutes, or less where so many hosts fail that chance would join them.
pub fn usual_gap(trace: &Trace, failures: &[Failure]) -> f64 {
    (0.05 * trace.window().length() / failures.len() as f64).floor().min(5.0 * MINUTE)
}

impl Closeness {
    /// The grid is the step of a trace's probes, or the longest time up to a day of which the gaps are multiples.
    pub fn of(trace: &Trace, failures: &[Failure], within: f64) -> Result<Self> {
        const FEWEST_GAPS: usize = 10;
        if let Some(resolution) = trace.reading().and_then(|reading| reading.number("step")) {
            return Ok(Self { within, resolution });
        }
        let gaps = Vec::from_iter(failures.windows(2).map(|pair| pair[1].time - pair[0].time).filter(|&gap| gap > 0.0));
        let rule = Rule { tolerance: 0.005, coverage: 0.95 };
        let grid = if gaps.len() < FEWEST_GAPS { None } else { basic_value(&gaps, rule)?.number("value") };
        let are_whole = failures.iter().all(|failure| failure.time.fract() == 0.0);
        Ok(Self { within, resolution: grid.filter(|&grid| grid <= DAY).unwrap_or(f64::from(are_whole)) })
    }

    /// The width that a gap of at most `gap` stands for, once times are rounded.
    fn width(self, gap: f64) -> f64 {
        if self.resolution > 0.0 { ((gap / self.resolution).floor() + 0.5) * self.resolution } else { gap }
    }
}

/// Two or more failures in a chain, on different hosts.
#[derive(Debug, Clone)]
pub struct Burst {
    /// Positions among the failures.
    pub members: Vec<usize>,
    is_local: bool,
    /// The chance that it was a shock, and not a coincidence.
    pub weight: f64,
}

/// The hosts' groups under one attribute.
pub struct Groups {
    pub attribute: Text,
    of_host: Vec<u32>,
    /// The chance that two unrelated failures are in one group.
    coincidence: f64,
}

impl Groups {
    /// Each host without a value is in a group of its own.
    pub fn of(trace: &Trace, attribute: &str, failures: &[Failure]) -> Result<Self> {
        let ((values, groups), hosts) = (trace.groups_by(attribute)?, trace.hosts().len());
        let mut of_host = Vec::from_iter(0..hosts as u32);
        for (_, members) in values.cells().zip(&groups).filter(|(value, _)| !value.plain_text().is_empty()) {
            members.iter().for_each(|&host| of_host[host] = members[0] as u32);
        }
        let (mut by_group, mut by_host) = (vec![0.0; hosts], vec![0.0; hosts]);
        for failure in failures {
            by_group[of_host[failure.host as usize] as usize] += 1.0 / failures.len() as f64;
            by_host[failure.host as usize] += 1.0 / failures.len() as f64;
        }
        let [same_group, same_host] = [by_group, by_host].map(|shares| shares.iter().map(|x| x * x).sum::<f64>());
        let coincidence = ((same_group - same_host) / (1.0 - same_host).max(f64::EPSILON)).clamp(0.0, 1.0);
        Ok(Self { attribute: attribute.into(), of_host, coincidence })
    }

    /// Whether the first two failures of a burst share a group more often than by chance: the p-value, and the log of
    /// the likelihood ratio.
    pub fn evidence(&self, bursts: &[Burst], failures: &[Failure]) -> Result<[f64; 2]> {
        let group = |burst: &Burst, member: usize| self.of_host[failures[burst.members[member]].host as usize];
        let shared = bursts.iter().filter(|burst| group(burst, 0) == group(burst, 1)).count();
        let term = |count: usize, chance: f64| match count as f64 {
            0.0 => 0.0,
            count => count * (count / (bursts.len() as f64 * chance)).ln(),
        };
        let ratio = term(shared, self.coincidence) + term(bursts.len() - shared, 1.0 - self.coincidence);
        Ok([at_least(shared, bursts.len(), self.coincidence)?, ratio])
    }

    /// A stray failure elsewhere can fall into a large burst by chance.
    fn holds_most_of(&self, burst: &Burst, failures: &[Failure]) -> bool {
        let groups = burst.members.iter().map(|&member| self.of_host[failures[member].host as usize]);
        let (size, strays) = (burst.members.len(), burst.members.len() - commonest(groups.collect()).1);
        strays <= (size / 10).max(usize::from(size >= 4))
    }
}

fn commonest<T: Ord + Copy>(mut values: Vec<T>) -> (T, usize) {
    values.sort_unstable();
    let most = values.chunk_by(|a, b| a == b).rev().max_by_key(|run| run.len()).unwrap_or(&values);
    (most[0], most.len())
}

fn at_least(successes: usize, trials: usize, chance: f64) -> Result<f64> {
    let binomial = Binomial::new(chance, trials as u64).map_err(|cause| error!("{cause}"))?;
    Ok(successes.checked_sub(1).map_or(1.0, |fewer| binomial.sf(fewer as u64)))
}

/// Whether more gaps between failures are short than those just above them lead one to expect. That allows for any
/// change in the rate that is slower than a few gaps. There is no p-value where chance alone joins many failures.
pub fn p_value(failures: &[Failure], closeness: Closeness, span: f64) -> Result<Option<f64>> {
    const TOO_COMMON: f64 = 0.25;
    const REACH: f64 = 5.0;
    let width = closeness.width(closeness.within);
    let gaps = failures.windows(2).filter(|pair| pair[0].host != pair[1].host).map(|pair| pair[1].time - pair[0].time);
    let [short, near] = [closeness.within, REACH * width].map(|most| gaps.clone().filter(|&gap| gap <= most).count());
    let load = (failures.len() - short) as f64 * width / span;
    let by_chance = if load > 0.0 { (-load).exp_m1() / (-REACH * load).exp_m1() } else { 1.0 / REACH };
    if load > TOO_COMMON { Ok(None) } else { at_least(short, near, by_chance).map(Some) }
}

pub fn bursts_in(failures: &[Failure], hosts: usize, within: f64) -> Vec<Burst> {
    let (mut bursts, mut last_chain, mut start) = (Vec::new(), vec![usize::MAX; hosts], 0);
    for chain in failures.chunk_by(|a, b| b.time - a.time <= within) {
        let is_new = |&at: &usize| std::mem::replace(&mut last_chain[failures[at].host as usize], start) != start;
        if chain.len() > 1 {
            let members = Vec::from_iter((start..start + chain.len()).filter(is_new));
            bursts.extend((members.len() > 1).then_some(Burst { members, is_local: false, weight: 1.0 }));
        }
        start += chain.len();
    }
    bursts
}

/// Whether the bursts are rounds of probes: they hold most failures, and come far more regularly than by chance, under
/// which the lowest tenth of the gaps are below 0.15 of the median.
pub fn are_rounds(bursts: &[Burst], failures: &[Failure]) -> bool {
    const FEWEST: usize = 20;
    let in_bursts: usize = bursts.iter().map(|burst| burst.members.len()).sum();
    let start = |burst: &Burst| failures[burst.members[0]].time;
    let gaps = describe::sorted(&Vec::from_iter(bursts.windows(2).map(|pair| start(&pair[1]) - start(&pair[0]))));
    gaps.len() >= FEWEST && 10 * in_bursts >= 9 * failures.len() && gaps[gaps.len() / 10] > 0.6 * gaps[gaps.len() / 2]
}

fn spread_of(burst: &Burst, failures: &[Failure]) -> f64 {
    failures[burst.members[burst.members.len() - 1]].time - failures[burst.members[0]].time
}

/// Sorts the bursts by size, tightness and place, and takes from each sort the number that chance would give. It then
/// marks their failures as that much less the hosts' own.
pub fn weigh(
    bursts: &mut [Burst],
    failures: &mut [Failure],
    trace: &Trace,
    closeness: Closeness,
    groups: Option<&Groups>,
) {
    const CLEAR_EXCESS: f64 = 0.025;
    let (tight, width) = (closeness.within / 10.0, closeness.width(closeness.within));
    let is_tight_by_chance = if width > 0.0 { closeness.width(tight) / width } else { 1.0 };
    let coincidences = Coincidences::among(bursts, failures, trace, width);
    let mut counts: HashMap<(usize, bool, bool), f64> = HashMap::new();
    let sorts = Vec::from_iter(bursts.iter_mut().map(|burst| {
        burst.is_local = groups.is_some_and(|groups| groups.holds_most_of(burst, failures));
        (burst.members.len(), spread_of(burst, failures) <= tight, burst.is_local)
    }));
    sorts.iter().for_each(|&sort| *counts.entry(sort).or_default() += 1.0);
    for (burst, sort @ (size, is_tight, is_local)) in bursts.iter_mut().zip(sorts) {
        let for_each_gap = |chance: f64| chance.powf(size as f64 - 1.0);
        let share = |holds: bool, chance: f64| if holds { for_each_gap(chance) } else { 1.0 - for_each_gap(chance) };
        let by_chance = coincidences.of_size(size)
            * share(is_tight, is_tight_by_chance)
            * share(is_local, groups.map_or(0.0, |groups| groups.coincidence));
        // Noise would otherwise add shocks to every sort that it raises, and take none from the others.
        let is_clear = by_chance == 0.0 || gamma_lr(counts[&sort], by_chance) <= CLEAR_EXCESS;
        burst.weight = if is_clear { (1.0 - by_chance / counts[&sort]).max(0.0) } else { 0.0 };
        burst.members.iter().for_each(|&member| failures[member].own = 1.0 - burst.weight);
    }
}

/// How often separate events fall into one chain by chance.
struct Coincidences {
    events: f64,
    /// The chance that another event comes just after one, at the rate that an event meets around it.
    is_joined: f64,
    /// For chains of 3, 4 and so on: how many times as often they form for the rate being uneven.
    unevenness: [f64; 3],
}

impl Coincidences {
    fn among(bursts: &[Burst], failures: &[Failure], trace: &Trace, width: f64) -> Self {
        const EVENTS_PER_CELL: usize = 10;
        let events = failures.len() - bursts.iter().map(|burst| burst.members.len() - 1).sum::<usize>();
        let grid = Grid::over(trace.window(), events.div_ceil(EVENTS_PER_CELL).max(1));
        let mut counts = vec![0_usize; grid.cells];
        failures.iter().for_each(|failure| counts[grid.place(failure.time).0] += 1);
        for &follower in bursts.iter().flat_map(|burst| &burst.members[1..]) {
            counts[grid.place(failures[follower].time).0] -= 1;
        }
        // A factorial moment of the counts estimates that power of the rate.
        let moment = |order: usize| {
            let tuples = |&count: &usize| (0..order).map(|taken| count.saturating_sub(taken) as f64).product::<f64>();
            counts.iter().map(tuples).sum::<f64>() / events.max(1) as f64
        };
        let (neighbours, events) = (moment(2), events as f64);
        let load = neighbours * width / grid.width;
        let unevenness = [3, 4, 5].map(|size| (moment(size) / neighbours.powi(size as i32 - 1)).max(1.0));
        // Events that were joined went uncounted.
        Self { events, is_joined: -(-load * (1.0 + load)).exp_m1(), unevenness }
    }

    fn of_size(&self, size: usize) -> f64 {
        let unevenness = size.checked_sub(3).map_or(1.0, |at| self.unevenness[at.min(self.unevenness.len() - 1)]);
        self.events * (1.0 - self.is_joined) * self.is_joined.powf(size as f64 - 1.0) * unevenness
    }
}

/// The counts of own failures and of shocks in each cell.
pub fn events_by_cell(failures: &[Failure], bursts: &[Burst], grid: Grid) -> Vec<f64> {
    let mut counts = vec![0.0; grid.cells];
    failures.iter().for_each(|failure| counts[grid.place(failure.time).0] += failure.weight());
    bursts.iter().for_each(|burst| counts[grid.place(failures[burst.members[0]].time).0] += burst.weight);
    counts
}

/// The shocks that a model replays. `exposure` is the time over which the bursts were counted, and `cause` gives a
/// cause's position in the model. Failures that returned together are marked.
pub fn catalogue(
    bursts: &[Burst],
    failures: &mut [Failure],
    within: f64,
    exposure: f64,
    cause: impl Fn(CauseId) -> usize,
) -> Vec<Shock> {
    let shock = |burst: &Burst| {
        let mut returned = Vec::from_iter(burst.members.iter().copied().filter(|&at| failures[at].is_repaired));
        let end = |at: &usize| failures[*at].time + failures[*at].repair;
        returned.sort_by(|a, b| end(a).total_cmp(&end(b)));
        let runs = returned.chunk_by(|a, b| end(b) - end(a) <= within).filter(|run| run.len() > 1);
        let together = runs.max_by_key(|run| run.len()).unwrap_or_default();
        let repairs = Vec::from_iter(together.iter().map(|&at| failures[at].repair));
        together.iter().for_each(|&at| failures[at].has_shared_repair = burst.weight >= 0.5);
        Shock {
            rate: burst.weight / exposure,
            hosts: burst.members.len(),
            cause: cause(commonest(burst.members.iter().map(|&at| failures[at].cause).collect()).0),
            spread: spread_of(burst, failures),
            is_local: burst.is_local,
            together: together.len() as f64 / burst.members.len() as f64,
            repair: if repairs.is_empty() { 0.0 } else { describe::mean(&repairs) },
        }
    };
    let mut shocks = Vec::from_iter(bursts.iter().filter(|burst| burst.weight > 0.0).map(shock));
    shocks.sort_by(|a, b| b.hosts.cmp(&a.hosts).then(b.repair.total_cmp(&a.repair)));
    thinned(shocks)
}

/// A systematic sample, in which a shock's chance follows its share of the failures and of the downtime.
fn thinned(shocks: Vec<Shock>) -> Vec<Shock> {
    const MOST_KINDS: usize = 2000;
    if shocks.len() <= MOST_KINDS {
        return shocks;
    }
    let measures =
        |shock: &Shock| [1.0, shock.together * shock.repair].map(|each| shock.rate * shock.hosts as f64 * each);
    let totals = [0, 1].map(|side| shocks.iter().map(|shock| measures(shock)[side]).sum::<f64>());
    let mut owed = 0.5;
    let keep = |shock: Shock| {
        let share: f64 = measures(&shock).iter().zip(totals).map(|(own, all)| (own / all).max(0.0)).sum();
        let chance = (share * MOST_KINDS as f64 / 2.0).min(1.0);
        owed += chance;
        (owed >= 1.0).then(|| {
            owed -= 1.0;
            Shock { rate: shock.rate / chance, ..shock }
        })
    };
    shocks.into_iter().filter_map(keep).collect()
}

/// The most likely share of victims that were drawn by their hazards, or 0 if blind draws explain them as well.
/// `victims` has each one's weight, and its hazard over that of the average host that was up.
pub fn aim(victims: &[[f64; 2]]) -> f64 {
    const CLEAR_GAIN: f64 = 1.35;
    let gain = |aim: f64| victims.iter().map(|[weight, ratio]| weight * (aim * ratio + 1.0 - aim).ln()).sum::<f64>();
    let tried = (1..=20).map(|twentieths| f64::from(twentieths) / 20.0).map(|aim| (aim, gain(aim)));
    tried.fold((0.0, CLEAR_GAIN), |best, next| if next.1 > best.1 { next } else { best }).0
}
