//! Values that go from one lane of a sub-group to another, and Intel's block transfers.

use super::{full_size, lane, require_all, together, vote};
use crate::builtins::ops::{Ops, gather, lane_of, void};
use crate::builtins::signature::{FIXED, NUMBERS};
use crate::builtins::{Builtin, Call, row};
use crate::value::folded;
use clport_ir::Scalar::{U32, U64};
use clport_ir::{BinaryOp, Expr, StmtKind, SubGroupOp, TypeId};

/// The rows for blocks of one type, after `rows`.
macro_rules! with_blocks {
    ([$($rows:expr,)*] $($suffix:literal $ty:literal [$($n:literal)*])*) => {&[$($rows,)* $($(
        row(FIXED,
            concat!($ty, $n, " intel_sub_group_block_read", $suffix, $n, "(__global const ", $ty, " *p)"),
            "The sub-group reads neighbouring elements, one for each work-item at a time.",
            read_block),
        row(FIXED,
            concat!("void intel_sub_group_block_write", $suffix, $n, "(__global ", $ty, " *p, ", $ty, $n, " x)"),
            "The sub-group writes neighbouring elements, one for each work-item at a time.",
            write_block),
    )*)*]};
}

#[rustfmt::skip]
pub(in crate::builtins) const TABLE: &[Builtin] = with_blocks!([
    row(NUMBERS, "gentype sub_group_broadcast(gentype x, uint id)",
        "The x of the work-item with this index. The whole sub-group must ask for the same one.",
        |it| { require_all(it); from_agreed(it, |id| id) }),
    row(NUMBERS, "gentype sub_group_non_uniform_broadcast(gentype x, uint id)",
        "`sub_group_broadcast` among the work-items that come here.", |it| from_agreed(it, |id| id)),
    row(NUMBERS, "gentype sub_group_broadcast_first(gentype x)",
        "The x of the first work-item of the sub-group that comes here.", of_first),
    row(NUMBERS, "gentype sub_group_shuffle(gentype x, uint id)",
        "The x of the work-item with this index in the sub-group.", |it| from(it, |id| id)),
    row(NUMBERS, "gentype sub_group_shuffle_xor(gentype x, uint mask)",
        "The x of the work-item whose index differs from this one's in these bits.",
        |it| from(it, |mask| lane().xor(mask))),
    row(NUMBERS, "gentype sub_group_shuffle_up(gentype x, uint delta)",
        "The x of the work-item so many places before this one.",
        |it| from(it, |delta| lane().minus(delta))),
    row(NUMBERS, "gentype sub_group_shuffle_down(gentype x, uint delta)",
        "The x of the work-item so many places after this one.",
        |it| from(it, |delta| lane().plus(delta))),
    row(NUMBERS, "gentype sub_group_rotate(gentype x, int delta)",
        "The x of the work-item so many places after this one, going round the sub-group.",
        |it| from_agreed(it, |delta| wrapped(lane().plus(delta), full_size()))),
    row(NUMBERS, "gentype sub_group_clustered_rotate(gentype x, int delta, uint cluster)",
        "`sub_group_rotate` within each run of so many work-items.", rotate_cluster),
    row(NUMBERS, "gentype intel_sub_group_shuffle(gentype x, uint id)",
        "Intel's name for `sub_group_shuffle`.", |it| from(it, |id| id)),
    row(NUMBERS, "gentype intel_sub_group_shuffle_xor(gentype x, uint mask)",
        "Intel's name for `sub_group_shuffle_xor`.", |it| from(it, |mask| lane().xor(mask))),
    row(NUMBERS, "gentype intel_sub_group_shuffle_down(gentype x, gentype next, uint delta)",
        "`sub_group_shuffle_down`, which goes on in `next` past the end of the sub-group.",
        |it| slide(it, |delta| lane().plus(delta))),
    row(NUMBERS, "gentype intel_sub_group_shuffle_up(gentype previous, gentype x, uint delta)",
        "`sub_group_shuffle_up`, which goes on in `previous` before the start of the sub-group.",
        |it| slide(it, |delta| lane().plus(full_size()).minus(delta))),
    ]
    "" "uint" ["" "2" "4" "8"]
    "_uc" "uchar" ["" "2" "4" "8" "16"]
    "_us" "ushort" ["" "2" "4" "8"]
    "_ui" "uint" ["" "2" "4" "8"]
    "_ul" "ulong" ["" "2" "4" "8"]
);

fn wrapped(place: Expr, size: Expr) -> Expr {
    place.binary(BinaryOp::Remainder, size)
}

/// `source` makes a lane of the second argument.
fn from(call: &mut Call, source: impl FnOnce(Expr) -> Expr) -> Expr {
    let [x, given] = call.take();
    shuffle(call, x, source(given.to(U32)))
}

/// Likewise, where all must give the same second argument.
fn from_agreed(call: &mut Call, source: impl FnOnce(Expr) -> Expr) -> Expr {
    let given = call.cx.reusable(call.args[1].take().to(U32), "given");
    let operands = vec![given.clone()];
    call.emit(StmtKind::SubGroup { op: SubGroupOp::Agree, operands, result: None });
    call.args[1] = given;
    from(call, source)
}

pub(super) fn of_first(call: &mut Call) -> Expr {
    let [x] = call.take();
    let first = vote::first_lane(call);
    shuffle(call, x, first)
}

fn rotate_cluster(call: &mut Call) -> Expr {
    let cluster = Expr::u32(super::fold::cluster_size(call));
    let start = lane().minus(wrapped(lane(), cluster.clone()));
    from_agreed(call, |delta| start.plus(wrapped(lane().plus(delta), cluster)))
}

/// Takes from two values that are laid end to end, at the `place` that the third argument gives.
fn slide(call: &mut Call, place: impl FnOnce(Expr) -> Expr) -> Expr {
    let [low, high, delta] = call.take();
    let place = call.cx.spill(place(delta).at(call.span), "place");
    let [low, high] = [low, high].map(|x| shuffle(call, x, wrapped(place.clone(), full_size())));
    place.below(full_size()).select(low, high)
}

/// Of any number or vector, a word at a time.
fn shuffle(call: &mut Call, x: Expr, source: Expr) -> Expr {
    let (ty, scalar) = (x.ty, lane_of(x.ty));
    if ty.lanes() > 1 {
        let (x, source) = (call.cx.reusable(x, "own"), call.cx.reusable(source, "source"));
        let each = |at| shuffle(call, folded(x.clone().lane(at)), source.clone());
        return gather((0..ty.lanes()).map(each));
    }
    match scalar.size() {
        4 => together(call, SubGroupOp::Shuffle, vec![x, source], ty),
        8 => shuffle(call, folded(x.bitcast(TypeId::vector(U32, 2))), source).bitcast(ty),
        _ => {
            let word = shuffle(call, x.bits_as(scalar.unsigned()).to(U32), source);
            word.to(scalar.unsigned()).bits_as(scalar)
        }
    }
}

/// This work-item's `count` elements of the block that the first argument points to.
fn block(call: &mut Call, count: u8) -> Vec<Expr> {
    require_all(call);
    let [start] = call.take();
    let start = call.cx.reusable(start, "block");
    let at = |row: u8| lane().plus(full_size().times(i128::from(row))).to(U64);
    (0..count).map(|row| call.element(&start, at(row))).collect()
}

fn read_block(call: &mut Call) -> Expr {
    let digits = call.name.trim_start_matches(|c: char| !c.is_ascii_digit());
    gather(block(call, digits.parse().unwrap_or(1)))
}

fn write_block(call: &mut Call) -> Expr {
    let x = call.cx.reusable(call.args.remove(1), "value");
    for (at, place) in (0..).zip(block(call, x.ty.lanes())) {
        call.emit(StmtKind::Assign(place, folded(x.clone().lane(at))));
    }
    void()
}
