//! The globals that a finished unit still uses, sorted by how they are declared.

use crate::Value;
use crate::layout::Layout;
use crate::unit::{Home, Unit};
use clport_ir::*;
use std::collections::BTreeSet;

/// WebGPU rounds each workgroup variable up to this, and a uniform block's structs and arrays.
pub const GRANULE: u32 = 16;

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
