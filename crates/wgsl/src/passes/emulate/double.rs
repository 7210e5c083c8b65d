//! IEEE `double` in software, on its bits.
//!
//! ```text
//! a + b   →   as_double(f64_add(as_ulong(a), as_ulong(b)))
//! ```

use super::is_distrusted;
use crate::Target;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

const DOUBLE: TypeId = TypeId::scalar(Scalar::F64);
const BITS: TypeId = TypeId::scalar(Scalar::U64);
const SIGN: u64 = 1 << 63;

pub fn run(unit: &mut Unit, target: &Target) {
    let emulated = target.emulates(Scalar::F64);
    if emulated {
        unit.edit_exprs(in_fixed_point);
    }
    unit.edit_exprs(|unit, expr| {
        let mut on_doubles = expr.ty == DOUBLE;
        expr.operands(|operand| on_doubles |= operand.ty == DOUBLE);
        let lacking = emulated
            || matches!(expr.kind, ExprKind::Math(op, _) if is_distrusted(target, op, Scalar::F64));
        if on_doubles
            && lacking
            && let Some(soft) = lower(unit, expr)
        {
            unit.explain(
                expr.span,
                "this device has no `double`, so it is computed in software, to the same bits",
            );
            *expr = soft.at(expr.span);
        }
    });
}

/// Most of the library's polynomials have a form that takes a fifth of the operations.
fn in_fixed_point(unit: &mut Unit, expr: &mut Expr) {
    if let (ExprKind::Call(id, arguments), true) = (&mut expr.kind, expr.ty == DOUBLE)
        && let Function { name, library: true, .. } = &unit.module.functions[*id]
        && let fixed = format!("fixed_{name}")
        && clport_front::library::defines(&fixed)
    {
        *expr = unit.soft(&fixed, std::mem::take(arguments), DOUBLE);
    }
}

fn lower(unit: &mut Unit, expr: &mut Expr) -> Option<Expr> {
    let ty = expr.ty;
    Some(match &mut expr.kind {
        ExprKind::Unary(_, value) => by(value.take().bitcast(BITS), Xor, SIGN).bitcast(ty),
        ExprKind::Binary(op, a, b) => binary(unit, *op, a.take(), b.take()),
        ExprKind::Convert(value) => convert(unit, value.take(), ty),
        ExprKind::Math(op, operands) => math(unit, *op, std::mem::take(operands)),
        _ => return None,
    })
}

fn binary(unit: &mut Unit, op: BinaryOp, a: Expr, b: Expr) -> Expr {
    let (name, operands) = match op {
        Add => ("f64_add", [a, b]),
        Subtract => ("f64_sub", [a, b]),
        Multiply => ("f64_mul", [a, b]),
        Divide => ("f64_div", [a, b]),
        NotEqual => return not(binary(unit, Equal, a, b)),
        Less => ("f64_less", [a, b]),
        Greater => ("f64_less", [b, a]),
        LessEqual => ("f64_less_equal", [a, b]),
        GreaterEqual => ("f64_less_equal", [b, a]),
        _ => ("f64_equal", [a, b]),
    };
    unit.soft(name, operands.into(), if op.is_comparison() { TypeId::BOOL } else { DOUBLE })
}

fn convert(unit: &mut Unit, value: Expr, to: TypeId) -> Expr {
    let through = match (value.ty.lane(), to.lane()) {
        _ if value.ty == to => return value,
        (Some(Scalar::F64), Some(other @ (Scalar::F32 | Scalar::U64))) => other,
        (Some(Scalar::F64), _) => Scalar::I64,
        (Some(other), _) if other.size() >= 4 => other,
        _ => Scalar::I32,
    };
    let (suffix, through) = (through.suffix(), TypeId::scalar(through));
    if to == DOUBLE {
        unit.soft(&format!("f64_from_{suffix}"), vec![value.convert(through)], to)
    } else {
        unit.soft(&format!("f64_to_{suffix}"), vec![value], through).convert(to)
    }
}

fn math(unit: &mut Unit, op: MathOp, mut operands: Vec<Expr>) -> Expr {
    let name = match op {
        MathOp::Abs => return by(operands.remove(0).bitcast(BITS), And, !SIGN).bitcast(DOUBLE),
        MathOp::Min | MathOp::Max | MathOp::Clamp => {
            return super::long::by_comparison(unit, op, operands, |unit, a, b| {
                binary(unit, Less, a, b)
            });
        }
        MathOp::Mad => {
            let (addend, product) = (operands.remove(2), unit.soft("f64_mul", operands, DOUBLE));
            return binary(unit, Add, product, addend);
        }
        MathOp::Floor => "f64_floor",
        MathOp::Ceil => "f64_ceil",
        MathOp::Trunc => "f64_trunc",
        MathOp::Rint => "f64_rint",
        MathOp::Sqrt => "f64_sqrt",
        MathOp::Fma => "f64_fma",
        _ => &format!("f64_{op:?}"),
    };
    unit.soft(name, operands, DOUBLE)
}
