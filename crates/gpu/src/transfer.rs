//! Moving bytes to and from the device, which copies only whole words.

use crate::fault;
use clport_source::Diagnostic;
use futures_channel::oneshot;
use std::ops::Range;
use wgpu::{Buffer, BufferUsages, Device, Queue};

pub(crate) fn whole_words(bytes: u64) -> u64 {
    bytes.next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT)
}

/// It starts as zeros.
pub(crate) fn allocate(device: &Device, bytes: u64, usage: BufferUsages) -> Buffer {
    let size = whole_words(bytes.max(1));
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    device.create_buffer(&descriptor)
}

pub(crate) fn storage(device: &Device, bytes: u64) -> Buffer {
    allocate(device, bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
}

pub(crate) fn upload(queue: &Queue, buffer: &Buffer, offset: u64, bytes: &[u8]) {
    let (words, rest) = bytes.split_at(bytes.len() & !3);
    if !words.is_empty() {
        queue.write_buffer(buffer, offset, words);
    }
    if !rest.is_empty() {
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        queue.write_buffer(buffer, offset + words.len() as u64, &last);
    }
}

/// The bytes of `range`, which starts on a word, once all submitted work is done.
pub(crate) async fn download(
    device: &Device,
    queue: &Queue,
    buffer: &Buffer,
    range: Range<u64>,
) -> Result<Vec<u8>, Diagnostic> {
    let len = range.end - range.start;
    let staging = allocate(device, len, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(buffer, range.start, &staging, 0, whole_words(len));
    queue.submit([encoder.finish()]);

    let (sender, mapped) = oneshot::channel();
    staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
    answer(device, mapped).await?.map_err(fault::failed)?;
    let bytes = staging.get_mapped_range(..).map_err(fault::failed)?[..len as usize].to_vec();
    staging.destroy();
    Ok(bytes)
}

pub(crate) async fn finish(device: &Device, queue: &Queue) -> Result<(), Diagnostic> {
    let (sender, done) = oneshot::channel();
    queue.on_submitted_work_done(move || sender.send(()).unwrap_or_default());
    answer(device, done).await
}

async fn answer<T>(device: &Device, callback: oneshot::Receiver<T>) -> Result<T, Diagnostic> {
    // A browser calls back from its event loop. Elsewhere only polling does.
    if cfg!(not(target_arch = "wasm32")) {
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(fault::failed)?;
    }
    callback.await.map_err(fault::failed)
}
