//! Decides on a gang, and gets the entry point ready for one: all barriers in it, and no `return`.

use super::Gang;
use super::inline::inline_barriers;
use crate::ir_ext::{any_stmt, weight};
use crate::passes::barriers::remove_returns;
use crate::passes::launch::{fits, too_large};
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashMap;

const MAX_SIZE: u32 = 16;
/// The size that is chosen for speed.
const FAST_SIZE: u32 = 4;
/// With fewer work-items, a gang would leave a large device short of invocations.
const MIN_LAUNCH_ITEMS: u64 = 1 << 21;
/// A group keeps enough invocations to fill the widest SIMD unit.
const MIN_INVOCATIONS: u32 = 32;
/// In expression nodes. A heavier kernel is not held up by memory, and would run out of registers.
const MAX_WEIGHT: usize = 700;

pub fn run(unit: &mut Unit) {
    let (Some(launch), size) = (&unit.options.launch, unit.group_size.map(|extent| extent.size))
    else {
        return;
    };
    let target = &unit.options.target;
    let items =
        launch.global.iter().fold(1u64, |items, &extent| items.saturating_mul(extent.into()));
    let gang = if fits(size, target) {
        (unit.options.optimize && items >= MIN_LAUNCH_ITEMS)
            .then(|| for_speed(unit, size))
            .flatten()
    } else {
        let sizes = (2..=MAX_SIZE).flat_map(|size| {
            (0..3).rev().map(move |dimension| Gang { size, dimension, adjacent: false })
        });
        sizes
            .into_iter()
            .find(|gang| gang.invocations(size).is_some_and(|fewer| fits(fewer, target)))
    };
    unit.gang = gang.filter(|_| !has_module_scope_state(unit) && inline_barriers(unit));
    match unit.gang {
        Some(_) => unit.edit_body(unit.entry, |unit, body| remove_returns(unit, unit.entry, body)),
        None if !fits(size, target) => unit.report(too_large(size, target)),
        None => {}
    }
}

impl Gang {
    /// What a group of this size is reduced to, if the gang divides it.
    pub fn invocations(self, mut size: [u32; 3]) -> Option<[u32; 3]> {
        size[self.dimension] = Some(size[self.dimension])
            .filter(|extent| extent.is_multiple_of(self.size))?
            / self.size;
        Some(size)
    }
}

fn for_speed(unit: &Unit, size: [u32; 3]) -> Option<Gang> {
    let mut weights = FxHashMap::default();
    for id in unit.functions() {
        weights.insert(id, weight(&unit.module.functions[id].body, &weights));
    }
    let stores_bytes = any_stmt(
        &unit.module.functions[unit.entry].body,
        &|stmt| matches!(stmt.kind, StmtKind::Call { function, .. } if unit.piece_stores.contains_key(&function)),
    );
    let neighbours = stores_bytes.then_some(Gang { size: FAST_SIZE, dimension: 0, adjacent: true });
    let spread = (0..3).rev().map(|dimension| Gang { size: FAST_SIZE, dimension, adjacent: false });
    let is_wide = |gang: &Gang| {
        gang.invocations(size).is_some_and(|fewer| fewer.iter().product::<u32>() >= MIN_INVOCATIONS)
    };
    neighbours
        .into_iter()
        .chain(spread)
        .find(is_wide)
        .filter(|_| weights[&unit.entry] <= MAX_WEIGHT)
}

/// A `var<private>` would be shared by the whole gang.
fn has_module_scope_state(unit: &Unit) -> bool {
    unit.module
        .globals
        .iter()
        .any(|(id, global)| global.space == Space::Private && unit.written.contains(&id))
}
