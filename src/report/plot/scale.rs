//! An axis laid over its data. Plotters sees only positions from 0 to 1, since it hangs on empty,
//! infinite and very narrow ranges.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};

use super::{Axis, ticks};
use crate::data::{Unit, readable};

#[derive(Debug, Clone)]
pub(super) struct Scale {
    log: bool,
    /// The ends, as logarithms on a log axis.
    low: f64,
    high: f64,
    /// Positions and their labels.
    pub ticks: Vec<(f64, String)>,
    pub title: String,
}

impl Scale {
    /// `room` is how many ticks fit. `padded` leaves a margin beyond the data.
    pub fn new(axis: &Axis, values: impl Iterator<Item = f64>, room: usize, padded: bool) -> Self {
        const LARGEST: f64 = 1e300;
        let mut scale = Self { log: axis.log, low: 0.0, high: 1.0, ticks: Vec::new(), title: axis.label.clone() };
        if !axis.categories.is_empty() {
            (scale.low, scale.high) = (-0.5, axis.categories.len() as f64 - 0.5);
            let named = axis.categories.iter().enumerate().step_by(axis.categories.len().div_ceil(room));
            scale.ticks = named.map(|(index, name)| (scale.position(index as f64), name.clone())).collect();
            return scale;
        }

        let shown = values.chain(axis.includes.iter().copied()).filter(|&value| axis.can_show(value));
        let (least, most) =
            shown.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), x| (least.min(x), most.max(x)));
        let smallest = if axis.log { 1.0 / LARGEST } else { -LARGEST };
        if least <= most {
            (scale.low, scale.high) =
                (scale.transformed(least.clamp(smallest, LARGEST)), scale.transformed(most.clamp(smallest, LARGEST)));
        }
        let size = scale.low.abs().max(scale.high.abs());
        if scale.high - scale.low <= (1e-12 * size).max(1.0 / LARGEST) {
            let margin = match axis.unit {
                _ if axis.log => 0.5,
                Unit::Date => crate::data::HOUR.max(1e-9 * size),
                _ if size < 1e3 / LARGEST => 1.0,
                _ => 0.1 * size,
            };
            (scale.low, scale.high) = (if least == 0.0 { 0.0 } else { scale.low - margin }, scale.high + margin);
        } else if padded {
            let margin = |end: f64| if axis.includes.contains(&end) { 0.0 } else { 0.04 * (scale.high - scale.low) };
            (scale.low, scale.high) = (scale.low - margin(least), scale.high + margin(most));
        }
        scale.label(axis, room);
        scale
    }

    fn label(&mut self, axis: &Axis, room: usize) {
        let [low, high] =
            [self.low, self.high].map(|end| if self.log { 10_f64.powf(end.clamp(-307.0, 307.0)) } else { end });
        let own_units = match axis.unit {
            Unit::Date => ticks::dates(low, high, room).map(|ticks| (ticks, Some("UTC"))),
            Unit::Seconds if self.log => ticks::durations(low, high, room).map(|ticks| (ticks, None)),
            _ => None,
        };
        let (ticks, unit) = own_units.unwrap_or_else(|| {
            let scale = readable::Scale::of(axis.unit, low.abs().max(high.abs()) / 2.0);
            let (size, suffix) =
                if axis.unit == Unit::Share { (0.01, "%") } else { (scale.map_or(1.0, |scale| scale.size), "") };
            let (low, high) = (low / size, high / size);
            let decades = if self.log { ticks::decades(low, high, room) } else { None };
            let numbers = decades.unwrap_or_else(|| ticks::even(low, high, room, axis.unit.is_whole()));
            (
                numbers.into_iter().map(|(value, label)| (value * size, label + suffix)).collect(),
                scale.map(|scale| scale.name),
            )
        });
        let placed = ticks.into_iter().map(|(value, label)| (self.position(value), label));
        self.ticks = placed.filter(|(position, _)| (-1e-9..=1.0 + 1e-9).contains(position)).collect();
        let notes: Vec<&str> = unit.into_iter().chain(self.log.then_some("log scale")).collect();
        if !notes.is_empty() {
            self.title = format!("{} ({})", self.title, notes.join(", "));
        }
    }

    fn transformed(&self, value: f64) -> f64 {
        if self.log { value.log10() } else { value }
    }

    /// From 0 to 1 on the axis, and not finite for a value that it cannot show.
    pub fn position(&self, value: f64) -> f64 {
        (self.transformed(value) - self.low) / (self.high - self.low)
    }

    /// Where bars and areas stand.
    pub fn baseline(&self) -> f64 {
        if self.log { 0.0 } else { self.position(0.0).clamp(0.0, 1.0) }
    }

    pub fn label_at(&self, position: f64) -> String {
        self.ticks.iter().find(|(tick, _)| *tick == position).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (start, end): (i32, i32)) -> i32 {
        start + (f64::from(end - start) * position.clamp(0.0, 1.0)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().map(|(position, _)| *position).filter(|_| !hint.weight().allow_light_points()).collect()
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}
