//! An open device.

use crate::pipeline::Pipelines;
use crate::variables::Variables;
use crate::{adapter, target};
use clport_runtime::Missing;
use clport_wgsl::Target;
use std::sync::{Arc, OnceLock};
use wgpu::Features;

/// A device, with the pipelines made on it so far. Keep it from one run to the next.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) pipelines: Pipelines,
    pub(crate) variables: Variables,
    /// The pipeline that every marker uses.
    pub(crate) marker: Arc<OnceLock<wgpu::ComputePipeline>>,
    /// The driver's reason, once the device is lost.
    pub(crate) lost: Arc<OnceLock<String>>,
    target: Target,
}

impl Gpu {
    /// Opens the best adapter, or the best whose name holds `wanted`, with all its limits.
    pub async fn open(wanted: Option<&str>) -> Result<Gpu, Missing> {
        let adapter = adapter::choose(wanted).await?;
        let useful = Features::TIMESTAMP_QUERY
            | Features::TIMESTAMP_QUERY_INSIDE_PASSES
            | Features::SUBGROUP
            | Features::SHADER_INT64
            | Features::SHADER_INT64_ATOMIC_ALL_OPS
            | Features::SHADER_F16
            | Features::SHADER_F64;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & useful,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(|error| Missing {
                reason: format!("{} does not open: {error}", adapter::name(&adapter.get_info())),
                fix: "update its driver, or pick another device with `--device`".into(),
            })?;
        let gpu = Gpu::with_device(device, queue).await;
        let lost = Arc::clone(&gpu.lost);
        gpu.device.set_device_lost_callback(move |_, reason| drop(lost.set(reason)));
        Ok(gpu)
    }

    /// Uses the caller's device, with the features and limits that it was given.
    pub async fn with_device(device: wgpu::Device, queue: wgpu::Queue) -> Gpu {
        let target = target::of(&device, &queue).await;
        let (pipelines, variables, marker, lost) = Default::default();
        Gpu { device, queue, target, pipelines, variables, marker, lost }
    }

    pub fn name(&self) -> String {
        adapter::name(&self.device.adapter_info())
    }

    /// What shaders for this device may use; if `portable`, only the features of every browser.
    pub fn target(&self, portable: bool) -> Target {
        if portable { self.target.portable() } else { self.target }
    }

    /// A lost device runs nothing more: open another.
    pub fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }
}

/// What matters to a kernel, a phrase each.
pub fn describe(gpu: &Gpu) -> Vec<String> {
    let Target { max_group_items, max_local_bytes, max_storage_buffers, .. } = gpu.target;
    let mebibytes = gpu.device.limits().max_storage_buffer_binding_size >> 20;
    let kind = |is_native| if is_native { "native" } else { "emulated" };
    let mut phrases = vec![
        format!("groups of {max_group_items}"),
        format!("{} KiB of local memory", max_local_bytes >> 10),
        format!("{max_storage_buffers} buffers of {mebibytes} MiB"),
        format!("{} long", kind(gpu.target.int64)),
        format!("{} double", kind(gpu.target.float64)),
        format!("{} half", kind(gpu.target.float16)),
    ];
    phrases.extend(gpu.target.int64_atomics.then(|| "64-bit atomics".into()));
    phrases.extend(gpu.target.cuts_loops.then(|| "cuts long loops short".into()));
    phrases
}
