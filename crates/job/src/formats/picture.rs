//! Pictures: PNG and JPEG into buffers, and buffers as pixels.

use super::decoded::Decoded;
use super::{Table, Wanted, fault};
use crate::{Buffer, Element, Image, limits};
use clport_ir::Scalar;
use clport_source::Diagnostic;
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

/// A buffer as a picture, with 16 bits for each of red, green, blue and alpha.
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u16; 4]>,
}

/// How a pixel lies in memory: its element, and a letter for each lane, with `L` for grey.
fn layout(element: &Element, image: Option<Image>) -> Result<(Element, &'static str), String> {
    if let Some(image) = image {
        let channels = image.channels().ok_or("a packed channel type takes only raw bytes")?;
        return Ok((Element::scalar(image.scalar()), channels));
    }
    let channels = ["L", "LA", "RGB", "RGBA"].get(element.lanes.len() - 1);
    let too_wide = || format!("a pixel has one to four numbers, and `{}` has more", element.name);
    Ok((element.clone(), channels.ok_or_else(too_wide)?))
}

/// White: 1 for floats, 255 for bytes, and for wider integers 65,535 if the picture `is_deep`.
fn white(scalar: Scalar, is_deep: bool) -> f64 {
    match scalar.size() {
        _ if scalar.is_float() => 1.0,
        2.. if is_deep => 65535.0,
        _ => 255.0,
    }
}

pub(super) fn read(file: &[u8], element: &Element, wanted: Wanted) -> Result<Table, Diagnostic> {
    let (element, channels) = layout(element, wanted.image).map_err(fault)?;
    let pixel_bytes = (channels.len() / element.lanes.len()) as u64 * u64::from(element.size);
    let picture =
        Decoded::new(file, &|pixels| limits::check_room(pixels * pixel_bytes, wanted.room))?;
    let is_deep = picture.is_deep() || wanted.image.is_some_and(|image| image.is_unorm_16());
    let [width, height] = picture.size();
    let mut bytes = limits::allocate(width * height * pixel_bytes as usize)?;
    let pixels = (0..width * height).map(|at| picture.pixel(at % width, at / width));
    let mut levels =
        pixels.flat_map(|pixel| channels.bytes().map(move |name| channel(pixel, name)));
    element.write_numbers::<Diagnostic>(&mut bytes, |scalar| {
        let level = f64::from(levels.next().unwrap_or(0)) * white(scalar, is_deep) / 65535.0;
        Ok(if scalar.is_float() { scalar.bits_of(level) } else { level.round() as u64 })
    })?;
    Ok(Table { bytes, shape: vec![width, height] })
}

/// Grey has the weights of ITU-R BT.601.
fn channel(pixel: [u16; 4], letter: u8) -> u16 {
    let [red, green, blue, _] = pixel.map(u64::from);
    match b"RGBA".iter().position(|&name| name == letter) {
        Some(at) => pixel[at],
        None => ((19595 * red + 38470 * green + 7471 * blue + 32768) >> 16) as u16,
    }
}

impl Picture {
    /// Draws `bytes`, a result for `buffer`, as reading a picture would have stored it. The slices
    /// of a volume lie one below the other.
    pub fn new(buffer: &Buffer, bytes: &[u8]) -> Result<Picture, String> {
        let (element, channels) = layout(&buffer.element, buffer.image)?;
        let width = match (buffer.image, &buffer.shape[..]) {
            (Some(image), _) => image.size[0],
            (None, &[width, ..]) if width > 0 => width as u32,
            _ => return Err(format!("give `{}` a `shape = [width, height]`", buffer.name)),
        };
        let is_deep = buffer.image.is_some_and(|image| image.is_unorm_16())
            || element.numbers(bytes).any(|(scalar, bits)| scalar.float_value(bits) > 255.0);
        let level = |(scalar, bits): (Scalar, u64)| {
            let scalar = if scalar == Scalar::I8 { Scalar::U8 } else { scalar };
            (scalar.float_value(bits) / white(scalar, is_deep) * 65535.0).round() as u16
        };
        let levels: Vec<u16> = element.numbers(bytes).map(level).collect();
        let pixel = |levels: &[u16]| {
            let find = |letter| channels.find(letter).map(|at| levels[at]);
            let [red, green, blue] = ['R', 'G', 'B'].map(|c| find(c).or(find('L')).unwrap_or(0));
            [red, green, blue, find('A').unwrap_or(u16::MAX)]
        };
        let pixels: Vec<[u16; 4]> = levels.chunks_exact(channels.len()).map(pixel).collect();
        Ok(Picture { width, height: pixels.len() as u32 / width, pixels })
    }

    /// Four bytes a pixel, as a canvas takes them.
    pub fn rgba(&self) -> Vec<u8> {
        self.narrow(&[0, 1, 2, 3])
    }

    fn narrow(&self, channels: &[usize]) -> Vec<u8> {
        self.levels(channels).map(|level| ((u32::from(level) + 128) / 257) as u8).collect()
    }

    fn levels<'a>(&'a self, channels: &'a [usize]) -> impl Iterator<Item = u16> + 'a {
        self.pixels.iter().flat_map(|pixel| channels.iter().map(|&at| pixel[at]))
    }

    fn encode(
        &self,
        encoder: impl ImageEncoder,
        data: &[u8],
        color: ExtendedColorType,
    ) -> Result<(), String> {
        encoder.write_image(data, self.width, self.height, color).map_err(|e| e.to_string())
    }
}

/// Grey or RGBA, with 16 bits only where 8 would lose something.
pub(super) fn png(buffer: &Buffer, bytes: &[u8]) -> Result<Vec<u8>, String> {
    use ExtendedColorType::{L8, L16, Rgba8, Rgba16};
    let picture = Picture::new(buffer, bytes)?;
    let is_grey = layout(&buffer.element, buffer.image)?.1 == "L";
    let (channels, narrow, deep): (&[usize], _, _) =
        if is_grey { (&[0], L8, L16) } else { (&[0, 1, 2, 3], Rgba8, Rgba16) };
    let (data, color) = if picture.levels(channels).all(|level| level % 257 == 0) {
        (picture.narrow(channels), narrow)
    } else {
        (picture.levels(channels).flat_map(u16::to_ne_bytes).collect(), deep)
    };
    let mut file = Vec::new();
    picture.encode(PngEncoder::new(&mut file), &data, color).map(|()| file)
}

pub(super) fn jpeg(buffer: &Buffer, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let (picture, mut file) = (Picture::new(buffer, bytes)?, Vec::new());
    let encoder = JpegEncoder::new_with_quality(&mut file, 95);
    picture.encode(encoder, &picture.narrow(&[0, 1, 2]), ExtendedColorType::Rgb8).map(|()| file)
}
