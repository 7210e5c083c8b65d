//! OpenCL images: their sizes and pixel formats.

use clport_ir::Scalar;
use clport_ir::image::{self, ImageShape};
use serde::{Deserialize, Serialize};

/// Whether it is an array or has three dimensions is for the kernel's parameter to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Image {
    /// Width, height and depth, 1 where there is none. An array's layers are its next dimension.
    pub size: [u32; 3],
    /// The value of `CL_RGBA` or the like.
    pub order: u32,
    /// The value of `CL_FLOAT` or the like.
    pub channel: u32,
}

/// Each order's name, value and channels in memory; `L` is grey.
pub const ORDERS: [(&str, (u32, &str)); 13] = [
    ("R", (0x10B0, "L")),
    ("A", (0x10B1, "A")),
    ("RG", (0x10B2, "RG")),
    ("RA", (0x10B3, "RA")),
    ("RGB", (0x10B4, "RGB")),
    ("RGBA", (0x10B5, "RGBA")),
    ("BGRA", (0x10B6, "BGRA")),
    ("ARGB", (0x10B7, "ARGB")),
    ("INTENSITY", (0x10B8, "L")),
    ("LUMINANCE", (0x10B9, "L")),
    ("Rx", (0x10BA, "L")),
    ("RGx", (0x10BB, "RG")),
    ("RGBx", (0x10BC, "RGB")),
];

/// Each channel type's name, value and type in memory.
pub const CHANNELS: [(&str, (u32, Scalar)); 15] = [
    ("SNORM_INT8", (0x10D0, Scalar::I8)),
    ("SNORM_INT16", (0x10D1, Scalar::I16)),
    ("UNORM_INT8", (0x10D2, Scalar::U8)),
    ("UNORM_INT16", (0x10D3, Scalar::U16)),
    ("UNORM_SHORT_565", (0x10D4, Scalar::U16)),
    ("UNORM_SHORT_555", (0x10D5, Scalar::U16)),
    ("UNORM_INT_101010", (0x10D6, Scalar::U32)),
    ("SIGNED_INT8", (0x10D7, Scalar::I8)),
    ("SIGNED_INT16", (0x10D8, Scalar::I16)),
    ("SIGNED_INT32", (0x10D9, Scalar::I32)),
    ("UNSIGNED_INT8", (0x10DA, Scalar::U8)),
    ("UNSIGNED_INT16", (0x10DB, Scalar::U16)),
    ("UNSIGNED_INT32", (0x10DC, Scalar::U32)),
    ("HALF_FLOAT", (0x10DD, Scalar::F16)),
    ("FLOAT", (0x10DE, Scalar::F32)),
];

/// The channel types that hold a whole pixel in one number.
const PACKED: std::ops::RangeInclusive<u32> = 0x10D4..=0x10D6;
const UNORM_INT16: u32 = 0x10D3;

impl Image {
    /// As a job spells it: `RGBA`. `None` for a value that OpenCL 1.2 does not have.
    pub fn order_name(&self) -> Option<&'static str> {
        ORDERS.iter().find(|(_, (value, _))| *value == self.order).map(|&(name, _)| name)
    }

    /// As a job spells it: `FLOAT`. `None` for a value that OpenCL 1.2 does not have.
    pub fn channel_name(&self) -> Option<&'static str> {
        CHANNELS.iter().find(|(_, (value, _))| *value == self.channel).map(|&(name, _)| name)
    }

    /// The type of one channel in memory, or of a whole packed pixel.
    pub fn scalar(&self) -> Scalar {
        let found = CHANNELS.iter().find(|(_, (value, _))| *value == self.channel);
        found.map_or(Scalar::U8, |&(_, (_, scalar))| scalar)
    }

    pub fn pixel_bytes(&self) -> u32 {
        self.scalar().size() * self.channels().map_or(1, |channels| channels.len() as u32)
    }

    /// A letter for each number of a pixel. `None` where they are packed into one.
    pub fn channels(&self) -> Option<&'static str> {
        let (_, (_, letters)) = ORDERS.iter().find(|(_, (value, _))| *value == self.order)?;
        (!PACKED.contains(&self.channel)).then_some(letters)
    }

    /// Whether white is 65,535 whatever picture it came from.
    pub fn is_unorm_16(&self) -> bool {
        self.channel == UNORM_INT16
    }

    pub fn fits(&self, shape: ImageShape) -> bool {
        self.size[shape.dimensions().into()..].iter().all(|&size| size == 1)
    }

    /// What comes before its pixels, where a kernel sees it as a buffer.
    pub fn header(&self) -> Vec<u8> {
        image::header(self.size, self.order, self.channel)
    }

    pub fn bytes(&self) -> u64 {
        self.size.iter().fold(self.pixel_bytes().into(), |n, &size| n.saturating_mul(size.into()))
    }
}
