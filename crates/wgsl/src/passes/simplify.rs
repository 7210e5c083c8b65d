//! Folds constants, and drops the branches that they decide and the code that is never reached.
//!
//! ```text
//! const int n = 4; if (n * 2 > 4) a(); else b();   →   const int n = 4; a();
//! ```

use super::constants::Constants;
use crate::ir_ext::*;
use crate::survey::Survey;
use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::*;

pub fn run(unit: &mut Unit) {
    unit.edit_bodies(|unit, id, body| simplify_body(unit, id, body));
}

pub fn simplify_body(unit: &Unit, function: FunctionId, body: &mut Block) {
    let (vars, usage) = (&unit.module.functions[function].vars, &Survey::of(body).usage);
    Simplifier { unit, vars, usage, constants: Constants::default() }.block(body);
}

struct Simplifier<'a> {
    unit: &'a Unit,
    vars: &'a Arena<Var>,
    usage: &'a Usage,
    constants: Constants,
}

impl Simplifier<'_> {
    fn block(&mut self, block: &mut Block) {
        let mut is_reached = true;
        for mut stmt in std::mem::take(block) {
            if is_comment(&stmt) {
                block.push(stmt);
            } else if is_reached {
                let start = block.len();
                match self.stmt(&mut stmt) {
                    Some(replacement) => block.extend(replacement),
                    None => block.push(stmt),
                }
                is_reached = !ends_in_jump(&block[start..]);
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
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
                }
                None => {}
            },
            StmtKind::Switch(selector, cases) => {
                let bits = self.constants.value(self.unit, selector)?.as_constant()?;
                let named = cases.iter().find(|case| case.values.contains(&bits));
                let body = match &named.or(cases.iter().find(|case| case.is_default))?.body[..] {
                    [body @ .., Stmt { kind: StmtKind::Break, .. }] | body => body,
                };
                return (!has_loop_jump(body)).then(|| body.to_vec());
            }
            _ => {}
        }
        None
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
