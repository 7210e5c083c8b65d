//! `half` is computed in `float`, which rounds to the same. An operation that the device can do in `f16`
//! gets a function of its own, for the pass `hardware f16` to fill anew.
//!
//! ```text
//! h * k         →   soft_nearest_f16(soft_f16_to_f32(h) * soft_f16_to_f32(k))
//! ```

use crate::Target;
use crate::ir_ext::{map_operands, take_operands};
use crate::passes::hardware_math::F16_OPERATIONS;
use crate::unit::Unit;
use clport_ir::*;

const HALF: TypeId = TypeId::scalar(Scalar::F16);
const HALF_BITS: TypeId = TypeId::scalar(Scalar::U16);

pub fn run(unit: &mut Unit, target: &Target) {
    unit.edit_exprs(|unit, expr| {
        use ExprKind::*;
        if let Some(name) = in_hardware(expr, target) {
            return *expr = outlined(unit, name, expr).at(expr.span);
        }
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

/// The name of its function in [`F16_OPERATIONS`]. WGSL's others need not be rounded correctly.
fn in_hardware(expr: &Expr, target: &Target) -> Option<&'static str> {
    let op = match expr.kind {
        _ if !target.float16 || expr.ty != HALF => return None,
        ExprKind::Binary(op, ..) => Some(op),
        ExprKind::Math(MathOp::Fma | MathOp::Mad, _) if target.fused_fma => None,
        _ => return None,
    };
    F16_OPERATIONS.iter().find(|it| it.1 == op).map(|it| it.0)
}

/// A call that takes and gives bits.
fn outlined(unit: &mut Unit, name: &str, expr: &mut Expr) -> Expr {
    let operands = take_operands(expr).into_iter().map(bits_of).collect();
    half_of(unit.outline(name, operands, TypeId::U32, |unit, operands| {
        let mut operands = operands.into_iter().map(half_of);
        let mut body =
            map_operands(expr, HALF, &mut |old| operands.next().unwrap_or_else(|| old.clone()));
        through_float(unit, &mut body);
        bits_of(body)
    }))
}

fn bits_of(half: Expr) -> Expr {
    half.bitcast(HALF_BITS).convert(TypeId::U32)
}

fn half_of(bits: Expr) -> Expr {
    bits.convert(HALF_BITS).bitcast(HALF)
}

fn through_float(unit: &mut Unit, expr: &mut Expr) {
    expr.operands_mut(|operand| {
        if operand.ty == HALF {
            *operand = unit.soft("soft_f16_to_f32", vec![bits_of(operand.take())], TypeId::F32);
        }
    });
    if expr.ty != HALF {
        return;
    }
    let to_nearest_even = Expr::i32(0);
    let (name, arguments) = match &mut expr.kind {
        // Through `float`, these would be rounded twice.
        ExprKind::Convert(value) if value.ty.lane() == Some(Scalar::F64) => {
            ("soft_f64_to_f16", vec![value.take(), to_nearest_even])
        }
        ExprKind::Math(MathOp::Fma, operands) => ("soft_fma_f16", std::mem::take(operands)),
        _ => ("soft_nearest_f16", vec![Expr { ty: TypeId::F32, ..expr.take() }]),
    };
    *expr = half_of(unit.soft(name, arguments, TypeId::U32));
}
