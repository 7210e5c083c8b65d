//! Inlines the functions that hold a barrier into the entry point.

use crate::ir_ext::*;
use crate::passes::barriers::{Barriers, remove_returns};
use crate::unit::Unit;
use clport_ir::*;

/// Each level of calls can multiply the code.
const MAX_CALLS: usize = 256;

/// False if it gave up. What it did until then is harmless.
pub fn inline_barriers(unit: &mut Unit) -> bool {
    let (barriers, mut calls) = (Barriers::of(unit), 0);
    unit.edit_body(unit.entry, |unit, body| expand(unit, body, &barriers, &mut calls));
    calls <= MAX_CALLS
}

fn expand(unit: &mut Unit, block: &mut Block, barriers: &Barriers, calls: &mut usize) {
    expand_stmts(block, &mut |stmt, out| {
        let is_wanted = matches!(stmt.kind, StmtKind::Call { .. }) && barriers.in_stmt(&stmt);
        if is_wanted {
            *calls += 1;
        }
        match stmt.kind {
            StmtKind::Call { function, arguments, result } if is_wanted && *calls <= MAX_CALLS => {
                let mut body = body_of_call(unit, function, arguments, result);
                expand(unit, &mut body, barriers, calls);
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
    let bind = |(param, argument): (VarId, Expr)| {
        StmtKind::Declare(renamed[param.index()], Some(argument)).into()
    };
    let result = result.map(|var| StmtKind::Declare(var, Some(value)).into());
    params.into_iter().zip(arguments).map(bind).chain(body).chain(result).collect()
}
