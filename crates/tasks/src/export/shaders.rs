//! The kernels that a job launches, each with shaders that are fitted to those launches, and then those
//! that serve any other.

use super::{ASKS_FOR_MORE, bound_bytes};
use crate::build::Port;
use clport_ir::{Kernel, Module};
use clport_job::{Launch, Plan};
use clport_runtime::Usage;
use clport_source::{Code, Diagnostic, Severity};
use clport_wgsl::recipe::{Recipe, Wanted, readable, recipes};
use clport_wgsl::{self as wgsl, Adapter, Options, SubGroups, Target};

pub(super) struct Fitter<'a> {
    pub plan: &'a Plan,
    pub optimize: bool,
    pub warnings: Vec<Diagnostic>,
    /// The WGSL of each launch that differs from those before it, and its kernel's name.
    pub fitted: Vec<(String, String)>,
}

impl Fitter<'_> {
    /// `module` is the plan's program of this number.
    pub fn ports<'m>(
        &mut self,
        program: usize,
        module: &'m Module,
    ) -> Result<Vec<Port<'m>>, Diagnostic> {
        let mut ports = Vec::<Port>::new();
        for launch in self.plan.launches.iter().filter(|launch| launch.program == program) {
            let kernel = launch.kernel_in(module)?;
            let shape = Some(self.shape(launch));
            let known = ports.iter_mut().find(|port| port.kernel.name == kernel.name);
            if known.iter().flat_map(|port| &port.recipes).any(|it| it.assumes.launch == shape) {
                continue;
            }
            let options = Options { launch: shape, optimize: self.optimize, ..Options::default() };
            let recipes = self.fit(module, kernel, options).map_err(|it| launch.place(it))?;
            match known {
                Some(port) => port.recipes.extend(recipes),
                None => {
                    let portable = usize::from(recipes[0].assumes.sub_group_size.is_some());
                    let readable =
                        readable(module, kernel).unwrap_or_else(|_| recipes[portable].clone());
                    ports.push(Port { kernel, recipes, usual: 0, readable })
                }
            }
        }
        let wanted = Wanted { optimize: self.optimize, ..Wanted::default() };
        for port in &mut ports {
            // The job runs without them, where only a fitted shader can be made.
            if let Ok((others, usual)) = recipes(module, port.kernel, &wanted) {
                port.usual = port.recipes.len() + usual;
                port.recipes.extend(others);
            }
        }
        Ok(ports)
    }

    fn shape(&self, launch: &Launch) -> wgsl::Launch {
        let describe = |&index: &usize| {
            let buffer = &self.plan.buffers[index];
            (buffer.image.map_or(bound_bytes(buffer), |image| image.bytes()), buffer.image)
        };
        wgsl::Launch::new(launch.work_size(), &launch.arguments, describe)
    }

    /// For the limits of every browser if the launch fits them, else for those of most GPUs.
    fn fit(
        &mut self,
        module: &Module,
        kernel: &Kernel,
        mut options: Options,
    ) -> Result<Vec<Recipe>, Diagnostic> {
        let first = match Recipe::fitted(module, kernel, &options) {
            Err(error) if error.code == Code::DeviceLimit => {
                let message = format!("with WebGPU's default limits, {}", error.message);
                self.warnings.push(
                    Diagnostic { severity: Severity::Warning, message, ..error }
                        .hint(ASKS_FOR_MORE),
                );
                options.target = Adapter::roomy_browser().target();
                Recipe::fitted(module, kernel, &options)?
            }
            first => first?,
        };
        self.warnings.extend_from_slice(&first.shader.warnings);
        self.fitted.push((kernel.name.clone(), first.shader.wgsl.clone()));
        let mut all = Vec::new();
        if self.optimize && Usage::of(module, kernel).sees_sub_group {
            let sub_groups = Some(SubGroups::at_least(kernel.sub_group_size()));
            let options =
                Options { target: Target { sub_groups, ..options.target }, ..options.clone() };
            let own = Recipe::fitted(module, kernel, &options).ok();
            all.extend(own.filter(|it| it.assumes.sub_group_size.is_some()));
        }
        if first.assumes.least_items.is_none() {
            return Ok([all, vec![first]].concat());
        }
        // Most GPUs need neither smaller groups nor local memory in a buffer. The runner sees which it has.
        let roomy = Options { target: Adapter::roomy_browser().target(), ..options.clone() };
        let roomy = Recipe::fitted(module, kernel, &roomy).ok();
        all.extend(roomy.filter(|it| it.shader.wgsl != first.shader.wgsl));
        // A software adapter would take minutes to compile the tuned form.
        options.target = Target { compiles_slowly: true, ..options.target };
        let short = Recipe::fitted(module, kernel, &options)?;
        all.extend((short.shader.wgsl != first.shader.wgsl).then_some(first));
        Ok([all, vec![short]].concat())
    }
}
