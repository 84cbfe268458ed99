//! Figures as files. PNG and PDF are conversions of the SVG, so all three look the same.

use std::error::Error;
use std::path::Path;

use resvg::{tiny_skia, usvg};

use super::Figure;
use crate::context::{Result, bail, error, warn};
use crate::formats::{extension, write_bytes};
use crate::report::fonts::SANS;

type Converted<T> = std::result::Result<T, Box<dyn Error>>;

impl Figure {
    /// Adds to a drawing what the report's page would have supplied.
    pub fn standalone(svg: &str) -> Result<String> {
        let style = format!("><style>{}rect{{shape-rendering:crispEdges}}</style>", SANS.embedded(svg)?);
        Ok(svg.replacen('>', &style, 1))
    }

    pub fn as_pdf(svg: &str) -> Result<Vec<u8>> {
        pdf(svg).map_err(|cause| error!(Internal, "cannot convert a figure to PDF: {cause}"))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let convert = match extension(path).as_str() {
            "svg" => |svg: &str| Ok(svg.into()),
            "png" => png,
            "pdf" => pdf,
            _ => bail!("the name {} must end in .svg, .png or .pdf", path.display()),
        };
        let svg = Self::standalone(&self.drawn(self.title())?)?;
        if let Some(missing) = SANS.first_missing(&svg).filter(|_| extension(path) != "svg") {
            warn(format!(
                "the built-in font lacks `{missing}`, which is drawn as a box; an .svg uses the reader's fonts for it"
            ));
        }
        write_bytes(
            path,
            &convert(&svg)
                .map_err(|cause| error!(Internal, "cannot convert the figure for {}: {cause}", path.display()))?,
        )
    }
}

fn parsed(svg: &str) -> Converted<usvg::Tree> {
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_data((SANS.data)().to_vec());
    Ok(usvg::Tree::from_str(svg, &options)?)
}

fn png(svg: &str) -> Converted<Vec<u8>> {
    const PIXELS_PER_POINT: f32 = 2.5;
    let tree = parsed(svg)?;
    let size = tree.size().to_int_size().scale_by(PIXELS_PER_POINT).ok_or("it has no size")?;
    let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height()).ok_or("it has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(PIXELS_PER_POINT, PIXELS_PER_POINT), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}

fn pdf(svg: &str) -> Converted<Vec<u8>> {
    Ok(svg2pdf::to_pdf(&parsed(svg)?, svg2pdf::ConversionOptions::default(), svg2pdf::PageOptions::default())
        .map_err(|cause| cause.to_string())?)
}
