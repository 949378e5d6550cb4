//! Redraws `docs/pictures/` from the PDFs of the ready games: `cargo run --example gallery`.

use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage, imageops};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const GAP: u32 = 10;

/// `page` counts from 0. The picture is `height` pixels tall.
fn render(file: &Path, page: usize, height: f32) -> Result<RgbImage> {
    let pdf =
        hayro::hayro_syntax::Pdf::new(fs::read(file)?).map_err(|error| format!("{error:?}"))?;
    let page = &pdf.pages()[page];
    let scale = height / page.render_dimensions().1;
    let settings = hayro::PixmapSettings {
        x_scale: scale,
        y_scale: scale,
        bg_color: hayro::vello_cpu::color::palette::css::WHITE,
    };
    let pixmap = hayro::render(
        page,
        &hayro::RenderCache::new(),
        &Default::default(),
        &Default::default(),
        &settings,
    );
    let samples = pixmap.data().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
    Ok(RgbImage::from_raw(pixmap.width().into(), pixmap.height().into(), samples)
        .ok_or("an empty page")?)
}

fn save(rows: &[&[RgbImage]], name: &str) -> Result<()> {
    let width = rows
        .iter()
        .map(|row| row.iter().map(|part| part.width() + GAP).sum::<u32>())
        .max()
        .unwrap_or(0);
    let height = rows[0][0].height() + GAP;
    let mut all =
        RgbImage::from_pixel(width + GAP, height * rows.len() as u32 + GAP, Rgb([222, 219, 212]));
    for (row, parts) in (0..).zip(rows) {
        parts.iter().fold(GAP, |left, part| {
            imageops::replace(&mut all, part, left.into(), (GAP + row * height).into());
            left + part.width() + GAP
        });
    }
    let file =
        fs::File::create(format!("{}/docs/pictures/{name}.jpg", env!("CARGO_MANIFEST_DIR")))?;
    Ok(all.write_with_encoder(JpegEncoder::new_with_quality(file, 78))?)
}

/// Draws a game's picture, and gives the card that is so many fifths into its first deck.
fn game(folder: &Path, fifths: usize) -> Result<RgbImage> {
    let manifest: Value = serde_json::from_slice(&fs::read(folder.join("manifest.json"))?)?;
    let deck = &manifest["files"][0];
    let fronts: Vec<&Value> = deck["pieces"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|piece| piece["side"] == "front")
        .collect();
    let (file, card) =
        (folder.join(deck["path"].as_str().unwrap_or_default()), fronts[fronts.len() * fifths / 5]);
    let [page, x, y, width, height] = ["page", "x", "y", "width", "height"]
        .map(|key| card[key].as_f64().unwrap_or_default() as f32);
    let (page, rules) = (page as usize - 1, folder.join("rules.pdf"));
    let pages = [(&rules, 0), (&file, page), (&file, page + 1)]
        .map(|(file, page)| render(file, page, 340.0));
    save(
        &[&pages.into_iter().collect::<Result<Vec<_>>>()?],
        &folder.file_name().unwrap_or_default().to_string_lossy(),
    )?;

    let zoom = 308.0 / width.max(height);
    let [x, y, width, height] = [x, y, width, height].map(|mm| (mm * zoom).round() as u32);
    let cut =
        imageops::crop_imm(&render(&file, page, 297.0 * zoom)?, x, y, width, height).to_image();
    Ok(if width > height { imageops::rotate270(&cut) } else { cut })
}

fn main() -> Result<ExitCode> {
    // Run with arguments, this is Deckle itself.
    if env::args().len() > 1 {
        return Ok(deckle::run());
    }
    let out = tempfile::tempdir()?;
    let decks = concat!(env!("CARGO_MANIFEST_DIR"), "/decks");
    if !Command::new(env::current_exe()?)
        .args(["build", decks, "--quiet", "--paper", "a4", "--out"])
        .arg(out.path())
        .status()?
        .success()
    {
        return Ok(ExitCode::FAILURE);
    }
    let mut folders =
        fs::read_dir(out.path())?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    folders.sort();
    let cards = folders
        .iter()
        .zip([3, 2, 1].repeat(folders.len()))
        .map(|(folder, fifths)| game(folder, fifths))
        .collect::<Result<Vec<_>>>()?;
    save(&cards.chunks(5).collect::<Vec<_>>(), "cards").map(|()| ExitCode::SUCCESS)
}
