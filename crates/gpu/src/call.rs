//! One kernel on the caller's own buffers.

use crate::fault::Watch;
use crate::pipeline::Loops;
use crate::{BoundKernel, Gpu};
use clport_ir::{Kernel, Module, Parameter, ParameterKind};
use clport_source::{Code, Diagnostic};
use clport_wgsl as wgsl;

/// What `clEnqueueNDRangeKernel` and the `clSetKernelArg` calls before it say.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub kernel: &'a str,
    /// One to three sizes, each a multiple of its `local` size.
    pub global: &'a [u32],
    pub local: &'a [u32],
    pub arguments: &'a [Argument<'a>],
}

/// What a kernel's parameter is given.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    /// It needs the usage `STORAGE`; also `COPY_SRC` and `COPY_DST` if the kernel has more buffers
    /// than the device has bindings. An image starts with eight words: width, height, depth,
    /// `cl_channel_order`, `cl_channel_type` and three zeros.
    Buffer(&'a wgpu::Buffer),
    Null,
    Local {
        bytes: u32,
    },
    /// A scalar, vector, struct or sampler, as C lays it out.
    Value(&'a [u8]),
}

impl Gpu {
    /// Translates a kernel of `module` for this device and this call, and binds its arguments.
    pub async fn bind(
        &mut self,
        module: &Module,
        call: Call<'_>,
    ) -> Result<BoundKernel, Diagnostic> {
        let kernel = find_kernel(module, call.kernel)?;
        check_arguments(module, kernel, call.arguments)?;
        let shape = call.shape()?;
        if let Some(required) = kernel.required_group_size.filter(|size| *size != shape.local) {
            let message = format!("the kernel's `reqd_work_group_size` is {required:?}");
            return Err(Diagnostic::error(Code::WorkSize, message));
        }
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
        let bound = BoundKernel::new(self, pipeline, &shader.manifest, &shape, call.arguments);
        watch.finish(bound).await
    }
}

impl Call<'_> {
    fn shape(&self) -> Result<wgsl::Launch, Diagnostic> {
        let Call { global, local, .. } = *self;
        let divides = |(&global, &local): (&u32, &u32)| global > 0 && global.is_multiple_of(local);
        let counts_agree = (1..=3).contains(&global.len()) && global.len() == local.len();
        if !counts_agree || !global.iter().zip(local).all(divides) {
            let message = format!("the global size {global:?} is not a multiple of {local:?}");
            return Err(Diagnostic::error(Code::WorkSize, message));
        }
        let padded = |sizes: &[u32]| [0, 1, 2].map(|d| sizes.get(d).copied().unwrap_or(1));
        Ok(wgsl::Launch {
            dimensions: global.len() as u32,
            global: padded(global),
            local: padded(local),
            offset: [0; 3],
            arguments: self.arguments.iter().map(|argument| self.shape_of(argument)).collect(),
        })
    }

    fn shape_of(&self, argument: &Argument) -> wgsl::Argument {
        match *argument {
            Argument::Buffer(buffer) => {
                let is_other = |other: &&Argument| other.buffer() != Some(buffer);
                let id = self.arguments.iter().take_while(is_other).count() as u32;
                wgsl::Argument::Buffer { id, bytes: buffer.size(), format: None }
            }
            Argument::Null => wgsl::Argument::Null,
            Argument::Local { bytes } => wgsl::Argument::Local { bytes },
            Argument::Value(_) => wgsl::Argument::Value,
        }
    }
}

impl<'a> Argument<'a> {
    pub(crate) fn buffer(self) -> Option<&'a wgpu::Buffer> {
        if let Argument::Buffer(buffer) = self { Some(buffer) } else { None }
    }

    pub(crate) fn value(self) -> &'a [u8] {
        if let Argument::Value(bytes) = self { bytes } else { &[] }
    }
}

pub(crate) fn find_kernel<'a>(module: &'a Module, name: &str) -> Result<&'a Kernel, Diagnostic> {
    let unknown = || Diagnostic::error(Code::Job, format!("there is no kernel `{name}`"));
    module.kernel(name).ok_or_else(unknown)
}

fn check_arguments(
    module: &Module,
    kernel: &Kernel,
    arguments: &[Argument],
) -> Result<(), Diagnostic> {
    let (name, wanted, given) = (&kernel.name, kernel.params.len(), arguments.len());
    if wanted != given {
        let message = format!("`{name}` takes {wanted} arguments, and was given {given}");
        return Err(Diagnostic::error(Code::Argument, message));
    }
    let fits = |parameter: &Parameter, argument| match (parameter.kind, argument) {
        (ParameterKind::Buffer { .. }, Argument::Buffer(_) | Argument::Null) => true,
        (ParameterKind::Image { .. }, Argument::Buffer(_)) => true,
        (ParameterKind::Local { .. }, Argument::Local { bytes }) => bytes > 0,
        (ParameterKind::Sampler, Argument::Value(bytes)) => bytes.len() == 4,
        (ParameterKind::Value(ty), Argument::Value(bytes)) => {
            bytes.len() == module.types.size(ty) as usize
        }
        _ => false,
    };
    match kernel.params.iter().zip(arguments).find(|(parameter, given)| !fits(parameter, **given)) {
        Some((Parameter { name, type_name, span, .. }, _)) => {
            let message = format!("the argument for `{name}` does not fit its type, `{type_name}`");
            Err(Diagnostic::error(Code::Argument, message).at(*span))
        }
        None => Ok(()),
    }
}
