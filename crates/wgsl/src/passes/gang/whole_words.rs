//! Merges the runs of stores that fill whole words with no neighbour's help, as in `vstore4` of bytes.

use super::merge::merge_stores;
use super::runs::find;
use crate::options::Effort;
use crate::unit::Unit;
use clport_ir::Block;

pub fn run(unit: &mut Unit, effort: Effort) {
    if effort == Effort::Tuned && !unit.piece_stores.is_empty() {
        unit.edit_bodies(|unit, _, body| merge_in(unit, body));
    }
}

fn merge_in(unit: &mut Unit, block: &mut Block) {
    let mut rest = std::mem::take(block).into_iter();
    loop {
        if let Some(run) = find(unit, rest.as_slice()) {
            let (_, piece) = unit.piece_stores[&run.function];
            if (run.stores.len() as u32 * piece.size()).is_multiple_of(4) {
                let (others, stores) = run.separate(rest.by_ref());
                block.extend(others.into_iter().chain(merge_stores(unit, run.function, stores)));
            } else {
                // A gang may merge it whole.
                block.extend(rest.by_ref().take(run.len));
            }
            continue;
        }
        let Some(mut stmt) = rest.next() else { return };
        stmt.blocks_mut(|inner| merge_in(unit, inner));
        block.push(stmt);
    }
}
