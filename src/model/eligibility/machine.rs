//! One host, probe by probe: it enters on the evidence of a whole window, and leaves on one bad sample.

use wide::f64x2;

use super::rolling::{Moments, Rolling};
use super::{Bound, LostProbe, Rule};
use crate::trace::State;
use crate::trace::usage::{Probes, Usage};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blamed {
    Bound(usize),
    Several,
    LostProbe,
}

/// A state from one probe on. Up is eligible, and an outage that ends a period has something to blame.
#[derive(Debug, Clone, Copy)]
pub struct Spell {
    pub start: usize,
    pub state: State,
    pub blamed: Option<Blamed>,
}

/// One bound at one probe, measured from its level.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    /// NaN if the probe was lost.
    pub slack: f64,
    pub window: Moments,
}

impl Reading {
    #[inline]
    pub fn has_enough(self, rule: &Rule) -> bool {
        self.window.count >= 2.0 && 2.0 * self.window.count >= rule.history as f64
    }

    /// The slack that is left of the window's mean after its margin.
    #[inline]
    pub fn safe_slack(self, rule: &Rule) -> f64 {
        self.window.mean() - rule.margin * self.window.sd()
    }

    #[inline]
    pub fn allows_entry(self, rule: &Rule) -> bool {
        // A window of one sample is no test of its own.
        (self.slack >= 0.0) & (rule.history == 1 || self.has_enough(rule) & (self.safe_slack(rule) > 0.0))
    }

    fn allows_staying(self, rule: &Rule) -> bool {
        if rule.leaves_by_mean { !self.slack.is_nan() && self.window.mean() >= 0.0 } else { self.slack >= 0.0 }
    }
}

#[derive(Debug, Default)]
pub struct Course {
    pub spells: Vec<Spell>,
    /// The probes within periods, and those of them that met the requirement.
    pub inside: usize,
    pub met: usize,
    /// For each bound, the probes at which it alone kept the host out.
    pub sole_failures: Vec<usize>,
    /// Each bound at the last probe.
    pub latest: Vec<Reading>,
}

/// Failing probes in a row within a period.
struct Lapse {
    start: usize,
    probes: usize,
    blamed: Blamed,
    /// The course's counts before it.
    counts: (usize, usize),
}

/// The course has the right `sole_failures` only if it `counts_blame`, which takes longer.
pub fn follow(usage: &Usage, probes: &Probes, rule: &Rule, counts_blame: bool) -> Course {
    const UNREAD: Reading = Reading { slack: f64::NAN, window: Moments::NONE };
    let window = || Rolling::new(rule.history);
    match &rule.bounds[..] {
        // The usual case gets a copy of its own, in which the loops over the bounds are gone.
        &[bound] => follow_with(usage, probes, rule, counts_blame, (&[bound], &mut [window()], &mut [UNREAD])),
        bounds => {
            let (mut windows, mut readings): (Vec<_>, Vec<_>) = bounds.iter().map(|_| (window(), UNREAD)).unzip();
            follow_with(usage, probes, rule, counts_blame, (bounds, &mut windows, &mut readings))
        }
    }
}

#[inline(always)]
fn follow_with(
    usage: &Usage,
    probes: &Probes,
    rule: &Rule,
    counts_blame: bool,
    (bounds, windows, readings): (&[Bound], &mut [Rolling], &mut [Reading]),
) -> Course {
    // Where the values waver about a level, looking ahead at every probe would cost more than it saves.
    const PAUSE_AFTER_A_SHORT_RUN: usize = 8;
    let mut course = Course { sole_failures: vec![0; rule.bounds.len()], ..Course::default() };
    let (mut is_eligible, mut is_settled, mut lapse) = (false, false, None::<Lapse>);
    let mut first_judged = rule.history - 1;
    let (mut next, mut searched) = (0, 0);
    let (times, series) =
        (&probes.times[..], Vec::from_iter(bounds.iter().map(|own| &probes.values[own.resource][..])));
    while next < times.len() {
        // Most probes change nothing: an eligible host stays fine, or one that is out stays far from the level.
        let is_out = !is_eligible && course.spells.last().is_some_and(|spell| spell.state == State::Down);
        if next >= searched && usage.is_always_watched() && (is_settled || (is_out && !counts_blame)) {
            searched = end_of_run(&series, bounds, next, is_settled);
            // The last of them refill the windows.
            if let Some(skipped @ 1..) = (searched - next).checked_sub(rule.history) {
                windows.iter_mut().for_each(|window| window.skip(skipped));
                if is_settled {
                    (course.inside, course.met) = (course.inside + skipped, course.met + skipped);
                }
                next += skipped;
            } else {
                searched += PAUSE_AFTER_A_SHORT_RUN;
            }
        }
        let probe = next;
        next += 1;
        if !usage.is_watched(times[probe]) {
            // Nothing is known of this time, so the host must earn its place again.
            course.change(probe, State::Unknown, None);
            (is_eligible, is_settled, lapse, first_judged) = (false, false, None, probe + rule.history);
            continue;
        }
        for (((reading, window), bound), values) in readings.iter_mut().zip(&mut *windows).zip(bounds).zip(&series) {
            let slack = bound.slack(values[probe]);
            let slack = if slack.is_nan() && rule.lost == LostProbe::CarriesLastValue { reading.slack } else { slack };
            *reading = Reading { slack, window: window.push(slack) };
        }
        // Nearly every probe finds an eligible host still fine.
        if is_settled && readings.iter().all(|reading| reading.slack >= 0.0) {
            (course.inside, course.met) = (course.inside + 1, course.met + 1);
            continue;
        }
        is_settled = false;
        let is_lost = readings.iter().any(|reading| reading.slack.is_nan());
        if probe < first_judged || (is_lost && rule.lost == LostProbe::IsUnknown) {
            course.change(probe, State::Unknown, None);
            lapse = None;
            continue;
        }
        let passes =
            |reading: Reading| if is_eligible { reading.allows_staying(rule) } else { reading.allows_entry(rule) };
        let mut failing = (0..readings.len()).filter(|&bound| !passes(readings[bound]));
        let (first, is_alone) = (failing.next(), failing.next().is_none());
        if let Some(bound) = first.filter(|_| is_eligible) {
            let blamed = match (is_lost, is_alone) {
                (true, _) => Blamed::LostProbe,
                (false, true) => Blamed::Bound(bound),
                (false, false) => Blamed::Several,
            };
            let open =
                lapse.get_or_insert(Lapse { start: probe, probes: 0, blamed, counts: (course.inside, course.met) });
            open.probes += 1;
            if let Some(ended) = lapse.take_if(|open| open.probes > rule.tolerated) {
                // The period is dated back to the first probe that failed.
                course.spells.truncate(course.spells.partition_point(|spell| spell.start < ended.start));
                course.change(ended.start, State::Down, Some(ended.blamed));
                ((course.inside, course.met), is_eligible) = (ended.counts, false);
            }
        } else {
            (is_eligible, lapse) = (first.is_none(), None);
        }
        course.change(probe, if is_eligible { State::Up } else { State::Down }, None);
        if is_eligible {
            is_settled = lapse.is_none() && !rule.leaves_by_mean;
            course.inside += 1;
            course.met += usize::from(readings.iter().all(|reading| reading.slack >= 0.0));
        } else if let Some(bound) = first.filter(|_| is_alone) {
            course.sole_failures[bound] += 1;
        }
    }
    Course { latest: readings.into(), ..course }
}

/// The end of a run of probes from `start` on, of which none is lost. Each meets every bound or, with `meets` false,
/// fails some.
fn end_of_run(series: &[&[f64]], bounds: &[Bound], start: usize, meets: bool) -> usize {
    const AT_ONCE: usize = 16;
    let mut end = start;
    while are_alike(series, bounds, meets, |values| values[end..].first_chunk::<AT_ONCE>().copied()) {
        end += AT_ONCE;
    }
    while are_alike(series, bounds, meets, |values| Some([*values.get(end)?; 2])) {
        end += 1;
    }
    end
}

/// `some_of` takes an even number of values from each series, if it has them.
#[inline(always)]
fn are_alike<const COUNT: usize>(
    series: &[&[f64]],
    bounds: &[Bound],
    meets: bool,
    some_of: impl Fn(&[f64]) -> Option<[f64; COUNT]>,
) -> bool {
    let (mut is_any_lost, mut meet_all, mut fail_one) = (false, true, false);
    for (values, bound) in series.iter().zip(bounds) {
        let Some(values) = some_of(values) else { return false };
        let (level, [mut lost, mut met, mut failed]) = (f64x2::splat(bound.level), [f64x2::ZERO; 3]);
        for &pair in values.as_chunks().0 {
            let pair = f64x2::from(pair);
            let (above, below) = if bound.is_ceiling { (level, pair) } else { (pair, level) };
            (lost, met, failed) = (lost | pair.is_nan(), met | above.simd_ge(below), failed | above.simd_lt(below));
        }
        (is_any_lost, meet_all, fail_one) = (is_any_lost | lost.any(), meet_all & !failed.any(), fail_one | !met.any());
    }
    !series.is_empty() && !is_any_lost && if meets { meet_all } else { fail_one }
}

impl Course {
    #[inline]
    fn change(&mut self, start: usize, state: State, blamed: Option<Blamed>) {
        if self.spells.last().is_none_or(|last| last.state != state) {
            self.spells.push(Spell { start, state, blamed });
        }
    }
}
