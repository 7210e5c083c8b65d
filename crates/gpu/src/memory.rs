//! A plan's buffers on the device, where they stay from the first launch to the last.

use crate::{Gpu, fault, transfer};
use clport_ir::image;
use clport_job::{Argument, Buffer, Launch, Plan};
use clport_source::Diagnostic;
use clport_wgsl::{Access, Content, Manifest};

/// What the shaders of a plan ask of one of its buffers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// To allocate: the header, the content and padding. 0 if no shader binds it.
    pub bytes: u64,
    pub is_written: bool,
}

/// What comes before a buffer's content on the device.
pub fn header(buffer: &Buffer) -> Vec<u8> {
    buffer.image.map(|it| image::header(it.size, it.order, it.channel)).unwrap_or_default()
}

pub(crate) fn device_bytes(buffer: &Buffer) -> u64 {
    header(buffer).len() as u64 + buffer.size()
}

/// One for each buffer of `plan`, given the manifest of each of its launches.
pub fn footprints<'a>(
    plan: &Plan,
    manifests: impl Iterator<Item = &'a Manifest>,
) -> Vec<Footprint> {
    let mut footprints = vec![Footprint::default(); plan.buffers.len()];
    for (Launch { arguments, .. }, manifest) in plan.launches.iter().zip(manifests) {
        for binding in &manifest.bindings {
            let (parameters, min_bytes) = match &binding.content {
                Content::Buffer { parameter } => (vec![*parameter], binding.min_bytes),
                Content::Pool { parts, .. } => (parts.iter().map(|it| it.parameter).collect(), 4),
                _ => continue,
            };
            for parameter in parameters {
                let Argument::Buffer(index) = arguments[parameter] else { continue };
                // A last `vec4` that is only partly there would be out of bounds as a whole.
                let bytes = device_bytes(&plan.buffers[index]).next_multiple_of(16);
                let footprint = &mut footprints[index];
                footprint.bytes = footprint.bytes.max(bytes).max(min_bytes.into());
                footprint.is_written |= binding.access == Access::ReadWrite;
            }
        }
    }
    footprints
}

pub(crate) struct Resident<'a> {
    pub on_device: wgpu::Buffer,
    buffer: &'a Buffer,
    is_written: bool,
}

impl<'a> Resident<'a> {
    pub fn upload(gpu: &Gpu, buffer: &'a Buffer, needs: Footprint) -> Result<Self, Diagnostic> {
        let what = format!("the buffer `{}`", buffer.name);
        fault::check_size(&gpu.device, &what, needs.bytes).map_err(|it| it.at(buffer.span))?;
        let on_device = transfer::storage(&gpu.device, needs.bytes);
        if needs.bytes > 0 {
            let header = header(buffer);
            transfer::upload(&gpu.queue, &on_device, 0, &header);
            if buffer.has_content {
                transfer::upload(&gpu.queue, &on_device, header.len() as u64, &buffer.bytes);
            }
        }
        Ok(Resident { on_device, buffer, is_written: needs.is_written })
    }

    pub async fn download(&self, gpu: &Gpu) -> Result<Vec<u8>, Diagnostic> {
        if !self.is_written {
            return Ok(self.buffer.bytes.clone());
        }
        let content = header(self.buffer).len() as u64..device_bytes(self.buffer);
        transfer::download(&gpu.device, &gpu.queue, &self.on_device, content).await
    }
}

/// A browser would otherwise keep the memory until it collects garbage.
impl Drop for Resident<'_> {
    fn drop(&mut self) {
        self.on_device.destroy();
    }
}
