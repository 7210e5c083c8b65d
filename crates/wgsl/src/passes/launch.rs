//! Settles the group size, and answers the work-item queries from the launch and WGSL's built-ins.
//!
//! ```text
//! get_global_id(0) + get_local_size(0)   →   (global_id.x + params.global_offset.x) + 64
//! ```
//! Afterwards `GlobalId`, `LocalId`, `GroupId` and `NumGroups` mean WGSL's own, and no other is left.

use super::regroup::size_on_device;
use crate::ir_ext::by;
use crate::survey::Form;
use crate::unit::{Extent, Home, Unit};
use crate::{Target, Value};
use clport_ir::{BinaryOp::*, *};
use clport_source::{Code, Diagnostic};

const AXES: [&str; 3] = ["x", "y", "z"];
const DEFAULT_SIZES: [[u32; 3]; 3] = [[64, 1, 1], [8, 8, 1], [4, 4, 4]];

pub fn run(unit: &mut Unit) {
    match (&unit.options.launch, unit.kernel.required_group_size) {
        (Some(launch), _) => unit.group_size = fixed(size_on_device(unit, launch)),
        (None, Some(size)) => unit.group_size = fixed(size),
        (None, None) => add_overrides(unit),
    }
    unit.edit_exprs(
        |survey| survey.has(Form::WorkItem),
        |unit, expr| {
            if let ExprKind::WorkItem(query, dimension) = expr.kind {
                *expr = answer(unit, query, dimension).at(expr.span);
            }
        },
    );
}

fn fixed(size: [u32; 3]) -> [Extent; 3] {
    size.map(|size| Extent { size, overridden_by: None })
}

fn add_overrides(unit: &mut Unit) {
    let mut last = 0;
    for (id, _) in unit.functions().iter().filter(|(_, survey)| survey.has(Form::WorkItem)) {
        walk_exprs(&unit.module.functions[*id].body, &mut |expr| {
            if let ExprKind::WorkItem(_, dimension) = expr.kind {
                last = last.max(usize::from(dimension));
            }
        });
    }
    for (d, axis) in AXES.iter().enumerate().take(last + 1) {
        let home = Home::Override { meaning: format!("the local size in dimension {d}") };
        let id = unit.add_global(
            &format!("group_size_{axis}"),
            Space::Constant,
            TypeId::U32,
            Some(home),
        );
        let size = DEFAULT_SIZES[last][d];
        unit.module.globals[id].init = Some(Expr::u32(size));
        unit.group_size[d] = Extent { size, overridden_by: Some(id) };
    }
}

pub fn fits(size: [u32; 3], target: &Target) -> bool {
    let items: u128 = size.iter().map(|&extent| u128::from(extent)).product();
    items <= target.max_group_items.into() && (0..3).all(|d| size[d] <= target.max_group_size[d])
}

pub fn too_large([x, y, z]: [u32; 3], target: &Target) -> Diagnostic {
    let [max_x, max_y, max_z] = target.max_group_size;
    let message = format!(
        "a work-group of {x} by {y} by {z} is too large: this device takes {} work-items, \
         and {max_x} by {max_y} by {max_z} at most",
        target.max_group_items
    );
    Diagnostic::error(Code::DeviceLimit, message).hint("choose a smaller local size")
}

/// The size of the device's groups in one dimension.
pub fn extent(unit: &Unit, dimension: usize) -> Expr {
    let Extent { size, overridden_by } = unit.group_size[dimension];
    overridden_by.map_or(Expr::u32(size), |id| unit.global(id))
}

fn answer(unit: &mut Unit, query: Query, dimension: u8) -> Expr {
    let d = usize::from(dimension);
    let builtin = |query| Expr::new(ExprKind::WorkItem(query, dimension), TypeId::U32);
    let Some(launch) = &unit.options.launch else {
        if matches!(query, Query::GlobalId | Query::GlobalOffset) {
            unit.assume("no global offset");
        }
        return match query {
            Query::LocalSize => extent(unit, d),
            Query::GlobalSize => builtin(Query::NumGroups).binary(Multiply, extent(unit, d)),
            Query::GlobalOffset => Expr::u32(0),
            Query::WorkDim => unit.value("work_dim", TypeId::U32, Value::WorkDim),
            _ => builtin(query),
        };
    };
    let (local, on_device) = (launch.local[d], unit.group_size[d].size);
    let split = launch.global[d] / on_device.max(1) > unit.options.target.max_groups;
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
        Query::LocalSize => Expr::u32(local),
        Query::GlobalOffset if has_offset => given(unit, "global_offset", Value::GlobalOffset),
        Query::GlobalOffset => Expr::u32(0),
        Query::GlobalId => item(unit).binary(Add, answer(unit, Query::GlobalOffset, dimension)),
        Query::GlobalSize => by(answer(unit, Query::NumGroups, dimension), Multiply, local.into()),
        Query::NumGroups if split || local != on_device => {
            given(unit, "num_groups", Value::NumGroups)
        }
        Query::LocalId if local != on_device => by(item(unit), Remainder, local.into()),
        Query::GroupId if local != on_device => by(item(unit), Divide, local.into()),
        Query::GroupId => counted_from_start(unit, query, 1),
        Query::LocalId | Query::NumGroups => builtin(query),
    }
}
