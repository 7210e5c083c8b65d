//! Integer functions (6.12.3). Unlike C's, the IR's small integers are not promoted: they wrap.

use super::ops::{Operand, Ops, lane_of, math};
use super::signature::{Gentype, INTEGERS};
use super::{Builtin, Call, row};
use clport_ir::MathOp::{Abs, LeadingZeros, PopCount};
use clport_ir::Scalar::{self, *};
use clport_ir::{Expr, UnaryOp};

const WORDS: Gentype = Gentype::of(&[I32, U32]);
const NARROW: Gentype = Gentype::of(&[I8, U8, I16, U16, I32, U32]);

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(INTEGERS, "ugentype abs(gentype x)",
        "Absolute value of an integer, as an unsigned one. For floats use `fabs`.", abs),
    row(INTEGERS, "ugentype abs_diff(gentype x, gentype y)",
        "|x - y|, without overflow.", abs_diff),
    row(INTEGERS, "gentype add_sat(gentype x, gentype y)",
        "x + y, held within the type's range.", add_sat),
    row(INTEGERS, "gentype sub_sat(gentype x, gentype y)",
        "x - y, held within the type's range.", sub_sat),
    row(INTEGERS, "gentype mad_sat(gentype a, gentype b, gentype c)",
        "a * b + c, held within the type's range.", mad_sat),
    row(INTEGERS, "gentype hadd(gentype x, gentype y)",
        "The mean, rounded down, without overflow.",
        |it| it.formula(["x", "y"], |_, [x, y]| (&x).and(&y).plus(x.xor(y).shr(1)))),
    row(INTEGERS, "gentype rhadd(gentype x, gentype y)",
        "The mean, rounded up, without overflow.",
        |it| it.formula(["x", "y"], |_, [x, y]| (&x).or(&y).minus(x.xor(y).shr(1)))),
    row(INTEGERS, "gentype clz(gentype x)",
        "The number of zero bits above the highest one.", |it| it.math(LeadingZeros)),
    row(INTEGERS, "gentype ctz(gentype x)",
        "The number of zero bits below the lowest one.",
        |it| it.formula(["x"], |_, [x]| math(PopCount, [(&x).inverted().and(x.minus(1))]))),
    row(INTEGERS, "gentype popcount(gentype x)",
        "The number of bits that are set.", |it| it.math(PopCount)),
    row(INTEGERS, "gentype mul_hi(gentype x, gentype y)",
        "The upper half of the full product.", mul_hi),
    row(INTEGERS, "gentype mad_hi(gentype a, gentype b, gentype c)",
        "mul_hi(a, b) + c.", |it| then_add(it, mul_hi)),
    row(INTEGERS, "gentype rotate(gentype x, gentype count)",
        "Shifts left; the bits that leave come back on the right.", rotate),
    row(NARROW, "wider upsample(gentype high, ugentype low)",
        "Joins two halves into an integer of twice the size.", upsample),
    row(WORDS, "gentype mul24(gentype x, gentype y)",
        "x * y, for values that fit in 24 bits.", multiply),
    row(WORDS, "gentype mad24(gentype a, gentype b, gentype c)",
        "a * b + c, for factors that fit in 24 bits.", |it| then_add(it, multiply)),
];

fn abs(call: &mut Call) -> Expr {
    let lane = call.lane();
    if lane.is_signed() { call.math(Abs).to(lane.unsigned()) } else { call.args.remove(0) }
}

fn abs_diff(call: &mut Call) -> Expr {
    call.formula(["x", "y"], |call, [x, y]| (&x).max(&y).minus(x.min(y)).to(call.lane().unsigned()))
}

pub(super) fn add_sat(call: &mut Call) -> Expr {
    call.formula(["x", "y"], |call, [x, y]| {
        let [least, greatest] = bounds(call);
        match call.lane().is_signed() {
            true => (&x).plus(y.clamp(least.minus((&x).min(0)), greatest.minus((&x).max(0)))),
            false => (&x).plus(y.min((&x).inverted())),
        }
    })
}

fn sub_sat(call: &mut Call) -> Expr {
    call.formula(["x", "y"], |call, [x, y]| {
        let [least, greatest] = bounds(call);
        match call.lane().is_signed() {
            true => (&x).minus(y.clamp((&x).max(-1).minus(greatest), (&x).min(-1).minus(least))),
            false => (&x).minus(y.min(&x)),
        }
    })
}

fn bounds(call: &Call) -> [Expr; 2] {
    [call.lane().least(), call.lane().greatest()].map(|bound| bound.of_type(call.ty))
}

/// The 32-bit type that holds any product of two small integers, if they are small.
fn roomy(lane: Scalar) -> Option<Scalar> {
    (lane.size() < 4).then_some(Scalar::integer(4, lane.is_signed()))
}

fn mad_sat(call: &mut Call) -> Expr {
    let lane = call.lane();
    let Some(wide) = roomy(lane) else { return call.by_lane("mad_sat") };
    call.formula(["a", "b", "c"], |_, [a, b, c]| {
        a.to(wide).times(b.to(wide)).plus(c.to(wide)).clamp(lane.least(), lane.greatest()).to(lane)
    })
}

fn mul_hi(call: &mut Call) -> Expr {
    let lane = call.lane();
    let Some(wide) = roomy(lane) else { return call.by_lane("mul_hi") };
    let [x, y] = call.take();
    x.to(wide).times(y.to(wide)).shr(i128::from(lane.bits())).to(lane)
}

fn multiply(call: &mut Call) -> Expr {
    let [x, y] = call.take();
    x.times(y)
}

fn then_add(call: &mut Call, product: fn(&mut Call) -> Expr) -> Expr {
    let addend = call.args.remove(2);
    product(call).plus(addend)
}

fn rotate(call: &mut Call) -> Expr {
    call.formula(["x", "count"], |call, args| {
        let [x, count] = args.map(|argument| argument.to(call.lane().unsigned()));
        let back = crate::value::folded(count.clone().unary(UnaryOp::Negate));
        (&x).shl(count).or(x.shr(back)).to(call.lane())
    })
}

fn upsample(call: &mut Call) -> Expr {
    let [high, low] = call.take();
    let lane = lane_of(high.ty);
    let wide = Scalar::integer(lane.size() * 2, lane.is_signed());
    high.to(wide).shl(i128::from(lane.bits())).or(low.to(wide))
}
