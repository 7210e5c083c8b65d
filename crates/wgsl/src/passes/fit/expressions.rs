//! Moves the lower part of an expression that is too deep into a function. Unlike a variable, a call is
//! evaluated only where the part was.
//!
//! ```text
//! f(g(h(… x … y …)))   →   f(g(part(x, y)))
//! ```

use crate::ir_ext::returning;
use crate::limits::PARAMETERS;
use crate::unit::Unit;
use clport_ir::*;

/// Tint's parser gives up at 128 levels, statements included.
const DEEPEST: u32 = 56;

pub fn run(unit: &mut Unit) {
    unit.edit_bodies(|unit, function, body| {
        walk_stmts_mut(body, &mut |stmt| {
            stmt.exprs_mut(|expr| _ = shorten(unit, function, expr, false));
        })
    });
}

/// Gives the depth that it then has. `is_value`: it does not stand for a place.
fn shorten(unit: &mut Unit, function: FunctionId, expr: &mut Expr, is_value: bool) -> u32 {
    use ExprKind::*;
    let mut names_place = matches!(expr.kind, AddressOf(_) | Field(..) | Index(..));
    let mut depth = 0;
    expr.operands_mut(|operand| {
        let is_value = !std::mem::take(&mut names_place);
        depth = depth.max(1 + shorten(unit, function, operand, is_value));
    });
    let lends =
        |node: &Expr| matches!(&node.kind, AddressOf(place) if matches!(place.root().kind, Var(_)));
    if depth >= DEEPEST && is_value && expr.ty.lane().is_some() && !expr.any(&lends) {
        return if outline(unit, function, expr) { 1 } else { depth };
    }
    depth
}

/// False if it has too many variables.
fn outline(unit: &mut Unit, function: FunctionId, expr: &mut Expr) -> bool {
    let mut used = Vec::new();
    expr.walk(&mut |node| match node.kind {
        ExprKind::Var(var) if !used.contains(&var) && used.len() <= PARAMETERS => used.push(var),
        _ => {}
    });
    if used.len() > PARAMETERS {
        return false;
    }
    let vars: Vec<_> =
        used.iter().map(|&var| unit.module.functions[function].vars[var].clone()).collect();
    let params: Vec<_> = vars.iter().map(|var| (&*var.name, var.ty)).collect();
    let (name, span, mut part) =
        (format!("part#{}", unit.module.functions.len()), expr.span, expr.take());
    let helper = unit.helper(&name, &params, part.ty, |_, _, params| {
        part.walk_mut(&mut |node| {
            if let Some(at) = used.iter().position(|&var| node.kind == ExprKind::Var(var)) {
                *node = params[at].clone();
            }
        });
        returning(part)
    });
    let arguments = used.iter().zip(&vars).map(|(&id, var)| Expr::var(id, var.ty)).collect();
    *expr = unit.call(helper, arguments).at(span);
    true
}
