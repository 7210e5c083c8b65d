//! Uses the device's own operations where they are known to be precise enough for OpenCL.
//!
//! ```text
//! exp_f32(x)   →   hardware_exp_f32(x)        soft_f16_to_f32(bits)   →   unpack2x16float(bits).x
//! ```

use super::emulate::floats::opaque;
use crate::unit::Unit;
use clport_ir::{Expr, ExprKind, Scalar, TypeId};

const HAVE_SHORTER_FORMS: [&str; 3] = ["exp_f32", "exp2_f32", "exact_product_f32"];

pub fn floats(unit: &mut Unit) {
    if !(unit.options.target.precise_exp2 && unit.options.target.fused_fma) {
        return;
    }
    unit.edit_exprs(
        |survey| !survey.callees.is_empty(),
        |unit, expr| {
            let ExprKind::Call(id, arguments) = &mut expr.kind else { return };
            let function = &unit.module.functions[*id];
            if function.library && HAVE_SHORTER_FORMS.contains(&&*function.name) {
                let name = format!("hardware_{}", function.name);
                *expr = unit.soft(&name, std::mem::take(arguments), expr.ty).at(expr.span);
            }
        },
    );
}

/// Runs after `memory`, which knows nothing of WGSL's own functions.
pub fn halves(unit: &mut Unit) {
    const PAIR: TypeId = TypeId::vector(Scalar::F32, 2);
    if !unit.options.target.precise_half {
        return;
    }
    unit.edit_exprs(
        |survey| !survey.callees.is_empty(),
        |unit, expr| {
            let ExprKind::Call(id, arguments) = &mut expr.kind else { return };
            let function = &unit.module.functions[*id];
            // In a function of its own, since WGSL refuses a constant that is not finite.
            let (name, convert): (_, fn(&mut Unit, Vec<Expr>) -> Expr) = match &*function.name {
                _ if !function.library => return,
                "soft_f16_to_f32" => {
                    ("widen_half", |unit, bits| unit.native("unpack2x16float", bits, PAIR).lane(0))
                }
                "soft_nearest_f16" => ("nearest_half", |unit, mut value| {
                    value.push(Expr::zero(TypeId::F32));
                    let pair = Expr::new(ExprKind::Construct(value), PAIR);
                    let bits = unit.native("pack2x16float", vec![pair], TypeId::U32);
                    // NVIDIA's driver would cancel this against a later widening.
                    opaque(unit, bits)
                }),
                _ => return,
            };
            *expr = unit.outline(name, std::mem::take(arguments), expr.ty, convert).at(expr.span);
        },
    );
}

#[cfg(test)]
mod tests {
    use crate::{Options, Target, translate};
    use clport_front::{BuildOptions, NoIncludes};

    fn wgsl(code: &str, target: Target) -> String {
        let options = clport_front::Options { build: BuildOptions::default(), address_bits: 32 };
        let (module, _) =
            clport_front::compile("k.cl", code, &options, &mut NoIncludes, &mut Default::default());
        let module = module.unwrap();
        let options = Options { target, ..Options::default() };
        translate(&module, &module.kernels[0], &options).unwrap().wgsl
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
        assert!(own.contains("return unpack2x16float(a).x;"), "{own}");
        assert!(own.contains("return opaque(pack2x16float(vec2f(a, 0.0)));"), "{own}");
        assert!(!own.contains("fn unpack2x16float") && !own.contains("soft_"), "{own}");
    }
}
