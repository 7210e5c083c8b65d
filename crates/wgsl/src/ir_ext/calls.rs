//! Who calls whom.

use clport_ir::*;
use rustc_hash::FxHashSet;

pub fn for_each_callee(block: &[Stmt], visit: &mut dyn FnMut(FunctionId)) {
    walk_stmts(block, &mut |stmt| {
        stmt.exprs(|expr| {
            expr.walk(&mut |node| {
                if let ExprKind::Call(callee, _) = node.kind {
                    visit(callee);
                }
            });
        });
        if let StmtKind::Call { function, .. } = stmt.kind {
            visit(function);
        }
    });
}

/// The functions that `entry` reaches, each after those it calls. `callees` adds a function's own to a list.
pub fn callees_first(
    entry: FunctionId,
    callees: &dyn Fn(FunctionId, &mut Vec<FunctionId>),
) -> Vec<FunctionId> {
    const USUAL: usize = 56;
    let (mut seen, mut found) =
        (FxHashSet::with_capacity_and_hasher(USUAL, Default::default()), Vec::new());
    let (mut order, mut stack) = (Vec::with_capacity(USUAL), Vec::with_capacity(USUAL));
    stack.push((entry, false));
    while let Some((id, expanded)) = stack.pop() {
        if expanded {
            order.push(id);
        } else if seen.insert(id) {
            stack.push((id, true));
            callees(id, &mut found);
            stack.extend(found.drain(..).rev().map(|callee| (callee, false)));
        }
    }
    order
}
