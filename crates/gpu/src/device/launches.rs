//! From a launch to its dispatches. A shape that was seen before costs no translation, and buffers
//! that were seen with it no bind group.

use super::batch::{Batches, Estimate};
use super::memory::Memories;
use crate::bindings::{Bindings, Filling, values_buffer};
use crate::pipeline::Loops;
use crate::reports::Reports;
use clport_runtime::{Launch, Loaded};
use clport_source::{Code, Diagnostic};
use clport_wgsl::{self as wgsl, Content, Options, Shader, Translator};
use std::collections::HashMap;
use std::rc::Rc;

const MOST_SHAPES: usize = 4096;
/// Over all shapes. Each may hold a pool.
const MOST_BINDINGS: usize = 256;

/// Gives the shader for a launch of a program.
pub type Translate = Box<dyn FnMut(&Loaded, &Launch, &Options) -> Result<Rc<Shader>, Diagnostic>>;

pub(super) struct Launcher {
    pub translate: Translate,
    pub translator: Translator,
    untrusted: bool,
    programs: HashMap<usize, Loaded>,
    /// By program.
    variables: HashMap<usize, Option<wgpu::Buffer>>,
    shapes: HashMap<(usize, String, wgsl::Launch), Rc<Shape>>,
    shapes_made: usize,
    /// By the shape's number and the launch's buffers.
    bindings: HashMap<(usize, Vec<usize>), Bindings>,
    reports: Reports,
}

/// A kernel, made ready for launches of one shape.
struct Shape {
    number: usize,
    shader: Rc<Shader>,
    pipeline: wgpu::ComputePipeline,
    estimate: Estimate,
}

impl Launcher {
    pub fn new(translator: Translator, untrusted: bool) -> Launcher {
        Launcher {
            translate: Box::new(|code, launch, options| {
                wgsl::translate(&code.module, launch.kernel_in(&code.module)?, options).map(Rc::new)
            }),
            translator,
            untrusted,
            programs: HashMap::new(),
            variables: HashMap::new(),
            shapes: HashMap::new(),
            shapes_made: 0,
            bindings: HashMap::new(),
            reports: Reports::default(),
        }
    }

    pub fn load(&mut self, program: usize, code: &Loaded) {
        self.programs.insert(program, code.clone());
    }

    pub fn unload(&mut self, program: usize) {
        self.programs.remove(&program);
        self.variables.remove(&program);
        self.shapes.retain(|key, _| key.0 != program);
    }

    pub fn forget_memory(&mut self, memory: usize) {
        self.bindings.retain(|key, _| !key.1.contains(&memory));
    }

    pub async fn launch(
        &mut self,
        batches: &mut Batches,
        memories: &mut Memories,
        launch: &Launch,
    ) -> Result<(), Diagnostic> {
        let taken: Vec<usize> =
            launch.arguments.iter().filter_map(|it| it.buffer().copied()).collect();
        taken.iter().try_for_each(|&id| memories.get(id).map(drop))?;
        let describe = |&id: &usize| memories.get(id).map_or((0, None), |it| (it.bytes, it.image));
        let form = wgsl::Launch::new(launch.work_size(), &launch.arguments, describe);
        let key = (launch.program, launch.kernel.clone(), form);
        let shape = match self.shapes.get(&key) {
            Some(known) => Rc::clone(known),
            None => self.add_shape(batches, launch, key.clone()).await?,
        };
        let (manifest, form, key) = (&shape.shader.manifest, key.2, (shape.number, taken));
        if !self.bindings.contains_key(&key) {
            let bindings = self.bind(batches, memories, launch, &shape, &form).await?;
            self.bindings.insert(key.clone(), bindings);
        }
        let bindings = &self.bindings[&key];
        let dispatches = manifest.dispatches(&form, &self.translator.target, &launch.arguments);
        if bindings.has_pools() {
            bindings.copy_in(batches.encoder());
        }
        batches
            .launch(bindings, (0..launch.repeat).flat_map(|_| &dispatches), &shape.estimate)
            .await?;
        if bindings.has_pools() {
            bindings.copy_out(batches.encoder());
        }
        let leaves_reports = Reports::are_left_by(manifest);
        if leaves_reports {
            batches.wait().await?;
        }
        let Some(ended) = batches.launches.last_mut() else { return Ok(()) };
        ended.diagnostics.extend_from_slice(&shape.shader.warnings);
        if leaves_reports {
            self.reports.read(&batches.gpu, &self.programs[&launch.program].module, ended).await?;
            self.reports.clear(batches.encoder());
        }
        Ok(())
    }

    async fn add_shape(
        &mut self,
        batches: &Batches,
        launch: &Launch,
        key: (usize, String, wgsl::Launch),
    ) -> Result<Rc<Shape>, Diagnostic> {
        let not_built = || Diagnostic::error(Code::Engine, "the kernel's program was not built");
        let (gpu, code) = (&batches.gpu, self.programs.get(&launch.program).ok_or_else(not_built)?);
        let shader = (self.translate)(code, launch, &self.translator.options(key.2.clone()))?;
        let may_lose_loads = !shader.loops_are_finite && gpu.target(false).loses_loads;
        let loops = if self.untrusted || may_lose_loads { Loops::Counted } else { Loops::Trusted };
        let pipeline = gpu.pipelines.get(&gpu.device, &shader, loops).await?;
        if self.shapes.len() == MOST_SHAPES {
            self.shapes.clear();
        }
        self.shapes_made += 1;
        let shape =
            Shape { number: self.shapes_made, shader, pipeline, estimate: Estimate::default() };
        Ok(Rc::clone(self.shapes.entry(key).insert_entry(shape.into()).get()))
    }

    async fn bind(
        &mut self,
        batches: &mut Batches,
        memories: &mut Memories,
        launch: &Launch,
        shape: &Shape,
        form: &wgsl::Launch,
    ) -> Result<Bindings, Diagnostic> {
        let manifest = &shape.shader.manifest;
        if self.bindings.len() == MOST_BINDINGS {
            self.bindings.clear();
        }
        for slot in &manifest.bindings {
            let needed = u64::from(slot.min_bytes);
            match slot.content {
                Content::Values { .. } if needed > batches.values.size() => {
                    batches.send().await?;
                    batches.values = values_buffer(&batches.gpu, 2 * needed as usize);
                    self.bindings.clear();
                }
                Content::Buffer { parameter } => {
                    if let Some(&id) = launch.arguments[parameter].buffer()
                        && memories.grow(batches, id, needed)
                    {
                        self.forget_memory(id);
                    }
                }
                _ => {}
            }
        }
        let on_device = |&id| memories.get(id).ok().map(|resident| &resident.buffer);
        let buffers: Vec<_> =
            launch.arguments.iter().map(|it| it.buffer().and_then(on_device)).collect();
        let filling = Filling {
            shape: form,
            buffers: &buffers,
            values: &batches.values,
            reports: &mut self.reports,
            variables: self.variables.entry(launch.program).or_default(),
        };
        Bindings::new(&batches.gpu, &shape.pipeline, manifest, filling)
    }
}
