//! The colours that a buffer is drawn in.

use super::extremes;
use crate::protocol::Results;
use clport_ir::Scalar;
use clport_job::Picture;
use clport_job::number::show;

pub struct Pixels {
    pub rgba: Vec<u8>,
    /// What the caption must add for the picture to be understood.
    pub remark: String,
    /// The numbers are colours as they stand, as a picture file would hold them.
    pub is_as_stored: bool,
}

impl Pixels {
    /// `bytes` is one version of the buffer.
    pub fn new(results: &Results, bytes: &[u8]) -> Pixels {
        let mut pixels = match Picture::new(&results.buffer, bytes) {
            Ok(picture) => {
                Pixels { rgba: picture.rgba(), remark: String::new(), is_as_stored: true }
            }
            Err(reason) => {
                return Pixels {
                    rgba: Vec::new(),
                    remark: format!(": {reason}"),
                    is_as_stored: true,
                };
            }
        };
        if results.buffer.image.is_none() {
            pixels.stretch(results, bytes);
        }
        // The fourth lane of a `float4` is as often a mass or padding as it is opacity.
        let is_colour = results.buffer.image.is_some() || results.buffer.element.size == 4;
        let alphas = || pixels.rgba.iter().skip(3).step_by(4);
        if alphas().any(|&alpha| alpha < 255) && (!is_colour || alphas().all(|&alpha| alpha == 0)) {
            pixels.rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
            pixels.remark += ", without its fourth lane";
            pixels.is_as_stored = false;
        }
        pixels
    }

    /// Numbers that are no brightnesses are spread from black to white, and the range is named.
    /// Pairs are drawn in red and green.
    fn stretch(&mut self, results: &Results, bytes: &[u8]) {
        let element = &results.buffer.element;
        let lanes = &element.lanes[..element.lanes.len().min(3)];
        let elements = || bytes.chunks_exact(element.size as usize);
        let value =
            |element: &[u8], lane: usize| lanes[lane].scalar.float_value(lanes[lane].read(element));
        let [low, high] =
            extremes(elements().flat_map(|it| (0..lanes.len()).map(move |lane| value(it, lane))));
        let scalar = lanes[0].scalar;
        let white = match scalar {
            Scalar::U16 if high > 255.0 => 65535.0,
            _ if scalar.is_float() => 1.0,
            _ => 255.0,
        };
        let is_spread = low < 0.0 || high > white || low < high && high < white / 8.0;
        if !is_spread && lanes.len() != 2 {
            return;
        }
        let [black, white] = if is_spread { [low, high] } else { [0.0, white] };
        for (element, pixel) in elements().zip(self.rgba.as_chunks_mut::<4>().0) {
            let level = |lane| match black < white {
                true => ((value(element, lane) - black) / (white - black) * 255.0) as u8,
                false => 128,
            };
            *pixel = match lanes.len() {
                1 => [level(0), level(0), level(0), 255],
                2 => [level(0), level(1), 0, 255],
                _ => [level(0), level(1), level(2), pixel[3]],
            };
        }
        let [from, to] = [low, high].map(|value| show(scalar, scalar.bits_of(value)));
        if is_spread {
            self.remark =
                if low < high { format!(", {from} to {to}") } else { format!(", all {from}") };
        }
        self.is_as_stored = false;
    }
}
