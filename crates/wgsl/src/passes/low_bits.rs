//! In a shader that divides 64-bit numbers, NVIDIA's driver can take the lowest bit of any 64-bit
//! integer for set, as in the index `a[n % 2]`. So there it is kept from seeing which bit is used.
//!
//! ```text
//! (uint)n   →   opaque((uint)n)        n % 2   →   n & opaque(1)
//! ```

use crate::ir_ext::uniform_bits;
use crate::survey::Survey;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit) {
    let has_wide = |survey: &Survey| survey.has_lanes(|lane, _| lane.size() == 8);
    if !unit.options.target.loses_low_bits || !unit.options.target.int64 {
        return;
    }
    let mut divides = false;
    for (id, _) in unit.functions().iter().filter(|(_, survey)| has_wide(survey)) {
        walk_exprs(&unit.module.functions[*id].body, &mut |expr| divides |= is_long_division(expr));
    }
    if divides {
        unit.edit_exprs(has_wide, hide);
    }
}

fn is_long_division(expr: &Expr) -> bool {
    let Some(lane) = expr.ty.lane().filter(|lane| lane.size() == 8) else { return false };
    match &expr.kind {
        ExprKind::Binary(Divide | Remainder, _, divisor) => {
            lane.is_float() || !uniform_bits(divisor).is_some_and(u64::is_power_of_two)
        }
        _ => false,
    }
}

fn is_long(ty: TypeId) -> bool {
    matches!(ty.lane(), Some(Scalar::I64 | Scalar::U64))
}

fn hide(unit: &mut Unit, expr: &mut Expr) {
    let (ty, span) = (expr.ty, expr.span);
    match &mut expr.kind {
        ExprKind::Convert(from)
            if is_long(from.ty) && matches!(ty.lane(), Some(Scalar::I32 | Scalar::U32)) =>
        {
            *expr = unit.opaque(expr.take()).at(span);
        }
        ExprKind::Binary(op @ Remainder, _, divisor)
            if ty.lane() == Some(Scalar::U64) && uniform_bits(divisor) == Some(2) =>
        {
            (*op, **divisor) = (And, unit.opaque(Expr::constant(ty, 1)));
        }
        ExprKind::Binary(And, a, b) if is_long(ty) => {
            for mask in [a, b].into_iter().filter(|mask| uniform_bits(mask) == Some(1)) {
                **mask = unit.opaque(mask.take());
            }
        }
        _ => {}
    }
}
