//! When an operation on 64-bit integers can be done on their low words.

use crate::analysis::interval::Interval;
use crate::analysis::ranges::Ranges;
use crate::ir_ext::{is_cheap, is_long, node_count};
use clport_ir::{BinaryOp::*, Scalar::*, *};

/// In expression nodes.
const LONGEST_REPEATED: usize = 8;

pub fn narrow_type(long: TypeId) -> TypeId {
    if long.lane() == Some(I64) { TypeId::I32 } else { TypeId::U32 }
}

/// The 32-bit type that holds every value of a 64-bit `expr`, if there is one.
pub fn holder(ranges: &Ranges, expr: &Expr) -> Option<TypeId> {
    let order = if expr.ty.lane() == Some(I64) { [I32, U32] } else { [U32, I32] };
    order.into_iter().find(|&word| ranges.get(expr).fits(word)).map(TypeId::scalar)
}

/// How a node does without the high words of its 64-bit operands.
#[derive(Clone, Copy)]
pub enum Rule {
    /// The same operation on this type gives the low word of its result, or its whole result if that is
    /// no 64-bit integer.
    As(TypeId),
    /// An unsigned comparison of a `uint` with an `int`, which is the left operand if `true`. A negative
    /// one stands for a number that is larger than any `uint`.
    MixedSigns(bool),
    /// A shift whose count may be 32 or more, which leaves none of the low word.
    FarShift,
}

/// `None` if the node needs all of its operands.
pub fn rule(ranges: &Ranges, expr: &Expr) -> Option<Rule> {
    let own = narrow_type(expr.ty);
    match &expr.kind {
        ExprKind::Unary(..) | ExprKind::Select(..) if is_long(expr.ty) => Some(Rule::As(own)),
        ExprKind::Binary(op, a, b) if is_long(a.ty) => binary(ranges, *op, a, b),
        ExprKind::Math(MathOp::Min | MathOp::Max | MathOp::Clamp, operands) if is_long(expr.ty) => {
            in_order(expr.ty, &operands.iter().map(|it| ranges.get(it)).collect::<Vec<_>>())
        }
        ExprKind::Convert(from) if is_long(from.ty) => match expr.ty.lane() {
            Some(lane) if lane.is_float() => holder(ranges, from)
                .filter(|&ty| ty == TypeId::U32 || from.ty.lane() == Some(I64))
                .map(Rule::As),
            Some(_) => Some(Rule::As(narrow_type(from.ty))),
            None => None,
        },
        _ => None,
    }
}

fn binary(ranges: &Ranges, op: BinaryOp, a: &Expr, b: &Expr) -> Option<Rule> {
    let (x, y, own) = (ranges.get(a), ranges.get(b), narrow_type(a.ty));
    let (is_signed, is_near) = (own == TypeId::I32, y.is_within(0, 31));
    let is_natural_int = x.is_within(0, i32::MAX.into());
    let may_overflow = x.low <= i32::MIN.into() && (y.low..=y.high).contains(&-1);
    // The count is written twice.
    let far = (node_count(b) <= LONGEST_REPEATED).then_some(Rule::FarShift);
    match op {
        Add | Subtract | Multiply | And | Or | Xor => Some(Rule::As(own)),
        ShiftLeft if is_near => Some(Rule::As(own)),
        ShiftLeft => far,
        ShiftRight if is_signed && is_near && x.fits(I32) => Some(Rule::As(own)),
        ShiftRight if is_near => x.fits(U32).then_some(Rule::As(TypeId::U32)),
        ShiftRight => far.filter(|_| x.fits(U32)),
        Divide | Remainder if is_signed && x.fits(I32) && y.fits(I32) && !may_overflow => {
            Some(Rule::As(own))
        }
        // A negative divisor is larger than the dividend in either width.
        Divide | Remainder
            if x.fits(U32) && y.fits(U32) || !is_signed && is_natural_int && y.fits(I32) =>
        {
            Some(Rule::As(TypeId::U32))
        }
        Divide | Remainder => None,
        _ => in_order(a.ty, &[x, y]).or_else(|| {
            let is_int = |it: &Expr| {
                ranges.get(it).fits(I32)
                    && matches!(&it.kind, ExprKind::Convert(from) if is_cheap(from))
            };
            let on_left = is_int(a) && y.fits(U32);
            (!is_signed && (on_left || is_int(b) && x.fits(U32)))
                .then_some(Rule::MixedSigns(on_left))
        }),
    }
}

/// To extend a sign keeps the order of numbers, even as unsigned ones.
fn in_order(long: TypeId, operands: &[Interval]) -> Option<Rule> {
    let all_fit = |word| operands.iter().all(|operand| operand.fits(word));
    if all_fit(I32) {
        return Some(Rule::As(narrow_type(long)));
    }
    all_fit(U32).then_some(Rule::As(TypeId::U32))
}

/// Whether a node is computed from low words, given whether all of its own value is wanted.
pub fn applied(ranges: &Ranges, expr: &Expr, is_wanted_whole: bool) -> Option<Rule> {
    let is_enough = !is_long(expr.ty) || !is_wanted_whole || holder(ranges, expr).is_some();
    rule(ranges, expr).filter(|_| is_enough)
}
