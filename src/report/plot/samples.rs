//! Ready-made plots of a sample against fitted laws.

use super::{Axis, Figure, Mark, Point, Role, Series, Styling};
use crate::context::Result;
use crate::data::{Durations, Unit};
use crate::stats::fit::FITTERS;
use crate::stats::{DEFAULT_LEVEL, KaplanMeier, Law};

/// A law to draw over the data.
#[derive(Debug, Clone)]
pub struct Overlay {
    pub name: String,
    pub law: Law,
}

/// A family keeps its colour from figure to figure, unless two laws share one.
fn colours(overlays: &[Overlay]) -> Vec<usize> {
    let usual = |overlay: &Overlay| FITTERS.iter().position(|fitter| fitter.name == overlay.law.name());
    let by_family: Option<Vec<usize>> = overlays.iter().map(usual).collect();
    let is_distinct =
        |colours: &Vec<usize>| (1..colours.len()).all(|index| !colours[..index].contains(&colours[index]));
    by_family.filter(is_distinct).unwrap_or_else(|| (0..overlays.len()).collect())
}

/// The x axis for a sample of lengths, and the stretch of it that the sample covers.
struct Lengths {
    axis: Axis,
    from: f64,
    to: f64,
}

impl Lengths {
    /// Logarithmic by default when the values are skewed enough to crowd against zero.
    fn of(durations: &Durations, styling: &Styling) -> Self {
        const SKEWED: f64 = 20.0;
        let values = durations.values();
        let mut positive: Vec<f64> = values.iter().copied().filter(|&x| x > 0.0).collect();
        let (least, to) = (crate::stats::describe::min(values), crate::stats::describe::max(values));
        let middle = positive.len() / 2;
        let is_skewed =
            least >= 0.0 && middle > 0 && to > SKEWED * *positive.select_nth_unstable_by(middle, f64::total_cmp).1;
        let log = styling.log_x.unwrap_or(is_skewed);
        let from = if log { crate::stats::describe::min(&positive) / 1.5 } else { least.min(0.0) };
        let label = if durations.unit() == Unit::Seconds { "length" } else { "value" };
        Self { axis: Axis { log, includes: vec![from, to], ..Axis::new(label, durations.unit()) }, from, to }
    }

    fn curves(&self, overlays: &[Overlay], height: impl Fn(&Law, f64) -> f64) -> Vec<Series> {
        const POINTS: u32 = 400;
        let at = |share: f64| {
            if self.axis.log {
                (self.from.ln() * (1.0 - share) + self.to.ln() * share).exp()
            } else {
                self.from * (1.0 - share) + self.to * share
            }
        };
        let colours = colours(overlays);
        let curve = |(index, overlay): (usize, &Overlay)| {
            let xs = (0..=POINTS).map(|step| at(f64::from(step) / f64::from(POINTS)));
            let points = xs.map(|x| Point { x, y: height(&overlay.law, x), band: None }).collect();
            Series { name: Some(overlay.name.clone()), mark: Mark::Line, role: Role::Model(colours[index]), points }
        };
        overlays.iter().enumerate().map(curve).collect()
    }
}

/// The Kaplan-Meier curve with its 95% band.
pub fn plot_survival(durations: &Durations, overlays: &[Overlay], styling: &Styling) -> Result<Figure> {
    let curve = KaplanMeier::new(durations, DEFAULT_LEVEL)?;
    let lengths = Lengths::of(durations, styling);
    let steps = curve.steps().iter().filter(|step| step.time > lengths.from);
    let at = |x: f64| Point { x, y: curve.sf(x), band: Some(curve.ci(x)) };
    let points = steps.map(|step| Point { x: step.time, y: step.survival, band: Some(curve.band(step)) });
    let mut points: Vec<Point> = [at(lengths.from)].into_iter().chain(points).chain([at(lengths.to)]).collect();

    let log_y = styling.log_y.unwrap_or(false);
    if let Some(last_above_zero) = points.iter().rposition(|point| point.y > 0.0).filter(|_| log_y) {
        // The last drop, to zero, has no place on a log axis: the curve ends where it happens.
        points.truncate(last_above_zero + 1);
        points.push(Point { x: lengths.to, ..points[last_above_zero] });
    }
    let observed = Series {
        name: Some("observed (Kaplan-Meier, 95% band)".into()),
        mark: Mark::Step,
        role: Role::Observed,
        points,
    };
    let series = [observed].into_iter().chain(lengths.curves(overlays, Law::sf)).collect();
    let y = Axis { includes: vec![0.0, 1.0], ..Axis::new("share that last longer", Unit::Share) };
    Ok(Figure::new(lengths.axis, y, series, styling))
}
