//! Does several passes of a loop at a time where it cannot be unrolled whole, so that their loads overlap
//! and what they share is read once. The loop as it was does the passes that are left.
//!
//! ```text
//! for (; k < n; k++) s += a[k];
//!    →   for (; n - k > 3; k += 4) { s += a[k]; … s += a[k + 3]; }   for (; k < n; k++) s += a[k];
//! ```

use super::barriers::Barriers;
use super::counted::{Counted, is_steady, one_pass};
use super::weights::Weights;
use crate::ir_ext::*;
use crate::options::Effort;
use crate::survey::Form;
use crate::unit::Unit;
use crate::usage::{Usage, changes};
use clport_ir::{BinaryOp::*, *};

const MAX_PASSES: usize = 8;
/// In expression nodes, for all the passes.
const MAX_WEIGHT: usize = 6000;

pub fn run(unit: &mut Unit, effort: Effort) {
    // Lanes with different numbers of passes would no longer make each pass together.
    if effort < Effort::Tuned || unit.sub_groups.is_some() {
        return;
    }
    let (barriers, weights) = (Barriers::of(unit), Weights::of(unit));
    for &(id, ref survey) in unit.functions().iter().filter(|(_, survey)| survey.has(Form::Loop)) {
        unit.edit_body(id, |unit, body| {
            expand_stmts(body, &mut |stmt, out| {
                if let (StmtKind::Loop(parts), false) = (&stmt.kind, barriers.in_stmt(&stmt)) {
                    let passes = MAX_PASSES.min(MAX_WEIGHT / weights.block(&parts.body).max(1));
                    let strided = passes
                        .checked_ilog2()
                        .filter(|&log| log > 0)
                        .and_then(|log| stride(unit, id, &survey.usage, parts, 1 << log));
                    out.extend(strided.map(|parts| StmtKind::Loop(Box::new(parts)).at(stmt.span)));
                }
                out.push(stmt);
            });
        });
    }
}

fn stride(
    unit: &mut Unit,
    function: FunctionId,
    usage: &Usage,
    parts: &Loop,
    passes: u64,
) -> Option<Loop> {
    let (counter, bound) = Counted::of(parts)?.upward()?;
    let may_change = |var| {
        usage.get(var).address_taken || changes(&parts.body, var) || changes(&parts.step, var)
    };
    let moves = !is_steady(bound, &may_change, &|id| unit.written.contains(&id));
    let mut reads_memory = false;
    walk_exprs(&parts.body, &mut |node| {
        reads_memory |=
            root_global(node).is_some_and(|id| unit.module.globals[id].space != Space::Constant)
    });
    let is_simple = !has_loop_jump(&parts.body)
        && !any_stmt(&parts.body, &|stmt| {
            matches!(stmt.kind, StmtKind::Loop(_) | StmtKind::Return(_))
        });
    if moves || !reads_memory || !is_simple || usage.get(root_var(counter)?).address_taken {
        return None;
    }
    let vars = &mut unit.module.functions[function].vars;
    let body = (0..passes)
        .flat_map(|pass| one_pass(&parts.body, vars, counter, &by(counter.clone(), Add, pass)).0);
    let left = bound.clone().binary(Subtract, counter.clone()).convert(TypeId::U32);
    Some(Loop {
        condition: Some(
            parts.condition.clone()?.binary(LogicalAnd, by(left, GreaterEqual, passes)),
        ),
        body: body.collect(),
        step: vec![assign(counter.clone(), by(counter.clone(), Add, passes))],
        ..Loop::default()
    })
}
