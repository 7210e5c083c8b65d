//! WGSL has only words, so a byte or a short of a buffer is a *piece* of one: cut out of it by a load, and
//! put into it by two atomics. These passes join neighbouring pieces into *runs*, which move as words.

mod branches;
mod bystanders;
pub mod loads;
pub mod runs;
pub mod stores;

use crate::analysis::sums::{Sum, Sums};
use crate::survey::Survey;
use crate::unit::Unit;
use clport_ir::*;

/// What a helper loads or stores. It takes an index, and for a store the words that hold the bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// For a load, it may be local memory too.
    pub buffer: GlobalId,
    /// The bytes from one index to the next.
    pub step: u32,
    pub bytes: u32,
}

/// A call to such a helper.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub function: FunctionId,
    pub piece: Piece,
    pub arguments: &'a [Expr],
}

impl<'a> Access<'a> {
    pub fn store(unit: &Unit, stmt: &'a Stmt) -> Option<Self> {
        let StmtKind::Call { function, arguments, .. } = &stmt.kind else { return None };
        let piece = *unit.piece_stores.get(function)?;
        Access { function: *function, piece, arguments }.if_movable(unit)
    }

    fn load(unit: &Unit, expr: &'a Expr) -> Option<Self> {
        let ExprKind::Call(function, arguments) = &expr.kind else { return None };
        let piece = *unit.piece_loads.get(function)?;
        Access { function: *function, piece, arguments }.if_movable(unit)
    }

    /// What is handed over across a fence, or maybe within a sub-group, stays as the author ordered it.
    fn if_movable(self, unit: &Unit) -> Option<Self> {
        let buffer = &self.piece.buffer;
        let is_shared = unit.sub_groups.is_some() && unit.written.contains(buffer);
        (!unit.handed_over.contains(buffer) && !is_shared).then_some(self)
    }

    pub fn index(&self) -> &'a Expr {
        &self.arguments[0]
    }

    /// In bytes.
    fn address(&self, sums: &Sums) -> Option<Sum> {
        Some(sums.get(self.index())?.clone().times(self.piece.step))
    }
}

/// Offers each body that accesses several pieces, with the sums of their indices.
fn edit_with_sums(unit: &mut Unit, mut edit: impl FnMut(&mut Unit, FunctionId, &Sums, &mut Block)) {
    if unit.piece_loads.is_empty() && unit.piece_stores.is_empty() {
        return;
    }
    for (id, Survey { callees, usage, .. }) in unit.functions() {
        unit.edit_body(id, |unit, body| {
            let is_piece =
                |id| unit.piece_loads.contains_key(&id) || unit.piece_stores.contains_key(&id);
            if callees.into_iter().filter(|&callee| is_piece(callee)).count() > 1 {
                let sums = Sums::of(unit, body, &usage);
                edit(unit, id, &sums, body);
            }
        });
    }
}
