//! Types, and the declarations of structs.

use super::Printer;
use super::names::{Name, Names};
use crate::ir_ext::type_word;
use crate::layout::Layout;
use clport_ir::*;
use clport_source::Span;
use rustc_hash::FxHashSet;

impl Printer<'_> {
    pub(super) fn type_name(&self, ty: TypeId) -> String {
        let mut name = String::new();
        self.write_type(&mut name, ty);
        name
    }

    pub(super) fn write_type(&self, out: &mut String, ty: TypeId) {
        match self.module.types[ty] {
            Type::Void => {}
            Type::Scalar(scalar) => out.push_str(scalar.suffix()),
            Type::Vector(lane, lanes) => {
                out.push_str("vec");
                out.push(char::from(b'0' + lanes));
                match lane {
                    Scalar::I32 | Scalar::U32 | Scalar::F32 => out.push_str(&lane.suffix()[..1]),
                    _ => out.extend(["<", lane.suffix(), ">"]),
                }
            }
            Type::Pointer(_, pointee) => {
                out.extend(["ptr<function, ", &self.type_name(pointee), ">"])
            }
            Type::Array(element, len) => {
                out.push_str(&format!("array<{}, {}>", self.type_name(element), len.max(1)))
            }
            Type::Record(id) => out.extend(self.records.get(&id).map(|(name, _)| &**name)),
        }
    }

    /// Declares the structs that `ty` needs, if they are new. `shared` are the types that a host sees.
    pub(super) fn declare_records(&mut self, ty: TypeId, shared: &FxHashSet<TypeId>) {
        let types = &self.module.types;
        let id = match types[ty] {
            Type::Array(inner, _) | Type::Pointer(_, inner) => {
                return self.declare_records(inner, shared);
            }
            Type::Record(id) if !self.records.contains_key(&id) => id,
            _ => return,
        };
        let record = &types.records[id];
        record.fields.iter().for_each(|field| self.declare_records(field.ty, shared));
        let mut members = Names::with_room(record.fields.len());
        let fields: Vec<_> = record.fields.iter().map(|field| members.give(&field.name)).collect();
        let name = self.names.give(&type_word(types, ty));
        let is_shared = shared.contains(&ty);
        let ends = record.fields.iter().skip(1).map(|next| next.offset).chain([record.size]);
        let member = |((field, name), end): ((&Field, &Name), u32)| {
            (name.clone(), field.ty, is_shared.then(|| end - field.offset))
        };
        self.declare_struct(
            &name,
            record.fields.iter().zip(&fields).zip(ends).map(member).collect(),
        );
        self.records.insert(id, (name, fields));
    }

    /// Each member with the room that it must take, where that matters.
    pub(super) fn declare_struct(&mut self, name: &str, members: Vec<(Name, TypeId, Option<u32>)>) {
        self.blank();
        self.line(&format!("struct {name} {{"), Span::NONE);
        self.depth += 1;
        if members.is_empty() {
            self.line("unused: u32,", Span::NONE);
        }
        for (name, ty, room) in members {
            let padded = room.filter(|&room| room != self.size_in_buffer(ty));
            let size = padded.map_or(String::new(), |room| format!("@size({room}) "));
            self.line(&format!("{size}{name}: {},", self.type_name(ty)), Span::NONE);
        }
        self.depth -= 1;
        self.line("}", Span::NONE);
    }

    fn size_in_buffer(&self, ty: TypeId) -> u32 {
        if ty.lane().is_some() {
            Layout::of(&self.module.types, ty).size
        } else {
            self.module.types.size(ty)
        }
    }
}
