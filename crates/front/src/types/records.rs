//! Structs and unions: their members and their layout.

use super::{Qualified, Ty, has_attribute};
use crate::context::{Context, Failed, Lowered};
use crate::limits;
use crate::scope::suggest;
use clport_ir::{Field, Record, RecordId, Space};
use clport_source::{Code, Diagnostic, Span, closest};
use clport_syntax::ast::{self, Ident, Name};
use rustc_hash::FxHashMap;

const UNNAMED: &str = "Anonymous";

#[derive(Default)]
pub struct Members {
    /// One for each field of the IR's record.
    types: Vec<Qualified>,
    /// A name from within an anonymous member gives that member.
    by_name: FxHashMap<Name, (u32, Span)>,
    pub depth: u32,
    pub is_named_by_typedef: bool,
    /// It holds a pointer or a `size_t`, at any depth.
    has_address: bool,
    /// A member was dropped for an error.
    is_poisoned: bool,
}

/// A record whose members are being added.
struct Layout {
    record: Record,
    members: Members,
    is_packed: bool,
    end: u64,
}

impl Context<'_> {
    pub(super) fn record_type(&mut self, definition: &ast::Record) -> Lowered<Ty> {
        let id = self.record_id(definition)?;
        let Some(fields) = &definition.fields else { return Ok(Ty::Record(id)) };
        let align = self.alignment(&definition.attributes)?.unwrap_or(1);
        let mut layout = Layout {
            record: Record { align, ..self.module.types.records[id].clone() },
            members: Members::default(),
            is_packed: has_attribute(&definition.attributes, "packed"),
            end: 0,
        };
        for declaration in fields {
            layout.members.is_poisoned |= self.add_members(&mut layout, declaration).is_err();
        }
        let Layout { mut record, members, end, .. } = layout;
        let size = end.next_multiple_of(record.align.into());
        if size > limits::OBJECT_BYTES.into() {
            return Err(self.too_large(definition.span));
        }
        if self.types.records.contains_key(&id) {
            return Err(self.type_error(definition.span, "this type is defined within itself"));
        }
        record.size = size as u32;
        let id = self.equal_library_record(&record).unwrap_or_else(|| {
            self.module.types.records[id] = record;
            id
        });
        self.types.records.entry(id).or_insert(members);
        if let Some(tag) = &definition.tag {
            self.bind_tag(tag, Ty::Record(id));
        }
        Ok(Ty::Record(id))
    }

    /// The record that the tag names, or a new and incomplete one.
    fn record_id(&mut self, definition: &ast::Record) -> Lowered<RecordId> {
        let tag = definition.tag.as_ref();
        let known = tag.and_then(|tag| match definition.fields {
            Some(_) => self.lookup_tag_here(&tag.name),
            None => Some((self.lookup_tag(&tag.name)?, Span::NONE)),
        });
        if let (Some(tag), Some((ty, first))) = (tag, known) {
            return match ty {
                Ty::Record(id)
                    if definition.fields.is_some() && self.types.records.contains_key(&id) =>
                {
                    Err(self.redefinition(tag, first))
                }
                Ty::Record(id) if self.module.types.records[id].is_union == definition.is_union => {
                    Ok(id)
                }
                _ => {
                    Err(self.type_error(tag.span, format!("`{}` is another kind of tag", tag.name)))
                }
            };
        }
        let name = tag.map_or(UNNAMED, |tag| &tag.name).into();
        let record = Record { name, is_union: definition.is_union, ..Record::default() };
        let id = self.module.types.records.add(record);
        if let Some(tag) = tag {
            self.bind_tag(tag, Ty::Record(id));
        }
        Ok(id)
    }

    /// The library's files share types by declaring them alike.
    fn equal_library_record(&self, new: &Record) -> Option<RecordId> {
        let same =
            |(a, b): (&Field, &Field)| (&a.name, a.ty, a.offset) == (&b.name, b.ty, b.offset);
        let mut records = self.module.types.records.iter().take_while(|_| self.in_library());
        let found = records.find(|(_, old)| {
            (old.size, old.align, old.fields.len()) == (new.size, new.align, new.fields.len())
                && old.fields.iter().zip(&new.fields).all(same)
        });
        found.map(|(id, _)| id)
    }

    fn add_members(&mut self, layout: &mut Layout, list: &ast::FieldDeclaration) -> Lowered<()> {
        let base = self.specified_type(&list.specifiers)?;
        let shared = &list.specifiers.attributes;
        if list.declarators.is_empty() {
            return match &list.specifiers.ty {
                ast::TypeSpecifier::Record(inner) if inner.tag.is_none() => {
                    self.add_member(layout, None, base, shared.iter(), inner.span)
                }
                _ => Ok(()),
            };
        }
        let mut result = Ok(());
        for ast::FieldDeclarator { declarator, bit_width } in &list.declarators {
            if let Some(width) = bit_width {
                let error =
                    Diagnostic::error(Code::Type, "OpenCL C has no bit-fields").at(width.span);
                result =
                    Err(self.fail(error.hint("keep the bits in an integer, and shift and mask")));
                continue;
            }
            let attributes = shared.iter().chain(&declarator.attributes);
            let added =
                self.derived_type(base, &declarator.derived, declarator.span).and_then(|ty| {
                    self.add_member(
                        layout,
                        declarator.name.as_ref(),
                        ty,
                        attributes,
                        declarator.span,
                    )
                });
            result = result.and(added);
        }
        result
    }

    fn add_member<'e>(
        &mut self,
        layout: &mut Layout,
        name: Option<&Ident>,
        ty: Qualified,
        attributes: impl Iterator<Item = &'e ast::Attribute> + Clone,
        span: Span,
    ) -> Lowered<()> {
        self.check_member(ty, span)?;
        let is_packed = layout.is_packed || has_attribute(attributes.clone(), "packed");
        let natural = if is_packed { 1 } else { self.align_of(ty) };
        let align = natural.max(self.alignment(attributes)?.unwrap_or(1));
        let Layout { record, members, end, .. } = layout;
        let offset = if record.is_union { 0 } else { end.next_multiple_of(align.into()) };
        *end = (offset + u64::from(self.size_of(ty.ty))).max(*end);
        record.align = record.align.max(align);

        let index = record.fields.len() as u32;
        for name in name.cloned().into_iter().chain(self.inner_names(ty.ty, name)) {
            if let Some((_, first)) = members.by_name.insert(name.name.clone(), (index, name.span))
            {
                self.redefinition(&name, first);
            }
        }
        let name = name.map_or_else(|| format!("anonymous_{index}"), |name| name.name.to_string());
        record.fields.push(Field { name, ty: self.ir_type(ty.ty), offset: offset as u32 });
        members.types.push(ty);
        members.depth = members.depth.max(self.type_depth(ty.ty) + 1);
        members.has_address |= self.holds_address(ty);
        Ok(())
    }

    /// The names that a member gives its record if it has none of its own.
    fn inner_names(&self, ty: Ty, name: Option<&Ident>) -> Vec<Ident> {
        let (Ty::Record(id), None) = (ty, name) else { return Vec::new() };
        let names = self.types.records.get(&id).into_iter().flat_map(|inner| &inner.by_name);
        names.map(|(name, &(_, span))| Ident { name: name.clone(), span }).collect()
    }

    fn check_member(&mut self, ty: Qualified, span: Span) -> Lowered<()> {
        if let Ty::Image(..) | Ty::Sampler | Ty::Event = self.innermost_element(ty).ty {
            let message = format!("a member cannot have type `{}`", self.type_name(ty.ty));
            return Err(self.type_error(span, message));
        }
        if ty.space() != Space::Private {
            let message = format!("a member cannot be `{}`", ty.space().name());
            let hint = "a member is kept wherever its struct is: give the address space to the \
                        variable, or write it before a `*` to say where a pointer points";
            return Err(
                self.fail(Diagnostic::error(Code::AddressSpace, message).at(span).hint(hint))
            );
        }
        if !matches!(ty.ty, Ty::Array(_, None)) {
            self.require_complete(ty.ty, span)?;
        }
        self.check_depth(ty.ty, span)
    }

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
