//! Where a generic pointer points.

use super::ops::Ops;
use super::signature::FIXED;
use super::{Builtin, Call, row};
use crate::convert::is_nonzero;
use clport_ir::{Expr, Space, TypeId, UnaryOp};

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(FIXED, "pointer to_global(pointer p)",
        "p as a `__global` pointer if it points there, and else null.", |it| to(it, Space::Global)),
    row(FIXED, "pointer to_local(pointer p)",
        "p as a `__local` pointer if it points there, and else null.", |it| to(it, Space::Local)),
    row(FIXED, "pointer to_private(pointer p)",
        "p as a `__private` pointer if it points there, and else null.",
        |it| to(it, Space::Private)),
    row(FIXED, "cl_mem_fence_flags get_fence(pointer p)",
        "The flag that makes a barrier order the memory that p points to.", fence),
];

fn to(call: &mut Call, space: Space) -> Expr {
    let ([pointer], types) = (call.take(), &mut call.cx.module.types);
    let pointee = types.pointee(pointer.ty).map_or(TypeId::VOID, |(_, pointee)| pointee);
    pointer.unary(UnaryOp::Within(space)).convert(types.pointer(space, pointee))
}

fn fence(call: &mut Call) -> Expr {
    let [pointer] = call.take();
    let flag = |space, flag| {
        is_nonzero(pointer.clone().unary(UnaryOp::Within(space)))
            .select(Expr::u32(flag), Expr::u32(0))
    };
    flag(Space::Local, 1).or(flag(Space::Global, 2))
}
