//! Moves a store that both sides of an `if` make to after it. A gang's members can then join theirs,
//! whichever side each took.
//!
//! ```text
//! if (c) p[i] = x; else p[j] = y;   →   if (c) { at = i; v = x; } else { at = j; v = y; }  p[at] = v;
//! ```

use super::Access;
use super::bystanders::Bystanders;
use crate::ir_ext::assign;
use crate::unit::Unit;
use clport_ir::*;

/// Adds `stmt` to `out`, changed in that way if it can be.
pub fn store_after(
    unit: &mut Unit,
    function: FunctionId,
    bystanders: &Bystanders,
    mut stmt: Stmt,
    out: &mut Block,
) {
    let last = |block: &Block| last_store(unit, bystanders, block);
    let mut after = None;
    if let StmtKind::If(_, yes, no) = &mut stmt.kind
        && let (Some((first, helper)), Some((second, other))) = (last(yes), last(no))
        && helper == other
    {
        let mut kept = Vec::new();
        yes[first].exprs(|it| kept.push(unit.bind(function, "stored", Expr::zero(it.ty), out)));
        for (block, position) in [(yes, first), (no, second)] {
            let mut given = Vec::new();
            block[position].exprs_mut(|it| given.push(it.take()));
            block.splice(
                position..=position,
                kept.iter().cloned().zip(given).map(|(a, b)| assign(a, b)),
            );
        }
        after =
            Some(StmtKind::Call { function: helper, arguments: kept, result: None }.at(stmt.span));
    }
    out.extend([stmt].into_iter().chain(after));
}

/// The position and the helper of a store to part of a word that may as well end `block`.
fn last_store(unit: &Unit, bystanders: &Bystanders, block: &Block) -> Option<(usize, FunctionId)> {
    let mut stmts = block.iter().enumerate().rev();
    let (position, store) = stmts.find_map(|(at, stmt)| Some((at, Access::store(unit, stmt)?)))?;
    let is_harmless = |stmt| bystanders.leave_alone(unit, stmt, store.piece.buffer, &|_| false);
    (!store.piece.bytes.is_multiple_of(4) && block[position + 1..].iter().all(is_harmless))
        .then_some((position, store.function))
}
