//! The library's math functions that `libm` stands in for, so that the two check each other.

use clport_ir::{Function, Scalar};

type Math = fn(f64, f64) -> f64;

/// A `float` is computed as a `double`, and rounded.
pub fn replacement(function: &Function) -> Option<(Math, Scalar)> {
    let scalar = function.result.lane().filter(|_| function.library)?;
    let (name, suffix) = function.name.rsplit_once('_')?;
    let is_scalar_form = suffix == scalar.suffix() && function.result.lanes() == 1;
    if !is_scalar_form || !matches!(scalar, Scalar::F32 | Scalar::F64) {
        return None;
    }
    macro_rules! table {
        ($($unary:ident)*; $($binary:ident)*) => {
            match name {
                $(stringify!($unary) => |x, _| libm::$unary(x),)*
                $(stringify!($binary) => libm::$binary,)*
                // `libm` takes a large negative number for a valid argument.
                "acosh" => |x, _| if x < 1.0 { f64::NAN } else { libm::acosh(x) },
                "rounded_divide" => |x, y| x / y,
                "rounded_sqrt" => |x, _| libm::sqrt(x),
                _ => return None,
            }
        };
    }
    let math: Math = table! {
        sin cos tan asin acos atan sinh cosh tanh asinh atanh
        exp exp2 exp10 expm1 log log2 log10 log1p cbrt erf erfc tgamma lgamma round;
        atan2 pow hypot fmod remainder fmin fmax
    };
    Some((math, scalar))
}
