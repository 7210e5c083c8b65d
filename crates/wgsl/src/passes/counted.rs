//! Recognises loops that count.

use crate::ir_ext::*;
use crate::survey::Form;
use crate::unit::Unit;
use crate::usage::{changes, for_each_mention};
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

/// `for (…; condition; counter = next)`, where nothing else changes the counter.
pub struct Counted<'a> {
    pub counter: VarId,
    condition: &'a Expr,
    next: &'a Expr,
}

impl<'a> Counted<'a> {
    pub fn of(parts: &'a Loop) -> Option<Self> {
        let (Some(condition), [step], None) = (&parts.condition, &parts.step[..], &parts.repeat_if)
        else {
            return None;
        };
        let StmtKind::Assign(Expr { kind: ExprKind::Var(counter), .. }, next) = &step.kind else {
            return None;
        };
        (!changes(&parts.body, *counter)).then_some(Counted { counter: *counter, condition, next })
    }

    /// The counter's value in each pass, then its last; if there are at most `limit` passes.
    pub fn values(
        &self,
        start: &Expr,
        limit: usize,
        fold: &dyn Fn(&mut Expr),
    ) -> Option<Vec<Expr>> {
        let evaluate = |expr: &Expr, value: &Expr| {
            let mut expr = expr.clone();
            expr.walk_mut(&mut |node| match node.kind {
                ExprKind::Var(var) if var == self.counter => *node = value.clone(),
                _ => fold(node),
            });
            expr.as_constant().map(|_| expr)
        };
        let mut values = vec![start.clone()];
        start.as_constant()?;
        while evaluate(self.condition, values.last()?)?.as_constant() == Some(1) {
            if values.len() > limit {
                return None;
            }
            values.push(evaluate(self.next, values.last()?)?);
        }
        Some(values)
    }

    /// As [`Self::values`], for `for (i = x + a; i < x + b; i += c)`, where `x` does not change.
    /// Only a signed `x` can be trusted not to wrap.
    pub fn window(
        &self,
        start: &Expr,
        limit: usize,
        fold: &dyn Fn(&mut Expr),
    ) -> Option<Vec<Expr>> {
        let (ExprKind::Binary(test, tested, bound), ExprKind::Binary(Add | Subtract, stepped, _)) =
            (&self.condition.kind, &self.next.kind)
        else {
            return None;
        };
        let ((origin, first), (end_origin, end)) = (split_constant(start), split_constant(bound));
        if start.ty != TypeId::I32
            || origin != end_origin
            || !test.is_comparison()
            || tested != stepped
            || tested.kind != ExprKind::Var(self.counter)
        {
            return None;
        }
        let condition = (**tested).clone().binary(*test, Expr::i32(end));
        let distances =
            Counted { condition: &condition, ..*self }.values(&Expr::i32(first), limit, fold)?;
        Some(distances.into_iter().map(|distance| origin.clone().binary(Add, distance)).collect())
    }

    /// What is added to the counter in each pass.
    pub fn amount(&self) -> Option<&'a Expr> {
        amount_added(self.counter, self.next)
    }

    /// The counter and the bound of `for (…; i < bound; i++)`, in 32 bits.
    pub fn upward(&self) -> Option<(&'a Expr, &'a Expr)> {
        let ExprKind::Binary(Less, counter, bound) = &self.condition.kind else { return None };
        (self.is_finite() && [TypeId::I32, TypeId::U32].contains(&counter.ty))
            .then_some((counter, bound))
    }

    /// Steps of one toward a strict bound cannot skip it, wherever the bound moves.
    fn is_finite(&self) -> bool {
        let is_counter = |expr: &Expr| expr.kind == ExprKind::Var(self.counter);
        let (ExprKind::Binary(test, tested, bound), ExprKind::Binary(step, stepped, amount)) =
            (&self.condition.kind, &self.next.kind)
        else {
            return false;
        };
        is_counter(tested)
            && is_counter(stepped)
            && amount.as_integer() == Some(1)
            && match (test, step) {
                (Less, Add) | (Greater, Subtract) => true,
                (Greater, ShiftRight) => bound.as_integer() == Some(0),
                _ => false,
            }
    }
}

/// What `next` adds to `var`, if that is all it does.
pub fn amount_added(var: VarId, next: &Expr) -> Option<&Expr> {
    let ExprKind::Binary(Add, a, b) = &unconverted(next).kind else { return None };
    [(a, b), (b, a)]
        .into_iter()
        .find(|it| unconverted(it.0).kind == ExprKind::Var(var))
        .map(|it| &**it.1)
}

/// The value that `counter` has after the statements `before`, if one of the last few gives it that.
pub fn start_of(counter: VarId, before: &[Stmt]) -> Option<&Expr> {
    let sets = |stmt: &&Stmt| {
        stmt.declared() == Some(counter) || changes(std::slice::from_ref(*stmt), counter)
    };
    match &before.iter().rev().take(8).find(sets)?.kind {
        StmtKind::Declare(var, Some(start)) if *var == counter => Some(start),
        StmtKind::Assign(place, start) if place.kind == ExprKind::Var(counter) => Some(start),
        _ => None,
    }
}

/// `for (…; i < n; i++, p += 4) …` as `for (…; i < n; i++) { …; p += 4; }`, where the body has no jump.
pub fn with_one_step(parts: &Loop) -> Option<Loop> {
    let condition = parts.condition.as_ref().filter(|_| parts.step.len() > 1)?;
    let (at, counter) = parts.step.iter().enumerate().find_map(|(at, stmt)| match stmt.kind {
        StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, _) if mentions(condition, var) => {
            Some((at, var))
        }
        _ => None,
    })?;
    let (later, mut is_free) = (&parts.step[at + 1..], true);
    for_each_mention(later, |var| is_free &= var != counter);
    for_each_mention(&parts.step[at..=at], |var| is_free &= !changes(later, var));
    let is_assignment =
        |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Assign(place, _) if root_var(place).is_some());
    (is_free && parts.step.iter().all(is_assignment) && !has_loop_jump(&parts.body)).then(|| Loop {
        body: [&parts.body, &parts.step[..at], later].concat(),
        step: vec![parts.step[at].clone()],
        ..parts.clone()
    })
}

/// Whether `expr` keeps its value, given which variables and globals may not keep theirs.
pub fn is_steady(
    expr: &Expr,
    changes: &dyn Fn(VarId) -> bool,
    is_written: &dyn Fn(GlobalId) -> bool,
) -> bool {
    !expr.any(&|node| match node.kind {
        ExprKind::Var(var) => changes(var),
        ExprKind::Global(id) => is_written(id),
        ExprKind::Deref(_) | ExprKind::Call(..) => true,
        _ => false,
    })
}

/// A copy of a loop's `body` with `value` for the `counter`; and the copy's variables, by their originals.
pub fn one_pass(
    body: &Block,
    vars: &mut Arena<Var>,
    counter: &Expr,
    value: &Expr,
) -> (Block, FxHashMap<VarId, VarId>) {
    let mut body = body.clone();
    let fresh = declare_afresh(&mut body, vars);
    walk_exprs_mut(&mut body, &mut |expr| {
        if expr == counter {
            *expr = value.clone().at(expr.span);
        }
    });
    (body, fresh)
}

pub fn all_loops_end(unit: &Unit) -> bool {
    unit.functions().iter().filter(|(_, survey)| survey.has(Form::Loop)).all(|(id, survey)| {
        let (body, usage) = (&unit.module.functions[*id].body, &survey.usage);
        !any_stmt(body, &|stmt| match &stmt.kind {
            StmtKind::Loop(parts) => !Counted::of(parts).is_some_and(|counted| {
                counted.is_finite() && !usage.get(counted.counter).address_taken
            }),
            _ => false,
        })
    })
}

/// `expr` as something plus a constant.
pub fn split_constant(expr: &Expr) -> (&Expr, i32) {
    match &expr.kind {
        ExprKind::Binary(op @ (Add | Subtract), rest, constant)
            if constant.as_constant().is_some() =>
        {
            let ((origin, inner), outer) =
                (split_constant(rest), constant.as_constant().unwrap_or(0) as i32);
            (origin, if *op == Add { inner.wrapping_add(outer) } else { inner.wrapping_sub(outer) })
        }
        _ => (expr, 0),
    }
}

/// As [`split_constant`]. Every index has 32 bits, so its conversions keep them.
pub fn split_index(index: &Expr) -> (&Expr, i32) {
    let (origin, outer) = split_constant(index);
    match &origin.kind {
        ExprKind::Convert(inner) if [TypeId::I32, TypeId::U32].contains(&inner.ty) => {
            let (origin, distance) = split_index(inner);
            (origin, distance.wrapping_add(outer))
        }
        _ => (origin, outer),
    }
}

fn unconverted(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Convert(inner) => unconverted(inner),
        _ => expr,
    }
}
