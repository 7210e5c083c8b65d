//! Gives the guards their WGSL. Each rests on a number in the uniform block, which the driver cannot know.
//!
//! ```text
//! opaque(x)       →   as_float(as_uint(x) + params.zero)
//! distinct(x)     →   as_float(as_uint(x) + params.zero * params.zero)
//! opaque(a * b)   →   fma(a, b, -0)        where the driver keeps `fma` whole, and -0 is as unknown
//! ```
//! Both only add, so that no mix of them cancels, and they add different things, so that neither gives
//! a value that the other gave.

use crate::ir_ext::{by, is_cheap, is_float, returning};
use crate::unit::Unit;
use crate::{Target, Value};
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit, target: &Target) {
    let keeps_fma = target.fused_fma && !target.splits_fma;
    unit.edit_bodies(|unit, _, body| {
        if keeps_fma {
            walk_exprs_mut(body, &mut spare_addend);
        }
        walk_exprs_mut(body, &mut |expr| {
            let ExprKind::Math(op @ (MathOp::Opaque | MathOp::Distinct), operands) = &mut expr.kind
            else {
                return;
            };
            let (op, value) = (*op, operands.remove(0));
            let value = match op {
                MathOp::Distinct => distinct(unit, value),
                _ if keeps_fma => as_fma(unit, value).unwrap_or_else(|value| opaque(unit, value)),
                _ => opaque(unit, value),
            };
            *expr = value.at(expr.span);
        })
    });
}

/// `opaque(a * b + distinct(c))` will be one `fma`, out of which no factor can be taken.
fn spare_addend(expr: &mut Expr) {
    if let ExprKind::Math(MathOp::Opaque, hidden) = &mut expr.kind
        && let ExprKind::Binary(Add | Subtract, a, b) = &mut hidden[0].kind
        && [&a, &b].iter().any(|term| matches!(term.kind, ExprKind::Binary(Multiply, ..)))
    {
        for term in [a, b] {
            if let ExprKind::Math(MathOp::Distinct, addend) = &mut term.kind {
                **term = addend.remove(0);
            }
        }
    }
}

/// `value`, of which the driver then knows nothing.
pub fn opaque(unit: &mut Unit, value: Expr) -> Expr {
    // On an integer, an addition could be merged with the arithmetic around it.
    let op = if is_float(&value) { Add } else { Xor };
    let comment = "Gives x, in a way that the driver cannot see through, and so cannot rearrange.";
    disguise(unit, value, ("opaque", comment), |bits, zero| bits.binary(op, zero))
}

pub fn distinct(unit: &mut Unit, value: Expr) -> Expr {
    let comment = "Gives x, in a way that keeps the driver from taking it for the same number.";
    let add_square = |bits: Expr, zero: Expr| bits.binary(Add, zero.clone().binary(Multiply, zero));
    disguise(unit, value, ("distinct", comment), add_square)
}

/// A call to a helper that gives `mix` of the value's bits and the unknown zero.
fn disguise(
    unit: &mut Unit,
    value: Expr,
    (name, comment): (&str, &str),
    mix: impl Fn(Expr, Expr) -> Expr,
) -> Expr {
    let (ty, unsigned) = (value.ty, value.ty.lane().unwrap_or(Scalar::F32).unsigned());
    let name = match ty == TypeId::F32 {
        true => name.into(),
        false => format!("{name}_{}", unit.module.types.name(ty)),
    };
    let function = unit.helper(&name, &[("x", ty)], ty, |unit, id, mut params| {
        unit.module.functions[id].comment = vec![comment.into()];
        let bits = params.remove(0).bitcast(ty.with_lane(unsigned));
        returning(mix(bits, zero(unit, unsigned).splat(ty.lanes())).bitcast(ty))
    });
    unit.call(function, vec![value])
}

fn zero(unit: &mut Unit, unsigned: Scalar) -> Expr {
    unit.value("zero", TypeId::U32, Value::Zero).convert(TypeId::scalar(unsigned))
}

/// The same rounding as one `fma`, which costs the device no more. Gives `value` back if there is none.
fn as_fma(unit: &mut Unit, mut value: Expr) -> Result<Expr, Expr> {
    let (ty, scalar) = (value.ty, value.ty.lane().unwrap_or(Scalar::F32));
    let unknown = |unit: &mut Unit, number: f64| {
        let bits = by(zero(unit, scalar.unsigned()), Xor, scalar.bits_of(number));
        bits.bitcast(TypeId::scalar(scalar)).splat(ty.lanes())
    };
    let operands = match &mut value.kind {
        ExprKind::Binary(Multiply, a, b) => vec![a.take(), b.take(), unknown(unit, -0.0)],
        ExprKind::Binary(op @ (Add | Subtract), a, b) => {
            let (a, b) =
                (a.take(), if *op == Add { b.take() } else { b.take().unary(UnaryOp::Negate) });
            match (factors(a), factors(b)) {
                (Ok([x, y]), Ok([z, w])) => {
                    vec![x, y, Expr::math(MathOp::Fma, vec![z, w, unknown(unit, -0.0)])]
                }
                (Ok([x, y]), Err(term)) | (Err(term), Ok([x, y])) => vec![x, y, term],
                (Err(a), Err(b)) => vec![a, unknown(unit, 1.0), b],
            }
        }
        ExprKind::Math(MathOp::Dot, vectors) if vectors.iter().all(is_cheap) => {
            let term = |sum, lane| {
                let [a, b] = [0, 1].map(|at| vectors[at].clone().lane(lane));
                Expr::math(MathOp::Fma, vec![a, b, sum])
            };
            return Ok((0..vectors[0].ty.lanes()).fold(unknown(unit, -0.0), term));
        }
        ExprKind::Math(MathOp::Mad | MathOp::Fma, _) => return Ok(value),
        _ => return Err(value),
    };
    Ok(Expr::math(MathOp::Fma, operands))
}

fn factors(mut term: Expr) -> Result<[Expr; 2], Expr> {
    match &mut term.kind {
        ExprKind::Binary(Multiply, a, b) => Ok([a.take(), b.take()]),
        ExprKind::Unary(UnaryOp::Negate, inner) => match factors(inner.take()) {
            Ok([a, b]) => Ok([a.unary(UnaryOp::Negate), b]),
            Err(inner) => Err(inner.unary(UnaryOp::Negate)),
        },
        _ => Err(term),
    }
}
