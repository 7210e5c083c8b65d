//! A whole plan, in the form of its shaders that the settings ask for.

use crate::{Gpu, GpuDevice};
use clport_ir::Module;
use clport_runtime::{EngineDevice, Loaded, Outcome, Plan, Settings};
use clport_source::{Code, Diagnostic};
use clport_wgsl::{Shader, Translator, shape_of};
use std::collections::HashMap;
use std::rc::Rc;

/// `modules` has one for each of the plan's programs. The caller keeps the time limit, except in a
/// browser, where nothing can stop a shader and loops get a budget.
pub async fn run(gpu: &Gpu, plan: &Plan, modules: &[Module], settings: &Settings) -> Outcome {
    let translator = GpuDevice::translator(gpu, settings);
    // All are translated first, so that a refusal comes before any long launch.
    let shaders = match shaders(translator, plan, modules, settings) {
        Ok(Some(shaders)) => shaders,
        Ok(None) => return Outcome { device: gpu.name(), ..Outcome::default() },
        Err(refusal) => return Outcome::failed(gpu.name(), refusal),
    };
    let keys =
        plan.launches.iter().map(|it| (it.program, it.kernel.clone(), Some(shape_of(plan, it))));
    let shaders: HashMap<_, _> = keys.zip(shaders).collect();
    let mut device = match GpuDevice::new(gpu, settings, plan.untrusted).await {
        Ok(device) => device,
        Err(error) => return Outcome::failed(gpu.name(), error),
    };
    device.translate_with(Box::new(move |_, launch, options| {
        Ok(Rc::clone(&shaders[&(launch.program, launch.kernel.clone(), options.launch.clone())]))
    }));
    for (index, module) in modules.iter().enumerate() {
        let (units, sources) = Default::default();
        device.load(index, &Loaded { units, module: module.clone().into(), sources });
    }
    plan.run_on(&mut device, settings.timed_runs).await
}

/// One for each launch; `None` if the shipped ones are asked for, and are the device's own.
fn shaders(
    translator: Translator,
    plan: &Plan,
    modules: &[Module],
    settings: &Settings,
) -> Result<Option<Vec<Rc<Shader>>>, Diagnostic> {
    let own = translator.shaders(plan, modules)?;
    if !settings.as_shipped {
        return Ok(Some(own));
    }
    let aimed_at = |target| Translator { target, ..translator };
    let shipped = match aimed_at(translator.target.shipped()).shaders(plan, modules) {
        Err(error) if error.code == Code::DeviceLimit => {
            aimed_at(translator.target.portable()).shaders(plan, modules)?
        }
        result => result?,
    };
    let are_own = shipped.iter().zip(&own).all(|(shipped, own)| shipped.wgsl == own.wgsl);
    Ok((!are_own).then_some(shipped))
}
