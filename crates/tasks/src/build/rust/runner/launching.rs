// Pipelines, and launches that are ready to encode.

/// Launches this module's kernels on one device. It keeps its pipelines and the variables of the
/// program, so make one and keep it.
#[derive(Debug)]
pub struct Kernels {
    device: wgpu::Device,
    /// A software adapter may take minutes over the long shaders that suit a GPU.
    compiles_slowly: bool,
    /// Its `fma` is known to round once.
    fuses: bool,
    /// The least that it may choose, or 0 if the shaders cannot use them. A browser would need a directive.
    sub_group_size: u32,
    pipelines: std::collections::HashMap<PipelineKey, wgpu::ComputePipeline>,
    variables: Option<Range>,
}

/// An entry point, whose name is its own in the module; its `override`s; and its layout.
type PipelineKey = (&'static str, Vec<u32>, Vec<wgpu::BindGroupLayoutEntry>);

/// One launch, which may be encoded any number of times.
#[derive(Debug)]
pub struct Pass {
    pipeline: wgpu::ComputePipeline,
    dispatches: Vec<([u32; 3], wgpu::BindGroup)>,
    staged: Vec<Staged>,
}

enum Resource {
    Buffer(Range),
    Texture(wgpu::TextureView),
    /// It differs for each dispatch.
    Uniform(&'static [(usize, Field)]),
}

impl Kernels {
    pub fn new(device: &wgpu::Device) -> Kernels {
        /// NVIDIA, AMD, Apple and Intel.
        const FUSING_VENDORS: [u32; 4] = [0x10de, 0x1002, 0x106b, 0x8086];
        let wgpu::AdapterInfo { device_type, backend, vendor, subgroup_min_size, .. } =
            device.adapter_info();
        let has_sub_groups = device.features().contains(wgpu::Features::SUBGROUP)
            && backend != wgpu::Backend::BrowserWebGpu;
        let compiles_slowly = device_type == wgpu::DeviceType::Cpu;
        let has_fma = matches!(backend, wgpu::Backend::Vulkan | wgpu::Backend::Metal);
        Kernels {
            device: device.clone(),
            compiles_slowly,
            fuses: has_fma && !compiles_slowly && FUSING_VENDORS.contains(&vendor),
            sub_group_size: if has_sub_groups { subgroup_min_size } else { 0 },
            pipelines: Default::default(),
            variables: None,
        }
    }

    /// Submits the launch to the device's queue.
    pub fn run<A: Arguments, const N: usize>(
        &mut self,
        launch: Launch<N>,
        args: &A,
    ) -> Result<(), Error> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.bind(launch, args)?.encode(&mut encoder);
        self.device.queue().submit([encoder.finish()]);
        Ok(())
    }

    /// Makes the launch ready for command encoders of your own. New values and buffers cost no new pipeline.
    pub fn bind<A: Arguments, const N: usize>(
        &mut self,
        launch: Launch<N>,
        args: &A,
    ) -> Result<Pass, Error> {
        let (kernel, args, limits) = (A::KERNEL, &args.given()[..], self.device.limits());
        kernel.check_arguments(args)?;
        let sizes = kernel.sizes(launch, args)?;
        let mut refusal = Error(format!("`{}` has no shader for these arguments", kernel.name));
        for recipe in kernel.recipes {
            if recipe.suits(&sizes, args, self) {
                match recipe.constants(&limits, self.fuses, &sizes, args) {
                    Ok(constants) => return self.follow(kernel, recipe, constants, &sizes, args),
                    Err(error) => refusal = error,
                }
            }
        }
        Err(refusal)
    }

    fn follow(
        &mut self,
        kernel: &Kernel,
        recipe: &Recipe,
        constants: Vec<u32>,
        sizes: &Sizes,
        args: &[Given<'_>],
    ) -> Result<Pass, Error> {
        let pipeline = self.pipeline(kernel, recipe, constants, args)?;
        // A pointer that is only compared has no binding, and needs only an address of its own.
        let starts = (0..args.len() as u64).map(|at| at << 20).collect();
        let mut memory =
            Memory { device: &self.device, kernel, recipe, args, starts, staged: Vec::new() };
        let mut resources = Vec::new();
        for binding in recipe.bindings {
            resources.push(
                match (&binding.content, binding.parameters().first().map(|&at| &args[at])) {
                    (&Content::Texture(_, dimension, _), Some(Given::Texture(texture))) => {
                        let view = wgpu::TextureViewDescriptor {
                            dimension: Some(dimension),
                            mip_level_count: Some(1),
                            ..Default::default()
                        };
                        Resource::Texture(texture.create_view(&view))
                    }
                    (Content::Values(fields), _) => Resource::Uniform(fields),
                    (Content::Tables(words), _) => Resource::Buffer(memory.allocate(
                        binding.min_bytes.max(4 * words.len() as u64),
                        &u32::pack(words),
                    )),
                    (&Content::Variables(words, bytes), _) => {
                        let make = || memory.allocate(bytes, &u32::pack(words));
                        Resource::Buffer(self.variables.get_or_insert_with(make).clone())
                    }
                    (Content::Printf, _) => Resource::Buffer(memory.allocate(8, &[])),
                    _ => Resource::Buffer(memory.place(binding)?),
                },
            );
        }

        let (most, items) =
            (self.device.limits().max_compute_workgroups_per_dimension, recipe.items(sizes));
        let total = [0, 1, 2].map(|d| sizes.global[d].div_ceil(items[d]));
        let starts = |d: usize| (0..total[d]).step_by(most as usize);
        let firsts =
            starts(2).flat_map(|z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])));
        let layout = pipeline.get_bind_group_layout(0);
        let dispatch = |first: [u32; 3]| {
            let groups = [0, 1, 2].map(|d| (total[d] - first[d]).min(most));
            (groups, memory.bind_group(&layout, &resources, sizes, first))
        };
        Ok(Pass { dispatches: firsts.map(dispatch).collect(), pipeline, staged: memory.staged })
    }

    fn pipeline(
        &mut self,
        kernel: &Kernel,
        recipe: &Recipe,
        constants: Vec<u32>,
        args: &[Given<'_>],
    ) -> Result<wgpu::ComputePipeline, Error> {
        let (mut entries, mut formats) = (Vec::new(), Vec::new());
        for &Binding { binding, is_written, ref content, .. } in recipe.bindings {
            let buffer = |ty| wgpu::BindingType::Buffer {
                ty,
                has_dynamic_offset: false,
                min_binding_size: None,
            };
            let ty = match *content {
                Content::Texture(at, dimension, texels) => {
                    let (ty, format) = texture_type(
                        kernel.parameters[at],
                        &args[at],
                        is_written,
                        dimension,
                        texels,
                    )?;
                    formats.push((binding, format));
                    ty
                }
                Content::Values(_) => buffer(wgpu::BufferBindingType::Uniform),
                _ => buffer(wgpu::BufferBindingType::Storage { read_only: !is_written }),
            };
            entries.push(wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty,
                count: None,
            });
        }
        let (device, label) = (&self.device, Some(kernel.name));
        let kept = self.pipelines.entry((recipe.entry_point, constants, entries));
        let pipeline = kept.or_insert_with_key(|(entry_point, constants, entries)| {
            let mut wgsl: String = recipe.wgsl.iter().flat_map(|&chunk| ["\n", chunk]).collect();
            formats.iter().for_each(|(binding, format)| _ = redeclare(&mut wgsl, *binding, format));
            let source = wgpu::ShaderSource::Wgsl(wgsl.into());
            let group = device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
            let layout = wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&group)],
                immediate_size: 0,
            };
            let constants: Vec<_> = recipe
                .constants
                .iter()
                .zip(constants)
                .map(|(it, &value)| (it.0, value.into()))
                .collect();
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&device.create_pipeline_layout(&layout)),
                module: &device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
                entry_point: Some(entry_point),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    ..Default::default()
                },
                cache: None,
            })
        });
        Ok(pipeline.clone())
    }
}

impl Memory<'_> {
    fn bind_group(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[Resource],
        sizes: &Sizes,
        first: [u32; 3],
    ) -> wgpu::BindGroup {
        let block = |(binding, resource): (&Binding, &Resource)| {
            let Resource::Uniform(fields) = resource else { return None };
            let mut block = vec![0; binding.min_bytes as usize];
            for (offset, field) in *fields {
                let bytes = self.field(field, sizes, first);
                block[*offset..][..bytes.len()].copy_from_slice(&bytes);
            }
            Some(self.allocate(binding.min_bytes, &block))
        };
        let all = self.recipe.bindings.iter().zip(resources);
        let blocks: Vec<_> = all.clone().map(block).collect();
        let entries = all.zip(&blocks).filter_map(|((binding, resource), block)| {
            let Range { buffer, start, end } = match resource {
                Resource::Texture(view) => {
                    return Some((binding, wgpu::BindingResource::TextureView(view)));
                }
                Resource::Buffer(range) => range,
                Resource::Uniform(_) => block.as_ref()?,
            };
            let range = wgpu::BufferBinding {
                buffer,
                offset: *start,
                size: wgpu::BufferSize::new(end - start),
            };
            Some((binding, wgpu::BindingResource::Buffer(range)))
        });
        let entries: Vec<_> = entries
            .map(|(it, resource)| wgpu::BindGroupEntry { binding: it.binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}

impl Pass {
    pub fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        for Staged { own, copy, place, .. } in &self.staged {
            encoder.copy_buffer_to_buffer(
                &own.buffer,
                own.start,
                copy,
                *place,
                own.end - own.start,
            );
        }
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        for &([x, y, z], ref group) in &self.dispatches {
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(x, y, z);
        }
        drop(pass);
        for Staged { own, copy, place, .. } in self.staged.iter().filter(|it| it.is_written) {
            encoder.copy_buffer_to_buffer(
                copy,
                *place,
                &own.buffer,
                own.start,
                own.end - own.start,
            );
        }
    }
}
