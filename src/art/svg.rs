//! An SVG file to a frame. What it refers to is read under the root, like any other file.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use resvg::usvg::{
    self, FontData, FontFamily, FontKey, ImageHrefResolver, ImageKind, Resolvers, roxmltree,
};
use sha2::{Digest, Sha256};

use super::{Art, svg_items};
use crate::assets::{Cache, Font, Raster};
use crate::color::Color;
use crate::diag::{Diagnostic, Result, Source};
use crate::expr::budget;
use crate::frame::{Frame, Item};
use crate::geom::{Size, Transform};
use crate::world::{BINARY_LIMIT, File, lock};

/// The longer side, in pixels, of a drawing whose effects a PDF cannot hold: 600 dpi at 100 mm.
const RASTER_SIDE: f32 = 2400.0;

pub struct Drawing {
    source: Arc<Source>,
    /// From the game's folder, with its slash.
    folder: String,
    takes_color: bool,
    frames: Cache<Option<Color>, Result<Arc<Frame>>>,
}

impl Drawing {
    pub fn read(file: &File, path: &str) -> Result<Self> {
        let source = file.text()?;
        let takes_color = source.text.contains("currentColor");
        Ok(Self {
            source,
            folder: path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)].to_owned(),
            takes_color,
            frames: Cache::default(),
        })
    }

    pub fn frame(&self, art: &Art, color: Color) -> Result<Arc<Frame>> {
        let color = self.takes_color.then_some(color);
        self.frames.get(color, || {
            let digest = Mutex::new(Sha256::new_with_prefix(&*self.source.text));
            let tree = self.parse(art, color, &digest)?;
            let size = Size::new(tree.size().width(), tree.size().height());
            let items = match svg_items::convert(tree.root()) {
                Some(items) => items,
                None => {
                    vec![Item::Image { raster: self.rasterize(&tree, size)?, rect: size.rect() }]
                }
            };
            let frame = Arc::new(Frame { size, items });
            lock(&art.digests)
                .insert(Arc::as_ptr(&frame).addr(), lock(&digest).clone().finalize().into());
            Ok(frame)
        })
    }

    fn invalid(&self, why: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error("image", format!("{} cannot be read as SVG: {why}", self.source.name))
            .hint("Export it again as plain SVG.")
    }

    /// `digest` takes in the files that the drawing links to.
    fn parse(&self, art: &Art, color: Option<Color>, digest: &Mutex<Sha256>) -> Result<usvg::Tree> {
        if is_too_deep(&self.source.text) {
            return Err(budget::too_deep(&format!("{} is", self.source.name)));
        }
        let parsing = roxmltree::ParsingOptions {
            allow_dtd: true,
            nodes_limit: 1_000_000,
            ..Default::default()
        };
        let xml = roxmltree::Document::parse_with_options(&self.source.text, parsing)
            .map_err(|error| self.invalid(error))?;
        let is_flowed = |node: &roxmltree::Node| {
            node.has_tag_name("flowPara")
                && node
                    .descendants()
                    .any(|part| part.text().is_some_and(|text| !text.trim().is_empty()))
        };
        if let Some(node) =
            xml.descendants().find(|node| is_flowed(node) || node.has_tag_name("meshgradient"))
        {
            let error = self.invalid(format!(
                "<{}> is not part of the standard, and would be left out",
                node.tag_name().name()
            ));
            return Err(error.hint("Convert flowed text to a path first, and a mesh to a bitmap."));
        }
        let links = xml
            .descendants()
            .filter(|node| node.has_tag_name("use"))
            .flat_map(|node| node.attributes());
        if let Some(link) =
            links.into_iter().find(|link| link.name() == "href" && !link.value().starts_with('#'))
        {
            art.world
                .find(&self.path_of(link.value().split('#').next().unwrap_or_default()))
                .map_err(|error| error.about(&self.source.name))?;
            return Err(
                self.invalid(format!("it uses a part of another file, \"{}\"", link.value()))
            );
        }

        let links = Links {
            drawing: self,
            art,
            failure: Mutex::default(),
            fonts: Mutex::default(),
            loaded: AtomicUsize::new(0),
        };
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, data, options, resolvers| {
                links.keep(links.picture(data, options, resolvers))
            }),
            resolve_string: Box::new(|href, options, resolvers| {
                let bytes =
                    art.world.find(&self.path_of(href)).and_then(|file| file.bytes(BINARY_LIMIT));
                bytes.iter().for_each(|bytes| lock(digest).update(bytes));
                links.keep(
                    bytes.and_then(|bytes| links.picture(Arc::new(bytes), options, resolvers)),
                )
            }),
        };
        let style_sheet = color.map(|color| format!("svg {{ color: {color} }}"));
        let options = usvg::Options {
            style_sheet,
            font_family: "sans-serif".to_owned(),
            max_depth: 256,
            ..Default::default()
        };
        let tree =
            usvg::Tree::from_xmltree(&xml, &options, &Resolvers { image_href, font: &links });
        let failure = lock(&links.failure).take();
        failure.map_or_else(
            || tree.map_err(|error| self.invalid(error)),
            |failure| Err(failure.about(&self.source.name)),
        )
    }

    fn path_of(&self, href: &str) -> String {
        let href = href.replace("%20", " ");
        if href.starts_with(['/', '\\']) || href.contains(':') {
            href.replace("file:", "")
        } else {
            format!("{}{href}", self.folder)
        }
    }

    fn rasterize(&self, tree: &usvg::Tree, size: Size) -> Result<Arc<Raster>> {
        let pixels = size.scaled(RASTER_SIDE / size.width.max(size.height));
        let (width, height) = (pixels.width.ceil() as u32, pixels.height.ceil() as u32);
        let mut pixmap =
            tiny_skia::Pixmap::new(width, height).ok_or_else(|| self.invalid("it has no size"))?;
        resvg::render(
            tree,
            Transform::from_scale(width as f32 / size.width, height as f32 / size.height),
            &mut pixmap.as_mut(),
        );
        let mut png = Vec::new();
        let encoder = image::codecs::png::PngEncoder::new(&mut png);
        image::ImageEncoder::write_image(
            encoder,
            &pixmap.take_demultiplied(),
            width,
            height,
            image::ExtendedColorType::Rgba8,
        )
        .map_err(|error| self.invalid(error))?;
        Raster::from_bytes(&self.source.name, Arc::new(png)).map(Arc::new)
    }
}

/// Judged from the text, since the parser calls itself for each level.
fn is_too_deep(xml: &str) -> bool {
    let mut depth = 0usize;
    xml.split('<').skip(1).any(|tag| {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !tag.contains("/>") {
            depth += 1;
        }
        depth > budget::NESTING
    })
}

/// Supplies a drawing's pictures and fonts, and remembers what could not be supplied:
/// the parser itself would pass over it in silence.
struct Links<'a> {
    drawing: &'a Drawing,
    art: &'a Art,
    failure: Mutex<Option<Diagnostic>>,
    fonts: Mutex<Vec<Arc<Font>>>,
    loaded: AtomicUsize,
}

impl Links<'_> {
    fn keep<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| _ = lock(&self.failure).get_or_insert(error)).ok()
    }

    fn picture(
        &self,
        data: Arc<Vec<u8>>,
        options: &usvg::Options,
        resolvers: &Resolvers,
    ) -> Result<ImageKind> {
        let text = std::str::from_utf8(&data).ok().filter(|text| text.contains("<svg"));
        match text {
            Some(text)
                if is_too_deep(text)
                    || self.loaded.fetch_add(1, Ordering::Relaxed) >= budget::NESTING =>
            {
                Err(budget::too_deep("the drawings inside it are"))
            }
            Some(text) => usvg::Tree::from_str(text, options, resolvers)
                .map(ImageKind::SVG)
                .map_err(|error| self.drawing.invalid(error)),
            None => {
                Raster::from_bytes("a picture inside it", data.clone())?;
                let kind = ImageHrefResolver::default_data_resolver()(
                    "text/plain",
                    data,
                    options,
                    resolvers,
                );
                kind.ok_or_else(|| {
                    self.drawing.invalid("a picture inside it is of an unknown kind")
                })
            }
        }
    }

    fn first_font(&self, wanted: &usvg::Font, suits: impl Fn(&Font) -> bool) -> Option<FontKey> {
        let typeface = |family: &FontFamily| match family {
            FontFamily::Named(name) => self.art.fonts.typeface(name).ok(),
            FontFamily::Serif => self.art.fonts.typeface("serif").ok(),
            _ => None,
        };
        let typeface = wanted
            .families()
            .iter()
            .find_map(typeface)
            .or_else(|| self.art.fonts.typeface("").ok())?;
        let chain =
            typeface.chain(wanted.weight() >= 600, wanted.style() != usvg::FontStyle::Normal);
        let font = chain.fonts().map(|styled| styled.font).find(|font| suits(font))?;
        let mut fonts = lock(&self.fonts);
        let index = fonts.iter().position(|known| *known == font).unwrap_or_else(|| {
            fonts.push(font);
            fonts.len() - 1
        });
        Some(FontKey(index as u64))
    }
}

impl usvg::FontResolver for Links<'_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        self.first_font(font, |_| true)
    }

    fn select_fallback(&self, c: char, font: &usvg::Font, used: &[FontKey]) -> Option<FontKey> {
        let found =
            self.first_font(font, |font| font.glyphs().has(c)).filter(|key| !used.contains(key));
        self.keep(found.ok_or_else(|| {
            Diagnostic::error("missing-glyph", format!("no font has the character \"{c}\""))
                .hint("Turn the drawing's text into paths.")
        }))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        lock(&self.fonts)
            .get(key.0 as usize)
            .map(|font| FontData { data: font.data.clone(), index: font.index })
    }
}
