//! Folds constants, and drops the branches that they decide and the code that is never reached.
//!
//! ```text
//! const int n = 4; if (n * 2 > 4) a(); else b();   →   const int n = 4; a();
//! ```

use super::constants::Constants;
use crate::ir_ext::*;
use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::*;

pub fn run(unit: &mut Unit) {
    unit.edit_bodies(|unit, id, body| simplify_body(unit, id, body));
}

pub fn simplify_body(unit: &Unit, function: FunctionId, body: &mut Block) {
    let vars = &unit.module.functions[function].vars;
    Simplifier { unit, vars, usage: Usage::of(body), constants: Constants::default() }.block(body);
}

struct Simplifier<'a> {
    unit: &'a Unit<'a>,
    vars: &'a Arena<Var>,
    usage: Usage,
    constants: Constants,
}

impl Simplifier<'_> {
    fn block(&mut self, block: &mut Block) {
        for stmt in std::mem::replace(block, Vec::with_capacity(block.len())) {
            let is_comment = is_comment(&stmt);
            if is_comment || !ends_in_jump(block) {
                self.stmt(stmt, block);
            }
        }
    }

    fn expr(&self, expr: &mut Expr) {
        expr.walk_mut(&mut |node| match node.kind {
            ExprKind::Var(var) if self.vars[var].temporary && node.ty.lane().is_some() => {
                self.constants.resolve(self.unit, node);
            }
            _ => self.constants.fold(self.unit, node),
        });
    }

    fn truth(&self, condition: &Expr) -> Option<bool> {
        Some(self.constants.value(self.unit, condition)?.as_constant()? == 1)
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        if let StmtKind::Loop(parts) = &mut stmt.kind {
            if self.simplify_loop(parts) {
                out.push(stmt);
            }
            return;
        }
        stmt.exprs_mut(|expr| self.expr(expr));
        stmt.blocks_mut(|block| self.block(block));
        match &mut stmt.kind {
            StmtKind::Declare(var, Some(value)) if !self.usage.get(*var).is_mutable() => {
                self.constants.define(self.unit, *var, value);
            }
            StmtKind::If(condition, yes, no) => match self.truth(condition) {
                Some(truth) => return out.append(if truth { yes } else { no }),
                None if yes.is_empty() && no.is_empty() => return,
                None if yes.is_empty() => {
                    *condition = not(condition.take());
                    std::mem::swap(yes, no);
                }
                None => {}
            },
            _ => {}
        }
        out.push(stmt);
    }

    /// False if the loop never runs.
    fn simplify_loop(&mut self, parts: &mut Loop) -> bool {
        parts.condition.iter_mut().for_each(|condition| self.expr(condition));
        match parts.condition.as_ref().and_then(|condition| self.truth(condition)) {
            Some(false) => return false,
            Some(true) => parts.condition = None,
            None => {}
        }
        self.block(&mut parts.body);
        self.block(&mut parts.step);
        parts.repeat_if.iter_mut().for_each(|condition| self.expr(condition));
        true
    }
}
