//! 64-bit integers in software, on pairs of words with the low one first.
//!
//! ```text
//! a * b   →   as_long(u64_mul(as_uint2(a), as_uint2(b)))
//! ```

use super::PAIR;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

/// `native`: the device has them, and only what it lacks even so is emulated.
pub fn run(unit: &mut Unit, native: bool) {
    unit.edit_exprs(|unit, expr| emulate_node(unit, expr, native));
}

pub fn emulate_node(unit: &mut Unit, expr: &mut Expr, native: bool) {
    let mut on_longs = is_long(expr.ty);
    expr.operands(|operand| on_longs |= is_long(operand.ty));
    // Vulkan counts bits in words only.
    let lacking =
        !native || matches!(expr.kind, ExprKind::Math(MathOp::LeadingZeros | MathOp::PopCount, _));
    if on_longs
        && lacking
        && let Some(soft) = lower(unit, expr)
    {
        unit.explain(
            expr.span,
            "WGSL has no 64-bit integers, so this one is a pair of words, the low one first",
        );
        *expr = soft.at(expr.span);
    }
}

fn lower(unit: &mut Unit, expr: &mut Expr) -> Option<Expr> {
    let ty = expr.ty;
    Some(match &mut expr.kind {
        ExprKind::Unary(UnaryOp::Not, value) => {
            value.take().bitcast(PAIR).unary(UnaryOp::Not).bitcast(ty)
        }
        ExprKind::Unary(UnaryOp::Negate, value) => unit.soft("u64_negate", vec![value.take()], ty),
        ExprKind::Binary(op, a, b) if is_long(a.ty) => binary(unit, *op, a.take(), b.take()),
        // `memory` gives the distance between two pointers in 32 bits to begin with.
        ExprKind::Convert(value)
            if matches!(&value.kind, ExprKind::Binary(_, pointer, _) if pointer.ty.lane().is_none())
                && ty.lane().is_some_and(|to| to.is_integer() && to.size() <= 4) =>
        {
            return None;
        }
        ExprKind::Convert(value) => match (value.ty.lane(), ty.lane()) {
            (Some(from), Some(to)) => convert(unit, value.take(), from, to),
            _ => return None,
        },
        ExprKind::Math(op, operands) => math(unit, *op, std::mem::take(operands), ty),
        _ => return None,
    })
}

fn low_word(value: Expr) -> Expr {
    value.bitcast(PAIR).lane(0)
}

fn binary(unit: &mut Unit, op: BinaryOp, a: Expr, b: Expr) -> Expr {
    let ty = a.ty;
    let prefix = ty.lane().map_or("u64", Scalar::suffix);
    let less =
        |unit: &mut Unit, a, b| unit.soft(&format!("{prefix}_less"), vec![a, b], TypeId::BOOL);
    let power_of_two = b.as_constant().filter(|bits| prefix == "u64" && bits.is_power_of_two());
    let (name, b) = match (op, power_of_two) {
        (Divide, Some(bits)) => {
            return binary(unit, ShiftRight, a, Expr::constant(ty, bits.ilog2().into()));
        }
        (Remainder, Some(bits)) => return binary(unit, And, a, Expr::constant(ty, bits - 1)),
        (Add, _) => ("u64_add".into(), b),
        (Subtract, _) => ("u64_sub".into(), b),
        (Multiply, _) => ("u64_mul".into(), b),
        (Divide, _) => (format!("{prefix}_div"), b),
        (Remainder, _) => (format!("{prefix}_rem"), b),
        (ShiftLeft, _) => ("u64_shl".into(), low_word(b)),
        (ShiftRight, _) => (format!("{prefix}_shr"), low_word(b)),
        (Less, _) => return less(unit, a, b),
        (Greater, _) => return less(unit, b, a),
        (LessEqual, _) => return not(less(unit, b, a)),
        (GreaterEqual, _) => return not(less(unit, a, b)),
        _ => {
            let words = a.bitcast(PAIR).binary(op, b.bitcast(PAIR));
            return match op {
                Equal => Expr::math(MathOp::All, vec![words]),
                NotEqual => Expr::math(MathOp::Any, vec![words]),
                _ => words.bitcast(ty),
            };
        }
    };
    unit.soft(&name, vec![a, b], ty)
}

fn convert(unit: &mut Unit, value: Expr, from: Scalar, to: Scalar) -> Expr {
    let ty = TypeId::scalar(to);
    match (from, to) {
        (Scalar::F32, _) => unit.soft(&format!("{}_from_f32", to.suffix()), vec![value], ty),
        (_, Scalar::F32) => unit.soft(&format!("{}_to_f32", from.suffix()), vec![value], ty),
        _ if from.size() == to.size() => value.bitcast(ty),
        _ if from.size() == 8 => low_word(value).convert(ty),
        _ if from.is_signed() => unit.soft("i64_from_i32", vec![value.convert(TypeId::I32)], ty),
        _ => construct(PAIR, vec![value.convert(TypeId::U32), Expr::u32(0)]).bitcast(ty),
    }
}

fn math(unit: &mut Unit, op: MathOp, operands: Vec<Expr>, ty: TypeId) -> Expr {
    match op {
        MathOp::LeadingZeros => unit.soft("u64_clz", operands, ty),
        MathOp::PopCount => unit.soft("u64_popcount", operands, ty),
        MathOp::Abs => unit.outline("i64_abs", operands, ty, |unit, value| {
            let negative = binary(unit, Less, value[0].clone(), Expr::zero(ty));
            negative.select(unit.soft("u64_negate", value.clone(), ty), value[0].clone())
        }),
        _ => by_comparison(unit, op, operands, |unit, a, b| binary(unit, Less, a, b)),
    }
}

/// `Min`, `Max` or `Clamp`, for a type that has only an order.
pub fn by_comparison(
    unit: &mut Unit,
    op: MathOp,
    mut operands: Vec<Expr>,
    less: fn(&mut Unit, Expr, Expr) -> Expr,
) -> Expr {
    if op == MathOp::Clamp {
        let high = operands.remove(2);
        let raised = by_comparison(unit, MathOp::Max, operands, less);
        return by_comparison(unit, MathOp::Min, vec![raised, high], less);
    }
    let ty = operands[0].ty;
    let name = format!("{}_{op:?}", ty.lane().map_or("", Scalar::suffix)).to_lowercase();
    unit.outline(&name, operands, ty, |unit, operands| {
        let (a, b) = (operands[0].clone(), operands[1].clone());
        let takes_b = if op == MathOp::Min {
            less(unit, b.clone(), a.clone())
        } else {
            less(unit, a.clone(), b.clone())
        };
        takes_b.select(b, a)
    })
}
