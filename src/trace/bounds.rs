//! `from` and `to` are seconds, which is easily forgotten where the rows count in days.

use crate::data::readable;

/// The bounds that were given as bare numbers, and the name and seconds of the rows' unit.
#[derive(Debug, Clone, Copy, Default)]
pub struct BareBounds {
    pub from: Option<f64>,
    pub to: Option<f64>,
    pub unit: Option<(&'static str, f64)>,
}

impl BareBounds {
    /// What to write instead, if a bound fits rows from `first` to `last` in their unit but not in seconds.
    pub fn advice(&self, first: f64, last: f64) -> Option<String> {
        let (unit, seconds) = self.unit.filter(|(_, seconds)| *seconds != 1.0)?;
        let span = last - first;
        let is_near_rows = |time: f64| (first - span..=last + span).contains(&time);
        // Any small number of seconds is near rows that count from 0, but would cut next to nothing off them.
        let is_idle = |bound: f64| !is_near_rows(bound) || (seconds > 1.0 && bound.abs() < span / 20.0);
        let seems_in_unit = |bound: f64| bound != 0.0 && is_idle(bound) && is_near_rows(bound * seconds);
        let spelt = |(name, bound): (&str, Option<f64>)| {
            bound
                .filter(|&bound| seems_in_unit(bound))
                .map(|bound| format!("`{name}: \"{}{unit}\"`", readable::exact(bound)))
        };
        let bounds: Vec<String> = [("from", self.from), ("to", self.to)].into_iter().filter_map(spelt).collect();
        let advice = "a bare number in `from` or `to` is seconds, whatever the rows' unit; to use that unit, write";
        (!bounds.is_empty()).then(|| format!("{advice} {}", bounds.join(" and ")))
    }
}
