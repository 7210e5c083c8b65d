//! Puts statements under a flag.

use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::*;

/// Adds `if (flag) { guarded }` to `out`, with the variables that outlive it declared in front.
pub fn guard(
    unit: &mut Unit,
    function: FunctionId,
    (flag, guarded): (&Expr, Block),
    outlives: &dyn Fn(VarId) -> bool,
    out: &mut Block,
) {
    let mut block = Vec::with_capacity(guarded.len());
    for mut stmt in guarded {
        let Some(var) = stmt.declared().filter(|&var| outlives(var)) else {
            block.push(stmt);
            continue;
        };
        out.push(StmtKind::Declare(var, None).at(stmt.span));
        let place = Expr::var(var, unit.module.functions[function].vars[var].ty).at(stmt.span);
        if let StmtKind::Declare(_, value) = stmt.kind {
            block.extend(value.map(|value| assign(place, value)));
        } else {
            let (result, value) = unit.variable(function, "result", place.ty);
            redeclare(&mut stmt, result);
            block.extend([stmt, assign(place, value)]);
        }
    }
    out.push(when(flag.clone(), block));
}
