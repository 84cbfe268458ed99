//! Where things go in a figure, whether it is drawn as SVG or as text.

use super::scale::Scale;
use super::{Content, Mark, geometry};
use crate::context::words;

/// Text that XML allows, with the middle of a long name cut, since names often differ at the end.
pub(super) fn label(text: &str, most: usize) -> String {
    let characters: Vec<char> = text.chars().map(words::printable).collect();
    match characters.len().checked_sub(most) {
        Some(excess @ 1..) => {
            characters[..most / 2].iter().chain(&['…']).chain(&characters[most / 2 + excess + 1..]).collect()
        }
        _ => characters.into_iter().collect(),
    }
}

/// `across` is how many characters fit along the x axis.
pub(super) fn scales(figure: &Content, across: usize, x_ticks: usize, y_ticks: usize) -> (Scale, Scale) {
    let data = || figure.series.iter().filter(|series| series.role.is_data());
    let points = || data().flat_map(|series| &series.points).filter(|point| figure.x.can_show(point.x));
    let has = |marks: &[Mark]| data().any(|series| marks.contains(&series.mark));

    // Bars reach half a gap to either side of their x.
    let half_bar = if has(&[Mark::Bars]) && !figure.x.log {
        geometry::least_gap(points().map(|point| point.x)).unwrap_or(1.0) / 2.0
    } else {
        0.0
    };
    let sideways = points().filter(|_| figure.has_rows()).flat_map(|point| point.band).flatten();
    let xs = points().flat_map(|point| [point.x - half_bar, point.x + half_bar]).chain(sideways);
    let longest_name = figure.x.categories.iter().map(|name| name.chars().count().min(14) + 1).max();
    let mut x = Scale::new(&figure.x, xs, longest_name.map_or(x_ticks, |length| across / length), has(&[Mark::Points]));
    let ys = points().flat_map(|point| point.band.into_iter().flatten().chain([point.y]));
    let mut y = Scale::new(&figure.y, ys, y_ticks, true);

    let x_characters = longest_name.map_or(30, |_| across / x.ticks.len().max(1) - 1);
    x.ticks.iter_mut().for_each(|(_, text)| *text = label(text, x_characters));
    y.ticks.iter_mut().for_each(|(_, text)| *text = label(text, 22));
    (x, y)
}

/// For each series, how far its bars stand from their x, and how wide they are.
pub(super) fn bar_places(figure: &Content, x: &Scale) -> Vec<(f64, f64)> {
    let bars = || figure.series.iter().filter(|series| series.mark == Mark::Bars);
    let slot = geometry::least_gap(bars().flat_map(|series| &series.points).map(|point| x.position(point.x)));
    let side_by_side = bars().count() as f64;
    let width = 0.85 * slot.unwrap_or(0.5) / side_by_side.max(1.0);
    let offset =
        |index: usize, mark| if mark == Mark::Bars { (index as f64 + 0.5 - side_by_side / 2.0) * width } else { 0.0 };
    figure.series.iter().enumerate().map(|(index, series)| (offset(index, series.mark), width)).collect()
}
