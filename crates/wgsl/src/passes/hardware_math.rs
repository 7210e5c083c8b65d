//! Uses the device's own operations where they are known to be precise enough for OpenCL.
//!
//! ```text
//! exp_f32(x)   →   hardware_exp_f32(x)        soft_f16_to_f32(bits)   →   unpack2x16float(bits).x
//! f16_add(a, b)   →   as_uint(as_half2(a) + as_half2(b))
//! ```

use super::floats::spelling::{distinct, opaque};
use crate::Target;
use crate::ir_ext::returning;
use crate::unit::Unit;
use clport_ir::{BinaryOp, Expr, ExprKind, FunctionId, MathOp, Scalar, TypeId};
use rustc_hash::FxHashMap;

/// A word, as WGSL's `f16` sees it. A `half` is its low lane, and the other is zero.
pub const HALVES: TypeId = TypeId::vector(Scalar::F16, 2);
/// The functions that `emulate half` leaves for [`f16`], with their operators; `fma` has none.
pub const F16_OPERATIONS: [(&str, Option<BinaryOp>); 4] = [
    ("f16_add", Some(BinaryOp::Add)),
    ("f16_sub", Some(BinaryOp::Subtract)),
    ("f16_mul", Some(BinaryOp::Multiply)),
    ("f16_fma", None),
];

pub fn floats(unit: &mut Unit, target: &Target) {
    if target.precise_exp2 && target.fused_fma {
        let names = ["exp_f32", "exp2_f32", "exact_product_f32"];
        replace_calls(unit, &names, |unit, name, arguments, ty| {
            unit.soft(&format!("hardware_{name}"), arguments, ty)
        });
    }
}

/// Runs after `memory`, which knows nothing of WGSL's own functions. Each conversion is a function of
/// its own, since WGSL refuses a constant that is not finite.
pub fn halves(unit: &mut Unit, target: &Target) {
    const PAIR: TypeId = TypeId::vector(Scalar::F32, 2);
    if !target.precise_half {
        return;
    }
    replace_calls(unit, &["soft_f16_to_f32"], |unit, _, arguments, ty| {
        unit.outline("widen_half", arguments, ty, |unit, bits| {
            unit.native("unpack2x16float", bits, PAIR).lane(0)
        })
    });
    replace_calls(unit, &["soft_nearest_f16"], |unit, _, arguments, ty| {
        unit.outline("nearest_half", arguments, ty, |unit, mut value| {
            value.push(Expr::zero(TypeId::F32));
            let pair = Expr::new(ExprKind::Construct(value), PAIR);
            let bits = unit.native("pack2x16float", vec![pair], TypeId::U32);
            // NVIDIA's driver would cancel this against a later widening.
            opaque(unit, bits)
        })
    });
}

/// Runs after the guards are chosen, which know nothing of `f16`. So each operation is shown to the
/// driver alone: it cannot fuse two, nor tell that an operand is a constant or equal to another.
pub fn f16(unit: &mut Unit, target: &Target) {
    if !target.float16 {
        return;
    }
    for id in unit.reached_from(unit.entry) {
        let function = &unit.module.functions[id];
        let row = F16_OPERATIONS.iter().find(|it| function.library && it.0 == function.name);
        let Some(&(_, operator)) = row else { continue };
        let is_guarded = !unit.module.fast_math;
        let mut operands = Vec::new();
        for (position, param) in function.params.clone().into_iter().enumerate() {
            let guard = if position % 2 == 0 { opaque } else { distinct };
            let bits = Expr::var(param, TypeId::U32);
            operands.push(if is_guarded { guard(unit, bits) } else { bits }.bitcast(HALVES));
        }
        let result = match operator {
            Some(op) => operands.remove(0).binary(op, operands.remove(0)),
            None => Expr::math(MathOp::Fma, operands),
        };
        let bits = result.bitcast(TypeId::U32);
        unit.module.functions[id].body =
            returning(if is_guarded { opaque(unit, bits) } else { bits });
    }
}

/// `replace` is given the name, arguments and type of each call to one of these library functions.
fn replace_calls(
    unit: &mut Unit,
    names: &[&str],
    replace: impl Fn(&mut Unit, &str, Vec<Expr>, TypeId) -> Expr,
) {
    let ours = unit.module.functions.iter().filter(|(_, function)| function.library);
    let found: FxHashMap<FunctionId, &str> = ours
        .filter_map(|(id, function)| Some((id, *names.iter().find(|&&it| it == function.name)?)))
        .collect();
    unit.edit_exprs(|unit, expr| {
        if let ExprKind::Call(id, arguments) = &mut expr.kind
            && let Some(name) = found.get(id)
        {
            *expr = replace(unit, name, std::mem::take(arguments), expr.ty).at(expr.span);
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::shader_of;
    use crate::{Options, Target};

    fn wgsl(code: &str, target: Target) -> String {
        shader_of(code, &Options { target, ..Options::default() }).wgsl
    }

    #[test]
    fn only_a_known_device_gets_its_own_exp2() {
        let code = "kernel void k(global float *x) { x[0] = exp(x[1]) + exp2(x[2]); }";
        let uses_exp2 = |target| wgsl(code, target).contains(" exp2(");
        assert!(!uses_exp2(Target::default()));
        assert!(!uses_exp2(Target { fused_fma: true, ..Target::default() }));
        assert!(uses_exp2(Target { fused_fma: true, precise_exp2: true, ..Target::default() }));
    }

    #[test]
    fn only_a_known_device_converts_its_own_halves() {
        let code = "kernel void k(global half *x) { vstore_half(3 * vload_half(1, x), 0, x); }";
        assert!(!wgsl(code, Target::default()).contains("2x16float"));
        let own = wgsl(code, Target { precise_half: true, ..Target::default() });
        assert!(own.contains("(unpack2x16float(a)).x;"), "{own}");
        assert!(own.contains("return opaque_uint(pack2x16float(vec2f(a, "), "{own}");
        assert!(!own.contains("fn unpack2x16float") && !own.contains("soft_"), "{own}");
    }

    #[test]
    fn only_a_known_device_computes_in_f16() {
        let code = "kernel void k(global half *x) { x[0] = fma(x[1] * x[2], x[3], x[4]); }";
        assert!(!wgsl(code, Target::default()).contains("enable f16"));
        let unfused = wgsl(code, Target { float16: true, ..Target::default() });
        assert!(unfused.contains("enable f16;") && unfused.contains("soft_fma_f16"), "{unfused}");
        let own = wgsl(code, Target { float16: true, fused_fma: true, ..Target::default() });
        assert!(own.contains("fma(bitcast<vec2<f16>>(") && !own.contains("soft_"), "{own}");
    }
}
