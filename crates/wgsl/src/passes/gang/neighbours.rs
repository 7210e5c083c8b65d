//! Whether neighbouring work-items are likely to store into one word, so that a gang of them pays.

use crate::ir_ext::*;
use crate::passes::counted::{amount_added, split_index};
use crate::passes::pieces::Access;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashSet;

/// With a shorter step, a work-item walks its own row, far from its neighbour.
const LEAST_STRIDE: i128 = 32;

/// The index of a store to part of a word, unless the next work-item's is surely far from it.
fn mergeable_index<'a>(unit: &Unit, stmt: &'a Stmt) -> Option<&'a Expr> {
    let store = Access::store(unit, stmt).filter(|it| !it.piece.bytes.is_multiple_of(4))?;
    let is_far =
        |factor: &Expr| factor.as_integer().is_some_and(|it| it > store.piece.bytes.max(3).into());
    match &split_index(store.index()).0.kind {
        ExprKind::Binary(BinaryOp::Multiply, a, b) if is_far(a) || is_far(b) => None,
        _ => Some(store.index()),
    }
}

pub fn has_mergeable(unit: &Unit, block: &[Stmt]) -> bool {
    any_stmt(block, &|stmt| mergeable_index(unit, stmt).is_some())
}

/// How many the entry point has.
pub fn mergeable_stores(unit: &Unit) -> usize {
    let mut stores = Vec::new();
    walk_stmts(&unit.module.functions[unit.entry].body, &mut |stmt| {
        stores.extend(mergeable_index(unit, stmt))
    });
    stores.len()
}

/// The functions that make such a store, themselves or through others.
pub fn storing_functions(unit: &Unit) -> FxHashSet<FunctionId> {
    let mut storing = FxHashSet::default();
    for (id, survey) in unit.functions() {
        if has_mergeable(unit, &unit.module.functions[id].body)
            || survey.callees.iter().any(|callee| storing.contains(callee))
        {
            storing.insert(id);
        }
    }
    storing
}

/// Whether each pass stores bytes far from the last, as in `bytes[i]` with `i += stride` or in
/// `bytes[i * width + x]`. Those between are then the neighbours'.
pub fn strides_over_pieces(unit: &Unit, parts: &Loop) -> bool {
    if has_loop_jump(&parts.body) || parts.condition.is_none() || parts.repeat_if.is_some() {
        return false;
    }
    let is_long = |step: &Expr| step.as_integer().is_none_or(|step| step >= LEAST_STRIDE);
    // The variables that the loop moves, and those of them that it moves far.
    let (mut moving, mut leaping) = (FxHashSet::default(), FxHashSet::default());
    let is_among = |node: &Expr, vars: &FxHashSet<VarId>| {
        root_var(node).is_some_and(|var| vars.contains(&var))
    };
    let leaps = |expr: &Expr, moving: &FxHashSet<VarId>, leaping: &FxHashSet<VarId>| {
        let moves = |expr: &Expr| expr.any(&|node| is_among(node, moving));
        expr.any(&|node| match &node.kind {
            ExprKind::Binary(BinaryOp::Multiply, a, b) => {
                moves(a) && is_long(b) || moves(b) && is_long(a)
            }
            _ => is_among(node, leaping),
        })
    };
    for block in [&parts.body, &parts.step] {
        walk_stmts(block, &mut |stmt| {
            if let StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, next) = &stmt.kind
                && let Some(amount) = amount_added(*var, next)
            {
                moving.insert(*var);
                leaping.extend(is_long(amount).then_some(*var));
            }
        });
    }
    walk_stmts(&parts.body, &mut |stmt| {
        if let StmtKind::Declare(var, Some(value))
        | StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, value) = &stmt.kind
            && leaps(value, &moving, &leaping)
        {
            leaping.insert(*var);
        }
    });
    any_stmt(&parts.body, &|stmt| {
        mergeable_index(unit, stmt).is_some_and(|index| leaps(index, &moving, &leaping))
    })
}
