//! A loop that can make only a few passes, because its bound is the lesser of a limit and a few steps from
//! its start, becomes `if`s. A gang stays in step through those, and no driver guards them as it does loops.
//!
//! ```text
//! for (y = y0, end = min(rows, y0 + 2); y < end; y++) f(y);   →   if (y < end) { f(y); y++; if (y < end) … }
//! ```

use super::counted::{Counted, is_steady, split_constant, start_of, with_one_step};
use super::weights::Weights;
use crate::ir_ext::*;
use crate::options::Effort;
use crate::survey::Form;
use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::*;

const MAX_PASSES: usize = 4;
/// In expression nodes, for the passes that are added.
const MAX_WEIGHT: usize = 600;

pub fn run(unit: &mut Unit, effort: Effort) {
    if effort == Effort::Plain || !unit.has(Form::Loop) {
        return;
    }
    let weights = Weights::of(unit);
    for (id, survey) in unit.functions().into_iter().filter(|it| it.1.has(Form::Loop)) {
        unit.edit_body(id, |unit, body| {
            expand_stmts(body, &mut |stmt, out| {
                let StmtKind::Loop(parts) = &stmt.kind else { return out.push(stmt) };
                let simpler = with_one_step(parts);
                let parts = simpler.as_ref().unwrap_or(parts);
                let is_light = |passes: &usize| {
                    (passes - 1).saturating_mul(weights.block(&parts.body)) <= MAX_WEIGHT
                };
                let passes = most_passes(unit, &survey.usage, parts, out).filter(is_light);
                let (Some(passes), Some(condition)) = (passes, &parts.condition) else {
                    return out.push(stmt);
                };
                out.extend((0..passes).fold(Vec::new(), |later, _| {
                    let mut pass = [&parts.body[..], &parts.step].concat();
                    declare_afresh(&mut pass, &mut unit.module.functions[id].vars);
                    vec![when(condition.clone(), [pass, later].concat())]
                }));
            });
        });
    }
}

fn most_passes(unit: &Unit, usage: &Usage, parts: &Loop, before: &[Stmt]) -> Option<usize> {
    let counted =
        Counted::of(parts).filter(|_| !has_loop_jump(&parts.body) && !ends_in_jump(&parts.body))?;
    let (_, bound) = counted.upward().filter(|_| !usage.get(counted.counter).address_taken)?;
    let bound = match bound.kind {
        ExprKind::Var(var) if !usage.get(var).is_mutable() => start_of(var, before)?,
        _ => bound,
    };
    let ExprKind::Math(MathOp::Min, limits) = &bound.kind else { return None };
    let (origin, first) = split_constant(start_of(counted.counter, before)?);
    let (_, end) = limits.iter().map(split_constant).find(|limit| limit.0 == origin)?;
    let is_written = |id| unit.module.globals[id].space != Space::Constant;
    let passes = usize::try_from(end.wrapping_sub(first)).ok()?;
    (is_steady(origin, &|var| usage.get(var).is_mutable(), &is_written)
        && (1..=MAX_PASSES).contains(&passes))
    .then_some(passes)
}
