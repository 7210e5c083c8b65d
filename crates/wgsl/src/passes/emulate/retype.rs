//! Replaces types throughout a unit.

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
        unit.edit_exprs(&mut visit);
        for id in unit.module.globals.ids() {
            let mut init = unit.module.globals[id].init.take();
            init.iter_mut().for_each(|init| init.walk_mut(&mut |expr| visit(unit, expr)));
            unit.module.globals[id].init = init;
        }
        self.relabel(unit);
    }

    fn relabel(&mut self, unit: &mut Unit) {
        let reached = unit.reached_from(unit.entry);
        let Module { types, globals, functions, .. } = &mut unit.module;
        let mut change = |ty: &mut TypeId| *ty = self.get(types, *ty);
        for global in globals.values_mut() {
            change(&mut global.ty);
            global.init.iter_mut().for_each(|init| init.walk_mut(&mut |expr| change(&mut expr.ty)));
        }
        for id in reached.into_iter().chain(unit.natives.iter().copied()) {
            let function = &mut functions[id];
            change(&mut function.result);
            function.vars.values_mut().for_each(|var| change(&mut var.ty));
            walk_exprs_mut(&mut function.body, &mut |expr| change(&mut expr.ty));
        }
    }
}
