//! `double` arithmetic that `float` can do with the same result, as in `float y = x * 0.5;`.

use super::{convert_number, holds_all};
use clport_ir::{BinaryOp, Expr, ExprKind, MathOp, Scalar, TypeId};

/// A `float` that converts to `target` as the double `value` does.
pub fn narrowed(value: &Expr, target: Scalar) -> Option<Expr> {
    if target == Scalar::F32 { rounded(value) } else { exact(value) }
}

/// A `float` expression that equals the double `value`.
fn exact(value: &Expr) -> Option<Expr> {
    use MathOp::{Abs, Ceil, Clamp, Floor, Max, Min, Rint, Trunc};
    let ty = value.ty.with_lane(Scalar::F32);
    let kind = match &value.kind {
        ExprKind::Constant(bits) => {
            let double = f64::from_bits(*bits);
            let single = double as f32;
            // A device may take a subnormal `float` for zero.
            let is_same = f64::from(single) == double && !single.is_subnormal();
            ExprKind::Constant(is_same.then_some(single.to_bits())?.into())
        }
        ExprKind::Convert(inner) if holds_all(Scalar::F32, inner.ty.lane()?) => {
            return Some(convert_number((**inner).clone(), ty));
        }
        ExprKind::Math(op @ (Abs | Min | Max | Clamp | Floor | Ceil | Trunc | Rint), operands) => {
            ExprKind::Math(*op, operands.iter().map(exact).collect::<Option<_>>()?)
        }
        _ => return through_choices(value, exact),
    };
    Some(Expr { kind, ty, span: value.span })
}

/// A `float` expression that equals the double `value` once that is rounded.
fn rounded(value: &Expr) -> Option<Expr> {
    use BinaryOp::{Add, Divide, Multiply, Subtract};
    match &value.kind {
        ExprKind::Constant(bits) => {
            let bits = Scalar::F32.bits_of(f64::from_bits(*bits));
            Some(Expr::constant(TypeId::F32, bits).at(value.span))
        }
        // A GPU's own division is not rounded so well. `builtins::round_correctly` finds this form.
        ExprKind::Binary(Divide, a, b) if !is_power_of_two(b) => {
            let widened = |operand| Some(exact(operand)?.convert(value.ty));
            Some(
                widened(a)?
                    .binary(Divide, widened(b)?)
                    .convert(value.ty.with_lane(Scalar::F32))
                    .at(value.span),
            )
        }
        // A double has over twice the digits of a float, so rounding to it first does no harm.
        ExprKind::Binary(op @ (Add | Subtract | Multiply | Divide), a, b) => {
            Some(exact(a)?.binary(*op, exact(b)?).at(value.span))
        }
        ExprKind::Math(MathOp::Opaque, operands) => {
            Some(Expr::math(MathOp::Opaque, vec![rounded(&operands[0])?]).at(value.span))
        }
        ExprKind::Unary(..) | ExprKind::Select(..) => through_choices(value, rounded),
        _ => exact(value),
    }
}

fn is_power_of_two(double: &Expr) -> bool {
    double.as_constant().is_some_and(|bits| bits.trailing_zeros() >= f64::MANTISSA_DIGITS - 1)
}

/// Narrows the operands of a node that only picks a value or changes its sign.
fn through_choices(value: &Expr, narrow: fn(&Expr) -> Option<Expr>) -> Option<Expr> {
    let narrowed = match &value.kind {
        ExprKind::Unary(op, inner) => narrow(inner)?.unary(*op),
        ExprKind::Select(condition, yes, no) => {
            let (yes, no) = (narrow(yes)?, narrow(no)?);
            (**condition).clone().select(yes, no)
        }
        _ => return None,
    };
    Some(narrowed.at(value.span))
}

/// The comparison of two doubles, made between floats.
pub fn compared_as_floats(op: BinaryOp, left: &Expr, right: &Expr) -> Option<Expr> {
    match (exact(left), exact(right)) {
        (Some(left), Some(right)) => Some(left.binary(op, right)),
        (Some(left), None) => {
            let (op, bound) = nearest_bound(op, right, false)?;
            Some(left.binary(op, bound))
        }
        (None, Some(right)) => {
            let (op, bound) = nearest_bound(op, left, true)?;
            Some(bound.binary(op, right))
        }
        (None, None) => None,
    }
}

/// No float lies between a constant and the float nearest to it, so that one can stand in: the
/// comparison includes it or not, by the side that it is on.
fn nearest_bound(op: BinaryOp, constant: &Expr, is_left: bool) -> Option<(BinaryOp, Expr)> {
    use BinaryOp::{Greater, GreaterEqual, Less, LessEqual};
    let double = f64::from_bits(constant.as_constant()?);
    let single = Some(double as f32).filter(|single| single.is_normal() || *single == 0.0)?;
    let favours_less = (f64::from(single) > double) != is_left;
    let op = match (op, favours_less) {
        (Less | LessEqual, true) => Less,
        (Less | LessEqual, false) => LessEqual,
        (Greater | GreaterEqual, true) => GreaterEqual,
        (Greater | GreaterEqual, false) => Greater,
        _ => return None,
    };
    Some((op, Expr::constant(TypeId::F32, single.to_bits().into()).at(constant.span)))
}
