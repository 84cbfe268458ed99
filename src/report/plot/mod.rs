//! Figures: what to draw, kept apart from how and in which format.

mod agreement;
mod arrangement;
mod binned;
mod boxes;
#[cfg(feature = "figure-export")]
mod conversion;
mod correlation;
mod curves;
mod dendrogram;
mod draw;
mod export;
mod from_table;
mod geometry;
mod marks;
mod regression;
mod samples;
mod scale;
mod spells;
mod terminal;
mod ticks;
mod timeline;
mod usage;

use std::sync::Arc;

pub use agreement::{plot_pp, plot_qq};
pub use binned::{plot_hazard, plot_histogram};
pub use boxes::plot_box;
pub use correlation::plot_acf;
pub use curves::plot_curves;
pub use dendrogram::plot_dendrogram;
pub use from_table::{TablePlot, plot_table};
pub use regression::{plot_adjusted_survival, plot_forest, plot_residuals};
pub use samples::{Overlay, plot_cdf, plot_mass_count, plot_survival};
pub use spells::plot_spells;
pub use timeline::plot_timeline;
pub use usage::plot_usage;

use crate::context::{warn, words};
use crate::data::{Column, Object, Record, Table, Unit, Value};

/// What a user can change on any figure.
#[derive(Debug, Clone, Default)]
pub struct Styling {
    pub title: Option<String>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    pub log_x: Option<bool>,
    pub log_y: Option<bool>,
}

#[derive(Debug, Clone, Default)]
struct Axis {
    label: String,
    unit: Unit,
    log: bool,
    /// Names for the positions 0, 1, 2 and so on.
    categories: Vec<String>,
    /// Values that the axis must reach, whatever the data.
    includes: Vec<f64>,
}

impl Axis {
    fn new(label: &str, unit: Unit) -> Self {
        Self { label: label.into(), unit, ..Self::default() }
    }

    fn styled(self, label: &Option<String>, log: Option<bool>) -> Self {
        Self {
            label: label.clone().unwrap_or(self.label),
            log: log.unwrap_or(self.log) && self.categories.is_empty(),
            ..self
        }
    }

    fn can_show(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || !self.log)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Line,
    /// Each value holds until the next x.
    Step,
    /// Steps, filled down to the axis.
    Area,
    Points,
    Bars,
}

impl Mark {
    pub const NAMES: [(&'static str, Self); 5] = [
        ("line", Self::Line),
        ("step", Self::Step),
        ("area", Self::Area),
        ("points", Self::Points),
        ("bars", Self::Bars),
    ];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    /// One of several sets of data, each in its own colour.
    Group(usize),
    /// The one set of data that models are compared with.
    Observed,
    /// A curve that may run off the figure instead of stretching it.
    Model(usize),
    /// A line to judge the data by, which does not stretch the figure either.
    Guide,
}

impl Role {
    fn is_data(self) -> bool {
        matches!(self, Self::Group(_) | Self::Observed)
    }
}

#[derive(Debug, Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
    /// The low and high ends of an interval around `y`, or around `x` in a figure of rows.
    band: Option<[f64; 2]>,
}

#[derive(Debug, Clone)]
struct Series {
    name: Option<String>,
    mark: Mark,
    role: Role,
    points: Vec<Point>,
}

impl Series {
    fn guide(path: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = path.into_iter().map(|(x, y)| Point { x, y, band: None }).collect();
        Self { name: None, mark: Mark::Line, role: Role::Guide, points }
    }
}

#[derive(Debug)]
struct Content {
    title: Option<String>,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
    strips: Vec<timeline::Strip>,
}

impl Content {
    /// Whether the y axis is a list of names, each with a row of its own.
    fn has_rows(&self) -> bool {
        !self.y.categories.is_empty()
    }
}

/// A plot, ready to be drawn.
#[derive(Debug, Clone)]
pub struct Figure(Arc<Content>);

impl Figure {
    /// Warns of the points that these axes cannot show; plotters would draw them at the edge.
    fn new(x: Axis, y: Axis, series: Vec<Series>, styling: &Styling) -> Self {
        let (x, y) = (x.styled(&styling.x_label, styling.log_x), y.styled(&styling.y_label, styling.log_y));
        let points = || series.iter().filter(|series| series.role.is_data()).flat_map(|series| &series.points);
        let hidden = points().filter(|point| !x.can_show(point.x) || !y.can_show(point.y)).count();
        if hidden > 0 {
            let why = if x.log || y.log {
                "missing, infinite, or not above zero on a log axis"
            } else {
                "missing or infinite"
            };
            warn(format!("the figure leaves out {} of {} ({why})", words::count(hidden, "point"), points().count()));
        } else if points().next().is_none() {
            warn("the figure has no points");
        }
        Self(Arc::new(Content { title: styling.title.clone(), x, y, series, strips: Vec::new() }))
    }

    /// Its title, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.0.title.as_deref()
    }
}

impl Object for Figure {
    fn describe(&self) -> String {
        let Content { title, x, y, .. } = &*self.0;
        format!("figure: {}", title.clone().unwrap_or_else(|| format!("{} against {}", y.label, x.label)))
    }

    fn contents(&self) -> Value {
        let Content { title, x, y, series, .. } = &*self.0;
        let describe = |series: &Series| {
            let column = |read: fn(&Point) -> f64, unit| Column::numbers(series.points.iter().map(read), unit);
            let points = Table::of([("x", column(|point| point.x, x.unit)), ("y", column(|point| point.y, y.unit))]);
            Record::new().with("name", series.name.clone()).with("points", points).into()
        };
        let series: Vec<Value> = series.iter().map(describe).collect();
        Record::new()
            .with("title", title.clone())
            .with("x", x.label.as_str())
            .with("y", y.label.as_str())
            .with("series", series)
            .into()
    }
}
