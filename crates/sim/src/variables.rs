//! The variables of a program. Each is a buffer that follows those of the plan, and is an object of the
//! same number in every launch, so a pointer to it stays good.

use crate::code::Executable;
use crate::memory::Contents;
use crate::object::{MAX_OBJECTS, pointer, split};
use clport_ir::{Type, TypeId};

/// Where a session has the variables of one program.
#[derive(Clone, Copy)]
pub struct Variables {
    /// The index of the first among the buffers.
    pub first: usize,
    /// They have no buffers yet, so the executable is to bring their first values.
    pub are_new: bool,
}

/// After a launch, a pointer to one of its own objects would name some other in the next.
pub fn spoil_stale_pointers(exe: &Executable, variables: &mut [Contents]) {
    for (&id, contents) in exe.module.variables.iter().zip(variables) {
        spoil(exe, exe.module.globals[id].ty, contents.bytes.to_mut());
    }
}

fn spoil(exe: &Executable, ty: TypeId, bytes: &mut [u8]) {
    let types = &exe.module.types;
    match types[ty] {
        Type::Pointer(..) if types.address_size == 8 => {
            let is_stale = |slot| split(u64::from_le_bytes(slot)).0 >= exe.lasting_objects;
            if let Some(slot) = bytes.first_chunk_mut().filter(|slot| is_stale(**slot)) {
                *slot = pointer(MAX_OBJECTS - 1, 0).to_le_bytes();
            }
        }
        Type::Array(element, _) if element.lane().is_none() => {
            let elements =
                bytes[..types.size(ty) as usize].chunks_mut(types.size(element).max(1) as usize);
            elements.for_each(|bytes| spoil(exe, element, bytes));
        }
        Type::Record(id) if !types.records[id].is_union => {
            for field in &types.records[id].fields {
                spoil(exe, field.ty, &mut bytes[field.offset as usize..]);
            }
        }
        _ => {}
    }
}
