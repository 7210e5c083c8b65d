//! A PNG or JPEG as its decoder leaves it. `image`'s own conversions would need a second, larger
//! copy of the pixels, and would add much to the playground's download.

use super::fault;
use crate::limits;
use clport_source::Diagnostic;
use image::codecs::{jpeg::JpegDecoder, png::PngDecoder};
use image::{ColorType, ImageDecoder, ImageError, Limits};
use std::io::Cursor;

type Fits<'a> = &'a dyn Fn(u64) -> Result<(), Diagnostic>;

pub(super) struct Decoded {
    data: Vec<u8>,
    color: ColorType,
    stored_size: [usize; 2],
    /// How the camera was held, as EXIF numbers it: 1 is upright, and from 5 on it is on its side.
    orientation: u8,
}

impl Decoded {
    /// `fits` is told how many pixels there are, before any is decoded.
    pub fn new(file: &[u8], fits: Fits) -> Result<Decoded, Diagnostic> {
        if file.starts_with(&[0xff, 0xd8]) {
            Decoded::by(JpegDecoder::new(Cursor::new(file)).map_err(damaged)?, fits)
        } else {
            let decoder = PngDecoder::with_limits(Cursor::new(file), Limits::default());
            Decoded::by(decoder.map_err(damaged)?, fits)
        }
    }

    fn by(mut decoder: impl ImageDecoder, fits: Fits) -> Result<Decoded, Diagnostic> {
        let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
        let pixels = u64::from(width) * u64::from(height);
        limits::check("it", pixels, "pixels", limits::PICTURE_PIXELS)?;
        fits(pixels)?;
        let orientation = decoder.orientation().map_or(1, |orientation| orientation.to_exif());
        let mut data = limits::allocate(decoder.total_bytes() as usize)?;
        decoder.read_image(&mut data).map_err(damaged)?;
        Ok(Decoded { data, color, stored_size: [width as usize, height as usize], orientation })
    }

    /// Whether it has 16 bits a channel.
    pub fn is_deep(&self) -> bool {
        self.color.bytes_per_pixel() > self.color.channel_count()
    }

    /// Width and height, upright.
    pub fn size(&self) -> [usize; 2] {
        let [width, height] = self.stored_size;
        if self.orientation >= 5 { [height, width] } else { [width, height] }
    }

    /// Red, green, blue and alpha, with 16 bits each.
    pub fn pixel(&self, x: usize, y: usize) -> [u16; 4] {
        let [width, height] = self.stored_size;
        let (x, y) = if self.orientation >= 5 { (y, x) } else { (x, y) };
        let x = if matches!(self.orientation, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
        let y = if matches!(self.orientation, 3 | 4 | 6 | 7) { height - 1 - y } else { y };
        let bytes = &self.data[(y * width + x) * usize::from(self.color.bytes_per_pixel())..];
        let level = |at: usize| match self.is_deep() {
            true => u16::from_ne_bytes([bytes[2 * at], bytes[2 * at + 1]]),
            false => u16::from(bytes[at]) * 257,
        };
        let [red, green, blue] = if self.color.has_color() { [0, 1, 2] } else { [0; 3] }.map(level);
        let last = usize::from(self.color.channel_count() - 1);
        [red, green, blue, if self.color.has_alpha() { level(last) } else { u16::MAX }]
    }
}

fn damaged(error: ImageError) -> Diagnostic {
    fault(format!("it is no sound PNG or JPEG: {error}"))
}
