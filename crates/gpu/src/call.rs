//! One kernel on the caller's own buffers.

use crate::fault::Watch;
use crate::pipeline::Loops;
use crate::{BoundKernel, Gpu};
use clport_ir::Module;
use clport_runtime::{Signature, Sizes, find_kernel};
use clport_source::Diagnostic;
use clport_wgsl as wgsl;

/// What `clEnqueueNDRangeKernel` and the `clSetKernelArg` calls before it say.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub kernel: &'a str,
    /// One to three sizes, each a multiple of its `local` size unless the source is OpenCL C 2.0 or later.
    pub global: &'a [u32],
    pub local: &'a [u32],
    pub arguments: &'a [Argument<'a>],
}

/// What a kernel's parameter is given: `Buffer(&buffer)`, `Null`, `Local { bytes }`, or
/// `Value(&bytes)` for a scalar, vector, struct or sampler as C lays it out.
///
/// A buffer needs the usage `STORAGE`; also `COPY_SRC` and `COPY_DST` if the kernel has more buffers
/// than the device has bindings. An image starts with eight words: width, height, depth,
/// `cl_channel_order`, `cl_channel_type` and three zeros.
pub type Argument<'a> = clport_runtime::Argument<&'a wgpu::Buffer, &'a [u8]>;

impl Gpu {
    /// Translates a kernel of `module` for this device and this call, and binds its arguments.
    /// The kernels of one module share its variables, which keep their values on this device.
    pub async fn bind(
        &mut self,
        module: &Module,
        call: Call<'_>,
    ) -> Result<BoundKernel, Diagnostic> {
        let kernel = find_kernel(module, call.kernel)?;
        let signature = Signature::of(module, kernel);
        signature.check_arguments(call.arguments)?;
        let [global, local] = [call.global, call.local]
            .map(|sizes| Vec::from_iter(sizes.iter().map(|&it| it.into())));
        let sizes = Sizes { global: &global, local: Some(&local), offset: None };
        let size = sizes.resolve(Some(&signature), call.arguments)?;
        let shape = wgsl::Launch::new(size, call.arguments, |buffer| (buffer.size(), None));
        let options = wgsl::Options {
            target: self.target(false),
            launch: Some(shape.clone()),
            optimize: true,
            loop_budget: None,
        };
        let shader = wgsl::translate(module, kernel, &options)?;
        let loops = if shader.loops_are_finite { Loops::Trusted } else { Loops::Counted };
        let pipeline = self.pipelines.get(&self.device, &shader, loops).await?;
        let watch = Watch::start(&self.device);
        let bound = self.variables.with(module, |variables| {
            BoundKernel::new(self, &pipeline, &shader.manifest, &shape, call.arguments, variables)
        });
        watch.finish(bound).await
    }
}
