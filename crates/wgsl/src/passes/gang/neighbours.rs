//! Whether neighbouring work-items are likely to store into one word, so that a gang of them pays.

use super::runs::{as_store, position};
use crate::ir_ext::*;
use crate::passes::counted::Counted;
use crate::unit::Unit;
use clport_ir::*;

/// With a shorter step, a work-item walks its own row, far from its neighbour.
const LEAST_STRIDE: i128 = 32;

/// The index of a store to part of a word, unless the next work-item's is surely in another word.
pub fn mergeable_index<'a>(unit: &Unit, stmt: &'a Stmt) -> Option<&'a Expr> {
    let (_, index, _) = as_store(stmt).filter(|store| unit.piece_stores.contains_key(&store.0))?;
    let is_far = |factor: &Expr| factor.as_integer().is_some_and(|factor| factor >= 4);
    match &position(index).0.kind {
        ExprKind::Binary(BinaryOp::Multiply, a, b) if is_far(a) || is_far(b) => None,
        _ => Some(index),
    }
}

/// Whether each pass stores bytes far from the last, as in `bytes[i]` with `i += stride` or in
/// `bytes[i * width + x]`. Those between are then the neighbours'.
pub fn strides_over_pieces(unit: &Unit, parts: &Loop) -> bool {
    let Some(counted) = Counted::of(parts).filter(|_| !has_loop_jump(&parts.body)) else {
        return false;
    };
    let is_long = |step: &Expr| step.as_integer().is_none_or(|step| step >= LEAST_STRIDE);
    let counts = |expr: &Expr| mentions(expr, counted.counter);
    let leaps = |node: &Expr| match &node.kind {
        ExprKind::Binary(BinaryOp::Multiply, a, b) => {
            counts(a) && is_long(b) || counts(b) && is_long(a)
        }
        ExprKind::Var(var) => *var == counted.counter && counted.amount().is_some_and(is_long),
        _ => false,
    };
    any_stmt(&parts.body, &|stmt| {
        mergeable_index(unit, stmt).is_some_and(|index| index.any(&leaps))
    })
}
