//! One face of a font: its bytes, metrics, coverage and outlines.

use std::sync::{Arc, OnceLock};

use rusttype::{GlyphId, OutlineBuilder, Scale};
use sha2::{Digest, Sha256};
use tiny_skia::{Path, PathBuilder};

pub type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

pub struct Font {
    /// Its PostScript name.
    pub name: String,
    pub data: Bytes,
    /// Its place in a collection.
    pub index: u32,
    pub bundled: bool,
    /// Whether it has glyphs in colour, which may have no outline to print.
    pub is_colored: bool,
    pub shaper: harfrust::Font,
    pub units_per_em: f32,
    /// These three are in ems, upwards from the baseline.
    pub cap_height: f32,
    pub ascent: f32,
    pub descent: f32,
    digest: OnceLock<[u8; 32]>,
}

impl Font {
    /// `None` if the bytes are no font that can be shaped, drawn and embedded.
    pub fn new(name: &str, data: Bytes, index: u32, bundled: bool) -> Option<Self> {
        let tables = rusttype::Font::try_from_bytes_and_index((*data).as_ref(), index)?;
        let (units_per_em, metrics) =
            (f32::from(tables.units_per_em()), tables.v_metrics_unscaled());
        if metrics.ascent <= metrics.descent {
            return None;
        }
        let capital = tables.glyph('H');
        let top = (capital.id().0 != 0)
            .then(|| capital.scaled(em_scale(&tables)).exact_bounding_box())
            .flatten();
        let cap_height = top.map_or(0.7, |bounds| -bounds.min.y).clamp(0.4, 1.0);
        drop(tables);
        // The names of a font's tables are at its start.
        let start = (*data).as_ref().iter().take(1024).copied().collect::<Vec<u8>>();
        let is_colored = start
            .chunks(4)
            .any(|tag| [b"CBDT", b"sbix", b"COLR", b"SVG "].iter().any(|colored| tag == *colored));
        if is_colored && !start.chunks(4).any(|tag| tag == b"glyf" || tag == b"CFF ") {
            return None;
        }
        Some(Self {
            name: name
                .chars()
                .filter(|c| c.is_ascii_alphanumeric() || *c == '-')
                .take(60)
                .collect(),
            shaper: harfrust::Font::new(data.clone(), index)?,
            data,
            index,
            bundled,
            is_colored,
            digest: OnceLock::new(),
            units_per_em,
            cap_height,
            ascent: metrics.ascent / units_per_em,
            descent: metrics.descent / units_per_em,
        })
    }

    pub fn bytes(&self) -> &[u8] {
        (*self.data).as_ref()
    }

    pub fn digest(&self) -> [u8; 32] {
        *self.digest.get_or_init(|| Sha256::digest(self.bytes()).into())
    }

    pub fn glyphs(&self) -> Glyphs<'_> {
        Glyphs(rusttype::Font::try_from_bytes_and_index(self.bytes(), self.index))
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The scale at which an em is 1.
fn em_scale(tables: &rusttype::Font) -> Scale {
    let metrics = tables.v_metrics_unscaled();
    Scale::uniform((metrics.ascent - metrics.descent) / f32::from(tables.units_per_em()))
}

/// A font opened for looking at single glyphs. Everything is in ems.
pub struct Glyphs<'a>(Option<rusttype::Font<'a>>);

impl Glyphs<'_> {
    pub fn has(&self, c: char) -> bool {
        self.0.as_ref().is_some_and(|tables| tables.glyph(c).id().0 != 0)
    }

    fn scaled(&self, id: u16) -> Option<rusttype::ScaledGlyph<'_>> {
        let tables = self.0.as_ref().filter(|tables| usize::from(id) < tables.glyph_count())?;
        Some(tables.glyph(GlyphId(id)).scaled(em_scale(tables)))
    }

    pub fn advance(&self, id: u16) -> f32 {
        self.scaled(id).map_or(0.0, |glyph| glyph.h_metrics().advance_width)
    }

    /// With y downwards from the baseline. `None` for a space.
    pub fn outline(&self, id: u16) -> Option<Path> {
        let mut pen = Pen(PathBuilder::new());
        self.scaled(id)?.build_outline(&mut pen);
        pen.0.finish()
    }
}

struct Pen(PathBuilder);

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
