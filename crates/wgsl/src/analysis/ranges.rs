//! The interval of each integer expression in a kernel. It holds for any arguments and any data.
//!
//! A variable may have any value that is given to it anywhere. A condition, an assignment or an access
//! narrows that for the code which it leads to.

use super::here::Here;
use super::interval::Interval;
use super::launches::Launches;
use super::{Site, is_built_in};
use crate::ir_ext::{any_stmt, ends_in_jump, has_loop_jump};
use crate::passes::counted::Counted;
use crate::survey::Survey;
use crate::usage::Usage;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

/// What has not settled by then may have any value.
const MOST_SWEEPS: usize = 12;

/// Where a value is kept from one statement to another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Var(FunctionId, VarId),
    Result(FunctionId),
}

pub struct Ranges(FxHashMap<Site, Interval>);

impl Ranges {
    /// `functions` has callees first, and so the entry point last. The launch has not been lowered.
    pub fn of(module: &Module, functions: &[(FunctionId, Survey)], launches: &Launches) -> Ranges {
        let entry = functions[functions.len() - 1].0;
        let mut sweep = Sweep {
            module,
            entry,
            launches,
            function: entry,
            usage: &Usage::default(),
            known: Some(FxHashMap::default()),
            given: FxHashMap::default(),
            is_growing: true,
            here: Here::default(),
            found: FxHashMap::default(),
        };
        let has_settled = (0..MOST_SWEEPS).any(|_| {
            sweep.run(functions);
            !sweep.widen()
        });
        if !has_settled {
            sweep.known = None;
        }
        // Widening went too far: what is given under its intervals is a closer bound.
        sweep.is_growing = false;
        for _ in 0..2 {
            sweep.run(functions);
            sweep.known = Some(std::mem::take(&mut sweep.given));
        }
        sweep.run(functions);
        Ranges(sweep.found)
    }

    /// `expr` is a node of the IR as it was analysed.
    pub fn get(&self, expr: &Expr) -> Interval {
        let any = || Interval::of_type(integer(expr).unwrap_or(Scalar::I64));
        self.0.get(&Site::of(expr)).copied().unwrap_or_else(any)
    }
}

fn integer(expr: &Expr) -> Option<Scalar> {
    expr.ty.lane().filter(|lane| !lane.is_float() && expr.ty.lanes() == 1)
}

struct Sweep<'a> {
    module: &'a Module,
    entry: FunctionId,
    launches: &'a Launches,
    function: FunctionId,
    usage: &'a Usage,
    /// From earlier sweeps; `None` for any value.
    known: Option<FxHashMap<Slot, Interval>>,
    /// In this sweep.
    given: FxHashMap<Slot, Interval>,
    is_growing: bool,
    here: Here,
    found: FxHashMap<Site, Interval>,
}

impl<'a> Sweep<'a> {
    fn run(&mut self, functions: &'a [(FunctionId, Survey)]) {
        self.given.clear();
        for (id, survey) in functions.iter().rev() {
            let function = &self.module.functions[*id];
            (self.function, self.usage, self.here) = (*id, &survey.usage, Here::default());
            for &param in &function.params {
                let slot = Slot::Var(*id, param);
                if *id == self.entry || is_built_in(function) {
                    self.give(slot, Interval::of_type(Scalar::I64));
                }
                // Its callers have all been seen.
                self.here.learn(param, self.given.get(&slot).copied().unwrap_or(Interval::EMPTY));
            }
            self.block(&function.body);
        }
    }

    /// True if anything grew.
    fn widen(&mut self) -> bool {
        let (known, mut grew) = (self.known.get_or_insert_default(), false);
        for (&slot, &given) in &self.given {
            let old = known.entry(slot).or_insert(Interval::EMPTY);
            let new = old.widen(given);
            grew |= std::mem::replace(old, new) != new;
        }
        grew
    }

    fn give(&mut self, slot: Slot, interval: Interval) {
        let given = self.given.entry(slot).or_insert(Interval::EMPTY);
        *given = given.join(interval);
    }

    fn slot(&self, slot: Slot, scalar: Scalar) -> Interval {
        let Some(known) = &self.known else { return Interval::of_type(scalar) };
        let fresh = self.given.get(&slot).filter(|_| self.is_growing);
        let all =
            known.get(&slot).into_iter().chain(fresh).fold(Interval::EMPTY, |a, b| a.join(*b));
        all.meet(Interval::of_type(scalar))
    }

    fn var(&self, var: VarId, scalar: Scalar) -> Interval {
        match self.here.get(var) {
            _ if self.usage.get(var).address_taken => Interval::of_type(scalar),
            Some(here) => here.meet(Interval::of_type(scalar)),
            None => self.slot(Slot::Var(self.function, var), scalar),
        }
    }

    fn set(&mut self, var: VarId, interval: Interval) {
        self.give(Slot::Var(self.function, var), interval);
        self.here.forget(var);
        self.here.learn(var, interval);
    }

    fn block(&mut self, block: &[Stmt]) {
        let mark = self.here.mark();
        block.iter().for_each(|stmt| self.stmt(stmt));
        self.here.rewind(mark);
    }

    fn under(&mut self, condition: &Expr, holds: bool, walk: impl FnOnce(&mut Self)) {
        let mark = self.here.mark();
        self.suppose(condition, holds);
        walk(self);
        self.here.rewind(mark);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        if let StmtKind::Loop(parts) = &stmt.kind {
            return self.repeat(stmt, parts);
        }
        stmt.exprs(|expr| _ = self.expr(expr));
        stmt.exprs(|expr| self.note_accesses(expr));
        match &stmt.kind {
            StmtKind::Declare(_, None) => {}
            StmtKind::Declare(var, Some(value))
            | StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, value) => {
                self.set(*var, self.interval(value))
            }
            StmtKind::Call { function, arguments, result } => {
                let returned = self.call(*function, arguments);
                result.iter().for_each(|&var| self.set(var, returned));
            }
            StmtKind::Return(Some(value)) => {
                self.give(Slot::Result(self.function), self.interval(value))
            }
            StmtKind::If(condition, yes, no) => {
                // What the condition says of a variable holds only until the variable changes.
                let before = self.here.mark();
                self.suppose(condition, false);
                let otherwise = self.here.set_aside(before);
                self.under(condition, true, |this| this.block(yes));
                self.here.restore(otherwise);
                self.block(no);
                if !ends_in_jump(yes) {
                    self.here.rewind(before);
                }
            }
            _ => {
                stmt.declared()
                    .into_iter()
                    .for_each(|var| self.set(var, Interval::of_type(Scalar::I64)));
                stmt.blocks(|inner| self.block(inner));
            }
        }
    }

    fn repeat(&mut self, stmt: &Stmt, parts: &Loop) {
        walk_stmts(std::slice::from_ref(stmt), &mut |inner| {
            if let StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, _) = inner.kind {
                self.here.forget(var);
            }
        });
        let mark = self.here.mark();
        if let Some(condition) = &parts.condition {
            self.expr(condition);
            self.suppose(condition, true);
            self.bound_by_int(parts);
        }
        // A `continue` reaches the step without what is learnt after it.
        let mut first_jump = None;
        for stmt in &parts.body {
            if first_jump.is_none() && has_loop_jump(std::slice::from_ref(stmt)) {
                first_jump = Some(self.here.mark());
            }
            self.stmt(stmt);
        }
        first_jump.into_iter().for_each(|mark| self.here.rewind(mark));
        parts.step.iter().for_each(|stmt| self.stmt(stmt));
        parts.repeat_if.iter().for_each(|again| _ = self.expr(again));
        self.here.rewind(mark);
    }

    /// In `for (size_t i = …; i < n; i += step)`, a negative `int n` is nearly 2^64. The loop would then
    /// never end, or need 2^30 passes to pass 2^31, so `n` is taken not to be.
    fn bound_by_int(&mut self, parts: &Loop) {
        let Some((counted, ExprKind::Binary(Less | LessEqual, counter, bound))) =
            Counted::of(parts).zip(parts.condition.as_ref().map(|condition| &condition.kind))
        else {
            return;
        };
        let (now, end) = (self.interval(counter), self.interval(bound));
        let Some(amount) =
            counted.amount().filter(|_| counter.kind == ExprKind::Var(counted.counter))
        else {
            return;
        };
        let may_leave = any_stmt(&parts.body, &|stmt| {
            matches!(stmt.kind, StmtKind::Break | StmtKind::Return(_))
        });
        let most = if may_leave { 1 } else { i32::MAX.into() };
        if integer(counter) == Some(Scalar::U64)
            && end.fits(Scalar::I32)
            && now.low >= 0
            && self.expr(amount).is_within(1, most)
        {
            let is_strict =
                matches!(parts.condition, Some(Expr { kind: ExprKind::Binary(Less, ..), .. }));
            let passing = Interval::new(0, end.high - i128::from(is_strict));
            self.here.learn(counted.counter, now.meet(passing));
        }
    }

    fn suppose(&mut self, condition: &Expr, holds: bool) {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, opposite) => self.suppose(opposite, !holds),
            ExprKind::Binary(op @ (LogicalAnd | LogicalOr), a, b)
                if holds == (*op == LogicalAnd) =>
            {
                self.suppose(a, holds);
                self.suppose(b, holds);
            }
            ExprKind::Binary(op @ (Less | LessEqual | Greater | GreaterEqual), a, b) => {
                let (small, large) =
                    if matches!(op, Less | LessEqual) == holds { (a, b) } else { (b, a) };
                self.suppose_order(small, large, i128::from(matches!(op, Less | Greater) == holds));
            }
            _ => {}
        }
    }

    /// `small + gap <= large`.
    fn suppose_order(&mut self, small: &Expr, large: &Expr, gap: i128) {
        let Some(scalar) = integer(small) else { return };
        let (below, above) = (self.interval(small), self.interval(large));
        if !above.is_in_order(scalar) {
            return;
        }
        let least = if scalar.is_signed() { below.low } else { below.low.max(0) };
        self.confine(small, Interval::new(least, above.high - gap));
        self.confine(large, Interval::new(least + gap, above.high));
    }

    fn confine(&mut self, expr: &Expr, interval: Interval) {
        match (&expr.kind, integer(expr)) {
            (ExprKind::Var(var), Some(scalar)) => {
                self.here.learn(*var, self.var(*var, scalar).meet(interval))
            }
            (ExprKind::Convert(from), Some(scalar))
                if integer(from).is_some() && self.interval(from).fits(scalar) =>
            {
                self.confine(from, interval)
            }
            _ => {}
        }
    }

    /// An index that is used stays within its object, or the kernel is at fault.
    fn note_accesses(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::AddressOf(_) => {}
            ExprKind::Select(first, ..) | ExprKind::Binary(LogicalAnd | LogicalOr, first, _) => {
                self.note_accesses(first)
            }
            kind => {
                if let ExprKind::Deref(pointer) = kind
                    && let ExprKind::Offset(_, index) = &pointer.kind
                    && integer(index).is_some_and(|scalar| scalar.size() == 8)
                {
                    let reach = self.launches.largest_object
                        / u64::from(self.module.types.size(expr.ty).max(1));
                    self.confine(index, Interval::new(-i128::from(reach), i128::from(reach) - 1));
                }
                expr.operands(|operand| self.note_accesses(operand));
            }
        }
    }

    /// Of an expression that this sweep has been through.
    fn interval(&self, expr: &Expr) -> Interval {
        self.found.get(&Site::of(expr)).copied().unwrap_or(Interval::of_type(Scalar::I64))
    }

    fn call(&mut self, callee: FunctionId, arguments: &[Expr]) -> Interval {
        let function = &self.module.functions[callee];
        for (&param, argument) in function.params.iter().zip(arguments) {
            self.give(Slot::Var(callee, param), self.interval(argument));
        }
        self.slot(Slot::Result(callee), Scalar::I64)
    }

    fn expr(&mut self, expr: &Expr) -> Interval {
        match &expr.kind {
            ExprKind::Select(condition, yes, no) if condition.ty == TypeId::BOOL => {
                self.expr(condition);
                self.under(condition, true, |this| _ = this.expr(yes));
                self.under(condition, false, |this| _ = this.expr(no));
            }
            ExprKind::Binary(op @ (LogicalAnd | LogicalOr), left, right) => {
                self.expr(left);
                self.under(left, *op == LogicalAnd, |this| _ = this.expr(right));
            }
            _ => expr.operands(|operand| _ = self.expr(operand)),
        }
        let returned = match &expr.kind {
            ExprKind::Call(callee, arguments) => self.call(*callee, arguments),
            _ => Interval::EMPTY,
        };
        let Some(scalar) = integer(expr) else { return Interval::of_type(Scalar::I64) };
        let interval = match &expr.kind {
            ExprKind::Constant(bits) => Interval::of_bits(scalar, *bits),
            ExprKind::Var(var) => self.var(*var, scalar),
            ExprKind::Call(..) => returned.meet(Interval::of_type(scalar)),
            ExprKind::WorkItem(query, dimension) => {
                self.launches.answers(*query, usize::from(*dimension))
            }
            ExprKind::Convert(from) if integer(from).is_some() => self.interval(from),
            ExprKind::Unary(UnaryOp::Negate, value) => self.interval(value).negated(),
            ExprKind::Select(_, yes, no) => self.interval(yes).join(self.interval(no)),
            ExprKind::Binary(op, ..) if op.is_comparison() => Interval::new(0, 1),
            // The distance between two pointers is computed in 32 bits.
            ExprKind::Binary(_, a, _) if a.ty.lane().is_none() => Interval::of_type(Scalar::I32),
            ExprKind::Binary(op, a, b) => {
                Interval::binary(*op, scalar, self.interval(a), self.interval(b))
            }
            ExprKind::Math(op, operands) => Interval::math(
                *op,
                scalar,
                &operands.iter().map(|it| self.interval(it)).collect::<Vec<_>>(),
            ),
            _ => Interval::of_type(scalar),
        };
        self.found.insert(Site::of(expr), interval.wrapped(scalar));
        interval.wrapped(scalar)
    }
}
