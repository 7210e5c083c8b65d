//! Geometric functions (6.12.5).

use super::lowering::suffix;
use super::ops::{Ops, math};
use super::signature::{FLOATS, Gentype, SINGLE};
use super::{Builtin, Call, row};
use clport_ir::MathOp::{Abs, Dot, InverseSqrt, Sqrt};
use clport_ir::{Expr, Scalar};

const POINTS: Gentype = FLOATS.widths(&[1, 2, 3, 4]);
const SINGLE_POINTS: Gentype = SINGLE.widths(&[1, 2, 3, 4]);

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(FLOATS.widths(&[3, 4]), "gentype cross(gentype p, gentype q)",
        "The cross product of the first three lanes; a fourth is 0.", |it| library(it, "cross")),
    row(POINTS, "sgentype dot(gentype p, gentype q)", "The sum of the products of the lanes.", dot),
    row(POINTS, "sgentype length(gentype p)",
        "The Euclidean length, without needless overflow.", length),
    row(POINTS, "sgentype distance(gentype p, gentype q)",
        "length(p - q).", |it| of_difference(it, length)),
    row(POINTS, "gentype normalize(gentype p)",
        "p scaled to length 1; a zero vector stays as it is.",
        |it| if it.is_fast_math() { fast_normalize(it) } else { library(it, "normalize") }),
    row(SINGLE_POINTS, "float fast_length(gentype p)",
        "sqrt(dot(p, p)), which may overflow.", fast_length),
    row(SINGLE_POINTS, "float fast_distance(gentype p, gentype q)",
        "fast_length(p - q).", |it| of_difference(it, fast_length)),
    row(SINGLE_POINTS, "gentype fast_normalize(gentype p)",
        "`normalize`, for a vector whose squared length does not overflow.", fast_normalize),
];

/// `half` is computed in `float`.
fn library(call: &mut Call, stem: &str) -> Expr {
    let name = format!("{stem}_{}", suffix(call.ty.with_lane(call.lane().max(Scalar::F32))));
    let args = std::mem::take(&mut call.args);
    call.library(&name, args).to(call.lane())
}

fn dot(call: &mut Call) -> Expr {
    if call.lane() == Scalar::F64 && call.ty.lanes() > 1 {
        return call.formula(["p", "q"], |call, [p, q]| {
            let product = |at| p.clone().lane(at).times(q.clone().lane(at));
            (1..call.ty.lanes()).fold(product(0), |sum, at| sum.plus(product(at)))
        });
    }
    let [p, q] = call.take();
    sum_of_products(p, q).to(call.lane())
}

fn sum_of_products(p: Expr, q: Expr) -> Expr {
    if p.ty.lanes() == 1 { p.times(q) } else { math(Dot, [p.to(Scalar::F32), q.to(Scalar::F32)]) }
}

fn length(call: &mut Call) -> Expr {
    match call.ty.lanes() {
        1 => call.math(Abs),
        _ if call.is_fast_math() => fast_length(call),
        _ => library(call, "length"),
    }
}

fn fast_length(call: &mut Call) -> Expr {
    let [p] = call.take();
    let p = call.cx.reusable(p, "p");
    math(Sqrt, [sum_of_products(p.clone(), p)])
}

fn of_difference(call: &mut Call, length: fn(&mut Call) -> Expr) -> Expr {
    let [p, q] = call.take();
    call.args.push(p.minus(q));
    length(call)
}

fn fast_normalize(call: &mut Call) -> Expr {
    call.name = "fast_normalize";
    call.formula(["p"], |call, [p]| {
        let square = call.cx.reusable(sum_of_products(p.clone(), p.clone()), "square");
        let scaled = (&p).times(math(InverseSqrt, [square.clone()]).splat(p.ty.lanes()));
        square.equals(0.0).select(p, scaled)
    })
}
