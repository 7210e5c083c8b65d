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
    for &(id, ref survey) in unit.functions().iter() {
        if !survey.is_simplified.get() {
            unit.revise_body(id, |unit, body| simplify_body(unit, id, &survey.usage, body));
            // The survey is thrown away if there was a change.
            survey.is_simplified.set(true);
        }
    }
}

/// True if that changed it.
pub fn simplify_body(unit: &Unit, function: FunctionId, usage: &Usage, body: &mut Block) -> bool {
    let vars = &unit.module.functions[function].vars;
    let mut simplifier =
        Simplifier { unit, vars, usage, constants: Constants::default(), changed: false };
    simplifier.block(body);
    simplifier.changed
}

struct Simplifier<'a> {
    unit: &'a Unit<'a>,
    vars: &'a Arena<Var>,
    usage: &'a Usage,
    constants: Constants,
    changed: bool,
}

impl Simplifier<'_> {
    fn block(&mut self, block: &mut Block) {
        let (mut is_reached, mut replacements) = (true, Vec::new());
        for (at, stmt) in block.iter_mut().enumerate().filter(|(_, stmt)| !is_comment(stmt)) {
            let replacement = if is_reached { self.stmt(stmt) } else { Some(Block::new()) };
            is_reached &=
                !ends_in_jump(replacement.as_deref().unwrap_or(std::slice::from_ref(stmt)));
            replacements.extend(replacement.map(|replacement| (at, replacement)));
        }
        if replacements.is_empty() {
            return;
        }
        self.changed = true;
        let mut replacements = replacements.into_iter().peekable();
        for (at, stmt) in std::mem::take(block).into_iter().enumerate() {
            match replacements.next_if(|next| next.0 == at) {
                Some((_, replacement)) => block.extend(replacement),
                None => block.push(stmt),
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        self.changed |= match expr.kind {
            ExprKind::Constant(_) | ExprKind::Global(_) => false,
            ExprKind::Var(var) => {
                self.vars[var].temporary
                    && expr.ty.lane().is_some()
                    && self.constants.resolve(self.unit, expr)
            }
            _ => {
                expr.operands_mut(|operand| self.expr(operand));
                self.constants.fold(self.unit, expr)
            }
        };
    }

    fn truth(&self, condition: &Expr) -> Option<bool> {
        Some(self.constants.value(self.unit, condition)?.as_constant()? == 1)
    }

    /// What takes its place, unless it stays.
    fn stmt(&mut self, stmt: &mut Stmt) -> Option<Block> {
        if let StmtKind::Loop(parts) = &mut stmt.kind {
            return (!self.simplify_loop(parts)).then(Block::new);
        }
        stmt.exprs_mut(|expr| self.expr(expr));
        stmt.blocks_mut(|block| self.block(block));
        match &mut stmt.kind {
            StmtKind::Declare(var, Some(value)) if !self.usage.get(*var).is_mutable() => {
                self.constants.define(self.unit, *var, value);
            }
            StmtKind::If(condition, yes, no) => match self.truth(condition) {
                Some(truth) => return Some(std::mem::take(if truth { yes } else { no })),
                None if yes.is_empty() && no.is_empty() => return Some(Block::new()),
                None if yes.is_empty() => {
                    *condition = not(condition.take());
                    std::mem::swap(yes, no);
                    self.changed = true;
                }
                None => {}
            },
            _ => {}
        }
        None
    }

    /// False if the loop never runs.
    fn simplify_loop(&mut self, parts: &mut Loop) -> bool {
        parts.condition.iter_mut().for_each(|condition| self.expr(condition));
        match parts.condition.as_ref().and_then(|condition| self.truth(condition)) {
            Some(false) => return false,
            Some(true) => (parts.condition, self.changed) = (None, true),
            None => {}
        }
        self.block(&mut parts.body);
        self.block(&mut parts.step);
        parts.repeat_if.iter_mut().for_each(|condition| self.expr(condition));
        true
    }
}
