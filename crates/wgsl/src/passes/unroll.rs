//! Unrolls short loops whose passes can be counted here. WebGPU guards each loop against running for
//! ever, and that guard keeps the driver from unrolling it.
//!
//! ```text
//! for (int k = 0; k < 2; k++) sum += a[k];   →   sum += a[0]; sum += a[1];
//! ```

use super::constants::Constants;
use super::counted::{Counted, one_pass};
use super::simplify::simplify_body;
use crate::ir_ext::*;
use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::*;
use rustc_hash::FxHashMap;

const MAX_PASSES: usize = 32;
/// In expression nodes, once unrolled, with what the loop calls. Drivers compile slowly past this.
const MAX_WEIGHT: usize = 1200;
const MAX_WEIGHT_IN_LARGE_LAUNCH: usize = 40_000;

pub fn run(unit: &mut Unit) {
    if !unit.options.optimize {
        return;
    }
    let mut weights = FxHashMap::default();
    unit.edit_bodies(|unit, function, body| {
        let usage = Usage::of(body);
        let mut unroller = Unroller {
            unit,
            function,
            usage,
            weights: &weights,
            constants: Constants::default(),
            changed: false,
        };
        unroller.block(body);
        if unroller.changed {
            simplify_body(unit, function, body);
        }
        weights.insert(function, weight(body, &weights));
    });
}

struct Unroller<'a, 'b> {
    unit: &'a mut Unit<'b>,
    function: FunctionId,
    usage: Usage,
    weights: &'a FxHashMap<FunctionId, usize>,
    constants: Constants,
    changed: bool,
}

impl Unroller<'_, '_> {
    fn block(&mut self, block: &mut Block) {
        expand_stmts(block, &mut |stmt, out| {
            match &stmt.kind {
                StmtKind::Declare(var, Some(value)) if !self.usage.get(*var).is_mutable() => {
                    self.constants.define(self.unit, *var, value);
                }
                StmtKind::Loop(parts) => {
                    if let Some(mut passes) = self.unroll(parts, out.last()) {
                        self.changed = true;
                        return out.append(&mut passes);
                    }
                }
                _ => {}
            }
            out.push(stmt);
        });
    }

    fn unroll(&mut self, parts: &Loop, before: Option<&Stmt>) -> Option<Block> {
        let counted = Counted::of(parts)?;
        let counter = counted.counter;
        let start = match &before?.kind {
            StmtKind::Declare(var, Some(start)) if *var == counter => start,
            StmtKind::Assign(place, start) if place.kind == ExprKind::Var(counter) => start,
            _ => return None,
        };
        if has_loop_jump(&parts.body)
            || ends_in_jump(&parts.body)
            || self.usage.get(counter).address_taken
        {
            return None;
        }
        let budget =
            if self.unit.is_worth_tuning() { MAX_WEIGHT_IN_LARGE_LAUNCH } else { MAX_WEIGHT };
        let limit = MAX_PASSES.min(budget / weight(&parts.body, self.weights).max(1));
        let fold = |node: &mut Expr| self.constants.fold(self.unit, node);
        let mut values = match self.constants.value(self.unit, start) {
            Some(start) => counted.values(&start, limit, &fold)?,
            None => {
                counted.window(Some(start).filter(|start| self.is_steady(start))?, limit, &fold)?
            }
        };
        let last = values.pop()?;
        let mut block: Block =
            values.iter().flat_map(|value| self.one_pass(&parts.body, counter, value)).collect();
        block.push(assign(Expr::var(counter, last.ty), last));
        Some(block)
    }

    /// Whether it has one value wherever it is in scope.
    fn is_steady(&self, expr: &Expr) -> bool {
        !expr.any(&|node| match node.kind {
            ExprKind::Var(var) => self.usage.get(var).is_mutable(),
            ExprKind::Global(id) => self.unit.module.globals[id].space != Space::Constant,
            ExprKind::Deref(_) | ExprKind::Call(..) => true,
            _ => false,
        })
    }

    fn one_pass(&mut self, body: &Block, counter: VarId, value: &Expr) -> Block {
        let vars = &mut self.unit.module.functions[self.function].vars;
        let (body, fresh) = one_pass(body, vars, &Expr::var(counter, value.ty), value);
        for (old, new) in fresh {
            *self.usage.entry(new) = self.usage.get(old);
        }
        body
    }
}
