//! The shaders that a plan runs.

use crate::call::find_kernel;
use crate::memory::device_bytes;
use clport_ir::Module;
use clport_job::{Argument, Launch, Plan};
use clport_source::Diagnostic;
use clport_wgsl::{self as wgsl, Shader, Target};
use std::collections::HashMap;
use std::rc::Rc;

/// The passes that all work-items of a launch may make together, where loops have a budget:
/// some seconds on a software adapter.
const LAUNCH_LOOP_BUDGET: u64 = 1 << 32;
const ITEM_LOOP_BUDGET: std::ops::RangeInclusive<u64> = 1 << 16..=1 << 26;

/// How to translate the launches of a plan.
#[derive(Clone, Copy, Debug)]
pub struct Translator {
    pub target: Target,
    pub optimize: bool,
    /// For a host that cannot stop a shader.
    pub bound_loops: bool,
}

impl Translator {
    /// One shader for each launch. Launches of one shape share theirs.
    pub fn shaders(&self, plan: &Plan, modules: &[Module]) -> Result<Vec<Rc<Shader>>, Diagnostic> {
        let mut made = HashMap::new();
        let mut shaders = Vec::new();
        for launch in &plan.launches {
            let key = (launch.program, &launch.kernel, self.options(plan, launch));
            if !made.contains_key(&key) {
                let module = &modules[launch.program];
                let shader = wgsl::translate(module, find_kernel(module, &launch.kernel)?, &key.2);
                made.insert(key.clone(), Rc::new(shader.map_err(|error| launch.place(error))?));
            }
            shaders.push(Rc::clone(&made[&key]));
        }
        Ok(shaders)
    }

    fn options(&self, plan: &Plan, launch: &Launch) -> wgsl::Options {
        let share = LAUNCH_LOOP_BUDGET / launch.work_items().max(1);
        let budget = share.clamp(*ITEM_LOOP_BUDGET.start(), *ITEM_LOOP_BUDGET.end()) as u32;
        wgsl::Options {
            target: self.target,
            launch: Some(shape_of(plan, launch)),
            optimize: self.optimize,
            loop_budget: self.bound_loops.then_some(budget),
        }
    }
}

/// What the translator must know of a launch.
pub fn shape_of(plan: &Plan, launch: &Launch) -> wgsl::Launch {
    let shape = |argument: &Argument| match *argument {
        Argument::Buffer(index) => {
            let buffer = &plan.buffers[index];
            let format = buffer.image.map(|image| [image.order, image.channel]);
            wgsl::Argument::Buffer { id: index as u32, bytes: device_bytes(buffer), format }
        }
        Argument::Null => wgsl::Argument::Null,
        Argument::Local { bytes } => wgsl::Argument::Local { bytes },
        Argument::Value(_) | Argument::Sampler(_) => wgsl::Argument::Value,
    };
    let Launch { dimensions, global, local, offset, .. } = *launch;
    let arguments = launch.arguments.iter().map(shape).collect();
    wgsl::Launch { dimensions, global, local, offset, arguments }
}

/// The bytes of each argument that is passed by value; empty for the others.
pub fn values_of(launch: &Launch) -> Vec<Vec<u8>> {
    let bytes = |argument: &Argument| match argument {
        Argument::Value(bytes) => bytes.clone(),
        Argument::Sampler(bits) => bits.to_le_bytes().into(),
        _ => Vec::new(),
    };
    launch.arguments.iter().map(bytes).collect()
}
