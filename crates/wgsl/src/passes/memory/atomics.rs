//! An atomic operation on a place that may be declared with another 32-bit type than the operation's.

use super::access::Request;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::*;

pub fn atomic_on(
    unit: &mut Unit,
    function: FunctionId,
    place: Expr,
    op: AtomicOp,
    request: Request,
) -> Block {
    let (stored, Request { ty, mut operands, result, .. }) = (place.ty, request);
    let pointer = unit.address_of(place.clone());
    if stored == ty {
        return vec![StmtKind::Atomic { op, pointer, operands, result }.into()];
    }
    let mut block = Vec::new();
    let old = if matches!(op, AtomicOp::Min | AtomicOp::Max) {
        let operand = unit.bind(function, "operand", operands.remove(0), &mut block);
        let pick = if op == AtomicOp::Min { MathOp::Min } else { MathOp::Max };
        update(
            unit,
            function,
            place,
            |old| Expr::math(pick, vec![old.bitcast(ty), operand]).bitcast(stored),
            &mut block,
        )
    } else {
        let (var, old) = unit.variable(function, "old", stored);
        let operands = operands.into_iter().map(|operand| operand.bitcast(stored)).collect();
        block.push(StmtKind::Atomic { op, pointer, operands, result: Some(var) }.into());
        old
    };
    block.extend(result.map(|result| StmtKind::Declare(result, Some(old.bitcast(ty))).into()));
    block
}

/// Replaces the value at `place` by `change` of it, and gives the value that it had.
fn update(
    unit: &mut Unit,
    function: FunctionId,
    mut place: Expr,
    change: impl FnOnce(Expr) -> Expr,
    block: &mut Block,
) -> Expr {
    // Each attempt must go to the same place.
    place.walk_mut(&mut |node| {
        if let ExprKind::Index(_, index) = &mut node.kind {
            **index = unit.bind(function, "at", index.take(), block);
        }
    });
    let old = unit.bind(function, "old", place.clone(), block);
    let (var, seen) = unit.variable(function, "seen", place.ty);
    let (pointer, operands) = (unit.address_of(place), vec![old.clone(), change(old.clone())]);
    let body = vec![
        StmtKind::Atomic { op: AtomicOp::CompareExchange, pointer, operands, result: Some(var) }
            .into(),
        break_if(seen.clone().binary(BinaryOp::Equal, old.clone())),
        assign(old.clone(), seen),
    ];
    block.push(StmtKind::Loop(Box::new(Loop { body, ..Loop::default() })).into());
    old
}
