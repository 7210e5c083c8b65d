//! Shaders for a host that has no compiler. Each comes with its recipe: the manifest, and what it assumes
//! of a launch. A runner takes the first whose assumptions hold, so none is launched where it is wrong.

mod choice;
mod habits;
mod link;

pub use crate::passes::arguments::start_alignment;
pub use crate::passes::emulate::fma::asks_about_fma;
pub use choice::{Wanted, readable, recipes};
pub use link::{Declaration, Linker};

use crate::family::{Family, Group};
use crate::interface::{GRANULE, Interface};
use crate::layout::Layout;
use crate::options::{Effort, LARGE_LAUNCH_ITEMS};
use crate::print::Printed;
use crate::unit::{Home, Unit};
use crate::{Launch, Options, Shader, Target};
use clport_ir::{Kernel, Module, Space, Type};
use clport_source::Diagnostic;
use serde::Serialize;

#[derive(Clone, Debug)]
pub struct Recipe {
    pub shader: Shader,
    /// Beside the bindings of the manifest.
    pub textures: Vec<TextureBinding>,
    /// What to give each `override`.
    pub constants: Vec<Constant>,
    /// The workgroup memory that it takes, but for arrays whose length is among the `constants`.
    pub local_bytes: u64,
    /// Parameters that it is known not to write, even where their binding is `read_write`.
    pub unwritten: Vec<usize>,
    pub assumes: Assumptions,
    /// The names in the WGSL that are not the author's.
    library: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TextureBinding {
    pub binding: u32,
    pub parameter: usize,
    /// WebGPU's name for the view: `2d`, `2d-array`.
    pub dimension: &'static str,
    pub is_written: bool,
    pub texels: Texels,
}

/// What a kernel reads from a texture, or writes to it. The WGSL declares one format of that kind, and the
/// runner puts the texture's own in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Texels {
    Any,
    Float,
    Integer,
    Sint,
    Uint,
}

#[derive(Clone, Debug, Serialize)]
pub struct Constant {
    pub name: String,
    #[serde(flatten)]
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "value", rename_all = "snake_case")]
pub enum Meaning {
    /// The work-items of the device's groups.
    GroupSize { dimension: usize },
    /// A `__local` argument's bytes over `unit`, rounded up. Each takes `stride` bytes on the device.
    Length { parameter: usize, unit: u32, stride: u32 },
    /// A texture's `cl_channel_order`.
    Order { parameter: usize },
    /// A texture's `cl_channel_type`.
    Channel { parameter: usize },
    /// 1 if the device is known to round an `fma` once, and else 0.
    Fuses,
}

/// Every recipe also assumes that no buffer is in two of its bindings, unless both only read, or both
/// write and their ranges are apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assumptions {
    /// The one launch that it was fitted to.
    pub launch: Option<Launch>,
    pub local: Option<[u32; 3]>,
    /// The runner shapes the groups as it likes.
    pub any_group: bool,
    /// The groups may reach past the global size, since it guards against that.
    pub takes_remainders: bool,
    /// Of an offset plus a global size, less one.
    pub last_id: Option<u32>,
    /// It is tuned for so many work-items, and for a device that compiles long code quickly.
    pub least_items: Option<u64>,
    /// The device has sub-groups of at least this size, and the launch's groups have one dimension.
    pub sub_group_size: Option<u32>,
    /// Of one binding.
    pub most_bytes: Option<u64>,
    /// The kernel looks at addresses, so only these may be null, and no buffer may be in two bindings.
    pub nullable: Option<Vec<usize>>,
}

impl Recipe {
    /// For the launch of `options` alone.
    pub fn fitted(
        module: &Module,
        kernel: &Kernel,
        options: &Options,
    ) -> Result<Recipe, Diagnostic> {
        let mut recipe = Recipe::new(module, kernel, options, None)?;
        recipe.assumes = Assumptions {
            launch: options.launch.clone(),
            takes_remainders: kernel.takes_remainders,
            least_items: (options.effort() == Effort::Tuned).then_some(LARGE_LAUNCH_ITEMS as u64),
            ..recipe.assumes
        };
        Ok(recipe)
    }

    fn new(
        module: &Module,
        kernel: &Kernel,
        options: &Options,
        family: Option<&Family>,
    ) -> Result<Recipe, Diagnostic> {
        let options =
            Options { target: Target { tries_fma: true, ..options.target }, ..options.clone() };
        let (unit, interface, printed) = crate::finish(module, kernel, &options, family)?;
        let (local_bytes, constants) =
            (local_bytes(&unit, &interface), constants(&unit, &interface, &printed));
        let assumes = family.map_or_else(Assumptions::default, |family| Assumptions {
            local: family.local(),
            any_group: family.group == Group::Free,
            takes_remainders: family.takes_remainders || family.group == Group::Free,
            last_id: Some(family.last_id()),
            least_items: family.least_items.map(|items| items as u64),
            most_bytes: Some(unit.most_binding_bytes),
            ..Assumptions::default()
        });
        let assumes = Assumptions { sub_group_size: unit.sub_groups.map(|it| it.least), ..assumes };
        let Printed { shader, textures, library } = printed;
        Ok(Recipe {
            shader,
            textures,
            constants,
            local_bytes,
            unwritten: Vec::new(),
            assumes,
            library,
        })
    }
}

fn local_bytes(unit: &Unit, interface: &Interface) -> u64 {
    let fixed = interface.variables.iter().filter(|id| !unit.homes.contains_key(id));
    let locals = fixed.map(|&id| &unit.module.globals[id]).filter(|it| it.space == Space::Local);
    let size = |ty| u64::from(Layout::of(&unit.module.types, ty).size);
    locals.map(|global| size(global.ty).next_multiple_of(GRANULE.into())).sum()
}

fn constants(unit: &Unit, interface: &Interface, printed: &Printed) -> Vec<Constant> {
    let overrides = interface.overrides.iter().zip(&printed.shader.manifest.overrides);
    let constants = overrides.map(|(id, declared)| {
        let mut meaning = unit.meanings[id];
        let is_sized =
            |array: &&_| matches!(unit.homes.get(array), Some(Home::SizedBy(len)) if len == id);
        if let Meaning::Length { stride, .. } = &mut meaning
            && let Some(&array) = interface.variables.iter().find(is_sized)
            && let Type::Array(element, _) = unit.module.types[unit.module.globals[array].ty]
        {
            *stride = Layout::of(&unit.module.types, element).stride();
        }
        Constant { name: declared.name.clone(), meaning }
    });
    constants.collect()
}
