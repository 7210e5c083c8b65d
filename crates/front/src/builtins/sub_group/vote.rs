//! Votes and ballots of a sub-group. A ballot is a `uint4` with a bit for each lane.

use super::{exchange, full_size, lane, require_all, together};
use crate::builtins::ops::{Ops, math};
use crate::builtins::signature::{FIXED, NUMBERS};
use crate::builtins::{Builtin, Call, row};
use crate::convert::is_nonzero;
use clport_ir::Scalar::{I32, U32};
use clport_ir::{Expr, MathOp, SubGroupOp, TypeId};

#[rustfmt::skip]
pub(in crate::builtins) const TABLE: &[Builtin] = &[
    row(FIXED, "int sub_group_all(int predicate)",
        "Whether the predicate holds for every work-item of the sub-group.",
        |it| { require_all(it); with_predicate(it, all) }),
    row(FIXED, "int sub_group_any(int predicate)",
        "Whether the predicate holds for any work-item of the sub-group.",
        |it| { require_all(it); with_predicate(it, any) }),
    row(FIXED, "int sub_group_non_uniform_all(int predicate)",
        "`sub_group_all` among the work-items that come here.", |it| with_predicate(it, all)),
    row(FIXED, "int sub_group_non_uniform_any(int predicate)",
        "`sub_group_any` among the work-items that come here.", |it| with_predicate(it, any)),
    row(NUMBERS.scalar(), "int sub_group_non_uniform_all_equal(gentype x)",
        "Whether x is the same for all work-items of the sub-group that come here.", all_equal),
    row(FIXED, "int sub_group_elect()",
        "1 for the first work-item of the sub-group that comes here, and 0 for the others.",
        |it| first_lane(it).equals(lane()).to(I32)),

    row(FIXED, "uint4 sub_group_ballot(int predicate)",
        "A bit for each work-item of the sub-group that comes here, and for which the predicate holds.",
        |it| with_predicate(it, ballot)),
    row(FIXED, "int sub_group_inverse_ballot(uint4 ballot)",
        "This work-item's bit of a ballot.", |it| { it.args.push(lane()); bit(it) }),
    row(FIXED, "int sub_group_ballot_bit_extract(uint4 ballot, uint index)",
        "One bit of a ballot.", bit),
    row(FIXED, "uint sub_group_ballot_bit_count(uint4 ballot)",
        "The number of the sub-group's bits that are set.",
        |it| of_bits_below(it, "ballot_count", full_size())),
    row(FIXED, "uint sub_group_ballot_inclusive_scan(uint4 ballot)",
        "The number of bits that are set, up to and with this work-item's.",
        |it| of_bits_below(it, "ballot_count", lane().plus(1))),
    row(FIXED, "uint sub_group_ballot_exclusive_scan(uint4 ballot)",
        "The number of bits that are set before this work-item's.",
        |it| of_bits_below(it, "ballot_count", lane())),
    row(FIXED, "uint sub_group_ballot_find_lsb(uint4 ballot)",
        "The first of the sub-group's bits that is set.",
        |it| of_bits_below(it, "ballot_first", full_size())),
    row(FIXED, "uint sub_group_ballot_find_msb(uint4 ballot)",
        "The last of the sub-group's bits that is set.",
        |it| of_bits_below(it, "ballot_last", full_size())),

    row(FIXED, "uint4 get_sub_group_eq_mask()",
        "A ballot of this work-item alone.", |it| lanes(it, lane(), lane().plus(1))),
    row(FIXED, "uint4 get_sub_group_ge_mask()",
        "A ballot of this work-item and those after it.", |it| lanes(it, lane(), full_size())),
    row(FIXED, "uint4 get_sub_group_gt_mask()",
        "A ballot of the work-items after this one.", |it| lanes(it, lane().plus(1), full_size())),
    row(FIXED, "uint4 get_sub_group_le_mask()",
        "A ballot of this work-item and those before it.",
        |it| lanes(it, Expr::u32(0), lane().plus(1))),
    row(FIXED, "uint4 get_sub_group_lt_mask()",
        "A ballot of the work-items before this one.", |it| lanes(it, Expr::u32(0), lane())),
];

fn with_predicate(call: &mut Call, vote: fn(&mut Call, Expr) -> Expr) -> Expr {
    let [predicate] = call.take();
    vote(call, is_nonzero(predicate))
}

fn ballot(call: &mut Call, holds: Expr) -> Expr {
    together(call, SubGroupOp::Ballot, vec![holds], TypeId::vector(U32, 4))
}

fn any(call: &mut Call, holds: Expr) -> Expr {
    math(MathOp::Any, [ballot(call, holds).above(0)]).to(I32)
}

fn all(call: &mut Call, holds: Expr) -> Expr {
    math(MathOp::All, [ballot(call, holds.inverted()).equals(0)]).to(I32)
}

fn all_equal(call: &mut Call) -> Expr {
    let x = call.cx.reusable(call.args.remove(0), "own");
    call.args.push(x.clone());
    let first = exchange::of_first(call);
    all(call, x.equals(first))
}

/// The first that comes here.
pub(super) fn first_lane(call: &mut Call) -> Expr {
    let present = ballot(call, Expr::bool(true));
    call.library("ballot_first", [present])
}

fn bit(call: &mut Call) -> Expr {
    let arguments = std::mem::take(&mut call.args);
    call.library("ballot_bit", arguments)
}

/// A ballot of those from `first` up to `end`.
fn lanes(call: &mut Call, first: Expr, end: Expr) -> Expr {
    call.library("ballot_of_lanes", [first, end])
}

fn of_bits_below(call: &mut Call, function: &str, end: Expr) -> Expr {
    let [given] = call.take();
    let bits = given.and(lanes(call, Expr::u32(0), end));
    call.library(function, [bits])
}
