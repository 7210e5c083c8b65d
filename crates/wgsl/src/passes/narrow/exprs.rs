//! Writes each expression anew, with as few 64-bit operations as its rules allow.

use super::rules::{Rule, applied, holder, narrow_type};
use crate::analysis::ranges::{Ranges, Slot};
use crate::ir_ext::{by, is_long, map_operands};
use crate::passes::peephole::simplified;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashSet;

pub struct Narrower<'a> {
    pub module: &'a Module,
    pub ranges: &'a Ranges,
    pub narrow: &'a FxHashSet<Slot>,
    pub function: FunctionId,
}

impl Narrower<'_> {
    pub fn stmt(&self, stmt: &mut Stmt) {
        match &mut stmt.kind {
            StmtKind::Declare(var, Some(value)) => *value = self.kept_in(self.var(*var), value),
            StmtKind::Assign(Expr { kind: ExprKind::Var(var), ty, .. }, value) => {
                *value = self.kept_in(self.var(*var), value);
                *ty = value.ty;
            }
            StmtKind::Return(Some(value)) => {
                *value = self.kept_in(Slot::Result(self.function), value)
            }
            StmtKind::Call { function, arguments, .. } => {
                *arguments = self.arguments(*function, arguments)
            }
            StmtKind::Assign(place, value) => {
                (*place, *value) = (self.as_it_is(place), self.whole(value))
            }
            StmtKind::Switch(selector, cases)
                if is_long(selector.ty) && self.ranges.get(selector).fits(Scalar::U32) =>
            {
                *selector = self.low(selector, TypeId::U32);
                cases
                    .iter_mut()
                    .for_each(|case| case.values.retain(|&value| value <= u32::MAX.into()));
            }
            _ => stmt.exprs_mut(|expr| *expr = self.whole(expr)),
        }
    }

    fn var(&self, var: VarId) -> Slot {
        Slot::Var(self.function, var)
    }

    fn kept_in(&self, slot: Slot, value: &Expr) -> Expr {
        if self.narrow.contains(&slot) {
            self.low(value, narrow_type(value.ty))
        } else {
            self.whole(value)
        }
    }

    fn arguments(&self, callee: FunctionId, arguments: &[Expr]) -> Vec<Expr> {
        let pairs = self.module.functions[callee].params.iter().zip(arguments);
        pairs.map(|(&param, argument)| self.kept_in(Slot::Var(callee, param), argument)).collect()
    }

    /// With the same type and value.
    fn whole(&self, expr: &Expr) -> Expr {
        let new = match applied(self.ranges, expr, true) {
            Some(rule) => self.by_rule(expr, rule),
            None => self.as_it_is(expr),
        };
        match holder(self.ranges, expr) {
            Some(word) if is_long(expr.ty) && new.ty != expr.ty => {
                simplified(new.convert(word)).convert(expr.ty)
            }
            _ => new,
        }
    }

    /// The low word of a 64-bit `expr`, as a `word`.
    fn low(&self, expr: &Expr, word: TypeId) -> Expr {
        let new = match applied(self.ranges, expr, false) {
            Some(rule) => self.by_rule(expr, rule),
            None => self.as_it_is(expr),
        };
        simplified(new.convert(word))
    }

    /// The node's own operation stays, but a narrow slot gives what it holds.
    fn as_it_is(&self, expr: &Expr) -> Expr {
        let held = |slot| if self.narrow.contains(&slot) { narrow_type(expr.ty) } else { expr.ty };
        let new = match &expr.kind {
            ExprKind::Var(var) => Expr::var(*var, held(self.var(*var))),
            ExprKind::Call(callee, arguments) => Expr::new(
                ExprKind::Call(*callee, self.arguments(*callee, arguments)),
                held(Slot::Result(*callee)),
            ),
            ExprKind::Index(base, index) | ExprKind::Offset(base, index) => {
                let index = if is_long(index.ty) {
                    self.low(index, narrow_type(index.ty))
                } else {
                    self.whole(index)
                };
                let mut operands = [self.whole(base), index];
                let mut operands = operands.iter_mut();
                map_operands(expr, expr.ty, &mut |old| {
                    operands.next().map_or_else(|| old.clone(), Expr::take)
                })
            }
            ExprKind::AddressOf(place) => self.as_it_is(place).wrap(expr.ty, ExprKind::AddressOf),
            _ => map_operands(expr, expr.ty, &mut |operand| self.whole(operand)),
        };
        new.at(expr.span)
    }

    fn by_rule(&self, expr: &Expr, rule: Rule) -> Expr {
        let new = match (rule, &expr.kind) {
            (Rule::MixedSigns(on_left), ExprKind::Binary(op, a, b)) => {
                let int = self.low(if on_left { a } else { b }, TypeId::I32);
                let words = self.low(a, TypeId::U32).binary(*op, self.low(b, TypeId::U32));
                match eval::binary(*op, Scalar::U32, on_left.into(), (!on_left).into()) {
                    1 => by(int, Less, 0).binary(LogicalOr, words),
                    _ => by(int, GreaterEqual, 0).binary(LogicalAnd, words),
                }
            }
            (Rule::FarShift, ExprKind::Binary(op, a, b)) => {
                let [value, count] = [a, b].map(|operand| self.low(operand, TypeId::U32));
                let is_near = by(by(count.clone(), And, 32), Equal, 0);
                is_near.select(value.binary(*op, count), Expr::u32(0))
            }
            (Rule::As(word), _) => {
                let operand = &mut |it: &Expr| {
                    if is_long(it.ty) { self.low(it, word) } else { self.whole(it) }
                };
                simplified(map_operands(
                    expr,
                    if is_long(expr.ty) { word } else { expr.ty },
                    operand,
                ))
            }
            _ => self.as_it_is(expr),
        };
        new.at(expr.span)
    }
}
