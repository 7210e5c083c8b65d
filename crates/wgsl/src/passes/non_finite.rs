//! A driver may take every float for finite. Where it would then rewrite a formula so that it makes or
//! loses an infinity or a NaN, one operand is hidden from it.
//!
//! ```text
//! x - x   →   x - opaque(x)        x * 0   →   x * opaque(0)        a < b ? a : b   →   a < opaque(b) ? a : b
//! ```

use super::constants::Constants;
use crate::ir_ext::{is_float, uniform_bits};
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit) {
    unit.guard_floats(|unit, body, survey| {
        let mut guard = Guard { unit, constants: Constants::default(), changed: false };
        walk_stmts_mut(body, &mut |stmt| {
            stmt.exprs_mut(|expr| expr.walk_mut(&mut |node| guard.expr(node)));
            match &mut stmt.kind {
                StmtKind::Declare(var, Some(value)) if !survey.usage.get(*var).is_mutable() => {
                    guard.constants.define(guard.unit, *var, value)
                }
                StmtKind::If(condition, yes, no) => {
                    guard.choice(condition, yes.iter().chain(&*no).filter_map(value_given))
                }
                _ => {}
            }
        });
        guard.changed
    });
}

struct Guard<'a, 'b> {
    unit: &'a mut Unit<'b>,
    constants: Constants,
    changed: bool,
}

impl Guard<'_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        if !is_float(expr) {
            return;
        }
        match &mut expr.kind {
            ExprKind::Binary(Subtract | Divide, a, b) if a == b => self.hide(b, CANCELS),
            ExprKind::Binary(Add, a, b) if are_opposite(a, b) => self.hide(b, CANCELS),
            ExprKind::Binary(Divide, a, _) if self.has_lane(a, |it| it == 0.0) => {
                self.hide(a, CANCELS)
            }
            ExprKind::Binary(Multiply, a, b) => [a, b].into_iter().for_each(|it| self.factor(it)),
            ExprKind::Math(MathOp::Dot, operands) => {
                operands.iter_mut().for_each(|it| self.factor(it))
            }
            ExprKind::Math(MathOp::Mad | MathOp::Fma, operands) => {
                let [a, b, addend] = &mut operands[..] else { return };
                let cancels = |one: &Expr, x: &Expr| {
                    self.has_lane(one, |it| it.abs() == 1.0)
                        && (x == addend || are_opposite(x, addend))
                };
                if cancels(a, b) || cancels(b, a) {
                    self.hide(addend, CANCELS);
                }
                [a, b].into_iter().for_each(|it| self.factor(it))
            }
            ExprKind::Select(condition, yes, no) => {
                self.choice(condition, [&**yes, no].into_iter())
            }
            _ => {}
        }
    }

    /// A driver may multiply constant factors together first, and NVIDIA's takes the code after an
    /// infinite product for unreachable. So a factor whose square would overflow or vanish is hidden too.
    fn factor(&mut self, factor: &mut Expr) {
        let limit = if factor.ty.lane() == Some(Scalar::F64) { 1e154 } else { 1e19 };
        if self.has_lane(factor, |it| it.abs() > limit || it.abs() < 1.0 / limit) {
            self.hide(factor, EXTREME);
        }
    }

    /// A choice between the operands of its own condition would become the device's `min` or `max`.
    fn choice<'a>(&mut self, condition: &mut Expr, mut values: impl Iterator<Item = &'a Expr>) {
        match &mut condition.kind {
            ExprKind::Unary(UnaryOp::Not, opposite) => self.choice(opposite, values),
            ExprKind::Binary(Less | LessEqual | Greater | GreaterEqual, a, b)
                if is_float(a) && values.any(|it| is_same(it, a) || is_same(it, b)) =>
            {
                // It is too common to spoil the WGSL that is made to be read.
                if self.unit.options.launch.is_none() {
                    return self.unit.assume("no NaN where one of two compared floats is chosen");
                }
                self.hide(if uniform_bits(a).is_some() { a } else { b }, CHOOSES);
            }
            _ => {}
        }
    }

    /// Whether it is a constant with such a lane.
    fn has_lane(&self, expr: &Expr, test: impl Fn(f64) -> bool) -> bool {
        let Some((value, scalar)) = self.constants.value(self.unit, expr).zip(expr.ty.lane())
        else {
            return false;
        };
        eval::lanes(&value).is_some_and(|it| it.iter().any(|&bits| test(scalar.float_value(bits))))
    }

    fn hide(&mut self, expr: &mut Expr, reason: &'static str) {
        let span = expr.span;
        self.unit.explain(span, reason);
        *expr = Expr::math(MathOp::Opaque, vec![expr.take()]).at(span);
        self.changed = true;
    }
}

const CANCELS: &str = "the driver would fold this to a constant, and lose a NaN; `opaque` stops it";
const EXTREME: &str =
    "the driver mishandles a factor that is zero, tiny or huge; `opaque` hides it";
const CHOOSES: &str = "the driver would use `min` or `max`, which drop a NaN; `opaque` stops it";

fn are_opposite(a: &Expr, b: &Expr) -> bool {
    negates(a, b) || negates(b, a)
}

fn negates(a: &Expr, b: &Expr) -> bool {
    matches!(&a.kind, ExprKind::Unary(UnaryOp::Negate, operand) if **operand == *b)
}

/// `if (x > 1.0) x = 1.0f;` has one number in two types.
fn is_same(a: &Expr, b: &Expr) -> bool {
    let number =
        |it: &Expr| Some(it.ty.lane().filter(|_| is_float(it))?.float_value(uniform_bits(it)?));
    a == b || number(a).is_some_and(|it| Some(it) == number(b))
}

fn value_given(stmt: &Stmt) -> Option<&Expr> {
    match &stmt.kind {
        StmtKind::Assign(_, value) | StmtKind::Return(Some(value)) => Some(value),
        _ => None,
    }
}
