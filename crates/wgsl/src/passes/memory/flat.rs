//! The address of a pointer whose object is known only at run time: a tag in the top bits, and the byte
//! offset below them. Tag 0 is null, and the variables of the program if they hold pointers.
//! Each address space numbers its own objects, unless generic pointers must tell them all apart.

use super::generic::{NAMED_SPACES, has_generic_pointers, space_in_source};
use crate::unit::{Home, Unit};
use clport_ir::*;
use clport_source::{Code, Diagnostic};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Default)]
pub struct Tag {
    pub number: u32,
    pub shift: u32,
}

impl Tag {
    /// The address of the object's first byte.
    pub fn base(self) -> i64 {
        i64::from(self.number) << self.shift
    }
}

pub fn assign_tags(unit: &mut Unit, objects: &BTreeSet<GlobalId>) -> FxHashMap<GlobalId, Tag> {
    let in_space =
        |space| objects.iter().copied().filter(|&id| space_in_source(unit, id) == space).collect();
    let mut groups: Vec<Vec<GlobalId>> = NAMED_SPACES.map(in_space).into();
    if has_generic_pointers(unit) {
        groups = vec![groups.concat()];
    }
    let mut tags = FxHashMap::default();
    for mut members in groups {
        let shift = (members.len() as u32).leading_zeros();
        let lasting = members.extract_if(.., |id| unit.lasting_pointers == Some(*id));
        tags.extend(lasting.map(|id| (id, Tag { number: 0, shift })));
        tags.extend((1..).zip(members).map(|(number, id)| (id, Tag { number, shift })));
    }
    for id in objects {
        let (global, room) = (&unit.module.globals[*id], 1u64 << tags[id].shift);
        if global.space == Space::Global {
            unit.most_binding_bytes = unit.most_binding_bytes.min(room - 1);
        }
        if matches!(unit.homes.get(id), Some(Home::Storage { bytes: Some(bytes), .. }) if *bytes >= room)
        {
            let message = format!(
                "`{}` must be under {room} bytes, because a pointer chooses it at run time",
                global.name
            );
            let hint = "such a pointer holds its buffer's number and an offset in 32 bits: split the buffer, or choose with an `if`";
            unit.report(Diagnostic::error(Code::DeviceLimit, message).at(global.span).hint(hint));
        }
    }
    tags
}
