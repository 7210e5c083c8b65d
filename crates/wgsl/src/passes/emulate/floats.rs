//! `half` is computed in `float`; and two operations that WGSL's floats lack.
//!
//! ```text
//! h * k         →   soft_nearest_f16(soft_f16_to_f32(h) * soft_f16_to_f32(k))
//! fma(a, b, c)  →   soft_fma_f32(a, b, c)        where the device's does not round once
//! opaque(x)     →   as_float(as_uint(x) ^ params.zero)
//! ```

use crate::survey::Survey;
use crate::unit::Unit;
use clport_ir::*;

const HALF: TypeId = TypeId::scalar(Scalar::F16);
const HALF_BITS: TypeId = TypeId::scalar(Scalar::U16);

pub fn run(unit: &mut Unit) {
    unit.edit_exprs(
        |survey| survey.lane_types().any(|ty| ty == HALF),
        |unit, expr| {
            if matches!(
                expr.kind,
                ExprKind::Unary(..)
                    | ExprKind::Binary(..)
                    | ExprKind::Convert(_)
                    | ExprKind::Math(..)
            ) {
                through_float(unit, expr);
            }
        },
    );
    let wanted = |survey: &Survey| {
        survey.has_math(MathOp::Fma)
            || survey.has_math(MathOp::Opaque)
            || survey.has_lanes(|lane, _| lane == Scalar::F64)
    };
    unit.edit_exprs(wanted, |unit, expr| match &mut expr.kind {
        ExprKind::Math(MathOp::Fma, operands)
            if expr.ty == TypeId::F32 && !unit.options.target.fused_fma =>
        {
            *expr = unit.soft("soft_fma_f32", std::mem::take(operands), expr.ty);
        }
        // NVIDIA's driver multiplies by the reciprocal of a divisor that it knows, which rounds twice.
        ExprKind::Binary(BinaryOp::Divide, _, divisor)
            if expr.ty.lane() == Some(Scalar::F64) && !unit.module.fast_math =>
        {
            **divisor = unit.opaque(divisor.take());
        }
        ExprKind::Math(MathOp::Opaque, operands) => *expr = unit.opaque(operands.remove(0)),
        _ => {}
    });
}

fn through_float(unit: &mut Unit, expr: &mut Expr) {
    expr.operands_mut(|operand| {
        if operand.ty == HALF {
            let bits = operand.take().bitcast(HALF_BITS).convert(TypeId::U32);
            *operand = unit.soft("soft_f16_to_f32", vec![bits], TypeId::F32);
        }
    });
    if expr.ty != HALF {
        return;
    }
    let to_nearest_even = Expr::i32(0);
    let (name, arguments) = match &mut expr.kind {
        // Through `float`, a `double` would be rounded twice.
        ExprKind::Convert(value) if value.ty.lane() == Some(Scalar::F64) => {
            ("soft_f64_to_f16", vec![value.take(), to_nearest_even])
        }
        _ => ("soft_nearest_f16", vec![Expr { ty: TypeId::F32, ..expr.take() }]),
    };
    *expr = unit.soft(name, arguments, TypeId::U32).convert(HALF_BITS).bitcast(HALF);
}
