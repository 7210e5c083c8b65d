//! What a whole group does together: copies (6.12.10), and OpenCL 2.0's work-group functions.

use super::ops::{Operand, Ops, void};
use super::signature::{FIXED, Gentype, NUMBERS};
use super::work_item::{linear, local_index, query};
use super::{Builtin, Call, row};
use crate::convert::is_nonzero;
use clport_ir::Scalar::*;
use clport_ir::{
    Expr, ExprKind, Fences, Global, Loop, Query, Space, StmtKind, TypeId, WORK_GROUP_SCRATCH,
};
use clport_source::Span;

const SHARED: Gentype = Gentype::of(&[I32, U32, I64, U64, F16, F32, F64]).scalar();

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(NUMBERS, "event_t async_work_group_copy(__local gentype *to, __global const gentype \
         *from, size_t count, event_t event)",
        "The whole group copies elements between global and local memory. Wait for the event \
         before using them.",
        copy),
    row(NUMBERS, "event_t async_work_group_copy(__global gentype *to, __local const gentype \
         *from, size_t count, event_t event)",
        "", copy),
    row(NUMBERS, "event_t async_work_group_strided_copy(__local gentype *to, __global const \
         gentype *from, size_t count, size_t stride, event_t event)",
        "`async_work_group_copy`, with the elements in global memory a stride apart.", copy),
    row(NUMBERS, "event_t async_work_group_strided_copy(__global gentype *to, __local const \
         gentype *from, size_t count, size_t stride, event_t event)",
        "", copy),
    row(FIXED, "void wait_group_events(int count, event_t *events)",
        "The whole group waits until its copies are done.",
        |it| { it.emit(StmtKind::Barrier(Fences { local: true, global: true })); void() }),
    row(NUMBERS, "void prefetch(__global const gentype *p, size_t count)",
        "A hint that the elements will be read. It changes no result.", |_| void()),

    row(FIXED, "int work_group_all(int predicate)",
        "Whether the predicate holds for every work-item of the group.", |it| vote(it, "min")),
    row(FIXED, "int work_group_any(int predicate)",
        "Whether the predicate holds for any work-item of the group.", |it| vote(it, "max")),
    row(SHARED, "gentype work_group_broadcast(gentype x, size_t id)",
        "The x of the work-item with this local id.", broadcast),
    row(SHARED, "gentype work_group_broadcast(gentype x, size_t id_x, size_t id_y)", "", broadcast),
    row(SHARED, "gentype work_group_broadcast(gentype x, size_t id_x, size_t id_y, size_t id_z)",
        "", broadcast),
    row(SHARED, "gentype work_group_reduce_add(gentype x)",
        "The sum over the group.", |it| scan(it, "add", Wanted::Total)),
    row(SHARED, "gentype work_group_reduce_min(gentype x)",
        "The least in the group.", |it| scan(it, "min", Wanted::Total)),
    row(SHARED, "gentype work_group_reduce_max(gentype x)",
        "The greatest in the group.", |it| scan(it, "max", Wanted::Total)),
    row(SHARED, "gentype work_group_scan_inclusive_add(gentype x)",
        "The sum over the work-items up to and with this one.",
        |it| scan(it, "add", Wanted::Inclusive)),
    row(SHARED, "gentype work_group_scan_inclusive_min(gentype x)",
        "The least among the work-items up to and with this one.",
        |it| scan(it, "min", Wanted::Inclusive)),
    row(SHARED, "gentype work_group_scan_inclusive_max(gentype x)",
        "The greatest among the work-items up to and with this one.",
        |it| scan(it, "max", Wanted::Inclusive)),
    row(SHARED, "gentype work_group_scan_exclusive_add(gentype x)",
        "The sum over the work-items before this one.", |it| scan(it, "add", Wanted::Exclusive)),
    row(SHARED, "gentype work_group_scan_exclusive_min(gentype x)",
        "The least among the work-items before this one.", |it| scan(it, "min", Wanted::Exclusive)),
    row(SHARED, "gentype work_group_scan_exclusive_max(gentype x)",
        "The greatest among the work-items before this one.",
        |it| scan(it, "max", Wanted::Exclusive)),
];

/// Each work-item copies its share at once, so waiting for the event is a barrier.
fn copy(call: &mut Call) -> Expr {
    let event = call.args.remove(call.args.len() - 1);
    let [to, from] = ["to", "from"].map(|name| call.cx.reusable(call.args.remove(0), name));
    let count = call.cx.reusable(call.args.remove(0).to(U32), "count");
    let stride = call.args.pop().map(|stride| call.cx.reusable(stride.to(U32), "stride"));
    let at = call.cx.spill(local_index().at(call.span), "at");
    let [to, from] = [to, from].map(|pointer| {
        let is_global =
            call.cx.module.types.pointee(pointer.ty).is_some_and(|it| it.0 == Space::Global);
        let stride = stride.as_ref().filter(|_| is_global);
        call.element(&pointer, stride.map_or(at.clone(), |stride| (&at).times(stride)))
    });
    let [x, y, z] = [0, 1, 2].map(|dimension| query(Query::LocalSize, dimension));
    call.emit(StmtKind::Loop(Box::new(Loop {
        condition: Some((&at).below(count)),
        body: vec![StmtKind::Assign(to, from).at(call.span)],
        step: vec![StmtKind::Assign(at.clone(), at.plus(x.times(y).times(z))).at(call.span)],
        is_group_copy: true,
        repeat_if: None,
    })));
    event
}

/// Numbered as in `library/work_group.cl`.
enum Wanted {
    Total,
    Inclusive,
    Exclusive,
}

/// The group's size is not known yet, so a larger one goes through this many at a time.
const SCRATCH_LENGTH: u32 = 256;

/// The first element of the local array that work-group functions share.
fn scratch(call: &mut Call, element: TypeId) -> Expr {
    let module = &mut *call.cx.module;
    let name = format!("{WORK_GROUP_SCRATCH}{}", super::lowering::suffix(element));
    let ty = module.types.array(element, SCRATCH_LENGTH);
    let known = module.globals.iter().find(|(_, it)| it.name == name && it.span.is_none());
    let id = known.map(|(id, _)| id).unwrap_or_else(|| {
        module.globals.add(Global { name, space: Space::Local, ty, init: None, span: Span::NONE })
    });
    Expr::new(ExprKind::Global(id), ty).at(call.span).index(Expr::u32(0), element)
}

fn scan(call: &mut Call, operation: &str, wanted: Wanted) -> Expr {
    let lane = if call.lane() == F16 { F32 } else { call.lane() };
    let ([x], ty) = (call.take(), TypeId::scalar(lane));
    let identity = match operation {
        "min" => f64::INFINITY,
        "max" => f64::NEG_INFINITY,
        _ => 0.0,
    };
    let pointer = call.cx.module.types.pointer(Space::Local, ty);
    let shared = scratch(call, ty).wrap(pointer, ExprKind::AddressOf);
    let args =
        [shared, Expr::u32(SCRATCH_LENGTH), x, identity.of_type(ty), Expr::i32(wanted as i32)];
    call.library(&format!("work_group_{operation}_{}", lane.suffix()), args).to(call.lane())
}

fn vote(call: &mut Call, operation: &str) -> Expr {
    call.args[0] = is_nonzero(call.args[0].take()).to(I32);
    scan(call, operation, Wanted::Total)
}

fn broadcast(call: &mut Call) -> Expr {
    let [x] = call.take();
    let mut ids = std::mem::take(&mut call.args).into_iter().map(|id| id.to(U32));
    let source = linear([(); 3].map(|()| ids.next().unwrap_or(Expr::u32(0))), Query::LocalSize);
    let shared = scratch(call, call.ty);
    let barrier = StmtKind::Barrier(Fences { local: true, global: false });
    let store = StmtKind::Assign(shared.clone(), x).at(call.span);
    call.emit(StmtKind::If(local_index().equals(source), vec![store], Vec::new()));
    call.emit(barrier.clone());
    let value = call.cx.spill(shared, "broadcast");
    call.emit(barrier);
    value
}
