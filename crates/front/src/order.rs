//! Keeps evaluation from left to right, although side effects are emitted ahead of their expression.
//!
//! In `x + next(&x)` the call becomes a statement, so `x` must be read into a temporary before it.

use crate::context::{Context, Lowered, all};
use crate::value::Value;
use clport_ir::{Block, Expr, ExprKind, Stmt, StmtKind, VarId, walk_stmts};
use clport_syntax::ast;
use rustc_hash::FxHashSet;

/// A value, and how many statements had been emitted when it was lowered.
pub struct Operand {
    pub value: Value,
    position: usize,
}

/// What some statements may change.
#[derive(Default)]
struct Writes {
    vars: FxHashSet<VarId>,
    /// Anything that a pointer can reach.
    memory: bool,
}

impl Context<'_> {
    pub fn operand(&self, value: Value) -> Operand {
        Operand { value, position: self.body.block.len() }
    }

    /// Lowers and loads each expression in turn.
    pub fn operands<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e ast::Expr>,
    ) -> Lowered<Vec<Value>> {
        let operands = all(exprs.into_iter().map(|expr| {
            let value = self.rvalue(expr)?;
            Ok(self.operand(value))
        }))?;
        Ok(self.settle_all(operands))
    }

    /// The operand as it was when lowered, whatever has been emitted since.
    pub fn settle(&mut self, operand: Operand) -> Value {
        if operand.position == self.body.block.len() {
            return operand.value;
        }
        self.settle_all(vec![operand]).swap_remove(0)
    }

    pub fn settle_all(&mut self, mut operands: Vec<Operand>) -> Vec<Value> {
        let mut writes = Writes::default();
        let mut later: Vec<Block> = Vec::new();
        for Operand { value, position } in operands.iter_mut().rev() {
            if *position < self.body.block.len() {
                let since = self.body.block.split_off(*position);
                self.note_writes(&since, &mut writes);
                later.push(since);
            }
            if !later.is_empty() {
                later.push(self.capture(|cx| cx.preserve(value, &writes)).0);
            }
        }
        self.body.block.extend(later.into_iter().rev().flatten());
        operands.into_iter().map(|operand| operand.value).collect()
    }

    fn preserve(&mut self, value: &mut Value, writes: &Writes) {
        let mut keep = |expr: &mut Expr| {
            if self.is_changed(expr, writes) {
                *expr = self.spill(expr.take(), "before");
            }
        };
        match value.object {
            Some(_) => place_operands_mut(&mut value.expr, &mut keep),
            None => keep(&mut value.expr),
        }
    }

    /// Whether a store to `place` may change `value`.
    pub fn store_changes(&self, place: &Expr, value: &Expr) -> bool {
        let mut writes = Writes::default();
        self.note_store(place, &mut writes);
        self.is_changed(value, &writes)
    }

    fn note_writes(&self, block: &[Stmt], writes: &mut Writes) {
        walk_stmts(block, &mut |stmt| match &stmt.kind {
            StmtKind::Assign(place, _) => self.note_store(place, writes),
            StmtKind::Call { function, .. } => {
                writes.memory |= !self.module.functions[*function].pure
            }
            StmtKind::Atomic { .. } | StmtKind::Barrier(_) | StmtKind::Fence(..) => {
                writes.memory = true
            }
            StmtKind::SubGroup { op: clport_ir::SubGroupOp::Barrier(fences), .. } => {
                writes.memory |= fences.local || fences.global
            }
            _ => {}
        });
    }

    fn note_store(&self, place: &Expr, writes: &mut Writes) {
        match &place.root().kind {
            ExprKind::Swizzle(vector, _) => self.note_store(vector, writes),
            ExprKind::Var(var) => {
                writes.vars.insert(*var);
                writes.memory |= self.body.address_taken.contains(var);
            }
            _ => writes.memory = true,
        }
    }

    fn is_changed(&self, value: &Expr, writes: &Writes) -> bool {
        let mut changed = match &value.kind {
            ExprKind::Var(var) => {
                writes.vars.contains(var) || writes.memory && self.body.address_taken.contains(var)
            }
            ExprKind::Global(_) | ExprKind::Deref(_) => writes.memory,
            ExprKind::Call(_, arguments) => {
                writes.memory && arguments.iter().any(|argument| argument.ty.lane().is_none())
            }
            ExprKind::AddressOf(place) => return self.moves(place, writes),
            _ => false,
        };
        value.operands(|operand| changed = changed || self.is_changed(operand, writes));
        changed
    }

    /// Whether `place` may come to name other memory.
    fn moves(&self, place: &Expr, writes: &Writes) -> bool {
        match &place.kind {
            ExprKind::Field(base, _) => self.moves(base, writes),
            ExprKind::Index(base, index) => {
                self.moves(base, writes) || self.is_changed(index, writes)
            }
            ExprKind::Deref(pointer) => self.is_changed(pointer, writes),
            _ => false,
        }
    }
}

/// Visits the values that decide which memory `place` names.
pub fn place_operands_mut(place: &mut Expr, visit: &mut dyn FnMut(&mut Expr)) {
    match &mut place.kind {
        ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => place_operands_mut(base, visit),
        ExprKind::Index(base, index) => {
            place_operands_mut(base, visit);
            visit(index);
        }
        ExprKind::Deref(pointer) => pointer_operands_mut(pointer, visit),
        _ => {}
    }
}

/// Looks through offsets, so that an index is kept in a temporary rather than a pointer.
fn pointer_operands_mut(pointer: &mut Expr, visit: &mut dyn FnMut(&mut Expr)) {
    match &mut pointer.kind {
        ExprKind::Offset(base, count) => {
            pointer_operands_mut(base, visit);
            visit(count);
        }
        ExprKind::AddressOf(place) => place_operands_mut(place, visit),
        _ => visit(pointer),
    }
}
