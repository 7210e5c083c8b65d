//! What types hold, at any depth. A struct may have many members, so each is looked into once.

use clport_ir::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

#[derive(Clone, Copy, Default)]
pub struct Holds {
    pub union: bool,
    pub pointer: bool,
    pub pointer_field: bool,
}

#[derive(Default)]
pub struct Contents(RefCell<FxHashMap<TypeId, Holds>>);

impl Contents {
    pub fn of(&self, types: &Types, ty: TypeId) -> Holds {
        match types[ty] {
            Type::Pointer(..) => Holds { pointer: true, ..Holds::default() },
            Type::Array(element, _) => self.of(types, element),
            Type::Record(id) => {
                let known = self.0.borrow().get(&ty).copied();
                let holds = known.unwrap_or_else(|| self.of_record(types, &types.records[id]));
                self.0.borrow_mut().insert(ty, holds);
                holds
            }
            _ => Holds::default(),
        }
    }

    fn of_record(&self, types: &Types, record: &Record) -> Holds {
        let mut holds = Holds { union: record.is_union, ..Holds::default() };
        for field in &record.fields {
            let inner = self.of(types, field.ty);
            holds.union |= inner.union;
            holds.pointer |= inner.pointer;
            holds.pointer_field |= inner.pointer_field || types.pointee(field.ty).is_some();
        }
        holds
    }

    /// Whether a variable may be reached as another type than its own.
    pub fn is_object(&self, types: &Types, used: crate::usage::Use, ty: TypeId) -> bool {
        used.address_taken || used.has_parts_named && self.of(types, ty).union
    }
}
