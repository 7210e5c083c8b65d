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
    unit.edit_exprs(|unit, expr| {
        let ExprKind::Call(id, arguments) = &mut expr.kind else { return };
        let function = &unit.module.functions[*id];
        if function.library && matches!(function.name.as_str(), "exp_f32" | "exp2_f32") {
            let name = format!("hardware_{}", function.name);
            *expr = unit.soft(&name, std::mem::take(arguments), expr.ty).at(expr.span);
        }
    });
}
