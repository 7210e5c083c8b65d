//! NVIDIA's driver recognises some integer expressions and then computes them wrongly, most of them only
//! beside a 64-bit division. So a part of each is hidden from it.
//!
//! ```text
//! (long)i << 31   →   opaque((long)i) << 31        n % 2   →   n & opaque(1)
//! ```

use super::floats::spelling::opaque;
use crate::Target;
use crate::ir_ext::{is_float, uniform_bits};
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit, target: &Target) {
    if !target.misfolds_integers || !target.int64 {
        return;
    }
    let mut risks = Risks::default();
    unit.for_each_expr(|expr| risks.note(expr));
    unit.edit_exprs(|unit, expr| {
        if risks.scales {
            hide_widening(unit, expr);
        }
        if risks.is_wide {
            hide_byte_swap(unit, expr, risks.divides);
        }
        if risks.divides {
            hide_idiom(unit, expr);
        }
    });
}

#[derive(Default)]
struct Risks {
    /// It has 64-bit numbers.
    is_wide: bool,
    /// It may multiply a 64-bit integer by a power of two.
    scales: bool,
    /// It has a 64-bit operation that takes the device many instructions.
    divides: bool,
}

impl Risks {
    fn note(&mut self, expr: &Expr) {
        let Some(lane) = expr.ty.lane() else { return };
        self.is_wide |= lane.size() == 8;
        let is_other_constant = |factor: &Expr| {
            uniform_bits(factor).is_some_and(|it| !(it as i64).unsigned_abs().is_power_of_two())
        };
        match &expr.kind {
            ExprKind::Convert(from) => {
                self.divides |= is_long(expr) && is_float(from) || is_float(expr) && is_long(from)
            }
            _ if lane.size() != 8 => {}
            ExprKind::Binary(Divide | Remainder, _, divisor) => {
                let is_shift = uniform_bits(divisor).is_some_and(u64::is_power_of_two);
                self.divides |= !(lane == Scalar::U64 && is_shift);
            }
            ExprKind::Math(MathOp::Sqrt, _) => self.divides = true,
            ExprKind::Binary(ShiftLeft, ..) => self.scales = true,
            ExprKind::Binary(Multiply, a, b) if is_long(expr) => {
                self.scales |=
                    !(is_other_constant(a) || is_other_constant(b) || are_widened_alike(a, b))
            }
            _ => {}
        }
    }
}

/// A widened `int`, times 2^31, gets the wrong sign.
fn hide_widening(unit: &mut Unit, expr: &mut Expr) {
    if matches!(&expr.kind, ExprKind::Convert(from) if from.ty.lane() == Some(Scalar::I32))
        && is_long(expr)
    {
        hide(unit, expr);
    }
}

/// Beside a division, a count that is not known here may turn out to be 8.
fn hide_byte_swap(unit: &mut Unit, expr: &mut Expr, divides: bool) {
    let is = |expr: &Expr, bits| uniform_bits(expr) == Some(bits);
    let moves_a_byte = match &expr.kind {
        ExprKind::Binary(ShiftLeft, _, count) => {
            is(count, 8) || divides && uniform_bits(count).is_none()
        }
        ExprKind::Binary(Multiply, a, b) => !is_float(a) && (is(a, 256) || is(b, 256)) && divides,
        _ => false,
    };
    if moves_a_byte {
        hide(unit, expr);
    }
}

fn hide_idiom(unit: &mut Unit, expr: &mut Expr) {
    let (ty, lane) = (expr.ty, expr.ty.lane());
    let is = |expr: &Expr, bits| uniform_bits(expr) == Some(bits);
    let may_be = |expr: &Expr, bits| uniform_bits(expr).is_none_or(|it| it == bits);
    match &mut expr.kind {
        // The lowest bit of a 64-bit integer.
        ExprKind::Convert(from)
            if is_long(from) && matches!(lane, Some(Scalar::I32 | Scalar::U32)) =>
        {
            hide(unit, expr)
        }
        ExprKind::Binary(op @ Remainder, _, two) if lane == Some(Scalar::U64) && is(two, 2) => {
            (*op, **two) = (And, opaque(unit, Expr::constant(ty, 1)));
        }
        ExprKind::Binary(And, a, b) if is_long(a) && may_be(a, 1) && may_be(b, 1) => {
            hide(unit, if is(a, 1) { a } else { b })
        }
        ExprKind::Binary(ShiftLeft, a, count) if is_long(a) && is(count, 63) => hide(unit, count),
        // A float that becomes a `ulong` and is then cut short. The cut would see through `opaque`.
        ExprKind::Convert(from) if is_float(from) && lane == Some(Scalar::U64) => {
            let zero = opaque(unit, Expr::constant(ty, 0));
            *expr = expr.take().binary(ShiftRight, zero);
        }
        // A difference that stops at zero; and `(x > 0) - (x < 0)`, which crashes the driver.
        ExprKind::Binary(Subtract, a, b) if lane == Some(Scalar::U64) || is_truth(b) => {
            hide(unit, if uniform_bits(b).is_none() { b } else { a })
        }
        // A comparison with a product that wraps.
        ExprKind::Binary(Less | LessEqual | Greater | GreaterEqual, a, b)
            if a.ty.lane() == Some(Scalar::I64) =>
        {
            [a, b].into_iter().filter(|it| uniform_bits(it).is_none()).for_each(|it| hide(unit, it))
        }
        _ => {}
    }
}

fn hide(unit: &mut Unit, expr: &mut Expr) {
    let span = expr.span;
    *expr = opaque(unit, expr.take()).at(span);
}

fn is_long(expr: &Expr) -> bool {
    matches!(expr.ty.lane(), Some(Scalar::I64 | Scalar::U64))
}

/// Then either neither has a sign, or neither can be 2^31.
fn are_widened_alike(a: &Expr, b: &Expr) -> bool {
    let (ExprKind::Convert(a), ExprKind::Convert(b)) = (&a.kind, &b.kind) else { return false };
    a.ty == b.ty && matches!(a.ty.lane(), Some(Scalar::I32 | Scalar::U32))
}

/// A truth value as a number.
fn is_truth(expr: &Expr) -> bool {
    !is_float(expr)
        && matches!(&expr.kind, ExprKind::Convert(from) if from.ty.lane() == Some(Scalar::Bool))
}
