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
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    let (mut order, mut stack) = (Vec::new(), vec![(entry, false)]);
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
