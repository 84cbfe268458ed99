//! Fits to lengths of which some were already running when first seen.
//!
//! If its age was known then, a length is conditioned on having reached that age. If not, it is the time that was left,
//! which in a renewal process that has run for long has the density S(x) / mean (Cox, 1962).

use super::Options;
use super::condensed::WORTH_CONDENSING;
use super::estimate::{Estimate, Range, numbers_of};
use super::newton::{Local, ascend, maximise};
use crate::context::{Result, ensure};
use crate::data::Durations;
use crate::stats::{Distribution, reduce};

#[derive(Debug, Clone, Copy, PartialEq)]
struct Length {
    value: f64,
    is_censored: bool,
    /// At an unknown age.
    was_running: bool,
    entry: f64,
}

/// Each distinct length with its count, since many run from the start of a log to its end.
#[derive(Debug)]
pub struct Lengths {
    counted: Vec<(Length, f64)>,
    resolution: Option<f64>,
}

impl Lengths {
    pub fn of(durations: &Durations, options: &Options) -> Self {
        let all = durations.pairs().zip(durations.unseen_starts()).zip(durations.entries_or_zeros());
        let mut lengths: Vec<Length> = all
            .map(|(((value, is_censored), was_running), entry)| Length { value, is_censored, was_running, entry })
            .filter(|length| !(options.drop_zeros && length.value == 0.0))
            .collect();
        let flags = |length: &Length| (length.is_censored, length.was_running, length.entry.to_bits());
        lengths.sort_unstable_by(|a, b| a.value.total_cmp(&b.value).then(flags(a).cmp(&flags(b))));
        let counted = lengths.chunk_by(|a, b| a == b).map(|equal| (equal[0], equal.len() as f64)).collect();
        Self { counted, resolution: options.resolution }
    }

    /// A stand-in, in which lengths of one kind that agree in their leading bits are joined at their mean. `None` if it
    /// would save little.
    fn condensed(&self) -> Option<Self> {
        if self.counted.len() < WORTH_CONDENSING || self.has_late_entry() {
            return None;
        }
        let mut counted = Vec::new();
        for near in self.counted.chunk_by(|(a, _), (b, _)| a.value.to_bits() >> 44 == b.value.to_bits() >> 44) {
            let mut kinds: [Option<(Length, f64)>; 4] = [None; 4];
            for &(length, count) in near {
                let kind = 2 * usize::from(length.is_censored) + usize::from(length.was_running);
                let (joined, total) = kinds[kind].get_or_insert((length, 0.0));
                *total += count;
                joined.value += (length.value - joined.value) * count / *total;
            }
            counted.extend(kinds.into_iter().flatten());
        }
        Some(Self { counted, ..*self })
    }

    pub fn has_late_entry(&self) -> bool {
        self.counted.iter().any(|(length, _)| length.entry > 0.0)
    }

    fn has_unseen_starts(&self) -> bool {
        self.counted.iter().any(|(length, _)| length.was_running)
    }

    fn loglik(&self, distribution: &Distribution) -> f64 {
        let ln_mean = if self.has_unseen_starts() { distribution.mean().ln() } else { 0.0 };
        let term = |Length { value, is_censored, was_running, entry }| match (was_running, is_censored, self.resolution)
        {
            (false, false, None) => distribution.ln_pdf(value),
            (false, false, Some(width)) if entry > 0.0 => {
                distribution.ln_mass(entry.max(value - width / 2.0), value + width / 2.0)
            }
            (false, false, Some(width)) => distribution.ln_mass(value - width / 2.0, value + width / 2.0),
            (false, true, _) => distribution.ln_sf(value),
            (true, false, None) => distribution.ln_sf(value) - ln_mean,
            // The density is bounded, so its value at the middle of a cell serves for the whole cell.
            (true, false, Some(width)) => {
                let (low, high) = ((value - width / 2.0).max(0.0), value + width / 2.0);
                distribution.ln_sf(low.midpoint(high)) - ln_mean + (high - low).ln()
            }
            (true, true, _) => distribution.equilibrium_sf(value).ln(),
        };
        let ln_reached = |entry: f64| if entry > 0.0 { distribution.ln_sf(entry) } else { 0.0 };
        let total = || reduce::sum(&self.counted, |&(length, count)| count * (term(length) - ln_reached(length.entry)));
        if ln_mean.is_finite() { total() } else { f64::NAN }
    }

    /// Climbs from `first_sight`, the fit that counted every length from when it was first seen.
    pub fn refit(&self, first_sight: &Estimate, build: fn(&[f64]) -> Result<Distribution>) -> Result<Estimate> {
        ensure!(
            first_sight.distribution.support().0 >= 0.0 || !self.has_unseen_starts(),
            "this family allows negative lengths, so it cannot be fitted to lengths with unseen starts"
        );
        let ranges: Vec<Range> = first_sight.errors.iter().map(|(_, range)| *range).collect();
        let is_minimum = |range: &Range| matches!(range, Range::Minimum);
        ensure!(
            !ranges.iter().any(is_minimum) || !self.has_late_entry(),
            "this family has a minimum, which lengths with a late `entry` cannot determine"
        );
        let start = self.start(first_sight, &ranges, build)?;

        // The first weight of a mixture follows from the others. A minimum is no smooth parameter, and neither is a
        // chance that has reached 1.
        let is_free = |&index: &usize| match ranges[index] {
            Range::Share => index > 0 && start[index] < 1.0,
            Range::Minimum => false,
            Range::Real | Range::Positive => true,
        };
        let free: Vec<usize> = (0..start.len()).filter(is_free).collect();
        let distribution_at = |point: &[f64]| {
            let mut numbers = start.clone();
            for (&index, &step) in free.iter().zip(point) {
                numbers[index] = match ranges[index] {
                    Range::Real => start[index] + step,
                    _ => start[index] * step.exp(),
                };
            }
            let weights = ranges.iter().take_while(|range| matches!(range, Range::Share)).count();
            let total: f64 = numbers[..weights].iter().sum();
            numbers[..weights].iter_mut().for_each(|weight| *weight /= total);
            build(&numbers)
        };
        let local = |lengths: &Self, point: &[f64]| {
            Local::by_differences(point, |point| {
                distribution_at(point).map_or(f64::NAN, |found| lengths.loglik(&found))
            })
        };
        let mut from = vec![0.0; free.len()];
        if let Some(Ok(reached)) = self.condensed().map(|few| ascend(&from, &|point| local(&few, point))) {
            // A search that finds no peak takes longest, and the stand-in is close enough to show that there is none.
            from = reached.peak()?.point;
        }
        let peak = maximise(&from, |point| local(self, point))?;

        let mut estimate = Estimate::at(&peak, &ranges, distribution_at)?;
        if let Some(minimum) = ranges.iter().position(is_minimum) {
            let whole: f64 = self.counted.iter().filter(|(length, _)| !length.was_running).map(|(_, n)| n).sum();
            estimate.errors[minimum].0 = start[minimum] / (whole * numbers_of(&estimate.distribution.params())[0]);
        }
        if first_sight.errors.iter().any(|(error, _)| error.is_nan()) {
            estimate.errors.clone_from(&first_sight.errors);
        }
        Ok(Estimate { free_parameters: first_sight.free_parameters, ..estimate })
    }

    /// The numbers of `first_sight`, changed where this likelihood could not start from them.
    fn start(
        &self,
        first_sight: &Estimate,
        ranges: &[Range],
        build: fn(&[f64]) -> Result<Distribution>,
    ) -> Result<Vec<f64>> {
        let mut start = numbers_of(&first_sight.distribution.params());
        // The time left can be shorter than any whole length, so it says nothing of a minimum.
        if let Some(minimum) = ranges.iter().position(|range| matches!(range, Range::Minimum)) {
            let least = self.counted.iter().find(|(length, _)| !length.was_running && !length.is_censored);
            ensure!(least.is_some(), "no length was seen from its start to its end, so the minimum is not known");
            start[minimum] = least.map_or(start[minimum], |(length, _)| length.value);
        }
        // Only a power-law tail has no mean. Its shape comes first, and one of these two gives it a mean.
        for shape in [0.5, 2.0] {
            if self.has_unseen_starts() && !build(&start)?.mean().is_finite() {
                start[0] = shape;
            }
        }
        Ok(start)
    }
}
