//! Moves a call with side effects into the one statement that uses its result, where WGSL's order of
//! evaluation cannot tell. The IR forbids such expressions, so this is a step of printing.
//!
//! ```text
//! t = next(&state); out[i] = t >> 8;   →   out[i] = next(&state) >> 8;
//! ```

use crate::ir_ext::*;
use crate::survey::Survey;
use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit) {
    unit.edit_bodies(|unit, id, body| {
        let usage = &Survey::of(body).usage;
        expand_stmts(body, &mut |mut stmt, out| {
            if let StmtKind::SubGroup { result: None, .. } = stmt.kind {
                return;
            }
            let result = out.last().and_then(Stmt::declared).filter(|&var| {
                unit.module.functions[id].vars[var].temporary
                    && usage.get(var).mentions == 1
                    && can_take(&stmt, var, usage)
            });
            if let Some(var) = result
                && let ty = unit.module.functions[id].vars[var].ty
                && let Some(mut call) = out.last().and_then(|last| as_expression(unit, last, ty))
            {
                out.pop();
                walk_exprs_mut(std::slice::from_mut(&mut stmt), &mut |node| {
                    if node.kind == ExprKind::Var(var) {
                        *node = call.take();
                    }
                });
            }
            out.push(stmt);
        });
    });
}

fn as_expression(unit: &mut Unit, stmt: &Stmt, ty: TypeId) -> Option<Expr> {
    match &stmt.kind {
        StmtKind::Call { function, arguments, .. } => Some(unit.call(*function, arguments.clone())),
        StmtKind::Atomic { op, pointer, operands, .. } if *op != AtomicOp::CompareExchange => {
            let (_, ty) = unit.module.types.pointee(pointer.ty)?;
            let arguments = [pointer].into_iter().chain(operands).cloned().collect();
            Some(unit.native(atomic_name(*op), arguments, ty))
        }
        StmtKind::SubGroup { op, operands, result: Some(_) } => {
            Some(unit.native(&sub_group_name(*op), operands.clone(), ty))
        }
        _ => None,
    }
}

/// Whether `stmt` always evaluates `var`, and reads nothing else that a call could change.
fn can_take(stmt: &Stmt, var: VarId, usage: &Usage) -> bool {
    let is_exposed = |node: &Expr| match &node.kind {
        ExprKind::Var(other) => usage.get(*other).address_taken,
        ExprKind::Binary(LogicalAnd | LogicalOr, _, right) => mentions(right, var),
        ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Call(..) => true,
        _ => false,
    };
    let (value, place) = match &stmt.kind {
        StmtKind::Declare(_, Some(value))
        | StmtKind::Return(Some(value))
        | StmtKind::If(value, ..) => (value, None),
        StmtKind::Assign(place, value) => (value, Some(place)),
        _ => return false,
    };
    let mut indices_exposed = false;
    place.into_iter().for_each(|place| {
        place.walk(&mut |node| {
            indices_exposed |=
                matches!(&node.kind, ExprKind::Index(_, index) if index.any(&is_exposed))
        });
    });
    mentions(value, var) && !value.any(&is_exposed) && !indices_exposed
}
