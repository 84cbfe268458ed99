//! PNG and PDF, made from a figure's SVG.

use std::error::Error;

use resvg::{tiny_skia, usvg};

use crate::context::{Result, error};
use crate::report::fonts::SANS;

type Converted<T> = std::result::Result<T, Box<dyn Error>>;

pub fn png(svg: &str) -> Result<Vec<u8>> {
    as_png(svg).map_err(|cause| error!(Internal, "cannot convert a figure to PNG: {cause}"))
}

pub fn pdf(svg: &str) -> Result<Vec<u8>> {
    as_pdf(svg).map_err(|cause| error!(Internal, "cannot convert a figure to PDF: {cause}"))
}

fn parsed(svg: &str) -> Converted<usvg::Tree> {
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_data((SANS.data)().to_vec());
    Ok(usvg::Tree::from_str(svg, &options)?)
}

fn as_png(svg: &str) -> Converted<Vec<u8>> {
    const PIXELS_PER_POINT: f32 = 2.5;
    let tree = parsed(svg)?;
    let size = tree.size().to_int_size().scale_by(PIXELS_PER_POINT).ok_or("it has no size")?;
    let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height()).ok_or("it has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(PIXELS_PER_POINT, PIXELS_PER_POINT), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}

fn as_pdf(svg: &str) -> Converted<Vec<u8>> {
    Ok(svg2pdf::to_pdf(&parsed(svg)?, svg2pdf::ConversionOptions::default(), svg2pdf::PageOptions::default())
        .map_err(|cause| cause.to_string())?)
}
