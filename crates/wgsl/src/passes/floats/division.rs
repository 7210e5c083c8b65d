//! A GPU divides by multiplying with the divisor's inverse, and above 2^126 that is flushed to zero.
//! Such a divisor is scaled first, with its dividend.
//!
//! ```text
//! x / y   →   |y| > 2^126 ? (x / 4) / (y / 4) : x / y
//! ```

use crate::analysis::is_built_in;
use crate::ir_ext::{by, uniform_bits};
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

/// 2^126.
const LARGEST_SAFE: f32 = f32::from_bits(253 << 23);

pub fn run(unit: &mut Unit, inverts_divisors: bool) {
    if !inverts_divisors || unit.module.fast_math {
        return;
    }
    unit.edit_bodies(|unit, id, body| {
        // The library sees to its own ranges.
        if !is_built_in(&unit.module.functions[id]) {
            walk_exprs_mut(body, &mut |expr| guard(unit, expr));
        }
    });
}

fn guard(unit: &mut Unit, expr: &mut Expr) {
    let (ty, span) = (expr.ty, expr.span);
    let ExprKind::Binary(Divide, dividend, divisor) = &mut expr.kind else { return };
    // A quotient below 2^-126 may be flushed anyway.
    if ty.lane() != Some(Scalar::F32) || is_within(dividend, 1.0) || is_safe(divisor) {
        return;
    }
    let divide = |_: &mut Unit, operands: Vec<Expr>| {
        let size = Expr::math(MathOp::Abs, vec![operands[1].clone()]);
        let is_huge = by(size, Greater, LARGEST_SAFE.to_bits().into());
        let scaled = |value: &Expr, factor| {
            is_huge.clone().select(value.clone().binary(Multiply, factor), value.clone())
        };
        let quarter = Expr::constant(ty, 0.25f32.to_bits().into());
        // Given a constant divisor, NVIDIA's driver would cancel two factors that it can see.
        let hidden = Expr::math(MathOp::Opaque, vec![quarter.clone()]);
        scaled(&operands[0], quarter).binary(Divide, scaled(&operands[1], hidden))
    };
    *expr = unit.outline("divide", vec![dividend.take(), divisor.take()], ty, divide).at(span);
}

fn unguarded(value: &Expr) -> &Expr {
    match &value.kind {
        ExprKind::Math(MathOp::Opaque | MathOp::Distinct, operands) => unguarded(&operands[0]),
        _ => value,
    }
}

fn is_within(value: &Expr, limit: f32) -> bool {
    uniform_bits(unguarded(value)).is_some_and(|bits| f32::from_bits(bits as u32).abs() <= limit)
}

fn is_safe(divisor: &Expr) -> bool {
    match &unguarded(divisor).kind {
        ExprKind::Splat(lane) => is_safe(lane),
        ExprKind::Convert(from) => from.ty.lane().is_some_and(Scalar::is_integer),
        ExprKind::Math(MathOp::Sqrt | MathOp::InverseSqrt, _) => true,
        _ => is_within(divisor, LARGEST_SAFE),
    }
}
