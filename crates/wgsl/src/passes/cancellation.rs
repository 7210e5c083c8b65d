//! Keeps the error terms of compensated sums, which a driver that reassociates would make zero.
//!
//! ```text
//! next = sum + y; lost = (next - sum) - y;
//!    →   next = opaque(sum + y); lost = opaque(opaque(next - sum) - y);
//! ```

use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::{FxHashMap, FxHashSet};

/// Longer operands are not compared, and older sums are forgotten, to keep this pass linear.
const MAX_OPERAND_NODES: usize = 32;
const MAX_SUMS_PER_VARIABLE: usize = 8;

pub fn run(unit: &mut Unit) {
    unit.guard_floats(|unit, body, _| {
        let mut sums = Sums::default();
        walk_stmts(body, &mut |stmt| sums.learn(stmt));
        if sums.found {
            // Again, for error terms that a loop carries to its next pass.
            walk_stmts(body, &mut |stmt| sums.learn(stmt));
            walk_stmts_mut(body, &mut |stmt| sums.guard(stmt, unit));
        }
        sums.found
    });
}

/// A float addition or subtraction.
fn as_sum(expr: &Expr) -> Option<(BinaryOp, &Expr, &Expr)> {
    match &expr.kind {
        ExprKind::Binary(op @ (Add | Subtract), a, b) if expr.ty.lane()?.is_float() => {
            Some((*op, a, b))
        }
        _ => None,
    }
}

/// The variable that a statement sets, or sets a part of; and the value.
fn definition(stmt: &Stmt) -> Option<(VarId, &Expr)> {
    match &stmt.kind {
        StmtKind::Declare(var, Some(value)) => Some((*var, value)),
        StmtKind::Assign(place, value) => Some((root_var(place)?, value)),
        _ => None,
    }
}

#[derive(Default)]
struct Sums {
    /// The sums that each variable has been given.
    given: FxHashMap<VarId, Vec<Expr>>,
    /// Variables whose value is a plain copy of another's.
    copies: FxHashMap<VarId, Expr>,
    /// Variables whose rounding matters: cancelled sums, and what is added up from error terms.
    delicate: FxHashSet<VarId>,
    error_terms: FxHashSet<VarId>,
    found: bool,
}

impl Sums {
    fn learn(&mut self, stmt: &Stmt) {
        stmt.exprs(|expr| {
            expr.walk(&mut |node| {
                if let Some(sum) = self.cancelled(node) {
                    self.found = true;
                    self.delicate.extend(root_var(sum));
                }
            });
        });
        let Some((var, value)) = definition(stmt) else { return };
        if self.is_error_term(value) {
            self.error_terms.insert(var);
        }
        if as_sum(value).is_some() && node_count(value) <= 2 * MAX_OPERAND_NODES {
            let given = self.given.entry(var).or_default();
            given.insert(0, value.clone());
            given.truncate(MAX_SUMS_PER_VARIABLE);
        } else if root_var(value).is_some() {
            self.copies.insert(var, value.clone());
        }
    }

    fn is_same(&self, a: &Expr, b: &Expr) -> bool {
        let copies =
            |a: &Expr, b| matches!(a.kind, ExprKind::Var(var) if self.copies.get(&var) == Some(b));
        a == b || copies(a, b) || copies(b, a)
    }

    /// The operand of `expr` that is a sum, if the other operand cancels one of that sum's own.
    fn cancelled<'a>(&self, expr: &'a Expr) -> Option<&'a Expr> {
        let (outer, left, right) = as_sum(expr)?;
        let cancels = |sum: &Expr, other: &Expr| {
            let known = root_var(sum).and_then(|var| self.given.get(&var));
            // `x += y; x - y` counts; `x += y; x - x` is no error term.
            sum != other
                && known.into_iter().flatten().chain([sum]).filter_map(as_sum).any(
                    |(inner, a, b)| {
                        (outer == Subtract && self.is_same(a, other))
                            || (outer != inner && self.is_same(b, other))
                    },
                )
        };
        [(left, right), (right, left)]
            .into_iter()
            .find(|(sum, other)| cancels(sum, other))
            .map(|pair| pair.0)
    }

    fn is_error_term(&self, expr: &Expr) -> bool {
        match as_sum(expr) {
            Some((_, a, b)) => {
                self.cancelled(expr).is_some() || self.is_error_term(a) || self.is_error_term(b)
            }
            None => root_var(expr).is_some_and(|var| self.error_terms.contains(&var)),
        }
    }

    fn guard(&self, stmt: &mut Stmt, unit: &mut Unit) {
        let delicate = definition(stmt).is_some_and(|(var, _)| self.delicate.contains(&var));
        let mut changed = false;
        stmt.exprs_mut(|expr| changed |= self.guard_sums(expr, delicate));
        if changed {
            unit.explain(stmt.span, "the driver may reorder float sums, which would erase this error term; `opaque` stops it");
        }
    }

    fn guard_sums(&self, expr: &mut Expr, forced: bool) -> bool {
        let guarded = as_sum(expr).is_some() && (forced || self.is_error_term(expr));
        let mut changed = guarded;
        expr.operands_mut(|operand| changed |= self.guard_sums(operand, guarded));
        if guarded {
            *expr = Expr::math(MathOp::Opaque, vec![expr.take()]);
        }
        changed
    }
}
