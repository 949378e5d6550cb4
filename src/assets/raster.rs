//! A photo or other picture of pixels.
//!
//! Loading proves that it is whole and within the limit, and keeps none of it: a deck may have a
//! large photo on every card, so each is read again when it is written.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::sync::{Arc, OnceLock};

use image::metadata::Orientation;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader, Rgba};
use sha2::{Digest, Sha256};

use super::Jpeg;
use crate::color::Color;
use crate::diag::{Diagnostic, Result};
use crate::world::{BINARY_LIMIT, File};

pub const MOST_PIXELS: u64 = 100_000_000;

pub struct Raster {
    name: String,
    stored: Stored,
    /// In pixels, once it is turned as its EXIF data asks.
    pub width: u32,
    pub height: u32,
    pub jpeg: Option<Jpeg>,
    /// White on a clear ground.
    pub is_white: bool,
    digest: OnceLock<Result<[u8; 32]>>,
}

enum Stored {
    File(File),
    Bytes(Arc<Vec<u8>>),
}

impl Raster {
    pub fn from_file(file: File) -> Result<Self> {
        let reader = BufReader::new(file.open(BINARY_LIMIT)?);
        Self::new(file.name.clone(), reader, Stored::File(file))
    }

    pub fn from_bytes(name: &str, bytes: Arc<Vec<u8>>) -> Result<Self> {
        Self::new(name.to_owned(), Cursor::new(bytes.as_slice()), Stored::Bytes(bytes.clone()))
    }

    fn new(name: String, mut reader: impl BufRead + Seek, stored: Stored) -> Result<Self> {
        if !reader.fill_buf().is_ok_and(|start| start.starts_with(&[0xff, 0xd8])) {
            let image = decode(&name, reader)?;
            return Ok(Self {
                name,
                stored,
                width: image.width(),
                height: image.height(),
                jpeg: None,
                is_white: is_white(&image),
                digest: OnceLock::new(),
            });
        }
        let jpeg = Jpeg::read(&mut reader).map_err(|error| unreadable(&name, error))?;
        within_limit(&name, (jpeg.width, jpeg.height))?;
        Jpeg::check_end(&mut reader).map_err(|error| unreadable(&name, error))?;
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let sideways =
            matches!(jpeg.orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        let (width, height) =
            if sideways { (jpeg.height, jpeg.width) } else { (jpeg.width, jpeg.height) };
        Ok(Self {
            name,
            stored,
            width,
            height,
            jpeg: Some(jpeg),
            is_white: false,
            digest: OnceLock::new(),
        })
    }

    /// The file as it is.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match &self.stored {
            Stored::File(file) => file.bytes(BINARY_LIMIT).map(Cow::Owned),
            Stored::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }

    pub fn digest(&self) -> Result<[u8; 32]> {
        self.digest.get_or_init(|| Ok(Sha256::digest(self.bytes()?).into())).clone()
    }

    /// Differs whenever the picture does, and is quicker to have than its digest.
    pub fn version(&self) -> impl std::hash::Hash {
        match &self.stored {
            Stored::File(file) => {
                (Some((file.path.clone(), crate::world::stamp(&file.path))), None)
            }
            Stored::Bytes(_) => (None, self.digest().ok()),
        }
    }

    /// The pixels, upright.
    pub fn decode(&self) -> Result<DynamicImage> {
        decode(&self.name, Cursor::new(&*self.bytes()?))
    }
}

impl PartialEq for Raster {
    fn eq(&self, other: &Self) -> bool {
        let same_size = (self.width, self.height) == (other.width, other.height);
        std::ptr::eq(self, other) || same_size && self.bytes().ok() == other.bytes().ok()
    }
}

fn decode(name: &str, reader: impl BufRead + Seek) -> Result<DynamicImage> {
    let mut reader =
        ImageReader::new(reader).with_guessed_format().map_err(|error| unreadable(name, error))?;
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(|error| unreadable(name, error))?;
    within_limit(name, decoder.dimensions())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(|error| unreadable(name, error))?;
    image.apply_orientation(orientation);
    Ok(image)
}

fn is_white(image: &DynamicImage) -> bool {
    let colors = || {
        image.pixels().map(|(_, _, Rgba([red, green, blue, alpha]))| Color {
            red,
            green,
            blue,
            alpha,
        })
    };
    image.has_alpha()
        && colors().all(|color| color.alpha == 0 || color.is_whitish())
        && colors().any(|color| color.alpha == 0)
}

fn within_limit(name: &str, (width, height): (u32, u32)) -> Result<()> {
    if u64::from(width) * u64::from(height) <= MOST_PIXELS {
        return Ok(());
    }
    Err(Diagnostic::error(
        "limit",
        format!("{name} is {width} x {height} pixels, past the limit of 100 megapixels an image"),
    )
    .hint("Scale it down: a whole poker card needs 750 x 1050."))
}

fn unreadable(name: &str, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("image", format!("{name} cannot be read as a picture: {error}"))
        .hint("Save it again as PNG, JPEG, WebP or SVG.")
}
