//! Box plots, as Tukey drew them.

use super::{Axis, Figure, Mark, Point, Role, Series, Styling};
use crate::context::{Result, ensure};
use crate::data::{self, Table, Unit};
use crate::stats::describe;

const MOST_BOXES: usize = 100;
const HALF_WIDTH: f64 = 0.28;

/// A box for each value of the column `x`, in sorted order. Missing values of `y` are left out.
pub fn plot_box(table: &Table, x: &str, y: &str, styling: &Styling) -> Result<Figure> {
    let (labels, values) = (table.column(x)?, table.numbers(y)?);
    let mut groups = table.groups(&[x.into()])?;
    data::check_size(groups.len() as f64, MOST_BOXES, "boxes")?;
    ensure!(values.iter().any(|value| value.is_finite()), TooLittleData, "column `{y}` has no values to draw");
    groups.sort_by(|a, b| labels.compare(a[0], b[0], false));

    let mut series = Vec::new();
    for (place, rows) in groups.iter().enumerate() {
        let known: Vec<f64> = rows.iter().map(|&row| values[row]).filter(|value| value.is_finite()).collect();
        if !known.is_empty() {
            series.extend(one_box(place as f64, &describe::sorted(&known)));
        }
    }
    let categories = groups.iter().map(|rows| labels.get(rows[0]).brief()).collect();
    Ok(Figure::new(Axis { categories, ..Axis::new(x, Unit::Plain) }, Axis::new(y, values.unit), series, styling))
}

fn one_box(x: f64, sorted: &[f64]) -> Vec<Series> {
    let [low, median, high] = [0.25, 0.5, 0.75].map(|p| describe::quantile_of_sorted(sorted, p));
    let reach = 1.5 * (high - low);
    let (inside, outside): (Vec<f64>, Vec<f64>) =
        sorted.iter().partition(|value| (low - reach..=high + reach).contains(*value));
    let (left, right) = (x - HALF_WIDTH, x + HALF_WIDTH);
    let drawn = |mark, role, path: &[(f64, f64)]| {
        let points = path.iter().map(|&(x, y)| Point { x, y, band: None }).collect();
        Series { name: None, mark, role, points }
    };
    vec![
        drawn(Mark::Line, Role::Group(0), &[(left, low), (right, low), (right, high), (left, high), (left, low)]),
        drawn(Mark::Line, Role::Group(0), &[(x, describe::min(&inside).min(low)), (x, low)]),
        drawn(Mark::Line, Role::Group(0), &[(x, high), (x, describe::max(&inside).max(high))]),
        drawn(Mark::Line, Role::Observed, &[(left, median), (right, median)]),
        drawn(Mark::Points, Role::Group(0), &Vec::from_iter(outside.iter().map(|&y| (x, y)))),
    ]
}
