//! Runs a kernel on the program's own device and buffer, in its own command encoder.

use clport_core::NoFiles;
use clport_core::gpu::wgpu::util::{BufferInitDescriptor, DeviceExt};
use clport_core::gpu::wgpu::{self, BufferUsages};
use clport_core::gpu::{Argument, Call, Gpu};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let doubled = pollster::block_on(double(&[1, 2, 3, 4]))?;
    assert_eq!(doubled, [2, 4, 6, 8]);
    println!("{doubled:?}");
    Ok(())
}

async fn double(numbers: &[i32]) -> Result<Vec<i32>, Box<dyn std::error::Error>> {
    let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await?;
    let (device, queue) = adapter.request_device(&Default::default()).await?;
    let contents: &[u8] = &numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let buffer =
        |usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
    let data = buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let readable = buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST);

    let module = clport_core::compile("twice.cl", include_str!("twice.cl"), &NoFiles, "")?;
    let mut gpu = Gpu::with_device(device.clone(), queue.clone()).await;
    let (global, arguments) = (&[numbers.len() as u32], &[Argument::Buffer(&data)]);
    let kernel =
        gpu.bind(&module, Call { kernel: "twice", global, local: &[2], arguments }).await?;

    let mut encoder = device.create_command_encoder(&Default::default());
    kernel.encode(&mut encoder);
    encoder.copy_buffer_to_buffer(&data, 0, &readable, 0, data.size());
    queue.submit([encoder.finish()]);

    readable.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let bytes = readable.get_mapped_range(..)?;
    Ok(bytes.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect())
}

#[test]
fn runs() {
    main().unwrap();
}
