//! Reductions and scans over a sub-group. A function's name says what it combines, and over which lanes.

use super::{require_all, together};
use crate::builtins::ops::Ops;
use crate::builtins::signature::{FIXED, INTEGERS, NUMBERS};
use crate::builtins::{Builtin, Call, row};
use crate::convert::is_nonzero;
use clport_ir::Scalar::{F32, I32};
use clport_ir::sub_group::{Combiner, Reach, SIZES};
use clport_ir::{Expr, Scalar, SubGroupOp, TypeId};
use clport_source::{Code, Diagnostic};

/// For each operation: the types, its name, what it gives, and the families of functions that have it.
macro_rules! folds {
    ($($types:ident $ty:literal $name:literal $what:literal [$($family:literal)*])*) => {&[$($(
        row($types.scalar(), concat!($ty, " ", $family, "reduce_", $name, "(", $ty, " x)"),
            concat!($what, " over the sub-group."), fold),
        row($types.scalar(), concat!($ty, " ", $family, "scan_inclusive_", $name, "(", $ty, " x)"),
            concat!($what, " over the sub-group, up to and with this work-item."), fold),
        row($types.scalar(), concat!($ty, " ", $family, "scan_exclusive_", $name, "(", $ty, " x)"),
            concat!($what, " over the work-items of the sub-group before this one."), fold),
        )*
        row($types.scalar(),
            concat!($ty, " sub_group_clustered_reduce_", $name, "(", $ty, " x, uint cluster)"),
            concat!($what, " over each run of so many work-items of the sub-group."), fold),
    )*]};
}

pub(in crate::builtins) const TABLE: &[Builtin] = folds! {
    NUMBERS "gentype" "add" "The sum" ["sub_group_" "sub_group_non_uniform_" "intel_sub_group_"]
    NUMBERS "gentype" "min" "The least" ["sub_group_" "sub_group_non_uniform_" "intel_sub_group_"]
    NUMBERS "gentype" "max" "The greatest" ["sub_group_" "sub_group_non_uniform_" "intel_sub_group_"]
    NUMBERS "gentype" "mul" "The product" ["sub_group_non_uniform_"]
    INTEGERS "gentype" "and" "The bitwise and" ["sub_group_non_uniform_"]
    INTEGERS "gentype" "or" "The bitwise or" ["sub_group_non_uniform_"]
    INTEGERS "gentype" "xor" "The bitwise exclusive or" ["sub_group_non_uniform_"]
    FIXED "int" "logical_and" "The logical and" ["sub_group_non_uniform_"]
    FIXED "int" "logical_or" "The logical or" ["sub_group_non_uniform_"]
    FIXED "int" "logical_xor" "The logical exclusive or" ["sub_group_non_uniform_"]
};

fn fold(call: &mut Call) -> Expr {
    let (name, scalar) = (call.name, call.lane());
    let is_named = |it: &Combiner| name.rsplit('_').next() == Some(it.name());
    let combiner = Combiner::ALL.into_iter().find(is_named).unwrap_or(Combiner::Add);
    let reach = match () {
        _ if name.contains("clustered") => Reach::Cluster(cluster_size(call)),
        _ if name.contains("inclusive") => Reach::Inclusive,
        _ if name.contains("exclusive") => Reach::Exclusive,
        _ => Reach::All,
    };
    if !name.contains("non_uniform") && !name.contains("clustered") {
        require_all(call);
    }
    let wide = match scalar.is_float() {
        _ if scalar.size() >= 4 => scalar,
        true => F32,
        false => Scalar::integer(4, scalar.is_signed()),
    };
    let ([x], is_logical) = (call.take(), name.contains("logical"));
    let x = if is_logical { is_nonzero(x).to(I32) } else { x.to(wide) };
    let folded = together(call, SubGroupOp::Fold(combiner, reach), vec![x], TypeId::scalar(wide));
    let is_widened = scalar.is_integer() && wide != scalar;
    // Over no lanes, it gave the identity of the wider type.
    match (combiner, reach) {
        (Combiner::And, Reach::Exclusive) if is_logical => folded.and(1),
        (Combiner::Min | Combiner::Max, Reach::Exclusive) if is_widened => {
            Ops::clamp(folded, scalar.least(), scalar.greatest()).to(scalar)
        }
        _ => folded.to(scalar),
    }
}

/// Takes the last argument.
pub(super) fn cluster_size(call: &mut Call) -> u32 {
    let given = call.args.remove(call.args.len() - 1);
    let size = call.cx.constant_integer(&given);
    SIZES.into_iter().find(|&it| size == Some(it.into())).unwrap_or_else(|| {
        let message = "a cluster's size must be a constant power of two, from 1 to 128";
        call.cx.fail(Diagnostic::error(Code::Type, message).at(call.span));
        1
    })
}
