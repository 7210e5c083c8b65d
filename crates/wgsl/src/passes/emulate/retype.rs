//! Replaces types throughout a unit.

use crate::survey::Form;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashMap;

/// Applies a change of scalar and vector types to the types that hold them.
pub struct TypeMap<F> {
    leaf: F,
    known: FxHashMap<TypeId, TypeId>,
}

impl<F: Fn(&mut Types, TypeId) -> TypeId> TypeMap<F> {
    pub fn new(leaf: F) -> Self {
        TypeMap { leaf, known: FxHashMap::default() }
    }

    pub fn get(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        if ty.lane().is_some() {
            return (self.leaf)(types, ty);
        }
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let new = match types[ty] {
            Type::Void | Type::Scalar(_) | Type::Vector(..) => ty,
            Type::Pointer(space, pointee) => {
                let pointee = self.get(types, pointee);
                types.pointer(space, pointee)
            }
            Type::Array(element, len) => {
                let element = self.get(types, element);
                types.array(element, len)
            }
            // The unit owns its types, so a record is changed where it stands.
            Type::Record(id) => {
                for index in 0..types.records[id].fields.len() {
                    let field = self.get(types, types.records[id].fields[index].ty);
                    types.records[id].fields[index].ty = field;
                }
                ty
            }
        };
        self.known.insert(ty, new);
        new
    }

    /// `rewrite` sees each node with its old type, and its operands rewritten but with their old types
    /// too. It gives the node's new form, if it needs one.
    pub fn apply(
        &mut self,
        unit: &mut Unit,
        mut rewrite: impl FnMut(&mut Unit, &mut Expr) -> Option<Expr>,
    ) {
        let mut visit = |unit: &mut Unit, expr: &mut Expr| {
            let (ty, span) = (expr.ty, expr.span);
            if let Some(new) = rewrite(unit, expr) {
                *expr = Expr { kind: new.kind, ty, span };
            }
        };
        for &(id, ref survey) in unit.functions().iter() {
            if survey.has(Form::Reshape)
                || survey.lane_types().any(|ty| self.get(&mut unit.module.types, ty) != ty)
            {
                unit.edit_body(id, |unit, body| {
                    walk_exprs_mut(body, &mut |expr| visit(unit, expr))
                });
            }
        }
        for id in unit.module.globals.ids() {
            let mut init = unit.module.globals[id].init.take();
            init.iter_mut().for_each(|init| init.walk_mut(&mut |expr| visit(unit, expr)));
            unit.module.globals[id].init = init;
        }
        self.relabel(unit);
    }

    fn relabel(&mut self, unit: &mut Unit) {
        let Module { types, globals, .. } = &mut unit.module;
        let mut change = |ty: &mut TypeId| *ty = self.get(types, *ty);
        for global in globals.values_mut() {
            change(&mut global.ty);
            global.init.iter_mut().for_each(|init| init.walk_mut(&mut |expr| change(&mut expr.ty)));
        }
        for &(id, ref survey) in unit.functions().iter() {
            unit.revise_body(id, |unit, body| {
                let (function, types) = (&mut unit.module.functions[id], &mut unit.module.types);
                function.result = self.get(types, function.result);
                function.vars.values_mut().for_each(|var| var.ty = self.get(types, var.ty));
                let used = survey.lane_types().chain(survey.derived_types.iter().copied());
                let changes = used.filter(|&ty| self.get(types, ty) != ty).count() > 0;
                if changes {
                    walk_exprs_mut(body, &mut |expr| expr.ty = self.get(types, expr.ty));
                }
                changes
            });
        }
    }
}
