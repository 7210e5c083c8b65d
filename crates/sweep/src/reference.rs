//! Right answers for the functions that neither `pxfm` nor `libm` has as OpenCL defines them.

use crate::inputs::Input;

/// Of the type under test: going through a `double` would round twice.
pub(crate) fn fma(a: Input) -> f64 {
    let float = libm::fmaf(a.x as f32, a.y as f32, a.z as f32);
    a.precision.choose(float.into(), libm::fma(a.x, a.y, a.z))
}

pub(crate) fn nextafter(a: Input) -> f64 {
    let float = libm::nextafterf(a.x as f32, a.y as f32);
    a.precision.choose(float.into(), libm::nextafter(a.x, a.y))
}

pub(crate) fn fract(a: Input) -> f64 {
    match a.x {
        x if x.is_nan() => x,
        x if x == 0.0 || x.is_infinite() => 0f64.copysign(x),
        x => (x - x.floor()).min(1.0 - a.precision.epsilon() / 2.0),
    }
}

pub(crate) fn logb(x: f64) -> f64 {
    if x == 0.0 || !x.is_finite() { x.abs().log2() } else { libm::ilogb(x).into() }
}

pub(crate) fn ilogb(x: f64) -> f64 {
    if x.is_nan() { i32::MAX.into() } else { libm::ilogb(x).into() }
}

pub(crate) fn minmag(x: f64, y: f64) -> f64 {
    by_magnitude(x, y).map_or(x.min(y), |(lesser, _)| lesser)
}

pub(crate) fn maxmag(x: f64, y: f64) -> f64 {
    by_magnitude(x, y).map_or(x.max(y), |(_, greater)| greater)
}

fn by_magnitude(x: f64, y: f64) -> Option<(f64, f64)> {
    (x.abs() < y.abs()).then_some((x, y)).or((y.abs() < x.abs()).then_some((y, x)))
}

/// Seven bits of the quotient, with its sign.
pub(crate) fn remquo_bits(x: f64, y: f64) -> f64 {
    (libm::remquo(x, y).1 % 128).into()
}

pub(crate) fn powr(x: f64, y: f64) -> f64 {
    let indeterminate = (y * x.ln()).is_nan();
    if indeterminate { f64::NAN } else { pxfm::f_pow(x.abs(), y) }
}

/// A first-order term makes up for the rounding of `1 / n`.
pub(crate) fn rootn(x: f64, n: i32) -> f64 {
    let (odd, n) = (n % 2 != 0, f64::from(n));
    if n == 0.0 || (x < 0.0 && !odd) {
        return f64::NAN;
    }
    let logarithm_lost = (-1.0 / n).mul_add(n, 1.0) / n * x.abs().ln();
    let guess = pxfm::f_pow(x.abs(), 1.0 / n);
    let root = if guess.is_normal() { guess.mul_add(logarithm_lost, guess) } else { guess };
    if odd { root.copysign(x) } else { root }
}

/// With OpenCL's signs for the zeros.
pub(crate) fn sinpi(x: f64) -> f64 {
    if x.fract() == 0.0 { 0f64.copysign(x) } else { pxfm::f_sinpi(x) }
}

pub(crate) fn cospi(x: f64) -> f64 {
    pxfm::f_cospi(x) + 0.0
}

pub(crate) fn tanpi(x: f64) -> f64 {
    if (x % 0.5) == 0.0 { sinpi(x) / cospi(x) } else { pxfm::f_tanpi(x) }
}

/// `pxfm` gives a NaN for the greatest arguments.
pub(crate) fn lgamma(x: f64) -> f64 {
    if x > 1e300 { libm::lgamma(x) } else { pxfm::f_lgamma(x) }
}

pub(crate) fn gamma_sign(x: f64) -> f64 {
    let pole = x <= 0.0 && x == x.trunc();
    if pole || x.is_nan() { 0.0 } else { libm::lgamma_r(x).1.into() }
}

/// The bits of `x` and of `y`, shifted down by `z`'s and kept from zero, as operands of a division.
pub(crate) fn long_operands(a: Input) -> (i64, i64) {
    (a.x.to_bits() as i64, (a.y.to_bits() as i64 >> (a.z.to_bits() % 64)) | 1)
}
