//! Statements, with their structure turned into jumps.

use super::Compiler;
use super::place::{Place, Purpose};
use crate::code::{Address, Instr, Site};
use clport_ir::{
    AtomicOp, BinaryOp, Block, Case, Expr, ExprKind, Loop, MemoryOrder, Space, Stmt, StmtKind,
    TypeId, VarId,
};

impl Compiler<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        self.scoped(|this| this.statements(block));
    }

    fn statements(&mut self, block: &Block) {
        let outer = self.frame.statement;
        for (index, stmt) in block.iter().enumerate() {
            self.frame.statement = if stmt.span.is_none() { outer } else { stmt.span };
            if let Some(var) = block.get(index + 1).and_then(|next| scattered_vector(stmt, next)) {
                self.scatter(&self.frame.variables[&var].clone());
            }
            if let StmtKind::Declare(var, None) = stmt.kind {
                self.declare_unset(var);
                continue;
            }
            if let Some(var) = stmt.declared() {
                self.introduce(var);
            }
            self.scoped(|this| this.statement(stmt));
        }
        self.frame.statement = outer;
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Declare(var, Some(value)) if self.is_built_in_place(value) => {
                self.build(&self.frame.variables[var].clone(), value);
            }
            StmtKind::Declare(var, Some(value)) => {
                let value = self.evaluate(value);
                self.give(Some(*var), value);
            }
            StmtKind::Assign(place, value) => {
                let value = self.evaluate(value);
                let target = self.place(place, Purpose::Access);
                self.assign(&target, value, place.ty);
            }
            StmtKind::Call { function, arguments, result } => {
                let value = self.call(*function, arguments, stmt.span);
                self.give(*result, value);
            }
            StmtKind::Atomic { op, pointer, operands, result, order } => {
                self.atomic(*op, pointer, operands, *result, *order);
            }
            StmtKind::Barrier(fences) => {
                self.exe.features.global_barrier |= fences.global;
                let site = self.site(stmt.span);
                if self.exe.module.waits.contains(&stmt.span) {
                    self.emit(Instr::Wait(site));
                }
                self.emit(Instr::Barrier(*fences, site));
            }
            StmtKind::Fence(_, None) => self.exe.features.memory_fence = true,
            StmtKind::Fence(fences, Some(order)) => {
                self.note_order(*order);
                self.emit(Instr::Fence(*fences, *order));
            }
            StmtKind::SubGroup { op, operands, result } => {
                let value = self.sub_group(*op, operands, stmt.span);
                self.give(*result, Place::registers(value));
            }
            StmtKind::Printf { format, arguments, result } => {
                self.exe.features.printf = true;
                let arguments = arguments.iter().flat_map(|value| self.lanes(value)).collect();
                let (site, zero) = (self.site(stmt.span), self.constant(0));
                self.emit(Instr::Printf { format: *format, arguments, site });
                self.give(*result, Place::registers(vec![zero]));
            }
            StmtKind::If(condition, yes, no) => self.branch(condition, yes, no),
            StmtKind::Loop(parts) if parts.is_group_copy => self.group_copy(parts),
            StmtKind::Loop(parts) => self.repeat(parts),
            StmtKind::Switch(selector, cases) => self.switch(selector, cases),
            StmtKind::Break => {
                self.frame.breaks.last().copied().into_iter().for_each(|to| self.jump(to))
            }
            StmtKind::Continue => {
                self.frame.continues.last().copied().into_iter().for_each(|to| self.jump(to));
            }
            StmtKind::Return(value) => {
                if let Some(expr) = value {
                    let (value, to) = (self.evaluate(expr), self.signature(self.frame.function));
                    self.assign(&to.result, value, expr.ty);
                }
                self.jump(self.frame.end);
            }
            StmtKind::Declare(_, None) | StmtKind::Comment { .. } => {}
        }
    }

    /// Gives its first value to the variable that a statement declares, if it has one.
    fn give(&mut self, var: Option<VarId>, value: Place) {
        if let Some(var) = var {
            let place = self.frame.variables[&var].clone();
            self.initialize(&place, value, self.current().vars[var].ty);
        }
    }

    fn note_order(&mut self, order: MemoryOrder) {
        let features = &mut self.exe.features;
        features.memory_orders = true;
        features.acquires |= order.acquires;
        features.releases |= order.releases;
    }

    fn atomic(
        &mut self,
        op: AtomicOp,
        target: &Expr,
        operands: &[Expr],
        var: Option<VarId>,
        order: Option<MemoryOrder>,
    ) {
        let (space, ty) = self.types.pointee(target.ty).unwrap_or((Space::Global, TypeId::U32));
        self.exe.features.global_atomics |= space != Space::Local;
        let order = order.map(|order| MemoryOrder {
            acquires: order.acquires && op != AtomicOp::Store,
            releases: order.releases && op != AtomicOp::Load,
            ..order
        });
        order.into_iter().for_each(|order| self.note_order(order));
        let site = self.site(self.frame.statement);
        let at = Address { pointer: self.scalar(target), offset: 0, space, site };
        self.check_alignment(at.pointer, ty, self.frame.statement);
        let values: Vec<_> = operands.iter().map(|operand| self.scalar(operand)).collect();
        let (scalar, result) = (self.scalar_of(ty), var.map(|_| self.temporary()));
        if op == AtomicOp::CompareExchange {
            self.frame.swaps.push(self.exe.code.len());
        }
        let operands = [values.first(), values.last()]
            .map(|it| it.copied().unwrap_or_else(|| self.constant(0)));
        self.emit(Instr::Atomic { op, scalar, at, operands, result, order });
        self.give(var, Place::registers(result.into_iter().collect()));
    }

    fn branch(&mut self, condition: &Expr, yes: &Block, no: &Block) {
        let (otherwise, end) = (self.label(), self.label());
        let start = self.exe.code.len();
        self.jump_unless(condition, otherwise);
        self.mark_guesses_before_extreme(start, yes);
        self.block(yes);
        if !no.is_empty() {
            self.jump(end);
        }
        self.place_label(otherwise);
        self.block(no);
        self.place_label(end);
    }

    fn repeat(&mut self, parts: &Loop) {
        let (top, step, end) = (self.label(), self.label(), self.label());
        self.place_label(top);
        parts.condition.iter().for_each(|condition| self.jump_unless(condition, end));
        self.frame.breaks.push(end);
        self.frame.continues.push(step);
        self.block(&parts.body);
        self.frame.continues.pop();
        self.frame.breaks.pop();
        self.place_label(step);
        self.statements(&parts.step);
        parts.repeat_if.iter().for_each(|condition| self.jump_unless(condition, end));
        self.jump(top);
        self.place_label(end);
    }

    fn group_copy(&mut self, parts: &Loop) {
        let site = self.exe.sites.len() as Site;
        self.exe.sites.push(self.frame.statement);
        self.exe.group_copies.push(site);
        self.start_copy(parts, site);
        self.frame.group_copy = Some(site);
        self.repeat(parts);
        self.frame.group_copy = None;
    }

    fn switch(&mut self, selector: &Expr, cases: &[Case]) {
        let (value, scalar) = (self.scalar(selector), self.scalar_of(selector.ty));
        let (site, end) = (Some(self.site(selector.span)), self.label());
        let starts: Vec<_> = cases.iter().map(|_| self.label()).collect();
        for (case, &target) in cases.iter().zip(&starts) {
            for &bits in &case.values {
                self.scoped(|this| {
                    let condition = this.with_constant(BinaryOp::Equal, scalar, value, bits);
                    this.emit(Instr::Branch { condition, when: true, target, site });
                });
            }
        }
        self.jump(cases.iter().position(|case| case.is_default).map_or(end, |case| starts[case]));
        self.frame.breaks.push(end);
        for (case, start) in cases.iter().zip(starts) {
            self.place_label(start);
            self.block(&case.body);
            self.jump(end);
        }
        self.frame.breaks.pop();
        self.place_label(end);
    }
}

/// The variable whose lanes two statements store, if they came of one `vstore4` or `p->xy = v`.
fn scattered_vector(first: &Stmt, second: &Stmt) -> Option<VarId> {
    let source = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Assign(_, Expr { kind: ExprKind::Index(vector, _), .. }) => match vector.kind {
            ExprKind::Var(var) => Some(var),
            _ => None,
        },
        _ => None,
    };
    source(first).filter(|&var| first.span == second.span && source(second) == Some(var))
}
