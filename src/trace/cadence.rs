//! How long each probe speaks for its host.

use super::{Interval, State};

/// A probe that follows within this many steps was on time.
pub(super) const ON_TIME: f64 = 1.5;
/// Beyond this many steps, nothing is known of the time between two probes.
const FAR: f64 = 5.0;
/// The gaps around a probe that show its cadence. A new cadence takes over once it has lasted for most of them.
const NEIGHBOURS: usize = 11;
const FEWEST_GAPS: usize = 3;

#[derive(Debug, Clone, Copy)]
pub(super) enum Cadence {
    Given(f64),
    /// Each host's own, as it changes. `usual` is the median gap of all hosts.
    Own {
        usual: f64,
    },
}

pub(super) fn median(gaps: &mut [f64]) -> f64 {
    ranked(gaps, 0.5)
}

fn ranked(gaps: &mut [f64], share: f64) -> f64 {
    *gaps.select_nth_unstable_by(((gaps.len() - 1) as f64 * share) as usize, f64::total_cmp).1
}

/// That quantile of the gaps around one, if there are enough.
fn around(gaps: &[f64], index: usize, share: f64) -> Option<f64> {
    let count = gaps.len().min(NEIGHBOURS);
    let first = index.saturating_sub(NEIGHBOURS / 2).min(gaps.len() - count);
    let mut near = [0.0; NEIGHBOURS];
    near[..count].copy_from_slice(&gaps[first..first + count]);
    (count >= FEWEST_GAPS).then(|| ranked(&mut near[..count], share))
}

/// Whether most gaps are one, two or three steps, as when probes are regular and some are lost.
fn keeps_time(gaps: &[f64]) -> bool {
    const ENOUGH: usize = 200;
    let is_on_beat = |&index: &usize| {
        let steps = around(gaps, index, 0.5).map_or(1.0, |step| gaps[index] / step);
        (steps - steps.round().clamp(1.0, 3.0)).abs() <= 0.2
    };
    let sample = (0..gaps.len()).step_by(gaps.len().div_ceil(ENOUGH).max(1) | 1);
    gaps.len() < NEIGHBOURS || 5 * sample.clone().filter(is_on_beat).count() >= 3 * sample.len()
}

impl Cadence {
    pub fn step(self) -> f64 {
        match self {
            Self::Given(step) | Self::Own { usual: step } => step,
        }
    }

    /// A host's own step, unless it differs from the usual one by no more than jitter.
    fn step_given(self, own: Option<f64>) -> f64 {
        own.filter(|own| matches!(self, Self::Own { .. }) && (own / self.step() - 1.0).abs() > 0.25)
            .unwrap_or(self.step())
    }

    /// For how long a host's last probe holds.
    pub fn final_step(self, gaps: &[f64]) -> f64 {
        self.step_given(around(gaps, gaps.len(), 0.5))
    }

    /// Until when each of a host's probes holds. Their times must rise.
    pub fn ends(self, probes: &[Interval]) -> Vec<f64> {
        let gaps: Vec<f64> = probes.windows(2).map(|pair| pair[1].start - pair[0].start).collect();
        let mut ends: Vec<f64> = probes.iter().skip(1).map(|next| next.start).collect();
        for (index, step) in self.lapses(probes, &gaps) {
            ends[index] = probes[index].start + step;
        }
        ends.extend(probes.last().map(|last| last.start + self.final_step(&gaps)));
        ends
    }

    /// The probes whose successors came too late, each with its step.
    fn lapses(self, probes: &[Interval], gaps: &[f64]) -> Vec<(usize, f64)> {
        if let Self::Given(step) = self {
            return (0..gaps.len()).filter(|&index| gaps[index] > ON_TIME * step).map(|index| (index, step)).collect();
        }
        // Many monitors probe a host that is down more often, so each state has a cadence of its own too.
        let mut by_state = [const { Vec::new() }; 3];
        let mut ranks = Vec::with_capacity(gaps.len());
        for (probe, &gap) in probes.iter().zip(gaps) {
            ranks.push(by_state[probe.state as usize].len());
            by_state[probe.state as usize].push(gap);
        }
        let (is_regular, shortest) = (keeps_time(gaps), gaps.iter().copied().fold(self.step(), f64::min));
        let lapse = |index: usize| {
            let (state, share) = (probes[index].state, if is_regular { 0.5 } else { 0.75 });
            let own = [around(gaps, index, share), around(&by_state[state as usize], ranks[index], share)];
            let step = self.step_given(own.into_iter().flatten().reduce(f64::max));
            let is_failure = state == State::Up && probes[index + 1].state == State::Down;
            (gaps[index] > step * if is_failure || !is_regular { FAR } else { ON_TIME }).then_some((index, step))
        };
        (0..gaps.len()).filter(|&index| gaps[index] > ON_TIME * shortest).filter_map(lapse).collect()
    }
}
