//! Lays a figure out as SVG: its axes, legend and title.

use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::arrangement::{bar_places, label, scales};
use super::marks::{Drawn, INK, PALETTE, Painter, colour};
use super::timeline::{self, SHADES};
use super::{Content, Figure, Mark, Series};
use crate::context::{Result, error};
use crate::report::fonts::SANS;

/// Plotters places things on whole pixels, so it draws this much larger and the SVG scales it back.
const ZOOM: i32 = 4;
const WIDTH: i32 = 800;
const FONT_SIZE: f64 = 12.5;
const GRID: RGBColor = RGBColor(229, 233, 238);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

impl Figure {
    /// Without its title or font, as it stands in a page.
    pub(crate) fn svg(&self) -> Result<String> {
        self.drawn(None)
    }

    pub(super) fn drawn(&self, title: Option<&str>) -> Result<String> {
        static FONT: Once = Once::new();
        // Were the font refused, drawing would say so.
        FONT.call_once(|| drop(plotters::style::register_font(SANS.family, FontStyle::Normal, (SANS.data)())));

        let rows = self.0.y.categories.len() as i32;
        let height = if self.0.has_rows() { 110 + (22 * rows).clamp(80, (11 * rows).clamp(400, 660)) } else { 390 };
        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, (zoomed(WIDTH), zoomed(height))).into_drawing_area();
        draw(&self.0, title, canvas).map_err(|cause| error!(Internal, "cannot draw the figure: {cause}"))?;
        let size = |zoom| format!("width=\"{}\" height=\"{}\"", WIDTH * zoom, height * zoom);
        Ok(svg.replacen(&size(ZOOM), &format!("{} stroke-linejoin=\"round\"", size(1)), 1))
    }
}

fn zoomed(pixels: i32) -> u32 {
    (pixels * ZOOM) as u32
}

fn font(size: f64) -> TextStyle<'static> {
    // The SVG backend divides every size by 1.24.
    (SANS.family, size * 1.24 * f64::from(ZOOM)).into_font().color(&INK)
}

fn text_width(text: &str, canvas: &Canvas) -> Drawn<i32> {
    // Measured sizes are line heights, which are 1.164 times the size of this font.
    Ok((f64::from(canvas.estimate_text_size(text, &font(FONT_SIZE))?.0) * 1.164 / 1.24) as i32)
}

fn draw(figure: &Content, title: Option<&str>, canvas: Canvas) -> Drawn {
    const CHARACTERS_ACROSS: usize = 90;
    const X_LABELS: i32 = 48;
    const MARGIN: i32 = 8 * ZOOM;
    canvas.fill(&WHITE)?;
    let mut top = 8 * ZOOM;
    if let Some(title) = title {
        canvas.draw_text(
            &label(title, 90),
            &font(15.0).pos(Pos::new(HPos::Center, VPos::Top)),
            (WIDTH * ZOOM / 2, top),
        )?;
        top += 26 * ZOOM;
    }
    let plot_height = canvas.dim_in_pixel().1 as i32 / ZOOM - X_LABELS - 40;
    let (x, y) =
        scales(figure, CHARACTERS_ACROSS, 8, if figure.has_rows() { (plot_height / 11).max(1) as usize } else { 7 });
    let widths = y.ticks.iter().map(|(_, text)| text_width(text, &canvas)).collect::<Drawn<Vec<_>>>()?;
    let left = widths.into_iter().max().unwrap_or(0) + 34 * ZOOM;
    top = legend(figure, &canvas, MARGIN + left, top)?;

    let mut layout = ChartBuilder::on(&canvas);
    layout
        .margin_top(top)
        .margin_left(MARGIN)
        .margin_right(36 * ZOOM)
        .x_label_area_size(X_LABELS * ZOOM)
        .y_label_area_size(left);
    let mut chart = layout.build_cartesian_2d(x.clone(), y.clone())?;
    chart
        .configure_mesh()
        .bold_line_style(if figure.strips.is_empty() { GRID.stroke_width(zoomed(1)) } else { TRANSPARENT.into() })
        .axis_style(RGBColor(150, 158, 170).stroke_width(zoomed(1)))
        .set_all_tick_mark_size(4 * ZOOM)
        .label_style(font(FONT_SIZE - 0.5))
        .y_label_style(font(if y.ticks.len() > 25 { 9.5 } else { FONT_SIZE - 0.5 }))
        .axis_desc_style(font(FONT_SIZE + 0.5))
        .x_label_formatter(&|position| x.label_at(*position))
        .y_label_formatter(&|position| y.label_at(*position))
        .x_desc(label(&x.title, 90))
        .y_desc(label(&y.title, 48))
        .draw()?;

    let painter = Painter { area: chart.plotting_area(), x: &x, y: &y };
    for strip in &figure.strips {
        let half_height = if figure.y.categories.len() > 30 { 0.5 } else { 0.42 };
        let corners = [(strip.from, strip.row - half_height), (strip.to, strip.row + half_height)]
            .map(|(from, row)| (x.position(from), y.position(row)));
        painter.area.draw(&Rectangle::new(corners, SHADES[strip.shade].1.filled()))?;
    }
    for (series, (offset, width)) in figure.series.iter().zip(bar_places(figure, &x)) {
        painter.series(series, offset, width)?;
        if figure.has_rows() { painter.sideways_whiskers(series) } else { painter.band(series, offset) }?;
    }
    Ok(canvas.present()?)
}

/// Lays the entries out in rows above the plot, where they hide nothing. Returns where they end.
fn legend(figure: &Content, canvas: &Canvas, left: i32, top: i32) -> Drawn<i32> {
    const ROW: i32 = 19 * ZOOM;
    let is_line = |series: &Series| matches!(series.mark, Mark::Line | Mark::Step);
    let named = figure
        .series
        .iter()
        .filter_map(|series| Some((label(series.name.as_ref()?, 60), colour(series), is_line(series))));
    let shades =
        timeline::legend(&figure.strips).into_iter().map(|(name, colour, _)| (name.to_string(), colour, false));
    let mut entries: Vec<(String, RGBColor, bool)> = named.chain(shades).collect();
    if entries.len() > PALETTE.len() + 1 {
        let more = entries.split_off(PALETTE.len()).len();
        entries.push((format!("and {more} more, as the colours repeat"), WHITE, true));
    }
    let (mut x, mut y) = (left, top + ROW / 2);
    for (name, colour, is_line) in &entries {
        let width = text_width(name, canvas)? + 42 * ZOOM;
        if x > left && x + width > (WIDTH - 10) * ZOOM {
            (x, y) = (left, y + ROW);
        }
        let half_height = if *is_line { 5 } else { 5 * ZOOM };
        let swatch = [(x, y - half_height), (x + 18 * ZOOM, y + half_height)];
        canvas.draw(&Rectangle::new(swatch, colour.filled()))?;
        if !is_line && *colour == WHITE {
            canvas.draw(&Rectangle::new(swatch, RGBColor(150, 158, 170).stroke_width(zoomed(1))))?;
        }
        canvas.draw_text(name, &font(FONT_SIZE).pos(Pos::new(HPos::Left, VPos::Center)), (x + 24 * ZOOM, y))?;
        x += width;
    }
    Ok(if entries.is_empty() { top } else { y + ROW })
}
