//! Decides on a gang, and gets the entry point ready for one: all barriers in it, and no `return`.

use super::Gang;
use super::inline::inline;
use super::neighbours::{mergeable_stores, storing_functions, strides_over_pieces};
use super::state::private_globals;
use crate::family::{Family, GANG, Group};
use crate::ir_ext::any_stmt;
use crate::options::Effort;
use crate::passes::barriers::remove_returns;
use crate::passes::launch::fits;
use crate::passes::regroup::refilled;
use crate::passes::weights::Weights;
use crate::unit::Unit;
use crate::{Launch, Target};
use clport_ir::*;

const MAX_SIZE: u32 = 16;
/// So many fill a large device, even in gangs. Merged bytes pay from there; all else from twice that.
const ENOUGH_ITEMS: u128 = 1 << 20;
const PLENTY_OF_ITEMS: u128 = 2 * ENOUGH_ITEMS;
/// The sizes of a launch at which the plan may change, the greatest first.
pub const THRESHOLDS: [u128; 3] = [PLENTY_OF_ITEMS, ENOUGH_ITEMS, ENOUGH_ITEMS / 4];
/// A group keeps enough invocations to fill the widest SIMD unit.
const MIN_INVOCATIONS: u32 = 32;
/// The sizes that are chosen for speed, and the heaviest kernel that each suits, in expression nodes.
/// A heavier one is not held up by memory, and would run out of registers.
const FAST_SIZES: [(u32, usize); 2] = [(4, 700), (2, 1400)];
/// The same where the gang merges stores. Atomics hold up even a heavy kernel.
const MERGING_SIZES: [(u32, usize); 2] = [(4, 4000), (2, 8000)];
/// What merging a store adds to the weight.
const MERGED_STORE: usize = 250;

pub fn run(
    unit: &mut Unit,
    launch: Option<&Launch>,
    family: Option<&Family>,
    target: &Target,
    effort: Effort,
) {
    // The members of a gang would not be the lanes of a sub-group.
    if unit.sub_groups.is_some() {
        return;
    }
    let least_items = family.and_then(|it| it.least_items).unwrap_or(0);
    let (size, items) =
        (unit.group_size.map(|it| it.size), launch.map_or(least_items, Launch::work_items));
    let gang = if unit.group_size.iter().any(|extent| extent.overridden_by.is_some()) {
        let is_wanted = family.is_some_and(|family| family.group == Group::Ganged);
        is_wanted.then_some(Gang { size: GANG, dimension: 0, adjacent: false })
    } else if fits(size, target) {
        let is_large = effort == Effort::Tuned && items >= enough_items(unit, target);
        (is_large && private_globals(unit).is_empty())
            .then(|| for_speed(unit, size, items, &|gang| refilled(unit, gang, launch, target)))
            .flatten()
    } else {
        let sizes = (2..=MAX_SIZE).flat_map(|size| {
            (0..3).rev().map(move |dimension| Gang { size, dimension, adjacent: false })
        });
        let merges = effort == Effort::Tuned && storing_functions(unit).contains(&unit.entry);
        let neighbours = [4, 2].map(|size| Gang { size, dimension: 0, adjacent: true });
        let mut sizes = neighbours.into_iter().filter(|_| merges).chain(sizes);
        sizes.find(|gang| gang.invocations(size).is_some_and(|fewer| fits(fewer, target)))
    };
    let Some(gang) = gang else { return };
    let storing = if gang.adjacent { storing_functions(unit) } else { Default::default() };
    if inline(unit, &storing) {
        unit.planned_gang = Some(gang);
        unit.edit_body(unit.entry, |unit, body| remove_returns(unit, unit.entry, body));
        for (d, size) in refilled(unit, gang, launch, target).into_iter().enumerate() {
            unit.group_size[d].size = size;
        }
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

/// Several atomic stores, or a loop of them, are so slow that to merge them pays even on a device left partly idle.
fn enough_items(unit: &Unit, target: &Target) -> u128 {
    let strides = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Loop(parts) if strides_over_pieces(unit, parts));
    // Where loops are cut, the members would share one allowance.
    if !target.cuts_loops && any_stmt(&unit.module.functions[unit.entry].body, &strides)
        || mergeable_stores(unit) >= 4
    {
        ENOUGH_ITEMS / 4
    } else {
        ENOUGH_ITEMS
    }
}

/// `refilled` gives the size that the group would grow to.
fn for_speed(
    unit: &Unit,
    size: [u32; 3],
    items: u128,
    refilled: &dyn Fn(Gang) -> [u32; 3],
) -> Option<Gang> {
    let weight = Weights::at_run_time(unit);
    let is_wide = |gang: &Gang, size| {
        gang.invocations(size).is_some_and(|fewer| fewer.iter().product::<u32>() >= MIN_INVOCATIONS)
    };
    let (merges, merged) =
        (storing_functions(unit).contains(&unit.entry), mergeable_stores(unit) * MERGED_STORE);
    let neighbours = MERGING_SIZES
        .into_iter()
        .filter(|&(_, most)| merges && weight.saturating_add(merged) <= most)
        .map(|(size, _)| Gang { size, dimension: 0, adjacent: true })
        .find(|gang| is_wide(gang, refilled(*gang)));
    neighbours.or_else(|| {
        let (members, _) = FAST_SIZES.into_iter().find(|&(_, most)| weight <= most)?;
        let mut spread =
            (0..3).rev().map(|dimension| Gang { size: members, dimension, adjacent: false });
        spread.find(|gang| items >= PLENTY_OF_ITEMS && is_wide(gang, size))
    })
}
