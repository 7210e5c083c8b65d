//! Conversions between numbers, and between numbers and truth values.
//!
//! A comparison has C's type `int`, so it is kept as a conversion from `Bool`, which whatever
//! wants a condition takes off again.

use super::double;
use crate::value::folded;
use clport_ir::{BinaryOp, Expr, ExprKind, Scalar, TypeId, UnaryOp};

/// Converts a scalar or vector lane by lane. A scalar fills every lane of a vector.
pub fn convert_number(value: Expr, to: TypeId) -> Expr {
    let (Some(from), Some(lane)) = (value.ty.lane(), to.lane()) else { return value };
    if value.ty.lanes() != to.lanes() {
        return convert_number(value, TypeId::scalar(lane)).splat(to.lanes());
    }
    if from == lane {
        return value;
    }
    if lane == Scalar::Bool {
        return is_nonzero(value);
    }
    if from == Scalar::F64
        && let Some(single) = double::narrowed(&value, lane)
    {
        return convert_number(single, to);
    }
    match value.kind {
        ExprKind::Convert(inner) if inner.ty.lane().is_some_and(|it| can_skip(it, from, lane)) => {
            convert_number(inner.at(value.span), to)
        }
        _ => folded(value.convert(to)),
    }
}

/// Whether converting from `first` to `last` gives what it would by way of `middle`.
fn can_skip(first: Scalar, middle: Scalar, last: Scalar) -> bool {
    let wraps =
        [first, middle, last].iter().all(|it| it.is_integer()) && last.size() <= middle.size();
    // Out of range, a float gives any integer, and not the same one from every type.
    wraps || holds_all(middle, first) && (!middle.is_float() || first.is_float() || last.is_float())
}

/// Whether every value of `narrow` is one of `wide`.
pub fn holds_all(wide: Scalar, narrow: Scalar) -> bool {
    match (wide.is_float(), narrow.is_float()) {
        (true, true) => wide.size() >= narrow.size(),
        (true, false) => wide.size() > narrow.size(),
        (false, true) => false,
        (false, false) => wide.least() <= narrow.least() && narrow.greatest() <= wide.greatest(),
    }
}

/// C's integer promotion, which vectors do not get.
pub fn promoted(ty: TypeId) -> TypeId {
    match ty.lane() {
        Some(lane) if ty.lanes() == 1 && !lane.is_float() && lane.size() < 4 => TypeId::I32,
        _ => ty,
    }
}

/// C's usual arithmetic conversions.
pub fn common_scalar(a: Scalar, b: Scalar) -> Scalar {
    a.max(b).max(Scalar::I32)
}

/// The `Bool` lanes of `value != 0`, for a number or a pointer.
pub fn is_nonzero(value: Expr) -> Expr {
    if value.ty.lane() == Some(Scalar::Bool) {
        return value;
    }
    let truth = into_truth(value);
    truth.unwrap_or_else(|value| match value.kind {
        ExprKind::Convert(inner) if is_widening(&inner, value.ty) => {
            is_nonzero(inner.at(value.span))
        }
        _ => {
            let zero = Expr::zero(value.ty).at(value.span);
            folded(value.binary(BinaryOp::NotEqual, zero))
        }
    })
}

fn is_widening(inner: &Expr, to: TypeId) -> bool {
    inner.ty.lane().zip(to.lane()).is_some_and(|(from, to)| holds_all(to, from))
}

/// The `Bool` lanes that say where the top bit of an integer scalar or vector is set.
pub fn top_bit(value: Expr) -> Expr {
    let signed = value.ty.with_lane(value.ty.lane().map_or(Scalar::I32, Scalar::signed));
    let lanes = if signed.lanes() > 1 { into_truth(value) } else { Err(value) };
    lanes.unwrap_or_else(|value| {
        folded(convert_number(value, signed).binary(BinaryOp::Less, Expr::zero(signed)))
    })
}

/// OpenCL's form of `Bool` lanes: an `int` of 0 or 1, or lanes of 0 or -1 as wide as `operand`.
pub fn from_truth(truth: Expr, operand: Scalar) -> Expr {
    if truth.ty.lanes() == 1 {
        return folded(truth.convert(TypeId::I32));
    }
    let ty = truth.ty.with_lane(operand.signed());
    folded(folded(truth.convert(ty)).unary(UnaryOp::Negate))
}

/// The `Bool` lanes that [`from_truth`] made `value` from.
pub fn as_truth(value: &Expr) -> Option<&Expr> {
    let converted = match &value.kind {
        ExprKind::Unary(UnaryOp::Negate, lanes) if value.ty.lanes() > 1 => lanes,
        _ if value.ty.lanes() > 1 => return None,
        _ => value,
    };
    match &converted.kind {
        ExprKind::Convert(truth) if truth.ty.lane() == Some(Scalar::Bool) => Some(truth),
        _ => None,
    }
}

/// As [`as_truth`], giving any other value back.
pub fn into_truth(mut value: Expr) -> Result<Expr, Expr> {
    if as_truth(&value).is_none() {
        return Err(value);
    }
    while value.ty.lane() != Some(Scalar::Bool) {
        let mut inner = None;
        value.operands_mut(|operand| inner = Some(operand.take()));
        value = inner.unwrap_or_else(|| Expr::bool(false)).at(value.span);
    }
    Ok(value)
}

/// The opposite of `Bool` lanes.
pub fn not(truth: Expr) -> Expr {
    use BinaryOp::*;
    let Expr { kind, ty, span } = truth;
    let opposite = |op, ordered: bool| match op {
        Equal => Some(NotEqual),
        NotEqual => Some(Equal),
        Less if ordered => Some(GreaterEqual),
        LessEqual if ordered => Some(Greater),
        Greater if ordered => Some(LessEqual),
        GreaterEqual if ordered => Some(Less),
        _ => None,
    };
    match kind {
        ExprKind::Unary(UnaryOp::Not, inner) => inner.at(span),
        ExprKind::Binary(op, a, b)
            if let Some(op) = opposite(op, !a.ty.lane().is_some_and(Scalar::is_float)) =>
        {
            Expr { kind: ExprKind::Binary(op, a, b), ty, span }
        }
        kind => folded(Expr { kind, ty, span }.unary(UnaryOp::Not)),
    }
}
