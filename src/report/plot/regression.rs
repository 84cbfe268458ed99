//! Plots of a regression of lifetimes: its effects, the survival that it predicts, and its residuals.

use super::samples::{Lengths, shares};
use super::{Axis, Figure, Mark, Point, Role, Series, Styling};
use crate::context::{Result, ensure, error, warn, words};
use crate::data::{Durations, Unit, Value, readable};
use crate::stats::describe;
use crate::stats::hypothesis::student_critical;
use crate::stats::regression::Regression;

/// A row for each term, with its ratio and confidence interval.
pub fn plot_forest(fit: &Regression, columns: Option<&[String]>, styling: &Styling) -> Result<Figure> {
    const MOST_ROWS: usize = 50;
    let effects = fit.effects(columns)?;
    ensure!(!effects.is_empty(), TooLittleData, "there is no term to draw");
    let (names, coefficients, p_values) =
        (effects.column("term")?, effects.numbers("coef")?, effects.numbers("p_value")?);
    let (lows, highs) = (effects.numbers("low")?, effects.numbers("high")?);
    let mut rows = Vec::from_iter(0..effects.len());
    if rows.len() > MOST_ROWS {
        warn(format!("the figure has the {MOST_ROWS} terms of {} with the smallest p-values", rows.len()));
        rows.sort_by(|&a, &b| p_values[a].abs().total_cmp(&p_values[b].abs()));
        rows.truncate(MOST_ROWS);
        rows.sort_unstable();
    }
    rows.reverse();

    let point = |(place, &row): (usize, &usize)| Point {
        x: coefficients[row].exp(),
        y: place as f64,
        band: Some([lows[row], highs[row]]),
    };
    let points = rows.iter().enumerate().map(point).collect();
    let no_effect = Series::guide([(1.0, -0.5), (1.0, rows.len() as f64 - 0.5)]);
    let ratio = if fit.as_cox().is_ok() { "hazard ratio" } else { "time ratio" };
    let label = format!("{ratio} and its {} confidence interval", percent(fit.level()));
    let x = Axis { log: true, includes: vec![0.95, 1.05], ..Axis::new(&label, Unit::Plain) };
    let y =
        Axis { categories: rows.iter().map(|&row| names.get(row).brief()).collect(), ..Axis::new("term", Unit::Plain) };
    let estimates = Series { name: None, mark: Mark::Points, role: Role::Group(0), points };
    Ok(Figure::new(x, y, vec![no_effect, estimates], styling))
}

fn percent(level: f64) -> String {
    format!("{}%", readable::significant(100.0 * level, 5))
}

fn time_axis(fit: &Regression, styling: &Styling) -> Result<Lengths> {
    let (name, times) = fit.times();
    let mut lengths = Lengths::of(&Durations::uncensored(times.clone())?, styling);
    lengths.axis.label = name.into();
    Ok(lengths)
}

pub fn plot_adjusted_survival(fit: &Regression, column: &str, values: &[Value], styling: &Styling) -> Result<Figure> {
    let lengths = time_axis(fit, styling)?;
    let times: Vec<f64> = lengths.grid().collect();
    let curve = |(index, (value, survival)): (usize, (&Value, Vec<f64>))| Series {
        name: Some(format!("{column}={}", value.brief())),
        mark: Mark::Line,
        role: Role::Group(index),
        points: times.iter().zip(survival).map(|(&x, y)| Point { x, y, band: None }).collect(),
    };
    let series = values.iter().zip(fit.adjusted_survival(column, values, &times)?).enumerate().map(curve).collect();
    Ok(Figure::new(lengths.axis, shares("adjusted survival"), series, styling))
}

/// Scaled Schoenfeld residuals over time, and their means in stretches of equally many failures.
pub fn plot_residuals(fit: &Regression, term: &str, styling: &Styling) -> Result<Figure> {
    const FEWEST_IN_A_STRETCH: usize = 20;
    let (table, effects) = (fit.as_cox()?.scaled_residuals()?, fit.effects(None)?);
    let terms = || table.names().skip(1);
    let place = terms().position(|name| name == term);
    let coefficient =
        effects.numbers("coef")?[place.ok_or_else(|| error!("{}", words::unknown("term", term, terms())))?];
    let (times, residuals, lengths) = (table.numbers(fit.times().0)?, table.numbers(term)?, time_axis(fit, styling)?);

    let (count, mut means) = (times.len(), Vec::new());
    let stretches = (count / FEWEST_IN_A_STRETCH).clamp(1, 10);
    for [first, end] in (0..stretches).map(|stretch| [stretch, stretch + 1].map(|edge| edge * count / stretches)) {
        let (y, n) = (describe::mean(&residuals[first..end]), (end - first) as f64);
        let se = (describe::variance(&residuals[first..end]) / n).sqrt();
        let reach = if n > 1.0 { student_critical(fit.level(), n - 1.0)? * se } else { f64::NAN };
        means.push(Point { x: times[first].max(lengths.from), y, band: Some([y - reach, y + reach]) });
    }
    means.extend(means.last().map(|&last| Point { x: times[count - 1].max(lengths.from), ..last }));

    let points = times.iter().zip(residuals.iter()).map(|(&x, &y)| Point { x, y, band: None });
    let points = points.filter(|point| point.x >= lengths.from).collect();
    let fitted = Series::guide([lengths.from, lengths.to].map(|x| (x, coefficient)));
    let means_name = format!("mean, with a {} band", percent(fit.level()));
    let series = vec![
        Series { name: Some("failures".into()), mark: Mark::Points, role: Role::Group(5), points },
        Series { name: Some("fitted coefficient".into()), role: Role::Model(1), ..fitted },
        Series { name: Some(means_name), mark: Mark::Step, role: Role::Observed, points: means },
    ];
    Ok(Figure::new(lengths.axis, Axis::new(&format!("coefficient of {term}"), Unit::Plain), series, styling))
}
