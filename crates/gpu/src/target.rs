//! What a device can do, in the translator's terms.

use crate::fault::Watch;
use crate::{pipeline, transfer};
use clport_source::Diagnostic;
use clport_wgsl::{Adapter, Backend, SubGroups, Target};
use wgpu::{Device, DeviceType, Features, Queue};

/// Older versions of lavapipe end all loops after 65,535 passes, and report no error.
const PROBE_PASSES: u32 = 70_000;
const PROBE: &str = "
@group(0) @binding(0) var<storage, read_write> words: array<u32, 2>;
@compute @workgroup_size(1) fn count() {
    while words[1] < words[0] { words[1 + words[1] / 0x80000000u]++; }
}";

pub(crate) async fn of(device: &Device, queue: &Queue) -> Target {
    let (features, limits) = (device.features(), device.limits());
    let info = device.adapter_info();
    let is_software = info.device_type == DeviceType::Cpu;
    let adapter = Adapter {
        name: info.name,
        vendor: info.vendor,
        backend: match info.backend {
            wgpu::Backend::Vulkan => Backend::Vulkan,
            wgpu::Backend::Metal => Backend::Metal,
            _ => Backend::Other,
        },
        is_software,
        cuts_loops: match is_software {
            true => Some(finishes_long_loop(device, queue).await != Ok(true)),
            false => None,
        },
        int64: features.contains(Features::SHADER_INT64),
        // Direct3D reports them even where local memory has none.
        int64_atomics: features.contains(Features::SHADER_INT64_ATOMIC_ALL_OPS)
            && info.backend == wgpu::Backend::Vulkan,
        float64: features.contains(Features::SHADER_F64),
        sub_groups: features.contains(Features::SUBGROUP).then_some(SubGroups {
            least: info.subgroup_min_size,
            most: info.subgroup_max_size,
            goes_by_rows: false,
            is_standard: info.backend == wgpu::Backend::BrowserWebGpu,
        }),
        float16: features.contains(Features::SHADER_F16),
        storage_buffers: limits.max_storage_buffers_per_shader_stage,
        group_items: limits.max_compute_invocations_per_workgroup,
        group_size: [
            limits.max_compute_workgroup_size_x,
            limits.max_compute_workgroup_size_y,
            limits.max_compute_workgroup_size_z,
        ],
        local_bytes: limits.max_compute_workgroup_storage_size,
        groups: limits.max_compute_workgroups_per_dimension,
    };
    adapter.target()
}

async fn finishes_long_loop(device: &Device, queue: &Queue) -> Result<bool, Diagnostic> {
    let watch = Watch::start(device);
    let pipeline = pipeline::of_own(device, PROBE);
    let words = transfer::storage(device, 8);
    transfer::upload(queue, &words, 0, &PROBE_PASSES.to_le_bytes());
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: words.as_entire_binding() }],
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);
    let count = transfer::download(device, queue, &words, 4..8).await;
    Ok(watch.finish(count).await? == PROBE_PASSES.to_le_bytes())
}
