//! Uses the device's own `exp2` where it is known to be precise enough for OpenCL.
//!
//! ```text
//! exp_f32(x)   →   hardware_exp_f32(x)
//! ```

use crate::unit::Unit;
use clport_ir::ExprKind;

pub fn run(unit: &mut Unit) {
    if !(unit.options.target.precise_exp2 && unit.options.target.fused_fma) {
        return;
    }
    unit.edit_exprs(
        |survey| !survey.callees.is_empty(),
        |unit, expr| {
            let ExprKind::Call(id, arguments) = &mut expr.kind else { return };
            let function = &unit.module.functions[*id];
            if function.library && matches!(function.name.as_str(), "exp_f32" | "exp2_f32") {
                let name = format!("hardware_{}", function.name);
                *expr = unit.soft(&name, std::mem::take(arguments), expr.ty).at(expr.span);
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use crate::{Options, Target, translate};
    use clport_front::{BuildOptions, NoIncludes};

    fn uses_exp2(target: Target) -> bool {
        let code = "kernel void k(global float *x) { x[0] = exp(x[1]) + exp2(x[2]); }";
        let options = clport_front::Options { build: BuildOptions::default(), address_bits: 32 };
        let (module, _) =
            clport_front::compile("k.cl", code, &options, &mut NoIncludes, &mut Default::default());
        let module = module.unwrap();
        let options = Options { target, ..Options::default() };
        translate(&module, &module.kernels[0], &options).unwrap().wgsl.contains(" exp2(")
    }

    #[test]
    fn only_a_known_device_gets_its_own_exp2() {
        assert!(!uses_exp2(Target::default()));
        assert!(!uses_exp2(Target { fused_fma: true, ..Target::default() }));
        assert!(uses_exp2(Target { fused_fma: true, precise_exp2: true, ..Target::default() }));
    }
}
