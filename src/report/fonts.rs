//! Pages and figures carry the few glyphs they use, so they need no font on the reader's machine.

use std::collections::BTreeSet;

use base64::Engine;
use font_subset::{Font, ParseError};

use crate::context::{Result, error};

#[derive(Debug, Clone, Copy)]
pub struct Face {
    pub family: &'static str,
    weight: u16,
    pub data: fn() -> &'static [u8],
}

pub const SANS: Face = Face { family: "DejaVu Sans", weight: 400, data: dejavu::sans::regular };
pub const SANS_BOLD: Face = Face { family: "DejaVu Sans", weight: 700, data: dejavu::sans::bold };
pub const MONO: Face = Face { family: "DejaVu Sans Mono", weight: 400, data: dejavu::sans_mono::regular };

impl Face {
    /// A CSS rule that embeds the glyphs of `text`.
    pub fn embedded(&self, text: &str) -> Result<String> {
        let font = self.subset(text).map_err(|cause| error!(Internal, "cannot embed the font: {cause}"))?;
        let Self { family, weight, .. } = self;
        let font = base64::engine::general_purpose::STANDARD.encode(font);
        Ok(format!("@font-face{{font-family:'{family}';font-weight:{weight};src:url(data:font/ttf;base64,{font})}}"))
    }

    /// The first character of `text` that this face cannot draw.
    pub fn first_missing(&self, text: &str) -> Option<char> {
        let font = Font::opentype((self.data)()).ok()?;
        text.chars().find(|&c| !c.is_ascii() && !font.contains_char(c))
    }

    fn subset(&self, text: &str) -> std::result::Result<Vec<u8>, ParseError> {
        let font = Font::opentype((self.data)())?;
        // ASCII is always there, since escaping hides some of it from `text`.
        let others = text.chars().filter(|&c| !c.is_ascii() && font.contains_char(c));
        let characters: BTreeSet<char> = others.chain(' '..='~').collect();
        Ok(font.subset(&characters)?.to_opentype())
    }
}
