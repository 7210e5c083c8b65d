//! The globals that a finished unit still uses, sorted by how they are declared.

use crate::Value;
use crate::layout::Layout;
use crate::unit::{Home, Unit};
use clport_ir::*;
use clport_source::{Code, Diagnostic};
use std::collections::BTreeSet;

/// WebGPU rounds each workgroup variable up to this, and a uniform block's structs and arrays.
const GRANULE: u32 = 16;

#[derive(Default)]
pub struct Interface {
    pub overrides: Vec<GlobalId>,
    /// In the order of their bindings.
    pub buffers: Vec<GlobalId>,
    pub values: Vec<Member>,
    pub value_bytes: u32,
    /// Workgroup and private variables, and constants.
    pub variables: Vec<GlobalId>,
}

/// A member of the uniform block.
pub struct Member {
    pub global: GlobalId,
    pub value: Value,
    pub offset: u32,
}

impl Interface {
    pub fn of(unit: &Unit) -> Interface {
        let mut interface = Interface::default();
        for id in used_globals(unit) {
            match unit.homes.get(&id) {
                Some(Home::Override { .. }) => interface.overrides.push(id),
                Some(Home::Storage { .. }) => interface.buffers.push(id),
                Some(Home::Value(value)) => interface.add_value(&unit.module, id, *value),
                Some(Home::SizedBy(_)) | None => interface.variables.push(id),
            }
        }
        interface.value_bytes = interface.value_bytes.next_multiple_of(GRANULE);
        interface
    }

    fn add_value(&mut self, module: &Module, global: GlobalId, value: Value) {
        let ty = module.globals[global].ty;
        let layout = match ty.lane() {
            Some(_) => Layout::of(&module.types, ty),
            None => {
                Layout { size: module.types.size(ty).next_multiple_of(GRANULE), align: GRANULE }
            }
        };
        let offset = self.value_bytes.next_multiple_of(layout.align);
        self.values.push(Member { global, value, offset });
        self.value_bytes = offset + layout.size;
    }

    /// With no launch there is no device yet, so this is a warning.
    pub fn check_local_memory(&self, unit: &Unit) -> Option<Diagnostic> {
        let locals = self
            .variables
            .iter()
            .map(|&id| &unit.module.globals[id])
            .filter(|global| global.space == Space::Local);
        let size = |global: &Global| {
            u64::from(Layout::of(&unit.module.types, global.ty).size)
                .next_multiple_of(GRANULE.into())
        };
        let (needed, limit): (u64, _) =
            (locals.clone().map(size).sum(), unit.options.target.max_local_bytes);
        let largest = locals.max_by_key(|global| size(global)).filter(|_| needed > limit.into())?;
        let needs = format!("the kernel needs {needed} bytes of local memory");
        let diagnostic = match unit.options.launch {
            Some(_) => Diagnostic::error(
                Code::DeviceLimit,
                format!("{needs}, and this device has {limit}"),
            )
            .hint("use smaller tiles or smaller groups"),
            None => Diagnostic::warning(
                Code::DeviceLimit,
                format!("{needs}, and WebGPU promises {limit}"),
            )
            .hint("ask for a higher `maxComputeWorkgroupStorageSize` when you request the device"),
        };
        Some(
            diagnostic
                .label(largest.span, format!("`{}` takes {} of them", largest.name, size(largest))),
        )
    }
}

fn used_globals(unit: &Unit) -> BTreeSet<GlobalId> {
    let mut used: BTreeSet<_> =
        unit.group_size.iter().filter_map(|extent| extent.overridden_by).collect();
    for (_, survey) in unit.functions().iter() {
        for global in &survey.globals {
            if used.insert(*global)
                && let Some(Home::SizedBy(len)) = unit.homes.get(global)
            {
                used.insert(*len);
            }
        }
    }
    used
}
