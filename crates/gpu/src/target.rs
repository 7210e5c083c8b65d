//! What a device can do, in the translator's terms.

use crate::fault::Watch;
use crate::transfer;
use clport_source::Diagnostic;
use clport_wgsl::Target;
use wgpu::{Backend, Device, DeviceType, Features, Queue};

const NVIDIA: u32 = 0x10de;
/// AMD, Apple, Intel and NVIDIA, whose GPUs round a multiply-add once.
const FUSING_VENDORS: [u32; 4] = [0x1002, 0x106b, 0x8086, NVIDIA];

/// Older versions of lavapipe end all loops after 65,535 passes, and report no error.
const PROBE_PASSES: u32 = 70_000;
const PROBE: &str = "
@group(0) @binding(0) var<storage, read_write> words: array<u32, 2>;
@compute @workgroup_size(1) fn count() {
    while words[1] < words[0] { words[1 + words[1] / 0x80000000u]++; }
}";

pub(crate) async fn of(device: &Device, queue: &Queue) -> Target {
    let (info, features, limits) = (device.adapter_info(), device.features(), device.limits());
    let is_software = info.device_type == DeviceType::Cpu;
    // DX12 has only `mad` for floats, which the driver is free to split.
    let fuses = info.backend != Backend::Dx12 && FUSING_VENDORS.contains(&info.vendor);
    let cuts_loops = is_software && finishes_long_loop(device, queue).await != Ok(true);
    Target {
        // So old a lavapipe also gets the sign of some widened integers wrong.
        int64: features.contains(Features::SHADER_INT64) && !cuts_loops,
        // lavapipe flushes subnormal doubles to zero, which OpenCL forbids.
        float64: features.contains(Features::SHADER_INT64 | Features::SHADER_F64) && !is_software,
        fused_fma: fuses && !is_software,
        precise_exp2: info.vendor == NVIDIA,
        precise_half: info.vendor == NVIDIA && info.backend == Backend::Vulkan,
        inverts_divisors: !is_software,
        misfolds_integers: info.vendor == NVIDIA,
        cuts_loops,
        compiles_slowly: is_swiftshader(device),
        max_storage_buffers: limits.max_storage_buffers_per_shader_stage,
        max_group_items: limits.max_compute_invocations_per_workgroup,
        max_group_size: [
            limits.max_compute_workgroup_size_x,
            limits.max_compute_workgroup_size_y,
            limits.max_compute_workgroup_size_z,
        ],
        max_local_bytes: limits.max_compute_workgroup_storage_size,
        max_groups: limits.max_compute_workgroups_per_dimension,
    }
}

/// A browser may leave it unnamed.
pub(crate) fn is_swiftshader(device: &Device) -> bool {
    let info = device.adapter_info();
    info.device_type == DeviceType::Cpu && !info.name.contains("llvmpipe")
}

async fn finishes_long_loop(device: &Device, queue: &Queue) -> Result<bool, Diagnostic> {
    let watch = Watch::start(device);
    let source = wgpu::ShaderSource::Wgsl(PROBE.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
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
