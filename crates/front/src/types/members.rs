//! What is known of a complete record's members.

use super::{Qualified, Ty};
use crate::context::{Context, Failed, Lowered};
use crate::undeclared::suggest;
use clport_ir::RecordId;
use clport_source::{Code, Diagnostic, Span, closest};
use clport_syntax::ast::{Ident, Name};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Members {
    /// One for each field of the IR's record.
    pub types: Vec<Qualified>,
    pub alignments: Vec<u32>,
    /// A name from within an anonymous member gives that member.
    pub by_name: FxHashMap<Name, (u32, Span)>,
    pub depth: u32,
    /// With those of the records within it.
    pub count: u32,
    pub is_named_by_typedef: bool,
    /// It holds a pointer or a `size_t`, at any depth.
    pub has_address: bool,
    pub has_const: bool,
    /// A member was dropped for an error.
    pub is_poisoned: bool,
}

impl Context<'_> {
    /// A record takes the name of its first typedef.
    pub fn name_record(&mut self, ty: Ty, name: &str) {
        if let Ty::Record(id) = ty
            && let Some(members) = self.types.records.get_mut(&id)
            && !members.is_named_by_typedef
        {
            members.is_named_by_typedef = true;
            self.module.types.records[id].name = name.into();
        }
    }

    pub fn member_types(&self, id: RecordId) -> &[Qualified] {
        self.types.records.get(&id).map_or(&[], |members| &members.types)
    }

    /// How the member `name` is aligned, with attributes and packing.
    pub fn member_alignment(&self, record: Ty, name: &Name) -> Option<u32> {
        let Ty::Record(id) = record else { return None };
        let members = self.types.records.get(&id)?;
        let index = members.by_name.get(name)?.0 as usize;
        let is_own = self.module.types.records[id].fields[index].name == **name;
        match is_own {
            true => Some(members.alignments[index]),
            false => self.member_alignment(members.types[index].ty, name),
        }
    }

    pub fn has_const_member(&self, id: RecordId) -> bool {
        self.types.records.get(&id).is_some_and(|members| members.has_const)
    }

    /// Whether the layout of `ty` depends on the width of addresses.
    pub fn holds_address(&self, ty: Qualified) -> bool {
        let element = self.innermost_element(ty);
        match element.ty {
            Ty::Record(id) => self.types.records.get(&id).is_some_and(|it| it.has_address),
            _ => element.is_address_sized || element.ty.is_pointer(),
        }
    }

    /// The fields that lead to the member `name`, through any anonymous ones.
    pub fn member_path(&mut self, id: RecordId, name: &Ident) -> Lowered<Vec<(u32, Qualified)>> {
        self.require_complete(Ty::Record(id), name.span)?;
        let mut path = Vec::new();
        let mut record = id;
        while let Some(&(index, _)) = self.types.records[&record].by_name.get(&name.name) {
            let ty = self.types.records[&record].types[index as usize];
            path.push((index, ty));
            let field = &self.module.types.records[record].fields[index as usize];
            match ty.ty {
                Ty::Record(inner) if *field.name != *name.name => record = inner,
                _ => return Ok(path),
            }
        }
        Err(self.no_such_member(id, name))
    }

    fn no_such_member(&mut self, id: RecordId, name: &Ident) -> Failed {
        let members = &self.types.records[&id];
        if members.is_poisoned || self.skipped_names.contains(&name.name) || self.is_silent() {
            return Failed;
        }
        let message = format!("`{}` has no member `{}`", self.type_name(Ty::Record(id)), name.name);
        let error = Diagnostic::error(Code::Type, message).at(name.span);
        let error = match closest(&name.name, members.by_name.keys().map(|name| &**name)) {
            Some(similar) => suggest(error, name.span, similar),
            None => error,
        };
        self.fail(error)
    }
}
