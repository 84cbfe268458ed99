//! The hosts to use now, best first, and why.

use super::machine::{Course, Reading};
use super::{Bound, Rule};
use crate::context::{Result, warn, words};
use crate::data::{Record, Table, Unit, Value, Vector, readable};
use crate::trace::usage::{Probes, Usage};
use crate::trace::{Profile, State};

struct Verdict {
    /// How long it has been eligible, if it is.
    eligible_for: Option<f64>,
    is_profiled: bool,
    /// Of the time that could be judged.
    eligible_share: f64,
    /// The least room above a level, as a share of it.
    headroom: f64,
    /// The lengths of its earlier periods, oldest first.
    periods: Vec<f64>,
    reason: String,
}

/// A user's score for an eligible host, from what is known of it. Higher is better.
pub type Rank<'a> = &'a mut dyn FnMut(Record) -> Result<f64>;

/// Every host. Periods that have lasted tend to last, so the profiled come first and then the longest eligible.
/// A `rank` orders the eligible hosts instead, and leaves that order to those that it ties.
pub fn select_nodes<'a>(usage: &'a Usage, rule: &Rule, profile: Profile, rank: Option<Rank>) -> Result<Table> {
    let courses = rule.courses(usage, false)?;
    let mut verdicts: Vec<(&Probes, Verdict)> = usage
        .hosts()
        .iter()
        .zip(&courses)
        .map(|(probes, course)| (probes, judge(usage, rule, profile, probes, course)))
        .collect();
    let (silent, latest): (Vec<&Probes>, Vec<&Probes>) =
        usage.hosts().iter().partition(|probes| usage.silence(probes).is_some());
    if let Some(latest) = latest.first().filter(|_| silent.len() > latest.len()) {
        warn(format!(
            "the probes of most hosts stop before those of `{}`, so they are not eligible; if its clock is ahead, \
             cut the usage with `window`",
            words::shorten(&latest.host)
        ));
    }
    let merit = |verdict: &Verdict| {
        // Jitter must not decide between hosts that entered in the same round.
        let steps = verdict.eligible_for.map_or(-1.0, |seconds| usage.steps_in(seconds) as f64);
        [f64::from(verdict.is_profiled), steps, verdict.headroom.max(f64::MIN)]
    };
    verdicts.sort_by(|a, b| merit(&b.1).partial_cmp(&merit(&a.1)).unwrap_or(std::cmp::Ordering::Equal));
    if let Some(rank) = rank {
        let score = |(probes, verdict): (&'a Probes, Verdict)| {
            let score = verdict.eligible_for.map_or(Ok(f64::NEG_INFINITY), |_| rank(verdict.view(probes)))?;
            Ok((score, (probes, verdict)))
        };
        let mut scored = verdicts.into_iter().map(score).collect::<Result<Vec<_>>>()?;
        scored.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(std::cmp::Ordering::Equal));
        verdicts = scored.into_iter().map(|(_, host)| host).collect();
    }
    let row = |(probes, verdict): (&Probes, Verdict)| {
        Record::new()
            .with("host", probes.host.clone())
            .with("eligible", verdict.eligible_for.is_some())
            .with("profiled", verdict.is_profiled)
            .with("eligible_for", verdict.eligible_for.map(Value::seconds))
            .with("eligible_share", Value::measured(verdict.eligible_share, Unit::Share))
            .with("reason", verdict.reason)
    };
    Ok(Table::from_rows(&verdicts.into_iter().map(row).collect::<Vec<_>>()))
}

impl Verdict {
    fn view(&self, probes: &Probes) -> Record {
        Record::new()
            .with("host", probes.host.clone())
            .with("profiled", self.is_profiled)
            .with("eligible_for", self.eligible_for.map(Value::seconds))
            .with("eligible_share", Value::measured(self.eligible_share, Unit::Share))
            .with("headroom", Value::measured(self.headroom, Unit::Plain))
            .with("periods", Vector::new(self.periods.clone(), Unit::Seconds))
    }
}

fn judge(usage: &Usage, rule: &Rule, profile: Profile, probes: &Probes, course: &Course) -> Verdict {
    let ends = course.spells.iter().skip(1).map(|spell| spell.start).chain([probes.times.len()]);
    let lengths: Vec<(State, f64)> = (course.spells.iter().zip(ends))
        .map(|(spell, end)| (spell.state, usage.edge(probes, end) - usage.edge(probes, spell.start)))
        .collect();
    let time_in = |state| {
        lengths.iter().filter(|spell| spell.0 == state).map(|spell| spell.1).fold(0.0, |sum, length| sum + length)
    };
    let readings = || rule.bounds.iter().zip(&course.latest);
    let relative = |(bound, reading): (&Bound, &Reading)| {
        reading.safe_slack(rule) / if bound.level == 0.0 { 1.0 } else { bound.level.abs() }
    };
    let rejected = |reason: String| Verdict {
        eligible_for: None,
        is_profiled: false,
        eligible_share: time_in(State::Up) / (time_in(State::Up) + time_in(State::Down)),
        headroom: readings().map(relative).fold(f64::NAN, f64::min),
        periods: lengths.iter().rev().skip(1).rev().filter(|spell| spell.0 == State::Up).map(|spell| spell.1).collect(),
        reason,
    };
    let name = |bound: &Bound| &usage.resources()[bound.resource];

    if let Some(silence) = usage.silence(probes) {
        return rejected(format!("no probe in the last {}", readable::duration(silence)));
    }
    if probes.times.len() < rule.history {
        return rejected(format!(
            "watched for only {} of the {} samples of a history",
            probes.times.len(),
            rule.history
        ));
    }
    let Some(&(State::Up, length)) = lengths.last() else {
        let objections = readings().filter_map(|(bound, reading)| objection(name(bound), *bound, *reading, rule));
        let mut objections: Vec<String> = objections.collect();
        objections.dedup();
        return rejected(if objections.is_empty() {
            "it has only just dropped out".into()
        } else {
            objections.join("; ")
        });
    };

    let previous = lengths.iter().rev().skip(1).find(|spell| spell.0 == State::Up).map(|spell| spell.1);
    let is_profiled = profile.delay(previous) < length;
    let standing = match previous {
        _ if !is_profiled => format!(", but not yet for over {}", readable::duration(profile.wait)),
        Some(previous) if length <= profile.wait => format!(", after a period of {}", readable::duration(previous)),
        _ => String::new(),
    };
    let tightest = readings().min_by(|a, b| relative(*a).total_cmp(&relative(*b)));
    let state = match readings().find(|(_, reading)| reading.slack.is_nan() || reading.slack < 0.0) {
        Some((bound, reading)) => {
            objection(name(bound), *bound, *reading, rule).map(|text| format!("tolerated: {text}"))
        }
        None => tightest.map(|(bound, reading)| format!("{} {}", name(bound), recent(*bound, *reading))),
    };
    let is_sampled = |&probe: &usize| rule.bounds.iter().all(|bound| !probes.values[bound.resource][probe].is_nan());
    let sampled_until = (0..probes.times.len()).rfind(is_sampled).map_or(0, |probe| probe + 1);
    let unheard = usage.edge(probes, probes.times.len()) - usage.edge(probes, sampled_until);
    let age =
        if unheard > 0.0 { format!("; no sample in the last {}", readable::duration(unheard)) } else { String::new() };
    let reason = format!("eligible for {}{standing}; {}{age}", readable::duration(length), state.unwrap_or_default());
    Verdict { eligible_for: Some(length), is_profiled, ..rejected(reason) }
}

fn value(bound: Bound, slack: f64) -> String {
    readable::number(if bound.is_ceiling { bound.level - slack } else { bound.level + slack })
}

fn recent(bound: Bound, reading: Reading) -> String {
    // The spread comes from a difference of squares, which is noise this far below the mean.
    let sd = Some(reading.window.sd()).filter(|sd| *sd > 1e-6 * reading.window.mean().abs()).unwrap_or(0.0);
    let wanted = if bound.is_ceiling { "at most" } else { "at least" };
    let (mean, sd) = (value(bound, reading.window.mean()), readable::significant(sd, 2));
    let level = readable::number(bound.level);
    format!("averages {mean} with a standard deviation of {sd}, where {wanted} {level} is needed")
}

/// Why this bound would not let the host in.
fn objection(name: &str, bound: Bound, reading: Reading, rule: &Rule) -> Option<String> {
    Some(match reading.slack {
        _ if reading.allows_entry(rule) => return None,
        slack if slack.is_nan() => "the last probe was lost, or lacks a value".into(),
        slack if slack < 0.0 => {
            let side = if bound.is_ceiling { "above" } else { "below" };
            format!("{name} is {}, {side} {}", value(bound, slack), readable::number(bound.level))
        }
        _ if !reading.has_enough(rule) => "most recent probes were lost".into(),
        0.0 if reading.window.mean() == 0.0 => {
            format!("{name} stays exactly at its level, and entering takes some room")
        }
        _ => format!("{name} is too unsteady or too close: it {}", recent(bound, reading)),
    })
}
