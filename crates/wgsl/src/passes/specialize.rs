//! Makes a copy of a function of the library for the constants that it is called with, and folds it. The code
//! for images serves every format and sampler, and its weight would keep loops from being unrolled and
//! work-items from being ganged, though a driver drops nearly all of it.
//!
//! ```text
//! bytes = image_pixel_bytes(CL_RGBA, CL_FLOAT); if (bytes == 1) …   →   bytes = 16;
//! ```

use super::constants::{Constants, is_literal};
use super::simplify::simplify_body;
use crate::ir_ext::is_comment;
use crate::survey::Survey;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashMap;

/// Of the functions that `is_wanted`.
pub fn run(unit: &mut Unit, is_wanted: fn(&Function) -> bool) {
    let mut copier = Copier { is_wanted, copies: FxHashMap::default() };
    unit.edit_bodies(|unit, id, body| copier.fold(unit, id, body));
}

struct Copier {
    is_wanted: fn(&Function) -> bool,
    /// By the original, and the bits of each argument that is a constant.
    copies: FxHashMap<(FunctionId, Vec<Option<u64>>), FunctionId>,
}

impl Copier {
    fn fold(&mut self, unit: &mut Unit, id: FunctionId, body: &mut Block) {
        // What one call gives may decide a branch, or be the argument of the next.
        while self.copy_callees(unit, body) {
            simplify_body(unit, id, body);
        }
    }

    /// False if there was no call to change.
    fn copy_callees(&mut self, unit: &mut Unit, body: &mut Block) -> bool {
        let (constants, mut changed) = (Constants::of(unit, body, &Survey::of(body).usage), false);
        walk_stmts_mut(body, &mut |stmt| {
            if let StmtKind::Call { function, arguments, .. } = &mut stmt.kind {
                changed |= self.redirect(unit, &constants, function, arguments);
            }
        });
        walk_exprs_mut(body, &mut |expr| {
            let ExprKind::Call(callee, arguments) = &mut expr.kind else { return };
            changed |= self.redirect(unit, &constants, callee, arguments);
            let callee = &unit.module.functions[*callee];
            if let Some(result) = constant_result(unit, callee).filter(|_| (self.is_wanted)(callee))
            {
                (*expr, changed) = (result.at(expr.span), true);
            }
        });
        changed
    }

    fn redirect(
        &mut self,
        unit: &mut Unit,
        constants: &Constants,
        callee: &mut FunctionId,
        arguments: &mut Vec<Expr>,
    ) -> bool {
        if !(self.is_wanted)(&unit.module.functions[*callee]) {
            return false;
        }
        let bits = |it: &Expr| constants.value(unit, it).filter(|it| it.as_integer().is_some());
        let known: Vec<_> = arguments.iter().map(|it| bits(it)?.as_constant()).collect();
        if known.iter().all(Option::is_none) {
            return false;
        }
        let mut each = known.iter();
        arguments.retain(|_| each.next() == Some(&None));
        let key = (*callee, known);
        *callee = self.copies.get(&key).copied().unwrap_or_else(|| self.copy(unit, key.0, &key.1));
        self.copies.insert(key, *callee);
        true
    }

    fn copy(&mut self, unit: &mut Unit, original: FunctionId, known: &[Option<u64>]) -> FunctionId {
        let mut copy = unit.module.functions[original].clone();
        for (param, bits) in std::mem::take(&mut copy.params).into_iter().zip(known) {
            match bits.map(|bits| Expr::constant(copy.vars[param].ty, bits)) {
                None => copy.params.push(param),
                value => {
                    copy.vars[param].temporary = true;
                    copy.body.insert(0, StmtKind::Declare(param, value).into());
                }
            }
        }
        let id = unit.module.functions.add(copy);
        unit.edit_body(id, |unit, body| {
            simplify_body(unit, id, body);
            self.fold(unit, id, body);
        });
        id
    }
}

fn constant_result(unit: &Unit, function: &Function) -> Option<Expr> {
    let is_idle = |stmt: &&Stmt| is_comment(stmt) || matches!(stmt.kind, StmtKind::Declare(..));
    let StmtKind::Return(Some(result)) = &function.body.iter().find(|it| !is_idle(it))?.kind else {
        return None;
    };
    let constants = Constants::of(unit, &function.body, &Survey::of(&function.body).usage);
    constants.value(unit, result).filter(is_literal)
}
