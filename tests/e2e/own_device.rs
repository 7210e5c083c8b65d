//! The library on a device and buffers that its caller owns.

use crate::support::{TWICE, TWICE_JOB};
use clport_core::gpu::wgpu::util::{BufferInitDescriptor, DeviceExt};
use clport_core::gpu::{Argument, Call, Gpu, wgpu};
use clport_core::{Engine, Settings};
use clport_source::Code;
use clport_tasks::{Options, Prepared};
use pollster::block_on;
use wgpu::BufferUsages as Usage;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        a_kernel_runs_in_the_callers_encoder,
        each_module_keeps_its_variables,
        a_lost_device_gives_a_diagnostic
    ]
}

fn open() -> (Gpu, wgpu::Device, wgpu::Queue, Prepared) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = block_on(adapter.request_device(&Default::default())).unwrap();
    let source = |_: &str| Ok(TWICE.into());
    let prepared = Prepared::new("twice.toml", TWICE_JOB, &source, &Options::default()).unwrap();
    (block_on(Gpu::with_device(device.clone(), queue.clone())), device, queue, prepared)
}

fn a_kernel_runs_in_the_callers_encoder() {
    let (mut gpu, device, queue, prepared) = open();
    let module = &prepared.compiled_for(Engine::Wgpu).modules[0];
    let contents = &[1, 2, 3, 4].map(i32::to_le_bytes).concat();
    let make =
        |usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
    let (data, result) =
        (make(Usage::STORAGE | Usage::COPY_SRC), make(Usage::MAP_READ | Usage::COPY_DST));
    let call = Call {
        kernel: "twice",
        global: &[4],
        local: &[2],
        arguments: &[Argument::Buffer(&data); 2],
    };

    for (wrong, code) in [
        (Call { kernel: "thrice", ..call }, Code::Job),
        (Call { local: &[3], ..call }, Code::WorkSize),
        (Call { arguments: &[Argument::Value(&[0; 4]); 2], ..call }, Code::Argument),
        (Call { arguments: &[Argument::Buffer(&result); 2], ..call }, Code::Engine),
    ] {
        assert_eq!(block_on(gpu.bind(module, wrong)).unwrap_err().code, code);
    }

    let in_fours = TWICE.replace("void", "__attribute__((reqd_work_group_size(4, 1, 1))) void");
    let in_fours = clport_core::compile("twice.cl", &in_fours, &clport_core::NoFiles, "").unwrap();
    assert_eq!(block_on(gpu.bind(&in_fours, call)).unwrap_err().code, Code::WorkSize);

    let kernel = block_on(gpu.bind(module, call)).unwrap();
    let mut encoder = device.create_command_encoder(&Default::default());
    kernel.encode(&mut encoder);
    kernel.encode(&mut encoder);
    encoder.copy_buffer_to_buffer(&data, 0, &result, 0, data.size());
    queue.submit([encoder.finish()]);
    result.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(
        *result.get_mapped_range(..).unwrap(),
        [4, 8, 12, 16].map(i32::to_le_bytes).concat()
    );
}

fn each_module_keeps_its_variables() {
    let (mut gpu, device, queue, _) = open();
    let source = "int turn; kernel void take(global int *out) { *out = *out * 10 + ++turn; }";
    let [first, second] = [(); 2].map(|()| {
        clport_core::compile("a.cl", source, &clport_core::NoFiles, "-cl-std=CL3.0").unwrap()
    });
    let make = |usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents: &[0; 4], usage })
    };
    let (out, result) =
        (make(Usage::STORAGE | Usage::COPY_SRC), make(Usage::MAP_READ | Usage::COPY_DST));
    let call =
        Call { kernel: "take", global: &[1], local: &[1], arguments: &[Argument::Buffer(&out)] };
    let mut encoder = device.create_command_encoder(&Default::default());
    for module in [&first, &first, &second, &first.clone()] {
        block_on(gpu.bind(module, call)).unwrap().encode(&mut encoder);
    }
    encoder.copy_buffer_to_buffer(&out, 0, &result, 0, 4);
    queue.submit([encoder.finish()]);
    result.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(*result.get_mapped_range(..).unwrap(), 1213_i32.to_le_bytes());
}

fn a_lost_device_gives_a_diagnostic() {
    let (gpu, device, _, prepared) = open();
    let modules = &prepared.compiled_for(Engine::Wgpu).modules;
    let run = || block_on(clport_gpu::run(&gpu, &prepared.plan, modules, &Settings::default()));
    assert!(run().buffers.is_some());
    device.destroy();
    let outcome = run();
    assert_eq!((outcome.buffers, outcome.diagnostics[0].code), (None, Code::Engine));
}
