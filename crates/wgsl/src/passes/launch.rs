//! Settles the group size, and answers the work-item queries from the launch and WGSL's built-ins.
//!
//! ```text
//! get_global_id(0) + get_local_size(0)   →   (global_id.x + params.global_offset.x) + 64
//! ```
//! Afterwards `GlobalId`, `LocalId`, `GroupId` and `NumGroups` mean WGSL's own, and no other is left.

use super::regroup::size_on_device;
use crate::ir_ext::by;
use crate::options::Effort;
use crate::recipe::Meaning;
use crate::unit::{Extent, Unit};
use crate::{Launch, Target, Value};
use clport_ir::{BinaryOp::*, *};

const AXES: [&str; 3] = ["x", "y", "z"];
const DEFAULT_SIZES: [[u32; 3]; 3] = [[64, 1, 1], [8, 8, 1], [4, 4, 4]];

pub fn run(
    unit: &mut Unit,
    kernel: &Kernel,
    launch: Option<&Launch>,
    target: &Target,
    effort: Effort,
) {
    match (launch, kernel.required_group_size) {
        (Some(launch), _) => {
            unit.group_size = fixed(size_on_device(unit, kernel, launch, target, effort))
        }
        (None, Some(size)) => unit.group_size = fixed(size),
        (None, None) => add_overrides(unit, &default_size(unit)),
    }
    let local = launch.map(|launch| launch.local).or(kernel.required_group_size);
    unit.edit_exprs(|unit, expr| {
        if let ExprKind::WorkItem(query, dimension) = expr.kind {
            let is_alone = local.is_some_and(|local| local[usize::from(dimension)] == 1);
            let answer = match launch {
                _ if is_alone && query == Query::LocalId => Expr::u32(0),
                Some(launch) => in_launch(unit, launch, target.max_groups, query, dimension),
                None => in_any_launch(unit, query, dimension),
            };
            *expr = answer.at(expr.span);
        }
    });
}

pub fn fixed(size: [u32; 3]) -> [Extent; 3] {
    size.map(|size| Extent { size, overridden_by: None })
}

/// Of the dimensions that the kernel asks about. A built-in such as `sub_group_shuffle` counts work-items
/// through all three, and that is no reason to have more than one in any.
fn default_size(unit: &Unit) -> Vec<u32> {
    let (mut last, mut last_spelt) = (0, 0);
    unit.for_each_expr(|expr| {
        if let ExprKind::WorkItem(_, dimension) = expr.kind {
            last = last.max(usize::from(dimension));
            last_spelt = last_spelt.max(if expr.span.is_none() { 0 } else { dimension.into() });
        }
    });
    DEFAULT_SIZES[last_spelt][..=last].into()
}

pub fn add_overrides(unit: &mut Unit, defaults: &[u32]) {
    for (d, (axis, &size)) in AXES.iter().zip(defaults).enumerate() {
        let (name, words) =
            (format!("group_size_{axis}"), format!("the local size in dimension {d}"));
        let id =
            unit.add_override(&name, Expr::u32(size), Meaning::GroupSize { dimension: d }, words);
        unit.group_size[d] = Extent { size, overridden_by: Some(id) };
    }
}

pub fn fits(size: [u32; 3], target: &Target) -> bool {
    let items: u128 = size.iter().map(|&extent| u128::from(extent)).product();
    items <= target.max_group_items.into() && (0..3).all(|d| size[d] <= target.max_group_size[d])
}

/// The size of the device's groups in one dimension.
pub fn extent(unit: &Unit, dimension: usize) -> Expr {
    let Extent { size, overridden_by } = unit.group_size[dimension];
    overridden_by.map_or(Expr::u32(size), |id| unit.global(id))
}

pub fn builtin(query: Query, dimension: u8) -> Expr {
    Expr::new(ExprKind::WorkItem(query, dimension), TypeId::U32)
}

fn in_any_launch(unit: &mut Unit, query: Query, dimension: u8) -> Expr {
    if matches!(query, Query::GlobalId | Query::GlobalOffset) {
        unit.assume("no global offset");
    }
    let local = extent(unit, dimension.into());
    match query {
        Query::LocalSize | Query::EnqueuedLocalSize => local,
        Query::GlobalSize => builtin(Query::NumGroups, dimension).binary(Multiply, local),
        Query::GlobalOffset => Expr::u32(0),
        Query::WorkDim => unit.value("work_dim", TypeId::U32, Value::WorkDim),
        _ => builtin(query, dimension),
    }
}

fn in_launch(
    unit: &mut Unit,
    launch: &Launch,
    max_groups: u32,
    query: Query,
    dimension: u8,
) -> Expr {
    let d = usize::from(dimension);
    let builtin = |query| builtin(query, dimension);
    let answer = |unit: &mut Unit, query| in_launch(unit, launch, max_groups, query, dimension);
    let (local, on_device) = (launch.local[d], unit.group_size[d].size);
    let split = launch.global[d].div_ceil(on_device.max(1)) > max_groups;
    let given = |unit: &mut Unit, name, value| {
        unit.value(name, TypeId::vector(Scalar::U32, 3), value).lane(dimension)
    };
    let counted_from_start = |unit: &mut Unit, query, per_group: u32| {
        if !split {
            return builtin(query);
        }
        let first = given(unit, "first_group", Value::FirstGroup);
        builtin(query).binary(Add, by(first, Multiply, per_group.into()))
    };
    let item = |unit: &mut Unit| counted_from_start(unit, Query::GlobalId, on_device);
    let has_offset = launch.offset[d] != 0;
    match query {
        Query::WorkDim => Expr::u32(launch.dimensions),
        Query::LocalSize | Query::EnqueuedLocalSize => Expr::u32(local),
        Query::GlobalOffset if has_offset => given(unit, "global_offset", Value::GlobalOffset),
        Query::GlobalOffset => Expr::u32(0),
        Query::GlobalId => item(unit).binary(Add, answer(unit, Query::GlobalOffset)),
        Query::GlobalSize => by(answer(unit, Query::NumGroups), Multiply, local.into()),
        Query::NumGroups if split || local != on_device => {
            given(unit, "num_groups", Value::NumGroups)
        }
        Query::LocalId if local != on_device => by(item(unit), Remainder, local.into()),
        Query::GroupId if local != on_device => by(item(unit), Divide, local.into()),
        Query::GroupId => counted_from_start(unit, query, 1),
        Query::LocalId | Query::NumGroups | Query::SubGroupSize => builtin(query),
    }
}
