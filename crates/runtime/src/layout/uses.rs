//! What a kernel does with the types that it loads.

use clport_ir::BinaryOp::*;
use clport_ir::{Expr, ExprKind, Kernel, Module, Scalar, StmtKind, TypeId, walk_exprs, walk_stmts};
use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct Uses {
    /// The types whose pointers are cast to pointers to others.
    pub casts: BTreeSet<TypeId>,
    /// The numbers that it takes apart into bits, or reads as another type.
    pub as_bits: BTreeSet<Scalar>,
    /// Those that it computes with straight from memory.
    pub as_numbers: BTreeSet<Scalar>,
    /// It compares, divides or masks integers, so it may keep an index below the range's size.
    pub may_limit_index: bool,
}

impl Uses {
    pub fn of(module: &Module, kernel: &Kernel) -> Uses {
        let mut uses = Uses::default();
        let (mut pending, mut seen) = (vec![kernel.function], BTreeSet::new());
        while let Some(id) = pending.pop() {
            let function = &module.functions[id];
            if function.library || !seen.insert(id) {
                continue;
            }
            function.calls(&mut |callee, _| pending.push(callee));
            let mut loaded = BTreeSet::new();
            walk_stmts(&function.body, &mut |stmt| match &stmt.kind {
                StmtKind::Declare(var, Some(value)) if is_load(value) => _ = loaded.insert(*var),
                StmtKind::Atomic { operands, .. } => {
                    uses.as_bits.extend(operands.first().and_then(|it| it.ty.lane()))
                }
                _ => {}
            });
            let is_data = |it: &Expr| {
                is_load(it) || matches!(it.root().kind, ExprKind::Var(var) if loaded.contains(&var))
            };
            walk_exprs(&function.body, &mut |expr| uses.note(module, expr, &is_data));
        }
        uses
    }

    fn note(&mut self, module: &Module, expr: &Expr, is_data: &dyn Fn(&Expr) -> bool) {
        let types = &module.types;
        let lane_of_data = |it: &Expr| it.ty.lane().filter(|_| is_data(it));
        match &expr.kind {
            ExprKind::Convert(from) => match (types.pointee(from.ty), types.pointee(expr.ty)) {
                (Some((_, from)), to) if to.is_none_or(|(_, to)| to != from) => {
                    self.casts.insert(from);
                }
                _ if expr.ty.lane().is_some_and(Scalar::is_float) => {
                    self.as_numbers.extend(lane_of_data(from))
                }
                _ => {}
            },
            ExprKind::Bitcast(from) => self.as_bits.extend(from.ty.lane()),
            ExprKind::Field(whole, _) if types.record(whole.ty).is_some_and(|it| it.is_union) => {
                self.as_bits.extend(expr.ty.lane())
            }
            ExprKind::Binary(op, a, b) => {
                let lanes = [a, b].into_iter().filter_map(|it| lane_of_data(it));
                match op {
                    Add | Subtract | Multiply | Divide => self.as_numbers.extend(lanes),
                    ShiftLeft | ShiftRight | And | Or | Xor => self.as_bits.extend(lanes),
                    _ => {}
                }
                let limits =
                    op.is_comparison() || matches!(op, Divide | Remainder | ShiftRight | And);
                self.may_limit_index |= limits && a.ty.lane().is_some_and(Scalar::is_integer);
            }
            ExprKind::Math(..) => {
                self.may_limit_index |= expr.ty == TypeId::I32 || expr.ty == TypeId::U32
            }
            _ => {}
        }
    }
}

fn is_load(expr: &Expr) -> bool {
    matches!(expr.root().kind, ExprKind::Deref(_))
}
