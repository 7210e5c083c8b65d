//! An atomic operation on a place that may be declared with another type of its size.

use super::access::Request;
use super::pointees::Target;
use super::rewrite::Rewriter;
use super::storage::Access;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::*;
use clport_source::{Code, Diagnostic};

/// How much of the old value the kernel reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Nothing,
    LowWord,
    Whole,
}

#[derive(Clone, Copy, Debug)]
pub struct Atomic {
    pub op: AtomicOp,
    pub order: Option<MemoryOrder>,
    pub wanted: Wanted,
}

impl Atomic {
    /// A work-item that does not look at the old value has learnt nothing that it could act on.
    pub fn new(op: AtomicOp, mut order: Option<MemoryOrder>, wanted: Wanted) -> Atomic {
        order.iter_mut().for_each(|order| order.acquires &= wanted != Wanted::Nothing);
        Atomic { op, order, wanted }
    }

    pub fn on(
        self,
        unit: &mut Unit,
        place: Expr,
        operands: Vec<Expr>,
        result: Option<VarId>,
    ) -> Stmt {
        let (Atomic { op, order, .. }, pointer) = (self, unit.address_of(place));
        StmtKind::Atomic { op, pointer, operands, result, order }.into()
    }

    /// What it leaves in memory, where it finds `old`.
    pub fn new_value(self, old: Expr, mut operands: Vec<Expr>) -> Expr {
        let Some(last) = operands.pop() else { return old };
        match self.op {
            AtomicOp::Add => old.binary(BinaryOp::Add, last),
            AtomicOp::Subtract => old.binary(BinaryOp::Subtract, last),
            AtomicOp::And => old.binary(BinaryOp::And, last),
            AtomicOp::Or => old.binary(BinaryOp::Or, last),
            AtomicOp::Xor => old.binary(BinaryOp::Xor, last),
            AtomicOp::Min => Expr::math(MathOp::Min, vec![old, last]),
            AtomicOp::Max => Expr::math(MathOp::Max, vec![old, last]),
            AtomicOp::CompareExchange => {
                old.clone().binary(BinaryOp::Equal, operands.remove(0)).select(last, old)
            }
            AtomicOp::Load | AtomicOp::Store | AtomicOp::Exchange => last,
        }
    }

    /// Replaces the value at `place` by `change` of it, and gives the value that it had.
    pub fn update(
        self,
        unit: &mut Unit,
        function: FunctionId,
        mut place: Expr,
        change: impl FnOnce(Expr) -> Expr,
        block: &mut Block,
    ) -> Expr {
        // Each attempt must go to the same place.
        place.walk_mut(&mut |node| {
            if let ExprKind::Index(_, index) = &mut node.kind {
                **index = unit.bind(function, "at", index.take(), block);
            }
        });
        let old = unit.bind(function, "old", place.clone(), block);
        let (var, seen) = unit.variable(function, "seen", place.ty);
        let operands = vec![old.clone(), change(old.clone())];
        let body = vec![
            Atomic { op: AtomicOp::CompareExchange, ..self }.on(unit, place, operands, Some(var)),
            break_if(seen.clone().binary(BinaryOp::Equal, old.clone())),
            assign(old.clone(), seen),
        ];
        block.push(StmtKind::Loop(Box::new(Loop { body, ..Loop::default() })).into());
        old
    }
}

impl Rewriter<'_> {
    pub fn note_atomic(
        &mut self,
        target: Target,
        access: &Access,
        atomic: Atomic,
        request: &Request,
    ) {
        let space = target.global().map_or(Space::Private, |id| self.unit.module.globals[id].space);
        let Some(id) = target.global().filter(|_| matches!(space, Space::Local | Space::Global))
        else {
            let message = format!("this atomic may work on `{}` memory", space.name());
            let error = Diagnostic::error(Code::AddressSpace, message).at(request.span);
            return self.unit.report(error.hint("atomics are for `__global` and `__local` memory"));
        };
        self.acquired.extend(atomic.order.is_some_and(|order| order.acquires).then_some(space));
        if is_long(access.ty) {
            self.wide.note(id, access, atomic, request);
        }
    }
}

pub fn atomic_on(
    unit: &mut Unit,
    function: FunctionId,
    place: Expr,
    atomic: Atomic,
    request: Request,
) -> Block {
    let (stored, Request { ty, mut operands, result, .. }) = (place.ty, request);
    if stored == ty {
        return vec![atomic.on(unit, place, operands, result)];
    }
    let mut block = Vec::new();
    let old = if matches!(atomic.op, AtomicOp::Min | AtomicOp::Max) {
        let operand = unit.bind(function, "operand", operands.remove(0), &mut block);
        let change = |old: Expr| atomic.new_value(old.bitcast(ty), vec![operand]).bitcast(stored);
        atomic.update(unit, function, place, change, &mut block)
    } else {
        let (var, old) = unit.variable(function, "old", stored);
        let operands = operands.into_iter().map(|operand| operand.bitcast(stored)).collect();
        block.push(atomic.on(unit, place, operands, result.map(|_| var)));
        old
    };
    block.extend(result.map(|result| StmtKind::Declare(result, Some(old.bitcast(ty))).into()));
    block
}
