//! Common functions (6.12.4).

use super::ops::{Operand, Ops};
use super::relational::is_nan;
use super::signature::{FLOATS, NUMBERS};
use super::{Builtin, Call, row};
use clport_ir::Expr;
use clport_ir::MathOp::{Clamp, Max, Min};
use std::f64::consts::PI;

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(NUMBERS, "gentype min(gentype x, gentype y)",
        "The lesser. Use `fmin` where one may be a NaN.", |it| it.math(Min)),
    row(NUMBERS, "gentype max(gentype x, gentype y)",
        "The greater. Use `fmax` where one may be a NaN.", |it| it.math(Max)),
    row(NUMBERS, "gentype clamp(gentype x, gentype low, gentype high)",
        "x, held between low and high.", |it| it.math(Clamp)),
    row(FLOATS, "gentype degrees(gentype radians)",
        "Converts radians to degrees.", |it| it.args.remove(0).times(180.0 / PI)),
    row(FLOATS, "gentype radians(gentype degrees)",
        "Converts degrees to radians.", |it| it.args.remove(0).times(PI / 180.0)),
    row(FLOATS, "gentype mix(gentype x, gentype y, gentype t)",
        "The blend x + (y - x) * t.",
        |it| it.formula(["x", "y", "t"], |_, [x, y, t]| (&x).plus(y.minus(&x).times(t)))),
    row(FLOATS, "gentype step(gentype edge, gentype x)",
        "0 where x is below the edge, else 1.", step),
    row(FLOATS, "gentype smoothstep(gentype low, gentype high, gentype x)",
        "Rises smoothly from 0 at low to 1 at high.", smoothstep),
    row(FLOATS, "gentype sign(gentype x)", "1 or -1 by the sign; 0 for a zero or a NaN.", sign),
];

fn step(call: &mut Call) -> Expr {
    let [edge, x] = call.take();
    x.below(edge).select(0.0.of_type(call.ty), 1.0.of_type(call.ty))
}

fn smoothstep(call: &mut Call) -> Expr {
    call.formula(["low", "high", "x"], |call, [low, high, x]| {
        let t = call.cx.reusable(x.minus(&low).over(high.minus(low)).clamp(0.0, 1.0), "t");
        (&t).times(&t).times(3.0.of_type(call.ty).minus(t.times(2.0)))
    })
}

fn sign(call: &mut Call) -> Expr {
    call.formula(["x"], |call, [x]| {
        let [zero, one, minus_one] = [0.0, 1.0, -1.0].map(|value: f64| value.of_type(x.ty));
        let of_number = (&x).above(0.0).select(one, (&x).below(0.0).select(minus_one, x.clone()));
        is_nan(call, x).select(zero, of_number)
    })
}
