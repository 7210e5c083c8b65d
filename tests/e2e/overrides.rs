//! The shader that `translate` makes with no launch, run as its manifest says, with its `override`s set.

use crate::support::{files_below, repository};
use clport_gpu::wgpu::util::{BufferInitDescriptor, DeviceExt};
use clport_gpu::wgpu::{self, BufferUsages as Usage};
use clport_tasks::job::{Argument, Launch, Outcome, Plan, Run};
use clport_tasks::{Engine, Options, Prepared};
use clport_wgsl::shape_of;
use clport_wgsl::{Content, Shader};
use libtest_mimic::Trial;
use pollster::block_on;
use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::LazyLock;

const FOLDERS: [&str; 4] = ["core", "full", "limits", "meaning"];
/// What a shader for any launch says that it does not serve, or what only a full runner reads.
const LEFT_OUT: [&str; 13] = [
    "group-of-512",
    "last-group-is-smaller",
    "last-groups-in-three-dimensions",
    "long-loop",
    "many-groups",
    "missing-return",
    "null-argument",
    "offset-3d-range",
    "printf-scalars",
    "remainders-of-large-launches",
    "same-buffer-twice",
    "three-private-tables",
    "twelve-buffers",
];

static DEVICE: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = block_on(instance.request_adapter(&Default::default())).unwrap();
    block_on(adapter.request_device(&Default::default())).unwrap()
});

pub fn tests() -> Vec<Trial> {
    let jobs = FOLDERS.map(|it| files_below(&repository().join("tests/cases").join(it), "toml"));
    let trial = |path: std::path::PathBuf| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let test = move || {
            agrees_with_expectation(&std::fs::read_to_string(path).unwrap());
            Ok(())
        };
        (!LEFT_OUT.contains(&&*name)).then(|| Trial::test(format!("overrides::{name}"), test))
    };
    jobs.into_iter().flatten().filter_map(trial).collect()
}

fn agrees_with_expectation(job: &str) {
    let prepared =
        Prepared::new("a.toml", job, &clport_tasks::NoFiles, &Options::default()).unwrap();
    let plan = &prepared.plan;
    let memory: Vec<_> =
        plan.buffers.iter().map(|it| storage(&[it.header(), it.bytes.clone()].concat())).collect();
    let variables = OnceCell::new();
    for launch in &plan.launches {
        let module = &prepared.compiled_for(Engine::Wgpu).modules[launch.program];
        let shader = clport_wgsl::translate(
            module,
            module.kernel(&launch.kernel).unwrap(),
            &Default::default(),
        );
        dispatch(plan, launch, module, &shader.unwrap(), &memory, &variables);
    }
    let contents = |(buffer, on_device): (&clport_job::Buffer, _)| {
        download(on_device)[buffer.header().len()..][..buffer.bytes.len()].to_vec()
    };
    let buffers = Some(plan.buffers.iter().zip(&memory).map(contents).collect());
    let runs = [Run { engine: Engine::Wgpu, outcome: Outcome { buffers, ..Outcome::default() } }];
    let judgement = prepared.judge(&runs, &Default::default(), &mut |_| true);
    assert!(judgement.compared && judgement.diagnostics.is_empty(), "{:#?}", judgement.diagnostics);
}

fn storage(bytes: &[u8]) -> wgpu::Buffer {
    let mut contents = bytes.to_vec();
    contents.resize(bytes.len().max(1).next_multiple_of(16), 0);
    let usage = Usage::STORAGE | Usage::UNIFORM | Usage::COPY_SRC;
    DEVICE.0.create_buffer_init(&BufferInitDescriptor { label: None, contents: &contents, usage })
}

/// A `__local` array is declared with its own elements or with words, and the larger count serves both.
fn constants(
    launch: &Launch,
    module: &clport_tasks::Module,
    shader: &Shader,
) -> Vec<(String, f64)> {
    let sizes =
        ["x", "y", "z"].map(|axis| format!("group_size_{axis}")).into_iter().zip(launch.local);
    let parameters = module.kernel(&launch.kernel).unwrap().params.iter().zip(&launch.arguments);
    let lengths = parameters.filter_map(|(parameter, argument)| match (parameter.kind, argument) {
        (clport_ir::ParameterKind::Local { element }, Argument::Local { bytes }) => Some((
            format!("{}_len", parameter.name),
            bytes.div_ceil(module.types.size(element).min(4)),
        )),
        _ => None,
    });
    let wanted: HashSet<_> = shader.manifest.overrides.iter().map(|it| &it.name).collect();
    sizes
        .chain(lengths)
        .filter(|(name, _)| wanted.contains(name))
        .map(|(name, it)| (name, it.into()))
        .collect()
}

fn dispatch(
    plan: &Plan,
    launch: &Launch,
    module: &clport_tasks::Module,
    shader: &Shader,
    memory: &[wgpu::Buffer],
    variables: &OnceCell<wgpu::Buffer>,
) {
    let ((device, queue), manifest) = (&*DEVICE, &shader.manifest);
    let constants = constants(launch, module, shader);
    let constants: Vec<_> = constants.iter().map(|(name, value)| (&**name, *value)).collect();
    let source = wgpu::ShaderSource::Wgsl((&shader.wgsl).into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some(&manifest.entry_point),
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &constants,
            ..Default::default()
        },
        cache: None,
    });
    let mut as_set = manifest.clone();
    as_set.items_per_workgroup = launch.local;
    let uniforms = as_set
        .dispatches(&shape_of(plan, launch), &Default::default(), &launch.arguments)
        .remove(0)
        .values;
    let buffer = |content: &Content| match content {
        Content::Buffer { parameter } => match launch.arguments[*parameter] {
            Argument::Buffer(index) => memory[index].clone(),
            ref other => panic!("{other:?} is no buffer"),
        },
        Content::Values { .. } => storage(&uniforms),
        Content::Variables { words, bytes } => {
            let mut start: Vec<_> = words.iter().flat_map(|it| it.to_le_bytes()).collect();
            start.resize(*bytes as usize, 0);
            variables.get_or_init(|| storage(&start)).clone()
        }
        other => panic!("{other:?} needs a full runner"),
    };
    let buffers: Vec<_> = manifest.bindings.iter().map(|it| buffer(&it.content)).collect();
    let entry = |(binding, it)| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::Buffer::as_entire_binding(it),
    };
    let entries: Vec<_> = (0..).zip(&buffers).map(entry).collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let (mut pass, [x, y, z]) = (encoder.begin_compute_pass(&Default::default()), launch.groups());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    (0..launch.repeat).for_each(|_| pass.dispatch_workgroups(x, y, z));
    drop(pass);
    queue.submit([encoder.finish()]);
}

fn download(buffer: &wgpu::Buffer) -> Vec<u8> {
    let ((device, queue), size, usage) =
        (&*DEVICE, buffer.size(), Usage::MAP_READ | Usage::COPY_DST);
    let copy = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, size);
    queue.submit([encoder.finish()]);
    let (done, wait) = std::sync::mpsc::channel();
    copy.map_async(wgpu::MapMode::Read, .., move |mapped| done.send(mapped).unwrap());
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    wait.recv().unwrap().unwrap();
    copy.get_mapped_range(..).unwrap().to_vec()
}
