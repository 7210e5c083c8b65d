//! The last steps to WGSL's own rules, after which nothing may be folded again.
//!
//! ```text
//! a << n   →   a << (u32(n) & 31)        x != y   →   !(x == y)        INFINITY   →   f32_from_bits(…)
//! ```

use super::bounds::Bounds;
use super::constants::Constants;
use super::peephole::simplified;
use crate::ir_ext::*;
use crate::survey::Survey;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit) {
    unit.edit_bodies(legalize_body);
}

fn legalize_body(unit: &mut Unit, id: FunctionId, body: &mut Block) {
    let survey = Survey::of(body);
    let (constants, mut bounds) = (Constants::of(unit, body, &survey.usage), Bounds::default());
    walk_stmts(body, &mut |stmt| {
        if let StmtKind::Declare(var, Some(value)) = &stmt.kind
            && !survey.usage.get(*var).is_mutable()
        {
            bounds.define(*var, value);
        }
    });
    walk_exprs_mut(body, &mut |expr| legalize(unit, &constants, &bounds, expr));
    expand_stmts(body, &mut |stmt, out| pin_exchange_operands(unit, id, stmt, out));
    let result = unit.module.functions[id].result;
    if result != TypeId::VOID && !ends_in_jump(body) {
        body.extend(returning(Expr::zero(result)));
    }
}

/// WGSL has no literal for a NaN or an infinity, and may flush a subnormal one.
pub fn lacks_literal(scalar: Scalar, bits: u64) -> bool {
    let value = scalar.float_value(bits);
    scalar.is_float()
        && (!value.is_finite()
            || value.is_subnormal()
            || (value as f32).is_subnormal() && scalar == Scalar::F32)
}

fn legalize(unit: &mut Unit, constants: &Constants, bounds: &Bounds, expr: &mut Expr) {
    let (ty, span) = (expr.ty, expr.span);
    let scalar = ty.lane().unwrap_or(Scalar::U32);
    match &mut expr.kind {
        ExprKind::Constant(bits) if lacks_literal(scalar, *bits) => {
            let bits = Expr::constant(ty.with_lane(scalar.unsigned()), *bits);
            let name = format!("{}_from_bits", scalar.suffix());
            *expr = unit.outline(&name, vec![bits], ty, |_, mut bits| bits.remove(0).bitcast(ty));
        }
        ExprKind::Binary(ShiftLeft | ShiftRight, _, count) => {
            let last = u64::from(scalar.bits() - 1);
            let in_range =
                bounds.greatest(count).is_some_and(|greatest| u64::from(greatest) <= last);
            if in_range && count.ty == TypeId::U32 && count.as_constant().is_some() {
                return;
            }
            // Only the new nodes are simplified: those below are legal already, and must stay so.
            let mut unsigned = simplified(count.take().convert(ty.with_lane(Scalar::U32)));
            // The conversion may have sunk to a named constant, which naga refuses to cut short.
            unsigned.walk_mut(&mut |node| {
                if let ExprKind::Convert(value) = &mut node.kind
                    && value.ty.lane().is_some_and(|lane| lane.is_integer() && lane.size() == 8)
                {
                    constants.resolve(unit, value);
                    eval::fold(node);
                }
            });
            **count = if in_range { unsigned } else { simplified(by(unsigned, And, last)) };
        }
        ExprKind::Binary(op @ (Equal | NotEqual), a, b) if is_float(a) => {
            let equal =
                if a == b { not(is_nan(unit, a.take())) } else { a.take().binary(Equal, b.take()) };
            *expr = match equal.kind {
                _ if *op == Equal => equal,
                ExprKind::Unary(UnaryOp::Not, is_nan) => *is_nan,
                _ => equal.unary(UnaryOp::Not),
            };
        }
        // naga extends by the sign of the new type, not the old.
        ExprKind::Convert(value) if scalar.is_integer() && scalar.size() == 8 => {
            if let Some(from) = value
                .ty
                .lane()
                .filter(|from| from.is_integer() && from.is_signed() != scalar.is_signed())
            {
                **value = value.take().convert(ty.with_lane(Scalar::integer(8, from.is_signed())));
            }
        }
        ExprKind::Binary(op @ Xor, ..) if scalar == Scalar::Bool => *op = NotEqual,
        ExprKind::Unary(UnaryOp::Negate, value) if !scalar.is_signed() && !scalar.is_float() => {
            *expr = Expr::zero(ty).binary(Subtract, value.take());
        }
        ExprKind::Index(base, index) => {
            let len = match unit.module.types[base.ty] {
                Type::Array(_, 0) => u32::MAX,
                Type::Array(_, len) => len,
                _ => base.ty.lanes().into(),
            };
            // Undefined in C, and often in code that never runs; WGSL refuses it even there.
            let value = constants.value(unit, index).and_then(|value| value.as_integer());
            if value.is_none_or(|value| (0..len.into()).contains(&value)) {
                return;
            }
            constants.resolve(unit, index);
            let ty = index.ty;
            **index = unit
                .outline("out_of_range", vec![index.take()], ty, |_, mut index| index.remove(0));
        }
        _ => return,
    }
    expr.span = span;
}

/// On the bits, since a driver may take `x == x` for granted.
fn is_nan(unit: &mut Unit, value: Expr) -> Expr {
    let (ty, scalar) = (value.ty, value.ty.lane().unwrap_or(Scalar::F32));
    unit.outline("is_nan", vec![value], ty.with_lane(Scalar::Bool), |_, mut value| {
        let bits = value.remove(0).bitcast(ty.with_lane(scalar.unsigned()));
        by(by(bits, And, scalar.mask() >> 1), Greater, scalar.bits_of(f64::INFINITY))
    })
}

/// WGSL's compare-exchange may fail for no reason, and is printed in a loop that must not see its
/// operands change.
fn pin_exchange_operands(unit: &mut Unit, function: FunctionId, mut stmt: Stmt, out: &mut Block) {
    if let StmtKind::Atomic { op: AtomicOp::CompareExchange, operands, .. } = &mut stmt.kind {
        for (operand, name) in operands.iter_mut().zip(["expected", "desired"]) {
            if !is_cheap(operand) {
                *operand = unit.bind(function, name, operand.take(), out);
            }
        }
    }
    out.push(stmt);
}
