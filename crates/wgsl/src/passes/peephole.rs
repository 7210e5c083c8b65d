//! Identities on one node whose operands are already simplified. None of them changes a float's value.

use crate::ir_ext::*;
use clport_ir::{BinaryOp::*, *};

pub fn simplify_node(expr: &mut Expr) {
    eval::fold(expr);
    if let Some(simpler) = rewrite(expr) {
        let span = if expr.span.is_none() { simpler.span } else { expr.span };
        *expr = simpler.at(span);
    }
}

pub fn simplified(mut expr: Expr) -> Expr {
    simplify_node(&mut expr);
    expr
}

fn is_integer(ty: TypeId) -> bool {
    ty.lane().is_some_and(Scalar::is_integer)
}

fn lane_size(ty: TypeId) -> u32 {
    ty.lane().map_or(0, Scalar::size)
}

fn rewrite(expr: &mut Expr) -> Option<Expr> {
    let ty = expr.ty;
    match &mut expr.kind {
        ExprKind::Convert(value) => convert(value, ty),
        ExprKind::Bitcast(value) => bitcast(value, ty),
        ExprKind::Binary(op, left, right) if op.is_comparison() => comparison(*op, left, right),
        ExprKind::Binary(op, left, right) => arithmetic(*op, left, right),
        ExprKind::Unary(UnaryOp::Not, value)
            if ty.lane() == Some(Scalar::Bool) && has_opposite(value) =>
        {
            Some(not(value.take()))
        }
        ExprKind::Index(base, index) => lane(base, usize::try_from(index.as_integer()?).ok()?),
        ExprKind::Swizzle(base, lanes) => match &mut base.kind {
            ExprKind::Swizzle(inner, picks) => {
                let lanes: Option<Vec<u8>> =
                    lanes.iter().map(|&i| picks.get(usize::from(i)).copied()).collect();
                lanes.map(|lanes| simplified(inner.take().swizzle(&lanes)))
            }
            ExprKind::Splat(value) => Some(value.take().splat(ty.lanes())),
            _ => (base.ty == ty && lanes.iter().copied().eq(0..ty.lanes())).then(|| base.take()),
        },
        ExprKind::Deref(pointer) => match &mut pointer.kind {
            ExprKind::AddressOf(place) if place.ty == ty => Some(place.take()),
            _ => None,
        },
        _ => None,
    }
}

fn convert(value: &mut Expr, to: TypeId) -> Option<Expr> {
    let from = value.ty;
    if from == to {
        return Some(value.take());
    }
    if !is_integer(from) || !is_integer(to) || lane_size(to) > lane_size(from) {
        return None;
    }
    let narrowed = |operand: &mut Expr| simplified(operand.take().convert(to));
    match &mut value.kind {
        // The low bits of a conversion are those of its operand, extended.
        ExprKind::Convert(inner) if inner.ty.lane().is_some_and(|lane| !lane.is_float()) => {
            Some(narrowed(inner))
        }
        ExprKind::Binary(op @ (Add | Subtract | Multiply | And | Or | Xor), left, right)
            if left.ty == from && (lane_size(from), lane_size(to)) == (8, 4) =>
        {
            Some(simplified(narrowed(left).binary(*op, narrowed(right))))
        }
        _ => None,
    }
}

fn bitcast(value: &mut Expr, to: TypeId) -> Option<Expr> {
    if value.ty == to {
        return Some(value.take());
    }
    // Three lanes drop the fourth, so a cast through them is not a round trip.
    if let ExprKind::Bitcast(inner) = &mut value.kind
        && value.ty.lanes() != 3
    {
        return Some(simplified(inner.take().bitcast(to)));
    }
    let same_shape = value.ty.lanes() == to.lanes() && lane_size(value.ty) == lane_size(to);
    let is_word = lane_size(to) == 4 && to.lanes() <= 4;
    (same_shape && is_word && is_integer(value.ty) && is_integer(to))
        .then(|| simplified(value.take().convert(to)))
}

/// Undoes C's round trip from a truth to a number and back.
fn comparison(op: BinaryOp, left: &mut Expr, right: &Expr) -> Option<Expr> {
    let (scalar, against) = (left.ty.lane()?, uniform_bits(right)?);
    let lanes = left.ty.lanes();
    let (truth, yes, no) = match &mut left.kind {
        ExprKind::Convert(truth) if truth.ty.lane() == Some(Scalar::Bool) => {
            (truth, scalar.bits_of(1.0), 0)
        }
        ExprKind::Select(truth, yes, no) if truth.ty.lanes() == lanes => {
            (truth, uniform_bits(yes)?, uniform_bits(no)?)
        }
        _ => return None,
    };
    match (eval::binary(op, scalar, yes, against), eval::binary(op, scalar, no, against)) {
        (1, 0) => Some(truth.take()),
        (0, 1) => Some(not(truth.take())),
        _ => None,
    }
}

fn arithmetic(op: BinaryOp, left: &mut Expr, right: &mut Expr) -> Option<Expr> {
    let scalar = left.ty.lane().filter(|scalar| !scalar.is_float())?;
    match (op, uniform_bits(left), uniform_bits(right)) {
        (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | LogicalOr, _, Some(0))
        | (Multiply | Divide | LogicalAnd, _, Some(1))
        | (Multiply | And, Some(0), _) => Some(left.take()),
        (Add | Or | Xor, Some(0), _)
        | (Multiply, Some(1), _)
        | (Multiply | And | LogicalAnd, _, Some(0))
        | (LogicalOr, _, Some(1)) => Some(right.take()),
        (And, _, Some(outer)) => match &mut left.kind {
            ExprKind::Binary(And, value, inner) => {
                uniform_bits(inner).map(|inner| by(value.take(), And, inner & outer))
            }
            _ => (outer == scalar.mask()).then(|| left.take()),
        },
        _ => None,
    }
}

fn lane(vector: &mut Expr, index: usize) -> Option<Expr> {
    let lanes = usize::from(vector.ty.lanes());
    match &mut vector.kind {
        ExprKind::Splat(value) => Some(value.take()),
        ExprKind::Construct(parts) if lanes > 1 && parts.len() == lanes => {
            parts.get_mut(index).map(Expr::take)
        }
        ExprKind::Swizzle(base, picks) => {
            picks.get(index).map(|&pick| simplified(base.take().lane(pick)))
        }
        _ => None,
    }
}
