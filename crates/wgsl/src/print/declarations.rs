//! All that stands above the functions, and the manifest that describes it.

use super::Printer;
use super::names::Names;
use crate::interface::Interface;
use crate::ir_ext::with_parts;
use crate::unit::Home;
use crate::{Access, Binding, Content, Manifest, Override, ValueField};
use clport_ir::*;
use clport_source::Span;
use rustc_hash::FxHashSet;

impl Printer<'_> {
    pub(super) fn declarations(
        &mut self,
        kernel: &str,
        interface: &Interface,
        functions: &[FunctionId],
    ) -> Manifest {
        for &id in interface.buffers.iter().chain(&interface.overrides).chain(&interface.variables)
        {
            self.globals.insert(id, self.names.give(&self.module.globals[id].name));
        }
        self.header(interface);
        let (shared, types) = self.types_in_use(interface, functions);
        self.extensions(&types);
        let overrides = interface.overrides.iter().map(|&id| self.declare_override(id)).collect();
        types.iter().for_each(|&ty| self.declare_records(ty, &shared));
        let values = self.declare_values(interface);
        self.blank();
        let mut bindings: Vec<_> = (0..)
            .zip(&interface.buffers)
            .filter_map(|(at, &id)| self.declare_buffer(at, id))
            .collect();
        if let Some((name, ty, fields)) = values {
            let binding = bindings.len() as u32;
            self.line(
                &format!("@group(0) @binding({binding}) var<uniform> {name}: {ty};"),
                Span::NONE,
            );
            let content = Content::Values { fields };
            bindings.push(Binding {
                binding,
                name,
                access: Access::Uniform,
                min_bytes: interface.value_bytes,
                content,
            });
        }
        interface.variables.iter().for_each(|&id| self.declare_variable(id));
        Manifest {
            kernel: kernel.into(),
            entry_point: self.functions[&self.unit.entry].to_string(),
            workgroup_size: self.unit.workgroup_size(),
            items_per_workgroup: self.unit.group_size.map(|extent| extent.size),
            overrides,
            bindings,
        }
    }

    fn header(&mut self, interface: &Interface) {
        let mut assumptions = self.unit.assumptions.clone();
        assumptions
            .retain(|assumption| interface.buffers.len() > 1 || !assumption.contains("buffer"));
        if !assumptions.is_empty() {
            self.comment(&format!("Assumes {}.", assumptions.join(", and ")), false);
            self.blank();
        }
    }

    /// The types that a host sees, with their parts; and all types, structs in order of first use.
    fn types_in_use(
        &self,
        interface: &Interface,
        functions: &[FunctionId],
    ) -> (FxHashSet<TypeId>, Vec<TypeId>) {
        let (module, values) = (self.module, interface.values.iter().map(|member| &member.global));
        let type_of = |id: &GlobalId| module.globals[*id].ty;
        let mut all: Vec<_> = interface.buffers.iter().chain(values).map(type_of).collect();
        let shared = with_parts(&module.types, &all);
        all.extend(interface.variables.iter().map(type_of));
        for &id in functions {
            let (function, survey) = (&module.functions[id], self.unit.survey(id));
            all.extend(function.params.iter().map(|&param| function.vars[param].ty));
            all.extend(survey.lane_types().chain(survey.derived_types.iter().copied()));
        }
        let mut seen = FxHashSet::default();
        all.retain(|&ty| seen.insert(ty));
        (shared, all)
    }

    fn extensions(&mut self, types: &[TypeId]) {
        if with_parts(&self.module.types, types).iter().any(|ty| ty.lane() == Some(Scalar::F64)) {
            self.line("enable wgpu_f64;", Span::NONE);
            self.blank();
        }
    }

    fn declare_override(&mut self, id: GlobalId) -> Override {
        let name = self.globals[&id].to_string();
        let default =
            self.module.globals[id].init.as_ref().map(|init| self.text(init)).unwrap_or_default();
        self.line(&format!("override {name}: u32 = {default};"), Span::NONE);
        let meaning = match self.unit.homes.get(&id) {
            Some(Home::Override { meaning }) => meaning.clone(),
            _ => String::new(),
        };
        Override { name, meaning }
    }

    /// The uniform block's name, its type's, and its fields.
    fn declare_values(
        &mut self,
        interface: &Interface,
    ) -> Option<(String, String, Vec<ValueField>)> {
        interface.values.first()?;
        let (block, ty) = (self.names.give("params"), self.names.give("Params"));
        let (mut names, mut members, mut fields) =
            (Names::with_room(interface.values.len()), Vec::new(), Vec::new());
        for (index, member) in interface.values.iter().enumerate() {
            let global = &self.module.globals[member.global];
            let name = names.give(&global.name);
            self.globals.insert(member.global, format!("{block}.{name}").into());
            members.push((
                name.clone(),
                global.ty,
                interface.values.get(index + 1).map(|next| next.offset - member.offset),
            ));
            fields.push(ValueField {
                name: name.to_string(),
                offset: member.offset,
                value: member.value,
            });
        }
        self.declare_struct(&ty, members);
        Some((block.to_string(), ty.to_string(), fields))
    }

    fn declare_buffer(&mut self, binding: u32, id: GlobalId) -> Option<Binding> {
        let (global, name) = (&self.module.globals[id], self.globals[&id].to_string());
        let (Some(Home::Storage { content, .. }), Type::Array(element, _)) =
            (self.unit.homes.get(&id), self.module.types[global.ty])
        else {
            return None;
        };
        let (access, mode) = if self.unit.written.contains(&id) {
            (Access::ReadWrite, "read_write")
        } else {
            (Access::Read, "read")
        };
        let ty = self.stored_type_name(id, element);
        self.line(
            &format!("@group(0) @binding({binding}) var<storage, {mode}> {name}: array<{ty}>;"),
            global.span,
        );
        Some(Binding {
            binding,
            name,
            access,
            min_bytes: self.module.types.size(element),
            content: content.clone(),
        })
    }

    fn stored_type_name(&self, id: GlobalId, ty: TypeId) -> String {
        match self.module.types[ty] {
            Type::Array(element, len) => {
                let len = match self.unit.homes.get(&id) {
                    Some(Home::SizedBy(size)) if len == 0 => self.globals[size].to_string(),
                    _ => len.max(1).to_string(),
                };
                format!("array<{}, {len}>", self.stored_type_name(id, element))
            }
            _ if self.unit.atomic.contains(&id) => format!("atomic<{}>", self.type_name(ty)),
            _ => self.type_name(ty),
        }
    }

    fn declare_variable(&mut self, id: GlobalId) {
        let (global, name) = (&self.module.globals[id], &self.globals[&id]);
        let ty = self.stored_type_name(id, global.ty);
        match (&global.init, global.space) {
            (Some(Expr { kind: ExprKind::Construct(parts), .. }), _) if !parts.is_empty() => {
                let items: Vec<_> = parts.iter().map(|part| self.text(part)).collect();
                self.list(&format!("const {name} = {ty}("), &items, ");", global.span);
            }
            (Some(init), _) => {
                self.line(&format!("const {name}: {ty} = {};", self.text(init)), global.span)
            }
            (_, Space::Local) => self.line(&format!("var<workgroup> {name}: {ty};"), global.span),
            _ => self.line(&format!("var<private> {name}: {ty};"), global.span),
        }
    }
}
