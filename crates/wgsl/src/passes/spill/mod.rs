//! Moves memory that the device has no room for to storage buffers.

pub mod local;
pub mod private;

use crate::Content;
use crate::ir_ext::by;
use crate::unit::{Home, Unit};
use clport_ir::*;

/// What every device can bind.
const MAX_BUFFER_BYTES: u64 = 128 << 20;

fn add_scratch(unit: &mut Unit, name: &str, element: TypeId, bytes: u64) -> GlobalId {
    let bytes = bytes.next_multiple_of(16);
    let home =
        Home::Storage { content: Content::Pool { parts: Vec::new(), bytes }, bytes: Some(bytes) };
    let ty = unit.module.types.array(element, 0);
    unit.add_global(name, Space::Global, ty, Some(home))
}

/// Continues the number `outer` with the three dimensions of an id, which has `counts` values in each.
fn number_by(outer: Expr, query: Query, counts: [u32; 3]) -> Expr {
    let id = |dimension| Expr::new(ExprKind::WorkItem(query, dimension), TypeId::U32);
    let counts = (0..3).zip(counts).rev().filter(|&(_, count)| count > 1);
    counts.fold(outer, |outer, (dimension, count)| {
        by(outer, BinaryOp::Multiply, count.into()).binary(BinaryOp::Add, id(dimension))
    })
}

fn group_number(launch: &crate::Launch) -> Expr {
    number_by(Expr::u32(0), Query::GroupId, launch.groups())
}
