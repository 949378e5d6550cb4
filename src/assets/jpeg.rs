//! What a JPEG's markers say. A PDF takes the file as it is, so its pixels need never be decoded.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use image::metadata::Orientation;

#[derive(Clone, Copy, Debug)]
pub struct Jpeg {
    pub width: u32,
    pub height: u32,
    /// 1 for grey, 3 for colour, 4 for CMYK.
    pub components: u8,
    /// Adobe's programs store CMYK with every value turned over.
    pub inverted: bool,
    pub orientation: Orientation,
}

fn damaged(why: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why)
}

fn take<const N: usize>(reader: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).map_err(|_| damaged("the file is cut short"))?;
    Ok(bytes)
}

impl Jpeg {
    pub fn read(reader: &mut (impl BufRead + Seek)) -> io::Result<Self> {
        take::<2>(reader)?;
        let (mut frame, mut inverted, mut orientation) = (None, false, None);
        loop {
            reader.skip_until(0xff)?;
            let mut marker = 0xff;
            while marker == 0xff {
                [marker] = take(reader)?;
            }
            if matches!(marker, 0x00 | 0x01 | 0xd0..=0xd8) {
                continue;
            }
            let mut body =
                vec![0; usize::from(u16::from_be_bytes(take(reader)?)).saturating_sub(2)];
            reader.read_exact(&mut body).map_err(|_| damaged("the file is cut short"))?;
            match (marker, body.as_slice()) {
                (0xc0..=0xc2, [8, h1, h0, w1, w0, components @ (1 | 3 | 4), ..]) => {
                    frame = Some((
                        u16::from_be_bytes([*w1, *w0]),
                        u16::from_be_bytes([*h1, *h0]),
                        *components,
                    ));
                }
                (0xc0..=0xc3 | 0xc5..=0xc7 | 0xc9..=0xcb | 0xcd..=0xcf, _) => {
                    return Err(damaged("it is a rare kind of JPEG that PDF viewers cannot show"));
                }
                (0xe1, [b'E', b'x', b'i', b'f', 0, 0, exif @ ..]) => {
                    orientation = orientation.or(Orientation::from_exif_chunk(exif))
                }
                (0xee, body) if body.starts_with(b"Adobe") => inverted = true,
                (0xda | 0xd9, _) => break,
                _ => {}
            }
        }
        let (width, height, components) = frame
            .filter(|(width, height, _)| *width > 0 && *height > 0)
            .ok_or_else(|| damaged("it has no size"))?;
        let orientation = orientation.unwrap_or(Orientation::NoTransforms);
        Ok(Self {
            width: width.into(),
            height: height.into(),
            components,
            inverted: inverted && components == 4,
            orientation,
        })
    }

    /// Whether the picture that starts here has its end mark. Phones store more after it.
    pub fn check_end(reader: &mut (impl BufRead + Seek)) -> io::Result<()> {
        let start = reader.stream_position()?;
        reader.seek(SeekFrom::End(-2))?;
        if take(reader)? == [0xff, 0xd9] {
            return Ok(());
        }
        reader.seek(SeekFrom::Start(start))?;
        while reader.skip_until(0xff)? > 0 {
            if reader.fill_buf()?.first() == Some(&0xd9) {
                return Ok(());
            }
        }
        Err(damaged("the file is cut short"))
    }
}
