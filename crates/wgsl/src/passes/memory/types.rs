//! Types without pointers and unions, in the same layout.

use clport_ir::*;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct PlainTypes(FxHashMap<TypeId, TypeId>);

impl PlainTypes {
    /// A pointer becomes an integer, and a union an array of words or bytes.
    #[inline]
    pub fn get(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        if ty <= TypeId::VOID { ty } else { self.derived(types, ty) }
    }

    fn derived(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let plain = match types[ty] {
            Type::Pointer(..) => TypeId::scalar(types.address_scalar(false)),
            Type::Array(element, len) => {
                let element = self.get(types, element);
                types.array(element, len)
            }
            Type::Record(id) => self.record(types, ty, types.records[id].clone()),
            _ => ty,
        };
        self.0.insert(ty, plain);
        plain
    }

    fn record(&mut self, types: &mut Types, ty: TypeId, mut record: Record) -> TypeId {
        if record.is_union {
            let unit = if record.size.is_multiple_of(4) { Scalar::U32 } else { Scalar::U8 };
            return types.array(TypeId::scalar(unit), record.size / unit.size());
        }
        let mut changed = false;
        for field in &mut record.fields {
            let plain = self.get(types, field.ty);
            changed |= std::mem::replace(&mut field.ty, plain) != plain;
        }
        if changed { types.add_record(record) } else { ty }
    }
}
