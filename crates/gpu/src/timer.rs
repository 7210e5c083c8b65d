//! Submitting launches, and timing them on the device.

use crate::{BoundKernel, Gpu, transfer};
use clport_source::Diagnostic;
use web_time::Instant;
use wgpu::{BufferUsages, Features};

/// These two bound the memory of one command buffer.
const PASSES_AT_ONCE: usize = 256;
const REPEATS_IN_A_PASS: u32 = 64;

/// A launch, run some times in a row between two timestamps.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    kernel: &'a BoundKernel,
    repeat: u32,
}

pub(crate) fn passes(kernel: &BoundKernel, repeat: u32) -> impl Iterator<Item = Pass<'_>> {
    let starts = (0..repeat).step_by(REPEATS_IN_A_PASS as usize);
    starts.map(move |done| Pass { kernel, repeat: REPEATS_IN_A_PASS.min(repeat - done) })
}

/// Does all of `passes`, `runs` times over, and gives the milliseconds that each run took.
pub(crate) async fn run(gpu: &Gpu, passes: &[Pass<'_>], runs: u32) -> Result<Vec<f64>, Diagnostic> {
    let all = passes.repeat(runs as usize);
    let mut times = Vec::new();
    if gpu.device.features().contains(Features::TIMESTAMP_QUERY) {
        for batch in all.chunks(PASSES_AT_ONCE) {
            times.extend(by_timestamps(gpu, batch).await?);
        }
    } else {
        for pass in all {
            times.push(by_host_clock(gpu, pass).await?);
        }
    }
    Ok((0..runs as usize)
        .map(|run| times[run * passes.len()..][..passes.len()].iter().sum())
        .collect())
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
        pass.kernel.encode_pass(&mut encoder, pass.repeat, Some(timestamps));
    }
    encoder.resolve_query_set(query_set, 0..count, &resolved, 0);
    queue.submit([encoder.finish()]);

    let bytes = transfer::download(device, queue, &resolved, 0..resolved.size()).await?;
    let tick_ms = f64::from(queue.get_timestamp_period()) / 1e6;
    let pairs = bytes.as_chunks().0.as_chunks().0.iter().map(|pair| pair.map(u64::from_le_bytes));
    Ok(pairs.map(|[start, end]| end.saturating_sub(start) as f64 * tick_ms).collect())
}

async fn by_host_clock(gpu: &Gpu, pass: Pass<'_>) -> Result<f64, Diagnostic> {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    pass.kernel.encode_pass(&mut encoder, pass.repeat, None);
    let commands = encoder.finish();
    // Uploads wait for the next submission, and must not be timed with it.
    gpu.queue.submit([]);
    transfer::finish(&gpu.device, &gpu.queue).await?;
    let started = Instant::now();
    gpu.queue.submit([commands]);
    transfer::finish(&gpu.device, &gpu.queue).await?;
    Ok(started.elapsed().as_secs_f64() * 1e3)
}
