//! Inlines into the entry point the functions in which a gang must be in step.

use crate::ir_ext::*;
use crate::passes::barriers::{Barriers, remove_returns};
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashSet;

/// Each level of calls can multiply the code.
const MAX_CALLS: usize = 256;

/// Those that hold a barrier, and the `others`. False if it gave up. What it did until then is harmless.
pub fn inline(unit: &mut Unit, others: &FxHashSet<FunctionId>) -> bool {
    let (barriers, mut calls) = (Barriers::of(unit), 0);
    let is_wanted = |stmt: &Stmt| match stmt.kind {
        StmtKind::Call { function, .. } => others.contains(&function) || barriers.in_stmt(stmt),
        _ => false,
    };
    unit.edit_body(unit.entry, |unit, body| expand(unit, body, &is_wanted, &mut calls));
    calls <= MAX_CALLS
}

fn expand(unit: &mut Unit, block: &mut Block, wants: &dyn Fn(&Stmt) -> bool, calls: &mut usize) {
    expand_stmts(block, &mut |stmt, out| {
        let is_wanted = wants(&stmt);
        if is_wanted {
            *calls += 1;
        }
        match stmt.kind {
            StmtKind::Call { function, arguments, result } if is_wanted && *calls <= MAX_CALLS => {
                let mut body = body_of_call(unit, function, arguments, result);
                expand(unit, &mut body, wants, calls);
                out.append(&mut body);
            }
            _ => out.push(stmt),
        }
    });
}

fn body_of_call(
    unit: &mut Unit,
    callee: FunctionId,
    arguments: Vec<Expr>,
    result: Option<VarId>,
) -> Block {
    unit.edit_body(callee, |unit, body| remove_returns(unit, callee, body));
    let Function { params, vars, mut body, result: ty, .. } = unit.module.functions[callee].clone();
    let own = &mut unit.module.functions[unit.entry].vars;
    let renamed: Vec<_> = vars.iter().map(|(_, var)| own.add(var.clone())).collect();
    rename_variables(&mut body, &mut |var| renamed[var.index()]);
    let value = match body.pop_if(|last| matches!(last.kind, StmtKind::Return(_))) {
        Some(Stmt { kind: StmtKind::Return(Some(value)), .. }) => value,
        _ => Expr::zero(ty),
    };
    body.extend(result.map(|var| StmtKind::Declare(var, Some(value)).into()));
    // No variable can hold a pointer. One always names a whole variable, so it can stand in place.
    let given = params.iter().map(|param| renamed[param.index()]).zip(arguments);
    let (pointers, values): (Vec<_>, Vec<_>) =
        given.partition(|(_, argument)| unit.module.types.pointee(argument.ty).is_some());
    replace_variables(&mut body, &pointers.into_iter().map(|(var, to)| (var, to.kind)).collect());
    walk_exprs_mut(&mut body, &mut |expr| {
        if let ExprKind::Deref(pointer) = &mut expr.kind
            && let ExprKind::AddressOf(place) = &mut pointer.kind
        {
            *expr = place.take();
        }
    });
    let bind = |(param, argument)| StmtKind::Declare(param, Some(argument)).into();
    values.into_iter().map(bind).chain(body).collect()
}
