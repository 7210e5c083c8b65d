//! Does several passes of a loop at a time where it cannot be unrolled whole, so that their loads overlap
//! and what they share is read once. The loop as it was does the passes that are left.
//!
//! ```text
//! for (; k < n; k++) s += a[k];
//!    →   for (; n - k > 3; k += 4) { s += a[k]; … s += a[k + 3]; }   for (; k < n; k++) s += a[k];
//! ```

use super::barriers::Barriers;
use super::counted::{Counted, one_pass};
use crate::ir_ext::*;
use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

const MAX_PASSES: usize = 8;
/// In expression nodes, for all the passes.
const MAX_WEIGHT: usize = 6000;

pub fn run(unit: &mut Unit) {
    if !unit.is_worth_tuning() {
        return;
    }
    let (barriers, mut weights) = (Barriers::of(unit), FxHashMap::default());
    unit.edit_bodies(|unit, id, body| {
        weights.insert(id, weight(body, &weights));
        let usage = Usage::of(body);
        expand_stmts(body, &mut |stmt, out| {
            if let (StmtKind::Loop(parts), false) = (&stmt.kind, barriers.in_stmt(&stmt)) {
                let passes = MAX_PASSES.min(MAX_WEIGHT / weight(&parts.body, &weights).max(1));
                let strided = passes
                    .checked_ilog2()
                    .filter(|&log| log > 0)
                    .and_then(|log| stride(unit, id, &usage, parts, 1 << log));
                out.extend(strided.map(|parts| StmtKind::Loop(Box::new(parts)).at(stmt.span)));
            }
            out.push(stmt);
        });
    });
}

fn stride(
    unit: &mut Unit,
    function: FunctionId,
    usage: &Usage,
    parts: &Loop,
    passes: u64,
) -> Option<Loop> {
    let (counter, bound) = Counted::of(parts)?.upward()?;
    let changed = Usage::of(&[parts.body.as_slice(), &parts.step].concat());
    let moves = bound.any(&|node| match node.kind {
        ExprKind::Var(var) => changed.get(var).assignments > 0 || usage.get(var).address_taken,
        ExprKind::Global(id) => unit.written.contains(&id),
        ExprKind::Deref(_) | ExprKind::Call(..) => true,
        _ => false,
    });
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
