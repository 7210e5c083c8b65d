//! Sub-groups: their sizes and ids, and their barrier.

pub(super) mod exchange;
pub(super) mod fold;
pub(super) mod vote;

use super::memory_order::barrier_over;
use super::ops::Ops;
use super::signature::FIXED;
use super::work_item::{local_index, query};
use super::{Builtin, Call, row};
use clport_ir::{BinaryOp, Expr, Fences, MemoryScope, Query, StmtKind, SubGroupOp, TypeId};

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(FIXED, "uint get_sub_group_size()",
        "The number of work-items in this sub-group. The last of a group may have fewer than the \
         others.", |_| own_size()),
    row(FIXED, "uint get_max_sub_group_size()",
        "The number of work-items in a full sub-group.", |_| full_size()),
    row(FIXED, "uint get_num_sub_groups()",
        "The number of sub-groups in this group.", |_| count(Query::LocalSize)),
    row(FIXED, "uint get_enqueued_num_sub_groups()",
        "The number of sub-groups in a group of the launch's local size.",
        |_| count(Query::EnqueuedLocalSize)),
    row(FIXED, "uint get_sub_group_id()",
        "The index of this sub-group within its group.", |_| id()),
    row(FIXED, "uint get_sub_group_local_id()",
        "This work-item's index within its sub-group.", |_| lane()),
    row(FIXED, "void sub_group_barrier(cl_mem_fence_flags flags)",
        "Waits for the whole sub-group, and makes its writes to the named memory visible to it.",
        |it| barrier_over(it, MemoryScope::SubGroup, barrier)),
    row(FIXED, "void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)",
        "", |it| barrier_over(it, MemoryScope::SubGroup, barrier)),
];

fn full_size() -> Expr {
    query(Query::SubGroupSize, 0)
}

fn id() -> Expr {
    local_index().over(full_size())
}

fn lane() -> Expr {
    local_index().binary(BinaryOp::Remainder, full_size())
}

fn items(size: Query) -> Expr {
    query(size, 0).times(query(size, 1)).times(query(size, 2))
}

fn own_size() -> Expr {
    Ops::min(items(Query::LocalSize).minus(id().times(full_size())), full_size())
}

fn count(size: Query) -> Expr {
    items(size).plus(full_size().minus(1)).over(full_size())
}

fn barrier(fences: Fences) -> StmtKind {
    StmtKind::SubGroup { op: SubGroupOp::Barrier(fences), operands: Vec::new(), result: None }
}

/// For the functions that the whole sub-group must call together.
fn require_all(call: &mut Call) {
    call.emit(barrier(Fences { local: false, global: false }));
}

fn together(call: &mut Call, op: SubGroupOp, operands: Vec<Expr>, ty: TypeId) -> Expr {
    let name = match op {
        SubGroupOp::Ballot => "ballot",
        SubGroupOp::Shuffle => "shuffled",
        _ => "combined",
    };
    let var = call.cx.new_temporary(name, ty, call.span);
    call.emit(StmtKind::SubGroup { op, operands, result: Some(var) });
    Expr::var(var, ty).at(call.span)
}
