//! All that stands above the functions, and the manifest that describes it.

use super::Printer;
use crate::interface::Interface;
use crate::ir_ext::with_parts;
use crate::recipe::TextureBinding;
use crate::unit::Home;
use crate::{Manifest, Override};
use clport_ir::*;
use clport_source::Span;
use rustc_hash::FxHashSet;

impl Printer<'_> {
    pub(super) fn declarations(
        &mut self,
        kernel: &str,
        interface: &Interface,
        functions: &[FunctionId],
    ) -> (Manifest, Vec<TextureBinding>) {
        for &id in interface.buffers.iter().chain(&interface.overrides).chain(&interface.variables)
        {
            self.globals.insert(id, self.names.give(&self.module.globals[id].name));
        }
        self.header(interface);
        let (shared, types) = self.types_in_use(interface, functions);
        self.extensions(&types);
        self.declare_named_constants();
        let overrides = interface.overrides.iter().map(|&id| self.declare_override(id)).collect();
        types.iter().for_each(|&ty| self.declare_records(ty, &shared));
        let (bindings, textures) = self.declare_bindings(interface);
        interface.variables.iter().for_each(|&id| self.declare_variable(id));
        let manifest = Manifest {
            kernel: kernel.into(),
            entry_point: self.functions[&self.unit.entry].to_string(),
            workgroup_size: self.unit.workgroup_size(),
            items_per_workgroup: self.unit.group_size.map(|extent| extent.size),
            overrides,
            bindings,
        };
        (manifest, textures)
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
        let (module, values) =
            (self.module, interface.values.members.iter().map(|member| &member.global));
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
        if self.unit.sub_groups.is_some_and(|device| device.is_standard) {
            self.line("enable subgroups;", Span::NONE);
            // OpenCL lets some lanes stay out, and so does every device.
            self.line("diagnostic(off, subgroup_uniformity);", Span::NONE);
        }
        let parts = with_parts(&self.module.types, types);
        for (lane, extension) in [(Scalar::F16, "f16"), (Scalar::F64, "wgpu_f64")] {
            if parts.iter().any(|ty| ty.lane() == Some(lane)) {
                self.line(&format!("enable {extension};"), Span::NONE);
            }
        }
        self.blank();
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

    pub(super) fn stored_type_name(&self, id: GlobalId, ty: TypeId) -> String {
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
