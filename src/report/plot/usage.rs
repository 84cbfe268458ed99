use super::{Axis, Figure, Mark, Point, Role, Series, Styling};
use crate::context::words;
use crate::data::Unit;
use crate::stats::describe;
use crate::trace::usage::{Usage, mean_of_present};

/// A line for each host, broken where probes were lost. Where samples are too many to draw, the line is their
/// mean and a band holds their range. Beyond `most_hosts`, it shows hosts evenly spaced in order of name.
pub fn plot_usage(usage: &Usage, resource: usize, most_hosts: usize, level: Option<f64>, styling: &Styling) -> Figure {
    const POINTS: f64 = 400.0;
    let (all, window) = (usage.hosts(), usage.window());
    let shown = all.len().min(most_hosts);
    let per_point = (window.length() / usage.step() / POINTS).ceil() as usize;
    let mut series = Vec::new();
    for (index, probes) in (0..shown).map(|row| &all[row * all.len() / shown]).enumerate() {
        let point = |(times, values): (&[f64], &[f64])| {
            let present: Vec<f64> = values.iter().copied().filter(|x| !x.is_nan()).collect();
            let band = (present.len() > 1).then(|| [describe::min(&present), describe::max(&present)]);
            Point { x: times[0], y: mean_of_present(&present), band }
        };
        let points: Vec<Point> =
            probes.times.chunks(per_point).zip(probes.values[resource].chunks(per_point)).map(point).collect();
        for (piece, points) in points.split(|point| point.y.is_nan()).filter(|points| !points.is_empty()).enumerate() {
            let mark = if points.len() > 1 { Mark::Line } else { Mark::Points };
            let name = (piece == 0).then(|| probes.host.to_string());
            series.push(Series { name, mark, role: Role::Group(index), points: points.to_vec() });
        }
    }
    series.extend(level.map(|level| Series::guide([(window.from, level), (window.to, level)])));
    let name = &usage.resources()[resource];
    let label = if shown < all.len() {
        format!("{name}, {shown} of {}", words::count(all.len(), "host"))
    } else {
        name.to_string()
    };
    let x = Axis { includes: vec![window.from, window.to - usage.step()], ..Axis::new("time", usage.time_unit()) };
    Figure::new(x, Axis { includes: Vec::from_iter(level), ..Axis::new(&label, Unit::Plain) }, series, styling)
}
