//! The wgpu engine: the same code on Vulkan, Metal, DX12 and in a browser.
//!
//! [`GpuDevice`] takes commands, and [`run`] gives it a whole plan. A program with a device and
//! buffers of its own wraps the device with [`Gpu::with_device`], and gets from [`Gpu::bind`] a
//! launch to put in its own encoders. Both follow a shader's manifest through `bindings`.

mod adapter;
mod bindings;
mod bound;
mod call;
mod device;
mod fault;
mod gpu;
mod marker;
mod pipeline;
mod reports;
mod run;
mod target;
mod transfer;
mod variables;

pub use adapter::adapters;
pub use bound::BoundKernel;
pub use call::{Argument, Call};
pub use device::{GpuDevice, Translate};
pub use gpu::{Gpu, describe};
pub use run::run;
pub use wgpu;
