//! An image is a buffer: a header of eight words, then tightly packed pixels in their own format.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ImageShape {
    D1,
    D1Buffer,
    D1Array,
    D2,
    D2Array,
    D3,
}

impl ImageShape {
    /// The layers of an array count as one.
    pub fn dimensions(self) -> u8 {
        match self {
            ImageShape::D1 | ImageShape::D1Buffer => 1,
            ImageShape::D1Array | ImageShape::D2 => 2,
            ImageShape::D2Array | ImageShape::D3 => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ImageAccess {
    Read,
    Write,
    ReadWrite,
}

impl ImageAccess {
    /// The qualifier, without its leading `__`.
    pub fn name(self) -> &'static str {
        ["read_only", "write_only", "read_write"][self as usize]
    }
}

pub const HEADER_BYTES: usize = 32;
/// Where the header has the channel order. The channel type follows.
pub const FORMAT_WORD: u64 = 3;

/// `size` is width, height and depth, 1 where there is none; the layers of an array count as its
/// next dimension. `order` and `channel` are the values of OpenCL's `CL_RGBA`, `CL_FLOAT` and so on.
pub fn header(size: [u32; 3], order: u32, channel: u32) -> Vec<u8> {
    [size[0], size[1], size[2], order, channel, 0, 0, 0].map(u32::to_le_bytes).concat()
}

/// The bits of a `sampler_t`.
pub mod sampler {
    pub const NORMALIZED: u32 = 1;
    pub const ADDRESS_NONE: u32 = 0;
    pub const ADDRESS_CLAMP_TO_EDGE: u32 = 2;
    pub const ADDRESS_CLAMP: u32 = 4;
    pub const ADDRESS_REPEAT: u32 = 6;
    pub const ADDRESS_MIRRORED_REPEAT: u32 = 8;
    pub const FILTER_NEAREST: u32 = 0x10;
    pub const FILTER_LINEAR: u32 = 0x20;
}
