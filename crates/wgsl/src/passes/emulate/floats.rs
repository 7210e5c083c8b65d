//! `half` is computed in `float`; and two operations that WGSL's floats lack.
//!
//! ```text
//! h * k         →   soft_f32_to_f16(soft_f16_to_f32(h) * soft_f16_to_f32(k))
//! fma(a, b, c)  →   soft_fma_f32(a, b, c)        where the device's does not round once
//! opaque(x)     →   as_float(as_uint(x) ^ params.zero)
//! ```

use super::is_emulated;
use crate::Value;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::*;

const HALF: TypeId = TypeId::scalar(Scalar::F16);
const HALF_BITS: TypeId = TypeId::scalar(Scalar::U16);

pub fn run(unit: &mut Unit) {
    unit.edit_exprs(|unit, expr| {
        if matches!(
            expr.kind,
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Convert(_) | ExprKind::Math(..)
        ) {
            through_float(unit, expr);
        }
    });
    unit.edit_exprs(|unit, expr| match &mut expr.kind {
        ExprKind::Math(MathOp::Fma, operands)
            if expr.ty == TypeId::F32 && !unit.options.target.fused_fma =>
        {
            *expr = unit.soft("soft_fma_f32", std::mem::take(operands), expr.ty);
        }
        // NVIDIA's driver multiplies by the reciprocal of a divisor that it knows, which rounds twice.
        ExprKind::Binary(BinaryOp::Divide, _, divisor)
            if expr.ty.lane() == Some(Scalar::F64) && !unit.module.fast_math =>
        {
            **divisor = opaque(unit, divisor.take());
        }
        ExprKind::Math(MathOp::Opaque, operands) => *expr = opaque(unit, operands.remove(0)),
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
    let (name, value) = match &mut expr.kind {
        // Through `float`, a `double` would be rounded twice.
        ExprKind::Convert(value) if value.ty.lane() == Some(Scalar::F64) => {
            ("soft_f64_to_f16", value.take())
        }
        _ => ("soft_f32_to_f16", Expr { ty: TypeId::F32, ..expr.take() }),
    };
    let to_nearest_even = Expr::i32(0);
    *expr =
        unit.soft(name, vec![value, to_nearest_even], TypeId::U32).convert(HALF_BITS).bitcast(HALF);
}

fn opaque(unit: &mut Unit, value: Expr) -> Expr {
    let (ty, scalar) = (value.ty, value.ty.lane().unwrap_or(Scalar::F32));
    if is_emulated(&unit.options.target, scalar) {
        return value;
    }
    let function = unit.helper("opaque", &[("x", ty)], ty, |unit, id, mut params| {
        unit.module.functions[id].comment = vec![
            "Gives x, in a way that the driver cannot see through, and so cannot rearrange.".into(),
        ];
        let zero =
            unit.value("zero", TypeId::U32, Value::Zero).convert(TypeId::scalar(scalar.unsigned()));
        let bits = params.remove(0).bitcast(ty.with_lane(scalar.unsigned()));
        returning(bits.binary(BinaryOp::Xor, zero.splat(ty.lanes())).bitcast(ty))
    });
    unit.call(function, vec![value])
}
