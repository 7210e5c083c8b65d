//! Does several passes of a loop at a time where it cannot be unrolled whole, so that their loads overlap
//! and what they share is read once. The loop as it was does the passes that are left.
//!
//! ```text
//! for (; k < n; k++) s += a[k];
//!    →   for (; n - k > 3; k += 4) { s += a[k]; … s += a[k + 3]; }   for (; k < n; k++) s += a[k];
//! ```

use super::barriers::Barriers;
use super::counted::{Counted, is_steady, one_pass, with_one_step};
use super::gang::neighbours::{has_mergeable, strides_over_pieces};
use super::weights::Weights;
use crate::ir_ext::*;
use crate::options::Effort;
use crate::survey::Form;
use crate::unit::Unit;
use crate::usage::{Usage, changes};
use clport_ir::{BinaryOp::*, *};

/// The most passes, and the most expression nodes for all of them.
const IN_LARGE_LAUNCH: (usize, usize) = (8, 6000);
/// With few work-items, nothing else hides the wait for a load. Only light loops that gather are worth their code.
const IN_SMALL_LAUNCH: (usize, usize) = (16, 640);

/// `may_grow` is whether the shader is for one launch, on a device that compiles quickly.
pub fn run(unit: &mut Unit, effort: Effort, may_grow: bool) {
    let (most_passes, most_weight) = match effort {
        // Lanes with different numbers of passes would no longer make each pass together.
        _ if unit.sub_groups.is_some() => return,
        Effort::Tuned => IN_LARGE_LAUNCH,
        Effort::Fast if may_grow => IN_SMALL_LAUNCH,
        _ => return,
    };
    let (barriers, weights) = (Barriers::of(unit), Weights::of(unit));
    for &(id, ref survey) in unit.functions().iter().filter(|(_, survey)| survey.has(Form::Loop)) {
        unit.edit_body(id, |unit, body| {
            // Its bytes are better merged with the neighbours', and a gang would multiply any longer loop.
            let merges = |it: &Stmt| matches!(&it.kind, StmtKind::Loop(parts) if strides_over_pieces(unit, parts));
            if any_stmt(body, &merges) {
                return;
            }
            expand_stmts(body, &mut |stmt, out| {
                if let (StmtKind::Loop(parts), false) = (&stmt.kind, barriers.in_stmt(&stmt)) {
                    // A loop that moves several indices and stores words mostly takes a few rows of a picture.
                    let gains = only_gathers(&parts.body) || has_mergeable(unit, &parts.body);
                    let simpler = with_one_step(parts).filter(|_| gains);
                    let parts = simpler.as_ref().unwrap_or(parts);
                    let passes = most_passes.min(most_weight / weights.block(&parts.body).max(1));
                    let strided = passes
                        .checked_ilog2()
                        .filter(|&log| log > 0 && (gains || effort == Effort::Tuned))
                        .and_then(|log| stride(unit, id, &survey.usage, parts, 1 << log));
                    out.extend(strided.map(|parts| StmtKind::Loop(Box::new(parts)).at(stmt.span)));
                }
                out.push(stmt);
            });
        });
    }
}

/// Whether it changes nothing but variables.
fn only_gathers(body: &Block) -> bool {
    !any_stmt(body, &|stmt| match &stmt.kind {
        StmtKind::Assign(place, _) => root_var(place).is_none(),
        kind => matches!(
            kind,
            StmtKind::Call { .. } | StmtKind::Atomic { .. } | StmtKind::Printf { .. }
        ),
    })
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
    let reads_memory = unit.touches(&parts.body, &[Space::Private, Space::Local, Space::Global]);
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
