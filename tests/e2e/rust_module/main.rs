//! A program that uses built Rust modules, with nothing but wgpu. `../rust_modules.rs` compiles it, beside
//! `kernels.rs` and `lanes.rs`, which `clport build` writes, and `cases.rs`, which runs the jobs.

mod cases {
    include!("cases.rs");
}
mod kernels {
    include!("kernels.rs");
}
mod lanes {
    include!("lanes.rs");
}

use kernels::{
    Add, Addressing, Body, Buffer, Count, Digit, Groups, Kernels, Launch, Local, Masked,
};
use kernels::{Move, Reverse, Sampler, Shift, Value};
use std::task::{Context, Poll, Waker};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

struct Gpu(wgpu::Device, wgpu::Queue);

/// Natively, wgpu's futures are ready at once.
fn ready<T>(future: impl Future<Output = T>) -> T {
    match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("wgpu is not ready"),
    }
}

impl Gpu {
    fn blank(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.0.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn buffer<T: Value>(&self, values: &[T]) -> wgpu::Buffer {
        let mut bytes = T::pack(values);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        let buffer = self.blank(bytes.len() as u64, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        self.1.write_buffer(&buffer, 0, &bytes);
        buffer
    }

    fn submit(&self, encode: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.0.create_command_encoder(&Default::default());
        encode(&mut encoder);
        self.1.submit([encoder.finish()]);
    }

    fn read<T: Value>(&self, buffer: &wgpu::Buffer) -> Vec<T> {
        let readable = self.blank(buffer.size(), BufferUsages::MAP_READ);
        self.submit(|encoder| {
            encoder.copy_buffer_to_buffer(buffer, 0, &readable, 0, buffer.size())
        });
        readable.map_async(wgpu::MapMode::Read, .., drop);
        self.0.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        T::unpack(&readable.get_mapped_range(..).unwrap())
    }

    fn row_of_two(&self, format: TextureFormat, usage: TextureUsages) -> wgpu::Texture {
        self.0.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 2, ..Default::default() },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = ready(wgpu::Instance::default().request_adapter(&Default::default()))?;
    if std::env::args().any(|it| it == "sub-groups") {
        sub_groups(&adapter, wgpu::Features::empty())?;
        return sub_groups(&adapter, wgpu::Features::SUBGROUP);
    }
    let (device, queue) = ready(adapter.request_device(&Default::default()))?;
    let (mut kernels, gpu) = (Kernels::new(&device), Gpu(device, queue));
    sizes(&gpu, &mut kernels)?;
    arguments(&gpu, &mut kernels)?;
    textures(&gpu, &mut kernels)?;
    cases::run(&gpu)
}

fn sub_groups(
    adapter: &wgpu::Adapter,
    required_features: wgpu::Features,
) -> Result<(), Box<dyn std::error::Error>> {
    let wanted = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = ready(adapter.request_device(&wanted))?;
    let (mut kernels, gpu) = (lanes::Kernels::new(&device), Gpu(device, queue));
    let x = gpu.buffer(&Vec::from_iter(1..=10));
    kernels.run(lanes::Launch::new([10]).local([10]), &lanes::Totals { x: (&x).into() })?;
    assert_eq!(gpu.read::<i32>(&x), [10, 10, 10, 10, 26, 26, 26, 26, 19, 19]);
    Ok(())
}

fn sizes(gpu: &Gpu, kernels: &mut Kernels) -> Result<(), kernels::Error> {
    for [width, height] in [[1, 1], [1009, 1], [37, 41]] {
        let seen = gpu.buffer(&vec![0; (width * height + 1) as usize]);
        let launch = Launch::new([width, height]).offset([u32::MAX - width, 0]);
        kernels.run(launch, &Count { seen: (&seen).into(), first: u32::MAX - width, width })?;
        let expected = [vec![2001 + 10 * height; (width * height) as usize], vec![0]].concat();
        assert_eq!(gpu.read::<u32>(&seen), expected);
    }
    let out = gpu.buffer(&vec![0; 70_001]);
    kernels.run(Launch::new([70_001]).local([1]), &Groups { out: (&out).into() })?;
    assert!(gpu.read::<u32>(&out).into_iter().eq(70_001..140_002));

    let numbers: Vec<i32> = (0..512).map(|at| at % 127).collect();
    let x = gpu.buffer(&numbers);
    let reverse = Reverse { x: (&x).into(), tile: Local::Elements(512) };
    kernels.run(Launch::new([512]).local([512]), &reverse)?;
    assert!(gpu.read::<i32>(&x).iter().eq(numbers.iter().rev()));
    let refusal = kernels.bind(Launch::new([2, 255]).local([2, 255]), &reverse).unwrap_err();
    assert!(refusal.to_string().contains("`--local 2,255,1`"), "{refusal}");
    assert!(kernels.bind(Launch::new([4]).local([3]), &reverse).is_err());
    assert!(kernels.bind(Launch::new([4]).local([0]), &reverse).is_err());
    Ok(())
}

fn arguments(gpu: &Gpu, kernels: &mut Kernels) -> Result<(), kernels::Error> {
    let (x, tens, two) = (gpu.buffer(&[1, 2]), gpu.buffer(&[10, 20]), Launch::new([2]));
    kernels.run(two, &Add { a: (&x).into(), b: (&x).into(), sum: (&x).into() })?;
    kernels.run(two, &Add { a: (&x).into(), b: (&tens).into(), sum: (&x).into() })?;
    kernels.run(two, &Masked { x: (&x).into(), mask: Buffer::NULL })?;
    kernels.run(Launch::new([1]), &Masked { x: (&x).into(), mask: tens.slice(4..).into() })?;
    assert_eq!(gpu.read::<i32>(&x), [148, 156]);

    let number = gpu.buffer(&[0]);
    let bind = |next| kernels.bind(Launch::new([1]), &Digit { number: (&number).into(), next });
    let [one, two] = [1, 2].map(bind).map(Result::unwrap);
    gpu.submit(|encoder| [&one, &two, &one].iter().for_each(|pass| pass.encode(encoder)));
    assert_eq!(gpu.read::<i32>(&number), [121]);

    let body = Body { at: [1.0, 2.0, 3.0], kind: 3, id: 1 << 40, marks: [-9, 0] };
    let bodies = gpu.buffer(&[body]);
    kernels.run(Launch::new([1]), &Move { bodies: (&bodies).into(), by: body })?;
    assert_eq!(
        gpu.read::<Body>(&bodies),
        [Body { at: [2.0, 4.0, 6.0], id: 1 << 42, marks: [-9, -9], ..body }]
    );
    Ok(())
}

fn textures(gpu: &Gpu, kernels: &mut Kernels) -> Result<(), kernels::Error> {
    let from = gpu.row_of_two(TextureFormat::R8Unorm, TextureUsages::TEXTURE_BINDING);
    let to = gpu.row_of_two(TextureFormat::Rgba32Float, TextureUsages::STORAGE_BINDING);
    gpu.1.write_texture(from.as_image_copy(), &[255, 0], Default::default(), from.size());
    let sampler = Sampler { addressing: Addressing::Clamp, ..Sampler::default() };
    kernels.run(Launch::new([2, 1]), &Shift { from, to: to.clone(), sampler })?;
    let pixels = gpu.buffer(&[0.5_f32; 8]);
    let place = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout: Default::default() };
    gpu.submit(|encoder| encoder.copy_texture_to_buffer(to.as_image_copy(), place, to.size()));
    assert_eq!(gpu.read::<[f32; 4]>(&pixels), [[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]]);
    Ok(())
}
