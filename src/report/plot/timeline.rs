//! Hosts as rows, shaded by how much of each short period they were down.

use std::sync::Arc;

use plotters::style::RGBColor;

use super::{Axis, Content, Figure, Styling};
use crate::context::words;
use crate::data::Unit;
use crate::trace::{Activity, Trace};

const PERIODS: usize = 320;

/// Each with its name, its colour, and its symbol in a terminal.
pub(super) const SHADES: [(&str, RGBColor, char); 11] = [
    ("up", RGBColor(208, 225, 238), '·'),
    ("down under 10%", RGBColor(248, 196, 120), '░'),
    ("10–50%", RGBColor(226, 112, 44), '▒'),
    ("over 50%", RGBColor(140, 28, 20), '█'),
    ("failed", RGBColor(140, 28, 20), '█'),
    ("unknown", RGBColor(255, 255, 255), ' '),
    ("idle", RGBColor(226, 232, 238), '·'),
    ("working", RGBColor(86, 146, 196), '▒'),
    ("held out", RGBColor(150, 130, 170), '-'),
    ("wasted", RGBColor(248, 186, 90), '░'),
    ("down", RGBColor(140, 28, 20), '█'),
];
/// The shades of a simulation's timeline.
pub(super) const SPELLS: [usize; 5] = [6, 7, 8, 9, 10];
/// In a trace without repair times, this shade stands in for the three of downtime.
const FAILED: usize = 4;

/// The shades that a legend of these strips explains.
pub(super) fn legend(strips: &[Strip]) -> Vec<(&'static str, RGBColor, char)> {
    let shades: &[usize] = match strips {
        [] => &[],
        [first, ..] if SPELLS.contains(&first.shade) => &SPELLS,
        _ if strips.iter().any(|strip| strip.shade == FAILED) => &[0, FAILED, 5],
        _ => &[0, 1, 2, 3, 5],
    };
    shades.iter().map(|&shade| SHADES[shade]).collect()
}

/// Neighbouring periods of one host that share a shade.
#[derive(Debug)]
pub(super) struct Strip {
    pub row: f64,
    pub from: f64,
    pub to: f64,
    pub shade: usize,
}

/// `None` for a period of which nothing is known.
fn shade(activity: &Activity, has_repairs: bool) -> Option<usize> {
    let down_share = activity.down / (activity.up + activity.down);
    match down_share {
        _ if !has_repairs && activity.failures > 0 => Some(FAILED),
        _ if down_share > 0.5 => Some(3),
        _ if down_share > 0.1 => Some(2),
        _ if down_share > 0.0 || activity.failures > 0 => Some(1),
        _ => (activity.up > 0.0).then_some(0),
    }
}

/// Beyond `most_hosts`, it shows hosts evenly spaced in order of name, and the axis says so.
pub fn plot_timeline(trace: &Trace, most_hosts: usize, styling: &Styling) -> Figure {
    let (all, window) = (trace.hosts(), trace.window());
    let hosts: Vec<_> = evenly_spaced(all.len(), most_hosts).into_iter().map(|host| &all[host]).collect();

    let (mut strips, has_repairs) = (Vec::new(), trace.has_repairs());
    let edge = |period: usize| window.from + window.length() * period as f64 / PERIODS as f64;
    for (row, host) in hosts.iter().enumerate() {
        let shades: Vec<Option<usize>> =
            trace.activity(host, PERIODS).iter().map(|period| shade(period, has_repairs)).collect();
        let mut period = 0;
        for run in shades.chunk_by(|a, b| a == b) {
            strips.extend(run[0].map(|shade| Strip {
                row: row as f64,
                from: edge(period),
                to: edge(period + run.len()),
                shade,
            }));
            period += run.len();
        }
    }
    let names = hosts.iter().map(|host| host.name.to_string()).collect();
    figure(strips, names, all.len(), ([window.from, window.to], trace.time_unit()), styling)
}

/// The hosts to draw. Rows count from the bottom, and the first host belongs at the top.
pub(super) fn evenly_spaced(hosts: usize, most: usize) -> Vec<usize> {
    let rows = hosts.min(most);
    (0..rows).rev().map(|row| row * hosts / rows).collect()
}

/// `names` are those of the rows, which were drawn from `all` hosts.
pub(super) fn figure(
    strips: Vec<Strip>,
    names: Vec<String>,
    all: usize,
    (span, unit): ([f64; 2], Unit),
    styling: &Styling,
) -> Figure {
    let label =
        if names.len() < all { format!("{} of {}", names.len(), words::count(all, "host")) } else { "host".into() };
    let x = Axis { includes: span.to_vec(), ..Axis::new("time", unit) };
    let y = Axis { categories: names, ..Axis::new(&label, Unit::Plain) };
    let (x, y) = (x.styled(&styling.x_label, None), y.styled(&styling.y_label, None));
    Figure(Arc::new(Content { title: styling.title.clone(), x, y, series: Vec::new(), strips }))
}
