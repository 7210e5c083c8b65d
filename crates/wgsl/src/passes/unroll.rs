//! Unrolls short loops whose passes can be counted here. WebGPU guards each loop against running for
//! ever, and that guard keeps the driver from unrolling it.
//!
//! ```text
//! for (int k = 0; k < 2; k++) sum += a[k];   →   sum += a[0]; sum += a[1];
//! ```

use super::constants::Constants;
use super::counted::{Counted, is_steady, one_pass, start_of, with_one_step};
use super::simplify::simplify_body;
use super::weights::Weights;
use crate::analysis::is_built_in;
use crate::ir_ext::*;
use crate::options::Effort;
use crate::survey::Form;
use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::*;

const MAX_PASSES: usize = 32;
/// A private array stays in registers only if every index into it is a constant.
const MAX_PASSES_OVER_PRIVATE_ARRAY: usize = 128;
/// In expression nodes, once unrolled, with what the loop calls. Drivers compile slowly past this.
const MAX_WEIGHT: usize = 1200;
const MAX_WEIGHT_IN_LARGE_LAUNCH: usize = 40_000;

pub fn run(unit: &mut Unit, effort: Effort) {
    let budget = match effort {
        Effort::Plain => return,
        Effort::Fast => MAX_WEIGHT,
        Effort::Tuned => MAX_WEIGHT_IN_LARGE_LAUNCH,
    };
    let mut weights = Weights::default();
    for (function, survey) in unit.functions() {
        if survey.has(Form::Loop) {
            // The library's long passes are software arithmetic, which a loop keeps in the instruction cache.
            let is_ours = is_built_in(&unit.module.functions[function]);
            let budget = if is_ours { MAX_WEIGHT } else { budget };
            unit.edit_body(function, |unit, body| {
                let (usage, constants, weights) = (survey.usage, Constants::default(), &weights);
                Unroller { unit, function, usage, weights, budget, constants }.block(body);
                simplify_body(unit, function, body);
            });
        }
        weights.add(unit, function);
    }
}

struct Unroller<'a> {
    unit: &'a mut Unit,
    function: FunctionId,
    usage: Usage,
    weights: &'a Weights,
    budget: usize,
    constants: Constants,
}

impl Unroller<'_> {
    fn block(&mut self, block: &mut Block) {
        expand_stmts(block, &mut |stmt, out| {
            match &stmt.kind {
                StmtKind::Declare(var, Some(value)) if !self.usage.get(*var).is_mutable() => {
                    self.constants.define(self.unit, *var, value);
                }
                StmtKind::Loop(parts) => {
                    let simpler = with_one_step(parts);
                    if let Some(mut passes) = self.unroll(simpler.as_ref().unwrap_or(parts), out) {
                        self.inner_loops(&mut passes);
                        return out.append(&mut passes);
                    }
                }
                _ => {}
            }
            out.push(stmt);
        });
    }

    fn unroll(&mut self, parts: &Loop, before: &[Stmt]) -> Option<Block> {
        let counted = Counted::of(parts)?;
        let counter = counted.counter;
        let start = start_of(counter, before)?;
        if has_loop_jump(&parts.body)
            || ends_in_jump(&parts.body)
            || self.usage.get(counter).address_taken
        {
            return None;
        }
        let most = if indexes_private_array(&parts.body, counter) {
            MAX_PASSES_OVER_PRIVATE_ARRAY
        } else {
            MAX_PASSES
        };
        let limit = most.min(self.budget / self.weights.block(&parts.body).max(1));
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

    /// A loop whose start or bound was the outer counter can be counted now. That is worth the code where
    /// it leaves a private array with constant indices alone, as in a sort.
    fn inner_loops(&mut self, passes: &mut Block) {
        let (mut loops, mut has_array) = (0, false);
        walk_stmts(passes, &mut |stmt| {
            if let StmtKind::Loop(parts) = &stmt.kind {
                loops += 1;
                has_array |= Counted::of(parts)
                    .is_some_and(|it| indexes_private_array(&parts.body, it.counter));
            }
        });
        if has_array {
            walk_exprs_mut(passes, &mut |node| self.constants.fold(self.unit, node));
            let whole = self.budget;
            self.budget /= loops;
            self.block(passes);
            self.budget = whole;
        }
    }

    /// Whether it has one value wherever it is in scope.
    fn is_steady(&self, expr: &Expr) -> bool {
        let is_written = |id| self.unit.module.globals[id].space != Space::Constant;
        is_steady(expr, &|var| self.usage.get(var).is_mutable(), &is_written)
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

fn indexes_private_array(body: &Block, counter: VarId) -> bool {
    let mut found = false;
    walk_exprs(body, &mut |node| {
        found |= matches!(&node.kind, ExprKind::Index(array, index) if root_var(array).is_some() && mentions(index, counter));
    });
    found
}

#[cfg(test)]
mod tests {
    use crate::Target;
    use crate::testing::tuned_wgsl;

    #[test]
    fn a_sort_leaves_only_constant_indices() {
        let code = "kernel void k(global int *x) {
            int v[6];
            for (int i = 0; i < 6; i++) v[i] = x[i];
            for (int i = 0; i < 6; i++)
                for (int j = i + 1; j < 6; j++)
                    if (v[j] < v[i]) { int t = v[i]; v[i] = v[j]; v[j] = t; }
            x[0] = v[3];
        }";
        let wgsl = tuned_wgsl(code, Target::default());
        assert!(!wgsl.contains("for (") && wgsl.contains("if v[5] < v[4] {"), "{wgsl}");
    }
}
