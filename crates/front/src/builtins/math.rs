//! Math functions (6.12.2). The precise ones are in `library/math`.

use super::ops::{Operand, Ops, lane_of, math};
use super::rounded::rough;
use super::signature::{FLOATS, SINGLE};
use super::{Builtin, Call, row};
use clport_ir::MathOp::{self, *};
use clport_ir::{Expr, Scalar, eval};
use std::f64::consts::{LOG2_10, LOG10_2};

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(FLOATS, "gentype acos(gentype x)", "Arc cosine.", precise),
    row(FLOATS, "gentype acosh(gentype x)", "Inverse hyperbolic cosine.", precise),
    row(FLOATS, "gentype acospi(gentype x)", "acos(x) / π.", precise),
    row(FLOATS, "gentype asin(gentype x)", "Arc sine.", precise),
    row(FLOATS, "gentype asinh(gentype x)", "Inverse hyperbolic sine.", precise),
    row(FLOATS, "gentype asinpi(gentype x)", "asin(x) / π.", precise),
    row(FLOATS, "gentype atan(gentype x)", "Arc tangent.", precise),
    row(FLOATS, "gentype atan2(gentype y, gentype x)",
        "The angle of the point (x, y), from -π to π.", precise),
    row(FLOATS, "gentype atan2pi(gentype y, gentype x)", "atan2(y, x) / π.", precise),
    row(FLOATS, "gentype atanh(gentype x)", "Inverse hyperbolic tangent.", precise),
    row(FLOATS, "gentype atanpi(gentype x)", "atan(x) / π.", precise),
    row(FLOATS, "gentype cbrt(gentype x)", "Cube root.", precise),
    row(FLOATS, "gentype ceil(gentype x)", "Rounds up to a whole number.", |it| it.math(Ceil)),
    row(FLOATS, "gentype copysign(gentype x, gentype y)", "x with the sign of y.", precise),
    row(FLOATS, "gentype cos(gentype x)",
        "Cosine of an angle in radians.", |it| relaxed(it, NativeCos)),
    row(FLOATS, "gentype cosh(gentype x)", "Hyperbolic cosine.", precise),
    row(FLOATS, "gentype cospi(gentype x)", "cos(πx).", precise),
    row(FLOATS, "gentype erf(gentype x)", "The error function.", precise),
    row(FLOATS, "gentype erfc(gentype x)", "1 - erf(x), precise for large x too.", precise),
    row(FLOATS, "gentype exp(gentype x)", "e to the power x.", |it| relaxed(it, NativeExp)),
    row(FLOATS, "gentype exp2(gentype x)", "2 to the power x.", |it| relaxed(it, NativeExp2)),
    row(FLOATS, "gentype exp10(gentype x)",
        "10 to the power x.", |it| if it.is_fast_math() { exp10(it) } else { precise(it) }),
    row(FLOATS, "gentype expm1(gentype x)", "exp(x) - 1, precise near 0 too.", precise),
    row(FLOATS, "gentype fabs(gentype x)", "Absolute value.", |it| it.math(Abs)),
    row(FLOATS, "gentype fdim(gentype x, gentype y)",
        "x - y if that is positive, else 0.", precise),
    row(FLOATS, "gentype floor(gentype x)", "Rounds down to a whole number.", |it| it.math(Floor)),
    row(FLOATS, "gentype fma(gentype a, gentype b, gentype c)",
        "a * b + c, rounded once. `mad` is faster.", |it| it.math(Fma)),
    row(FLOATS, "gentype fmax(gentype x, gentype y)",
        "The greater; if one is a NaN, the other.", |it| relaxed(it, Max)),
    row(FLOATS, "gentype fmin(gentype x, gentype y)",
        "The lesser; if one is a NaN, the other.", |it| relaxed(it, Min)),
    row(FLOATS, "gentype fmod(gentype x, gentype y)",
        "The remainder of x / y, with the sign of x.", precise),
    row(FLOATS, "gentype fract(gentype x, gentype *whole)",
        "x - floor(x), always below 1; stores floor(x).", precise),
    row(FLOATS, "gentype frexp(gentype x, intn *exponent)",
        "Splits x into a fraction from 0.5 up to 1 and a power of two.", precise),
    row(FLOATS, "gentype hypot(gentype x, gentype y)",
        "sqrt(x² + y²), without needless overflow.", precise),
    row(FLOATS, "intn ilogb(gentype x)", "The binary exponent, as an integer.", precise),
    row(FLOATS, "gentype ldexp(gentype x, intn n)", "x times 2 to the power n.", precise),
    row(FLOATS, "gentype lgamma(gentype x)",
        "The logarithm of the gamma function's magnitude.", precise),
    row(FLOATS, "gentype lgamma_r(gentype x, intn *sign)",
        "`lgamma`; stores the gamma function's sign.", precise),
    row(FLOATS, "gentype log(gentype x)", "Natural logarithm.", |it| relaxed(it, NativeLog)),
    row(FLOATS, "gentype log2(gentype x)", "Logarithm to base 2.", |it| relaxed(it, NativeLog2)),
    row(FLOATS, "gentype log10(gentype x)",
        "Logarithm to base 10.", |it| if it.is_fast_math() { log10(it) } else { precise(it) }),
    row(FLOATS, "gentype log1p(gentype x)", "log(1 + x), precise near 0 too.", precise),
    row(FLOATS, "gentype logb(gentype x)", "The binary exponent.", precise),
    row(FLOATS, "gentype mad(gentype a, gentype b, gentype c)",
        "a * b + c, in whichever way is fastest.", |it| it.math(Mad)),
    row(FLOATS, "gentype maxmag(gentype x, gentype y)", "The one that is farther from 0.", precise),
    row(FLOATS, "gentype minmag(gentype x, gentype y)", "The one that is nearer to 0.", precise),
    row(FLOATS, "gentype modf(gentype x, gentype *whole)",
        "The fractional part, with the sign of x; stores trunc(x).", precise),
    row(FLOATS, "gentype nan(ugentype code)", "A quiet NaN.", precise),
    row(FLOATS, "gentype nextafter(gentype x, gentype y)",
        "The neighbour of x in the direction of y.", precise),
    row(FLOATS, "gentype pow(gentype x, gentype y)", "x to the power y.", power),
    row(FLOATS, "gentype pown(gentype x, intn n)", "x to a whole power.", power),
    row(FLOATS, "gentype powr(gentype x, gentype y)",
        "x to the power y, for an x that is not negative.", |it| relaxed(it, NativePow)),
    row(FLOATS, "gentype remainder(gentype x, gentype y)",
        "x minus the multiple of y that is nearest to it.", precise),
    row(FLOATS, "gentype remquo(gentype x, gentype y, intn *quotient)",
        "`remainder`; stores the sign and last seven bits of the quotient.", precise),
    row(FLOATS, "gentype rint(gentype x)",
        "The nearest whole number; halves go to the even one.", |it| it.math(Rint)),
    row(FLOATS, "gentype rootn(gentype x, intn n)", "The nth root.", precise),
    row(FLOATS, "gentype round(gentype x)",
        "The nearest whole number; halves go away from 0.", precise),
    row(FLOATS, "gentype rsqrt(gentype x)", "1 / sqrt(x).", rsqrt),
    row(FLOATS, "gentype sin(gentype x)",
        "Sine of an angle in radians.", |it| relaxed(it, NativeSin)),
    row(FLOATS, "gentype sincos(gentype x, gentype *cosine)",
        "The sine; stores the cosine.",
        |it| if it.is_fast_math() { it.by_lane("fast_sincos") } else { precise(it) }),
    row(FLOATS, "gentype sinh(gentype x)", "Hyperbolic sine.", precise),
    row(FLOATS, "gentype sinpi(gentype x)", "sin(πx).", precise),
    row(FLOATS, "gentype sqrt(gentype x)", "Square root.", |it| it.math(Sqrt)),
    row(FLOATS, "gentype tan(gentype x)",
        "Tangent of an angle in radians.", |it| relaxed(it, NativeTan)),
    row(FLOATS, "gentype tanh(gentype x)", "Hyperbolic tangent.", precise),
    row(FLOATS, "gentype tanpi(gentype x)", "tan(πx).", precise),
    row(FLOATS, "gentype tgamma(gentype x)", "The gamma function.", precise),
    row(FLOATS, "gentype trunc(gentype x)",
        "Rounds toward 0 to a whole number.", |it| it.math(Trunc)),
    row(FLOATS, "gentype __opaque(gentype x)",
        "For the library: x, hidden from a driver's algebra.", |it| it.math(Opaque)),

    row(SINGLE, "gentype native_cos(gentype x)", NATIVE, |it| it.math(NativeCos)),
    row(SINGLE, "gentype native_divide(gentype x, gentype y)", NATIVE, |it| rough(it, divide)),
    row(SINGLE, "gentype native_exp(gentype x)", NATIVE, |it| it.math(NativeExp)),
    row(SINGLE, "gentype native_exp2(gentype x)", NATIVE, |it| it.math(NativeExp2)),
    row(SINGLE, "gentype native_exp10(gentype x)", NATIVE, exp10),
    row(SINGLE, "gentype native_log(gentype x)", NATIVE, |it| it.math(NativeLog)),
    row(SINGLE, "gentype native_log2(gentype x)", NATIVE, |it| it.math(NativeLog2)),
    row(SINGLE, "gentype native_log10(gentype x)", NATIVE, log10),
    row(SINGLE, "gentype native_powr(gentype x, gentype y)", NATIVE, |it| it.math(NativePow)),
    row(SINGLE, "gentype native_recip(gentype x)", NATIVE, |it| rough(it, reciprocal)),
    row(SINGLE, "gentype native_rsqrt(gentype x)", NATIVE, rsqrt),
    row(SINGLE, "gentype native_sin(gentype x)", NATIVE, |it| it.math(NativeSin)),
    row(SINGLE, "gentype native_sqrt(gentype x)", NATIVE, |it| rough(it, |it| it.math(Sqrt))),
    row(SINGLE, "gentype native_tan(gentype x)", NATIVE, |it| it.math(NativeTan)),

    // A device bounds the absolute error of its sines and logarithms, which near their zeros is
    // far more than these allow.
    row(SINGLE, "gentype half_cos(gentype x)", HALF, |it| relaxed(it, NativeCos)),
    row(SINGLE, "gentype half_log(gentype x)", HALF, |it| relaxed(it, NativeLog)),
    row(SINGLE, "gentype half_log2(gentype x)", HALF, |it| relaxed(it, NativeLog2)),
    row(SINGLE, "gentype half_log10(gentype x)", HALF, precise),
    row(SINGLE, "gentype half_powr(gentype x, gentype y)", HALF, |it| relaxed(it, NativePow)),
    row(SINGLE, "gentype half_sin(gentype x)", HALF, |it| relaxed(it, NativeSin)),
    row(SINGLE, "gentype half_tan(gentype x)", HALF, |it| relaxed(it, NativeTan)),
    row(SINGLE, "gentype half_divide(gentype x, gentype y)", HALF, |it| rough(it, divide)),
    row(SINGLE, "gentype half_exp(gentype x)", HALF, |it| it.math(NativeExp)),
    row(SINGLE, "gentype half_exp2(gentype x)", HALF, |it| it.math(NativeExp2)),
    row(SINGLE, "gentype half_exp10(gentype x)", HALF, exp10),
    row(SINGLE, "gentype half_recip(gentype x)", HALF, |it| rough(it, reciprocal)),
    row(SINGLE, "gentype half_rsqrt(gentype x)", HALF, rsqrt),
    row(SINGLE, "gentype half_sqrt(gentype x)", HALF, |it| rough(it, |it| it.math(Sqrt))),
];

const NATIVE: &str = "The device's own instruction: fast, and of no promised precision or range.";
const HALF: &str = "Takes and gives `float`, but promises only about 11 bits of the result.";

fn precise(call: &mut Call) -> Expr {
    call.by_lane(call.name.trim_start_matches("half_"))
}

/// `fast` under `-cl-fast-relaxed-math`.
fn relaxed(call: &mut Call, fast: MathOp) -> Expr {
    if call.is_fast_math() { call.math(fast) } else { precise(call) }
}

fn power(call: &mut Call) -> Expr {
    let exponent = call.cx.constant(&call.args[1]).and_then(|it| eval::lanes(&it));
    let lane = lane_of(call.args[1].ty);
    if exponent.is_some_and(|lanes| lanes.iter().all(|&bits| lane.float_value(bits) == 2.0)) {
        let [x] = call.take();
        let x = call.cx.reusable(x, "base");
        return (&x).times(&x);
    }
    if !call.is_fast_math() {
        return precise(call);
    }
    call.args[1] = call.args[1].take().to(Scalar::F32);
    call.by_lane("fast_pow")
}

fn rsqrt(call: &mut Call) -> Expr {
    match call.lane() {
        Scalar::F64 => precise(call),
        lane => math(InverseSqrt, [call.args.remove(0).to(Scalar::F32)]).to(lane),
    }
}

fn exp10(call: &mut Call) -> Expr {
    let [x] = call.take();
    math(NativeExp2, [x.times(LOG2_10)])
}

fn log10(call: &mut Call) -> Expr {
    call.math(NativeLog2).times(LOG10_2)
}

fn divide(call: &mut Call) -> Expr {
    let [x, y] = call.take();
    x.over(y)
}

fn reciprocal(call: &mut Call) -> Expr {
    let [x] = call.take();
    1.0.of_type(x.ty).over(x)
}
