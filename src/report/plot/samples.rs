//! Ready-made plots of a sample against fitted distributions.

use super::ink::PALETTE;
use super::{Axis, Figure, Mark, Point, Role, Series, Styling};
use crate::context::Result;
use crate::data::{Durations, Unit, Vector};
use crate::stats::{DEFAULT_LEVEL, Distribution, KaplanMeier, describe, families, mass_count};

/// A distribution to draw over the data.
#[derive(Debug, Clone)]
pub struct Overlay {
    pub name: String,
    pub distribution: Distribution,
}

/// A family keeps its colour from figure to figure, unless two distributions share one.
pub(super) fn colours(overlays: &[Overlay]) -> Vec<usize> {
    let usual = |overlay: &Overlay| families::fitters().position(|fitter| fitter.name == overlay.distribution.name());
    let by_family: Option<Vec<usize>> = overlays.iter().map(|overlay| Some(usual(overlay)? % PALETTE.len())).collect();
    let is_distinct =
        |colours: &Vec<usize>| (1..colours.len()).all(|index| !colours[..index].contains(&colours[index]));
    by_family.filter(is_distinct).unwrap_or_else(|| (0..overlays.len()).collect())
}

/// The x axis for a sample of lengths, and the stretch of it that the sample covers.
pub(super) struct Lengths {
    pub axis: Axis,
    pub from: f64,
    pub to: f64,
}

impl Lengths {
    /// Logarithmic by default when the values are skewed enough to crowd against zero.
    pub fn of(durations: &Durations, styling: &Styling) -> Self {
        const SKEWED: f64 = 20.0;
        let values = durations.values();
        let positive: Vec<f64> = values.iter().copied().filter(|&x| x > 0.0).collect();
        let (least, to) = (describe::min(values), describe::max(values));
        let positive = describe::into_sorted(positive);
        let smallest_at = |share: f64| positive.get((share * positive.len() as f64) as usize).copied().unwrap_or(to);
        let is_skewed = least >= 0.0 && to > SKEWED * smallest_at(0.5);
        let log = styling.log_x.unwrap_or(is_skewed) && to > 0.0;
        // Zero is a natural start only for values that come near it.
        let from = match least {
            // A few values many decades below the rest would take most of the axis.
            _ if log => smallest_at(0.0).max(smallest_at(0.001) / 30.0) / 1.5,
            _ if least >= 0.0 && (least <= to / 2.0 || least == to) => 0.0,
            _ => least - 0.02 * (to - least),
        };
        let label = if durations.unit() == Unit::Seconds { "length" } else { "value" };
        Self { axis: Axis { log, includes: vec![from, to], ..Axis::new(label, durations.unit()) }, from, to }
    }

    /// The value that lies this share of the way along the axis.
    pub fn at(&self, share: f64) -> f64 {
        let between = |from: f64, to: f64| from * (1.0 - share) + to * share;
        if self.axis.log { between(self.from.ln(), self.to.ln()).exp() } else { between(self.from, self.to) }
    }

    pub fn grid(&self) -> impl Iterator<Item = f64> {
        const POINTS: u32 = 400;
        (0..=POINTS).map(|step| self.at(f64::from(step) / f64::from(POINTS)))
    }

    pub fn curves(&self, overlays: &[Overlay], height: impl Fn(&Distribution, f64) -> f64) -> Vec<Series> {
        let curve = |(overlay, colour): (&Overlay, usize)| {
            let points = self.grid().map(|x| Point { x, y: height(&overlay.distribution, x), band: None }).collect();
            Series { name: Some(overlay.name.clone()), mark: Mark::Line, role: Role::Model(colour), points }
        };
        overlays.iter().zip(colours(overlays)).map(curve).collect()
    }

    /// The Kaplan-Meier curve with its 95% band, from one end of the axis to the other.
    fn survival(&self, durations: &Durations) -> Result<Series> {
        let curve = KaplanMeier::new(durations, DEFAULT_LEVEL)?;
        curve.warn_of_late_entry();
        let steps = curve.steps().iter().filter(|step| step.time >= self.from);
        let at = |x: f64, time: f64| Point { x, y: curve.sf(time), band: Some(curve.ci(time)) };
        let points = steps.map(|step| Point { x: step.time, y: step.survival, band: Some(curve.band(step)) });
        let points =
            [at(self.from, self.from.next_down())].into_iter().chain(points).chain([at(self.to, self.to)]).collect();
        Ok(Series {
            name: Some("observed (Kaplan-Meier, 95% band)".into()),
            mark: Mark::Step,
            role: Role::Observed,
            points,
        })
    }
}

pub(super) fn shares(label: &str) -> Axis {
    Axis { includes: vec![0.0, 1.0], ..Axis::new(label, Unit::Share) }
}

pub fn plot_survival(durations: &Durations, overlays: &[Overlay], styling: &Styling) -> Result<Figure> {
    let lengths = Lengths::of(durations, styling);
    let mut observed = lengths.survival(durations)?;
    let points = &mut observed.points;
    if let Some(last_above_zero) =
        points.iter().rposition(|point| point.y > 0.0).filter(|_| styling.log_y == Some(true))
    {
        // The last drop, to zero, has no place on a log axis: the curve ends where it happens.
        points.truncate(last_above_zero + 1);
        points.push(Point { x: lengths.to, ..points[last_above_zero] });
    }
    let series = [observed].into_iter().chain(lengths.curves(overlays, Distribution::sf)).collect();
    Ok(Figure::new(lengths.axis, shares("share that last longer"), series, styling))
}

pub fn plot_cdf(durations: &Durations, overlays: &[Overlay], styling: &Styling) -> Result<Figure> {
    let lengths = Lengths::of(durations, styling);
    let mut observed = lengths.survival(durations)?;
    for point in &mut observed.points {
        (point.y, point.band) = (1.0 - point.y, point.band.map(|[low, high]| [1.0 - high, 1.0 - low]));
    }
    observed.points.retain(|point| point.y > 0.0 || styling.log_y != Some(true));
    let series = [observed].into_iter().chain(lengths.curves(overlays, Distribution::cdf)).collect();
    Ok(Figure::new(lengths.axis, shares("share at or below"), series, styling))
}

pub fn plot_mass_count(xs: &Vector, styling: &Styling) -> Result<Figure> {
    let curves = mass_count::curves(xs)?;
    let Lengths { axis, from, .. } = Lengths::of(&Durations::uncensored(xs.clone())?, styling);
    let values = curves.numbers("value")?;
    let mut series = Vec::new();
    for (column, name) in [("count", "of the values (count)"), ("mass", "of their total (mass)")] {
        let shares = curves.numbers(column)?;
        let points =
            values.iter().zip(shares.iter()).filter(|(x, _)| **x >= from).map(|(&x, &y)| Point { x, y, band: None });
        series.push(Series {
            name: Some(name.into()),
            mark: Mark::Step,
            role: Role::Group(series.len()),
            points: points.collect(),
        });
    }
    Ok(Figure::new(axis, shares("share at or below"), series, styling))
}
