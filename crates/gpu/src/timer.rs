//! Submitting launches, and timing them on the device.

use crate::{BoundKernel, Gpu, transfer};
use clport_source::Diagnostic;
use std::ops::Range;
use web_time::Instant;
use wgpu::{BufferUsages, Features};

/// Some dispatches of a launch, between two timestamps.
pub(crate) struct Pass<'a> {
    pub kernel: &'a BoundKernel,
    pub steps: Range<u64>,
    pub is_marked: bool,
}

/// Does `passes`, and gives the milliseconds that each took.
pub(crate) async fn run(gpu: &Gpu, passes: &[Pass<'_>]) -> Result<Vec<f64>, Diagnostic> {
    if gpu.device.features().contains(Features::TIMESTAMP_QUERY) {
        return by_timestamps(gpu, passes).await;
    }
    let mut times = Vec::new();
    for pass in passes {
        times.push(by_host_clock(gpu, pass).await?);
    }
    Ok(times)
}

async fn by_timestamps(gpu: &Gpu, passes: &[Pass<'_>]) -> Result<Vec<f64>, Diagnostic> {
    let Gpu { device, queue, .. } = gpu;
    let count = 2 * passes.len() as u32;
    let ty = wgpu::QueryType::Timestamp;
    let query_set = &device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
    let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
    let resolved = transfer::allocate(device, u64::from(count * wgpu::QUERY_SIZE), usage);
    let mut encoder = device.create_command_encoder(&Default::default());
    for (index, pass) in (0..).zip(passes) {
        let timestamps = wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(2 * index),
            end_of_pass_write_index: Some(2 * index + 1),
        };
        pass.kernel.encode_pass(&mut encoder, pass.steps.clone(), pass.is_marked, Some(timestamps));
    }
    encoder.resolve_query_set(query_set, 0..count, &resolved, 0);
    queue.submit([encoder.finish()]);

    let bytes = transfer::download(device, queue, &resolved, 0..resolved.size()).await?;
    let tick_ms = f64::from(queue.get_timestamp_period()) / 1e6;
    let pairs = bytes.as_chunks().0.as_chunks().0.iter().map(|pair| pair.map(u64::from_le_bytes));
    Ok(pairs.map(|[start, end]| end.saturating_sub(start) as f64 * tick_ms).collect())
}

async fn by_host_clock(gpu: &Gpu, pass: &Pass<'_>) -> Result<f64, Diagnostic> {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    pass.kernel.encode_pass(&mut encoder, pass.steps.clone(), pass.is_marked, None);
    let commands = encoder.finish();
    // Uploads wait for the next submission, and must not be timed with it.
    gpu.queue.submit([]);
    transfer::finish(&gpu.device, &gpu.queue).await?;
    let started = Instant::now();
    gpu.queue.submit([commands]);
    transfer::finish(&gpu.device, &gpu.queue).await?;
    Ok(started.elapsed().as_secs_f64() * 1e3)
}
