//! What is swept. In an expression `x`, `y` and `z` are of the type `real` and `n` is an `int`;
//! `other` and `count` receive second results.

use crate::{Precision, inputs::Input, reference};

/// An OpenCL expression, its right answer, and the error that it may have.
pub struct Case {
    pub expression: &'static str,
    /// In ULP, as OpenCL 1.2 gives them for `float` and for `double`. Zero: correctly rounded.
    bounds: [Option<f64>; 2],
    pub(crate) signed_zeros: bool,
    /// Correctly rounded to a `double`.
    pub(crate) reference: fn(Input) -> f64,
}

impl Case {
    /// The error allowed, or nothing if the case is not for this type.
    pub fn bound(&self, precision: Precision) -> Option<f64> {
        precision.choose(self.bounds[0], self.bounds[1])
    }
}

const fn within(ulp: f64, expression: &'static str, reference: fn(Input) -> f64) -> Case {
    Case { expression, bounds: [Some(ulp); 2], signed_zeros: true, reference }
}

const fn exact(expression: &'static str, reference: fn(Input) -> f64) -> Case {
    within(0.0, expression, reference)
}

/// Of two zeros, either may be chosen.
const fn choice(expression: &'static str, reference: fn(Input) -> f64) -> Case {
    Case { signed_zeros: false, ..exact(expression, reference) }
}

/// What a device does by itself for a `float`, and we may do in software for a `double`.
const fn double(expression: &'static str, reference: fn(Input) -> f64) -> Case {
    Case { bounds: [None, Some(0.0)], ..exact(expression, reference) }
}

const fn exact_in_double(ulp: f64, expression: &'static str, reference: fn(Input) -> f64) -> Case {
    Case { bounds: [Some(ulp), Some(0.0)], ..exact(expression, reference) }
}

pub const CASES: &[Case] = &[
    exact_in_double(2.5, "x / y", |a| a.x / a.y),
    // WGSL promises nothing for a greater divisor.
    exact_in_double(2.5, "fabs(y) <= 0x1p126f ? x / y : 0", |a| {
        if a.y.abs() <= libm::exp2(126.0) { a.x / a.y } else { 0.0 }
    }),
    exact_in_double(3.0, "sqrt(x)", |a| a.x.sqrt()),
    within(2.0, "rsqrt(x)", |a| pxfm::f_rsqrt(a.x)),
    within(2.0, "cbrt(x)", |a| pxfm::f_cbrt(a.x)),
    within(4.0, "hypot(x, y)", |a| pxfm::f_hypot(a.x, a.y)),
    within(3.0, "exp(x)", |a| pxfm::f_exp(a.x)),
    within(3.0, "exp2(x)", |a| pxfm::f_exp2(a.x)),
    within(3.0, "exp10(x)", |a| pxfm::f_exp10(a.x)),
    within(3.0, "expm1(x)", |a| pxfm::f_expm1(a.x)),
    within(3.0, "log(x)", |a| pxfm::f_log(a.x)),
    within(3.0, "log2(x)", |a| pxfm::f_log2(a.x)),
    within(3.0, "log10(x)", |a| pxfm::f_log10(a.x)),
    within(2.0, "log1p(x)", |a| pxfm::f_log1p(a.x)),
    within(16.0, "pow(x, y)", |a| pxfm::f_pow(a.x, a.y)),
    within(16.0, "pown(x, n)", |a| pxfm::f_pow(a.x, a.n.into())),
    within(16.0, "powr(x, y)", |a| reference::powr(a.x, a.y)),
    within(16.0, "rootn(x, n)", |a| reference::rootn(a.x, a.n)),
    within(4.0, "sin(x)", |a| pxfm::f_sin(a.x)),
    within(4.0, "cos(x)", |a| pxfm::f_cos(a.x)),
    within(4.0, "sincos(x, &other)", |a| pxfm::f_sin(a.x)),
    within(4.0, "sincos(x, &other), other", |a| pxfm::f_cos(a.x)),
    within(5.0, "tan(x)", |a| pxfm::f_tan(a.x)),
    within(4.0, "sinpi(x)", |a| reference::sinpi(a.x)),
    within(4.0, "cospi(x)", |a| reference::cospi(a.x)),
    within(6.0, "tanpi(x)", |a| reference::tanpi(a.x)),
    within(4.0, "asin(x)", |a| pxfm::f_asin(a.x)),
    within(4.0, "acos(x)", |a| pxfm::f_acos(a.x)),
    within(5.0, "atan(x)", |a| pxfm::f_atan(a.x)),
    within(6.0, "atan2(x, y)", |a| pxfm::f_atan2(a.x, a.y)),
    within(5.0, "asinpi(x)", |a| pxfm::f_asinpi(a.x)),
    within(5.0, "acospi(x)", |a| pxfm::f_acospi(a.x)),
    within(5.0, "atanpi(x)", |a| pxfm::f_atanpi(a.x)),
    within(6.0, "atan2pi(x, y)", |a| pxfm::f_atan2pi(a.x, a.y)),
    within(4.0, "sinh(x)", |a| pxfm::f_sinh(a.x)),
    within(4.0, "cosh(x)", |a| pxfm::f_cosh(a.x)),
    within(5.0, "tanh(x)", |a| pxfm::f_tanh(a.x)),
    within(4.0, "asinh(x)", |a| pxfm::f_asinh(a.x)),
    within(4.0, "acosh(x)", |a| pxfm::f_acosh(a.x)),
    within(5.0, "atanh(x)", |a| pxfm::f_atanh(a.x)),
    within(16.0, "erf(x)", |a| pxfm::f_erf(a.x)),
    within(16.0, "erfc(x)", |a| pxfm::f_erfc(a.x)),
    within(16.0, "tgamma(x)", |a| pxfm::f_tgamma(a.x)),
    // OpenCL sets no bound. This one is ours, and leaves out the zeros between -12 and -2.
    within(16.0, "lgamma(x > -12 && x < -2 ? -x : x)", |a| {
        reference::lgamma(if a.x > -12.0 && a.x < -2.0 { -a.x } else { a.x })
    }),
    exact("lgamma_r(x, &count), count", |a| reference::gamma_sign(a.x)),
    exact("fma(x, y, z)", reference::fma),
    exact("fmod(x, y)", |a| a.x % a.y),
    exact("remainder(x, y)", |a| libm::remainder(a.x, a.y)),
    exact("remquo(x, y, &count), count", |a| reference::remquo_bits(a.x, a.y)),
    exact("floor(x)", |a| a.x.floor()),
    exact("ceil(x)", |a| a.x.ceil()),
    exact("trunc(x)", |a| a.x.trunc()),
    exact("rint(x)", |a| a.x.round_ties_even()),
    exact("round(x)", |a| a.x.round()),
    exact("fract(x, &other)", reference::fract),
    exact("modf(x, &other)", |a| libm::modf(a.x).0),
    exact("modf(x, &other), other", |a| a.x.trunc()),
    exact("frexp(x, &count)", |a| libm::frexp(a.x).0),
    exact("frexp(x, &count), count", |a| libm::frexp(a.x).1.into()),
    exact("ldexp(x, n)", |a| libm::ldexp(a.x, a.n)),
    exact("logb(x)", |a| reference::logb(a.x)),
    exact("convert_real_rte(ilogb(x))", |a| reference::ilogb(a.x)),
    exact("nextafter(x, y)", reference::nextafter),
    exact("copysign(x, y)", |a| a.x.copysign(a.y)),
    exact("fdim(x, y)", |a| libm::fdim(a.x, a.y)),
    choice("fmin(x, y)", |a| a.x.min(a.y)),
    choice("fmax(x, y)", |a| a.x.max(a.y)),
    choice("minmag(x, y)", |a| reference::minmag(a.x, a.y)),
    choice("maxmag(x, y)", |a| reference::maxmag(a.x, a.y)),
    double("x + y", |a| a.x + a.y),
    double("x - y", |a| a.x - a.y),
    double("x * y", |a| a.x * a.y),
    double("(x < y) + 2 * (x <= y) + 4 * (x == y)", |a| {
        (i32::from(a.x < a.y) + 2 * i32::from(a.x <= a.y) + 4 * i32::from(a.x == a.y)).into()
    }),
    double("as_uint((float)(fabs(x) >= FLT_MIN ? x : 1))", |a| {
        let normal = a.x.abs() >= f32::MIN_POSITIVE.into();
        (if normal { a.x as f32 } else { 1.0 }).to_bits().into()
    }),
    double("fabs(x) < 0x1p63 ? (long)x : 0", |a| {
        if a.x.abs() < i64::MAX as f64 { a.x as i64 as f64 } else { 0.0 }
    }),
    double("as_ulong(x)", |a| a.x.to_bits() as f64),
    double("as_long(x) / (as_long(y) >> as_long(z) | 1) << 11", |a| {
        let (dividend, divisor) = reference::long_operands(a);
        (dividend.wrapping_div(divisor) << 11) as f64
    }),
    double("as_ulong(x) % (ulong)(as_long(y) >> as_long(z) | 1)", |a| {
        let (dividend, divisor) = reference::long_operands(a);
        (dividend as u64 % divisor as u64) as f64
    }),
];
