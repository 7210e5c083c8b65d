//! Every scalar becomes one of WGSL's. A narrow integer is a word that is kept in its range, a `half`
//! is its bits, and an emulated 64-bit value is a pair of words.
//!
//! ```text
//! uchar u = a + b;   →   uint u = (uint)(a + b) & 0xff;
//! ```

use super::PAIR;
use super::retype::TypeMap;
use crate::Target;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

const ULONG: TypeId = TypeId::scalar(Scalar::U64);

fn is_narrow(scalar: Scalar) -> bool {
    scalar.size() < 4 && scalar != Scalar::Bool
}

fn machine_type(target: &Target, ty: TypeId) -> TypeId {
    match ty.lane() {
        Some(lane) if is_narrow(lane) => ty.with_lane(Scalar::integer(4, lane.is_signed())),
        Some(lane) if target.emulates(lane) && target.int64 => ULONG,
        Some(lane) if target.emulates(lane) => PAIR,
        _ => ty,
    }
}

pub fn run(unit: &mut Unit, target: &Target) {
    TypeMap::new(|_: &mut Types, ty| machine_type(target, ty))
        .apply(unit, |unit, expr| rewrite(unit, target, expr));
}

fn rewrite(unit: &mut Unit, target: &Target, expr: &mut Expr) -> Option<Expr> {
    let scalar = expr.ty.lane()?;
    let ty = machine_type(target, expr.ty);
    let relabel =
        |operand: &mut Expr| Expr { ty: machine_type(target, operand.ty), ..operand.take() };
    match &mut expr.kind {
        ExprKind::Constant(bits) if ty == PAIR => {
            Some(eval::from_lanes(PAIR, &[*bits & 0xffff_ffff, *bits >> 32]))
        }
        ExprKind::Constant(bits) if is_narrow(scalar) => {
            Some(Expr::constant(ty, scalar.integer_value(*bits) as u64))
        }
        ExprKind::Convert(value) => {
            Some(convert(unit, value.ty.lane()?, relabel(value), scalar, ty))
        }
        ExprKind::Bitcast(value) if is_narrow(scalar) => Some(convert(
            unit,
            as_integer(value.ty.lane()?),
            relabel(value),
            as_integer(scalar),
            ty,
        )),
        ExprKind::Bitcast(value) => Some(bitcast(unit, relabel(value), ty)),
        ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Math(..) if is_narrow(scalar) => {
            expr.operands_mut(|operand| *operand = relabel(operand));
            Some(narrow_operation(Expr { ty, ..expr.take() }, scalar))
        }
        _ => None,
    }
}

/// The integer type that holds the bits of a narrow `scalar`.
fn as_integer(scalar: Scalar) -> Scalar {
    Scalar::integer(scalar.size(), scalar.is_signed())
}

/// Brings a word into the range of `scalar`. Not by `extractBits`: NVIDIA's driver takes its signed
/// result for a small number even when it is negative, and then divides it wrongly as a `u32`.
fn wrap(word: Expr, scalar: Scalar) -> Expr {
    let spare = u64::from(32 - scalar.bits());
    if scalar.is_signed() {
        by(by(word, ShiftLeft, spare), ShiftRight, spare)
    } else {
        by(word, And, scalar.mask())
    }
}

fn convert(unit: &mut Unit, from: Scalar, value: Expr, to: Scalar, ty: TypeId) -> Expr {
    // Only pointers kept in 64 bits are converted this late.
    if value.ty == PAIR && from.size() == 8 {
        return if to.size() == 8 {
            value
        } else {
            convert(unit, Scalar::U32, value.lane(0), to, ty)
        };
    }
    if ty == PAIR && to.size() == 8 {
        let low = value.convert(TypeId::U32);
        return if from.is_signed() {
            sign_extend(unit, low)
        } else {
            construct(PAIR, vec![low, Expr::u32(0)])
        };
    }
    let fits = !from.is_float() && to.least() <= from.least() && from.greatest() <= to.greatest();
    if !is_narrow(to) || fits {
        return value.convert(ty);
    }
    let whole = if from.is_float() { value.convert(ty.with_lane(Scalar::I32)) } else { value };
    wrap(whole.convert(ty), to)
}

fn sign_extend(unit: &mut Unit, low: Expr) -> Expr {
    unit.share("sign_extend", vec![low], PAIR, |_, low| {
        let high = by(low[0].clone().convert(TypeId::I32), ShiftRight, 31).convert(TypeId::U32);
        construct(PAIR, vec![low[0].clone(), high])
    })
}

fn bitcast(unit: &mut Unit, value: Expr, ty: TypeId) -> Expr {
    match (value.ty.lanes(), ty.lanes()) {
        (1, 2) => unit.outline("words_of", vec![value.bitcast(ULONG)], PAIR, |_, whole| {
            let word = |shift| by(whole[0].clone(), ShiftRight, shift).convert(TypeId::U32);
            construct(PAIR, vec![word(0), word(32)])
        }),
        (2, 1) => {
            let whole = unit.outline("join_words", vec![value], ULONG, |_, words| {
                let word = |lane| words[0].clone().lane(lane).convert(ULONG);
                word(0).binary(Or, by(word(1), ShiftLeft, 32))
            });
            whole.bitcast(ty)
        }
        _ => value.bitcast(ty),
    }
}

/// `expr` works on words that stand for `scalar`s.
fn narrow_operation(mut expr: Expr, scalar: Scalar) -> Expr {
    match &mut expr.kind {
        ExprKind::Binary(ShiftLeft | ShiftRight, _, count) => {
            **count = by(count.take(), And, (scalar.bits() - 1).into())
        }
        ExprKind::Math(MathOp::LeadingZeros | MathOp::PopCount, operands) => {
            operands[0] = by(operands[0].take(), And, scalar.mask());
        }
        _ => {}
    }
    match expr.kind {
        ExprKind::Math(MathOp::LeadingZeros, _) => by(expr, Subtract, (32 - scalar.bits()).into()),
        ExprKind::Unary(..)
        | ExprKind::Binary(Add | Subtract | Multiply | Divide | ShiftLeft, ..)
        | ExprKind::Math(MathOp::Abs, _) => wrap(expr, scalar),
        _ => expr,
    }
}
