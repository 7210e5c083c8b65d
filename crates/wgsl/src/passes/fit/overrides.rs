//! An expression of `override`s and constants is evaluated when the pipeline is made. Where that divides
//! by zero, overflows or indexes past an array, the pipeline is refused, even if the code never runs.
//! So such an operand is put off until the shader runs.
//!
//! ```text
//! n / (group_size_x / 128)   →   n / at_run_time(group_size_x / 128)
//! ```

use crate::ir_ext::{is_float, returning};
use crate::survey::Survey;
use crate::unit::{Home, Unit};
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

/// When a value is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    InTheText,
    ForThePipeline,
    AtRunTime,
}

pub fn run(unit: &mut Unit) {
    if !unit.homes.values().any(|home| matches!(home, Home::Override { .. })) {
        return;
    }
    unit.edit_bodies(|unit, _, body| {
        // naga sees through a `let`.
        let (usage, mut lets) = (Survey::of(body).usage, FxHashMap::default());
        walk_stmts_mut(body, &mut |stmt| {
            let mut known = Known::AtRunTime;
            stmt.exprs_mut(|expr| known = put_off(unit, &lets, expr));
            if let StmtKind::Declare(var, _) = stmt.kind
                && !usage.get(var).is_mutable()
            {
                lets.insert(var, known);
            }
        });
    });
}

/// Gives when `expr` is then known.
fn put_off(unit: &mut Unit, lets: &FxHashMap<VarId, Known>, expr: &mut Expr) -> Known {
    let mut operands = Vec::new();
    expr.operands_mut(|operand| operands.push(put_off(unit, lets, operand)));
    let latest = operands.iter().copied().max().unwrap_or(Known::InTheText);
    let mut position = 0;
    let risky: Vec<_> = (0..operands.len())
        .filter(|&at| operands[at] == Known::ForThePipeline && may_fail(expr, at, latest))
        .collect();
    expr.operands_mut(|operand| {
        if risky.contains(&position) {
            *operand = at_run_time(unit, operand.take());
        }
        position += 1;
    });
    match &expr.kind {
        ExprKind::Var(var) => lets.get(var).copied().unwrap_or(Known::AtRunTime),
        ExprKind::Global(id) => match unit.homes.get(id) {
            Some(Home::Override { .. }) => Known::ForThePipeline,
            None if unit.module.globals[*id].init.is_some() => Known::InTheText,
            _ => Known::AtRunTime,
        },
        ExprKind::Call(..) => Known::AtRunTime,
        _ if risky.is_empty() => latest,
        _ => Known::AtRunTime,
    }
}

/// Whether some value of the operand at this position is an error. `latest` is of all the operands.
fn may_fail(expr: &Expr, position: usize, latest: Known) -> bool {
    let is_evaluated = latest == Known::ForThePipeline;
    match &expr.kind {
        ExprKind::Index(..) => position == 1,
        ExprKind::Math(MathOp::Clamp, _) => position > 0 || is_evaluated,
        ExprKind::Binary(Divide | Remainder, _, divisor) if position == 1 => {
            is_float(expr) && is_evaluated || !is_float(expr) && !is_size(divisor)
        }
        ExprKind::Binary(ShiftLeft, ..) => is_evaluated,
        ExprKind::Binary(..) | ExprKind::Math(..) | ExprKind::Bitcast(_) => {
            is_evaluated && is_float(expr)
        }
        _ => false,
    }
}

/// A group's size is never 0.
fn is_size(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Global(_) => true,
        ExprKind::Convert(size) => is_size(size),
        ExprKind::Binary(Multiply, a, b) => is_size(a) && is_size(b),
        _ => false,
    }
}

fn at_run_time(unit: &mut Unit, value: Expr) -> Expr {
    let function =
        unit.helper("at_run_time", &[("x", value.ty)], value.ty, |unit, id, mut params| {
            unit.module.functions[id].comment = vec![
                "Gives x, but only once the shader runs, where no value of it is an error.".into(),
            ];
            returning(params.remove(0))
        });
    unit.call(function, vec![value])
}
