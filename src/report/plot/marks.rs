//! Paints series inside the axes.

use std::error::Error;

use plotters::prelude::*;

use super::geometry::{self, Position};
use super::scale::Scale;
use super::{Mark, Role, Series};

pub(super) type Drawn<T = ()> = Result<T, Box<dyn Error>>;

pub(super) const INK: RGBColor = RGBColor(28, 36, 48);
/// Okabe and Ito's colours, which colour-blind readers can tell apart, then Tol's.
pub(super) const PALETTE: [RGBColor; 10] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(51, 34, 136),
    RGBColor(153, 153, 51),
    RGBColor(136, 34, 85),
    RGBColor(136, 136, 136),
];

pub(super) fn colour(series: &Series) -> RGBColor {
    match series.role {
        Role::Group(index) | Role::Model(index) => PALETTE[index % PALETTE.len()],
        Role::Observed if series.mark == Mark::Bars => RGBColor(178, 188, 200),
        Role::Observed => INK,
        Role::Guide => RGBColor(130, 138, 150),
    }
}

pub(super) struct Painter<'a, 'canvas> {
    pub area: &'a DrawingArea<SVGBackend<'canvas>, Cartesian2d<Scale, Scale>>,
    pub x: &'a Scale,
    pub y: &'a Scale,
}

impl Painter<'_, '_> {
    pub fn series(&self, series: &Series, offset: f64, bar_width: f64) -> Drawn {
        let colour = colour(series);
        let mut path: Vec<Position> =
            series.points.iter().map(|point| (self.x.position(point.x) + offset, self.y.position(point.y))).collect();
        if series.mark == Mark::Points || (path.len() == 1 && series.mark != Mark::Bars) {
            let radius = if path.len() > 300 { 7 } else { 12 };
            return Ok(geometry::distinct(path.into_iter())
                .into_iter()
                .try_for_each(|at| self.area.draw(&Circle::new(at, radius, colour.mix(0.8).filled())))?);
        }
        if series.mark == Mark::Bars {
            let bars = geometry::thinned(&path).into_iter().filter(|(x, y)| x.is_finite() && y.is_finite());
            let bar = |(x, y): Position| {
                Rectangle::new(
                    [(x - bar_width / 2.0, self.y.baseline()), (x + bar_width / 2.0, y)],
                    colour.mix(0.85).filled(),
                )
            };
            return Ok(bars.map(bar).try_for_each(|bar| self.area.draw(&bar))?);
        }
        if series.mark != Mark::Line {
            path = geometry::stepped(&path);
        }
        let thickness = match (series.mark, series.role) {
            (Mark::Area, _) | (_, Role::Guide) => 4,
            (_, Role::Observed) => 9,
            _ => 7,
        };
        for piece in geometry::clipped(&geometry::thinned(&path)) {
            if series.mark == Mark::Area {
                let feet = [piece[piece.len() - 1].0, piece[0].0].map(|x| (x, self.y.baseline()));
                self.area.draw(&Polygon::new([&piece[..], &feet].concat(), colour.mix(0.35).filled()))?;
            }
            self.area.draw(&PathElement::new(piece, colour.stroke_width(thickness)))?;
        }
        Ok(())
    }

    pub fn sideways_whiskers(&self, series: &Series) -> Drawn {
        for (ends, y) in series.points.iter().filter_map(|point| Some((point.band?, self.y.position(point.y)))) {
            if !ends.iter().any(|end| end.is_nan()) {
                let path = ends.map(|end| (self.x.position(end).clamp(0.0, 1.0), y));
                self.area.draw(&PathElement::new(path, colour(series).stroke_width(6)))?;
            }
        }
        Ok(())
    }

    /// A ribbon around a curve, or whiskers on points and bars.
    pub fn band(&self, series: &Series, offset: f64) -> Drawn {
        const MOST_WHISKERS: usize = 2000;
        let colour = colour(series);
        // An end at or below zero runs off the bottom of a log axis, and an infinite one off the top of any.
        let height = |value: f64| {
            let position = if value == f64::INFINITY { 1.0 } else { self.y.position(value).max(0.0) };
            if value.is_nan() { value } else { position }
        };
        let ends = series
            .points
            .iter()
            .map(|point| (self.x.position(point.x) + offset, point.band.unwrap_or([f64::NAN; 2]).map(height)));
        let ends: Vec<(f64, [f64; 2])> = ends.collect();
        for run in
            ends.split(|(x, [low, high])| !x.is_finite() || low.is_nan() || high.is_nan()).filter(|run| !run.is_empty())
        {
            if matches!(series.mark, Mark::Points | Mark::Bars) || run.len() == 1 {
                let style = if series.mark == Mark::Bars { INK } else { colour }.stroke_width(5);
                for &(x, [low, high]) in run.iter().step_by(ends.len().div_ceil(MOST_WHISKERS)) {
                    self.area.draw(&PathElement::new([(x, low), (x, high)], style))?;
                }
                continue;
            }
            let [lower, mut upper] = [0, 1].map(|side| {
                let edge: Vec<Position> = run.iter().map(|(x, ends)| (*x, ends[side])).collect();
                geometry::thinned(&if series.mark == Mark::Line { edge } else { geometry::stepped(&edge) })
            });
            upper.reverse();
            self.area.draw(&Polygon::new([lower, upper].concat(), colour.mix(0.16).filled()))?;
        }
        Ok(())
    }
}
