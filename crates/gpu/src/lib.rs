//! The wgpu engine: the same code on Vulkan, Metal, DX12 and in a browser.
//!
//! [`Gpu::run`] runs a whole plan. A program with a device and buffers of its own wraps the device
//! with [`Gpu::with_device`], and gets from [`Gpu::bind`] a launch to put in its own encoders.

mod adapter;
mod bound;
mod call;
mod fault;
mod gpu;
mod marker;
mod memory;
mod parts;
mod pipeline;
mod printf;
mod run;
mod shaders;
mod target;
mod timer;
mod transfer;

pub use adapter::adapters;
pub use bound::BoundKernel;
pub use call::{Argument, Call};
pub use gpu::Gpu;
pub use wgpu;

/// How a plan maps to shaders and buffers, for those who show or export it without a device.
#[doc(hidden)]
pub mod layout {
    pub use crate::bound::check_status;
    pub use crate::memory::{Footprint, footprints, header};
    pub use crate::printf::{PRINTF_BYTES, decode as decode_printf};
    pub use crate::shaders::{Translator, shape_of, values_of};
}
