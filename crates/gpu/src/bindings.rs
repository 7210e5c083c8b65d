//! A pipeline with all its bindings filled, as its manifest says.

use crate::reports::Reports;
use crate::{Gpu, fault, transfer};
use clport_source::Diagnostic;
use clport_wgsl::{Access, Binding, Content, Launch, Manifest};
use std::num::NonZero;
use wgpu::{BindGroup, Buffer, BufferUsages, CommandEncoder, ComputePass, ComputePipeline};

/// Every device can bind a buffer from a multiple of this.
pub(crate) const VALUES_ALIGN: usize = 256;

#[derive(Debug)]
pub(crate) struct Bindings {
    pipeline: ComputePipeline,
    group: BindGroup,
    has_values: bool,
    pooled: Vec<Pooled>,
}

/// What fills the bindings of one launch.
pub(crate) struct Filling<'a> {
    pub shape: &'a Launch,
    /// By parameter.
    pub buffers: &'a [Option<&'a Buffer>],
    /// Each dispatch finds its values at a place of its own in this.
    pub values: &'a Buffer,
    pub reports: &'a mut Reports,
    /// The buffer of the program's variables, once a launch has needed it.
    pub variables: &'a mut Option<Buffer>,
}

/// A buffer that shares its binding with others, and so is copied in and out.
#[derive(Debug)]
struct Pooled {
    buffer: Buffer,
    pool: Buffer,
    offset: u64,
    bytes: u64,
    is_written: bool,
}

pub(crate) fn values_buffer(gpu: &Gpu, bytes: usize) -> Buffer {
    let usage = BufferUsages::UNIFORM
        | BufferUsages::STORAGE
        | BufferUsages::COPY_DST
        | BufferUsages::COPY_SRC;
    transfer::allocate(&gpu.device, bytes as u64, usage)
}

/// Adds `values` to those that will fill a buffer, and gives their place.
pub(crate) fn append_values(all: &mut Vec<u8>, values: &[u8]) -> u32 {
    let place = all.len();
    all.extend(values);
    all.resize(all.len().next_multiple_of(VALUES_ALIGN), 0);
    place as u32
}

impl Bindings {
    pub fn new(
        gpu: &Gpu,
        pipeline: &ComputePipeline,
        manifest: &Manifest,
        mut filling: Filling,
    ) -> Result<Self, Diagnostic> {
        let mut pooled = Vec::new();
        let buffers = manifest.bindings.iter().map(|slot| filling.fill(gpu, slot, &mut pooled));
        let buffers = buffers.collect::<Result<Vec<_>, _>>()?;
        let is_values = |slot: &Binding| matches!(slot.content, Content::Values { .. });
        let entries: Vec<_> = (manifest.bindings.iter().zip(&buffers))
            .map(|(slot, buffer)| {
                let size = NonZero::new(slot.min_bytes.into()).filter(|_| is_values(slot));
                let resource = wgpu::BufferBinding { buffer, offset: 0, size };
                let resource = wgpu::BindingResource::Buffer(resource);
                wgpu::BindGroupEntry { binding: slot.binding, resource }
            })
            .collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let group = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        Ok(Bindings {
            pipeline: pipeline.clone(),
            group: gpu.device.create_bind_group(&group),
            has_values: manifest.bindings.iter().any(is_values),
            pooled,
        })
    }

    /// Whether its dispatches must stand between [`Self::copy_in`] and [`Self::copy_out`].
    pub fn has_pools(&self) -> bool {
        !self.pooled.is_empty()
    }

    pub fn copy_in(&self, encoder: &mut CommandEncoder) {
        for Pooled { buffer, pool, offset, bytes, .. } in &self.pooled {
            encoder.copy_buffer_to_buffer(buffer, 0, pool, *offset, *bytes);
        }
    }

    pub fn copy_out(&self, encoder: &mut CommandEncoder) {
        for part in self.pooled.iter().filter(|part| part.is_written) {
            encoder.copy_buffer_to_buffer(&part.pool, part.offset, &part.buffer, 0, part.bytes);
        }
    }

    /// `values` is the place that [`append_values`] gave.
    pub fn dispatch(&self, pass: &mut ComputePass, [x, y, z]: [u32; 3], values: u32) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, self.has_values.then_some(values).as_slice());
        pass.dispatch_workgroups(x, y, z);
    }
}

impl Filling<'_> {
    fn fill(
        &mut self,
        gpu: &Gpu,
        slot: &Binding,
        pooled: &mut Vec<Pooled>,
    ) -> Result<Buffer, Diagnostic> {
        let zeros = |bytes: u64| transfer::storage(&gpu.device, bytes.max(slot.min_bytes.into()));
        let starting_with = |words: &[u32], bytes: u64| {
            let buffer = zeros(bytes);
            let content: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            transfer::upload(&gpu.queue, &buffer, 0, &content);
            buffer
        };
        Ok(match &slot.content {
            Content::Values { .. } => self.values.clone(),
            Content::Buffer { parameter } => {
                self.buffers[*parameter].cloned().unwrap_or_else(|| zeros(0))
            }
            Content::Printf => self.reports.printf(gpu),
            Content::Status => self.reports.status(gpu),
            Content::Tables { words } => {
                let bytes = 4 * words.len() as u64;
                fault::check_size(&gpu.device, "the kernel's tables", bytes)?;
                starting_with(words, bytes)
            }
            Content::Variables { words, bytes } => {
                fault::check_size(&gpu.device, "the variables of the program", *bytes)?;
                self.variables.get_or_insert_with(|| starting_with(words, *bytes)).clone()
            }
            Content::Pool { parts, bytes } => {
                let what = format!("the binding that {} buffers share", parts.len());
                fault::check_size(&gpu.device, &what, *bytes)?;
                let pool = zeros(*bytes);
                pooled.extend(parts.iter().filter_map(|part| {
                    let memory = self.shape.arguments[part.parameter].buffer()?;
                    Some(Pooled {
                        buffer: self.buffers[part.parameter]?.clone(),
                        pool: pool.clone(),
                        offset: part.offset,
                        bytes: transfer::whole_words(memory.bytes),
                        is_written: slot.access == Access::ReadWrite,
                    })
                }));
                pool
            }
        })
    }
}
