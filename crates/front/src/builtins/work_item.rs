//! Work-item functions (6.12.1).

use super::ops::Ops;
use super::signature::FIXED;
use super::{Builtin, Call, row};
use clport_ir::Query::{self, *};
use clport_ir::{Expr, ExprKind, TypeId};

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(FIXED, "uint get_work_dim()",
        "The number of dimensions of the launch.", |_| query(WorkDim, 0)),
    row(FIXED, "size_t get_global_id(uint dim)",
        "This work-item's index in the whole launch, with the offset added.",
        |it| along(it, GlobalId)),
    row(FIXED, "size_t get_local_id(uint dim)",
        "This work-item's index within its group.", |it| along(it, LocalId)),
    row(FIXED, "size_t get_group_id(uint dim)",
        "The index of this work-item's group.", |it| along(it, GroupId)),
    row(FIXED, "size_t get_global_size(uint dim)",
        "The number of work-items in the launch.", |it| along(it, GlobalSize)),
    row(FIXED, "size_t get_local_size(uint dim)",
        "The number of work-items in this group.", |it| along(it, LocalSize)),
    row(FIXED, "size_t get_enqueued_local_size(uint dim)",
        "The launch's local size, which a last group may fall short of.",
        |it| along(it, EnqueuedLocalSize)),
    row(FIXED, "size_t get_num_groups(uint dim)",
        "The number of groups in the launch.", |it| along(it, NumGroups)),
    row(FIXED, "size_t get_global_offset(uint dim)",
        "The first global id of the launch.", |it| along(it, GlobalOffset)),
    row(FIXED, "size_t get_local_linear_id()",
        "This work-item's index within its group, counted through all dimensions.",
        |it| as_size(it, local_index())),
    row(FIXED, "size_t get_global_linear_id()",
        "This work-item's index in the launch, counted through all dimensions.", global_index),
];

pub(super) fn query(query: Query, dimension: u8) -> Expr {
    Expr::new(ExprKind::WorkItem(query, dimension), TypeId::U32)
}

fn as_size(call: &Call, value: Expr) -> Expr {
    value.at(call.span).convert(call.cx.address_type(false))
}

fn along(call: &mut Call, asked: Query) -> Expr {
    let beyond =
        Expr::u32(matches!(asked, GlobalSize | LocalSize | EnqueuedLocalSize | NumGroups).into());
    let [dimension] = call.take();
    let value = match call.cx.constant_integer(&dimension) {
        Some(known @ 0..3) => query(asked, known as u8),
        Some(_) => beyond,
        None => {
            let dimension = call.cx.reusable(dimension, "dimension");
            let pick =
                |rest, at: u8| (&dimension).equals(i128::from(at)).select(query(asked, at), rest);
            (0..3).rev().fold(beyond, pick)
        }
    };
    as_size(call, value)
}

/// Counts through x first.
pub(super) fn linear([x, y, z]: [Expr; 3], size: Query) -> Expr {
    z.times(query(size, 1)).plus(y).times(query(size, 0)).plus(x)
}

pub(super) fn local_index() -> Expr {
    linear([0, 1, 2].map(|at| query(LocalId, at)), LocalSize)
}

fn global_index(call: &mut Call) -> Expr {
    // A launch may have more than 2^32 work-items.
    let size = |at| as_size(call, query(GlobalSize, at));
    let [x, y, z] =
        [0, 1, 2].map(|at| as_size(call, query(GlobalId, at).minus(query(GlobalOffset, at))));
    z.times(size(1)).plus(y).times(size(0)).plus(x)
}
