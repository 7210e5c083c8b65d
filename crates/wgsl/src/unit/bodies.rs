//! Going through a unit's functions.

use super::Unit;
use crate::analysis::is_built_in;
use crate::ir_ext::{callees_first, for_each_callee};
use crate::survey::{Form, Survey};
use clport_ir::*;

impl Unit {
    /// The functions that `from` reaches, each after those it calls, and so itself last.
    pub fn reached_from(&self, from: FunctionId) -> Vec<FunctionId> {
        let mut order = callees_first(from, &|id, found| {
            for_each_callee(&self.module.functions[id].body, &mut |callee| found.push(callee))
        });
        order.retain(|id| !self.natives.contains(id));
        order
    }

    /// Those that the entry point reaches, each with its survey.
    pub fn functions(&self) -> Vec<(FunctionId, Survey)> {
        self.reached_from(self.entry).into_iter().map(|id| (id, self.survey(id))).collect()
    }

    pub fn survey(&self, id: FunctionId) -> Survey {
        Survey::of(&self.module.functions[id].body)
    }

    pub fn has(&self, form: Form) -> bool {
        self.functions().iter().any(|(_, survey)| survey.has(form))
    }

    /// Whether `block` reaches memory in one of these spaces, by its name or through a helper.
    pub fn touches(&self, block: &[Stmt], spaces: &[Space]) -> bool {
        let names = |block: &[Stmt]| {
            let mut found = false;
            walk_exprs(
                block,
                &mut |node| found |= matches!(node.kind, ExprKind::Global(id) if spaces.contains(&self.module.globals[id].space)),
            );
            found
        };
        let mut found = names(block);
        for_each_callee(block, &mut |id| {
            let callee = &self.module.functions[id];
            found |= self.piece_stores.contains_key(&id)
                || callee.library && !is_built_in(callee) && names(&callee.body);
        });
        found
    }

    pub fn edit_body(&mut self, id: FunctionId, edit: impl FnOnce(&mut Self, &mut Block)) {
        let mut body = std::mem::take(&mut self.module.functions[id].body);
        edit(self, &mut body);
        self.module.functions[id].body = body;
    }

    pub fn edit_bodies(&mut self, mut edit: impl FnMut(&mut Self, FunctionId, &mut Block)) {
        for id in self.reached_from(self.entry) {
            self.edit_body(id, |unit, body| edit(unit, id, body));
        }
    }

    /// Offers every expression, operands first, to be changed in place.
    pub fn edit_exprs(&mut self, mut edit: impl FnMut(&mut Self, &mut Expr)) {
        self.edit_bodies(|unit, _, body| walk_exprs_mut(body, &mut |expr| edit(unit, expr)));
    }

    pub fn for_each_expr(&self, mut visit: impl FnMut(&Expr)) {
        for id in self.reached_from(self.entry) {
            walk_exprs(&self.module.functions[id].body, &mut visit);
        }
    }
}
