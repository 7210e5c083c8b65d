//! `convert_` (6.2.3) and `as_` (6.2.4).

use super::lowering::suffix;
use super::names::Rounding;
use super::ops::{Operand, Ops, gather, lane_of, math};
use super::relational::is_nan;
use super::signature::NUMBERS;
use super::{Builtin, Call, row};
use crate::convert::holds_all;
use crate::value::folded;
use clport_ir::{Expr, MathOp, Scalar, TypeId};
use clport_source::{Code, Diagnostic};

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(NUMBERS, "TYPE convert_TYPE_MODE(gentype x)",
        "Converts each lane. Add `_rte`, `_rtz`, `_rtp` or `_rtn` to choose the rounding.",
        |it| convert(it, false)),
    row(NUMBERS, "TYPE convert_TYPE_sat_MODE(gentype x)",
        "Converts each lane, holding it within the type's range; a NaN gives 0.",
        |it| convert(it, true)),
    row(NUMBERS, "TYPE as_TYPE(gentype x)",
        "The same bits as another type of the same size.", reinterpret),
];

fn reinterpret(call: &mut Call) -> Expr {
    let ([mut x], to) = (call.take(), call.suffixes.target.unwrap_or(call.ty));
    if call.given[0].as_scalar() == Some(Scalar::Bool) {
        x = x.to(Scalar::U8);
    }
    let types = &call.cx.module.types;
    let (have, need) = (types.size(x.ty), types.size(to));
    if have == need {
        return x.bitcast(to);
    }
    let (from, into) = (types.name(x.ty), types.name(to));
    let message = format!("`{}` needs {need} bytes, but `{from}` has {have}", call.name);
    let error = Diagnostic::error(Code::Type, message).at(call.span);
    call.fail(error.hint(format!("`as_` keeps the bits; for the value, use `convert_{into}`")), to)
}

fn convert(call: &mut Call, saturates: bool) -> Expr {
    let ([x], to) = (call.take(), lane_of(call.suffixes.target.unwrap_or(call.ty)));
    if to.is_float() {
        return to_float(call, x, to);
    }
    let from = call.lane();
    let x = match call.suffixes.rounding.filter(|_| from.is_float()) {
        None | Some(Rounding::TowardZero) => x,
        Some(Rounding::Nearest) => math(MathOp::Rint, [x]),
        Some(Rounding::Up) => math(MathOp::Ceil, [x]),
        Some(Rounding::Down) => math(MathOp::Floor, [x]),
    };
    match saturates {
        true if from.is_float() => saturate_float(call, x.to(from.max(Scalar::F32)), to),
        true => match (from.least() < to.least(), from.greatest() > to.greatest()) {
            (true, true) => x.clamp(to.least(), to.greatest()).to(to),
            (true, false) => x.max(to.least()).to(to),
            (false, true) => x.min(to.greatest()).to(to),
            (false, false) => x.to(to),
        },
        false => x.to(to),
    }
}

fn saturate_float(call: &mut Call, x: Expr, to: Scalar) -> Expr {
    let (from, result) = (lane_of(x.ty), x.ty.with_lane(to));
    let name = format!("saturate_{}_to_{}", suffix(x.ty), to.suffix());
    call.function(&name, &["x"], vec![x], |call| {
        let ([x], least, greatest) = (call.take(), to.least() as f64, to.greatest());
        let held = if holds_all(from, to) {
            (&x).clamp(least, greatest as f64).to(to)
        } else {
            let overflows = (&x).at_least((greatest + 1) as f64);
            folded(overflows.select(greatest.of_type(result), (&x).max(least).to(to)))
        };
        folded(is_nan(call, x).select(Expr::zero(result), held))
    })
}

/// Converts to a floating-point type, rounding as the built-in's name says.
pub(super) fn to_float(call: &mut Call, x: Expr, to: Scalar) -> Expr {
    let from = lane_of(x.ty);
    let directed = call.suffixes.rounding.filter(|&mode| mode != Rounding::Nearest);
    let Some(mode) = directed.filter(|_| !holds_all(to, from)) else { return x.to(to) };
    let name = format!("round_{}_to_{}", suffix(x.ty), to.suffix());
    call.function(&name, &["x", "mode"], vec![x, Expr::i32(mode as i32)], |call| {
        let [x, mode] = call.take();
        gather((0..x.ty.lanes()).map(|at| round_lane(call, folded(x.clone().lane(at)), to, &mode)))
    })
}

fn round_lane(call: &mut Call, x: Expr, to: Scalar, mode: &Expr) -> Expr {
    let from = lane_of(x.ty);
    let x = match to {
        _ if holds_all(to, from) => return x.to(to),
        // Two roundings in one direction are as good as one.
        Scalar::F16 if !from.is_float() => round_lane(call, x, Scalar::F32, mode),
        Scalar::F16 => x,
        _ => {
            return call.library(
                &format!("directed_{}_to_{}", from.suffix(), to.suffix()),
                [x, mode.clone()],
            );
        }
    };
    let bits = call.library(&format!("soft_{}_to_f16", suffix(x.ty)), [x, mode.clone()]);
    bits.to(Scalar::U16).bitcast(TypeId::scalar(Scalar::F16))
}
