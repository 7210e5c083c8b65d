//! OpenCL's `fma` rounds once, and WGSL's need not. So it is software, unless the device is known to fuse,
//! or fast math lets it do as it likes. A runner that tries the device says what it found in an `override`.
//!
//! ```text
//! fma(a, b, c)   →   fuses != 0 ? lone_fma_f32(a, b, c) : soft_fma_f32(a, b, c)
//! ```

use crate::Target;
use crate::ir_ext::{by, callees_first, for_each_callee, returning, when};
use crate::recipe::Meaning;
use crate::unit::Unit;
use clport_ir::*;

/// Whether the kernel's shaders for an unknown device may have that `override`. `half` is computed in `float`.
pub fn asks_about_fma(module: &Module, kernel: &Kernel) -> bool {
    let body = |id| &module.functions[id].body;
    let mut found = false;
    let callees = |id, all: &mut Vec<_>| for_each_callee(body(id), &mut |callee| all.push(callee));
    for id in callees_first(kernel.function, &callees) {
        walk_exprs(body(id), &mut |expr| {
            found |= matches!(expr.kind, ExprKind::Math(MathOp::Fma, _))
                && expr.ty.lane() != Some(Scalar::F64)
        });
    }
    found && !module.fast_math
}

pub fn run(unit: &mut Unit, target: &Target) {
    if target.fused_fma {
        return;
    }
    unit.edit_exprs(|unit, expr| match &mut expr.kind {
        ExprKind::Math(op @ MathOp::Fma, operands) if expr.ty == TypeId::F32 => {
            if unit.module.fast_math {
                return *op = MathOp::Mad;
            }
            let operands = std::mem::take(operands);
            *expr = match target.tries_fma {
                true => as_tried(unit, operands),
                false => unit.soft("soft_fma_f32", operands, TypeId::F32),
            };
        }
        _ => {}
    });
}

fn as_tried(unit: &mut Unit, operands: Vec<Expr>) -> Expr {
    let params = ["a", "b", "c"].map(|name| (name, TypeId::F32));
    let function = unit.helper("tried_fma", &params, TypeId::F32, |unit, _, given| {
        let words = "1 if the device was tried, and rounds `lone_fma_f32` once; else 0";
        let fuses = unit.add_override("fuses", Expr::u32(0), Meaning::Fuses, words.into());
        let fuses = by(unit.global(fuses), BinaryOp::NotEqual, 0);
        let [lone, soft] = ["lone_fma_f32", "soft_fma_f32"]
            .map(|name| returning(unit.soft(name, given.clone(), TypeId::F32)));
        [vec![when(fuses, lone)], soft].concat()
    });
    unit.call(function, operands)
}

#[cfg(test)]
mod tests {
    use crate::testing::module_of;
    use crate::{Options, Target, translate};

    #[test]
    fn it_is_software_unless_something_speaks_for_the_device() {
        let mut module =
            module_of("kernel void k(global float *x) { *x = fma(x[1], x[2], x[3]); }");
        let mut forms = |fast_math, target| {
            module.fast_math = fast_math;
            let options = Options { target, ..Options::default() };
            let wgsl = translate(&module, &module.kernels[0], &options).unwrap().wgsl;
            ["soft_fma", "override fuses: u32 = 0;", " fma("].map(|it| wgsl.contains(it))
        };
        let unknown = Target::default();
        assert_eq!(forms(false, unknown), [true, false, false]);
        assert_eq!(forms(false, Target { tries_fma: true, ..unknown }), [true, true, true]);
        assert_eq!(forms(false, Target { fused_fma: true, ..unknown }), [false, false, true]);
        assert_eq!(forms(true, unknown), [false, false, true]);
    }
}
