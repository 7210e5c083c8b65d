//! A launch for the caller's own command encoders.

use crate::bindings::{Bindings, Filling, append_values, values_buffer};
use crate::marker::Marker;
use crate::reports::Reports;
use crate::{Argument, Gpu, transfer};
use clport_ir::Module;
use clport_runtime::{Ended, Printed};
use clport_source::Diagnostic;
use clport_wgsl::{Launch, Manifest};
use wgpu::CommandEncoder;

/// One launch, ready to be encoded any number of times.
#[derive(Debug)]
pub struct BoundKernel {
    bindings: Bindings,
    /// Each one's groups, and the place of its values.
    dispatches: Vec<([u32; 3], u32)>,
    reports: Reports,
    marker: Marker,
}

impl BoundKernel {
    pub(crate) fn new(
        gpu: &Gpu,
        pipeline: &wgpu::ComputePipeline,
        manifest: &Manifest,
        shape: &Launch,
        arguments: &[Argument],
        variables: &mut Option<wgpu::Buffer>,
    ) -> Result<Self, Diagnostic> {
        let (mut bytes, mut reports) = (Vec::new(), Reports::default());
        let dispatches = manifest.dispatches(shape, &gpu.target(false), arguments).into_iter();
        let dispatches =
            dispatches.map(|it| (it.groups, append_values(&mut bytes, &it.values))).collect();
        let values = &values_buffer(gpu, bytes.len());
        transfer::upload(&gpu.queue, values, 0, &bytes);
        let buffers: Vec<_> = arguments.iter().map(|it| it.buffer().copied()).collect();
        let filling =
            Filling { shape, buffers: &buffers, values, reports: &mut reports, variables };
        let bindings = Bindings::new(gpu, pipeline, manifest, filling)?;
        Ok(BoundKernel { bindings, dispatches, reports, marker: Marker::new(gpu) })
    }

    /// Adds the launch to `encoder`, as a compute pass of its own.
    pub fn encode(&self, encoder: &mut CommandEncoder) {
        self.bindings.copy_in(encoder);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        self.marker.begin(&mut pass);
        for &(groups, values) in &self.dispatches {
            self.bindings.dispatch(&mut pass, groups, values);
        }
        self.marker.end(&mut pass);
        drop(pass);
        self.bindings.copy_out(encoder);
    }

    /// Waits for the runs submitted so far. Gives what they printed, and what went wrong in them:
    /// after an error, the buffers do not hold the kernel's result.
    pub async fn output(&self, gpu: &Gpu, module: &Module) -> (Vec<Printed>, Vec<Diagnostic>) {
        let mut ended = Ended::default();
        let read = match self.marker.check(gpu, 0).await {
            Ok(()) => self.reports.read(gpu, module, &mut ended).await,
            failure => failure,
        };
        ended.diagnostics.extend(read.err());
        (ended.printed, ended.diagnostics)
    }
}
