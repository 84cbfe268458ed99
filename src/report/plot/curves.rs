//! Estimated curves with their confidence bands.

use super::{Axis, Figure, Mark, Point, Role, Series, Styling};
use crate::context::{Result, bail, ensure};
use crate::stats::curve::{Curve, Estimate, Kind};

/// Each curve may have a name for the legend.
pub fn plot_curves(curves: &[(Option<String>, Curve)], styling: &Styling) -> Result<Figure> {
    let Some((_, first)) = curves.first() else { bail!("there is no curve to draw") };
    ensure!(curves.iter().all(|(_, curve)| curve.kind == first.kind), "the curves of one figure must be of one kind");
    let mut x = Axis::new(&first.time_name, first.time_unit);
    let mut y = Axis { includes: vec![0.0], ..Axis::new(first.kind.name(), first.kind.unit()) };
    y.includes.extend((first.kind == Kind::Survival).then_some(1.0));
    (x.log, y.log) = (styling.log_x == Some(true), styling.log_y == Some(true));

    let series = |(index, (name, curve)): (usize, &(Option<String>, Curve))| {
        let [start, end] = [0.0, curve.end].map(|time| curve.at(time));
        let point = |step: &Estimate| Point { x: step.time, y: step.value, band: Some(curve.band(step)) };
        let points = [&start].into_iter().chain(curve.steps()).chain([&end]).map(point);
        let points = points.filter(|point| x.can_show(point.x) && y.can_show(point.y)).collect();
        Series { name: name.clone(), mark: Mark::Step, role: Role::Group(index), points }
    };
    let series = curves.iter().enumerate().map(series).collect();
    Ok(Figure::new(x, y, series, styling))
}
