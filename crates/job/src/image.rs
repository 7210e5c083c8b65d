//! OpenCL images: their sizes, pixel formats and samplers.

use crate::file::Node;
use clport_ir::Scalar;
use clport_ir::image::{ImageShape, sampler};
use clport_source::{Diagnostic, Span};
use serde::{Deserialize, Serialize};

/// Whether it is an array or has three dimensions is for the kernel's parameter to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// Width, height and depth, 1 where there is none. An array's layers are its next dimension.
    pub size: [u32; 3],
    /// The value of `CL_RGBA` or the like.
    pub order: u32,
    /// The value of `CL_FLOAT` or the like.
    pub channel: u32,
}

/// Each order's name, value and channels in memory; `L` is grey.
const ORDERS: [(&str, (u32, &str)); 13] = [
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
const CHANNELS: [(&str, (u32, Scalar)); 15] = [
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
    pub(crate) fn channels(&self) -> Option<&'static str> {
        let (_, (_, letters)) = ORDERS.iter().find(|(_, (value, _))| *value == self.order)?;
        (!PACKED.contains(&self.channel)).then_some(letters)
    }

    /// Whether white is 65,535 whatever picture it came from.
    pub(crate) fn is_unorm_16(&self) -> bool {
        self.channel == UNORM_INT16
    }

    pub(crate) fn fits(&self, shape: ImageShape) -> bool {
        let dimensions = match shape {
            ImageShape::D1 | ImageShape::D1Buffer => 1,
            ImageShape::D1Array | ImageShape::D2 => 2,
            ImageShape::D2Array | ImageShape::D3 => 3,
        };
        self.size[dimensions..].iter().all(|&size| size == 1)
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.size.iter().fold(self.pixel_bytes().into(), |n, &size| n.saturating_mul(size.into()))
    }
}

/// `image = { … }`. A picture gives the sizes that are left out, which are 0 until then.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImageEntry {
    pub image: Image,
    pub span: Span,
}

impl ImageEntry {
    pub fn read(node: &Node) -> Result<Self, Diagnostic> {
        node.only("an image", &["width", "height", "depth", "layers", "order", "channel"])?;
        let size = |key| {
            node.optional(key, |size| match u32::try_from(size.count()?) {
                Ok(size @ 1..) => Ok(size),
                _ => Err(size.expected("a size from 1 to 4,294,967,295")),
            })
        };
        let (width, height, layers) = (size("width")?, size("height")?, size("layers")?);
        let rest = match height {
            Some(height) => [height, size("depth")?.or(layers).unwrap_or(1)],
            None => [layers.unwrap_or(width.is_some().into()), size("depth")?.unwrap_or(1)],
        };
        let order = node.required("order", "\"RGBA\"")?.choice("a channel order", &ORDERS)?;
        let channel = node.required("channel", "\"FLOAT\"")?.choice("a channel type", &CHANNELS)?;
        let size = [width.unwrap_or(0), rest[0], rest[1]];
        Ok(ImageEntry {
            image: Image { size, order: order.0, channel: channel.0 },
            span: node.span,
        })
    }
}

pub(crate) const USUAL_SAMPLER: &str =
    "{ normalized = false, addressing = \"CLAMP_TO_EDGE\", filter = \"NEAREST\" }";

pub(crate) fn read_sampler(node: &Node) -> Result<u32, Diagnostic> {
    const ADDRESSING: [(&str, u32); 5] = [
        ("NONE", sampler::ADDRESS_NONE),
        ("CLAMP_TO_EDGE", sampler::ADDRESS_CLAMP_TO_EDGE),
        ("CLAMP", sampler::ADDRESS_CLAMP),
        ("REPEAT", sampler::ADDRESS_REPEAT),
        ("MIRRORED_REPEAT", sampler::ADDRESS_MIRRORED_REPEAT),
    ];
    const FILTERS: [(&str, u32); 2] =
        [("NEAREST", sampler::FILTER_NEAREST), ("LINEAR", sampler::FILTER_LINEAR)];
    node.entries().map_err(|error| error.hint(format!("write `{USUAL_SAMPLER}`")))?;
    node.only("a sampler", &["normalized", "addressing", "filter"])?;
    let is_normalized = node.optional("normalized", Node::bool)?.unwrap_or(false);
    let addressing =
        node.optional("addressing", |n| n.choice("an addressing mode", &ADDRESSING))?;
    let filter = node.optional("filter", |name| name.choice("a filter", &FILTERS))?;
    let coordinates = if is_normalized { sampler::NORMALIZED } else { 0 };
    let addressing = addressing.unwrap_or(sampler::ADDRESS_CLAMP_TO_EDGE);
    Ok(coordinates | addressing | filter.unwrap_or(sampler::FILTER_NEAREST))
}
