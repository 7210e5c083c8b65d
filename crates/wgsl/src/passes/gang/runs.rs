//! Finds runs of stores to neighbouring bytes, such as a pixel's red, green and blue. Done member by
//! member, and not statement by statement, they fill whole words.

use crate::passes::counted::split_constant;
use crate::unit::Unit;
use clport_ir::*;

/// The statements at the start of a block that may be put in another order.
pub struct Run {
    pub len: usize,
    pub function: FunctionId,
    /// The positions of the stores, by address. All else is a declaration or comment, and may go first.
    pub stores: Vec<usize>,
}

impl Run {
    /// Takes its statements from `stmts`: those that may go first, and the stores by address.
    pub fn separate(&self, stmts: impl Iterator<Item = Stmt>) -> (Block, Block) {
        let mut stmts: Vec<_> = stmts.take(self.len).map(Some).collect();
        let stores = self.stores.iter().filter_map(|&at| stmts[at].take()).collect();
        (stmts.into_iter().flatten().collect(), stores)
    }
}

/// No pixel or small vector has more parts.
const MAX_STORES: usize = 16;
const MAX_STATEMENTS: usize = 128;

pub fn find(unit: &Unit, stmts: &[Stmt]) -> Option<Run> {
    let (function, first, _) = as_store(stmts.first()?)?;
    let (pieces, origin) = (*unit.piece_stores.get(&function)?, position(first).0);
    let mut stores: Vec<(i32, usize)> = Vec::new();
    for (at, stmt) in stmts.iter().enumerate().take(MAX_STATEMENTS) {
        let store = as_store(stmt).filter(|store| store.0 == function && stores.len() < MAX_STORES);
        let is_fresh = |index: &Expr| {
            let (from, distance) = position(index);
            from == origin && stores.iter().all(|store| store.0 != distance)
        };
        match (store, &stmt.kind) {
            // The stores are reordered, so each may read only the piece that it replaces.
            (Some((_, index, value)), _)
                if is_fresh(index)
                    && reads_only(unit, index, pieces, &|_| false)
                    && reads_only(unit, value, pieces, &|read| read == index) =>
            {
                stores.push((position(index).1, at));
            }
            (_, StmtKind::Declare(_, value))
                if value.iter().all(|value| reads_only(unit, value, pieces, &is_fresh)) => {}
            (_, StmtKind::Comment { .. }) => {}
            _ => break,
        }
    }
    let len = stores.last()?.1 + 1;
    stores.sort_unstable();
    let is_dense = stores.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
    let stores: Vec<_> = stores.into_iter().map(|(_, at)| at).collect();
    (is_dense && stores.len() > 1).then_some(Run { len, function, stores })
}

/// The function, the index and the value, if `stmt` is a call that could be a store.
pub fn as_store(stmt: &Stmt) -> Option<(FunctionId, &Expr, &Expr)> {
    let StmtKind::Call { function, arguments, .. } = &stmt.kind else { return None };
    let [index, value] = arguments.as_slice() else { return None };
    Some((*function, index, value))
}

/// An index as something plus a constant. Every index has 32 bits, so conversions keep its bits.
pub fn position(index: &Expr) -> (&Expr, i32) {
    let (origin, outer) = split_constant(index);
    match &origin.kind {
        ExprKind::Convert(inner) if [TypeId::I32, TypeId::U32].contains(&inner.ty) => {
            let (origin, distance) = position(inner);
            (origin, distance.wrapping_add(outer))
        }
        _ => (origin, outer),
    }
}

/// Whether all that `expr` reads of the buffer is single pieces at `allowed` indices.
fn reads_only(
    unit: &Unit,
    expr: &Expr,
    pieces: (GlobalId, Scalar),
    allowed: &dyn Fn(&Expr) -> bool,
) -> bool {
    let (buffer, piece) = pieces;
    !expr.any(&|node| match &node.kind {
        ExprKind::Global(id) => *id == buffer,
        ExprKind::Call(function, arguments) => match unit.piece_loads.get(function) {
            Some(&(from, loaded)) => {
                from == buffer && !(loaded.size() == piece.size() && allowed(&arguments[0]))
            }
            None => reaches(unit, *function, buffer),
        },
        _ => false,
    })
}

fn reaches(unit: &Unit, function: FunctionId, buffer: GlobalId) -> bool {
    unit.reached_from(function).into_iter().any(|id| unit.survey(id).globals.contains(&buffer))
}
