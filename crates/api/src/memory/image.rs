//! Making images, and asking about them.

use super::layout::{Extent, Layout};
use super::{Content, Flags, Home, Memory, formats};
use crate::context::Context;
use crate::fault::{Fault, Result, require};
use crate::info::Info;
use crate::parameters::{Listing, Pitches, Question};
use crate::{Address, Call, Handle, cl};
use clport_ir::image::ImageShape;
use clport_runtime::Image;

pub(crate) mod limits {
    pub const SIDE: u64 = 16384;
    /// Each side of a 3-D image, and the layers of an array.
    pub const DEPTH: u64 = 2048;
    pub const BUFFER_PIXELS: u64 = 1 << 27;
}

const KINDS: [(u32, ImageShape); 6] = [
    (cl::MEM_OBJECT_IMAGE1D, ImageShape::D1),
    (cl::MEM_OBJECT_IMAGE1D_BUFFER, ImageShape::D1Buffer),
    (cl::MEM_OBJECT_IMAGE1D_ARRAY, ImageShape::D1Array),
    (cl::MEM_OBJECT_IMAGE2D, ImageShape::D2),
    (cl::MEM_OBJECT_IMAGE2D_ARRAY, ImageShape::D2Array),
    (cl::MEM_OBJECT_IMAGE3D, ImageShape::D3),
];

#[derive(Clone, Copy)]
pub(crate) struct Picture {
    pub image: Image,
    pub shape: ImageShape,
}

/// A `cl_image_desc`.
#[derive(Default)]
struct Description {
    kind: u32,
    size: [u64; 3],
    layers: u64,
    pitches: Pitches,
    buffer: Handle,
}

impl Picture {
    pub fn kind(self) -> u32 {
        KINDS.iter().find(|(_, shape)| *shape == self.shape).map_or(0, |&(kind, _)| kind)
    }

    /// A region of pixels, as bytes.
    pub(super) fn extent(self, [width, height, depth]: [u64; 3]) -> Extent {
        Extent([width.saturating_mul(self.image.pixel_bytes().into()), height, depth])
    }

    pub(super) fn whole(self) -> Extent {
        self.extent(self.image.size.map(u64::from))
    }

    /// How a region lies in the host's memory. The rows of an array of lines are its slices.
    pub(super) fn on_host(self, extent: Extent, pitches: Pitches, code: i32) -> Result<Layout> {
        match self.shape {
            ImageShape::D1Array => {
                let line = Extent::line(extent.0[0]).pitched(pitches, code)?;
                Ok(Layout {
                    row: line.slice,
                    slice: line.slice.saturating_mul(extent.0[1]),
                    ..line
                })
            }
            ImageShape::D2Array | ImageShape::D3 => extent.pitched(pitches, code),
            _ => extent.pitched(Pitches { slice: 0, ..pitches }, code),
        }
    }

    /// The inverse of [`Self::on_host`].
    pub(super) fn pitches(self, layout: Layout) -> Pitches {
        let slice = match self.shape {
            ImageShape::D1Array => layout.row,
            ImageShape::D2Array | ImageShape::D3 => layout.slice,
            _ => 0,
        };
        Pitches { row: layout.row, slice }
    }
}

impl Description {
    /// Its shape, and its size with an array's layers as the next dimension.
    fn measure(&self) -> Result<(ImageShape, [u32; 3])> {
        let shape = KINDS.iter().find(|(kind, _)| *kind == self.kind).map(|&(_, shape)| shape);
        let unknown = || {
            Fault::new(
                cl::INVALID_IMAGE_DESCRIPTOR,
                format!("{:#x} is no type of image", self.kind),
            )
        };
        let (shape, [width, height, _]) = (shape.ok_or_else(unknown)?, self.size);
        let (size, most) = match shape {
            ImageShape::D1 => ([width, 1, 1], [limits::SIDE; 3]),
            ImageShape::D1Buffer => ([width, 1, 1], [limits::BUFFER_PIXELS; 3]),
            ImageShape::D1Array => ([width, self.layers, 1], [limits::SIDE, limits::DEPTH, 1]),
            ImageShape::D2 => ([width, height, 1], [limits::SIDE; 3]),
            ImageShape::D2Array => {
                ([width, height, self.layers], [limits::SIDE, limits::SIDE, limits::DEPTH])
            }
            ImageShape::D3 => (self.size, [limits::DEPTH; 3]),
        };
        let fits = (0..3).all(|d| (1..=most[d]).contains(&size[d]));
        require!(
            fits,
            cl::INVALID_IMAGE_SIZE,
            "the size is {size:?}, and each number must be from 1 to {most:?}"
        );
        Ok((shape, size.map(|size| size as u32)))
    }
}

impl Call<'_> {
    pub(crate) async fn create_image(
        &mut self,
        context: Handle,
        [flags, format, description, address]: [u64; 4],
    ) -> Result<Handle> {
        self.get::<Context>(context)?;
        self.image_format(format)?;
        require!(description != 0, cl::INVALID_IMAGE_DESCRIPTOR, "`image_desc` is null");
        let words = self.host.read_data(description, 72)?.as_chunks().0;
        let [kind, width, height, depth, layers, row, slice, levels_and_samples, buffer] =
            std::array::from_fn(|at| u64::from_le_bytes(words[at]));
        require!(
            levels_and_samples == 0,
            cl::INVALID_IMAGE_DESCRIPTOR,
            "`num_mip_levels` and `num_samples` must be 0"
        );
        let description = Description {
            kind: kind as u32,
            size: [width, height, depth],
            layers,
            pitches: Pitches { row, slice },
            buffer,
        };
        self.add_image(context, flags, format, description, address).await
    }

    pub(crate) async fn create_image_with_properties(
        &mut self,
        context: Handle,
        properties: Address,
        rest: [u64; 4],
    ) -> Result<Handle> {
        let properties = self.memory_properties(properties)?;
        let image = self.create_image(context, rest).await?;
        self.get_mut::<Memory>(image)?.properties = properties;
        Ok(image)
    }

    pub(crate) async fn create_image_2d(
        &mut self,
        context: Handle,
        [flags, format, width, height, row]: [u64; 5],
        address: Address,
    ) -> Result<Handle> {
        let (kind, size, pitches) =
            (cl::MEM_OBJECT_IMAGE2D, [width, height, 1], Pitches { row, slice: 0 });
        self.add_image(
            context,
            flags,
            format,
            Description { kind, size, pitches, ..Description::default() },
            address,
        )
        .await
    }

    pub(crate) async fn create_image_3d(
        &mut self,
        context: Handle,
        [flags, format]: [u64; 2],
        size: [u64; 3],
        pitches: Pitches,
        address: Address,
    ) -> Result<Handle> {
        let description =
            Description { kind: cl::MEM_OBJECT_IMAGE3D, size, pitches, ..Description::default() };
        self.add_image(context, flags, format, description, address).await
    }

    fn image_format(&mut self, format: Address) -> Result<(u32, u32)> {
        require!(format != 0, cl::INVALID_IMAGE_FORMAT_DESCRIPTOR, "`image_format` is null");
        let both = self.words("image_format", format, 1)?[0];
        let (order, channel) = (both as u32, (both >> 32) as u32);
        require!(
            formats::is_valid(order, channel),
            cl::INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the order {order:#x} and the channel type {channel:#x} make no format of OpenCL 1.2"
        );
        Ok((order, channel))
    }

    async fn add_image(
        &mut self,
        context: Handle,
        flags: u64,
        format: Address,
        description: Description,
        address: Address,
    ) -> Result<Handle> {
        self.get::<Context>(context)?;
        let (own_flags, (order, channel), (shape, size)) =
            (Flags::new(flags)?, self.image_format(format)?, description.measure()?);
        let Description { pitches, buffer, .. } = description;
        require!(
            formats::supported().any(|it| it == (order, channel)),
            cl::IMAGE_FORMAT_NOT_SUPPORTED,
            "the device has no order with an `x`"
        );
        let picture = Picture { image: Image { size, order, channel }, shape };
        let (extent, invalid) = (picture.whole(), cl::INVALID_IMAGE_DESCRIPTOR);
        if shape == ImageShape::D1Buffer {
            let whole = self
                .buffer(context, buffer)
                .map_err(|_| Fault::new(invalid, "`buffer` is no buffer of this context"))?;
            require!(
                extent.bytes() <= whole.bytes,
                invalid,
                "the image has more bytes than its buffer"
            );
            let memory =
                self.part_of(buffer, whole.flags.handed_down(flags)?, 0, extent.bytes())?;
            return Ok(self.add(Memory { picture: Some(picture), ..memory }, context, buffer));
        }
        require!(
            buffer == 0,
            cl::INVALID_OPERATION,
            "only a CL_MEM_OBJECT_IMAGE1D_BUFFER is made of a buffer"
        );
        own_flags.check_pointer(address)?;
        require!(
            address != 0 || pitches.row == 0,
            invalid,
            "there is a row pitch, but no `host_ptr`"
        );
        let (layout, most) =
            (picture.on_host(extent, pitches, invalid)?, self.backend.abilities().buffer_bytes);
        require!(
            extent.bytes() <= most,
            cl::MEM_OBJECT_ALLOCATION_FAILURE,
            "the image has {} bytes, and the device takes {most}",
            extent.bytes()
        );
        self.add_memory(context, own_flags, Some(picture), Content { address, layout, extent })
            .await
    }

    pub(crate) async fn supported_formats(
        &mut self,
        context: Handle,
        flags: u64,
        kind: u32,
        listing: Listing,
    ) -> Result<()> {
        self.get::<Context>(context)?;
        Flags::new(flags & !cl::MEM_KERNEL_READ_AND_WRITE)?;
        require!(
            KINDS.iter().any(|it| it.0 == kind),
            cl::INVALID_VALUE,
            "{kind:#x} is no type of image"
        );
        require!(
            listing.room > 0 || listing.items == 0,
            cl::INVALID_VALUE,
            "the list has room for nothing"
        );
        let formats = formats::supported();
        self.list(
            listing,
            &Vec::from_iter(
                formats.map(|(order, channel)| u64::from(channel) << 32 | u64::from(order)),
            ),
        )
    }

    pub(super) fn picture(&self, context: Handle, handle: Handle) -> Result<(&Memory, Picture)> {
        let memory = self.api.objects.within::<Memory>(context, handle)?;
        let not_an_image = || Fault::new(cl::INVALID_MEM_OBJECT, "that is a buffer, not an image");
        Ok((memory, memory.picture.ok_or_else(not_an_image)?))
    }

    pub(crate) async fn image_info(&mut self, handle: Handle, question: Question) -> Result<()> {
        let (memory, picture) =
            self.picture(self.api.objects.context_of::<Memory>(handle)?, handle)?;
        let ([width, height, depth], shape) = (picture.image.size.map(u64::from), picture.shape);
        let only_for =
            |shapes: &[ImageShape], size: u64| if shapes.contains(&shape) { size } else { 0 };
        let pitches = picture.pitches(memory.mapped_layout());
        let info = match question.name {
            cl::IMAGE_FORMAT => {
                Info([picture.image.order, picture.image.channel].map(u32::to_le_bytes).concat())
            }
            cl::IMAGE_ELEMENT_SIZE => u64::from(picture.image.pixel_bytes()).into(),
            cl::IMAGE_ROW_PITCH => pitches.row.into(),
            cl::IMAGE_SLICE_PITCH => pitches.slice.into(),
            cl::IMAGE_WIDTH => width.into(),
            cl::IMAGE_HEIGHT => {
                only_for(&[ImageShape::D2, ImageShape::D2Array, ImageShape::D3], height).into()
            }
            cl::IMAGE_DEPTH => only_for(&[ImageShape::D3], depth).into(),
            cl::IMAGE_ARRAY_SIZE => (only_for(&[ImageShape::D1Array], height)
                + only_for(&[ImageShape::D2Array], depth))
            .into(),
            cl::IMAGE_BUFFER => match memory.home {
                Home::Within { parent, .. } => parent.into(),
                Home::Own(_) => 0u64.into(),
            },
            cl::IMAGE_NUM_MIP_LEVELS | cl::IMAGE_NUM_SAMPLES => 0u32.into(),
            _ => return Err(question.unknown()),
        };
        self.answer(question, info)
    }
}
