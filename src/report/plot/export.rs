//! Figures as files. PNG and PDF are conversions of the SVG, so all three look the same.

use std::path::Path;

use super::Figure;
#[cfg(feature = "figure-export")]
use super::conversion::{pdf, png};
use crate::context::{Result, bail, warn};
use crate::formats::{extension, write_bytes};
use crate::report::fonts::SANS;

impl Figure {
    /// Adds to a drawing what the report's page would have supplied.
    pub(crate) fn standalone(svg: &str) -> Result<String> {
        let style = format!("><style>{}rect{{shape-rendering:crispEdges}}</style>", SANS.embedded(svg)?);
        Ok(svg.replacen('>', &style, 1))
    }

    pub(crate) fn as_pdf(svg: &str) -> Result<Vec<u8>> {
        pdf(svg)
    }

    /// The text of an SVG file, with the title and the font in it.
    pub fn to_svg(&self) -> Result<String> {
        Self::standalone(&self.drawn(self.title())?)
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let convert = match extension(path).as_str() {
            "svg" => |svg: &str| Ok(svg.into()),
            "png" => png,
            "pdf" => pdf,
            _ => bail!("the name {} must end in .svg, .png or .pdf", path.display()),
        };
        let svg = self.to_svg()?;
        if let Some(missing) = SANS.first_missing(&svg).filter(|_| extension(path) != "svg") {
            warn(format!(
                "the built-in font lacks `{missing}`, which is drawn as a box; an .svg uses the reader's fonts for it"
            ));
        }
        write_bytes(path, &convert(&svg)?)
    }
}

#[cfg(not(feature = "figure-export"))]
fn png(_: &str) -> Result<Vec<u8>> {
    Err(crate::context::Error::left_out("PNG", "figure-export"))
}

#[cfg(not(feature = "figure-export"))]
fn pdf(_: &str) -> Result<Vec<u8>> {
    Err(crate::context::Error::left_out("PDF", "figure-export"))
}
