//! `cl_khr_integer_dot_product`.

use super::ops::{Ops, lane_of, math};
use super::signature::FIXED;
use super::{Builtin, Call, integer, row};
use crate::value::folded;
use clport_ir::MathOp::{DotBytes, DotSignedBytes};
use clport_ir::{Expr, Scalar, TypeId};

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(FIXED, "uint dot(uchar4 a, uchar4 b)", "", dot),
    row(FIXED, "int dot(char4 a, char4 b)", "", dot),
    row(FIXED, "int dot(uchar4 a, char4 b)", "", dot),
    row(FIXED, "int dot(char4 a, uchar4 b)", "", dot),
    row(FIXED, "uint dot_acc_sat(uchar4 a, uchar4 b, uint sum)",
        "sum + dot(a, b), held within the range of its type.", dot),
    row(FIXED, "int dot_acc_sat(char4 a, char4 b, int sum)", "", dot),
    row(FIXED, "int dot_acc_sat(uchar4 a, char4 b, int sum)", "", dot),
    row(FIXED, "int dot_acc_sat(char4 a, uchar4 b, int sum)", "", dot),
    row(FIXED, "uint dot_4x8packed_uu_uint(uint a, uint b)",
        "The dot product of the four unsigned bytes of a and of b.", dot),
    row(FIXED, "uint dot_acc_sat_4x8packed_uu_uint(uint a, uint b, uint sum)",
        "sum + dot_4x8packed_uu_uint(a, b), held within the range of its type.", dot),
    row(FIXED, "int dot_4x8packed_ss_int(uint a, uint b)",
        "The dot product of the four signed bytes of a and of b.", dot),
    row(FIXED, "int dot_acc_sat_4x8packed_ss_int(uint a, uint b, int sum)",
        "sum + dot_4x8packed_ss_int(a, b), held within the range of its type.", dot),
    row(FIXED, "int dot_4x8packed_us_int(uint a, uint b)",
        "The dot product of the four unsigned bytes of a and the signed ones of b.", dot),
    row(FIXED, "int dot_acc_sat_4x8packed_us_int(uint a, uint b, int sum)",
        "sum + dot_4x8packed_us_int(a, b), held within the range of its type.", dot),
    row(FIXED, "int dot_4x8packed_su_int(uint a, uint b)",
        "The dot product of the four signed bytes of a and the unsigned ones of b.", dot),
    row(FIXED, "int dot_acc_sat_4x8packed_su_int(uint a, uint b, int sum)",
        "sum + dot_4x8packed_su_int(a, b), held within the range of its type.", dot),
];

fn dot(call: &mut Call) -> Expr {
    let [a, b] = call.take();
    let is_signed = |vector: &Expr, packed: [&str; 2]| {
        lane_of(vector.ty).is_signed() || packed.iter().any(|part| call.name.contains(part))
    };
    let signs = (is_signed(&a, ["_ss_", "_su_"]), is_signed(&b, ["_ss_", "_us_"]));
    let [a, b] = [a, b].map(|bytes| folded(bytes.bitcast(TypeId::U32)));
    let product = match signs {
        (false, false) => math(DotBytes, [a, b]),
        (true, true) => math(DotSignedBytes, [a, b]),
        (false, true) => mixed(call, a, b),
        (true, false) => mixed(call, b, a),
    };
    if call.args.is_empty() {
        return product;
    }
    (call.name, call.ty) = ("add_sat", product.ty);
    call.args.push(product);
    integer::add_sat(call)
}

/// The top bit of a signed byte counts as -128.
fn mixed(call: &mut Call, unsigned: Expr, signed: Expr) -> Expr {
    call.function("dot_mixed_bytes", &["plain", "signed"], vec![unsigned, signed], |call| {
        let [unsigned, signed] = call.take();
        let part = |mask: i128| math(DotBytes, [unsigned.clone(), (&signed).and(mask)]);
        part(0x7f7f_7f7f).minus(part(0x8080_8080)).to(Scalar::I32)
    })
}
