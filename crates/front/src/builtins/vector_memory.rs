//! Loads and stores of vectors (6.12.7), as one plain access for each lane.

use super::conversion::to_float;
use super::ops::{Ops, gather, void};
use super::signature::{FIXED, Gentype, NUMBERS};
use super::{Builtin, Call, row};
use crate::value::folded;
use clport_ir::Scalar::{F16, F32, F64};
use clport_ir::{Expr, ExprKind, StmtKind};

const ANY_WIDTH: Gentype = Gentype::of(FIXED.lanes);
const WIDE_FLOATS: Gentype = Gentype::of(&[F32, F64]);

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(NUMBERS, "gentype vloadN(size_t offset, const sgentype *p)",
        "Reads the vector that starts offset whole vectors after p; p need only be aligned as a \
         lane.",
        load),
    row(NUMBERS, "void vstoreN(gentype data, size_t offset, sgentype *p)",
        "Writes the vector offset whole vectors after p; p need only be aligned as a lane.", store),
    row(ANY_WIDTH, "floatN vload_halfN(size_t offset, const half *p)",
        "Reads `half` values as `float`.", |it| load(it).to(F32)),
    row(ANY_WIDTH, "floatN vloada_halfN(size_t offset, const half *p)",
        "Reads an aligned `half` vector as `float`; three lanes take the room of four.",
        |it| load(it).to(F32)),
    row(WIDE_FLOATS, "void vstore_halfN_MODE(gentype data, size_t offset, half *p)",
        "Rounds to `half` and writes.", store_half),
    row(WIDE_FLOATS, "void vstorea_halfN_MODE(gentype data, size_t offset, half *p)",
        "Rounds to `half` and writes an aligned vector; three lanes take the room of four.",
        store_half),
];

/// The places of the lanes, from the offset and the pointer.
fn places(call: &mut Call, is_store: bool) -> Vec<Expr> {
    let ([mut offset, mut pointer], lanes) = (call.take(), call.ty.lanes());
    if lanes == 1 {
        return vec![call.element(&pointer, offset)];
    }
    if is_store && call.cx.store_changes(&call.element(&pointer, Expr::u32(0)), &offset) {
        offset = call.cx.spill(offset, "offset");
    }
    offset = call.cx.reusable(offset, "offset");
    pointer = call.cx.reusable(pointer, "first");
    let stride = if call.name.contains("a_half") { lanes.next_power_of_two() } else { lanes };
    let first = offset.times(i128::from(stride));
    let index = |lane: u8| if lane == 0 { first.clone() } else { (&first).plus(i128::from(lane)) };
    (0..lanes).map(|lane| call.element(&pointer, index(lane))).collect()
}

fn load(call: &mut Call) -> Expr {
    gather(places(call, false))
}

fn store(call: &mut Call) -> Expr {
    let [mut data] = call.take();
    let places = places(call, true);
    let is_constant =
        matches!(data.kind, ExprKind::Construct(_)) && clport_ir::eval::lanes(&data).is_some();
    if places.len() > 1 && !is_constant {
        let is_stable = !call.cx.store_changes(&places[0], &data);
        data = if is_stable { call.cx.reusable(data, "data") } else { call.cx.spill(data, "data") };
    }
    for (place, lane) in places.into_iter().zip(0..) {
        call.emit(StmtKind::Assign(place, folded(data.clone().lane(lane))));
    }
    void()
}

fn store_half(call: &mut Call) -> Expr {
    let data = call.args[0].take();
    call.args[0] = to_float(call, data, F16);
    store(call)
}
