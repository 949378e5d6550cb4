//! Photos as image objects.

use std::io;

use image::DynamicImage;
use image::metadata::Orientation;
use lopdf::{Dictionary, ObjectId, Stream, dictionary};

use super::{deflated, numbers};
use crate::assets::Raster;
use crate::geom::{Rect, Transform};

/// The image, and its mask if any of it is transparent.
pub fn streams(
    raster: &Raster,
    [id, mask_id]: [ObjectId; 2],
) -> io::Result<Vec<(ObjectId, Stream)>> {
    let failed = |error: crate::diag::Diagnostic| io::Error::other(error.message.clone());
    if let Some(jpeg) = raster.jpeg {
        let mut dictionary = header(jpeg.width, jpeg.height, jpeg.components);
        dictionary.set("Filter", "DCTDecode");
        if jpeg.inverted {
            dictionary.set("Decode", numbers([1.0, 0.0].repeat(4)));
        }
        return Ok(vec![(
            id,
            Stream::new(dictionary, raster.bytes().map_err(failed)?.into_owned()),
        )]);
    }
    let image = raster.decode().map_err(failed)?;
    let (width, height) = (image.width(), image.height());
    let alpha = |image: &DynamicImage| {
        image::GenericImageView::pixels(image).map(|(.., pixel)| pixel[3]).collect::<Vec<u8>>()
    };
    let mask = image
        .color()
        .has_alpha()
        .then(|| alpha(&image))
        .filter(|alpha| alpha.iter().any(|alpha| *alpha < 255));
    let (samples, components) = if image.color().has_color() {
        (image.into_rgb8().into_raw(), 3)
    } else {
        (image.into_luma8().into_raw(), 1)
    };
    let mut colors = packed(samples, width, height, components);
    let Some(mask) = mask else { return Ok(vec![(id, colors)]) };
    colors.dict.set("SMask", mask_id);
    Ok(vec![(id, colors), (mask_id, packed(mask, width, height, 1))])
}

fn header(width: u32, height: u32, components: u8) -> Dictionary {
    let space = match components {
        1 => "DeviceGray",
        4 => "DeviceCMYK",
        _ => "DeviceRGB",
    };
    dictionary! { "Type" => "XObject", "Subtype" => "Image", "Width" => width, "Height" => height, "ColorSpace" => space, "BitsPerComponent" => 8 }
}

/// Each sample as its difference from the one to its left, which deflates far better.
fn packed(mut samples: Vec<u8>, width: u32, height: u32, components: u8) -> Stream {
    let step = usize::from(components);
    for row in samples.chunks_exact_mut(width as usize * step) {
        (step..row.len()).rev().for_each(|at| row[at] = row[at].wrapping_sub(row[at - step]));
    }
    let mut dictionary = header(width, height, components);
    dictionary.set(
        "DecodeParms",
        dictionary! { "Predictor" => 2, "Colors" => components, "Columns" => width },
    );
    deflated(dictionary, &samples)
}

/// From an image's unit square to `rect`, upright. A JPEG is stored as the camera held it.
pub fn placement(raster: &Raster, rect: Rect) -> Transform {
    let [a, b, c, d, e, f] =
        match raster.jpeg.map_or(Orientation::NoTransforms, |jpeg| jpeg.orientation) {
            Orientation::NoTransforms => [1, 0, 0, 1, 0, 0],
            Orientation::FlipHorizontal => [-1, 0, 0, 1, 1, 0],
            Orientation::Rotate180 => [-1, 0, 0, -1, 1, 1],
            Orientation::FlipVertical => [1, 0, 0, -1, 0, 1],
            Orientation::Rotate90 => [0, 1, -1, 0, 1, 0],
            Orientation::Rotate270 => [0, -1, 1, 0, 0, 1],
            Orientation::Rotate90FlipH => [0, 1, 1, 0, 0, 0],
            Orientation::Rotate270FlipH => [0, -1, -1, 0, 1, 1],
        }
        .map(|entry: i8| f32::from(entry));
    Transform::from_row(rect.width, 0.0, 0.0, rect.height, rect.x, rect.y)
        .pre_concat(Transform::from_row(a, b, c, d, e, f))
        .pre_concat(Transform::from_row(1.0, 0.0, 0.0, -1.0, 0.0, 1.0))
}
