//! WGSL's `select` evaluates both arms and takes no struct or array, so any other `?:` becomes an `if`.
//!
//! ```text
//! x = 1 + (i < n ? a[i] : 0);   →   int chosen; if (i < n) chosen = a[i]; else chosen = 0; x = 1 + chosen;
//! ```

use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit) {
    unit.edit_bodies(|unit, function, body| {
        let mut hoister = Hoister { unit, function };
        expand_stmts(body, &mut |stmt, out| hoister.stmt(stmt, out));
    });
}

struct Hoister<'a> {
    unit: &'a mut Unit,
    function: FunctionId,
}

impl Hoister<'_> {
    /// Whether evaluating it for nothing may cost time, or read past the end of an array.
    fn is_guarded(&self, arm: &Expr) -> bool {
        arm.any(&|node| match &node.kind {
            ExprKind::Call(function, _) => !self.unit.natives.contains(function),
            ExprKind::Index(_, index) => index.as_constant().is_none(),
            _ => false,
        })
    }

    fn needs_branch(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Select(condition, yes, no) if condition.ty == TypeId::BOOL
            && (expr.ty.lane().is_none() || self.is_guarded(yes) || self.is_guarded(no)))
    }

    fn holds_branch(&self, expr: &Expr) -> bool {
        expr.any(&|node| self.needs_branch(node))
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        let span = stmt.span;
        match &mut stmt.kind {
            StmtKind::Loop(parts) => {
                if let Some(condition) =
                    parts.condition.take_if(|condition| self.holds_branch(condition))
                {
                    let mut test = Vec::new();
                    self.stmt(break_if(not(condition)), &mut test);
                    parts.body.splice(..0, test);
                }
                if let Some(condition) = &mut parts.repeat_if {
                    self.hoist(condition, &mut parts.step);
                }
            }
            StmtKind::Declare(var, Some(value)) if self.needs_branch(value) => {
                out.push(StmtKind::Declare(*var, None).at(span));
                return self.stmt(assign(Expr::var(*var, value.ty).at(span), value.take()), out);
            }
            StmtKind::Assign(place, value) if is_cheap(place) && self.needs_branch(value) => {
                return self.branch(
                    value,
                    &|arm| StmtKind::Assign(place.clone(), arm).at(span),
                    out,
                );
            }
            StmtKind::Return(Some(value)) if self.needs_branch(value) => {
                return self.branch(value, &|arm| StmtKind::Return(Some(arm)).at(span), out);
            }
            _ => stmt.exprs_mut(|expr| self.hoist(expr, out)),
        }
        out.push(stmt);
    }

    /// An `if` that hands the chosen arm of `select` to `finish`.
    fn branch(&mut self, select: &mut Expr, finish: &dyn Fn(Expr) -> Stmt, out: &mut Block) {
        let ExprKind::Select(condition, yes, no) = &mut select.kind else { return };
        self.hoist(condition, out);
        let [yes, no] = [yes, no].map(|arm| {
            let mut block = Vec::new();
            self.stmt(finish(arm.take()), &mut block);
            block
        });
        self.unit
            .explain(select.span, "`select` would evaluate both arms, so this `?:` is an `if`");
        out.push(StmtKind::If(condition.take(), yes, no).at(select.span));
    }

    fn hoist(&mut self, expr: &mut Expr, out: &mut Block) {
        if let ExprKind::Binary(op @ (LogicalAnd | LogicalOr), left, right) = &mut expr.kind
            && self.holds_branch(right)
        {
            self.hoist(left, out);
            let truth = self.unit.bind(self.function, "holds", left.take(), out);
            let mut undecided = Vec::new();
            self.stmt(assign(truth.clone(), right.take()), &mut undecided);
            out.push(when(
                if *op == LogicalAnd { truth.clone() } else { not(truth.clone()) },
                undecided,
            ));
            *expr = truth;
        } else if self.needs_branch(expr) {
            let (var, chosen) = self.unit.variable(self.function, "chosen", expr.ty);
            let span = expr.span;
            self.stmt(StmtKind::Declare(var, Some(expr.take())).at(span), out);
            *expr = chosen.at(span);
        } else {
            expr.operands_mut(|operand| self.hoist(operand, out));
        }
    }
}
