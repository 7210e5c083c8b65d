//! Lets the last groups be smaller than the others. WebGPU's groups are all alike, so the device runs
//! whole ones, and the invocations past the global size leave at once.
//!
//! ```text
//! … get_local_size(0) …   →   if (get_local_id(0) >= n) return; … n …
//!     where n = min(get_enqueued_local_size(0), get_global_size(0) - first id of the group)
//! ```
//! Afterwards `LocalSize` is the same as `EnqueuedLocalSize`, so no later pass may ask it of a last group.

use super::launch::builtin;
use crate::family::Family;
use crate::ir_ext::when;
use crate::unit::Unit;
use crate::{Launch, Value};
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit, kernel: &Kernel, launch: Option<&Launch>, family: Option<&Family>) {
    let is_uneven = match (launch, family) {
        (Some(launch), _) => [0, 1, 2].map(|d| !launch.global[d].is_multiple_of(launch.local[d])),
        (_, Some(family)) => [family.takes_remainders; 3],
        _ if kernel.takes_remainders => {
            return unit.assume("a local size that divides the global size");
        }
        _ => return,
    };
    if is_uneven == [false; 3] {
        return;
    }
    // A launch's own shader would work it out from the number of groups.
    let global_size = |unit: &mut Unit, d| match launch {
        Some(_) => {
            unit.value("global_size", TypeId::vector(Scalar::U32, 3), Value::GlobalSize).lane(d)
        }
        None => builtin(Query::GlobalSize, d),
    };
    let local_size = |unit: &mut Unit, d| {
        let whole = builtin(Query::EnqueuedLocalSize, d);
        let before = builtin(Query::GroupId, d).binary(Multiply, whole.clone());
        Expr::math(MathOp::Min, vec![whole, global_size(unit, d).binary(Subtract, before)])
    };
    unit.edit_exprs(|unit, expr| match expr.kind {
        ExprKind::WorkItem(_, d) if !is_uneven[usize::from(d)] => {}
        ExprKind::WorkItem(Query::LocalSize, d) => *expr = local_size(unit, d).at(expr.span),
        ExprKind::WorkItem(Query::GlobalSize, d) => *expr = global_size(unit, d).at(expr.span),
        _ => {}
    });
    let uneven = (0..3).filter(|&d| is_uneven[usize::from(d)]);
    let is_past =
        uneven.map(|d| builtin(Query::LocalId, d).binary(GreaterEqual, local_size(unit, d)));
    let is_past = is_past.reduce(|a, b| a.binary(LogicalOr, b));
    let guard = is_past.map(|is_past| when(is_past, vec![StmtKind::Return(None).into()]));
    unit.edit_body(unit.entry, |_, body| drop(body.splice(..0, guard)));
}
