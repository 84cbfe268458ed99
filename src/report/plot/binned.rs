//! Histograms and hazard plots, both of which allow for censoring.

use super::samples::Lengths;
use super::{Axis, Figure, Mark, Overlay, Point, Role, Series, Styling};
use crate::context::{Result, ensure, warn, words};
use crate::data::{Durations, Unit};
use crate::stats::{DEFAULT_LEVEL, Distribution, KaplanMeier, poisson_interval};

/// Edges of equal width on the axis, from the least value that it can show to the greatest.
fn edges(lengths: &Lengths, bins: usize) -> Vec<f64> {
    let inner = (1..bins).map(|edge| lengths.at(edge as f64 / bins as f64));
    [lengths.from].into_iter().chain(inner).chain([lengths.to]).collect()
}

fn warn_of_hidden_zeros(durations: &Durations, lengths: &Lengths) {
    let hidden = durations.values().iter().filter(|&&x| !lengths.axis.can_show(x)).count();
    if hidden > 0 {
        warn(format!("the log axis leaves out {} not above zero", words::count(hidden, "value")));
    }
}

/// Each bar is the drop of the Kaplan-Meier curve across its bin, which without censoring is the share of values in it.
pub fn plot_histogram(
    durations: &Durations,
    overlays: &[Overlay],
    bins: Option<usize>,
    styling: &Styling,
) -> Result<Figure> {
    let curve = KaplanMeier::new(durations, DEFAULT_LEVEL)?;
    curve.warn_of_late_entry();
    let lengths = Lengths::of(durations, styling);
    warn_of_hidden_zeros(durations, &lengths);
    // Rice's rule.
    let bins = bins.unwrap_or_else(|| (2.0 * (durations.len() as f64).cbrt()).clamp(5.0, 60.0) as usize);
    ensure!(bins <= 1000, PastLimit, "{bins} bins are too many; the limit is 1,000");
    let edges = edges(&lengths, bins);
    let bar = |bin: usize| {
        // The first bar also takes the few positive values that lie left of a log axis.
        let lowest = if lengths.axis.log { 0.0 } else { edges[0].next_down() };
        let before = curve.sf(if bin == 0 { lowest } else { edges[bin] });
        Point { x: lengths.at((bin as f64 + 0.5) / bins as f64), y: before - curve.sf(edges[bin + 1]), band: None }
    };
    let is_drawn = |point: &Point| point.y > 0.0 || styling.log_y != Some(true);
    let bars = Series {
        name: Some("observed".into()),
        mark: Mark::Bars,
        role: Role::Observed,
        points: (0..bins).map(bar).filter(is_drawn).collect(),
    };

    let (log, ratio, width) = (lengths.axis.log, (edges[1] / edges[0]).sqrt(), edges[1] - edges[0]);
    let in_bin_around = |distribution: &Distribution, x: f64| {
        if log {
            distribution.ln_mass(x / ratio, x * ratio)
        } else {
            distribution.ln_mass(x - width / 2.0, x + width / 2.0)
        }
        .exp()
    };
    let series = [bars].into_iter().chain(lengths.curves(overlays, in_bin_around)).collect();
    Ok(Figure::new(
        lengths.axis,
        Axis { includes: vec![0.0], ..Axis::new("share in each bin", Unit::Share) },
        series,
        styling,
    ))
}

/// Ends per unit of time at risk, in bins that are joined until each has enough ends.
pub fn plot_hazard(
    durations: &Durations,
    overlays: &[Overlay],
    bins: Option<usize>,
    styling: &Styling,
) -> Result<Figure> {
    const FEWEST_ENDS: usize = 10;
    durations.check_not_negative()?;
    ensure!(
        durations.pairs().any(|(x, censored)| x > 0.0 && !censored),
        TooLittleData,
        "a hazard needs at least one complete value above zero"
    );
    let lengths = Lengths::of(durations, styling);
    warn_of_hidden_zeros(durations, &lengths);
    let bins = bins.unwrap_or(30);
    ensure!(bins <= 1000, PastLimit, "{bins} bins are too many; the limit is 1,000");
    let edges = edges(&lengths, bins);

    // For each bin: how many ended in it, how many left in it, and the time that those spent in it.
    let mut tallies = vec![(0, 0, 0.0); bins];
    for (x, censored) in durations.pairs().filter(|(x, _)| *x >= edges[0]) {
        let bin = edges[1..bins].partition_point(|&edge| edge < x);
        tallies[bin] = (tallies[bin].0 + usize::from(!censored), tallies[bin].1 + 1, tallies[bin].2 + x - edges[bin]);
    }
    // The time before a late entry was not at risk, so it is taken off again.
    for entry in durations.entries_or_zeros().filter(|&entry| entry > edges[0].max(0.0)) {
        let bin = edges[1..bins].partition_point(|&edge| edge < entry);
        tallies[bin] = (tallies[bin].0, tallies[bin].1 - 1, tallies[bin].2 - (entry - edges[bin]));
    }
    let (mut at_risk, mut ends_to_come) =
        tallies.iter().fold((0_i64, 0), |(all, ends), tally| (all + tally.1, ends + tally.0));
    let (mut points, mut from, mut ends, mut exposure) = (Vec::new(), edges[0], 0, 0.0);
    for (bin, (ended, left, time)) in tallies.into_iter().enumerate() {
        (at_risk, ends_to_come) = (at_risk - left, ends_to_come - ended);
        (ends, exposure) = (ends + ended, exposure + time + at_risk as f64 * (edges[bin + 1] - edges[bin]));
        if (ends >= FEWEST_ENDS && ends_to_come >= FEWEST_ENDS / 2) || bin + 1 == bins {
            let band = poisson_interval(ends, 1.0, DEFAULT_LEVEL)?.map(|count| count / exposure);
            points.push(Point { x: from, y: ends as f64 / exposure, band: Some(band) });
            (from, ends, exposure) = (edges[bin + 1], 0, 0.0);
        }
    }
    points.extend(points.last().map(|&last| Point { x: lengths.to, ..last }));

    let observed = Series { name: Some("observed (95% band)".into()), mark: Mark::Step, role: Role::Observed, points };
    let series = [observed].into_iter().chain(lengths.curves(overlays, Distribution::hazard)).collect();
    let unit = if durations.unit() == Unit::Seconds { Unit::PerSecond } else { Unit::Plain };
    let y = Axis { log: lengths.axis.log, includes: vec![0.0], ..Axis::new("hazard", unit) };
    Ok(Figure::new(lengths.axis, y, series, styling))
}
