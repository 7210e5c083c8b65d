//! `half` is computed in `float`; and `fma` in software.
//!
//! ```text
//! h * k         →   soft_nearest_f16(soft_f16_to_f32(h) * soft_f16_to_f32(k))
//! fma(a, b, c)  →   soft_fma_f32(a, b, c)        where the device's does not round once
//! ```

use crate::Target;
use crate::unit::Unit;
use clport_ir::*;

const HALF: TypeId = TypeId::scalar(Scalar::F16);
const HALF_BITS: TypeId = TypeId::scalar(Scalar::U16);

pub fn run(unit: &mut Unit, target: &Target) {
    unit.edit_exprs(|unit, expr| {
        use ExprKind::*;
        let is_emulated = expr.ty.lane().is_some_and(|lane| target.emulates(lane));
        match &mut expr.kind {
            // The driver sees only integers.
            Math(MathOp::Opaque | MathOp::Distinct, value) if is_emulated => {
                *expr = value.remove(0)
            }
            Unary(..) | Binary(..) | Convert(_) | Math(..) => through_float(unit, expr),
            _ => {}
        }
    });
    unit.edit_exprs(|unit, expr| match &mut expr.kind {
        ExprKind::Math(MathOp::Fma, operands) if expr.ty == TypeId::F32 && !target.fused_fma => {
            *expr = unit.soft("soft_fma_f32", std::mem::take(operands), expr.ty);
        }
        // NVIDIA's driver multiplies by the reciprocal of a divisor that it knows, which rounds twice.
        ExprKind::Binary(BinaryOp::Divide, _, divisor)
            if expr.ty.lane() == Some(Scalar::F64)
                && !target.emulates(Scalar::F64)
                && !unit.module.fast_math =>
        {
            **divisor = Expr::math(MathOp::Opaque, vec![divisor.take()]);
        }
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
