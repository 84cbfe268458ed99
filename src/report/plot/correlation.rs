use super::{Axis, Figure, Mark, Point, Role, Series, Styling};
use crate::context::{Result, ensure};
use crate::data::Unit;
use crate::stats::special::normal_critical;
use crate::stats::{DEFAULT_LEVEL, series};

/// The autocorrelation from lag 1 on, between the bounds that hold 95% of those of independent values.
pub fn plot_acf(xs: &[f64], lags: usize, styling: &Styling) -> Result<Figure> {
    const MOST_BARS: usize = 100;
    let correlations = series::acf(xs, lags)?;
    ensure!(lags > 0, "`lags` must be at least 1");
    let points =
        correlations.iter().enumerate().skip(1).map(|(lag, &y)| Point { x: lag as f64, y, band: None }).collect();
    let mark = if lags <= MOST_BARS && styling.log_x != Some(true) { Mark::Bars } else { Mark::Line };
    let bound = normal_critical(DEFAULT_LEVEL) / (xs.len() as f64).sqrt();
    let [mut upper, lower] = [bound, -bound].map(|y| Series::guide([(0.5, y), (lags as f64 + 0.5, y)]));
    upper.name = Some("95% bounds for independent values".into());
    let y = Axis { includes: vec![-1.3 * bound, 1.3 * bound], ..Axis::new("autocorrelation", Unit::Plain) };
    Ok(Figure::new(
        Axis::new("lag", Unit::Count),
        y,
        vec![Series { name: None, mark, role: Role::Group(0), points }, upper, lower],
        styling,
    ))
}
