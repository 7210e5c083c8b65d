//! As [`super::launch`], for a [`Family`]. The answers come from `override`s, and from a uniform block
//! that is the same in every shader, so that shaders can share the functions that read it.
//!
//! ```text
//! get_global_id(0) + get_local_size(0)   →   (global_id.x + launch.first_item.x) + group_size_x
//! ```

use super::launch::{add_overrides, builtin, extent, fixed};
use crate::Value;
use crate::family::{Family, Group};
use crate::ir_ext::{construct, when};
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

const TRIPLE: TypeId = TypeId::vector(Scalar::U32, 3);
const BLOCK: [(&str, TypeId, Value); 8] = [
    ("first_item", TRIPLE, Value::FirstItem),
    ("zero", TypeId::U32, Value::Zero),
    ("items_left", TRIPLE, Value::ItemsLeft),
    ("work_dim", TypeId::U32, Value::WorkDim),
    ("first_group", TRIPLE, Value::FirstGroup),
    ("num_groups", TRIPLE, Value::NumGroups),
    ("global_size", TRIPLE, Value::GlobalSize),
    ("global_offset", TRIPLE, Value::GlobalOffset),
];

pub fn run(unit: &mut Unit, family: &Family) {
    match family.group {
        Group::Tiled(size) | Group::Fixed(size) => unit.group_size = fixed(size),
        Group::Free | Group::Local | Group::Ganged => add_overrides(unit, &[64, 1, 1]),
    }
    for (name, ty, value) in BLOCK {
        if let ExprKind::Global(id) = unit.value(name, ty, value).kind {
            unit.launch_block.push(id);
        }
    }
    unit.edit_exprs(|unit, expr| {
        if let ExprKind::WorkItem(query, dimension) = expr.kind {
            *expr = answer(unit, query, dimension).at(expr.span);
        }
    });
    if family.group == Group::Free {
        let id = construct(TRIPLE, (0..3).map(|d| builtin(Query::GlobalId, d)).collect());
        let is_past = id.binary(GreaterEqual, given(unit, Value::ItemsLeft));
        let guard =
            when(Expr::math(MathOp::Any, vec![is_past]), vec![StmtKind::Return(None).into()]);
        unit.edit_body(unit.entry, |_, body| body.insert(0, guard));
    }
}

/// A member of the block, which has its name and type already.
fn given(unit: &mut Unit, value: Value) -> Expr {
    unit.value("", TRIPLE, value)
}

fn answer(unit: &mut Unit, query: Query, d: u8) -> Expr {
    match query {
        Query::GlobalId => builtin(query, d).binary(Add, given(unit, Value::FirstItem).lane(d)),
        Query::GroupId => builtin(query, d).binary(Add, given(unit, Value::FirstGroup).lane(d)),
        Query::LocalId | Query::SubGroupSize => builtin(query, d),
        Query::LocalSize | Query::EnqueuedLocalSize => extent(unit, d.into()),
        Query::GlobalSize => given(unit, Value::GlobalSize).lane(d),
        Query::NumGroups => given(unit, Value::NumGroups).lane(d),
        Query::GlobalOffset => given(unit, Value::GlobalOffset).lane(d),
        Query::WorkDim => given(unit, Value::WorkDim),
    }
}
