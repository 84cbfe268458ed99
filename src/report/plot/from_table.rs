//! Any two columns of a table against each other.

use std::collections::HashMap;

use super::{Axis, Figure, Mark, Point, Role, Series, Styling};
use crate::context::{Result, ensure};
use crate::data::{self, Column, Table, Unit, Vector};
use crate::stats::describe;

const MOST_SERIES: usize = 500;

#[derive(Debug)]
pub struct TablePlot {
    pub x: String,
    pub y: Vec<String>,
    pub by: Option<String>,
    /// The columns of the low and high ends of an interval.
    pub band: Option<[String; 2]>,
    pub mark: Option<Mark>,
    pub has_diagonal: bool,
}

pub fn plot_table(table: &Table, plot: &TablePlot, styling: &Styling) -> Result<Figure> {
    ensure!(!plot.y.is_empty(), "`y` must name at least one column");
    ensure!(plot.band.is_none() || plot.y.len() == 1, "`low` and `high` go with a single `y`");
    let (xs, x_axis) = positions(table, &plot.x)?;
    let mark = plot.mark.unwrap_or(if x_axis.categories.is_empty() { Mark::Line } else { Mark::Bars });
    let band = plot
        .band
        .as_ref()
        .map(|[low, high]| Ok::<_, crate::context::Error>([table.numbers(low)?, table.numbers(high)?]))
        .transpose()?;
    let by = plot.by.as_ref().map(|name| table.column(name)).transpose()?;
    let mut groups = table.groups(plot.by.as_slice())?;
    data::check_size((groups.len() * plot.y.len()) as f64, MOST_SERIES, "series")?;
    groups.iter_mut().for_each(|rows| rows.sort_by(|&a, &b| xs[a].total_cmp(&xs[b])));

    let repeats_x = groups.iter().any(|rows| rows.windows(2).any(|pair| xs[pair[0]] == xs[pair[1]]));
    ensure!(
        mark != Mark::Bars || !repeats_x,
        "several rows share a value of `{}`, so their bars would hide each other; sum them with `group_by`, or use \
         `kind: \"points\"`",
        plot.x
    );

    let mut series = Vec::new();
    for column in &plot.y {
        let ys = table.numbers(column)?;
        for rows in &groups {
            let names: Vec<String> = (plot.y.len() > 1)
                .then(|| column.clone())
                .into_iter()
                .chain(by.map(|by| by.get(rows[0]).brief()))
                .collect();
            let point = |&row: &usize| Point {
                x: xs[row],
                y: ys[row],
                band: band.as_ref().map(|[low, high]| [low[row], high[row]]),
            };
            let name = (!names.is_empty()).then(|| names.join(", "));
            series.push(Series {
                name,
                mark,
                role: Role::Group(series.len()),
                points: rows.iter().map(point).collect(),
            });
        }
    }
    let first = table.numbers(&plot.y[0])?;
    let same_unit = plot.y.iter().all(|name| table.numbers(name).is_ok_and(|ys| ys.unit == first.unit));
    let mut y_axis = Axis::new(&plot.y.join(", "), if same_unit { first.unit } else { Unit::Plain });
    if matches!(mark, Mark::Bars | Mark::Area) || matches!(y_axis.unit, Unit::Count | Unit::PerSecond) {
        y_axis.includes.push(0.0);
    }
    if plot.has_diagonal {
        ensure!(x_axis.categories.is_empty(), "`diagonal` goes with an `x` of numbers");
        // Through every x, so that it is also right where only one axis is logarithmic.
        let along = describe::sorted(&Vec::from_iter(xs.iter().copied().filter(|x| x.is_finite())));
        series.insert(0, Series::guide(along.into_iter().map(|x| (x, x))));
    }
    Ok(Figure::new(x_axis, y_axis, series, styling))
}

/// Numbers stand where they are; names stand side by side in order of first appearance.
fn positions(table: &Table, name: &str) -> Result<(Vector, Axis)> {
    let column = table.column(name)?;
    if let Column::Numbers(xs) = column {
        return Ok((xs.clone(), Axis::new(name, xs.unit)));
    }
    let mut axis = Axis::new(name, Unit::Plain);
    let mut known = HashMap::new();
    let position = |name: String| {
        *known.entry(name).or_insert_with_key(|name| {
            axis.categories.push(name.clone());
            axis.categories.len() as f64 - 1.0
        })
    };
    Ok((column.cells().map(|cell| cell.brief()).map(position).collect(), axis))
}
