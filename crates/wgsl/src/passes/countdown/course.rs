//! Finds the part of a loop's condition that says how many passes it makes at most.

use crate::ir_ext::*;
use crate::passes::counted::is_steady;
use crate::passes::peephole::simplified;
use crate::unit::Unit;
use crate::usage::{Usage, changes};
use clport_ir::{BinaryOp::*, *};
use std::slice;

/// To count so few passes costs more than it saves.
const FEW_PASSES: i128 = 4;
/// With a step of this size, a bound may well be within one step of wrapping.
const HUGE_STEP: i128 = 1 << 16;

/// A loop that goes on only while `low` is below `high`, where each pass closes the gap by one `amount`.
pub struct Course<'a> {
    /// The comparison of `low` and `high`.
    pub test: &'a Expr,
    low: &'a Expr,
    high: &'a Expr,
    /// The least gap at which a pass is made.
    least_gap: u64,
    amount: &'a Expr,
    /// The rest of the loop's condition.
    pub others: Vec<&'a Expr>,
    /// The counter might wrap past its bound, and so meet the test again.
    pub may_wrap: bool,
    /// It is unsigned, and its step makes that likely.
    pub is_near_wrapping: bool,
}

impl<'a> Course<'a> {
    pub fn of(unit: &Unit, usage: &Usage, parts: &'a Loop) -> Option<Course<'a>> {
        let is_assignment = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Assign(..));
        if parts.repeat_if.is_some()
            || ends_in_jump(&parts.body)
            || !parts.step.iter().all(is_assignment)
        {
            return None;
        }
        let mut tests = Vec::new();
        conjuncts(parts.condition.as_ref()?, &mut tests);
        // An earlier test may be what keeps a later one's index in range.
        let reads = |test: &Expr| test.any(&|node| matches!(node.kind, ExprKind::Index(..)));
        (0..tests.len()).filter(|&at| at == 0 || !reads(tests[at])).find_map(|at| {
            let mut others = tests.clone();
            Course::by(unit, usage, parts, others.remove(at), others)
        })
    }

    fn by(
        unit: &Unit,
        usage: &Usage,
        parts: &'a Loop,
        test: &'a Expr,
        mut others: Vec<&'a Expr>,
    ) -> Option<Course<'a>> {
        let (op, low, high) = match &test.kind {
            ExprKind::Binary(op @ (Less | LessEqual), low, high)
            | ExprKind::Binary(op @ (Greater | GreaterEqual), high, low) => (*op, &**low, &**high),
            _ => return None,
        };
        let (tested, bound, amount) = [(low, high, Add), (high, low, Subtract)]
            .into_iter()
            .find_map(|(tested, bound, way)| {
                Some((tested, bound, only_movement(usage, parts, tested, way)?))
            })?;
        let may_change = |var| {
            usage.get(var).address_taken
                || changes(&parts.body, var)
                || changes(&parts.step, var)
                || any_stmt(&parts.body, &|stmt| stmt.declared() == Some(var))
        };
        let is_written = |id| {
            unit.written.contains(&id)
                || matches!(unit.module.globals[id].space, Space::Local | Space::Private)
        };
        if ![bound, amount].iter().all(|it| is_steady(it, &may_change, &is_written)) {
            return None;
        }
        let size = amount.as_integer().filter(|&size| size > 0);
        let mut least_gap = u64::from(matches!(op, Less | Greater));
        // `stride` has asked for room for a whole step.
        if let Some(size) = size.filter(|_| least_gap == 1).map(|size| size as u64)
            && others.pop_if(|it| **it == by(gap(low, high), GreaterEqual, size)).is_some()
        {
            least_gap = size;
        }
        // Even an `int` may wrap, where the source adds in a wider type.
        let has_room = |size| {
            let (last, scalar) = (bound.as_integer()?, tested.ty.lane()?);
            let reached = if std::ptr::eq(tested, low) { last + size } else { last - size };
            Some((scalar.least()..=scalar.greatest()).contains(&reached))
        };
        let may_wrap =
            !size.is_some_and(|size| size <= least_gap.into() || has_room(size) == Some(true));
        let is_near_wrapping = may_wrap && tested.ty == TypeId::U32 && size >= Some(HUGE_STEP);
        let is_return = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Return(_));
        let may_leave =
            !others.is_empty() || has_loop_jump(&parts.body) || any_stmt(&parts.body, &is_return);
        let has_few = bound.as_integer().zip(size).is_some_and(|(bound, size)| {
            size > 1 && std::ptr::eq(tested, low) && (0..=FEW_PASSES * size).contains(&bound)
        });
        let course =
            Course { test, low, high, least_gap, amount, others, may_wrap, is_near_wrapping };
        // To leave would mean leaving both loops.
        (!(has_few && !is_near_wrapping || may_wrap && may_leave)).then_some(course)
    }

    /// `is_guarded` is whether a browser may add its counter to the loop.
    pub fn pays(&self, is_guarded: bool) -> bool {
        is_guarded || self.least_gap <= 1 && self.amount.as_integer() != Some(1)
    }

    /// If the counter may wrap, this holds only where the test does.
    pub fn passes(&self) -> Expr {
        let (gap, amount) = (gap(self.low, self.high), self.amount.clone().convert(TypeId::U32));
        let passes = match self.amount.as_integer() {
            // Of 2^32 passes, the last would overflow.
            Some(1) if self.least_gap == 0 => {
                by(Expr::math(MathOp::Min, vec![gap, Expr::u32(u32::MAX - 1)]), Add, 1)
            }
            Some(size) if size > 0 && size == self.least_gap.into() => {
                simplified(by(gap, Divide, self.least_gap))
            }
            size => {
                let amount = match size {
                    Some(1..) => simplified(amount),
                    _ => Expr::math(MathOp::Max, vec![simplified(amount), Expr::u32(1)]),
                };
                let beyond = simplified(by(gap, Subtract, self.least_gap));
                by(simplified(beyond.binary(Divide, amount)), Add, 1)
            }
        };
        if self.may_wrap { passes } else { self.test.clone().select(passes, Expr::u32(0)) }
    }
}

fn gap(low: &Expr, high: &Expr) -> Expr {
    high.clone().binary(Subtract, low.clone()).convert(TypeId::U32)
}

fn conjuncts<'a>(condition: &'a Expr, all: &mut Vec<&'a Expr>) {
    match &condition.kind {
        ExprKind::Binary(LogicalAnd, a, b) => [a, b].into_iter().for_each(|it| conjuncts(it, all)),
        _ => all.push(condition),
    }
}

/// Its 32 bits, whether they are taken for signed or not.
fn word(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        _ if ![TypeId::I32, TypeId::U32].contains(&expr.ty) => None,
        ExprKind::Convert(inner) => word(inner),
        _ => Some(expr),
    }
}

/// What `stmt` adds to `counter`, or subtracts, if that is all it does.
pub fn movement(stmt: &Stmt, counter: VarId) -> Option<(BinaryOp, &Expr)> {
    let StmtKind::Assign(place, next) = &stmt.kind else { return None };
    let ExprKind::Binary(way @ (Add | Subtract), now, amount) = &word(next)?.kind else {
        return None;
    };
    (place.kind == ExprKind::Var(counter) && word(now)? == place).then_some((*way, amount))
}

/// The step of the variable `tested`, if each pass moves it just once, and that `way`.
fn only_movement<'a>(
    usage: &Usage,
    parts: &'a Loop,
    tested: &Expr,
    way: BinaryOp,
) -> Option<&'a Expr> {
    let ExprKind::Var(counter) = word(tested)?.kind else { return None };
    let all = parts.body.iter().chain(&parts.step);
    let mut moves = all.filter(|stmt| changes(slice::from_ref(stmt), counter));
    let (stmt, None) = (moves.next()?, moves.next()) else { return None };
    let is_continue = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Continue);
    let may_skip = !changes(&parts.step, counter) && any_stmt(&parts.body, &is_continue);
    let (op, amount) = movement(stmt, counter)?;
    (op == way && !may_skip && !usage.get(counter).address_taken).then_some(amount)
}
